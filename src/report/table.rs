//! One table, written for a terminal, a page, a README, a paper or a script.

use maud::{Markup, html};

use super::Unit;
use crate::analysis::Interval;
use crate::results::write_csv;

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
    heading: String,
    /// `None` for text.
    unit: Option<Unit>,
    has_interval: bool,
}

pub(crate) enum Cell {
    Text(String),
    Value(Option<f64>),
    Estimate(Option<f64>, Option<Interval>),
}

impl Column {
    pub fn text(key: &str, heading: &str) -> Self {
        Self {
            key: key.to_owned(),
            heading: heading.to_owned(),
            unit: None,
            has_interval: false,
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

    /// A cell's value, and its interval if it has one.
    fn show(&self, cell: &Cell) -> (String, Option<String>) {
        let show = |value| self.unit.unwrap_or(Unit::Number).show(value);
        match *cell {
            Cell::Text(ref text) => (text.clone(), None),
            Cell::Value(value) => (show(value.unwrap_or(f64::NAN)), None),
            Cell::Estimate(value, interval) => {
                let interval = interval.filter(|interval| interval.low.is_finite());
                (
                    show(value.unwrap_or(f64::NAN)),
                    interval
                        .map(|Interval { low, high }| format!("({}–{})", show(low), show(high))),
                )
            }
        }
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

impl Table {
    /// The headings and then each row, as they are to be read.
    fn lines(&self, escape: impl Fn(&str) -> String) -> Vec<Vec<String>> {
        let show = |(column, cell): (&Column, &Cell)| match column.show(cell) {
            (value, Some(interval)) => escape(&format!("{value} {interval}")),
            (value, None) => escape(&value),
        };
        let headings = self
            .columns
            .iter()
            .map(|column| escape(&column.heading))
            .collect();
        let rows = self
            .rows
            .iter()
            .map(|row| self.columns.iter().zip(row).map(show).collect());
        std::iter::once(headings).chain(rows).collect()
    }

    fn alignments<'a>(&'a self, left: &'a str, right: &'a str) -> Vec<&'a str> {
        self.columns
            .iter()
            .map(|column| if column.unit.is_some() { right } else { left })
            .collect()
    }

    /// Aligned in columns, with at most `limit` rows.
    pub fn plain(&self, limit: usize) -> String {
        let mut lines = self.lines(str::to_owned);
        lines.truncate(limit.saturating_add(1));
        let width = |column: usize| {
            lines
                .iter()
                .map(|line| line[column].chars().count())
                .max()
                .unwrap_or(0)
        };
        let widths: Vec<_> = (0..self.columns.len()).map(width).collect();
        let pad = |((text, column), &width): ((&String, &Column), &usize)| match column.unit {
            Some(_) => format!("{text:>width$}"),
            None => format!("{text:<width$}"),
        };
        let join = |line: &Vec<String>| {
            line.iter()
                .zip(&self.columns)
                .zip(&widths)
                .map(pad)
                .collect::<Vec<_>>()
                .join("  ")
        };
        let mut text: String = lines
            .iter()
            .map(|line| join(line).trim_end().to_owned() + "\n")
            .collect();
        if self.rows.len() > limit {
            text += &format!(
                "and {} more in {}.csv\n",
                self.rows.len() - limit,
                self.name
            );
        }
        text
    }

    pub fn markdown(&self) -> String {
        let mut lines: Vec<_> = self
            .lines(escape_markdown)
            .iter()
            .map(|line| format!("| {} |\n", line.join(" | ")))
            .collect();
        lines.insert(
            1,
            format!("|{}|\n", self.alignments("---", "--:").join("|")),
        );
        format!("{}\n{}\n", lines.concat(), escape_markdown(&self.note))
    }

    /// A `tabular` that needs no package.
    pub fn latex(&self) -> String {
        let mut lines: Vec<_> = self
            .lines(escape_latex)
            .iter()
            .map(|line| format!("{} \\\\\n", line.join(" & ")))
            .collect();
        lines.insert(1, "\\hline\n".to_owned());
        format!(
            "\\begin{{tabular}}{{{}}}\n\\hline\n{}\\hline\n\\end{{tabular}}\n",
            self.alignments("l", "r").concat(),
            lines.concat()
        )
    }

    /// With numbers in full, and an interval as two more columns.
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
        let number = |value: Option<f64>| value.map(|value| value.to_string()).unwrap_or_default();
        let fields = |cell: &Cell| match *cell {
            Cell::Text(ref text) => vec![text.clone()],
            Cell::Value(value) => vec![number(value)],
            Cell::Estimate(value, interval) => {
                [value, interval.map(|i| i.low), interval.map(|i| i.high)]
                    .map(number)
                    .into()
            }
        };
        csv(
            &keys.collect::<Vec<_>>().join(","),
            self.rows
                .iter()
                .map(|row| row.iter().flat_map(fields).collect::<Vec<_>>()),
        )
    }

    /// With at most `limit` rows.
    pub fn html(&self, limit: usize) -> Markup {
        html! {
            div.scroll tabindex="0" { table {
                thead { tr { @for column in &self.columns { th.number[column.unit.is_some()] { (column.heading) } } } }
                tbody { @for row in self.rows.iter().take(limit) { tr {
                    @for (column, cell) in self.columns.iter().zip(row) {
                        @let (value, interval) = column.show(cell);
                        td.number[column.unit.is_some()].short[value.len() <= 16] { (value) @if let Some(interval) = interval { " " small { (interval) } } }
                    }
                } } }
            } }
            p.note {
                @if self.rows.len() > limit { "The first " (limit) " of " (self.rows.len()) " rows; " (self.name) ".csv has them all. " }
                (self.note)
            }
        }
    }
}

/// A CSV file with this header and these tuples or lists as rows.
pub(super) fn csv(header: &str, rows: impl IntoIterator<Item: serde::Serialize>) -> Vec<u8> {
    let mut bytes = Vec::new();
    write_csv(&mut bytes, header, rows).expect("the rows are flat, and memory takes any write");
    bytes
}

fn escape_markdown(text: &str) -> String {
    let escape = |character| match character {
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        '&' => "&amp;".to_owned(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' => format!("\\{character}"),
        _ => character.to_string(),
    };
    text.chars().map(escape).collect()
}

fn escape_latex(text: &str) -> String {
    let escape = |character| match character {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{character}"),
        // At the start of a row, the last row's `\\` would take these for its own.
        '[' | ']' | '*' => format!("{{{character}}}"),
        '<' | '>' | '|' => format!("${character}$"),
        '\\' => "\\textbackslash{}".to_owned(),
        '~' => "\\textasciitilde{}".to_owned(),
        '^' => "\\textasciicircum{}".to_owned(),
        '∞' => "$\\infty$".to_owned(),
        'µ' => "$\\mu$".to_owned(),
        '×' => "$\\times$".to_owned(),
        '–' => "--".to_owned(),
        _ => character.to_string(),
    };
    text.chars().map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn users_text_stays_text_in_every_markup() {
        let table = Table {
            name: "t",
            title: String::new(),
            note: String::new(),
            columns: vec![
                Column::text("solver", "Solver"),
                Column::estimate("ert", "ERT", Unit::Number),
            ],
            rows: vec![vec![
                r#"[<b>&_%|,"\"#.into(),
                Cell::Estimate(
                    Some(1500.0),
                    Some(Interval {
                        low: 2.0,
                        high: f64::INFINITY,
                    }),
                ),
            ]],
        };
        assert!(
            table
                .markdown()
                .contains(r#"| \[&lt;b&gt;&amp;\_%\|,"\\ | 1,500 (2–∞) |"#)
        );
        assert!(
            table
                .latex()
                .contains(r#"{[}$<$b$>$\&\_\%$|$,"\textbackslash{} & 1,500 (2--$\infty$) \\"#)
        );
        assert!(table.html(9).0.contains("[&lt;b&gt;&amp;_%|,&quot;"));
        assert_eq!(
            table.csv(),
            b"solver,ert,ert_low,ert_high\n\"[<b>&_%|,\"\"\\\",1500,2,inf\n"
        );
    }
}
