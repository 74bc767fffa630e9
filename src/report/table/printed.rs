//! A table as the text that people read, whatever the medium.

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::{Cell, Column, Level, Table};
use crate::analysis::Interval;
use crate::report::unit::Unit;

/// Text of more characters than this may be wrapped.
pub(super) const SHORT_TEXT: usize = 16;

pub(super) struct Printed<'a> {
    pub headings: Vec<Heading>,
    /// The rows of each group. A table without groups is one.
    pub groups: Vec<Vec<Vec<Entry<'a>>>>,
}

pub(super) struct Heading {
    pub text: String,
    pub is_number: bool,
    /// The most characters in any text of the column, and in any interval.
    pub widths: [usize; 2],
}

pub(super) struct Entry<'a> {
    pub cell: &'a Cell,
    pub text: String,
    /// Empty if it has none.
    pub interval: String,
    pub is_best: bool,
    /// Whether it names a group that the row above has named.
    is_repeat: bool,
}

impl<'a> Printed<'a> {
    /// With at most `limit` rows of each group. The best is still the best of all its rows.
    pub fn new(table: &'a Table, level: Level, limit: usize) -> Self {
        let grouping = table.columns.iter().find(|column| column.is_grouping);
        let rows = (0..table.rows()).collect_vec();
        let members = rows.chunk_by(|&a, &b| grouping.is_none_or(|it| it.cells[a] == it.cells[b]));
        let blank = |rows: &[usize]| rows.iter().take(limit).map(|_| Vec::new()).collect_vec();
        let (mut groups, mut headings) = (members.clone().map(blank).collect_vec(), Vec::new());
        for column in table.shown(level) {
            let (unit, mut widths) = (time_unit(column), [0; 2]);
            for (printed, rows) in groups.iter_mut().zip(members.clone()) {
                let cells = &column.cells[rows[0]..][..rows.len()];
                let best = best(column, cells.iter().filter_map(Cell::number));
                for (place, (entries, cell)) in printed.iter_mut().zip(cells).enumerate() {
                    let [text, interval] = print(cell, unit.map(|(_, seconds)| seconds));
                    widths = [widths[0].max(text.width()), widths[1].max(interval.width())];
                    entries.push(Entry {
                        cell,
                        text,
                        interval,
                        is_best: best.is_some() && cell.number() == best,
                        is_repeat: column.is_grouping && place > 0,
                    });
                }
            }
            let symbol = unit.map(|(symbol, _)| format!(" ({symbol})"));
            headings.push(Heading {
                text: on_one_line(&column.heading) + &symbol.unwrap_or_default(),
                is_number: matches!(column.cells[..], [Cell::Number(..), ..]),
                widths,
            });
        }
        Self { headings, groups }
    }

    pub fn rows(&self) -> impl Iterator<Item = &Vec<Entry<'a>>> {
        self.groups.iter().flatten()
    }

    /// Whether a line of so many characters has room for intervals beside their values.
    pub fn fits_beside(&self, line: usize) -> bool {
        let width = |heading: &Heading| {
            let ([text, interval], words) = (heading.widths, heading.text.split(' '));
            (words.map(str::width)).fold(text.min(SHORT_TEXT) + 1 + interval, usize::max) + 2
        };
        self.headings.iter().map(width).sum::<usize>() <= line
    }
}

impl Entry<'_> {
    /// Its text where rows keep their order, so that a group need be named only once.
    pub fn in_order(&self) -> &str {
        if self.is_repeat { "" } else { &self.text }
    }
}

/// Its text and its interval. Times are in a unit of so many `seconds`, if one is given.
fn print(cell: &Cell, seconds: Option<f64>) -> [String; 2] {
    let &Cell::Number(estimate, unit) = cell else {
        return [on_one_line(cell.text()), String::new()];
    };
    let show = |value: f64| match seconds {
        Some(seconds) => Unit::Number.show(value / seconds),
        None => unit.show(value),
    };
    let interval = match estimate.interval.filter(|ends| ends.low.is_finite()) {
        // A dash beside a minus sign would be misread.
        Some(Interval { low, high }) if low < 0.0 => format!("({} to {})", show(low), show(high)),
        Some(Interval { low, high }) => format!("({}–{})", show(low), show(high)),
        None => String::new(),
    };
    [show(estimate.value), interval]
}

/// Where all are alike, none stands out.
fn best(column: &Column, mut values: impl Iterator<Item = f64> + Clone) -> Option<f64> {
    let finite = values.clone().filter(|value| value.is_finite());
    let best = finite.reduce(column.better?)?;
    values.any(|value| value != best).then_some(best)
}

/// For a column of times, the symbol and length of the unit that suits their middle on a log scale.
fn time_unit(column: &Column) -> Option<(&'static str, f64)> {
    let is_time = |cell: &Cell| matches!(cell, Cell::Number(_, Unit::Seconds));
    let cells =
        (column.has_one_unit && column.cells.iter().all(is_time)).then_some(&column.cells)?;
    let times = cells.iter().filter_map(Cell::number);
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
