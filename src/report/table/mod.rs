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

use super::unit::{Unit, listed};
use crate::analysis::Estimate;
use crate::results::{as_text, write_csv};

pub(crate) struct Table {
    /// The stem of its files.
    pub name: &'static str,
    pub title: String,
    /// How to read it.
    pub note: String,
    pub columns: Vec<Column>,
}

pub(crate) struct Column {
    /// Its name in CSV.
    key: String,
    heading: String,
    cells: Vec<Cell>,
    has_interval: bool,
    /// Whether its heading may state the unit for all its cells.
    has_one_unit: bool,
    /// Picks the better of two values, if the best is to be bold.
    better: Option<fn(f64, f64) -> f64>,
    is_grouping: bool,
    level: Level,
    /// The opening of a sentence of the note that lists its counts.
    remark: Option<&'static str>,
}

/// How much room a medium must have to show a column, unless the user asks for it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Level {
    Main,
    /// On the page and in CSV.
    Page,
    Csv,
    /// Nowhere, though the note may list it.
    Hidden,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Cell {
    Text(String),
    /// Text that stands out on the page, with its CSS classes.
    Badge(&'static str, &'static str),
    Number(Estimate, Unit),
}

/// What the rows of a table are about. Each column says how to get its cell from one of them.
pub(crate) struct Rows<T>(pub Vec<T>);

impl<'a, T> Rows<T> {
    pub fn of(items: impl IntoIterator<Item = T>) -> Self {
        Self(items.into_iter().collect())
    }

    pub fn cells(&'a self, key: &str, heading: &str, of: impl Fn(&'a T) -> Cell) -> Column {
        Column {
            key: key.to_owned(),
            heading: heading.to_owned(),
            cells: self.0.iter().map(of).collect(),
            has_interval: false,
            has_one_unit: false,
            better: None,
            is_grouping: false,
            level: Level::Main,
            remark: None,
        }
    }

    pub fn text<S: ToString>(
        &'a self,
        key: &str,
        heading: &str,
        of: impl Fn(&'a T) -> S,
    ) -> Column {
        self.cells(key, heading, |row| Cell::Text(of(row).to_string()))
    }

    pub fn count(&self, key: &str, heading: &str, of: impl Fn(&T) -> u64) -> Column {
        self.value(key, heading, Unit::Count, |row| of(row) as f64)
    }

    pub fn value(&self, key: &str, heading: &str, unit: Unit, of: impl Fn(&T) -> f64) -> Column {
        Column {
            has_one_unit: true,
            ..self.cells(key, heading, |row| Cell::value(of(row), unit))
        }
    }

    pub fn estimate(
        &self,
        key: &str,
        heading: &str,
        unit: Unit,
        of: impl Fn(&T) -> Estimate,
    ) -> Column {
        Column {
            has_interval: true,
            has_one_unit: true,
            ..self.cells(key, heading, |row| Cell::Number(of(row), unit))
        }
    }
}

impl Column {
    /// Makes the best value bold: `better` is `f64::min` or `f64::max`.
    pub fn best(mut self, better: fn(f64, f64) -> f64) -> Self {
        self.better = Some(better);
        self
    }

    /// For the first printed column: rows that agree in it form a group, with its own best values.
    pub fn grouping(mut self) -> Self {
        self.is_grouping = true;
        self
    }

    pub fn at(self, level: Level) -> Self {
        Self { level, ..self }
    }

    /// Leaves it to CSV unless it has something to tell.
    pub fn shown_if(self, is_telling: bool) -> Self {
        if is_telling {
            self
        } else {
            self.at(Level::Csv)
        }
    }

    /// Lists in the note, after these words, the rows in which it is not 0.
    pub fn remarked(mut self, opening: &'static str) -> Self {
        self.remark = Some(opening);
        self
    }

    /// The names of its fields in CSV.
    fn keys(&self) -> Vec<String> {
        let suffixes = &["", "_low", "_high"][..if self.has_interval { 3 } else { 1 }];
        Vec::from_iter(suffixes.iter().map(|end| format!("{}{end}", self.key)))
    }

    fn fields(&self, row: usize) -> Vec<String> {
        let Cell::Number(estimate, _) = self.cells[row] else {
            return vec![as_text(self.cells[row].text())];
        };
        let field = |value: Option<f64>| value.map(|it| it.to_string()).unwrap_or_default();
        let fields = estimate.fields().into_iter().map(field);
        fields.take(if self.has_interval { 3 } else { 1 }).collect()
    }
}

impl Cell {
    pub fn value(value: f64, unit: Unit) -> Self {
        Self::Number(Estimate::new(value, None), unit)
    }

    /// Empty for a number.
    fn text(&self) -> &str {
        match self {
            Self::Text(text) => text,
            Self::Badge(text, _) => text,
            Self::Number(..) => "",
        }
    }

    fn number(&self) -> Option<f64> {
        match self {
            Self::Number(estimate, _) => estimate.fields()[0],
            _ => None,
        }
    }
}

impl Table {
    pub fn rows(&self) -> usize {
        self.columns[0].cells.len()
    }

    fn shown(&self, level: Level) -> impl Iterator<Item = &Column> + Clone {
        self.columns.iter().filter(move |it| it.level <= level)
    }

    /// With its columns' remarks, which are about the rows that it still has.
    fn full_note(&self) -> String {
        let remark = |column: &Column| {
            let (opening, names) = (column.remark?, self.columns[0].cells.iter().map(Cell::text));
            let counts = column.cells.iter().filter_map(Cell::number).zip(names);
            let counts = counts.filter(|&(count, _)| count > 0.0);
            let counts = listed(counts.map(|(count, name)| format!("{count} for {name}")))?;
            Some(format!(" {opening}: {counts}."))
        };
        self.note.clone() + &String::from_iter(self.columns.iter().filter_map(remark))
    }

    /// With numbers in full, times in seconds, and an interval as two more columns.
    pub fn csv(&self) -> Vec<u8> {
        let keys: Vec<_> = self.shown(Level::Csv).flat_map(Column::keys).collect();
        let fields = |row| Vec::from_iter(self.shown(Level::Csv).flat_map(|it| it.fields(row)));
        csv(&keys.join(","), (0..self.rows()).map(fields))
    }
}

/// A CSV file with this header and these tuples or lists as rows.
pub(crate) fn csv(header: &str, rows: impl IntoIterator<Item: serde::Serialize>) -> Vec<u8> {
    let mut bytes = Vec::new();
    write_csv(&mut bytes, header, rows).expect("the rows are flat, and memory takes any write");
    bytes
}
