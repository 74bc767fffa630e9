//! From bytes to lines: encodings, line ends and the limit on a line's length.

use std::io::{self, Read};

/// The most bytes in a line.
const MAX_LINE: usize = 1 << 20;
/// How much of an overlong line is passed over in the hope of another record.
const MAX_SKIPPED: usize = 16 * MAX_LINE;
const CHUNK: usize = 1 << 16;

/// Why the next line cannot be had.
#[derive(Debug)]
pub(super) enum Obstacle {
    /// The input can go on after this line, which is dropped.
    LongLine(u64),
    Binary,
    Io(io::Error),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Encoding {
    /// UTF-8, or any other that agrees with ASCII.
    Bytes,
    Utf16 {
        big_endian: bool,
    },
}

/// Lines that have arrived are taken apart from waiting for more, so that a caller can first
/// deal with what it has.
pub(super) struct Lines<'a> {
    source: Box<dyn Read + Send + 'a>,
    encoding: Option<Encoding>,
    /// Bytes not yet decoded: the start of the input, or part of a UTF-16 character.
    raw: Vec<u8>,
    /// The text still to be taken is `buffer[start..end]`, with no line end before `searched`.
    buffer: Vec<u8>,
    start: usize,
    searched: usize,
    end: usize,
    number: u64,
    after_return: bool,
    /// The bytes of an overlong line dropped so far.
    skipped: usize,
    ended: bool,
}

impl<'a> Lines<'a> {
    pub fn new(source: Box<dyn Read + Send + 'a>) -> Self {
        Self {
            source,
            encoding: None,
            raw: Vec::new(),
            buffer: Vec::new(),
            start: 0,
            searched: 0,
            end: 0,
            number: 0,
            after_return: false,
            skipped: 0,
            ended: false,
        }
    }

    /// The next line and its number, if the whole of it has arrived.
    #[inline]
    pub fn take(&mut self) -> Option<(u64, &[u8])> {
        if self.after_return && self.start < self.end {
            self.after_return = false;
            self.start += usize::from(self.buffer[self.start] == b'\n');
            self.searched = self.start;
        }
        let unsearched = &self.buffer[self.searched..self.end];
        let Some(offset) = memchr::memchr2(b'\n', b'\r', unsearched) else {
            self.searched = self.end;
            return None;
        };
        let line = self.start..self.searched + offset;
        self.after_return = self.buffer[line.end] == b'\r';
        (self.start, self.searched) = (line.end + 1, line.end + 1);
        self.number += 1;
        Some((self.number, &self.buffer[line]))
    }

    /// Takes up to `most` lines of one length while `accept` does, and counts them. `accept` sees
    /// each with its number, and must refuse any text that holds a line end.
    #[inline(always)]
    pub fn take_alike<const LENGTH: usize>(
        &mut self,
        most: usize,
        mut accept: impl FnMut(u64, &[u8; LENGTH]) -> bool,
    ) -> usize {
        let (mut rest, mut taken) = (&self.buffer[self.start..self.end], 0);
        if self.after_return {
            rest = rest.strip_prefix(b"\n").unwrap_or(rest);
        }
        while taken < most
            && let Some((text, [b'\n', after @ ..] | [b'\r', b'\n', after @ ..])) =
                rest.split_first_chunk()
            && accept(self.number + taken as u64 + 1, text)
        {
            (rest, taken) = (after, taken + 1);
        }
        if taken > 0 {
            self.start = self.end - rest.len();
            (self.searched, self.after_return) = (self.start, false);
            self.number += taken as u64;
        }
        taken
    }

    /// Waits for more, once [`Lines::take`] has no line to give. False at the end of the input.
    pub fn fill(&mut self) -> Result<bool, Obstacle> {
        if self.ended {
            return Ok(false);
        }
        self.buffer.copy_within(self.start..self.end, 0);
        self.end -= self.start;
        (self.start, self.searched) = (0, self.end);
        let unfinished = self.end;
        let received = self.receive().inspect_err(|_| self.ended = true)?;
        if !received {
            self.ended = true;
            if self.end > 0 {
                self.append(b"\n");
            }
        }
        let arrived = &self.buffer[unfinished..self.end];
        let line_end = memchr::memchr2(b'\n', b'\r', arrived).map(|offset| unfinished + offset);
        let length = line_end.unwrap_or(self.end);
        let is_new = self.skipped == 0;
        if is_new && length <= MAX_LINE {
            return Ok(true);
        }
        let number = self.number + 1;
        // What is left of the line is an empty one, which keeps the count of lines right.
        (self.start, self.searched) = (length, length);
        self.after_return = false;
        self.skipped = line_end.map_or(self.skipped + length, |_| 0);
        if self.skipped > MAX_SKIPPED {
            self.ended = true;
            return Err(Obstacle::Io(io::Error::other(format!(
                "line {number} does not end, so the rest is not read"
            ))));
        }
        if is_new {
            Err(Obstacle::LongLine(number))
        } else {
            Ok(true)
        }
    }

    /// Adds some text to the buffer. False at the end of the input.
    fn receive(&mut self) -> Result<bool, Obstacle> {
        if self.buffer.len() < self.end + CHUNK {
            self.buffer.resize(self.end + CHUNK, 0);
        }
        let space = &mut self.buffer[self.end..self.end + CHUNK];
        let count = loop {
            match self.source.read(space) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => break result.map_err(Obstacle::Io)?,
            }
        };
        if self.encoding == Some(Encoding::Bytes) {
            self.end += count;
            return Ok(count > 0);
        }
        self.raw.extend_from_slice(&space[..count]);
        let is_start = self.encoding.is_none();
        if is_start && count > 0 && self.raw.len() < 4 {
            return Ok(true);
        }
        let encoding = *self.encoding.get_or_insert_with(|| sniff(&self.raw));
        let text = match encoding {
            Encoding::Bytes => std::mem::take(&mut self.raw),
            Encoding::Utf16 { big_endian } => decode(&mut self.raw, big_endian, count == 0),
        };
        if is_start && is_binary(&text) {
            return Err(Obstacle::Binary);
        }
        let unmarked = text.strip_prefix("\u{feff}".as_bytes());
        self.append(unmarked.filter(|_| is_start).unwrap_or(&text));
        Ok(count > 0)
    }

    fn append(&mut self, text: &[u8]) {
        self.buffer.truncate(self.end);
        self.buffer.extend_from_slice(text);
        self.end += text.len();
    }
}

/// Without a byte-order mark, UTF-16 shows in the zero half of each ASCII character.
fn sniff(start: &[u8]) -> Encoding {
    let units = start.as_chunks::<2>().0;
    let units = &units[..units.len().min(256)];
    let mostly_zero = |half: usize| {
        let is_ascii = |unit: &&[u8; 2]| unit[half] == 0 && unit[1 - half] != 0;
        units.iter().filter(is_ascii).count() * 3 > units.len()
    };
    let big_endian = match start {
        [0xff, 0xfe, ..] => false,
        [0xfe, 0xff, ..] => true,
        _ if mostly_zero(1) => false,
        _ if mostly_zero(0) => true,
        _ => return Encoding::Bytes,
    };
    Encoding::Utf16 { big_endian }
}

/// Takes the whole characters of `raw` as UTF-8, or all of it if no more will come.
fn decode(raw: &mut Vec<u8>, big_endian: bool, is_last: bool) -> Vec<u8> {
    let unit = if big_endian {
        u16::from_be_bytes
    } else {
        u16::from_le_bytes
    };
    let mut units: Vec<u16> = raw.as_chunks().0.iter().copied().map(unit).collect();
    if !is_last {
        units.pop_if(|unit| (0xd800..0xdc00).contains(unit));
    }
    raw.drain(..2 * units.len());
    let mut text = String::from_utf16_lossy(&units);
    if is_last && !matches!(raw[..], [] | [b'\n' | 0]) {
        text.push(char::REPLACEMENT_CHARACTER);
    }
    text.into_bytes()
}

/// Whether no text would hold this byte. Old editors end a file with 0x1a, and colours begin with 0x1b.
pub(super) fn is_control(byte: u8) -> bool {
    byte.is_ascii_control() && !matches!(byte, b'\t'..=b'\r' | 0x1a | 0x1b)
}

/// One byte in nine of noise is a control; a stray one in text only spoils its own record.
fn is_binary(start: &[u8]) -> bool {
    let start = &start[..start.len().min(4096)];
    let controls = start.iter().filter(|&&byte| is_control(byte)).count();
    controls >= 4 && controls * 25 > start.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Gives `step` bytes at a time, as a slow pipe may.
    struct Trickle<'a>(&'a [u8], usize);

    impl Read for Trickle<'_> {
        fn read(&mut self, space: &mut [u8]) -> io::Result<usize> {
            let step = self.1.min(space.len());
            self.0.read(&mut space[..step])
        }
    }

    fn lines_of(source: impl Read + Send) -> Vec<String> {
        let (mut lines, mut found) = (Lines::new(Box::new(source)), Vec::new());
        loop {
            while let Some((number, line)) = lines.take() {
                found.push(format!("{number} {}", String::from_utf8_lossy(line)));
            }
            match lines.fill() {
                Ok(true) => {}
                Ok(false) => return found,
                Err(Obstacle::Io(_)) => found.push("abandoned".into()),
                Err(obstacle) => found.push(format!("{obstacle:?}")),
            }
        }
    }

    #[test]
    fn lines_do_not_depend_on_encoding_or_on_how_the_bytes_arrive() {
        for text in ["ab\r\n\r\né😀\rc\nd", "\u{feff}ab\n\né😀\r\nc\rd\r\n"] {
            let little = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [text.as_bytes().to_vec(), little, big] {
                for step in [1, 2, 3, 100] {
                    let expected = ["1 ab", "2 ", "3 é😀", "4 c", "5 d"];
                    assert_eq!(lines_of(Trickle(&bytes, step)), expected);
                }
            }
        }
    }

    #[test]
    fn a_line_past_the_limit_is_dropped_and_the_next_is_read() {
        let text = |length| format!("a\r\n{}\r\nb", "1".repeat(length));
        assert_eq!(lines_of(text(MAX_LINE).as_bytes())[1].len(), MAX_LINE + 2);
        for length in [MAX_LINE + 1, 3 * MAX_LINE] {
            let expected = ["1 a", "LongLine(2)", "2 ", "3 b"];
            assert_eq!(lines_of(text(length).as_bytes()), expected);
        }
    }

    #[test]
    fn an_endless_input_is_given_up() {
        assert_eq!(lines_of(io::repeat(b'1')), ["LongLine(1)", "abandoned"]);
        assert_eq!(lines_of(io::repeat(0)), ["Binary"]);
    }
}
