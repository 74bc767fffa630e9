//! The last grid in a program's output.
//!
//! A file of puzzles is read strictly, since nothing in it may be lost. Output is the opposite case:
//! the size is known, most of the text is chatter, and the solution is wanted rather than the puzzle.

use super::cells::{Symbol, is_cell, is_mark, single};
use super::line::Line;
use super::looks::like_rule;
use crate::formats::alphabet::{FIRST_RANKS, NUMERALS, rank};
use crate::puzzle::{Grid, Puzzle};

/// One cell, such as `12` or `--`. A longer word is a row if it is quoted, and a rule if it is dashes.
const LONGEST_CELL: usize = 2;

/// The last grid of the puzzle's size in `output`, whether or not it solves the puzzle.
pub(crate) fn last_grid(output: &str, puzzle: &Puzzle) -> Option<Grid> {
    let mut scan = Scan {
        puzzle,
        words: Vec::new(),
        rows: Vec::new(),
        words_in_row: 0,
        last: None,
    };
    let mut is_in_list = false;
    for line in output.replace("\\n", "\n").split(['\n', '\r']) {
        let line = Line::new(0, line.as_bytes());
        if like_rule(line.trimmed()) {
            continue;
        }
        for piece in line
            .plain
            .split_inclusive(|byte| b" \t,;:|!=\"'\\/[](){}".contains(byte))
        {
            let (word, end) = match piece.split_last() {
                Some((&end, word)) if !end.is_ascii_alphanumeric() && !is_mark(end) => (word, end),
                _ => (piece, b' '),
            };
            is_in_list &= scan.word(word);
            if b"/[](){}".contains(&end) || (b"\"'".contains(&end) && word.len() > LONGEST_CELL) {
                is_in_list = b"[({".contains(&end);
                scan.end_group();
            }
        }
        // A list may be broken into lines anywhere.
        if !is_in_list {
            scan.end_group();
        }
    }
    scan.end_group();
    scan.end_rows();
    scan.last
}

struct Scan<'a> {
    puzzle: &'a Puzzle,
    /// The group being gathered: words of cells, with nothing but separators between them.
    words: Vec<Vec<u8>>,
    /// The cells of the rows that have come one after another, and how many words each had.
    rows: Vec<Symbol>,
    words_in_row: usize,
    last: Option<Grid>,
}

impl Scan<'_> {
    /// Takes a word. False if it is chatter.
    fn word(&mut self, word: &[u8]) -> bool {
        let (width, cells) = (
            self.puzzle.givens().width(),
            self.puzzle.givens().cells().len(),
        );
        let is_rule = word.len() > LONGEST_CELL && word.iter().all(|byte| b"-+_*".contains(byte));
        if word.is_empty() || is_rule || word == b"+" {
            return true;
        }
        let has_letters = self.puzzle.extent().digits as usize > NUMERALS;
        let fills_rows = word.len() == cells || width.is_multiple_of(word.len());
        let is_digit = |&byte: &u8| {
            is_cell(byte) || (has_letters && fills_rows && byte.is_ascii_alphanumeric())
        };
        let is_cells = word.iter().all(is_digit) || (word.len() > 1 && single(word).is_some());
        if !is_cells || word.len() == cells {
            self.end_group();
            self.end_rows();
        }
        if is_cells && self.words.len() <= cells {
            self.words.push(word.to_vec());
        }
        if word.len() == cells {
            self.end_group();
        }
        is_cells
    }

    fn end_group(&mut self) {
        let (width, cells) = (
            self.puzzle.givens().width(),
            self.puzzle.givens().cells().len(),
        );
        let words = std::mem::take(&mut self.words);
        if words.is_empty() {
            return;
        }
        let spaced: Option<Vec<_>> = words.iter().map(|word| single(word)).collect();
        // One word more is the label of a row.
        let spaced = spaced.filter(|row| [cells, width, width + 1].contains(&row.len()));
        let packed = || words.concat().chunks(1).map(single).collect();
        let group = spaced.or_else(packed).unwrap_or_default();
        let is_row = group.len() == width || (group.len() == width + 1 && words.len() > width);
        if !is_row || std::mem::replace(&mut self.words_in_row, words.len()) != words.len() {
            self.end_rows();
        }
        if is_row {
            self.rows.extend(&group[group.len() - width..]);
        } else if group.len() == cells {
            self.rows = group;
            self.end_rows();
        }
    }

    fn end_rows(&mut self) {
        let rows = std::mem::take(&mut self.rows);
        if let Some(start) = rows.len().checked_sub(self.puzzle.givens().cells().len()) {
            self.last = decode(&rows[start..], self.puzzle).or(self.last.take());
        }
    }
}

/// A large grid may count from 1, from 0 or from A. The way that keeps the givens is preferred.
fn decode(cells: &[Symbol], puzzle: &Puzzle) -> Option<Grid> {
    let extent = puzzle.extent();
    let firsts: &[u8] = match usize::from(extent.digits) > NUMERALS {
        true => &FIRST_RANKS.map(|rank| rank as u8),
        false => &[extent.lowest],
    };
    let counting_from = |&first: &u8| {
        let digit = |symbol: &Symbol| {
            let value = match *symbol {
                Symbol::Number(number) => number,
                Symbol::Character(character) => rank(character)? as u8,
                _ => return Some(0),
            };
            let index = value
                .checked_sub(first)
                .filter(|&index| index < extent.digits);
            let is_blank = matches!(symbol, Symbol::Character(b'0' | b'x' | b'X'));
            index.map(|index| index + 1).or(is_blank.then_some(0))
        };
        let digits: Vec<u8> = cells.iter().map(digit).collect::<Option<_>>()?;
        Some(puzzle.givens().with_cells(&digits))
    };
    let grids = firsts.iter().filter_map(counting_from);
    grids.min_by_key(|grid| {
        (
            !grid.extends(puzzle.givens()),
            grid.cells().len() - grid.filled(),
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::exact::generate::{Clues, Request};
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
        let request = |percent| Request::new("4x4".parse().unwrap(), Clues::Percent(percent));
        let [puzzle, full] = [40.0, 100.0].map(|percent| request(percent).puzzle(1, 0).unwrap());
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
