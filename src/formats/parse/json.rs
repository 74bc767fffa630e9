//! JSON arrays, and the lists that Python prints. Brackets only say where rows and grids end, so
//! this hands them on as it goes and a long list needs no more memory than a short one.

use super::cells::{Cell, Spacing, single};
use super::line::{Line, Span};
use super::looks::{FEWEST_CELLS, Role, like_puzzle, like_row, role};
use super::row::Row;
use super::{Records, cells, fields};
use crate::formats::error::Fault;
use crate::puzzle::MAX_SIDE;

/// A list of grids, each a list of rows, each a list of cells. Objects may nest as deep.
const MAX_DEPTH: usize = 3;

const NOT_A_LIST: &str = "expected a row or a grid like the others; restore it or remove it";

/// The brackets that are open.
#[derive(Default)]
pub(super) struct Json {
    frames: Vec<Frame>,
    /// The brackets with which the last line began the outermost value, if it did.
    opening: Vec<u8>,
}

struct Frame {
    closer: u8,
    line: u64,
    index: usize,
    cells: Vec<Cell>,
    has_members: bool,
    /// In an object, what the last key says of its value.
    role: Option<Role>,
    expects_key: bool,
    /// Whether an object has had a key that goes with a puzzle.
    promises_puzzle: bool,
    id: Option<String>,
    records_before: u64,
}

/// Where a value begins on a line. `[Puzzle]` and `[1]` are none.
pub(super) fn start(line: &Line) -> Option<usize> {
    let start = line.plain.iter().position(|byte| b"[{".contains(byte))?;
    let (before, after) = (
        line.plain[..start].trim_ascii(),
        line.plain[start + 1..].trim_ascii(),
    );
    let is_assigned = before.ends_with(b"=") || before.ends_with(b"array(");
    let inside = after.split(|&byte| byte == b']').next()?;
    let mut tokens = inside
        .split(|byte| b" ,\t".contains(byte))
        .filter(|token| !token.is_empty());
    let is_value = matches!(after.first(), None | Some(b'[' | b'{' | b'"' | b'\''))
        || (tokens.clone().next().and_then(single).is_some()
            && (inside.len() == after.len() || tokens.nth(3).is_some()));
    (is_value && (before.is_empty() || is_assigned)).then_some(start)
}

impl Json {
    pub fn is_open(&self) -> bool {
        !self.frames.is_empty()
    }

    /// Whether the outermost value may reach beyond this line.
    pub fn spans_lines(&self, line: &Line) -> bool {
        let is_closed = matches!(line.trimmed().last(), Some(b']' | b'}'));
        let outermost = self.frames.first();
        outermost.is_some_and(|frame| frame.line != line.number || !is_closed)
    }

    /// Whether the last record may yet be given an id.
    pub fn may_name_last(&self, records: &Records) -> bool {
        let mut objects = self.frames.iter().filter(|frame| frame.closer == b'}');
        objects.any(|object| object.records_before + 1 == records.total)
    }

    /// Reads a line from `start` on. After an error, nothing more of the input can be trusted.
    pub fn read(&mut self, line: &Line, start: usize, records: &mut Records) -> Result<(), Fault> {
        let opening = line.plain.iter().take_while(|byte| b"[{".contains(byte));
        let opening: Vec<_> = opening.take(2 * MAX_DEPTH).copied().collect();
        // With a value on each line, one that was cut short need not spoil the next.
        if opening == self.opening && !matches!(opening[..], [] | [b'[']) {
            self.finish(records);
        }
        self.opening = if self.is_open() { Vec::new() } else { opening };
        let mut index = start;
        while let Some(&byte) = line.plain.get(index) {
            let rest = &line.plain[index + 1..];
            let length = match byte {
                b'[' | b'{' => self.open(line, index, records).map(|()| 1)?,
                b']' | b'}' => self.close(line, index, records).map(|()| 1)?,
                b'"' | b'\'' => {
                    let mut is_escaped = false;
                    let end = rest.iter().position(|&next| {
                        let is_end = next == byte && !is_escaped;
                        is_escaped = next == b'\\' && !is_escaped;
                        is_end
                    });
                    let length = end.unwrap_or(rest.len());
                    self.value(line, index + 1..index + 1 + length, true, records);
                    length + 2
                }
                b',' | b':' => {
                    if let Some(frame) = self.frames.last_mut() {
                        frame.expects_key = frame.closer == b'}' && byte == b',';
                    }
                    1
                }
                b' ' | b'\t' | b';' => 1,
                _ => {
                    let more = rest
                        .iter()
                        .take_while(|byte| !b"[]{}\"',:; \t".contains(byte));
                    let length = 1 + more.count();
                    self.value(line, index..index + length, false, records);
                    length
                }
            };
            index += length;
        }
        Ok(())
    }

    /// Reports a value that has not been closed.
    pub fn finish(&mut self, records: &mut Records) {
        if let Some(frame) = self.frames.pop() {
            self.frames.clear();
            records.discard_rows();
            let message = format!(
                "expected {} to close this; the text may have been cut short",
                char::from(frame.closer)
            );
            records.refuse(Fault::new(frame.line, frame.index + 1, message));
        }
    }

    fn open(&mut self, line: &Line, index: usize, records: &mut Records) -> Result<(), Fault> {
        let closer = if line.plain[index] == b'[' {
            b']'
        } else {
            b'}'
        };
        if self
            .frames
            .iter()
            .filter(|frame| frame.closer == closer)
            .count()
            == MAX_DEPTH
        {
            let message = "brackets are nested deeper than a list of grids needs; \
                           give a grid as a list of rows, or a list of such grids";
            return Err(line.fault(index, message));
        }
        if let Some(parent) = self.frames.last_mut() {
            parent.has_members = true;
            if let Some(cell) = std::mem::take(&mut parent.cells).first() {
                records.refuse(cell.fault(NOT_A_LIST));
            }
        }
        self.frames.push(Frame {
            has_members: false,
            closer,
            line: line.number,
            index,
            cells: Vec::new(),
            role: None,
            expects_key: closer == b'}',
            promises_puzzle: false,
            id: None,
            records_before: records.total,
        });
        Ok(())
    }

    fn close(&mut self, line: &Line, index: usize, records: &mut Records) -> Result<(), Fault> {
        let frame = self
            .frames
            .pop_if(|frame| frame.closer == line.plain[index]);
        let frame = frame.ok_or_else(|| {
            line.fault(
                index,
                "this bracket closes none that is open; match the brackets",
            )
        })?;
        let is_in_object = self
            .frames
            .last()
            .is_some_and(|parent| parent.closer == b'}');
        let is_bare = self.frames.iter().all(|parent| parent.closer == b']');
        if !frame.has_members && frame.closer == b']' && is_bare && self.is_open() {
            records.refuse(line.fault(index, NOT_A_LIST));
        }
        let is_detail = is_in_object && frame.cells.len() < FEWEST_CELLS;
        if !frame.cells.is_empty() && !is_detail {
            records.add_row(Row::new(frame.cells, Spacing::Spaced));
            if !is_in_object {
                return Ok(());
            }
        }
        records.settle(None);
        if frame.records_before + 1 == records.total && frame.id.is_some() {
            records.name_last(frame.id);
        } else if frame.records_before == records.total
            && frame.promises_puzzle
            && !self.is_passed_over()
        {
            let message = "expected a puzzle in this object; restore it or remove the object";
            records.refuse(Fault::new(frame.line, frame.index + 1, message));
        }
        Ok(())
    }

    fn is_passed_over(&self) -> bool {
        self.frames
            .iter()
            .any(|frame| frame.role == Some(Role::Solution))
    }

    fn value(&mut self, line: &Line, span: Span, is_quoted: bool, records: &mut Records) {
        let text = line.bytes(&span);
        if let Some(frame) = self.frames.last_mut() {
            frame.has_members = true;
        }
        if let Some(object) = self.frames.last_mut().filter(|frame| frame.expects_key) {
            object.role = role(text);
            object.promises_puzzle |=
                matches!(object.role, Some(Role::Puzzle | Role::Solution)) && !text.ends_with(b"s");
            return;
        }
        if self.is_passed_over() {
            return;
        }
        let is_in_object = self.frames.iter().any(|frame| frame.closer == b'}');
        let is_whole = like_puzzle(text, &records.decoder);
        match self.frames.last_mut() {
            Some(object) if matches!(object.role, Some(Role::Id | Role::Name)) => {
                object.id = object.id.take().filter(|_| object.role == Some(Role::Name));
                object.id.get_or_insert(line.text(span));
            }
            Some(list)
                if list.closer == b']'
                    && !is_whole
                    && (!is_quoted || single(text.trim_ascii()).is_some()) =>
            {
                if list.cells.len() <= MAX_SIDE * MAX_SIDE {
                    list.cells.push(Cell::of_token(line, &line.bare(span)));
                }
            }
            frame => {
                let is_listed = frame.as_ref().is_some_and(|frame| frame.closer == b']');
                let is_named = frame.is_some_and(|frame| frame.role.is_some());
                if let Some(outcome) = fields::read_variant(line, span.clone()) {
                    return records.add_line(outcome);
                }
                let (cells, spacing) = cells::cut(line, span.clone());
                let is_row = is_listed && !cells.is_empty() && {
                    let alone = Line::new(line.number, text);
                    !is_in_object || like_row(&alone, &cells, spacing, &records.decoder)
                };
                if is_row && !text.contains(&b'/') {
                    records.add_row(Row::new(cells, spacing));
                } else if is_row
                    || (is_whole && (is_named || text.len() >= 70))
                    || (is_named && text.len() >= 81)
                {
                    let side = records.habit.side;
                    let outcome = fields::read_whole(line, span, None, side, &mut records.decoder);
                    records.add_line(outcome);
                }
            }
        }
    }
}
