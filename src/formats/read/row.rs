//! A row of cells, and the ways in which a line can lay one out.

use std::fmt::Display;

use itertools::{Itertools, chain};
use memchr::memchr_iter;

use super::line::{Class, EMPTY, Line, Span, Symbol, Token, count, symbol};
use crate::formats::ReadError;
use crate::formats::alphabet::{NUMERALS, rank};
use crate::puzzle::MIN_SIDE;

#[derive(Clone, Copy, Debug)]
pub(super) struct Cell {
    pub symbol: Symbol,
    pub line: u64,
    pub column: usize,
}

impl Cell {
    /// The cell that a word or a character stands for.
    #[inline]
    pub fn new(line: &Line, span: Span) -> Self {
        let other = match *line.bytes(&span) {
            [mark] => Symbol::Bad(mark),
            _ => Symbol::Word,
        };
        Self {
            symbol: symbol(line.bytes(&span)).unwrap_or(other),
            line: line.number,
            column: line.indent + span.start + 1,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.symbol == Symbol::Blank(EMPTY)
    }

    /// Its mark, if it is a blank in a grid of digits.
    pub fn blank(&self) -> Option<u8> {
        match self.symbol {
            Symbol::Blank(mark) | Symbol::Character(mark @ (b'0' | b'x' | b'X')) => Some(mark),
            _ => None,
        }
    }

    /// Its letter, unless that is an `x`.
    pub fn letter(&self) -> Option<u8> {
        match self.symbol {
            Symbol::Character(letter @ b'A'..) if self.blank().is_none() => Some(letter),
            _ => None,
        }
    }

    /// Whether it is neither a number nor a blank.
    pub fn is_foreign(&self) -> bool {
        self.letter().is_some() || matches!(self.symbol, Symbol::Bad(_) | Symbol::Word)
    }

    /// Its number, with `A` as 10.
    pub fn value(&self) -> Option<usize> {
        match self.symbol {
            Symbol::Character(character) => rank(character),
            Symbol::Number(number) => Some(number.into()),
            _ => None,
        }
    }

    pub fn error(&self, message: impl Display) -> ReadError {
        ReadError::at(self.line, self.column, message)
    }
}

/// At least one cell: a row of a grid, or a whole puzzle.
#[derive(Clone, Debug, Default)]
pub(super) struct Row {
    pub cells: Vec<Cell>,
    /// Whether each cell is a word or a field, and not a character.
    pub is_spaced: bool,
    /// The cells between one bar and the next, if bars cut it evenly.
    pub box_width: Option<usize>,
    pub follows_gap: bool,
    /// The name beside it.
    pub id: Option<String>,
    /// Its line, if that may be a title or a number instead.
    pub title: Option<String>,
}

impl Row {
    pub fn spaced(cells: Vec<Cell>) -> Self {
        Self {
            cells,
            is_spaced: true,
            ..Self::default()
        }
    }

    pub fn width(&self) -> usize {
        self.cells.len()
    }

    /// The values of its cells that are not blank.
    pub fn digits(&self) -> impl Iterator<Item = usize> + Clone {
        let givens = self.cells.iter().filter(|cell| cell.blank().is_none());
        givens.filter_map(Cell::value)
    }

    pub fn letters(&self) -> usize {
        self.cells.iter().filter_map(Cell::letter).count()
    }

    pub fn repeats(&self) -> bool {
        !self.digits().all_unique()
    }

    /// Whether it is only dashes or empty fields, and so may be a rule or a margin instead.
    pub fn is_hollow(&self) -> bool {
        let is_faint = |cell: &Cell| matches!(cell.blank(), Some(b'-' | b'_' | b'*' | EMPTY));
        self.cells.iter().all(is_faint)
    }

    /// Whether this hollow row may belong with another: as wide, and with the same blanks.
    pub fn is_like(&self, other: &Self) -> bool {
        let mut marks = other.cells.iter().filter_map(Cell::blank);
        let has_mark = marks.all(|mark| Some(mark) == self.cells[0].blank());
        other.is_hollow() || other.width() == self.width() && has_mark
    }

    /// The row in some tokens: a cell for each word, or else for each character.
    pub fn of_tokens(line: &Line, tokens: &[Token]) -> Self {
        let words = tokens.iter().filter(|token| token.is_word()).collect_vec();
        if are_pencil_marks(line, &words) {
            let mut cell = Cell::new(line, words[0].span.clone());
            cell.symbol = Symbol::PencilMarks;
            return Self::spaced(vec![cell; NUMERALS]);
        }
        let mut row = Self {
            is_spaced: are_cells(line, &words),
            ..Self::default()
        };
        let mut bars = vec![0];
        for Token { span, class } in tokens.iter().cloned() {
            match class {
                Class::Bar | Class::Colon => bars.push(row.width()),
                Class::Open | Class::Close | Class::Quote | Class::Slash | Class::Comma => {}
                _ if row.is_spaced => row.cells.push(Cell::new(line, span)),
                _ => {
                    // HoDoKu puts a `+` before each digit that the player has placed.
                    let places = span.filter(|&index| line.plain[index] != b'+');
                    (row.cells).extend(places.map(|index| Cell::new(line, index..index + 1)));
                }
            }
        }
        bars.push(row.width());
        let edges = bars.into_iter().dedup().tuple_windows();
        let width = edges.map(|(left, right)| right - left).all_equal_value();
        row.box_width = width.ok().filter(|width| (2..row.width()).contains(width));
        row
    }

    /// A row of a spreadsheet or of a Markdown table, in which an empty field is a blank.
    pub fn of_fields(line: &Line) -> Option<Self> {
        // A comma comes after the others because it may be a decimal point.
        let uses = |delimiter| memchr_iter(delimiter, &line.plain).count();
        let delimiter = *b"\t;,|".iter().find(|&&mark| uses(mark) >= MIN_SIDE - 1)?;
        let cuts = memchr_iter(delimiter, &line.plain).map(|cut| cut + 1);
        let starts = chain!([0], cuts, [line.plain.len() + 1]).tuple_windows();
        let field = |(start, next)| line.trim(start..next - 1_usize, b" \t\"'");
        let mut fields = starts.map(field).collect_vec();
        if delimiter == b'|' && fields[0].is_empty() {
            fields = fields[1..fields.len() - 1].to_vec();
        }
        // One field that is no cell is a slip in a sheet. More are a header, a title or boxes.
        let is_other = |field: &&Span| symbol(line.bytes(field)).is_none();
        let filled = fields.iter().filter(|field| !field.is_empty());
        let is_row = match filled.clone().filter(is_other).at_most_one().ok()? {
            Some(slip) => slip.len() < 16 && filled.count() > 1 && delimiter != b'|',
            None => fields.len() >= MIN_SIDE,
        };
        let is_code = line.plain.iter().any(|byte| b"[]{}()".contains(byte));
        let cells = fields.into_iter().map(|field| Cell::new(line, field));
        (is_row && !is_code).then(|| Self::spaced(cells.collect()))
    }

    /// A row of boxed art in which a blank is a space, so that only a digit's place tells its column.
    pub fn of_places(line: &Line) -> Option<Self> {
        let text = line.plain.trim_ascii();
        let bars = memchr_iter(b'|', &line.plain).collect_vec();
        let pitches = bars.windows(2).map(|bars| bars[1] - bars[0]);
        let pitch = pitches.dedup().exactly_one().ok()?;
        let is_framed = bars.len() > 2 && text.starts_with(b"|") && text.ends_with(b"|");
        let boxes = bars.len() + 1 - 2 * usize::from(is_framed);
        let (step, box_width) = layout(pitch - 1, boxes)?;
        // Without a frame, anything but three boxes is likelier a label and some boxes.
        (is_framed || boxes == 3 && box_width > 2).then_some(())?;
        let mut spans = Vec::new();
        for (block, cell) in (0..boxes).cartesian_product((0..box_width).rev()) {
            let bar = bars[usize::from(is_framed)] + block * pitch;
            let end = bar.saturating_sub(cell * step + usize::from(step > 1));
            let start = end.saturating_sub(step.max(2) - 1);
            spans.push(line.trim(start.min(line.plain.len())..end.min(line.plain.len()), b" "));
        }
        let placed: usize = spans.iter().map(Span::len).sum();
        let cells = spans.into_iter().map(|span| Cell::new(line, span));
        let mut row = Self::spaced(cells.collect());
        row.box_width = Some(box_width);
        let fits =
            |cell: &Cell| cell.is_empty() || cell.value().is_some() && cell.blank().is_none();
        let is_placed = placed == count(text, |byte| !b" |".contains(&byte));
        (is_placed && row.cells.iter().all(fits)).then_some(row)
    }
}

/// The columns that a cell takes and the cells of a box, given the `room` between two bars. Boxes are
/// as near to square as they can be.
fn layout(room: usize, boxes: usize) -> Option<(usize, usize)> {
    let padded = [2, 3].into_iter().filter(|step| room % step == 1);
    let tight = (boxes < MIN_SIDE && room <= MIN_SIDE).then_some((1, room));
    let layouts = chain!(tight, padded.map(|step| (step, room / step)));
    let is_odd = |step, width| step == 3 && width * boxes <= NUMERALS;
    (layouts.filter(|&(_, width)| width >= boxes.max(3) - 1))
        .min_by_key(|&(step, width)| (is_odd(step, width), width.abs_diff(boxes)))
}

/// Whether words are a cell each, as in `10 . 3 12`, and not packed, as in `12 .. 56` or `5.0|12.`.
fn are_cells(line: &Line, words: &[&Token]) -> bool {
    let is_pair = |word: &&Token| word.span.len() == 2 && line.bytes(&word.span) != b"-1";
    let cells = words.iter().filter(|word| word.is_cell()).count();
    match words.len() {
        total if (2..=NUMERALS).contains(&total) && words.iter().all(is_pair) => false,
        ..MIN_SIDE => cells == words.len() && words.iter().all(|word| word.span.len() <= 2),
        MIN_SIDE..=NUMERALS => 2 * cells > words.len(),
        _ => 2 * cells > words.len() || !words.iter().map(|word| word.span.len()).all_equal(),
    }
}

/// Whether words are nine lists of rising digits.
fn are_pencil_marks(line: &Line, words: &[&Token]) -> bool {
    let mut lists = words.iter().map(|word| line.bytes(&word.span));
    let is_rising = |list: &[u8]| chain!(b"0", list, b":").is_sorted_by(|left, right| left < right);
    words.len() == NUMERALS && lists.clone().any(|list| list.len() > 2) && lists.all(is_rising)
}
