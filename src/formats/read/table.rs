//! A table with a header and a puzzle in each row.

use std::io::{Cursor, SeekFrom};
use std::ops::Range;

use itertools::Itertools;

use super::digits::Decoder;
use super::fields::{Field, Key, Record, Role};
use super::line::{Line, count, is_letter, symbol};
use super::records::Found;
use super::source::Source;
use super::text::{Text, stated};
use super::tokeniser::MADE_A_NUMBER;
use crate::formats::error::Fault;
use crate::formats::variants;

/// The most lines over which a quoted field runs. A quote that stays open longer is a slip.
const MAX_QUOTED_LINES: usize = 1000;

pub(super) struct Table {
    delimiter: u8,
    csv: csv::Reader<Cursor<Vec<u8>>>,
    /// Each field's key and columns. A grid with a column for each cell is one field.
    fields: Vec<(Key, Range<usize>)>,
    /// Whether a key says that it holds puzzles or solutions.
    pub names_grids: bool,
}

impl Table {
    /// The table that a line would head: one of two or more names, and no puzzle.
    pub fn from_header(line: &Line) -> Option<Self> {
        let uses = |&delimiter: &u8| count(&line.plain, |byte| byte == delimiter);
        let delimiter = b"|,;\t"
            .iter()
            .copied()
            .max_by_key(uses)
            .filter(|delimiter| uses(delimiter) > 0)?;
        let names = || {
            line.plain
                .split(|&byte| byte == delimiter)
                .map(<[u8]>::trim_ascii)
        };
        let is_name = |name: &[u8]| symbol(name).is_none() && count(name, is_letter) > 0;
        let numbers_cells = names().count() >= 36 && names().all_unique();
        if names().any(is_data)
            || stated(line, &line.text).is_some()
            || !(names().any(is_name) || numbers_cells)
        {
            return None;
        }
        let mut csv = csv::ReaderBuilder::new();
        csv.delimiter(delimiter).has_headers(false).flexible(true);
        let mut table = Self {
            delimiter,
            csv: csv.from_reader(Cursor::default()),
            fields: Vec::new(),
            names_grids: false,
        };
        let names = table.split(line.text.as_bytes());
        let is_code = |name: &String| {
            name.contains('=')
                || name.matches(['(', '[', '{']).count() != name.matches([')', ']', '}']).count()
        };
        if names.iter().any(is_code) || names.iter().filter(|name| !name.is_empty()).count() < 2 {
            return None;
        }
        let stem = |name: &String| {
            {
                let stem = name.replace(|mark: char| mark.is_ascii_digit(), "");
                // The letter of `A1` is part of its number.
                (stem != *name).then(|| if stem.len() > 1 { stem } else { String::new() })
            }
        };
        let mut start = 0;
        for alike in names.chunk_by(|left, right| stem(left).is_some() && stem(left) == stem(right))
        {
            // Twice a grid's cells are a puzzle and its solution.
            let cells = [alike.len(), alike.len() / 2].into_iter().find(|&cells| {
                cells >= 16 && cells.isqrt().pow(2) == cells && alike.len() % cells == 0
            });
            for columns in alike.chunks(cells.unwrap_or(1)) {
                let name = cells.and(stem(&columns[0])).unwrap_or(columns[0].clone());
                table
                    .fields
                    .push((Key::new(name), start..start + columns.len()));
                start += columns.len();
            }
        }
        table.names_grids = table
            .fields
            .iter()
            .any(|(key, _)| key.role.is_some_and(|role| role <= Role::Solution));
        Some(table)
    }

    fn width(&self) -> usize {
        self.fields.last().map_or(0, |(_, columns)| columns.end)
    }

    /// Whether a line may begin one of its rows.
    pub fn claims(&self, line: &[u8]) -> bool {
        line.contains(&self.delimiter) || count(line, |byte| byte == b'"') % 2 == 1
    }

    /// The fields of the row that the source goes on with, whose first line ends at `end`, and the
    /// offset at which the row ends.
    pub fn next_row(&mut self, source: &mut Source, end: usize) -> (Vec<String>, usize) {
        let mut next = end;
        for _ in 0..MAX_QUOTED_LINES {
            if count(&source.rest()[..next], |byte| byte == b'"') % 2 == 0 {
                break;
            }
            next = source.line_end(next).unwrap_or(next);
        }
        let row = self.split(&source.rest()[..next]);
        let length = self.csv.position().byte() as usize;
        match length < next || count(&source.rest()[..next], |byte| byte == b'"') % 2 == 0 {
            true => (row, length.max(end)),
            false => (self.split(&source.rest()[..end]), end),
        }
    }

    /// The fields of the first row in some text.
    fn split(&mut self, text: &[u8]) -> Vec<String> {
        text.clone_into(self.csv.get_mut().get_mut());
        let mut row = csv::ByteRecord::new();
        let read = self
            .csv
            .seek_raw(SeekFrom::Start(0), csv::Position::new())
            .and_then(|()| self.csv.read_byte_record(&mut row));
        read.expect("memory can always be read, and any bytes are a flexible row");
        row.iter()
            .map(|field| String::from_utf8_lossy(field).trim().to_owned())
            .collect()
    }

    /// Whether a first row shows that the header is one, and not a title or a sentence.
    pub fn is_confirmed_by(&self, row: &[String], found: &[Found]) -> bool {
        let (fits, has_puzzle) = (
            row.len() == self.width(),
            found.iter().any(Found::is_telling),
        );
        let had_puzzle = row.iter().any(|field| {
            field.is_empty() || is_data(field.as_bytes()) || field.contains(['+', '#'])
        });
        // Under numbered columns, a row of one large grid would repeat no digit.
        let is_wide = self.fields.len() < self.width()
            && !row
                .iter()
                .filter(|field| field.starts_with(['1', '2', '3', '4']))
                .all_unique();
        (has_puzzle || is_wide) && fits || self.names_grids && (has_puzzle || fits && had_puzzle)
    }

    pub fn read(&self, row: &[String], line: u64, decoder: &mut Decoder) -> Vec<Found> {
        let mut row = row.to_vec();
        let spare = row.len().saturating_sub(self.width());
        match row.iter().position(|field| {
            variants::game_id(field).is_some() || spare > 0 && field.contains(':')
        }) {
            // The commas of a game ID may not have been quoted.
            Some(index) if index + spare < row.len() => {
                let id = row.drain(index..=index + spare).join(",");
                row.insert(index, id);
            }
            // R leaves the column of row names out of the header.
            _ if spare == 1 && !row[self.width()].is_empty() && row[0].len() < 16 => {
                drop(row.remove(0))
            }
            _ => {}
        }
        row.resize(self.width(), String::new());
        let texts = self
            .fields
            .iter()
            .map(|(_, columns)| row[columns.clone()].join(";"))
            .collect_vec();
        let flat = texts
            .iter()
            .map(|text| text.replace('\n', " "))
            .collect_vec();
        let fields = self.fields.iter().zip(&flat).map(|((key, _), text)| Field {
            key,
            text,
            is_scalar: true,
        });
        let record = Record {
            fields: fields.collect(),
            line,
            column: 1,
            is_row: true,
        };
        let mut found = record.read(decoder, |index, decoder| {
            let ((key, columns), text) = (&self.fields[index], &texts[index]);
            let indent = row[..columns.start]
                .iter()
                .map(|field| field.len() + 1)
                .sum();
            if is_rounded(text.as_bytes()) {
                vec![Found::bad(Fault::new(line, indent + 1, MADE_A_NUMBER))]
            } else if text.len() >= 16 || text.contains([':', '+', '#']) || key.name == "rules" {
                Text::read_all(text.lines().map(|text| (line, indent, text)), decoder)
            } else {
                Vec::new()
            }
        });
        // Where no key says what a column holds, the first names the row.
        if let [only] = &mut found[..]
            && !self.names_grids
            && only.label.id.is_none()
            && (1..16).contains(&texts[0].len())
        {
            only.label.id = Some(texts[0].clone());
        }
        found
    }
}

fn is_data(field: &[u8]) -> bool {
    count(field, |byte| byte.is_ascii_digit() || byte == b'.') > 8
}

/// Whether a 9×9 has the 15 to 17 digits that a floating-point number keeps, and then only zeros.
fn is_rounded(text: &[u8]) -> bool {
    let givens = |cells: Range<usize>| count(&text[cells], |byte| byte != b'0');
    text.len() == 81
        && text.iter().all(u8::is_ascii_digit)
        && givens(0..1) == 1
        && givens(9..17) > 0
        && givens(17..81) == 0
}
