//! What a stretch of text looks like. These tests keep a damaged puzzle from passing as a title,
//! so they lean towards puzzles: a title taken for one costs an error, never a wrong answer.

use super::cells::{Cell, Spacing, Symbol, is_cell, is_mark, is_placed, is_separator, single};
use super::digits::Decoder;
use super::line::{Line, count, is_letter};
use super::measures::{
    EMPTY_PUZZLE_LENGTHS, FEWEST_CELLS, HALF, MOST, NEARLY_ALL, Share, USUAL_CELLS,
    has_row_of_fields,
};
use crate::formats::alphabet::{FIRST_LETTER, NUMERALS, Notation, rank};
use crate::puzzle::{MAX_SIDE, MIN_SIDE};

/// How long a run of letters must be to pass for a puzzle. After a lettered puzzle it need only
/// outgrow a word; otherwise a hash in capitals, or a path in small letters.
const SHORTEST_AFTER_LETTERS: usize = 24;
const SHORTEST_IN_CAPITALS: usize = 40;
const SHORTEST_IN_SMALL_LETTERS: usize = 100;
/// A lettered puzzle keeps to one case but for a few slips, which names and encoded data do not.
const ONE_CASE: Share = Share(9, 10);
/// Any piece of a puzzle has this many blanks, while an id or a count has few zeros.
const REMNANT_BLANKS: Share = Share(1, 3);
/// Counts and times stay below ten to this power. A puzzle made a number is far above it.
const LEAST_POWER: i64 = 10;
/// A date with its time and zone. A longer line may be a row that only begins like a date.
const LONGEST_TIMESTAMP: usize = 32;
/// Outside these years, three numbers with dots between them are cells.
const YEARS: std::ops::RangeInclusive<i64> = 1900..=2099;
/// One wrong letter is a slip in a group of cells.
const LETTERS_OF_A_WORD: usize = 2;
/// Rows are short, so a slip or two spoils more of one than of a whole puzzle.
const GOOD_IN_A_ROW: Share = Share(3, 5);
/// A row repeats a letter only by a slip, and words do so far more often.
const REPEATS_IN_A_ROW: Share = Share(1, 12);
/// More words are a sentence, which may mention a puzzle without naming its column.
const WORDS_OF_A_KEY: usize = 3;

/// Whether a token is a whole puzzle, sound or damaged.
pub(super) fn like_puzzle(token: &[u8], decoder: &Decoder) -> bool {
    let length = token.len();
    if length < FEWEST_CELLS
        || starts_with_date(token)
        || (token.contains(&b'+') && single(token).is_some())
    {
        return false;
    }
    if token.iter().all(|byte| b"-_*+~".contains(byte)) {
        return EMPTY_PUZZLE_LENGTHS.contains(&length)
            && token.iter().all(|&byte| byte == token[0]);
    }
    let stated = decoder.options.alphabet.as_ref();
    let is_stated = |byte| stated.is_some_and(|alphabet| alphabet.digit(byte).is_some());
    let cells = count(token, |byte| {
        is_cell(byte) || byte == b'/' || is_stated(byte)
    }) + token.windows(2).filter(|pair| is_placed(pair)).count();
    let is_address = token.starts_with(b"//");
    if MOST.is_reached(cells, length) || (length == USUAL_CELLS && !is_address) {
        return true;
    }
    // Letters of one case may be digits too, but addresses and file names are in small letters.
    let capitals = count(token, |byte| byte.is_ascii_uppercase() && !is_cell(byte));
    let small = count(token, |byte| byte.is_ascii_lowercase() && !is_cell(byte));
    let shortest = match decoder.last_notation {
        Some(Notation::Characters(_)) => SHORTEST_AFTER_LETTERS,
        _ if capitals > small => SHORTEST_IN_CAPITALS,
        _ => SHORTEST_IN_SMALL_LETTERS,
    };
    length >= shortest && !is_address && ONE_CASE.is_reached(cells + capitals.max(small), length)
}

/// The shortest text that counts as a remnant. The surer the place is to hold a puzzle, the
/// less of one it takes.
pub(super) mod remnant {
    pub const BESIDE_SOLUTION: usize = 5;
    pub const IN_LIST: usize = 7;
    pub const IN_NAMED_COLUMN: usize = 8;
    pub const ALONE: usize = 9;
    pub const IN_HEADER: usize = 12;
}

/// Whether a token may be what is left of a puzzle that was cut short.
pub(super) fn like_remnant(token: &[u8], shortest: usize) -> bool {
    let blanks = count(token, |byte| is_mark(byte) || byte == b'0');
    token.len() >= shortest
        && NEARLY_ALL.is_reached(count(token, is_cell), token.len())
        && REMNANT_BLANKS.is_reached(blanks, token.len())
        && token.iter().any(|byte| matches!(byte, b'.' | b'1'..=b'9'))
        && !starts_with_date(token)
}

/// Whether a token is a number as large as a puzzle, in a spreadsheet's notation: `4.3E+78`.
pub(super) fn like_rounded_number(token: &[u8]) -> bool {
    let Some(split) = token.iter().position(|byte| matches!(byte, b'e' | b'E')) else {
        return false;
    };
    let (mantissa, exponent) = (&token[..split], &token[split + 1..]);
    let exponent = exponent
        .strip_prefix(b"+")
        .or(mantissa.contains(&b'.').then_some(exponent));
    mantissa.first().is_some_and(u8::is_ascii_digit)
        && mantissa.iter().all(|byte| b"0123456789.,".contains(byte))
        && exponent
            .and_then(integer)
            .is_some_and(|power| power >= LEAST_POWER)
}

/// Whether a line is a row of a grid, sound or damaged.
pub(super) fn like_row(line: &Line, cells: &[Cell], spacing: Spacing, decoder: &Decoder) -> bool {
    let text = line.trimmed();
    // AMPL numbers a table's columns on a line that ends in `:=`.
    if (text.len() <= LONGEST_TIMESTAMP && starts_with_date(text))
        || is_size(text)
        || text.ends_with(b":=")
    {
        return false;
    }
    let tokens = line.tokens(line.all(), is_separator);
    let is_regular =
        spacing != Spacing::Packed || tokens.iter().all(|token| token.len() == tokens[0].len());
    // Where spaces are blanks, a row is wider than its cells.
    let is_drawn = has_row_of_fields(text, |byte| byte == b'|');
    let width = if is_drawn { text.len() } else { cells.len() };
    // A row of a jigsaw's map repeats the first few letters.
    let is_label = |cell: &Cell| {
        cell.letter()
            .and_then(rank)
            .is_some_and(|rank| rank < width + FIRST_LETTER)
    };
    let is_one_case =
        !text.iter().any(u8::is_ascii_lowercase) || !text.iter().any(u8::is_ascii_uppercase);
    let has_pair = cells
        .windows(2)
        .any(|pair| pair[0].symbol == pair[1].symbol);
    let is_plain = tokens.len() == 1 || spacing != Spacing::Packed;
    if width >= MIN_SIDE && is_plain && is_one_case && has_pair && cells.iter().all(is_label) {
        return true;
    }
    let letters_count = (is_regular || is_drawn) && width > NUMERALS && are_letters_digits(cells);
    let stated = decoder.options.alphabet.as_ref();
    let is_digit = |letter: u8| match stated {
        Some(alphabet) => alphabet.digit(letter).is_some(),
        None => letters_count && rank(letter).is_some_and(|rank| rank < width + FIRST_LETTER),
    };
    let is_word = |token: &[u8]| {
        let letters = token.iter().filter(|&&byte| is_letter(byte));
        let foreign = letters.filter(|&&byte| !is_cell(byte) && !is_digit(byte));
        foreign.count() >= LETTERS_OF_A_WORD && !token.iter().any(u8::is_ascii_digit)
    };
    // Such as `c1,c2,c3`.
    let is_label = |token: &[u8]| is_letter(token[0]) && !is_cell(token[0]) && !is_digit(token[0]);
    let mut texts = tokens.iter().map(|token| line.bytes(token));
    if spacing == Spacing::Packed
        && tokens.len() > 1
        && (texts.clone().any(is_word) || texts.all(is_label))
    {
        return false;
    }
    let filled = || cells.iter().filter(|cell| !cell.is_empty());
    let good = filled().filter(|cell| {
        !matches!(cell.symbol, Symbol::Bad(_)) && cell.letter().is_none_or(is_digit)
    });
    let (good, filled) = (good.count(), filled().count());
    if cells.iter().all(|cell| cell.letter().is_some()) {
        NEARLY_ALL.is_reached(good, filled)
    } else if filled < MIN_SIDE && spacing == Spacing::Packed {
        good == filled
    } else {
        GOOD_IN_A_ROW.is_reached(good, filled)
    }
}

/// The letters of a row are of one case and all different, unlike those of most words.
fn are_letters_digits(cells: &[Cell]) -> bool {
    let mut letters: Vec<_> = cells.iter().filter_map(Cell::letter).collect();
    let capitals = count(&letters, |letter| letter.is_ascii_uppercase());
    let (total, is_mixed) = (letters.len(), capitals.min(letters.len() - capitals) > 1);
    letters.sort_unstable();
    letters.dedup();
    let repeats = total - letters.len();
    (!is_mixed || !MOST.is_reached(total, cells.len()))
        && !REPEATS_IN_A_ROW.is_exceeded(repeats, cells.len())
}

/// Whether a line is drawn across or around a grid. Dashes alone may also be a row of blanks.
pub(super) fn like_rule(text: &[u8]) -> bool {
    let has = |wanted: &[u8]| text.iter().any(|byte| wanted.contains(byte));
    let has_dashes = text.windows(3).any(|window| window == b"---");
    text.iter()
        .all(|byte| b"-=+|!:*_~#.'`/\\ \t".contains(byte))
        && !HALF.is_reached(
            count(text, |byte| byte == b'.'),
            count(text, |byte| byte != b' '),
        )
        && (has(b"=+~#`") || (has_dashes && has(b".*:'")))
}

pub(super) fn like_comment(text: &[u8]) -> bool {
    match text {
        [b'#', ..] if like_sheet_error(text) => false,
        // One character short, this is no puzzle that was commented out, but a damaged one.
        [b'#' | b'%', rest @ ..] => {
            let cells = rest.split(|&byte| !is_cell(byte)).next().unwrap_or(rest);
            cells.len() != USUAL_CELLS - 1 || !cells.iter().any(u8::is_ascii_digit)
        }
        _ => text.starts_with(b"//"),
    }
}

/// Whether a line is a tool's remark, such as `Level: easy`, a sentence or a footer with figures.
/// A few bare words are more likely what is left of a record.
pub(super) fn like_note(text: &[u8]) -> bool {
    let is_word =
        |word: &&[u8]| word.len() > 1 && HALF.is_exceeded(count(word, is_letter), word.len());
    let words = text.split(|&byte| byte == b' ').filter(is_word).count();
    let has_value = text.windows(2).any(|pair| pair == b": " || pair == b"= ");
    let is_sentence = text.ends_with(b".") || text.iter().any(u8::is_ascii_digit);
    words > usize::from(!has_value) && (has_value || is_sentence)
}

/// Whether a token is a time or a count, whose zeros might pass for blanks.
pub(super) fn like_figure(token: &[u8]) -> bool {
    let token = token.strip_suffix(b"s").unwrap_or(token);
    let is_number = str::from_utf8(token).is_ok_and(|text| text.parse::<f64>().is_ok());
    is_number
        && !token.starts_with(b"00")
        && token.len() <= f64::DIGITS as usize + "0.0000000".len()
}

pub(super) fn like_sheet_error(text: &[u8]) -> bool {
    const ERRORS: [&[u8]; 6] = [b"#N/A", b"#VALUE!", b"#NUM!", b"#REF!", b"#NAME?", b"#DIV/"];
    ERRORS.iter().any(|error| text.starts_with(error))
}

/// Such as `9x9`.
fn is_size(text: &[u8]) -> bool {
    let (first, rest) = text.split_at(text.len() / 2);
    integer(first)
        .is_some_and(|side| (MIN_SIDE as i64..=MAX_SIDE as i64).contains(&side) && first[0] != b'0')
        && rest[0].eq_ignore_ascii_case(&b'x')
        && rest[1..] == *first
}

/// Such as `2026-12-25` or `25.12.2026`.
fn starts_with_date(text: &[u8]) -> bool {
    let mut parts = text.splitn(3, |byte| b"-./".contains(byte));
    let mut number = |is_last: bool| {
        let part = parts.next()?;
        let digits = part.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let ends = part
            .get(digits)
            .is_none_or(|byte| is_last && b"T_ ,;\t".contains(byte));
        integer(&part[..digits]).filter(|_| ends && digits <= "2026".len())
    };
    match [number(false), number(false), number(true)] {
        [Some(year), Some(1..=12), Some(1..=31)] if YEARS.contains(&year) => true,
        [Some(1..=31), Some(1..=31), Some(year)] => YEARS.contains(&year),
        _ => false,
    }
}

pub(super) fn integer(token: &[u8]) -> Option<i64> {
    str::from_utf8(token).ok()?.parse().ok()
}

/// What the name of a column, key or section says of its content.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Puzzle,
    /// The puzzle, unless something else is more surely so.
    Grid,
    Solution,
    Name,
    Id,
}

pub(super) fn role(name: &[u8]) -> Option<Role> {
    let name = String::from_utf8_lossy(name).to_lowercase();
    let words = || {
        let words = name.split(|character: char| !character.is_ascii_alphabetic());
        words.filter(|word| !word.is_empty())
    };
    let has = |wanted: &str| words().any(|word| wanted.split(' ').any(|own| own == word));
    if words().count() > WORDS_OF_A_KEY {
        None
    } else if has("solution solutions answer answers solved smallest") {
        Some(Role::Solution)
    } else if has("id")
        || words()
            .next_back()
            .is_some_and(|word| ["no", "number"].contains(&word))
    {
        Some(Role::Id)
    } else if has("name title label") {
        Some(Role::Name)
    } else if has("puzzle puzzles quiz quizzes question questions") {
        Some(Role::Puzzle)
    } else {
        has("grid board givens sudoku problem").then_some(Role::Grid)
    }
}
