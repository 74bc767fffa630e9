//! One table, written for a terminal, a page, a README, a paper or a script.
//!
//! A [`Table`] holds numbers, `printed` turns them into text, and a file for each medium writes
//! that out. The medium does the layout.

mod latex;
mod markup;
mod printed;
mod request;
mod terminal;
#[cfg(test)]
mod tests;

pub use request::TableRequest;
pub(crate) use terminal::Screen;

use super::unit::Unit;
use crate::analysis::Interval;
use crate::results::{as_text, write_csv};

/// What a page that holds tables must include.
pub(crate) const STYLE: &str = include_str!("table.css");
pub(crate) const SCRIPT: &str = include_str!("table.js");

pub(crate) struct Table {
    /// The stem of its files.
    pub name: &'static str,
    pub title: String,
    /// How to read it.
    pub note: String,
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<Cell>>,
}

#[derive(Clone)]
pub(crate) struct Column {
    /// Its name in CSV.
    key: String,
    heading: String,
    /// `None` for text.
    unit: Option<Unit>,
    has_interval: bool,
    /// Picks the better of two values, if the best is to be bold.
    better: Option<fn(f64, f64) -> f64>,
    is_grouping: bool,
    level: Level,
}

/// How much room a medium must have to show a column.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Main,
    Page,
    Csv,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Cell {
    Text(String),
    /// Text that stands out on the page.
    Badge(Tone, String),
    Value(Option<f64>),
    Estimate(Option<f64>, Option<Interval>),
    /// A cell with a unit of its own, for a table whose rows are different statistics.
    In(Unit, Box<Cell>),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Tone {
    Good,
    Bad,
    Neutral,
}

impl Column {
    pub fn text(key: &str, heading: &str) -> Self {
        Self {
            key: key.to_owned(),
            heading: heading.to_owned(),
            unit: None,
            has_interval: false,
            better: None,
            is_grouping: false,
            level: Level::Main,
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

    /// Shows it only on the page and in CSV, unless the user asks for it.
    pub fn detail(mut self) -> Self {
        self.level = Level::Page;
        self
    }

    /// Shows it only in CSV, unless the user asks for it.
    pub fn csv_only(mut self) -> Self {
        self.level = Level::Csv;
        self
    }

    /// The names of its fields in CSV.
    fn keys(&self) -> Vec<String> {
        let suffixes = match self.has_interval {
            true => &["", "_low", "_high"][..],
            false => &[""],
        };
        let key = |suffix| format!("{}{suffix}", self.key);
        suffixes.iter().map(key).collect()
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
    fn fields(&self) -> Vec<String> {
        let number = |value: Option<f64>| value.map(|value| value.to_string()).unwrap_or_default();
        match *self {
            Self::Text(ref text) | Self::Badge(_, ref text) => vec![as_text(text)],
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
        let keys: Vec<_> = self.columns.iter().flat_map(Column::keys).collect();
        let fields = |row: &Vec<Cell>| row.iter().flat_map(Cell::fields).collect::<Vec<_>>();
        csv(&keys.join(","), self.rows.iter().map(fields))
    }
}

/// A CSV file with this header and these tuples or lists as rows.
pub(crate) fn csv(header: &str, rows: impl IntoIterator<Item: serde::Serialize>) -> Vec<u8> {
    let mut bytes = Vec::new();
    write_csv(&mut bytes, header, rows).expect("the rows are flat, and memory takes any write");
    bytes
}
