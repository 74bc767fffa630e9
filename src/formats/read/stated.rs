//! Puzzles that state their own rules: in the plain form, as game IDs or as links.

use super::found::Found;
use super::source::MAX_LINE;
use crate::formats::variants::{self, fpuzzles};

/// The puzzles of one line, the first under the name that stands before it.
pub(super) fn find(text: &str, line: u64) -> Vec<Found> {
    let mut puzzles = Vec::new();
    let fields = text.split(['\t', '"', '\'']);
    for field in fields.filter(|field| field.contains([':', ';', '='])) {
        if let Some((start, mut found)) = in_field(field, line) {
            let before = &text[..start.as_ptr().addr() - text.as_ptr().addr()];
            let id = before.trim_matches([' ', '\t', '"', '\'', ',', ';']);
            if puzzles.is_empty() && !id.is_empty() && !id.contains('[') {
                found.label.id = Some(id.to_owned());
            }
            puzzles.push(found);
        }
    }
    puzzles
}

/// The puzzle of a field, and the part of the field that holds it.
fn in_field(field: &str, line: u64) -> Option<(&str, Found)> {
    if field.contains(';')
        && let Some(puzzle) = variants::read(&field.replace("\\n", "\n"))
    {
        return Some((field, Found::stated(puzzle, line)));
    }
    field.split([' ', ';']).find_map(|word| {
        // Among other words, a link with no rules in it only says where a puzzle came from.
        match fpuzzles::from_link(word).filter(|link| link.is_ok() || word == field) {
            Some(link) => Some((word, Found::titled(link, line))),
            None => variants::game_id(word).map(|(id, puzzle)| (id, Found::stated(puzzle, line))),
        }
    })
}

/// A plain form over several lines, while they are gathered.
pub(super) struct Block {
    pub line: u64,
    pub text: String,
}

impl Block {
    /// Begins at a heading that does not hold its whole puzzle.
    pub fn open(text: &str, line: u64) -> Option<Self> {
        let code = text.split('#').next()?;
        let text = (variants::is_heading(text) && !code.contains(';')).then(|| text.to_owned())?;
        Some(Self { line, text })
    }

    pub fn has_body(&self) -> bool {
        self.text.trim_end().contains('\n')
    }

    /// Takes a line, unless it is empty or begins the next puzzle.
    pub fn take(&mut self, text: &str) -> bool {
        let is_next = variants::is_heading(text) || !find(text, 0).is_empty();
        let is_own = !(is_next || text.is_empty() && self.has_body() || self.text.len() > MAX_LINE);
        if is_own {
            self.text.extend(["\n", text]);
        }
        is_own
    }

    /// The puzzle, unless the heading is only a title, as a faulty one alone is if it `heads_more`.
    pub fn read(&self, heads_more: bool) -> Option<Found> {
        let puzzle = variants::read(&self.text)?;
        let is_title = puzzle.is_err() && heads_more && !self.has_body();
        let mut found = (!is_title).then(|| Found::stated(puzzle, self.line))?;
        found.is_faint = !self.has_body();
        Some(found)
    }
}
