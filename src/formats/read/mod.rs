//! From text to records. The syntax of each block is chosen once, by how it begins:
//!
//! - a brace and a quoted key begin a JSON object, which goes to `serde_json` ([`json`]);
//! - a line of names begins a table, whose rows go to `csv` ([`table`]);
//! - anything else is [`text`], which the [`tokeniser`] cuts into rows and the [`assembler`] puts
//!   together into grids.
//!
//! Objects and rows are both [`fields`], each of which is read as text. [`digits`] makes a puzzle of
//! a grid, and [`found`] joins it with its solution or its map.

mod assembler;
mod digits;
mod expected;
mod fields;
mod found;
mod json;
mod line;
mod notation;
mod outline;
mod output;
mod row;
mod sheet;
mod source;
mod stated;
mod table;
mod text;
mod tokeniser;
mod whole;

use std::io::{self, Read};
use std::path::Path;

use memchr::{memchr, memmem};

pub(crate) use self::output::last_grid;

use self::digits::Decoder;
use self::found::{Found, Neighbours};
use self::line::{Line, count, is_cell};
use self::outline::Outlines;
use self::source::{MAX_LINE, Source};
use self::table::Table;
use self::text::Text;
use super::input::unreadable;
use super::record::{Label, Sink};
use super::{Input, ReadError, ReadOptions, variants};

const NOT_UTF_8: &str = "this is not UTF-8 text; save the file as UTF-8";
const BINARY: &str =
    "found binary data; save the file as UTF-8, unpack an archive, or save a workbook as CSV";
const TOO_LONG: &str =
    "this line is longer than the limit of 1 MiB; put each puzzle on a line of its own";

pub(super) struct Parser<'a> {
    source: Source<'a>,
    decoder: Decoder<'a>,
    text: Text,
    table: Option<Table>,
    neighbours: Neighbours,
    outlines: Outlines,
    /// Whether the input is a pipe or a terminal.
    may_wait: bool,
}

impl<'a> Parser<'a> {
    pub fn new(
        input: &Input,
        bytes: io::Result<impl Read + Send + 'a>,
        options: &'a ReadOptions,
    ) -> Self {
        let (mut text, name) = (Text::default(), input.path().and_then(Path::file_name));
        text.notice(&name.unwrap_or_default().to_string_lossy());
        Self {
            source: Source::new(bytes),
            decoder: Decoder::new(options),
            text,
            table: None,
            neighbours: Neighbours::default(),
            outlines: Outlines::default(),
            may_wait: input.may_wait(),
        }
    }

    /// Adds about `wanted` entries to the sink, or fewer rather than wait for the input. False at the end.
    pub fn read(&mut self, sink: &mut Sink, wanted: usize) -> bool {
        let stop = loop {
            if self.outlines.read(self.source.rest()).is_some() {
                self.neighbours.release(sink);
                let last = self.outlines.take(&mut self.source, sink, wanted);
                self.neighbours.follow(last);
            }
            if self.may_wait && self.source.rest().is_empty() {
                self.pause(sink);
            }
            let would_wait = self.may_wait && memchr(b'\n', self.source.rest()).is_none();
            if sink.is_hopeless() {
                sink.end_file(None);
                return false;
            } else if sink.entries.len() >= wanted || would_wait && !sink.entries.is_empty() {
                return true;
            } else if self.text.tokeniser.assembler.is_lost || self.source.byte(0).is_none() {
                let failure = self.source.failure.take();
                break failure.map(|error| unreadable("", &error));
            } else if let Err(error) = self.read_block(sink) {
                break Some(error);
            }
        };
        self.drop_header();
        self.text.end(&mut self.decoder);
        self.deliver(sink);
        self.neighbours.finish(self.text.sign.take(), sink);
        sink.end_file(stop);
        false
    }

    fn pause(&mut self, sink: &mut Sink) {
        self.text.pause(&mut self.decoder);
        self.deliver(sink);
        if self.text.is_idle() {
            self.neighbours.pause(sink);
        }
    }

    /// Takes an object, a row or a line. After an error there is no telling where the next begins.
    fn read_block(&mut self, sink: &mut Sink) -> Result<(), ReadError> {
        let end = match json::start(&mut self.source) {
            Some(start) => self.read_object(start)?,
            None => self.line_end().map(|end| self.read_line(end))?,
        };
        let (block, line) = (&self.source.rest()[..end], self.source.line);
        if str::from_utf8(block).is_err() {
            sink.note("warning", Some(line), NOT_UTF_8);
        }
        // Two puzzles in a row show that no map or solution comes between.
        let is_steady = self.neighbours.holds_puzzle() && self.text.is_idle();
        let is_one_line = self.source.indent == 0 && memchr(b'\n', block) == Some(end - 1);
        let is_bare = |found: &Found| !sink.keeps_labels || found.label == Label::default();
        match &self.text.found[..] {
            [found] if is_steady && is_one_line && found.line == line && is_bare(found) => {
                self.outlines.add(block, found)
            }
            _ => self.outlines.clear(),
        }
        self.source.take(end);
        self.deliver(sink);
        Ok(())
    }

    /// Takes the object at `start`, and gives the offset at which reading goes on.
    fn read_object(&mut self, start: usize) -> Result<usize, ReadError> {
        self.drop_header();
        self.text.end_above(&mut self.decoder);
        let (found, end) = json::read(&mut self.source, start, &mut self.decoder)?;
        if found.is_empty() {
            self.text.notice(&self.source.text(0..end));
        }
        found.into_iter().for_each(|found| self.text.push(found));
        Ok(end)
    }

    /// The offset at which the next line ends. A list too long for one line is cut between its items.
    fn line_end(&mut self) -> Result<usize, ReadError> {
        let (end, rest) = (self.source.line_end(0), self.source.rest());
        let line = &rest[..end.unwrap_or(rest.len().min(MAX_LINE))];
        let refuse = |message| ReadError::at(self.source.line, 1, message);
        let start = &rest[..rest.len().min(256)];
        let marks = start.iter().filter(|byte| !byte.is_ascii_whitespace());
        let mut brackets = marks.take_while(|byte| b"[{(".contains(byte));
        if memchr::memchr_iter(0, line).count() > 1 {
            return Err(ReadError::of_input("", BINARY));
        } else if brackets.nth(json::MAX_DEPTH).is_some() {
            return Err(refuse(json::TOO_DEEP));
        }
        let is_list = line.trim_ascii_start().starts_with(b"[") || self.source.indent > 0;
        let after = |item: &str| Some(memmem::rfind(line, item.as_bytes())? + item.len());
        let cut = || after("],").or(after("\",")).filter(|_| is_list);
        end.or_else(cut).ok_or_else(|| refuse(TOO_LONG))
    }

    /// Takes the line that ends at `end` as a row, a header or text. Gives the end of what it took.
    fn read_line(&mut self, end: usize) -> usize {
        let (number, text) = (self.source.line, self.source.text(0..end));
        let line = Line::new(number, self.source.indent, text.trim_end_matches('\n'));
        if let Some(table) = &mut self.table {
            if table.passes_over(&line) {
                self.text.notice(&line.text);
                return end;
            }
            if let Some((found, end)) = table.read(&line, &mut self.source, &mut self.decoder) {
                self.text.end_above(&mut self.decoder);
                found.into_iter().for_each(|found| self.text.push(found));
                return end;
            }
        }
        self.drop_header();
        if let Some(table) = Table::from_header(&line).filter(|_| self.text.block.is_none()) {
            self.table = Some(table);
        } else {
            self.text.read(&line, &mut self.decoder);
            // The rows of a grid show that the table has ended.
            self.table.take_if(|_| !self.text.is_idle());
        }
        end
    }

    /// Takes a header under which no row came as text.
    fn drop_header(&mut self) {
        let table = self.table.take_if(|table| table.header.is_some());
        if let Some(line) = table.and_then(|table| table.header) {
            self.text.read(&line, &mut self.decoder);
        }
    }

    fn deliver(&mut self, sink: &mut Sink) {
        for found in self.text.found.drain(..) {
            self.neighbours.push(found, sink);
        }
    }
}

/// Whether a command-line argument is meant as a puzzle, sound or damaged, and not as a path.
pub(super) fn looks_typed(text: &str) -> bool {
    let plain = Line::new(1, 0, text).plain;
    let end = text.rsplit_once('.').map_or("", |(_, end)| end);
    let is_word = end.bytes().all(|byte| byte.is_ascii_lowercase()) && !end.bytes().all(is_cell);
    let has_extension = is_word && (3..=5).contains(&end.len());
    let cells = count(&plain, |byte| is_cell(byte) || b" ,;/|".contains(&byte));
    let is_mostly_cells = cells >= 9 && 4 * cells >= 3 * plain.len();
    let mut words = plain.split(|&byte| !is_cell(byte) && !byte.is_ascii_alphabetic());
    let is_form = text.trim_start().starts_with(['[', '{']) || variants::is_heading(text);
    (is_form || is_mostly_cells) && !has_extension
        || text.contains('\n')
        || words.any(|word| word.len() >= 81)
        || !stated::find(text, 1).is_empty()
}
