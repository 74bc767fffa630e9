//! A table as the text that people read, whatever the medium.

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::{Cell, Column, Level, Table, Tone};
use crate::analysis::Interval;
use crate::report::unit::Unit;

/// Text of more characters than this may be wrapped.
pub(super) const SHORT_TEXT: usize = 16;

pub(super) struct Printed {
    pub headings: Vec<Heading>,
    /// The rows of each group. A table without groups is one.
    pub groups: Vec<Vec<Vec<Entry>>>,
}

pub(super) struct Heading {
    pub text: String,
    pub is_number: bool,
    /// The seconds in the unit that it names, if it is of times.
    seconds: Option<f64>,
}

#[derive(Default)]
pub(super) struct Entry {
    pub text: String,
    /// Empty if it has none.
    pub interval: String,
    pub value: Option<f64>,
    pub tone: Option<Tone>,
    pub is_best: bool,
    /// Whether it names a group that the row above has named.
    pub is_repeat: bool,
}

impl Printed {
    /// With at most `limit` rows of each group. The best is still the best of all its rows.
    pub fn new(table: &Table, level: Level, limit: usize) -> Self {
        let columns = table.columns.iter().enumerate();
        let columns = columns.filter(|(_, column)| column.level <= level);
        let columns = columns.collect_vec();
        let heading = |&(at, column): &(usize, &Column)| {
            Heading::new(column, table.rows.iter().filter_map(|row| number(&row[at])))
        };
        let headings = columns.iter().map(heading).collect_vec();
        let group = |rows: &[Vec<Cell>]| {
            let mut printed: Vec<Vec<_>> = rows.iter().take(limit).map(|_| Vec::new()).collect();
            for (&(at, column), heading) in columns.iter().zip(&headings) {
                let best = best(column, rows.iter().filter_map(|row| number(&row[at])));
                let show = |value: f64| match heading.seconds {
                    Some(seconds) => Unit::Number.show(value / seconds),
                    None => column.unit.unwrap_or(Unit::Number).show(value),
                };
                for (place, (entries, row)) in printed.iter_mut().zip(rows).enumerate() {
                    entries.push(Entry {
                        is_best: best.is_some() && number(&row[at]) == best,
                        is_repeat: column.is_grouping && place > 0,
                        ..Entry::new(&row[at], &show)
                    });
                }
            }
            printed
        };
        let grouping = table.columns.iter().position(|column| column.is_grouping);
        let groups = (table.rows).chunk_by(|a, b| grouping.is_none_or(|at| a[at] == b[at]));
        let groups = groups.map(group).collect();
        Self { headings, groups }
    }

    pub fn rows(&self) -> impl Iterator<Item = &Vec<Entry>> {
        self.groups.iter().flatten()
    }

    /// The most characters in this part of any entry of a column.
    pub fn widest(&self, column: usize, part: fn(&Entry) -> &str) -> usize {
        let widths = self.rows().map(|row| part(&row[column]).width());
        widths.max().unwrap_or(0)
    }

    /// Whether a line of so many characters has room for intervals beside their values.
    pub fn fits_beside(&self, line: usize) -> bool {
        let width = |(column, heading): (usize, &Heading)| {
            let entries = self.widest(column, |entry| &entry.text).min(SHORT_TEXT)
                + self.widest(column, |entry| &entry.interval);
            let words = heading.text.split(' ').map(str::width);
            words.fold(entries + 1, usize::max) + 2
        };
        self.headings.iter().enumerate().map(width).sum::<usize>() <= line
    }
}

impl Heading {
    fn new(column: &Column, values: impl Iterator<Item = f64>) -> Self {
        let is_time = column.unit == Some(Unit::Seconds);
        let (symbol, seconds) = is_time.then(|| time_unit(values)).flatten().unzip();
        let text = on_one_line(&column.heading);
        Self {
            text: symbol.map_or(text.clone(), |symbol| format!("{text} ({symbol})")),
            is_number: column.unit.is_some(),
            seconds,
        }
    }
}

impl Entry {
    fn new(cell: &Cell, show: &dyn Fn(f64) -> String) -> Self {
        let words = |text: &str, tone| Self {
            text: on_one_line(text),
            tone,
            ..Self::default()
        };
        let (value, interval) = match *cell {
            Cell::Text(ref text) => return words(text, None),
            Cell::Badge(tone, ref text) => return words(text, Some(tone)),
            Cell::In(unit, ref cell) => return Self::new(cell, &|value| unit.show(value)),
            Cell::Value(value) => (value, None),
            Cell::Estimate(value, interval) => (value, interval),
        };
        let ends = |Interval { low, high }| {
            // A dash beside a minus sign would be misread.
            let to = if low < 0.0 { " to " } else { "–" };
            format!("({}{to}{})", show(low), show(high))
        };
        let interval = interval.filter(|ends| ends.low.is_finite());
        Self {
            text: show(value.unwrap_or(f64::NAN)),
            interval: interval.map(ends).unwrap_or_default(),
            value,
            ..Self::default()
        }
    }

    /// Its text where rows keep their order, so that a group need be named only once.
    pub fn in_order(&self) -> &str {
        if self.is_repeat { "" } else { &self.text }
    }
}

/// Where all are alike, none stands out.
fn best(column: &Column, mut values: impl Iterator<Item = f64> + Clone) -> Option<f64> {
    let finite = values.clone().filter(|value| value.is_finite());
    let best = finite.reduce(column.better?)?;
    values.any(|value| value != best).then_some(best)
}

/// The value of a cell that is in its column's unit.
fn number(cell: &Cell) -> Option<f64> {
    match *cell {
        Cell::Value(value) | Cell::Estimate(value, _) => value,
        Cell::Text(_) | Cell::Badge(..) | Cell::In(..) => None,
    }
}

/// The symbol and length of the unit that suits the middle of these times, on a log scale.
fn time_unit(times: impl Iterator<Item = f64>) -> Option<(&'static str, f64)> {
    let times = times.filter(|&time| time > 0.0 && time.is_finite());
    let (least, most) = times.minmax().into_option()?;
    Some(match (least * most).sqrt() {
        ..0.000_3 => ("µs", 1e-6),
        ..0.3 => ("ms", 1e-3),
        _ => ("s", 1.0),
    })
}

/// A name from a puzzle file may hold line breaks, or codes that a terminal would obey.
pub(super) fn on_one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}
