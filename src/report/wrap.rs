//! Breaking text into lines. Nothing is ever cut, since labels may differ anywhere.

/// The text in pieces between which a line may end: after a space, before a bracket, and after
/// a comma that is not inside a number. So `sa[cooling=0.9,patience=5]` has three.
fn pieces(text: &str) -> Vec<&str> {
    let (mut pieces, mut start, mut last) = (Vec::new(), 0, ' ');
    for (at, next) in text.char_indices() {
        let may_break = last == ' ' || next == '[' || last == ',' && !next.is_ascii_digit();
        if may_break && next != ' ' && at > start {
            pieces.push(&text[start..at]);
            start = at;
        }
        last = next;
    }
    pieces.push(&text[start..]);
    pieces
}

/// The pieces, each whole if it fits, and otherwise broken after its hyphens or, failing that,
/// anywhere.
pub(super) fn breakable<'a>(text: &'a str, fits: &dyn Fn(&str) -> bool) -> Vec<&'a str> {
    let split = |text: &'a str, after: fn(char) -> bool| {
        let is_too_wide = !fits(text);
        text.split_inclusive(move |character| is_too_wide && after(character))
    };
    (pieces(text).into_iter())
        .flat_map(|piece| split(piece, |character| "-_/=:".contains(character)))
        .flat_map(|word| split(word, |_| true))
        .collect()
}

/// Lines no wider than `room`.
pub(super) fn wrap(text: &str, room: f64, width: impl Fn(&str) -> f64) -> Vec<String> {
    // Callers often derive the room from this very width, give or take rounding.
    let fits = |text: &str| width(text.trim_end()) <= room + 1e-6;
    let (mut lines, mut line) = (Vec::new(), String::new());
    for part in breakable(text, &fits) {
        if !line.is_empty() && !fits(&format!("{line}{part}")) {
            lines.push(line.trim_end().to_owned());
            line.clear();
        }
        line += part;
    }
    lines.push(line.trim_end().to_owned());
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_end_between_parameters_and_keep_every_character() {
        let wrap = |text, room| wrap(text, room, |text| text.chars().count() as f64);
        assert_eq!(
            wrap("sa[cooling=0.9,patience=5]", 15.0),
            ["sa[cooling=0.9,", "patience=5]"]
        );
        assert_eq!(wrap("at 100,000 moves", 8.0), ["at", "100,000", "moves"]);
        assert_eq!(wrap("side9-unique-1", 8.0), ["side9-", "unique-1"]);
        assert_eq!(wrap("αβγδε", 2.0), ["αβ", "γδ", "ε"]);
    }
}
