//! A line of text, and a plain copy in which look-alike characters are one.

use std::ops::Range;

use crate::formats::error::Fault;

/// Stands in the plain copy for a letter outside ASCII.
const LETTER: u8 = 0x80;
/// Stands for any other character outside ASCII.
const OTHER: u8 = 0x81;
/// Where Windows-1252 differs from Latin-1.
const WINDOWS: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";

/// Some characters of a line, counted from 0.
pub(super) type Span = Range<usize>;

#[derive(Clone, Debug)]
pub(super) struct Line {
    pub number: u64,
    /// A byte for each character, so that an index is a column.
    pub plain: Vec<u8>,
    /// The characters as written; empty if they are those of `plain`.
    written: Vec<char>,
}

impl Line {
    pub fn new(number: u64, bytes: &[u8]) -> Self {
        let mut written = Vec::new();
        if bytes
            .iter()
            .all(|&byte| matches!(byte, b' '..=b'~' | b'\t'))
        {
            let plain = bytes.to_vec();
            return Self {
                number,
                plain,
                written,
            };
        }
        let mut is_in_colour_code = false;
        let mut add = |character| match character {
            '\u{1b}' => is_in_colour_code = true,
            _ if is_in_colour_code => is_in_colour_code = "[;0123456789".contains(character),
            '\u{feff}' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' => {}
            // Word processors make one character of three blanks.
            '…' => written.extend(['.'; 3]),
            _ => written.push(character),
        };
        match str::from_utf8(bytes) {
            Ok(text) => text.chars().for_each(&mut add),
            Err(_) => bytes.iter().map(|&byte| legacy(byte)).for_each(&mut add),
        }
        Self {
            number,
            plain: written.iter().copied().map(plain).collect(),
            written,
        }
    }

    /// This line, a space and the next, for a quoted field that holds a line end.
    pub fn joined(&self, next: &Line) -> Self {
        let text = format!("{} {}", self.text(self.all()), next.text(next.all()));
        Self::new(self.number, text.as_bytes())
    }

    /// Drops a comment at the end, which begins with a `#` between spaces.
    pub fn drop_comment(&mut self) {
        if let Some(start) = memchr::memmem::find(&self.plain, b" # ") {
            self.plain.truncate(start);
        }
    }

    pub fn all(&self) -> Span {
        0..self.plain.len()
    }

    /// The line without the white space around it.
    pub fn trimmed(&self) -> &[u8] {
        self.plain.trim_ascii()
    }

    pub fn bytes(&self, span: &Span) -> &[u8] {
        &self.plain[span.clone()]
    }

    pub fn character(&self, index: usize) -> char {
        let written = self.written.get(index).copied();
        written.unwrap_or(self.plain[index].into())
    }

    pub fn text(&self, span: Span) -> String {
        span.map(|index| self.character(index)).collect()
    }

    /// A span without the white space and quotes around it.
    pub fn bare(&self, span: Span) -> Span {
        self.trim(span, b" \t\"'")
    }

    pub fn trim(&self, span: Span, unwanted: &[u8]) -> Span {
        let is_kept = |index: &usize| !unwanted.contains(&self.plain[*index]);
        match (span.clone().find(is_kept), span.clone().rfind(is_kept)) {
            (Some(first), Some(last)) => first..last + 1,
            _ => span.start..span.start,
        }
    }

    /// The pieces of a span between separators, empty ones included.
    pub fn split(
        &self,
        span: Span,
        is_separator: impl Fn(u8) -> bool,
    ) -> impl Iterator<Item = Span> {
        let mut start = span.start;
        let pieces = self.plain[span].split(move |&byte| is_separator(byte));
        pieces.map(move |piece| {
            let span = start..start + piece.len();
            start = span.end + 1;
            span
        })
    }

    /// The pieces of a span that are not empty.
    pub fn tokens(&self, span: Span, is_separator: impl Fn(u8) -> bool) -> Vec<Span> {
        let pieces = self.split(span, is_separator);
        pieces.filter(|piece| !piece.is_empty()).collect()
    }

    /// The fields of a CSV row, and whether the last one has left a quote open.
    pub fn fields(&self, is_delimiter: impl Fn(u8) -> bool) -> (Vec<Span>, bool) {
        let (mut fields, mut start) = (Vec::new(), 0);
        let (mut first, mut is_quoted) = (None, false);
        for (index, &byte) in self.plain.iter().enumerate() {
            if is_delimiter(byte) && !is_quoted {
                fields.push(self.bare(start..index));
                (start, first) = (index + 1, None);
            } else if byte != b' ' && *first.get_or_insert(byte) == b'"' && byte == b'"' {
                is_quoted = !is_quoted;
            }
        }
        fields.push(self.bare(start..self.plain.len()));
        (fields, is_quoted)
    }

    pub fn fault(&self, index: usize, message: impl std::fmt::Display) -> Fault {
        Fault::new(self.number, index + 1, message)
    }
}

pub(super) fn is_letter(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || byte == LETTER
}

pub(super) fn count(bytes: &[u8], test: impl Fn(u8) -> bool) -> usize {
    bytes.iter().filter(|&&byte| test(byte)).count()
}

/// Puzzles are ASCII in every legacy encoding, so a wrong guess can only garble a name.
fn legacy(byte: u8) -> char {
    let special = byte.checked_sub(0x80).map(usize::from);
    let special = special.and_then(|index| WINDOWS.chars().nth(index));
    special.unwrap_or(byte.into())
}

fn plain(character: char) -> u8 {
    match character {
        '\t' => b'\t',
        _ if character.is_whitespace() || character == '\u{1a}' => b' ',
        _ if character.is_ascii() => character as u8,
        '！'..='～' => (character as u32 - 0xfee0) as u8,
        '·' | '•' | '∙' | '⋅' | '・' | '□' | '◻' => b'.',
        '‐'..='―' | '−' => b'-',
        '×' => b'x',
        '‘' | '’' => b'\'',
        '“' | '”' | '„' => b'"',
        '│' | '┃' | '║' | '┆' | '┇' | '┊' | '┋' | '╎' | '╏' | '¦' => b'|',
        '─'..='╿' => b'+',
        _ if character.is_alphabetic() => LETTER,
        _ => OTHER,
    }
}
