//! Grids in brackets: JSON lists, and the arrays of source code and models.
//!
//! Brackets only say where rows and grids end, so these are handed on as they come, and a long list
//! needs no more memory than a short one. An object is gathered whole and goes to `json`.

use super::cells::{Cell, Spacing, is_cell, single};
use super::json::Object;
use super::line::{Line, Span, count, is_letter};
use super::measures::{FEWEST_CELLS, HALF};
use super::records::Records;
use super::row::GridRow;
use crate::formats::error::Fault;
use crate::puzzle::{MAX_SIDE, MIN_SIDE};

/// A list of grids, each a list of rows, each a list of cells.
const MAX_LISTS: usize = 3;
/// Far deeper than any record's metadata, and shallow enough to walk by recursion.
const MAX_DEPTH: usize = 32;
/// A declaration such as `int[][] grid = new int[9][9] {` has a few brackets before its value.
const OPENERS_TRIED: usize = 12;

const NOT_A_LIST: &str = "expected a row or a grid like the others; restore it or remove it";

fn is_opener(byte: &u8) -> bool {
    b"[{(".contains(byte)
}

fn ends_word(byte: &u8) -> bool {
    b"[]{}()\"',:;| \t".contains(byte)
}

/// Where a grid or an object begins on a line. `[Puzzle]`, `[1]` and `f(x, y)` are none.
pub(super) fn start(line: &Line) -> Option<usize> {
    let openers = line.all().filter(|&index| is_opener(&line.plain[index]));
    openers.take(OPENERS_TRIED).find(|&index| {
        let (before, rest) = (line.plain[..index].trim_ascii(), &line.plain[index..]);
        let is_bare = (before.is_empty() || before.ends_with(b"=")) && rest[0] != b'(';
        let first = rest.iter().position(|byte| !b"[{(| \t".contains(byte));
        let (opening, inside) = rest.split_at(first.unwrap_or(rest.len()));
        let end = inside.iter().position(|byte| b"[]{}()".contains(byte));
        let words = inside[..end.unwrap_or(inside.len())].split(ends_word);
        let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        let cells = words.iter().filter(|word| single(word).is_some()).count();
        let is_row = |word: &&[u8]| word.len() >= MIN_SIDE && word.iter().copied().all(is_cell);
        let is_value = if matches!(inside.first(), Some(b'"' | b'\'')) && cells < MIN_SIDE {
            is_bare || opening.contains(&b'{') || words.first().is_some_and(is_row)
        } else if opening.trim_ascii().ends_with(b"{") && key_end(inside).is_some() {
            is_bare || opening.len() > 1
        } else {
            let is_nested =
                is_bare && count(opening, |byte| is_opener(&byte)) > 1 && !inside.contains(&b';');
            is_nested
                || (HALF.is_reached(cells, words.len()) && (end.is_none() || cells >= MIN_SIDE))
        };
        // A line that begins with a puzzle or a row only has a remark in brackets.
        let is_remark = before.len() >= MIN_SIDE
            && HALF.is_reached(
                count(before, is_cell),
                count(before, |byte| !ends_word(&byte)),
            )
            && before.iter().any(|&byte| is_cell(byte));
        let is_remark = is_remark
            || before.split(ends_word).any(|word| {
                word.len() >= FEWEST_CELLS && HALF.is_exceeded(count(word, is_cell), word.len())
            });
        // In `array([[`, the list is the value.
        let is_call = rest[0] == b'('
            && opening[1..]
                .trim_ascii()
                .first()
                .is_some_and(|next| b"[{".contains(next));
        is_value && !is_call && (is_bare || !is_remark)
    })
}

/// The length of a bare key, as in JavaScript's `puzzle: "…"`.
fn key_end(text: &[u8]) -> Option<usize> {
    let end = text.iter().position(ends_word).filter(|&end| end > 0)?;
    (text[end] == b':' && is_letter(text[0])).then_some(end)
}

/// The brackets that are open.
#[derive(Default)]
pub(super) struct Brackets {
    open: Vec<Bracket>,
    /// The cells since the last bracket, and how many of them came before the last `;` or `|`.
    cells: Vec<Cell>,
    parted: usize,
    /// The object being gathered, and how many brackets lie outside it.
    object: Option<(Object, usize)>,
    /// Whether anything has shown that these brackets hold data and not code.
    has_data: bool,
    /// The brackets with which the last line began the outermost value, if it did and may have
    /// been cut short.
    opening: Vec<u8>,
}

struct Bracket {
    closer: u8,
    line: u64,
    index: usize,
    is_empty: bool,
}

impl Brackets {
    pub fn is_open(&self) -> bool {
        !self.open.is_empty()
    }

    /// Whether the outermost value may reach beyond this line.
    pub fn spans_lines(&self, line: &Line) -> bool {
        let is_closed = matches!(line.trimmed().last(), Some(b']' | b'}'));
        self.open
            .first()
            .is_some_and(|outermost| outermost.line != line.number || !is_closed)
    }

    /// Whether this line shows that the brackets opened a block of code.
    pub fn is_code(&self, line: &Line) -> bool {
        let text = line.trimmed();
        let word = text.split(ends_word).next().unwrap_or_default();
        !self.has_data
            && word.len() > 1
            && is_letter(word[0])
            && single(word).is_none()
            && key_end(text).is_none()
    }

    /// Reads a line from `start` on. After an error, nothing more of the value can be trusted.
    pub fn read(&mut self, line: &Line, start: usize, records: &mut Records) -> Result<(), Fault> {
        let opening = line.plain.iter().copied().take_while(is_opener);
        let opening: Vec<_> = opening.take(MAX_DEPTH).collect();
        // With a value on each line, one that was cut short need not spoil the next.
        if opening == self.opening && !matches!(opening[..], [] | [b'[' | b'(']) {
            self.finish(records);
        }
        let goes_on = ["[", "{", ":", "},", "}"]
            .iter()
            .any(|end| line.trimmed().ends_with(end.as_bytes()));
        self.opening = if self.is_open() || goes_on {
            Vec::new()
        } else {
            opening
        };
        let mut index = start;
        while let Some(&byte) = line.plain.get(index) {
            let rest = &line.plain[index..];
            let span = match byte {
                b'#' | b'%' | b'/'
                    if matches!(rest, [b'#' | b'%', b' ', ..] | [b'/', b'/' | b'*', ..]) =>
                {
                    break;
                }
                b'"' | b'\'' => index..line.string_end(index),
                _ => index..index + rest.iter().position(ends_word).unwrap_or(rest.len()).max(1),
            };
            self.token(line, span.clone(), records)?;
            index = span.end;
        }
        Ok(())
    }

    /// Reports a value that has not been closed.
    pub fn finish(&mut self, records: &mut Records) {
        if let Some(bracket) = std::mem::take(self).open.pop() {
            records.discard_rows();
            let closer = char::from(bracket.closer);
            let message =
                format!("expected {closer} to close this; the text may have been cut short");
            records.refuse(Fault::new(bracket.line, bracket.index + 1, message));
        }
    }

    fn token(&mut self, line: &Line, span: Span, records: &mut Records) -> Result<(), Fault> {
        let (text, depth) = (line.bytes(&span), self.open.len());
        if let Some(brace) = self
            .open
            .last()
            .filter(|last| last.closer == b'}' && last.is_empty)
            && self.object.is_none()
            && !ends_word(&text[0]) | (text.len() > 1)
            && line.plain[span.end..].trim_ascii_start().starts_with(b":")
        {
            self.object = Some((Object::new(brace.line, brace.index), depth - 1));
            self.has_data = true;
        }
        if let Some((object, _)) = &mut self.object {
            object.push(line, span.clone())?;
        }
        match text[0] {
            b' ' | b'\t' | b',' | b':' => return Ok(()),
            b'[' | b'{' | b'(' => return self.open(line, span.start, records),
            b']' | b'}' | b')' => return self.close(line, span.start, records),
            _ if self.object.is_some() => {}
            // MiniZinc and MATLAB end rows with these, and OCaml parts cells with them.
            b';' | b'|' if self.cells.len() > self.parted + 1 => self.end_row(records),
            b';' | b'|' => self.parted = self.cells.len(),
            b'"' | b'\'' if depth > 0 && single(line.bytes(&line.bare(span.clone()))).is_none() => {
                self.has_data = true;
                records.add_string(&line.unquoted(span.clone()), line.number, span.start + 1);
            }
            _ if depth > 0 && text.len() >= MIN_SIDE * MIN_SIDE && single(text).is_none() => {
                self.has_data = true;
                records.add_string(&line.text(span.clone()), line.number, span.start);
            }
            _ if depth > 0 && self.cells.len() <= MAX_SIDE * MAX_SIDE => {
                // A name before a bracket, as in `vec![` or `new int[] {`, is no cell.
                let after = &line.plain[span.end..];
                let is_name = is_letter(text[0])
                    && single(text).is_none()
                    && after
                        .iter()
                        .take(MAX_DEPTH)
                        .find(|byte| b"[]{}(),".contains(byte))
                        .is_some_and(is_opener);
                if !is_name {
                    self.has_data = true;
                    self.cells.push(Cell::of_token(line, &line.bare(span)));
                }
            }
            _ => {}
        }
        if let Some(last) = self.open.last_mut() {
            last.is_empty = false;
        }
        Ok(())
    }

    fn open(&mut self, line: &Line, index: usize, records: &mut Records) -> Result<(), Fault> {
        let closer = match line.plain[index] {
            b'[' => b']',
            b'{' => b'}',
            _ => b')',
        };
        let alike = self
            .open
            .iter()
            .filter(|open| open.closer == closer)
            .count();
        if self.open.len() == MAX_DEPTH || (alike == MAX_LISTS && self.object.is_none()) {
            let message = "brackets are nested deeper than a list of grids needs; \
                           give a grid as a list of rows, or a list of such grids";
            return Err(line.fault(index, message));
        }
        if let Some(cell) = std::mem::take(&mut self.cells).first() {
            records.refuse(cell.fault(NOT_A_LIST));
        }
        if let Some(parent) = self.open.last_mut() {
            parent.is_empty = false;
        }
        self.open.push(Bracket {
            closer,
            line: line.number,
            index,
            is_empty: true,
        });
        Ok(())
    }

    fn close(&mut self, line: &Line, index: usize, records: &mut Records) -> Result<(), Fault> {
        // The bracket of `array(`, or of a block of code, was never taken.
        let Some(bracket) = self.open.pop() else {
            return Ok(());
        };
        if bracket.closer != line.plain[index] {
            self.open.push(bracket);
            return Err(line.fault(
                index,
                "this bracket closes none that is open; match the brackets",
            ));
        }
        let is_type = index > 1 && line.plain[index - 2].is_ascii_alphabetic();
        if let Some((object, _)) = self
            .object
            .take_if(|(_, outside)| *outside == self.open.len())
        {
            object.read(records);
        } else if !self.cells.is_empty() {
            self.end_row(records);
        } else if self.object.is_none() && !bracket.is_empty {
            records.settle(None);
        } else if self.object.is_none() && bracket.closer == b']' && self.is_open() && !is_type {
            records.refuse(line.fault(index, NOT_A_LIST));
        }
        Ok(())
    }

    fn end_row(&mut self, records: &mut Records) {
        self.parted = 0;
        records.add_row(GridRow::new(
            std::mem::take(&mut self.cells),
            Spacing::Spaced,
        ));
    }
}
