//! A line of text, and its tokens.

use std::cell::LazyCell;
use std::ops::Range;

use itertools::Itertools;

use crate::formats::ReadError;
use crate::formats::alphabet::Alphabet;

/// In a line's plain copy these stand for a letter outside ASCII, a byte that was not UTF-8, and
/// any other character.
const LETTER: u8 = 0x80;
const UNDECODED: u8 = 0x81;
const OTHER: u8 = 0x82;

/// The marks of a blank that is an empty field or a space, and of one that is `-1` or `null`.
pub(super) const EMPTY: u8 = 0x83;
pub(super) const NULL: u8 = 0x84;

/// More than results keep of a name.
pub(super) const LONGEST_NAME: usize = 256;

/// Some characters of a line, counted from 0.
pub(super) type Span = Range<usize>;

/// What a cell holds, before the grid's alphabet is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Symbol {
    /// With its mark.
    Blank(u8),
    /// An ASCII digit or letter. Whether `0` and `x` are blanks depends on the alphabet.
    Character(u8),
    /// A number above 9.
    Number(u8),
    PencilMarks,
    /// Any other character.
    Bad(u8),
    /// Any other word.
    Word,
}

impl Symbol {
    pub fn mark(self) -> Option<u8> {
        match self {
            Self::Blank(mark) | Self::Character(mark) | Self::Bad(mark) => Some(mark),
            Self::Number(_) | Self::PencilMarks | Self::Word => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    /// A word that is one cell, such as `7`, `12`, `-1` or `5.0`.
    Cell,
    /// A word of which most characters are digits or blanks.
    Digits,
    /// A word in letters of one case, which may be a row of a lettered grid or of a map.
    Letters,
    /// Any other word.
    Text,
    Open,
    Close,
    /// A quote, `=`, or the edge of a tag.
    Quote,
    Slash,
    /// A comma, a semicolon or a tab.
    Comma,
    Bar,
    Colon,
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub span: Span,
    pub class: Class,
}

impl Token {
    pub fn is_cell(&self) -> bool {
        self.class == Class::Cell
    }

    pub fn is_word(&self) -> bool {
        self.is_cell() || matches!(self.class, Class::Digits | Class::Letters | Class::Text)
    }
}

#[derive(Clone)]
pub(super) struct Line {
    pub number: u64,
    /// The columns before it, if it is part of a longer line.
    pub indent: usize,
    pub text: String,
    /// A byte for each character, in which look-alikes are one.
    pub plain: Vec<u8>,
}

impl Line {
    pub fn new(number: u64, indent: usize, text: &str) -> Self {
        let text = match text.is_ascii() && !text.contains('\u{1b}') {
            true => text.to_owned(),
            false => visible(text),
        };
        let mut plain: Vec<_> = text.chars().map(plain).collect();
        for index in 0..plain.len() {
            let (above, rest) = plain.split_at_mut(index);
            let begins_word = above.last().is_none_or(|&last| !is_in_word(last));
            match rest {
                [b'\\', b'n' | b'r', ..] => rest[..2].copy_from_slice(b" /"),
                [b'"' | b'\'', ..] if begins_word => unquote_cell(rest),
                _ => {}
            }
        }
        Self {
            number,
            indent,
            text,
            plain,
        }
    }

    pub fn error(&self, index: usize, message: &str) -> ReadError {
        ReadError::at(self.number, self.indent + index + 1, message)
    }

    pub fn all(&self) -> Span {
        0..self.plain.len()
    }

    pub fn bytes(&self, span: &Span) -> &[u8] {
        &self.plain[span.clone()]
    }

    pub fn trim(&self, span: Span, unwanted: &[u8]) -> Span {
        let is_wanted = |byte: u8| byte != UNDECODED && !unwanted.contains(&byte);
        let is_kept = |&index: &usize| is_wanted(self.plain[index]);
        match (span.clone().find(is_kept), span.clone().rfind(is_kept)) {
            (Some(first), Some(last)) => first..last + 1,
            _ => span.start..span.start,
        }
    }

    /// A name as written, less the `punctuation` around it. A quote or bracket stays if its
    /// partner is inside, as in `Inkala "Everest"`.
    pub fn name(&self, span: Span, punctuation: &[u8]) -> String {
        let mut span = self.trim(span, punctuation);
        for pair in [b"\"\"", b"()", b"[]"] {
            let marks = self.bytes(&span).iter().filter(|byte| pair.contains(byte));
            match marks.count() % 2 {
                1 if self.plain.get(span.end) == Some(&pair[1]) => span.end += 1,
                1 if self.plain[..span.start].ends_with(&pair[..1]) => span.start -= 1,
                _ => {}
            }
        }
        let name = self.text.chars().take(span.end).skip(span.start);
        name.take(LONGEST_NAME).collect()
    }

    /// The words and the separators other than spaces. The characters of `alphabet` are digits.
    pub fn tokens(&self, alphabet: Option<&Alphabet>) -> Vec<Token> {
        let (mut tokens, mut start) = (Vec::new(), 0);
        let are_joined = |left: &u8, right: &u8| is_in_word(*left) && is_in_word(*right);
        // In a lettered grid, a row that ends in N may come before one that begins with A.
        let has_rows = LazyCell::new(|| {
            let mut slashes = self.plain.windows(3).filter(|three| three[1] == b'/');
            slashes.any(|three| !three.eq_ignore_ascii_case(b"n/a"))
        });
        for piece in self.plain.chunk_by(are_joined) {
            // A grid with 0 for a blank may end a sentence.
            let has_stop = [17, 37, 82].contains(&piece.len())
                && memchr::memchr(b'.', piece) == Some(piece.len() - 1);
            let span = self.trim(start..start + piece.len() - usize::from(has_stop), b" ");
            start += piece.len();
            let class = match self.bytes(&span) {
                [] | b"\\" => continue,
                b"[" | b"(" | b"{" => Class::Open,
                b"]" | b")" | b"}" => Class::Close,
                b"\"" | b"'" | b"`" | b"=" | b"<" | b">" => Class::Quote,
                b"/" => Class::Slash,
                b"," | b";" | b"\t" => Class::Comma,
                b"|" | b"!" | b"+" => Class::Bar,
                b":" => Class::Colon,
                word => class(word, alphabet),
            };
            tokens.push(Token { span, class });
            // The slash of `n/a` parts no rows.
            if let [.., first, _, last] = &tokens[..]
                && let span = (first.span.start..last.span.end)
                && matches!(self.bytes(&span), b"n/a" | b"N/A" | b"#N/A")
                && !*has_rows
            {
                let class = Class::Cell;
                tokens.splice(tokens.len() - 3.., [Token { span, class }]);
            }
        }
        tokens
    }
}

/// Quotes around one cell end no row, and around nothing they are a blank.
fn unquote_cell(text: &mut [u8]) {
    let close = (1..text.len().min(6)).find(|&index| text[index] == text[0]);
    if let Some(close) = close
        && symbol(text[1..close].trim_ascii()).is_some()
    {
        let is_empty = text[1..close].trim_ascii().is_empty();
        (text[0], text[close]) = (if is_empty { EMPTY } else { b' ' }, b' ');
    }
}

/// Whether there are words that cannot be the cells of one row, lettered or not.
pub(super) fn is_prose(tokens: &[Token]) -> bool {
    let has = |class| tokens.iter().any(|token| token.class == class);
    let is_bar = |token: &Token| matches!(token.class, Class::Bar | Class::Slash);
    let marks = tokens.iter().filter(|token| !is_bar(token));
    let mut lengths = marks.map(|token| token.is_word().then_some(token.span.len()));
    has(Class::Text) || has(Class::Letters) && !lengths.all_equal()
}

fn is_in_word(byte: u8) -> bool {
    matches!(byte, b'0'..=b'9' | b'.') || !b" \t,;|!:/\\=\"'`<>[](){}".contains(&byte)
}

fn class(word: &[u8], alphabet: Option<&Alphabet>) -> Class {
    let is_own = |byte| alphabet.is_some_and(|alphabet| alphabet.digit(byte).is_some());
    let is_digit = |byte| is_cell(byte) || byte == b'+' || is_own(byte);
    let is_all =
        |is_letter: fn(&u8) -> bool| word.iter().all(|byte| is_cell(*byte) || is_letter(byte));
    if symbol(word).is_some() {
        Class::Cell
    } else if 2 * count(word, is_digit) > count(word, |byte| byte != UNDECODED) {
        Class::Digits
    } else if is_all(u8::is_ascii_uppercase) || is_all(u8::is_ascii_lowercase) {
        Class::Letters
    } else {
        Class::Text
    }
}

/// Whether a character is a digit or a blank in a grid of digits.
pub(super) fn is_cell(byte: u8) -> bool {
    byte.is_ascii_digit() || matches!(byte, b'.' | b'_' | b'-' | b'*' | b'?' | b'x' | b'X')
}

pub(super) fn is_letter(byte: u8) -> bool {
    (byte.is_ascii_alphabetic() || byte == LETTER || byte == UNDECODED) && !is_cell(byte)
}

pub(super) fn count(bytes: &[u8], test: impl Fn(u8) -> bool) -> usize {
    bytes.iter().filter(|&&byte| test(byte)).count()
}

/// The symbol of a word that is one cell.
#[inline]
pub(super) fn symbol(word: &[u8]) -> Option<Symbol> {
    let is_named = |name: &&str| name.as_bytes().eq_ignore_ascii_case(word);
    Some(match *word {
        [] | [EMPTY] => Symbol::Blank(EMPTY),
        [character] if character.is_ascii_alphanumeric() => Symbol::Character(character),
        [mark] if is_cell(mark) => Symbol::Blank(mark),
        [mark @ (b'.' | b'_' | b'-' | b'*' | b'?'), again] if mark == again => Symbol::Blank(mark),
        // Most cells of a large grid.
        [b'-', b'1'] => Symbol::Blank(NULL),
        [tens @ b'1'..=b'9', ones @ b'0'..=b'9'] => {
            Symbol::Number(10 * (tens - b'0') + (ones - b'0'))
        }
        [b'0'..=b'9' | b'-' | b'+', _, ..] => match whole_number(word)? {
            -1 => Symbol::Blank(NULL),
            digit @ 0..=9 => Symbol::Character(b'0' + digit as u8),
            number => Symbol::Number(number.try_into().ok()?),
        },
        _ if ["null", "none"].iter().any(is_named) => Symbol::Blank(NULL),
        _ if ["nan", "n/a", "#n/a"].iter().any(is_named) || word == b"NA" => Symbol::Blank(EMPTY),
        _ => return None,
    })
}

/// A number up to 100, also as programs save it: `5.0`, `5,00` or `5.0e+00`.
fn whole_number(word: &[u8]) -> Option<i16> {
    let point = word.iter().take(4).position(|byte| b".,eE".contains(byte));
    let (whole, fraction) = word.split_at(point.unwrap_or(word.len()));
    // Any other three digits are three cells.
    (whole.len() <= 2 || whole == b"100").then_some(())?;
    // With this many zeros it is a puzzle.
    (word.len() < 16 || word.iter().any(|byte| b"eE".contains(byte))).then_some(())?;
    let has_exponent = matches!(fraction, [.., b'e' | b'E', b'+' | b'-', _, _]);
    (has_exponent || fraction.iter().skip(1).all(|&zero| zero == b'0')).then_some(())?;
    let number: f64 = str::from_utf8(word).ok()?.replace(',', ".").parse().ok()?;
    (number.fract() == 0.0 && (-1.0..=100.0).contains(&number)).then_some(number as i16)
}

/// The text without colour codes and invisible characters.
fn visible(text: &str) -> String {
    let (mut visible, mut is_in_code) = (String::new(), false);
    for character in text.chars() {
        match character {
            '\u{1b}' => is_in_code = true,
            _ if is_in_code => is_in_code = "[;0123456789".contains(character),
            '\u{feff}' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' => {}
            // Word processors make one character of three blanks.
            '…' => visible.push_str("..."),
            _ => visible.push(character),
        }
    }
    visible
}

fn plain(character: char) -> u8 {
    match character {
        '\t' | ' '..='~' => character as u8,
        // Old editors end a file with 0x1a.
        _ if character.is_whitespace() || character == '\u{1a}' => b' ',
        '！'..='～' => (character as u32 - 0xfee0) as u8,
        '·' | '•' | '∙' | '⋅' | '・' | '□' | '◻' => b'.',
        '‐'..='―' | '−' => b'-',
        '×' => b'x',
        '‘' | '’' => b'\'',
        '“' | '”' | '„' => b'"',
        '│' | '┃' | '║' | '┆' | '┇' | '┊' | '┋' | '╎' | '╏' | '¦' => b'|',
        '─'..='╿' => b'+',
        char::REPLACEMENT_CHARACTER => UNDECODED,
        _ if character.is_alphabetic() => LETTER,
        _ => OTHER,
    }
}
