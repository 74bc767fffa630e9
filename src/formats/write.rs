//! Writing puzzles and grids in forms that read back.

use itertools::Itertools;

use super::alphabet::{NUMERALS, Notation};
use crate::puzzle::{BoxShape, Extent, Grid, Parsed, Puzzle, Sudoku, refuse};

const NOT_SQUARE: &str =
    "the order format holds only classic grids with square boxes; use the format line or grid";

/// How a grid is laid out as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Default, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Layout {
    /// The cells in reading order, on one line
    #[default]
    Line,
    /// A row on each line, with the boxes drawn
    Grid,
    /// The literature's order format: the box side, a 1, then rows with -1 for a blank
    Order,
}

impl Puzzle {
    /// A variant's plain form on one line, givens and all; empty for a classic puzzle.
    /// It is stored in results and hashed into seeds, so it must never change.
    pub(crate) fn rules_text(&self) -> String {
        self.as_sudoku()
            .map_or_else(|| self.line(), |_| String::new())
    }

    /// A grid of this puzzle as results store it: rows joined by `/`.
    pub fn grid_text(&self, grid: &Grid) -> String {
        grid.text(self.extent().lowest, "/")
    }

    /// A grid of this puzzle in the one-line form. Beyond side 9 its numbers have spaces between them.
    pub fn grid_line(&self, grid: &Grid) -> String {
        let between = if grid.width() > NUMERALS { " " } else { "" };
        grid.text(self.extent().lowest, between)
    }

    /// The puzzle on one line: a classic one's givens, or a variant's plain form.
    pub fn line(&self) -> String {
        match self {
            Self::Sudoku(_) => self.grid_line(self.givens()),
            Self::Variant(variant) => variant.to_string(),
        }
    }

    /// Reads what [`Puzzle::grid_text`] writes.
    pub(crate) fn parse_grid(&self, text: &str) -> Parsed<Grid> {
        self.extent().parse(text.split('/'))
    }

    /// The puzzle that results store in the columns `kind`, `box`, `grid` and `rules`.
    pub(crate) fn from_stored(kind: &str, boxes: &str, grid: &str, rules: &str) -> Parsed<Self> {
        let puzzle = if rules.is_empty() {
            let shape: BoxShape = boxes.parse()?;
            let givens = Extent::square(shape.side()).parse(grid.split('/'))?;
            Self::Sudoku(Sudoku::new(shape, givens.cells())?)
        } else {
            Self::Variant(rules.parse()?)
        };
        if puzzle.kind() != kind || puzzle.grid_text(puzzle.givens()) != grid {
            refuse!("the kind {kind:?}, the grid and the rules are not those of one puzzle");
        }
        Ok(puzzle)
    }
}

/// A puzzle as a program's input. A variant is written in its plain form, which states its rules.
pub(crate) fn puzzle_text(puzzle: &Puzzle, layout: Layout) -> Parsed<String> {
    match (puzzle, layout) {
        (Puzzle::Variant(variant), Layout::Line) => Ok(format!("{variant}\n")),
        (Puzzle::Variant(variant), Layout::Grid) => Ok(format!("{variant:#}\n")),
        (Puzzle::Variant(_), Layout::Order) => refuse!("{NOT_SQUARE}"),
        (Puzzle::Sudoku(_), _) => {
            let (mut text, grid, boxes) = (Vec::new(), puzzle.givens(), puzzle.box_shape());
            write_grid(&mut text, grid, boxes, &Notation::Numbers, layout)?;
            Ok(text.into_iter().map(char::from).collect())
        }
    }
}

/// A puzzle as a file keeps it. Boxes that a reader could not tell are stated, in the plain form.
pub(crate) fn puzzle_record(puzzle: &Puzzle, layout: Layout) -> Parsed<String> {
    let is_unusual = |&shape: &BoxShape| BoxShape::for_side(shape.side()) != Ok(shape);
    let (shape, givens) = (puzzle.as_sudoku().map(Sudoku::shape), puzzle.givens());
    match (shape.filter(is_unusual), layout) {
        (Some(shape), Layout::Line) => Ok(format!("sudoku {shape}; {givens}\n")),
        (Some(shape), Layout::Grid) if !has_drawn_boxes(shape) => {
            Ok(format!("sudoku {shape}\n{}\n", givens.text(1, "\n")))
        }
        _ => puzzle_text(puzzle, layout),
    }
}

fn has_drawn_boxes(shape: BoxShape) -> bool {
    shape.rows() > 1 && shape.columns() > 1
}

/// Appends a grid, blanks included, and a line end. It appends nothing if it fails.
pub(crate) fn write_grid(
    text: &mut Vec<u8>,
    grid: &Grid,
    boxes: Option<BoxShape>,
    notation: &Notation,
    layout: Layout,
) -> Parsed<()> {
    match (
        layout,
        boxes.filter(|boxes| boxes.rows() == boxes.columns()),
    ) {
        (Layout::Line, _) => write_line(text, grid, notation),
        (Layout::Grid, _) => write_boxed(text, grid, boxes, notation),
        (Layout::Order, Some(boxes)) => write_order(text, grid, boxes.rows()),
        (Layout::Order, None) => refuse!("{NOT_SQUARE}"),
    }
    Ok(())
}

fn write_line(text: &mut Vec<u8>, grid: &Grid, notation: &Notation) {
    let cells = grid.cells().iter();
    match notation {
        Notation::Numbers if grid.width() <= NUMERALS => {
            text.extend(cells.map(|&digit| if digit == 0 { b'.' } else { b'0' + digit }));
        }
        Notation::Characters(_) => cells.for_each(|&digit| write_cell(text, digit, notation, 1)),
        _ => {
            for &digit in cells {
                write_cell(text, digit, notation, 1);
                text.push(b' ');
            }
            text.pop();
        }
    }
    text.push(b'\n');
}

fn write_boxed(text: &mut Vec<u8>, grid: &Grid, boxes: Option<BoxShape>, notation: &Notation) {
    let (height, width) = match boxes {
        Some(boxes) if has_drawn_boxes(boxes) => (boxes.rows(), boxes.columns()),
        _ => (grid.height(), grid.width()),
    };
    let cell_width = match notation {
        Notation::Characters(_) => 1,
        _ => grid.width().to_string().len(),
    };
    let segment = format!("+{}", "-".repeat(width * (cell_width + 1) + 1));
    let rule = segment.repeat(grid.width() / width) + "+\n";
    for (index, row) in grid.rows().enumerate() {
        if index % height == 0 {
            text.extend(rule.bytes());
        }
        for part in row.chunks(width) {
            text.extend(b"| ");
            for &digit in part {
                write_cell(text, digit, notation, cell_width);
                text.push(b' ');
            }
        }
        text.extend(b"|\n");
    }
    text.extend(rule.bytes());
}

fn write_order(text: &mut Vec<u8>, grid: &Grid, order: usize) {
    let cell = |&digit: &u8| if digit == 0 { -1 } else { i16::from(digit) };
    let mut rows = grid.rows().map(|row| row.iter().map(cell).format("\t"));
    text.extend(format!("{order}\n1\n{}\n", rows.join("\n")).bytes());
}

fn write_cell(text: &mut Vec<u8>, digit: u8, notation: &Notation, width: usize) {
    // `write!` would show beside the solving of an easy large grid.
    let mut number = itoa::Buffer::new();
    let symbol = match (digit, notation) {
        (0, _) => b".",
        (_, Notation::Numbers) => number.format(digit).as_bytes(),
        (_, Notation::NumbersFromZero) => number.format(digit - 1).as_bytes(),
        (_, Notation::Characters(alphabet)) => &alphabet.symbols()[usize::from(digit) - 1..][..1],
    };
    (symbol.len()..width).for_each(|_| text.push(b' '));
    symbol.iter().for_each(|&byte| text.push(byte));
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(grid: &str, notation: &Notation, layout: Layout) -> Parsed<String> {
        let (grid, mut text): (Grid, _) = (grid.parse().unwrap(), Vec::new());
        let boxes = BoxShape::for_side(grid.width()).ok();
        write_grid(&mut text, &grid, boxes, notation, layout)?;
        Ok(String::from_utf8(text).unwrap())
    }

    #[test]
    fn each_layout_is_as_documented() {
        let small = |layout| written("12../..1./2.../...1", &Notation::Numbers, layout).unwrap();
        assert_eq!(small(Layout::Line), "12....1.2......1\n");
        assert_eq!(
            small(Layout::Grid),
            "+-----+-----+\n| 1 2 | . . |\n| . . | 1 . |\n+-----+-----+\n\
             | 2 . | . . |\n| . . | . 1 |\n+-----+-----+\n"
        );
        assert_eq!(
            small(Layout::Order),
            "2\n1\n1\t2\t-1\t-1\n-1\t-1\t1\t-1\n2\t-1\t-1\t-1\n-1\t-1\t-1\t1\n"
        );
    }

    #[test]
    fn a_large_grid_keeps_its_notation() {
        let row = "1 . 3 4 5 6 7 8 9 10";
        for (notation, expected) in [
            (Notation::Numbers, "1 . 3 4 5 6 7 8 9 10\n"),
            (Notation::NumbersFromZero, "0 . 2 3 4 5 6 7 8 9\n"),
            (Notation::Characters("a-j".parse().unwrap()), "a.cdefghij\n"),
        ] {
            assert_eq!(written(row, &notation, Layout::Line).unwrap(), expected);
            assert!(written(row, &notation, Layout::Order).is_err());
        }
    }
}
