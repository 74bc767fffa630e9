//! A table in aligned columns of plain text.

use comfy_table::{CellAlignment, ColumnConstraint, ContentArrangement, Width, presets};

use super::printed::{Entry, Heading, Printed, on_one_line};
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
    /// For text that goes to a file.
    pub const USUAL: Self = Self { width: PROSE_WIDTH };

    /// A paragraph, with a line break at its end.
    pub fn wrap(self, text: &str) -> String {
        textwrap::fill(&on_one_line(text), self.width.min(PROSE_WIDTH)) + "\n"
    }

    pub fn list(self, items: &[String]) -> String {
        String::from_iter(items.iter().map(|item| self.wrap(&format!("- {item}"))))
    }
}

impl Table {
    /// Its title, at most `limit` rows of each group, and its note.
    pub fn terminal(&self, limit: usize, screen: Screen) -> String {
        let printed = Printed::new(self, Level::Main, limit);
        let more = match self.rows() - printed.rows().count() {
            0 => String::new(),
            more => screen.wrap(&format!("and {more} more in {}.csv", self.name)),
        };
        format!(
            "{}\n{}\n{more}\n{}\n",
            screen.wrap(&self.title),
            arrange(&printed, screen.width).trim_fmt(),
            screen.wrap(&self.full_note())
        )
    }
}

fn arrange(printed: &Printed, width: usize) -> comfy_table::Table {
    let is_beside = printed.fits_beside(width);
    // Intervals are padded so that the values line up.
    let cell = |(entry, heading): (&Entry, &Heading)| {
        let (text, interval, room) = (entry.in_order(), &entry.interval, heading.widths[1]);
        match interval.is_empty() {
            _ if is_beside && room > 0 => format!("{text} {interval:room$}"),
            true => text.to_owned(),
            false => format!("{text}\n{interval}"),
        }
    };
    let row = |row: &Vec<Entry>| Vec::from_iter(row.iter().zip(&printed.headings).map(cell));
    let mut table = comfy_table::Table::new();
    table
        .load_preset(presets::NOTHING)
        .set_content_arrangement(ContentArrangement::Dynamic)
        .set_width(u16::try_from(width).unwrap_or(u16::MAX).saturating_add(GAP))
        .set_header(printed.headings.iter().map(|heading| &heading.text))
        .add_rows(printed.rows().map(row));
    for (column, heading) in table.column_iter_mut().zip(&printed.headings) {
        column.set_padding((0, GAP));
        // Text and headings may be wrapped, but never a number.
        let least = match heading.widths {
            [text, _] if !heading.is_number => text.min(NARROW_TEXT),
            [value, interval] if is_beside && interval > 0 => value + 1 + interval,
            [value, interval] => value.max(interval),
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
