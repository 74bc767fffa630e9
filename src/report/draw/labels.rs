//! Fits labels into a figure without cutting any, since a sweep's differ only in their values.

use itertools::Itertools;

use super::canvas::{Canvas, LINE, MARGIN, MUTED, Pen};

/// The room that upright labels get under an axis. They get twice as much if they stand too
/// close for a second line.
const UPRIGHT_ROOM: f64 = 80.0;
/// The least space between two labels along an axis.
const APART: f64 = 5.0;

/// Each label as lines of text.
pub(super) struct Labels {
    pub each: Vec<Vec<String>>,
    /// The parameter names that were taken out of them.
    key: Option<String>,
}

impl Labels {
    /// If some label is wider than `room`, `sa[cooling=0.9,patience=5]` becomes `sa[0.9, 5]`
    /// and a key gives the names once. What is still too wide is wrapped.
    pub fn fit<'a>(labels: impl IntoIterator<Item = &'a str>, room: f64) -> Self {
        let labels: Vec<_> = labels.into_iter().collect();
        let (texts, key) = Some(&labels)
            .filter(|labels| Pen::LEFT.widest(*labels) > room)
            .and_then(|labels| without_names(labels))
            .unzip();
        let texts = texts.unwrap_or_else(|| labels.iter().map(|&label| label.to_owned()).collect());
        Self {
            each: texts
                .iter()
                .map(|text| Pen::LEFT.wrap(text, room))
                .collect(),
            key,
        }
    }

    pub fn width(&self) -> f64 {
        Pen::LEFT.widest(self.each.iter().flatten())
    }

    pub fn height(&self, index: usize) -> f64 {
        LINE * self.each[index].len() as f64
    }

    /// Adds the key, if there is one, at the bottom.
    pub fn draw_key(&self, canvas: &mut Canvas) {
        if let Some(key) = &self.key {
            canvas.grow(2.0);
            canvas.paragraph(MARGIN, key, Pen::LEFT.coloured(MUTED));
        }
    }
}

/// The labels with only their values, and the key; unless that would confuse some.
fn without_names(labels: &[&str]) -> Option<(Vec<String>, String)> {
    type NamesAndValues<'a> = (Vec<&'a str>, Vec<&'a str>);
    fn parse(label: &str) -> Option<(&str, NamesAndValues<'_>)> {
        let (group, pairs) = label.strip_suffix(']')?.rsplit_once('[')?;
        let pairs = pairs.split(',').map(|pair| pair.split_once('='));
        Some((group, pairs.collect::<Option<_>>()?))
    }
    // A solver with two different sweeps keeps its names.
    let parsed = labels.iter().filter_map(|label| parse(label));
    let sweeps = parsed
        .map(|(group, (names, _))| (group, names))
        .sorted()
        .dedup()
        .collect_vec();
    let has_one_sweep = |group: &str| sweeps.iter().filter(|(own, _)| *own == group).count() == 1;
    let bracketed = |group: &str, words: &[&str]| format!("{group}[{}]", words.join(", "));
    let shorten = |&label: &&str| match parse(label) {
        Some((group, (_, values))) if has_one_sweep(group) => bracketed(group, &values),
        _ => label.to_owned(),
    };
    let short: Vec<_> = labels.iter().map(shorten).collect();
    let keys = sweeps.iter().filter(|(group, _)| has_one_sweep(group));
    let keys: Vec<_> = keys.map(|(group, names)| bracketed(group, names)).collect();
    let is_distinct = (0..short.len()).all(|index| !short[..index].contains(&short[index]));
    (is_distinct && !keys.is_empty()).then(|| (short, format!("Values are of {}", keys.join("; "))))
}

/// Adds labels at the bottom, each under its `x`. If they would collide, numbers are thinned
/// out, since a reader can tell those left out, and names are set upright.
pub(super) fn draw_under(canvas: &mut Canvas, labels: &[(f64, String)], are_numbers: bool) {
    let pen = Pen::CENTRE;
    let span = |(x, label): &(f64, String)| {
        let (middle, half) = (canvas.within(*x, label, pen), pen.width(label) / 2.0);
        (middle - half, middle + half)
    };
    let spans: Vec<_> = labels.iter().map(span).collect();
    let all_fit = spans.windows(2).all(|pair| pair[0].1 + APART <= pair[1].0)
        && spans.iter().all(|&(_, end)| end <= canvas.width);
    let mut taken = f64::MIN;
    if are_numbers || all_fit {
        let y = canvas.grow(LINE) + LINE / 2.0;
        for ((_, label), (start, end)) in labels.iter().zip(spans) {
            if start >= taken + APART {
                canvas.text((f64::midpoint(start, end), y), label, pen);
                taken = end;
            }
        }
        return;
    }
    let are_close = labels
        .windows(2)
        .any(|pair| pair[1].0 - pair[0].0 < 2.0 * LINE);
    let room = if are_close {
        2.0 * UPRIGHT_ROOM
    } else {
        UPRIGHT_ROOM
    };
    let wrapped = labels.iter().map(|(x, label)| (*x, pen.wrap(label, room)));
    let wrapped: Vec<_> = wrapped.collect();
    let top = canvas.grow(pen.widest(wrapped.iter().flat_map(|(_, lines)| lines)) + 2.0) + 1.0;
    for (x, lines) in wrapped {
        let half = (LINE * lines.len() as f64 - 2.0) / 2.0;
        if x - half >= taken {
            canvas.lines((x, top), &lines, Pen::RIGHT.upright());
            taken = x + half;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_go_into_a_key_only_where_one_key_serves() {
        let labels = ["sa[a=1,b=2]", "sa[a=1,b=3]", "cga[a=1]", "cga[b=1]", "qsa"];
        let (short, key) = without_names(&labels).unwrap();
        assert_eq!(
            short,
            ["sa[1, 2]", "sa[1, 3]", "cga[a=1]", "cga[b=1]", "qsa"]
        );
        assert_eq!(key, "Values are of sa[a, b]");
        assert!(without_names(&["sa[a=1]", "sa[1]"]).is_none());
    }
}
