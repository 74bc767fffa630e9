//! A row of cells, and the ways in which a line can lay one out.

use itertools::Itertools;

use super::line::{Class, EMPTY, Line, Span, Symbol, Token, symbol};
use crate::formats::alphabet::{NUMERALS, rank};
use crate::formats::error::Fault;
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
        let bad = || match line.plain[span.end - 1] {
            byte @ b' '..=b'~' => Symbol::Bad(byte.into()),

            _ => Symbol::Bad(char::REPLACEMENT_CHARACTER),
        };
        Self {
            symbol: symbol(line.bytes(&span)).unwrap_or_else(bad),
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

    /// Its number, with `A` as 10.
    pub fn value(&self) -> Option<usize> {
        match self.symbol {
            Symbol::Character(character) => rank(character),
            Symbol::Number(number) => Some(number.into()),
            _ => None,
        }
    }

    pub fn fault(&self, message: impl std::fmt::Display) -> Fault {
        Fault::new(self.line, self.column, message)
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
        self.cells
            .iter()
            .filter(|cell| cell.blank().is_none())
            .filter_map(Cell::value)
    }

    /// The row in some tokens: a cell for each word if most words are cells, or else for each
    /// character.
    pub fn of_tokens(line: &Line, tokens: &[Token]) -> Self {
        let words = || tokens.iter().filter(|token| token.is_word());
        let (total, singles) = (
            words().count(),
            words().filter(|word| word.is_cell()).count(),
        );
        // `12 .. 56` is six cells, in three boxes.
        let are_pairs = (2..=NUMERALS).contains(&total)
            && words().all(|word| word.span.len() == 2 && line.bytes(&word.span) != b"-1");
        let is_list = total > NUMERALS && !words().map(|word| word.span.len()).all_equal();
        // A few words such as `5.0|12.` are packed, though each could be a number.
        let are_cells = match total < MIN_SIDE {
            true => words().all(|word| word.is_cell() && word.span.len() <= 2),
            false => 2 * singles > total,
        };
        let is_spaced = !are_pairs && (are_cells || is_list);
        let mut row = Self {
            is_spaced,
            ..Self::default()
        };
        let mut bars = Vec::new();
        for token in tokens {
            let span = token.span.clone();
            match token.class {
                Class::Bar | Class::Colon => bars.push(row.width()),
                _ if !token.is_word() => {}
                _ if is_spaced => row.cells.push(Cell::new(line, span)),
                // HoDoKu puts a `+` before each digit that the player has placed.
                _ => row.cells.extend(
                    span.filter(|&index| line.plain[index] != b'+')
                        .map(|index| Cell::new(line, index..index + 1)),
                ),
            }
        }
        let edges = [0].into_iter().chain(bars).chain([row.width()]).dedup();
        let widths = edges.tuple_windows().map(|(left, right)| right - left);
        row.box_width = widths
            .dedup()
            .exactly_one()
            .ok()
            .filter(|width| (2..row.width()).contains(width));
        row
    }

    /// Nine lists of rising digits.
    pub fn of_pencil_marks(line: &Line, tokens: &[Token]) -> Option<Self> {
        let words = || {
            tokens
                .iter()
                .filter(|token| token.is_word())
                .map(|word| &word.span)
        };
        let is_rising = |span: &Span| {
            let digits = line.bytes(span);
            digits.iter().all(|digit| (b'1'..=b'9').contains(digit))
                && digits.is_sorted_by(|left, right| left < right)
        };
        let is_marks = words().count() == NUMERALS
            && words().all(is_rising)
            && words().any(|span| span.len() > 2);
        let cell = |span: &Span| Cell {
            symbol: Symbol::PencilMarks,
            ..Cell::new(line, span.clone())
        };
        is_marks.then(|| Self::spaced(words().map(cell).collect()))
    }

    /// A row of a spreadsheet or of a Markdown table, in which an empty field is a blank.
    pub fn of_fields(line: &Line) -> Option<Self> {
        // A comma comes after the others because it may be a decimal point.
        b"\t;,|".iter().find_map(|&delimiter| {
            memchr::memchr(delimiter, &line.plain)?;
            let frame: &[u8] = if delimiter == b'|' { b" \t" } else { b"" };
            let span = line.trim(line.all(), frame);
            let cuts =
                memchr::memchr_iter(delimiter, line.bytes(&span)).map(|cut| span.start + cut + 1);
            let starts = [span.start].into_iter().chain(cuts).chain([span.end + 1]);
            let mut fields: Vec<_> = (starts.tuple_windows())
                .map(|(start, next)| line.trim(start..next - 1, b" \t\"'"))
                .collect();
            if delimiter == b'|' && fields.len() > 2 && fields[0].is_empty() {
                fields = fields[1..fields.len() - 1].to_vec();
            }
            // One field that is no cell is a slip in a row. More are a header or a title.
            let mut others = fields
                .iter()
                .filter(|field| symbol(line.bytes(field)).is_none());
            let has_cells = fields.iter().filter(|field| !field.is_empty()).count() > 1;
            let is_row = others
                .next()
                .is_none_or(|field| field.len() < 16 && has_cells)
                && others.next().is_none();
            let is_code = line.plain.iter().any(|byte| b"[]{}()".contains(byte));
            (fields.len() >= MIN_SIDE
                && is_row
                && !is_code
                && (delimiter != b'|'
                    || fields
                        .iter()
                        .all(|field| symbol(line.bytes(field)).is_some())))
            .then(|| {
                Self::spaced(
                    fields
                        .into_iter()
                        .map(|field| Cell::new(line, field))
                        .collect(),
                )
            })
        })
    }

    /// A row of boxed art in which a blank is a space, so that only a digit's place tells its column.
    pub fn of_places(line: &Line) -> Option<Self> {
        let text = line.plain.trim_ascii();
        let bars: Vec<_> = memchr::memchr_iter(b'|', &line.plain).collect();
        let pitch = bars
            .iter()
            .tuple_windows()
            .map(|(left, right)| right - left)
            .all_equal_value()
            .ok()?;
        let is_mark = |byte: &&u8| !b" |".contains(byte);
        text.iter()
            .filter(is_mark)
            .all(|byte| byte.is_ascii_digit() || byte.is_ascii_uppercase())
            .then_some(())?;
        let is_framed = bars.len() > 2 && text.starts_with(b"|") && text.ends_with(b"|");
        let boxes = if is_framed {
            bars.len() - 1
        } else {
            bars.len() + 1
        };
        let first_end = bars[usize::from(is_framed)];
        // Each cell takes one, two or three columns. Boxes are as near to square as they can be.
        let fits = (1..=3)
            .filter(|&step| step > 1 || boxes < MIN_SIDE && pitch <= MIN_SIDE + 1)
            .filter_map(|step| {
                let inside = (pitch - 1).checked_sub(usize::from(step > 1))?;
                (inside % step == 0 && inside / step >= boxes.max(3) - 1)
                    .then_some((step, inside / step))
            });
        let (step, box_width) = fits.min_by_key(|&(step, width)| {
            (
                step == 3 && width * boxes <= NUMERALS,
                width.abs_diff(boxes),
            )
        })?;
        let mut row = Self {
            box_width: Some(box_width),
            is_spaced: true,
            ..Self::default()
        };
        let mut found = 0;
        for (block, cell) in (0..boxes).cartesian_product((0..box_width).rev()) {
            let end =
                (first_end + block * pitch).saturating_sub(cell * step + usize::from(step > 1));
            let [start, end] = [end.saturating_sub((step - 1).max(1)), end]
                .map(|place| place.min(line.plain.len()));
            let span = line.trim(start..end, b" ");
            found += span.len();
            row.cells.push(Cell::new(line, span));
        }
        let marks = text.iter().filter(is_mark).count();
        let has_zero = row.cells.iter().any(|cell| cell.blank() == Some(b'0'));
        (found == marks && !has_zero).then_some(row)
    }
}
