//! Fits a table to a width, for the terminal and for LaTeX.
//!
//! It takes the first of these that fits: every row on one line; intervals under their values
//! and long text wrapped; the same, with the columns dealt into parts one under another.

use super::printed::{Printed, PrintedColumn};
use crate::report::wrap::pieces;

/// A column of text is not squeezed below the width of this many digits while the table can
/// still be split, since shorter lines are hard to read.
const NARROW_TEXT: f64 = 16.0;
/// A longer word than this many digits is broken sooner than given a column as wide as itself.
const LONG_WORD: f64 = 26.0;

/// How a medium measures text.
#[derive(Clone, Copy)]
pub(super) struct Ruler {
    pub width: fn(&str) -> f64,
    /// The space between two columns.
    pub gap: f64,
}

#[derive(PartialEq)]
pub(super) struct Layout {
    /// Whether intervals go under their values.
    pub is_stacked: bool,
    pub parts: Vec<Part>,
}

/// Some of the columns, and their widths.
#[derive(PartialEq)]
pub(super) struct Part {
    pub columns: Vec<usize>,
    pub widths: Vec<f64>,
}

/// The widths that a column would like, from the least to the most.
#[derive(Clone, Copy)]
struct Wish {
    wrapped: f64,
    with_whole_entries: f64,
    with_whole_heading: f64,
}

impl Ruler {
    pub fn fit(self, table: &Printed, room: f64) -> Layout {
        let on_one_line = self.wishes(table, false);
        let is_stacked = self.total(on_one_line.iter().map(|wish| wish.with_whole_entries)) > room;
        let wishes = self.wishes(table, is_stacked);
        // Dealing into the least room that needs no more parts keeps the parts alike in width.
        let deal = |percent: u8| self.deal(table, &wishes, room * f64::from(percent) / 100.0);
        let dealings = (50..=100).step_by(5).map(deal);
        let parts = dealings.min_by_key(Vec::len).unwrap_or_default();
        let parts = parts.into_iter().map(|columns| Part {
            widths: self.share_out(table, &columns, &wishes, room),
            columns,
        });
        Layout {
            is_stacked,
            parts: parts.collect(),
        }
    }

    /// The columns of each part.
    fn deal(self, table: &Printed, wishes: &[Wish], room: f64) -> Vec<Vec<usize>> {
        let fits =
            |columns: &[usize]| self.total(columns.iter().map(|&c| wishes[c].wrapped)) <= room;
        let all: Vec<_> = (0..table.columns.len()).collect();
        let (naming, rest) = all.split_at(table.naming.min(all.len()));
        let mut parts = vec![naming.to_vec()];
        for (_, span) in table.spans(rest) {
            // Columns under one heading stay together if any part could hold them.
            let together = if fits(&[naming, span].concat()) {
                span.len()
            } else {
                1
            };
            for columns in span.chunks(together) {
                match parts.last_mut() {
                    Some(last) if last == naming || fits(&[last, columns].concat()) => {
                        last.extend(columns)
                    }
                    _ => parts.push([naming, columns].concat()),
                }
            }
        }
        parts
    }

    /// The width of a column's widest interval, which its values keep clear of so that they line up.
    pub fn intervals(self, column: &PrintedColumn) -> f64 {
        widest(
            column
                .entries
                .iter()
                .filter_map(|entry| entry.interval.as_deref())
                .map(self.width),
        )
    }

    /// The width of columns side by side.
    pub fn total(self, widths: impl IntoIterator<Item = f64>) -> f64 {
        let with_gaps = widths.into_iter().map(|width| width + self.gap);
        with_gaps.sum::<f64>() - self.gap
    }

    fn wishes(self, table: &Printed, is_stacked: bool) -> Vec<Wish> {
        let (width, digit) = (self.width, (self.width)("0"));
        let longest_word = |text: &str| {
            let words = pieces(text).into_iter().map(|word| width(word.trim_end()));
            widest(words).min(LONG_WORD * digit)
        };
        let wish = |column: &PrintedColumn| {
            let entries = || column.entries.iter();
            let values = widest(entries().map(|entry| width(&entry.text)));
            let whole = match self.intervals(column) {
                0.0 => values,
                intervals if is_stacked => values.max(intervals),
                intervals => values + width(" ") + intervals,
            };
            let wrapped = match column.is_number {
                true => whole,
                false => widest(entries().map(|entry| longest_word(&entry.text)))
                    .max(NARROW_TEXT * digit)
                    .min(whole),
            };
            let above = column.under.as_deref().map_or(0.0, |under| {
                let sharing = table.columns.iter().filter(|c| c.under == column.under);
                (longest_word(under) / sharing.count() as f64 / digit).floor() * digit
            });
            let heading = longest_word(&column.heading).max(above);
            Wish {
                wrapped: wrapped.max(heading),
                with_whole_entries: whole.max(heading),
                with_whole_heading: whole.max(above).max(width(&column.heading)),
            }
        };
        table.columns.iter().map(wish).collect()
    }

    /// Gives spare room to wrapped text, narrowest column first, and then to wrapped headings.
    /// If there is too little room, takes it from the widest text.
    fn share_out(self, table: &Printed, columns: &[usize], wishes: &[Wish], room: f64) -> Vec<f64> {
        let step = (self.width)("0");
        let wish = |place: usize| wishes[columns[place]];
        let mut widths: Vec<_> = (0..columns.len())
            .map(|place| wish(place).wrapped)
            .collect();
        let spare = |widths: &[f64]| room - self.total(widths.iter().copied());
        while spare(&widths) < 0.0
            && let Some(place) = (0..columns.len())
                .filter(|&place| {
                    !table.columns[columns[place]].is_number && widths[place] > 2.0 * step
                })
                .max_by(|&a, &b| widths[a].total_cmp(&widths[b]))
        {
            widths[place] -= step;
        }
        while spare(&widths) >= step
            && let Some(place) = (0..columns.len())
                .filter(|&place| widths[place] < wish(place).with_whole_entries)
                .min_by(|&a, &b| widths[a].total_cmp(&widths[b]))
        {
            widths[place] = (widths[place] + step).min(wish(place).with_whole_entries);
        }
        for place in 0..columns.len() {
            if wish(place).with_whole_heading - widths[place] <= spare(&widths) {
                widths[place] = wish(place).with_whole_heading;
            }
        }
        widths
    }
}

fn widest(widths: impl Iterator<Item = f64>) -> f64 {
    widths.fold(0.0, f64::max)
}

impl Part {
    /// Each run of columns that share an upper heading: the heading, and the run's widths.
    pub fn spans<'a>(&'a self, table: &'a Printed) -> Vec<(Option<&'a str>, &'a [f64])> {
        let mut widths = &self.widths[..];
        let spans = table.spans(&self.columns).into_iter();
        spans
            .filter_map(|(heading, run)| Some((heading, widths.split_off(..run.len())?)))
            .collect()
    }

    pub fn columns<'a>(
        &'a self,
        table: &'a Printed,
    ) -> impl Iterator<Item = (&'a PrintedColumn, f64)> {
        let columns = self.columns.iter().map(|&column| &table.columns[column]);
        columns.zip(self.widths.iter().copied())
    }
}
