//! What a table holds, and its form as CSV.

use crate::analysis::Interval;
use crate::report::unit::Unit;
use crate::results::{as_text, write_csv};

pub(crate) struct Table {
    /// The stem of its files.
    pub name: &'static str,
    pub title: String,
    /// How to read it.
    pub note: String,
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<Cell>>,
}

pub(crate) struct Column {
    /// Its name in CSV.
    key: String,
    pub(super) heading: String,
    /// A heading above its own, which it shares with its neighbours.
    pub(super) under: Option<String>,
    /// `None` for text.
    pub(super) unit: Option<Unit>,
    has_interval: bool,
    /// Picks the better of two values, if the best is to be bold.
    pub(super) better: Option<fn(f64, f64) -> f64>,
    pub(super) is_grouping: bool,
    pub(super) is_printed: bool,
}

pub(crate) enum Cell {
    Text(String),
    Value(Option<f64>),
    Estimate(Option<f64>, Option<Interval>),
    /// A cell with a unit of its own, for a table whose rows are different statistics.
    In(Unit, Box<Cell>),
}

impl Column {
    pub fn text(key: &str, heading: &str) -> Self {
        Self {
            key: key.to_owned(),
            heading: heading.to_owned(),
            under: None,
            unit: None,
            has_interval: false,
            better: None,
            is_grouping: false,
            is_printed: true,
        }
    }

    pub fn value(key: &str, heading: &str, unit: Unit) -> Self {
        Self {
            unit: Some(unit),
            ..Self::text(key, heading)
        }
    }

    pub fn estimate(key: &str, heading: &str, unit: Unit) -> Self {
        Self {
            has_interval: true,
            ..Self::value(key, heading, unit)
        }
    }

    /// Puts it under a heading that spans the neighbouring columns that name it too.
    pub fn under(mut self, heading: &str) -> Self {
        self.under = Some(heading.to_owned());
        self
    }

    pub fn lowest_is_best(mut self) -> Self {
        self.better = Some(f64::min);
        self
    }

    pub fn highest_is_best(mut self) -> Self {
        self.better = Some(f64::max);
        self
    }

    /// For the first printed column: rows that agree in it form a group, with its own best values.
    pub fn grouping(mut self) -> Self {
        self.is_grouping = true;
        self
    }

    /// Leaves it out of every form but CSV.
    pub fn csv_only(mut self) -> Self {
        self.is_printed = false;
        self
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<f64> for Cell {
    fn from(value: f64) -> Self {
        Self::Value(Some(value))
    }
}

impl From<u64> for Cell {
    fn from(count: u64) -> Self {
        Self::Value(Some(count as f64))
    }
}

impl Cell {
    /// As CSV has it.
    pub(super) fn fields(&self) -> Vec<String> {
        let number = |value: Option<f64>| value.map(|value| value.to_string()).unwrap_or_default();
        match *self {
            Self::Text(ref text) => vec![as_text(text)],
            Self::Value(value) => vec![number(value)],
            Self::Estimate(value, interval) => {
                [value, interval.map(|i| i.low), interval.map(|i| i.high)]
                    .map(number)
                    .into()
            }
            Self::In(_, ref cell) => cell.fields(),
        }
    }
}

impl Table {
    /// With numbers in full, times in seconds, and an interval as two more columns.
    pub fn csv(&self) -> Vec<u8> {
        let keys = self.columns.iter().flat_map(|column| {
            let suffixes = if column.has_interval {
                &["", "_low", "_high"][..]
            } else {
                &[""]
            };
            suffixes
                .iter()
                .map(|suffix| format!("{}{suffix}", column.key))
        });
        csv(
            &keys.collect::<Vec<_>>().join(","),
            self.rows
                .iter()
                .map(|row| row.iter().flat_map(Cell::fields).collect::<Vec<_>>()),
        )
    }
}

/// A CSV file with this header and these tuples or lists as rows.
pub(crate) fn csv(header: &str, rows: impl IntoIterator<Item: serde::Serialize>) -> Vec<u8> {
    let mut bytes = Vec::new();
    write_csv(&mut bytes, header, rows).expect("the rows are flat, and memory takes any write");
    bytes
}
