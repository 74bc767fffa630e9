//! The last grid in a program's output.
//!
//! A file of puzzles is read strictly, since nothing in it may be lost. Output is the opposite case:
//! the size is known, most of the text is chatter, and the solution is wanted rather than the puzzle.

use super::assembler::Item;
use super::line::Line;
use super::row::{Cell, Row};
use super::source::MAX_LINE;
use super::tokeniser::Tokeniser;
use crate::formats::alphabet::{FIRST_RANKS, NUMERALS};
use crate::puzzle::{Grid, Puzzle};

/// The last grid of the puzzle's size in `output`, whether or not it solves the puzzle.
pub(crate) fn last_grid(output: &str, puzzle: &Puzzle) -> Option<Grid> {
    let (mut tokeniser, givens) = (Tokeniser::default(), puzzle.givens());
    tokeniser.assembler.expected.stated = Some((givens.width(), givens.height()));
    tokeniser.assembler.expected.has_repeats = true;
    tokeniser.assembler.is_lenient = true;
    let grid = |item| match item {
        Item::Grid(rows) => decode(&rows, puzzle),
        _ => None,
    };
    let (mut last, lines) = (None, output.lines().flat_map(|line| line.split('\r')));
    for line in lines.filter(|line| line.len() <= MAX_LINE) {
        tokeniser.read(&Line::new(0, 0, line), None);
        last = (tokeniser.assembler.ready.drain(..).rev().find_map(grid)).or(last);
    }
    tokeniser.end();
    (tokeniser.assembler.ready.drain(..).rev().find_map(grid)).or(last)
}

/// A large grid may count from 1, from 0 or from A. The way that keeps the givens is preferred.
fn decode(rows: &[Row], puzzle: &Puzzle) -> Option<Grid> {
    let (extent, givens) = (puzzle.extent(), puzzle.givens());
    let digits = usize::from(extent.digits);
    let firsts: &[usize] = match digits > NUMERALS {
        true => &FIRST_RANKS,
        false => &[extent.lowest.into()],
    };
    let digit = |cell: &Cell, first: usize| match cell.value() {
        Some(value) if (first..first + digits).contains(&value) => Some((value - first) as u8 + 1),
        _ => cell.blank().map(|_| 0),
    };
    let counting_from = |&first: &usize| {
        let cells = rows.iter().flat_map(|row| &row.cells);
        let cells: Option<Vec<_>> = cells.map(|cell| digit(cell, first)).collect();
        let cells = cells.filter(|cells| cells.len() == extent.cells())?;
        Some(givens.with_cells(&cells))
    };
    let grids = firsts.iter().filter_map(counting_from);
    grids.min_by_key(|grid| (!grid.extends(givens), grid.cells().len() - grid.filled()))
}

#[cfg(test)]
mod tests {
    use super::*;

    use crate::formats::alphabet::Notation;
    use crate::formats::{Layout, write_grid};
    use crate::puzzle::{Sudoku, Variant};

    #[test]
    fn the_last_grid_is_found_among_chatter() {
        let puzzle = Puzzle::from("12../..1./2.../...1".parse::<Sudoku>().unwrap());
        for output in [
            "1234341221434321",
            "12....1.2......1,1234341221434321,6,\n1 puzzle solved in 0.001 seconds.",
            "4321214334121234\nbest: 1234 3412 2143 4321 after 1000 steps",
            "12..\n..1.\n2...\n...1\n1234\n3412\n2143\n4321\ntime 1234",
            " 1 2 | 3 4\n 3 4 | 1 2\n-----|-----\n 2 1 | 4 3\n 4 3 | 2 1\n\n1234\n",
            "\u{1b}[32m1234/3412/2143/4321\u{1b}[0m",
            "array([[1., 2., 3., 4.],\n [3., 4., 1., 2.],\n [2., 1., 4., 3.],\n [4., 3., 2., 1.]])",
            "[1 2 3 4 3 4 1\n 2 2 1 4 3 4 3 2 1]",
            r#"{"puzzle": "12....1.2......1", "solution": "1234\n3412\n2143\n4321", "n": 3}"#,
            "[['1','2','3','4'],['3','4','1','2'],['2','1','4','3'],['4','3','2','1']]",
            ",0,1,2,3\n0,1,2,3,4\n1,3,4,1,2\n2,2,1,4,3\n3,4,3,2,1",
            "1234341221434321\n9999999999999999",
            "100 12 0.5\n2000 4 0.25\n10 5.\n1 2 3 4\n3 4 1 2\n2 1 4 3\n4 3 2 1\n30000 0 0.1\n1000",
            "2048\n1234\n3412\n2143\n4321\n17",
            "iter 5 best 1e+30 grid 1 2 3 4 3 4 1 2 2 1 4 3 4 3 2 1 ok",
            "a | 1 2 | 3 4\nb | 3 4 | 1 2\n\nc | 2 1 | 4 3\nd | 4 3 | 2 1",
            "Row 1: [1, 2, 3, 4]\nRow 2: [3, 4, 1, 2]\nRow 3: [2, 1, 4, 3]\nRow 4: [4, 3, 2, 1]",
            "oops :(\n1 2 3 4\n3 4 1 2\n2 1 4 3\n4 3 2 1\n\n5 ms",
            "solved 1234\n3412\n2143\n4321\n1234\n3412\n2143\n4321",
            "1,2,3,4,\n3,4,1,2,\n2,1,4,3,\n4,3,2,1,",
            "Solution=1234341221434321.",
        ] {
            let found = last_grid(output, &puzzle).map(|grid| grid.to_string());
            assert_eq!(found.as_deref(), Some("1234/3412/2143/4321"), "{output}");
        }
        for output in ["", "no solution", "1234\n3412\n2143", &"[1 ".repeat(9_999)] {
            assert_eq!(last_grid(output, &puzzle), None);
        }
    }

    #[test]
    fn large_grids_and_takuzu_are_found_in_their_own_digits() {
        let digit = |cell: usize| ((cell / 16 % 4 * 4 + cell / 64 + cell % 16) % 16 + 1) as u8;
        let grid =
            |step| Vec::from_iter((0..256).map(|cell| digit(cell) * u8::from(cell % step == 0)));
        let [puzzle, full] =
            [3, 1].map(|step| Sudoku::new("4x4".parse().unwrap(), &grid(step)).unwrap());
        let alphabets =
            ["0-F", "1-G", "a-p"].map(|text| Notation::Characters(text.parse().unwrap()));
        for notation in alphabets.into_iter().chain([Notation::Numbers]) {
            for layout in [Layout::Line, Layout::Grid, Layout::Order] {
                let mut text = b"Here it is:\n".to_vec();
                write_grid(
                    &mut text,
                    full.givens(),
                    Some(full.shape()),
                    &notation,
                    layout,
                )
                .unwrap();
                let text = String::from_utf8(text).unwrap() + "done in 3 s";
                assert_eq!(
                    last_grid(&text, &puzzle.clone().into()).as_ref(),
                    Some(full.givens()),
                    "{text}"
                );
            }
        }
        let takuzu = Puzzle::from("takuzu 4x2".parse::<Variant>().unwrap());
        assert_eq!(last_grid("0101\n1010", &takuzu), "1212/2121".parse().ok());
    }
}
