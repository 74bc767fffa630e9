//! From text to records. The syntax of each block is chosen once, by how it begins:
//!
//! - a brace and a quoted key begin a JSON object, which goes to `serde_json` ([`json`]);
//! - a line of names begins a table, whose rows go to `csv` ([`table`]);
//! - anything else is [`text`], which the [`tokeniser`] cuts into rows and the [`assembler`] puts
//!   together into grids.
//!
//! Objects and rows are both [`fields`], each of which is read as text. [`digits`] makes a puzzle of
//! a grid, and [`records`] joins it with its solution or its map.

mod assembler;
mod digits;
mod fields;
mod json;
mod line;
mod outline;
mod output;
mod records;
mod row;
mod sheet;
mod source;
mod table;
mod text;
mod tokeniser;

use std::io::Read;

use memchr::{memchr, memmem};

pub(crate) use self::output::last_grid;

use self::digits::Decoder;
use self::line::{Line, count, is_cell};
use self::outline::Outlines;
use self::records::Records;
use self::source::{MAX_LINE, Source};
use self::table::Table;
use self::text::Text;
use super::error::Fault;
use super::input::unreadable;
use super::options::ReadOptions;
use super::record::{Label, Sink};
use super::{ReadError, variants};

const NOT_UTF_8: &str = "this is not UTF-8 text; save the file as UTF-8";

pub(super) struct Parser<'a> {
    source: Source<'a>,
    decoder: Decoder<'a>,
    text: Text,
    table: Option<Table>,
    /// Whether the table's last row was the line just taken.
    is_in_table: bool,
    /// A line that is the table's header if the next is one of its rows, and otherwise text.
    header: Option<Line>,
    records: Records,
    outlines: Outlines,
    keeps_labels: bool,
}

impl<'a> Parser<'a> {
    pub fn new(
        bytes: impl Read + Send + 'a,
        file_name: &str,
        options: &'a ReadOptions,
        keeps_labels: bool,
    ) -> Self {
        let decoder = Decoder::new(options);
        let mut text = Text::new(&decoder);
        text.notice(file_name);
        Self {
            source: Source::new(bytes),
            decoder,
            text,
            table: None,
            is_in_table: false,
            header: None,
            records: Records::default(),
            outlines: Outlines::default(),
            keeps_labels,
        }
    }

    /// Adds about `wanted` entries to the sink, or fewer rather than wait for an input that
    /// `may_wait`. False at the end.
    pub fn read(&mut self, sink: &mut Sink, wanted: usize, may_wait: bool) -> bool {
        let stop = loop {
            if self.outlines.read(self.source.rest()).is_some() {
                self.records.release(sink);
                let most = wanted.saturating_sub(sink.entries.len());
                if let Some((taken, last)) = self.outlines.take(&mut self.source, sink, most) {
                    self.records.pass(taken, last);
                }
            }
            if may_wait && self.source.rest().is_empty() {
                self.text.pause(&mut self.decoder);
                self.deliver(sink);
                if self.text.is_idle() {
                    self.records.pause(sink);
                }
            }
            let would_wait = may_wait && memchr(b'\n', self.source.rest()).is_none();
            if sink.entries.len() >= wanted || would_wait && !sink.entries.is_empty() {
                return true;
            } else if self.text.is_lost() || self.source.byte(0).is_none() {
                break self
                    .source
                    .failure
                    .take()
                    .map(|error| unreadable(sink.name, &error));
            } else if let Err(error) = self.read_block(sink) {
                break Some(error);
            }
        };
        self.drop_header();
        self.text.end(&mut self.decoder);
        self.deliver(sink);
        self.records.finish(self.text.sign.take(), sink);
        let Records {
            total, absorbed, ..
        } = self.records;
        if let Some((line, count)) = self
            .text
            .count
            .filter(|&(_, count)| count != total && count != total + absorbed)
        {
            let message = format!(
                "expected {count} puzzles after this number, found {total}; correct it, or begin the line with # if it is not their count"
            );
            sink.fault(Fault::new(line, 1, message));
        }
        sink.entries.extend(stop.map(Err));
        false
    }

    /// Takes an object, a row or a line. After an error there is no telling where the next begins.
    fn read_block(&mut self, sink: &mut Sink) -> Result<(), ReadError> {
        let (line, indent) = (self.source.line, self.source.indent);
        let end = match json::start(&mut self.source) {
            Some(start) => {
                self.drop_header();
                self.text.end_above(&mut self.decoder);
                let (found, end) = json::read(&mut self.source, start, &mut self.decoder)
                    .map_err(|fault| ReadError::of_record(sink.name, fault))?;
                if found.is_empty() {
                    self.text
                        .notice(&String::from_utf8_lossy(&self.source.rest()[..end]));
                }
                self.text.extend(found);
                end
            }
            None => {
                let end = self.line_end(sink.name)?;
                self.read_line(end)
            }
        };
        let block = &self.source.rest()[..end];
        if str::from_utf8(block).is_err() {
            sink.note("warning", line, NOT_UTF_8);
        }
        // Two puzzles in a row show that no map or solution comes between.
        let is_steady = self
            .records
            .last()
            .is_some_and(|last| last.puzzle().is_some())
            && self.text.is_idle()
            && self.header.is_none();
        let is_one_line = indent == 0 && memchr(b'\n', block) == Some(end - 1);
        match &self.text.found[..] {
            [found] if is_steady && is_one_line && found.line == line && !found.is_map() => {
                if !self.keeps_labels || found.label == Label::default() {
                    self.outlines.add(block, found);
                }
            }
            _ => self.outlines.clear(),
        }
        self.source.take(end);
        self.deliver(sink);
        Ok(())
    }

    /// The offset at which the next line ends. A list too long for one line is cut between its items.
    fn line_end(&mut self, name: &str) -> Result<usize, ReadError> {
        let end = self.source.line_end(0);
        let rest = self.source.rest();
        let line = &rest[..end.unwrap_or(rest.len().min(MAX_LINE))];
        let refuse = |message| ReadError::of_record(name, Fault::new(self.source.line, 1, message));
        if memchr::memchr_iter(0, line).nth(1).is_some() {
            let message = format!(
                "found binary data, so {NOT_UTF_8}, unpack an archive, or save a workbook as CSV"
            );
            return Err(ReadError::of_input(name, message));
        } else if rest
            .iter()
            .filter(|byte| !byte.is_ascii_whitespace())
            .take_while(|byte| b"[{(".contains(byte))
            .nth(json::MAX_DEPTH)
            .is_some()
        {
            return Err(refuse(json::TOO_DEEP));
        }
        let cut = || {
            [&b"]],"[..], b"],", b"\","]
                .iter()
                .find_map(|end| Some(memmem::rfind(line, end)? + end.len()))
        };
        let is_list = line.trim_ascii_start().starts_with(b"[") || self.source.indent > 0;
        (end.or_else(|| cut().filter(|_| is_list))).ok_or_else(|| {
            refuse(
                "this line is longer than the limit of 1 MiB; put each puzzle on a line of its own",
            )
        })
    }

    /// Takes the line that ends at `end` as a row, a header or text. Gives the end of what it took.
    fn read_line(&mut self, end: usize) -> usize {
        let text = String::from_utf8_lossy(&self.source.rest()[..end]);
        let line = Line::new(
            self.source.line,
            self.source.indent,
            text.trim_end_matches('\n'),
        );
        let trimmed = line.text.trim();
        let has_grid = || {
            line.plain
                .split(|&byte| !is_cell(byte))
                .any(|cells| cells.len() >= 16)
        };
        // In a table, `#2` is an id and `# 2` a comment.
        let is_comment = text::is_comment(trimmed)
            && !(self.table.is_some() && !trimmed.starts_with("# ") && has_grid());
        let is_blank = count(&line.plain, |byte| {
            byte.is_ascii_alphanumeric() || byte == b'.'
        }) == 0;
        let header = (!self.text.is_in_plain_form() && (!is_comment || trimmed.starts_with("#,")))
            .then(|| Table::from_header(&line))
            .flatten();
        let names_grids = header.as_ref().is_some_and(|header| header.names_grids);
        if let Some(table) = &mut self.table {
            if (is_blank || is_comment && !names_grids)
                && (table.names_grids || self.header.is_none())
            {
                self.is_in_table &= !trimmed.is_empty();
                self.text.notice(trimmed);
                return end;
            } else if !is_blank && !is_comment && table.claims(&line.plain) {
                let (row, end) = table.next_row(&mut self.source, end);
                let found = table.read(&row, line.number, &mut self.decoder);
                let is_header = names_grids && found.iter().all(|found| found.puzzle().is_none());
                if !is_header && (self.is_in_table || table.is_confirmed_by(&row, &found)) {
                    (self.header, self.is_in_table) = (None, true);
                    self.text.end_above(&mut self.decoder);
                    self.text.extend(found);
                    return end;
                }
            }
        }
        self.drop_header();
        match header {
            Some(table) => {
                (self.table, self.header, self.is_in_table) = (Some(table), Some(line), false)
            }
            None => {
                self.text.read(&line, &mut self.decoder);
                // The rows of a grid show that the table has ended.
                self.table.take_if(|_| !self.text.is_idle());
            }
        }
        end
    }

    /// Takes what might have been a header as text.
    fn drop_header(&mut self) {
        if let Some(line) = self.header.take() {
            self.table = None;
            self.text.read(&line, &mut self.decoder);
        }
    }

    fn deliver(&mut self, sink: &mut Sink) {
        for found in self.text.found.drain(..) {
            self.records.push(found, sink);
        }
    }
}

/// Whether a command-line argument is meant as a puzzle, sound or damaged, and not as a path.
pub(super) fn looks_typed(text: &str) -> bool {
    let line = Line::new(1, 0, text);
    let is_extension = |end: &str| {
        (3..=5).contains(&end.len())
            && end.bytes().all(|byte| byte.is_ascii_lowercase())
            && !end.bytes().all(is_cell)
    };
    let has_extension = text
        .rsplit_once('.')
        .is_some_and(|(_, end)| is_extension(end));
    let cells = count(&line.plain, |byte| {
        is_cell(byte) || b" ,;/|[]".contains(&byte)
    });
    let is_long = |word: &[u8]| {
        word.len() >= 81
            && word
                .iter()
                .all(|&byte| is_cell(byte) || byte.is_ascii_alphabetic())
    };
    text.contains('\n')
        || text.trim_start().starts_with(['[', '{']) && !has_extension
        || variants::is_heading(text) && !has_extension
        || text::stated(&line, text).is_some()
        || cells >= 9 && 4 * cells >= 3 * line.plain.len() && !has_extension
        || line
            .plain
            .split(|byte| b" ,;:\t".contains(byte))
            .any(is_long)
}
