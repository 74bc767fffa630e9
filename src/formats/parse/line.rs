//! A line of text, and a plain copy in which look-alike characters are one.

use std::ops::Range;

use encoding_rs::WINDOWS_1252;

use crate::formats::error::Fault;

/// Stands in the plain copy for a letter outside ASCII.
const LETTER: u8 = 0x80;
/// Stands for any other character outside ASCII.
const OTHER: u8 = 0x81;

/// Some characters of a line, counted from 0.
pub(super) type Span = Range<usize>;

#[derive(Clone, Debug)]
pub(super) struct Line {
    pub number: u64,
    /// A byte for each character, so that an index is a column.
    pub plain: Vec<u8>,
    /// The characters as written; empty if they are those of `plain`.
    written: Vec<char>,
    /// The columns before it, if it is a string within a longer line.
    pub indent: usize,
}

impl Line {
    pub fn new(number: u64, bytes: &[u8]) -> Self {
        let mut line = Self {
            number,
            plain: bytes.to_vec(),
            written: Vec::new(),
            indent: 0,
        };
        if bytes
            .iter()
            .all(|&byte| matches!(byte, b' '..=b'~' | b'\t'))
        {
            return line;
        }
        let written = &mut line.written;
        let mut is_in_colour_code = false;
        let add = |character| match character {
            '\u{1b}' => is_in_colour_code = true,
            _ if is_in_colour_code => is_in_colour_code = "[;0123456789".contains(character),
            '\u{feff}' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' => {}
            // Word processors make one character of three blanks.
            '…' => written.extend(['.'; 3]),
            _ => written.push(character),
        };
        // Puzzles are ASCII in every legacy encoding, so a wrong guess can only garble a name.
        let legacy = |_| WINDOWS_1252.decode_without_bom_handling(bytes).0;
        let text = str::from_utf8(bytes).map_or_else(legacy, Into::into);
        // A line end added to UTF-16 by a tool that knew no better is half a character.
        text.trim_end_matches(char::REPLACEMENT_CHARACTER)
            .chars()
            .for_each(add);
        line.plain = line.written.iter().copied().map(plain).collect();
        line
    }

    pub fn indented(self, indent: usize) -> Self {
        Self { indent, ..self }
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

    /// The text of a name from which quotes and brackets were trimmed. It gets back those that pair
    /// with one inside it, as in `Inkala "Everest"`, and CSV's doubled quotes become one.
    pub fn name(&self, mut span: Span) -> String {
        let balance = |span: &Span, [open, close]: [u8; 2]| {
            let [opened, closed] =
                [open, close].map(|mark| count(self.bytes(span), |byte| byte == mark));
            if open == close {
                opened % 2 == 0
            } else {
                opened == closed
            }
        };
        for pair @ [open, close] in [*b"\"\"", *b"''", *b"()", *b"[]"] {
            let before = self.plain[..span.start]
                .iter()
                .rev()
                .take_while(|&&byte| byte == open)
                .count();
            let after = self.plain[span.end..]
                .iter()
                .take_while(|&&byte| byte == close)
                .count();
            let around = before.min(after).min(1);
            let wider = span.start - before + around..span.end + after - around;
            if self.bytes(&span).iter().any(|byte| pair.contains(byte)) && balance(&wider, pair) {
                span = wider;
            }
        }
        self.text(span).replace("\"\"", "\"")
    }

    /// Where the string ends whose opening quote is at `start`.
    pub fn string_end(&self, start: usize) -> usize {
        // A curly quote may stand inside straight ones.
        let kind = |index: usize| (self.plain[index], self.character(index).is_ascii());
        let mut is_escaped = false;
        let end = (start + 1..self.plain.len()).find(|&index| {
            let is_end = kind(index) == kind(start) && !is_escaped;
            is_escaped = self.plain[index] == b'\\' && !is_escaped;
            is_end
        });
        end.map_or(self.plain.len(), |end| end + 1)
    }

    /// The content of a string, with JSON's escapes read.
    pub fn unquoted(&self, span: Span) -> String {
        let quote =
            &[self.plain[span.start]][..usize::from(b"\"'".contains(&self.plain[span.start]))];
        let inside = self.text(self.trim(span.clone(), quote));
        let escaped = |text: &str| serde_json::from_str::<String>(text).ok();
        escaped(&self.text(span))
            .or_else(|| escaped(&format!("\"{inside}\"")))
            .unwrap_or(inside)
    }

    /// Blanks the dash of an item of a YAML list, where it cannot be a cell.
    pub fn drop_bullet(&mut self) {
        if let [b'-', b' ', item @ ..] = self.trimmed()
            && let item = item.trim_ascii()
            && item.len() > "10".len()
            && item
                .iter()
                .any(|&byte| byte.is_ascii_digit() || byte == b'.')
            && (b"[{\"'".contains(&item[0]) || !item.iter().any(|byte| b" \t|".contains(byte)))
            && let Some(dash) = self.plain.iter_mut().find(|byte| **byte == b'-')
        {
            *dash = b' ';
        }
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
        Fault::new(self.number, self.indent + index + 1, message)
    }
}

pub(super) fn is_letter(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || byte == LETTER
}

pub(super) fn count(bytes: &[u8], test: impl Fn(u8) -> bool) -> usize {
    bytes.iter().filter(|&&byte| test(byte)).count()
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
