//! A table in aligned columns of plain text.

use unicode_width::UnicodeWidthStr;

use super::contents::Table;
use super::layout::{Part, Ruler};
use super::printed::{Printed, on_one_line};
use crate::report::wrap::wrap;

const RULER: Ruler = Ruler {
    width: |text| text.width() as f64,
    gap: 2.0,
};
/// Sentences are hard to follow on longer lines than this, however wide the terminal.
const PROSE_WIDTH: usize = 100;

/// Where text is to be shown.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Screen {
    /// In characters.
    pub width: usize,
    /// Whether it takes the escape code for bold.
    pub has_bold: bool,
}

impl Screen {
    /// A paragraph, with a line break at its end.
    pub fn wrap(self, text: &str) -> String {
        textwrap::fill(&on_one_line(text), self.width.min(PROSE_WIDTH)) + "\n"
    }
}

impl Table {
    /// Its title, at most `limit` rows and its note.
    pub fn terminal(&self, limit: usize, screen: Screen) -> String {
        let table = Printed::new(self, limit);
        let layout = RULER.fit(&table, screen.width as f64);
        let mut text = screen.wrap(&self.title);
        for part in &layout.parts {
            text += "\n";
            text += &headings(&table, part);
            for row in 0..table.starts_group.len() {
                text += &entries(&table, part, row, layout.is_stacked, screen);
            }
        }
        if self.rows.len() > limit {
            text += &screen.wrap(&format!(
                "and {} more in {}.csv",
                self.rows.len() - limit,
                self.name
            ));
        }
        format!("{text}\n{}\n", screen.wrap(&self.note))
    }
}

/// The lines of one cell, each padded to its width.
struct Block {
    width: usize,
    lines: Vec<String>,
}

impl Block {
    /// `lean` is the share of the padding that goes on the left.
    fn new(lines: Vec<String>, width: f64, lean: f64) -> Self {
        let pad = |line: String| {
            let padding = (width as usize).saturating_sub(line.width());
            let left = (padding as f64 * lean) as usize;
            format!("{}{line}{}", " ".repeat(left), " ".repeat(padding - left))
        };
        Self {
            width: width as usize,
            lines: lines.into_iter().map(pad).collect(),
        }
    }
}

fn side_by_side(blocks: &[Block], at_bottom: bool) -> String {
    let height = blocks
        .iter()
        .map(|block| block.lines.len())
        .max()
        .unwrap_or(0);
    let line = |line: usize| {
        let texts = blocks.iter().map(|block| {
            let above = if at_bottom {
                height - block.lines.len()
            } else {
                0
            };
            let text = line
                .checked_sub(above)
                .and_then(|line| block.lines.get(line));
            text.cloned().unwrap_or_else(|| " ".repeat(block.width))
        });
        let gap = " ".repeat(RULER.gap as usize);
        texts.collect::<Vec<_>>().join(&gap).trim_end().to_owned() + "\n"
    };
    (0..height).map(line).collect()
}

fn headings(table: &Printed, part: &Part) -> String {
    let upper = part.spans(table).into_iter().map(|(heading, widths)| {
        let width = RULER.total(widths.iter().copied());
        let lines = heading.map_or(Vec::new(), |heading| {
            [
                wrap(heading, width, RULER.width),
                vec!["-".repeat(width as usize)],
            ]
            .concat()
        });
        Block::new(lines, width, 0.5)
    });
    let lower = part.columns(table).map(|(column, width)| {
        Block::new(
            wrap(&column.heading, width, RULER.width),
            width,
            column.is_number.into(),
        )
    });
    side_by_side(&upper.collect::<Vec<_>>(), true) + &side_by_side(&lower.collect::<Vec<_>>(), true)
}

fn entries(table: &Printed, part: &Part, row: usize, is_stacked: bool, screen: Screen) -> String {
    let blocks = part.columns(table).map(|(column, width)| {
        let entry = &column.entries[row];
        let lines = match (entry.interval.clone(), RULER.intervals(column) as usize) {
            (Some(interval), _) if is_stacked => vec![entry.text.clone(), interval],
            (interval, room @ 1..) if !is_stacked => vec![format!(
                "{} {:room$}",
                entry.text,
                interval.unwrap_or_default()
            )],
            _ => wrap(&entry.text, width, RULER.width),
        };
        let mut block = Block::new(lines, width, column.is_number.into());
        if entry.is_best && screen.has_bold {
            let bold = format!("\x1b[1m{}\x1b[0m", entry.text);
            block.lines[0] = block.lines[0].replacen(&entry.text, &bold, 1);
        }
        block
    });
    side_by_side(&blocks.collect::<Vec<_>>(), false)
}
