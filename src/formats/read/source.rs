//! The text of an input, which the reader may look ahead in before it takes some.

use std::borrow::Cow;
use std::io::{self, Read};
use std::ops::Range;

use encoding_rs_io::DecodeReaderBytesBuilder;

/// The most bytes in a line.
pub(super) const MAX_LINE: usize = 1 << 20;
/// The bytes asked for in one read.
const CHUNK: usize = 1 << 16;

/// Text in which every line, the last too, ends in `\n`.
#[derive(Default)]
pub(super) struct Source<'a> {
    /// Absent after the end.
    decoded: Option<Box<dyn Read + Send + 'a>>,
    buffer: Vec<u8>,
    taken: usize,
    after_return: bool,
    /// Why the text ended early.
    pub failure: Option<io::Error>,
    /// The place of the first byte not yet taken: its line from 1, and the bytes before it there.
    pub line: u64,
    pub indent: usize,
}

impl<'a> Source<'a> {
    pub fn new(bytes: io::Result<impl Read + Send + 'a>) -> Self {
        let (mut source, mut decoder) = (Self::default(), DecodeReaderBytesBuilder::new());
        decoder.utf8_passthru(true).strip_bom(true);
        match bytes {
            Ok(bytes) => source.decoded = Some(Box::new(decoder.build(bytes))),
            Err(error) => source.failure = Some(error),
        }
        Self { line: 1, ..source }
    }

    /// What has arrived and is not yet taken.
    #[inline]
    pub fn rest(&self) -> &[u8] {
        &self.buffer[self.taken..]
    }

    /// The byte at an offset in the rest, waiting for it if need be.
    pub fn byte(&mut self, offset: usize) -> Option<u8> {
        while offset >= self.rest().len() && self.fill() {}
        self.rest().get(offset).copied()
    }

    /// The offset after the next line end from `offset` on, if that is within the limit.
    pub fn line_end(&mut self, mut offset: usize) -> Option<usize> {
        while offset <= MAX_LINE && self.byte(offset).is_some() {
            match memchr::memchr(b'\n', &self.rest()[offset..]) {
                Some(found) => return (offset + found <= MAX_LINE).then_some(offset + found + 1),
                None => offset = self.rest().len(),
            }
        }
        None
    }

    /// Some of the rest, with U+FFFD for what is not UTF-8.
    pub fn text(&self, bytes: Range<usize>) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.rest()[bytes])
    }

    pub fn take(&mut self, length: usize) {
        let text = &self.buffer[self.taken..][..length];
        self.line += memchr::memchr_iter(b'\n', text).count() as u64;
        self.indent =
            memchr::memrchr(b'\n', text).map_or(self.indent + length, |end| length - end - 1);
        self.taken += length;
    }

    /// Takes whole lines that the caller has already measured.
    pub fn take_lines(&mut self, lines: usize, length: usize) {
        self.line += lines as u64;
        self.taken += length;
    }

    /// Waits for more text. False at the end.
    fn fill(&mut self) -> bool {
        let Some(decoded) = &mut self.decoded else {
            return false;
        };
        self.buffer.drain(..std::mem::take(&mut self.taken));
        let held = self.buffer.len();
        self.buffer.resize(held + CHUNK, 0);
        let read = decoded.read(&mut self.buffer[held..]);
        self.buffer.truncate(held + read.as_ref().unwrap_or(&0));
        match read {
            Ok(1..) => self.unify_line_ends(held),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            end => {
                (self.decoded, self.failure) = (None, end.err());
                if self.buffer.last().is_some_and(|&last| last != b'\n') {
                    self.buffer.push(b'\n');
                }
            }
        }
        true
    }

    /// Turns CRLF and CR into LF, in the buffer from `start` on.
    fn unify_line_ends(&mut self, start: usize) {
        let (mut from, mut to) = (start, start);
        while from < self.buffer.len() {
            from += usize::from(self.after_return && self.buffer[from] == b'\n');
            let found = memchr::memchr(b'\r', &self.buffer[from..]);
            let length = found.map_or(self.buffer.len() - from, |found| found + 1);
            self.buffer.copy_within(from..from + length, to);
            (from, to, self.after_return) = (from + length, to + length, found.is_some());
            if self.after_return {
                self.buffer[to - 1] = b'\n';
            }
        }
        self.buffer.truncate(to);
    }
}
