//! A table in aligned columns of plain text.

use comfy_table::{CellAlignment, ColumnConstraint, ContentArrangement, Width, presets};

use super::printed::{Entry, Printed, on_one_line};
use super::{Level, Table};

/// Sentences are hard to follow on longer lines than this, however wide the terminal.
const PROSE_WIDTH: usize = 100;
/// A column of text is not squeezed below this many characters.
const NARROW_TEXT: usize = 10;
/// The spaces between two columns.
const GAP: u16 = 2;

/// Where text is to be shown.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Screen {
    /// In characters.
    pub width: usize,
}

impl Screen {
    /// A paragraph, with a line break at its end.
    pub fn wrap(self, text: &str) -> String {
        textwrap::fill(&on_one_line(text), self.width.min(PROSE_WIDTH)) + "\n"
    }
}

impl Table {
    /// Its title, at most `limit` rows of each group, and its note.
    pub fn terminal(&self, limit: usize, screen: Screen) -> String {
        let printed = Printed::new(self, Level::Main, limit);
        let more = match self.rows.len() - printed.rows().count() {
            0 => String::new(),
            more => screen.wrap(&format!("and {more} more in {}.csv", self.name)),
        };
        format!(
            "{}\n{}\n{more}\n{}\n",
            screen.wrap(&self.title),
            arrange(&printed, screen.width).trim_fmt(),
            screen.wrap(&self.note)
        )
    }
}

fn arrange(printed: &Printed, width: usize) -> comfy_table::Table {
    let is_beside = printed.fits_beside(width);
    let columns = 0..printed.headings.len();
    let intervals: Vec<_> = columns
        .map(|column| printed.widest(column, |entry| &entry.interval))
        .collect();
    // Intervals are padded so that the values line up.
    let cell = |(entry, &room): (&Entry, &usize)| match (entry.in_order(), &entry.interval) {
        (text, interval) if is_beside && room > 0 => format!("{text} {interval:room$}"),
        (text, interval) if interval.is_empty() => text.to_owned(),
        (text, interval) => format!("{text}\n{interval}"),
    };
    let mut table = comfy_table::Table::new();
    table
        .load_preset(presets::NOTHING)
        .set_content_arrangement(ContentArrangement::Dynamic)
        .set_width(u16::try_from(width).unwrap_or(u16::MAX).saturating_add(GAP))
        .set_header(printed.headings.iter().map(|heading| &heading.text))
        .add_rows((printed.rows()).map(|row| Vec::from_iter(row.iter().zip(&intervals).map(cell))));
    for (at, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, GAP));
        // Text and headings may be wrapped, but never a number.
        let (heading, values) = (
            &printed.headings[at],
            printed.widest(at, |entry| &entry.text),
        );
        let least = match intervals[at] {
            _ if !heading.is_number => values.min(NARROW_TEXT),
            room @ 1.. if is_beside => values + 1 + room,
            room => values.max(room),
        };
        let words = heading.text.split(' ').map(|word| word.chars().count());
        let least = Width::Fixed(words.fold(least, usize::max) as u16 + GAP);
        column.set_constraint(ColumnConstraint::LowerBoundary(least));
        if heading.is_number {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table
}
