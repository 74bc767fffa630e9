//! Writing a grid in forms that read back.

use super::alphabet::{NUMERALS, Notation};
use crate::puzzle::{BoxShape, Grid, Puzzle, Sudoku};

/// How a grid is laid out as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Default, serde::Serialize, serde::Deserialize)]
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

/// The order format states one number for both sides of a box.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the order format holds only classic grids with square boxes; use the format line or grid")]
pub(crate) struct NotSquare;

/// A puzzle as a program's input. A variant is written in its plain form, which states its rules.
pub(crate) fn puzzle_text(puzzle: &Puzzle, layout: Layout) -> Result<String, NotSquare> {
    match (puzzle, layout) {
        (Puzzle::Variant(variant), Layout::Line) => Ok(format!("{variant}\n")),
        (Puzzle::Variant(variant), Layout::Grid) => Ok(format!("{variant:#}\n")),
        (Puzzle::Variant(_), Layout::Order) => Err(NotSquare),
        (Puzzle::Sudoku(sudoku), _) => {
            let (mut text, boxes) = (Vec::new(), Some(sudoku.shape()));
            write_grid(
                &mut text,
                sudoku.givens(),
                boxes,
                &Notation::Numbers,
                layout,
            )?;
            Ok(text.into_iter().map(char::from).collect())
        }
    }
}

/// A puzzle as a file keeps it. Boxes that a reader could not tell are stated, in the plain form.
pub(crate) fn puzzle_record(puzzle: &Puzzle, layout: Layout) -> Result<String, NotSquare> {
    let shape = puzzle.as_sudoku().map(Sudoku::shape);
    let Some(shape) = shape.filter(|&shape| BoxShape::for_side(shape.side()) != Ok(shape)) else {
        return puzzle_text(puzzle, layout);
    };
    let rows = puzzle.givens().to_string();
    match layout {
        Layout::Line => Ok(format!("sudoku {shape}; {rows}\n")),
        Layout::Grid if !has_drawn_boxes(shape) => {
            Ok(format!("sudoku {shape}\n{}\n", rows.replace('/', "\n")))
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
) -> Result<(), NotSquare> {
    match layout {
        Layout::Line => write_line(text, grid, notation),
        Layout::Grid => write_boxed(text, grid, boxes, notation),
        Layout::Order => {
            let square = boxes.filter(|boxes| boxes.rows() == boxes.columns());
            write_order(text, grid, square.ok_or(NotSquare)?.rows());
        }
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
    text.extend(format!("{order}\n1\n").bytes());
    for row in grid.rows() {
        for &digit in row {
            match digit {
                0 => text.extend(b"-1"),
                _ => write_cell(text, digit, &Notation::Numbers, 1),
            }
            text.push(b'\t');
        }
        text.pop();
        text.push(b'\n');
    }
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
    text.extend(std::iter::repeat_n(
        b' ',
        width.saturating_sub(symbol.len()),
    ));
    symbol.iter().for_each(|&byte| text.push(byte));
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(grid: &str, notation: &Notation, layout: Layout) -> Result<String, NotSquare> {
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
            assert_eq!(written(row, &notation, Layout::Order), Err(NotSquare));
        }
    }
}
