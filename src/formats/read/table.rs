//! A table with a header and a puzzle in each row.

use std::io::{Cursor, SeekFrom};
use std::ops::Range;

use itertools::Itertools;

use super::digits::Decoder;
use super::fields::{Field, FieldSet, Key, Role};
use super::found::Found;
use super::line::{Line, count, is_letter, symbol};
use super::source::Source;
use super::stated;
use super::text::{Text, is_comment};
use super::tokeniser::MADE_A_NUMBER;
use crate::formats::ReadError;
use crate::formats::variants::game_id;

/// The most lines over which a quoted field runs. A quote that stays open longer is a slip.
const MAX_QUOTED_LINES: usize = 1000;

pub(super) struct Table {
    /// Its first line, until a row shows that this is no title.
    pub header: Option<Line>,
    delimiter: u8,
    csv: csv::Reader<Cursor<Vec<u8>>>,
    /// Each field's key and columns. A grid with a column for each cell is one field.
    fields: Vec<(Key, Range<usize>)>,
    /// Whether there has been no empty line since its last row.
    is_unbroken: bool,
}

impl Table {
    /// The table that a line would head: two or more names, or the numbers of a grid's cells.
    pub fn from_header(line: &Line) -> Option<Self> {
        let uses = |&delimiter: &u8| count(&line.plain, |byte| byte == delimiter);
        let delimiter = (*b"|,;\t").into_iter().max_by_key(uses)?;
        let names = || line.plain.split(|&byte| byte == delimiter);
        let is_cell = |name: &&[u8]| symbol(name.trim_ascii()).is_some();
        let numbers = || {
            names().filter(|name| is_cell(name) && count(name, |byte| byte.is_ascii_digit()) > 0)
        };
        let has_names = || names().any(|name| !is_cell(&name) && count(name, is_letter) > 0);
        let are_names = || (has_names() || uses(&delimiter) > 30) && numbers().all_unique();
        let is_text = is_comment(line.text.trim()) && !line.text.starts_with("#,");
        if uses(&delimiter) == 0 || is_text || names().any(is_data) || !are_names() {
            return None;
        }
        let mut csv = csv::ReaderBuilder::new();
        csv.delimiter(delimiter).has_headers(false).flexible(true);
        let mut csv = csv.from_reader(Cursor::default());
        let names = split(&mut csv, line.text.as_bytes());
        let is_code = |name: &String| {
            name.contains('=') || name.matches(['(', ')', '[', ']', '{']).count() % 2 == 1
        };
        let is_header = names.iter().filter(|name| !name.is_empty()).count() > 1
            && !names.iter().any(is_code)
            && stated::find(&line.text, 0).is_empty();
        is_header.then(|| Self {
            header: Some(line.clone()),
            delimiter,
            csv,
            fields: fields(&names),
            is_unbroken: false,
        })
    }

    /// Whether a line is empty, ruled or a comment. `#2` before a puzzle is its id.
    pub fn passes_over(&mut self, line: &Line) -> bool {
        let text = line.text.trim();
        self.is_unbroken &= !text.is_empty();
        let is_row = !text.starts_with("# ") && is_data(text.as_bytes());
        let is_empty = !text.contains(|mark: char| mark.is_alphanumeric() || mark == '.');
        (is_empty || is_comment(text) && !is_row) && (self.header.is_none() || self.names_grids())
    }

    /// The puzzles of the row that begins with this line, if one does, and the offset of its end.
    pub fn read(
        &mut self,
        line: &Line,
        source: &mut Source,
        decoder: &mut Decoder,
    ) -> Option<(Vec<Found>, usize)> {
        let is_quoted = line.text.matches('"').count() % 2 == 1;
        let is_delimited = line.plain.contains(&self.delimiter);
        let (row, end) = (is_delimited || is_quoted).then(|| self.next_row(source))??;
        let found = self.puzzles(&self.aligned(row.clone()), line.number, decoder);
        let is_header = found.iter().all(|found| found.puzzle().is_none())
            && Self::from_header(line).is_some_and(|table| table.names_grids());
        if is_header || !(self.is_unbroken || self.is_shown_by(&row, &found)) {
            return None;
        }
        (self.header, self.is_unbroken) = (None, true);
        Some((found, end))
    }

    fn width(&self) -> usize {
        self.fields.last().map_or(0, |(_, columns)| columns.end)
    }

    fn names_grids(&self) -> bool {
        let mut roles = self.fields.iter().filter_map(|(key, _)| key.role);
        roles.any(|role| role <= Role::Solution)
    }

    /// Whether a row shows that the header is one, and not a title or a sentence.
    fn is_shown_by(&self, row: &[String], found: &[Found]) -> bool {
        let fits = row.len() == self.width();
        let has_puzzle = found.iter().any(Found::is_telling);
        let is_lost = |field: &String| {
            field.is_empty() || is_data(field.as_bytes()) || field.contains(['+', '#'])
        };
        // Under numbered columns, a row of one large grid would repeat no digit.
        let mut digits = (row.iter()).filter(|field| field.starts_with(['1', '2', '3', '4']));
        let is_wide = self.fields.len() < self.width() && !digits.all_unique();
        fits && (has_puzzle || is_wide)
            || self.names_grids() && (has_puzzle || fits && row.iter().any(is_lost))
    }

    /// The fields of the next row, and the offset of its end.
    fn next_row(&mut self, source: &mut Source) -> Option<(Vec<String>, usize)> {
        let first = source.line_end(0)?;
        let (mut end, mut quotes) = (0, 0);
        for _ in 0..MAX_QUOTED_LINES {
            let Some(next) = source.line_end(end) else {
                break;
            };
            quotes += count(&source.rest()[end..next], |byte| byte == b'"');
            end = next;
            if quotes % 2 == 0 {
                break;
            }
        }
        let end = if quotes % 2 == 0 { end } else { first };
        let row = split(&mut self.csv, &source.rest()[..end]);
        Some((row, first.max(self.csv.position().byte() as usize)))
    }

    /// A row with a field for each column.
    fn aligned(&self, mut row: Vec<String>) -> Vec<String> {
        let spare = row.len().saturating_sub(self.width());
        let is_game = |parts: &[String]| {
            spare > 0 && parts[0].contains(':') && game_id(&parts.join(",")).is_some()
        };
        match row.windows(spare + 1).position(is_game) {
            // The commas of a game ID may not have been quoted.
            Some(index) => {
                let id = row.drain(index..=index + spare).join(",");
                row.insert(index, id);
            }
            // R leaves the column of row names out of the header.
            None if spare == 1 && !row[self.width()].is_empty() && !is_data(row[0].as_bytes()) => {
                row = row.split_off(1)
            }
            None => {}
        }
        row.resize(self.width(), String::new());
        row
    }

    fn puzzles(&self, row: &[String], line: u64, decoder: &mut Decoder) -> Vec<Found> {
        let fields = self.fields.iter().map(|(key, columns)| Field {
            key,
            text: row[columns.clone()].join(";"),
            is_scalar: true,
        });
        let record = FieldSet {
            fields: fields.collect(),
            line,
            column: 1,
            is_row: true,
        };
        let advance = |next: &mut usize, field: &String| {
            Some(std::mem::replace(next, *next + field.len() + 1))
        };
        let indents = row.iter().scan(0, advance).collect_vec();
        let mut found = record.read(decoder, |index, decoder| {
            let (text, (_, columns)) = (&record.fields[index].text, &self.fields[index]);
            let indent = indents[columns.start];
            if is_rounded(text.as_bytes()) {
                return vec![Found::bad(ReadError::at(line, indent + 1, MADE_A_NUMBER))];
            }
            let lines = text.lines().map(|text| Line::new(line, indent, text));
            Text::read_field(lines, decoder)
        });
        // Where no key says what a column holds, the first names the row.
        if let [only] = &mut found[..]
            && !self.names_grids()
            && (1..16).contains(&row[0].len())
            && self.fields[0].1.len() == 1
        {
            only.label.id.get_or_insert(row[0].clone());
        }
        found
    }
}

/// The fields of the first row in some text.
fn split(csv: &mut csv::Reader<Cursor<Vec<u8>>>, text: &[u8]) -> Vec<String> {
    text.clone_into(csv.get_mut().get_mut());
    let mut row = csv::ByteRecord::new();
    let rewound = csv.seek_raw(SeekFrom::Start(0), csv::Position::new());
    let read = rewound.and_then(|()| csv.read_byte_record(&mut row));
    read.expect("memory can always be read, and any bytes are a flexible row");
    let text = |field| String::from_utf8_lossy(field).trim().to_owned();
    row.iter().map(text).collect()
}

/// A field for each name, but one for the numbered columns of a grid, and another for its solution.
fn fields(names: &[String]) -> Vec<(Key, Range<usize>)> {
    let stem = |name: &String| {
        let stem = name.replace(|mark: char| mark.is_ascii_digit(), "");
        // The letter of `A1` is part of its number.
        (stem != *name).then(|| if stem.len() > 1 { stem } else { String::new() })
    };
    let (mut fields, mut start) = (Vec::new(), 0);
    for alike in names.chunk_by(|left, right| stem(left).is_some() && stem(left) == stem(right)) {
        let is_grid = |&cells: &usize| {
            cells >= 16 && cells.isqrt().pow(2) == cells && alike.len() % cells == 0
        };
        let cells = [alike.len(), alike.len() / 2].into_iter().find(is_grid);
        for columns in alike.chunks(cells.unwrap_or(1)) {
            let name = cells.and(stem(&columns[0])).unwrap_or(columns[0].clone());
            fields.push((Key::new(name), start..start + columns.len()));
            start += columns.len();
        }
    }
    fields
}

/// Whether a field has more cells than any name.
fn is_data(field: &[u8]) -> bool {
    count(field, |byte| byte.is_ascii_digit() || byte == b'.') > 8
}

/// Whether a 9×9 has the 15 to 17 digits that a floating-point number keeps, and then only zeros.
fn is_rounded(text: &[u8]) -> bool {
    let has_givens = |cells: Range<usize>| text[cells].iter().any(|&byte| byte != b'0');
    let is_number = text.len() == 81 && text.iter().all(u8::is_ascii_digit);
    is_number && has_givens(0..1) && has_givens(9..17) && !has_givens(17..81)
}
