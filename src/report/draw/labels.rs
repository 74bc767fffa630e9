//! Fits labels into a figure without cutting any, since a sweep's differ only in their values.

use itertools::Itertools;

use super::canvas::{Canvas, LINE, MARGIN, MUTED, Pen};

/// The room that upright labels get under an axis. They get three times as much if they stand too
/// close for a second line.
const UPRIGHT_ROOM: f64 = 80.0;
/// The least space between two labels along an axis.
const APART: f64 = 5.0;

/// The name of a series or a row.
#[derive(Clone)]
pub(crate) struct Label {
    pub text: String,
    /// For a setting of a sweep, such as `sa[cooling=0.9,patience=5]`, a shorter form and its key:
    /// `sa[0.9, 5]` and `sa[cooling, patience]`.
    pub brief: Option<(String, String)>,
}

impl From<String> for Label {
    fn from(text: String) -> Self {
        Self { text, brief: None }
    }
}

/// Each label as lines of text.
pub(super) struct Labels {
    pub each: Vec<Vec<String>>,
    /// The parameter names that were taken out of them.
    key: Option<String>,
}

impl Labels {
    /// If some label is wider than `room`, all take their shorter forms, unless that would confuse
    /// some. What is still too wide is wrapped.
    pub fn fit<'a>(labels: impl Iterator<Item = &'a Label> + Clone, room: f64) -> Self {
        let full = labels.clone().map(|label| &label.text).collect_vec();
        let brief = |label: &'a Label| label.brief.as_ref().map_or(&label.text, |(text, _)| text);
        let brief = labels.clone().map(brief).collect_vec();
        let is_brief = Pen::LEFT.widest(&full) > room && brief != full && brief.iter().all_unique();
        let keys = labels.filter_map(|label| Some(&label.brief.as_ref()?.1));
        let texts = if is_brief { brief } else { full };
        Self {
            each: (texts.iter().map(|text| Pen::LEFT.wrap(text, room))).collect(),
            key: is_brief.then(|| format!("Values are of {}", keys.unique().join("; "))),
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
        let y = canvas.row(LINE);
        for ((_, label), (start, end)) in labels.iter().zip(spans) {
            if start >= taken + APART {
                canvas.text((f64::midpoint(start, end), y), label, pen);
                taken = end;
            }
        }
        return;
    }
    let are_close = (labels.windows(2)).any(|pair| pair[1].0 - pair[0].0 < 2.0 * LINE);
    let room = UPRIGHT_ROOM * if are_close { 3.0 } else { 1.0 };
    let wrapped = Vec::from_iter(labels.iter().map(|(x, label)| (*x, pen.wrap(label, room))));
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
    fn labels_are_shortened_only_if_they_must_be_and_stay_distinct() {
        let swept = Label {
            text: "sa[cooling=1]".to_owned(),
            brief: Some(("sa[1]".to_owned(), "sa[cooling]".to_owned())),
        };
        let key = |other: &str, room| {
            let labels = [swept.clone(), other.to_owned().into()];
            Labels::fit(labels.iter(), room).key
        };
        assert_eq!(key("qsa", 40.0).unwrap(), "Values are of sa[cooling]");
        assert_eq!((key("qsa", 400.0), key("sa[1]", 40.0)), (None, None));
    }
}
