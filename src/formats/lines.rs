//! From bytes to lines: encodings, line ends and the limit on a line's length.

use std::io::{self, Read};

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// The most bytes in a line.
const MAX_LINE: usize = 1 << 20;
/// How much of an overlong line is passed over in the hope of another record.
const MAX_SKIPPED: usize = 16 * MAX_LINE;
/// The bytes asked for in one read.
const CHUNK: usize = 1 << 16;
/// The first bytes of an input, by which it is judged to be UTF-16 or binary data.
const SAMPLE: usize = 4096;
/// Two UTF-16 characters. A slow pipe is not kept waiting for more.
const LEAST_SAMPLE: usize = 4;
/// Puzzles in UTF-16 are ASCII in more than one of this many units, even with long titles.
const UNITS_PER_ASCII: usize = 3;
/// One byte in nine of noise is a control. In text, fewer than one in this many are.
const TEXT_PER_CONTROL: usize = 25;
/// Fewer controls than this are strays, which spoil only their own records.
const FEWEST_CONTROLS: usize = 4;

type Source<'a> = Box<dyn Read + Send + 'a>;

/// Why the next line cannot be had.
#[derive(Debug)]
pub(super) enum Obstacle {
    /// The input can go on after this line, which is dropped.
    LongLine(u64),
    Binary,
    Io(io::Error),
}

/// Lines that have arrived are taken apart from waiting for more, so that a caller can first
/// deal with what it has.
pub(super) struct Lines<'a> {
    /// The input until it is first read, and from then on its text.
    unread: Option<io::Result<Source<'a>>>,
    text: Source<'a>,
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
    pub fn new(source: io::Result<Source<'a>>) -> Self {
        Self {
            unread: Some(source),
            text: Box::new(io::empty()),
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

    pub fn has_given_any(&self) -> bool {
        self.number > 0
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

    /// Takes up to `most` lines of one length while `accept` does. `accept` sees
    /// each with its number, and must refuse any text that holds a line end.
    #[inline(always)]
    pub fn take_alike<const LENGTH: usize>(
        &mut self,
        most: usize,
        mut accept: impl FnMut(u64, &[u8; LENGTH]) -> bool,
    ) {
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
                self.buffer[self.end] = b'\n';
                self.end += 1;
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
        if let Some(source) = self.unread.take() {
            self.text = decoded(source.map_err(Obstacle::Io)?)?;
        }
        self.buffer
            .resize(self.buffer.len().max(self.end + CHUNK), 0);
        let space = &mut self.buffer[self.end..self.end + CHUNK];
        let count = read_some(&mut self.text, space)?;
        self.end += count;
        Ok(count > 0)
    }
}

fn read_some(source: &mut Source, space: &mut [u8]) -> Result<usize, Obstacle> {
    loop {
        match source.read(space) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            result => return result.map_err(Obstacle::Io),
        }
    }
}

/// The text of a source. UTF-16 without a byte-order mark shows in the zero half of each ASCII
/// character. Anything else passes through as it is.
fn decoded(mut source: Source) -> Result<Source, Obstacle> {
    let (mut start, mut length) = (vec![0; CHUNK], 0);
    while length < LEAST_SAMPLE
        && let count @ 1.. = read_some(&mut source, &mut start[length..])?
    {
        length += count;
    }
    start.truncate(length);
    let sample = &start[..length.min(SAMPLE)];
    let units = sample.as_chunks::<2>().0;
    let is_often_zero = |&(half, _): &(usize, _)| {
        UNITS_PER_ASCII
            * units
                .iter()
                .filter(|unit| unit[half] == 0 && unit[1 - half] != 0)
                .count()
            > units.len()
    };
    let guess = [(1, UTF_16LE), (0, UTF_16BE)]
        .into_iter()
        .find(is_often_zero);
    let guess = guess.map(|(_, encoding)| encoding);
    if is_binary(&guess.unwrap_or(UTF_8).decode(sample).0) {
        return Err(Obstacle::Binary);
    }
    let mut builder = DecodeReaderBytesBuilder::new();
    builder
        .encoding(guess)
        .bom_override(true)
        .strip_bom(true)
        .utf8_passthru(true);
    Ok(Box::new(
        builder.build(io::Cursor::new(start).chain(source)),
    ))
}

/// Whether no text would hold this byte. Old editors end a file with 0x1a, and colours begin with 0x1b.
pub(super) fn is_control(byte: u8) -> bool {
    byte.is_ascii_control() && !matches!(byte, b'\t'..=b'\r' | 0x1a | 0x1b)
}

fn is_binary(start: &str) -> bool {
    let controls = start.bytes().filter(|&byte| is_control(byte)).count();
    controls >= FEWEST_CONTROLS && controls * TEXT_PER_CONTROL > start.chars().count()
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
        let (mut lines, mut found) = (Lines::new(Ok(Box::new(source))), Vec::new());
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
