//! A table as the text that people read, whatever the medium.

use std::collections::HashSet;

use super::contents::{Cell, Column, Table};
use crate::analysis::Interval;
use crate::report::unit::Unit;

pub(super) struct Printed {
    pub columns: Vec<PrintedColumn>,
    /// For each row, whether a group of rows ends just above it.
    pub starts_group: Vec<bool>,
    /// How many of the first columns name a row, and so are repeated if the table is split.
    pub naming: usize,
}

pub(super) struct PrintedColumn {
    pub under: Option<String>,
    pub heading: String,
    pub is_number: bool,
    pub entries: Vec<Entry>,
}

#[derive(Default)]
pub(super) struct Entry {
    pub text: String,
    pub interval: Option<String>,
    pub is_best: bool,
}

impl Printed {
    /// With at most `limit` rows. The best is still the best of all rows.
    pub fn new(table: &Table, limit: usize) -> Self {
        let grouping = table.columns.iter().position(|column| column.is_grouping);
        let same_group = |a: &Vec<Cell>, b: &Vec<Cell>| {
            grouping.is_none_or(
                |at| matches!((&a[at], &b[at]), (Cell::Text(a), Cell::Text(b)) if a == b),
            )
        };
        let groups: Vec<_> = table.rows.chunk_by(same_group).collect();
        let starts = (groups.iter().enumerate())
            .flat_map(|(group, rows)| (0..rows.len()).map(move |row| group > 0 && row == 0));
        let columns = table.columns.iter().enumerate();
        Self {
            columns: (columns.filter(|(_, column)| column.is_printed))
                .map(|(index, column)| PrintedColumn::new(column, index, &groups, limit))
                .collect(),
            starts_group: starts.take(limit).collect(),
            naming: naming(table),
        }
    }

    /// These columns in runs that share an upper heading. Any other column is a run by itself.
    pub fn spans<'a>(&self, columns: &'a [usize]) -> Vec<(Option<&str>, &'a [usize])> {
        let under = |column: usize| self.columns[column].under.as_deref();
        let runs = columns.chunk_by(|&a, &b| under(a).is_some() && under(a) == under(b));
        runs.map(|run| (under(run[0]), run)).collect()
    }
}

impl PrintedColumn {
    fn new(column: &Column, index: usize, groups: &[&[Vec<Cell>]], limit: usize) -> Self {
        let cells = groups.iter().copied().flatten().map(|row| &row[index]);
        let time_unit = (column.unit == Some(Unit::Seconds))
            .then(|| time_unit(cells.filter_map(number)))
            .flatten();
        let show = |value: f64| match time_unit {
            Some((_, seconds)) => Unit::Number.show(value / seconds),
            None => column.unit.unwrap_or(Unit::Number).show(value),
        };
        let entries = groups.iter().flat_map(|rows| {
            let values = || rows.iter().filter_map(|row| number(&row[index]));
            let best = (column.better)
                .and_then(|better| values().filter(|value| value.is_finite()).reduce(better))
                // Where all are alike, none stands out.
                .filter(|&best| values().any(|value| value != best));
            rows.iter().enumerate().map(move |(place, row)| {
                if column.is_grouping && place > 0 {
                    return Entry::default();
                }
                Entry {
                    is_best: best.is_some() && number(&row[index]) == best,
                    ..Entry::new(&row[index], &show)
                }
            })
        });
        Self {
            under: column.under.as_deref().map(on_one_line),
            heading: match time_unit {
                Some((symbol, _)) => format!("{} ({symbol})", on_one_line(&column.heading)),
                None => on_one_line(&column.heading),
            },
            is_number: column.unit.is_some(),
            entries: entries.take(limit).collect(),
        }
    }
}

impl Entry {
    fn new(cell: &Cell, show: &dyn Fn(f64) -> String) -> Self {
        let (text, interval) = match *cell {
            Cell::Text(ref text) => (on_one_line(text), None),
            Cell::Value(value) => (show(value.unwrap_or(f64::NAN)), None),
            Cell::Estimate(value, interval) => (show(value.unwrap_or(f64::NAN)), interval),
            Cell::In(unit, ref cell) => return Self::new(cell, &|value| unit.show(value)),
        };
        let ends = |Interval { low, high }| {
            // A dash beside a minus sign would be misread.
            let to = if low < 0.0 { " to " } else { "–" };
            format!("({}{to}{})", show(low), show(high))
        };
        Self {
            text,
            interval: interval.filter(|ends| ends.low.is_finite()).map(ends),
            is_best: false,
        }
    }
}

/// The fewest first columns of text that tell the rows apart, but no more than leave room for others.
fn naming(table: &Table) -> usize {
    const MOST: usize = 3;
    let printed = (0..table.columns.len()).filter(|&index| table.columns[index].is_printed);
    let texts: Vec<_> = printed
        .take_while(|&index| table.columns[index].unit.is_none())
        .take(MOST)
        .collect();
    let tell_apart = |columns: &[usize]| {
        let name = |row: &Vec<Cell>| {
            columns
                .iter()
                .map(|&index| row[index].fields())
                .collect::<Vec<_>>()
        };
        table.rows.iter().map(name).collect::<HashSet<_>>().len() == table.rows.len()
    };
    (1..texts.len())
        .find(|&count| tell_apart(&texts[..count]))
        .unwrap_or(texts.len().max(1))
}

/// The value of a cell that is in its column's unit.
fn number(cell: &Cell) -> Option<f64> {
    match *cell {
        Cell::Value(value) | Cell::Estimate(value, _) => value,
        Cell::Text(_) | Cell::In(..) => None,
    }
}

/// The symbol and length of the unit that suits the middle of these times, on a log scale.
fn time_unit(times: impl Iterator<Item = f64>) -> Option<(&'static str, f64)> {
    let times = times.filter(|&time| time > 0.0 && time.is_finite());
    let (least, most) = times
        .map(|time| (time, time))
        .reduce(|(least, most), (time, _)| (least.min(time), most.max(time)))?;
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
