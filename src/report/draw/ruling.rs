//! The lines and clues that show a puzzle's rules. Lengths are in cells, from the top left.

use itertools::Itertools;

use super::canvas::Point;
use crate::puzzle::{Mark, Structure};

/// How far inside its cells the outline of a killer's cage runs.
const CAGE_INSET: f64 = 0.08;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stroke {
    /// Between any two cells.
    Thin,
    /// Along a diagonal, or around a hyper Sudoku's window.
    Extra,
    /// Around a cage that lies over regions.
    Dashed,
    /// Around the grid, a region, or a cage where there are no regions.
    Thick,
}

pub(crate) struct Ruling {
    /// In the order in which to draw them.
    pub strokes: Vec<(Stroke, [Point; 2])>,
    /// Each cage's first cell, and its clue.
    pub clues: Vec<(usize, String)>,
}

impl Ruling {
    pub fn new(structure: &Structure) -> Self {
        let (width, height) = (structure.width as f64, structure.height as f64);
        let across = (1..structure.height).map(|row| [(0.0, row as f64), (width, row as f64)]);
        let down =
            (1..structure.width).map(|column| [(column as f64, 0.0), (column as f64, height)]);
        let mut strokes: Vec<_> = across
            .chain(down)
            .map(|ends| (Stroke::Thin, ends))
            .collect();
        let marked = |mark| {
            structure
                .rules
                .iter()
                .filter(move |rule| rule.definition().mark == mark)
        };
        for _ in marked(Mark::Diagonals) {
            strokes.push((Stroke::Extra, [(0.0, 0.0), (width, height)]));
            strokes.push((Stroke::Extra, [(width, 0.0), (0.0, height)]));
        }
        let mut surround = |cells: &[usize], stroke, inset| {
            strokes.extend(
                outline(cells, structure.width, inset)
                    .into_iter()
                    .map(|ends| (stroke, ends)),
            );
        };
        for window in marked(Mark::Windows).flat_map(|rule| rule.constraints(structure)) {
            surround(window.cells(), Stroke::Extra, CAGE_INSET / 2.0);
        }
        for cage in marked(Mark::Cage) {
            match structure.regions.is_empty() {
                true => surround(cage.cells(), Stroke::Thick, 0.0),
                false => surround(cage.cells(), Stroke::Dashed, CAGE_INSET),
            }
        }
        for region in &structure.regions {
            surround(region, Stroke::Thick, 0.0);
        }
        surround(
            &Vec::from_iter(0..structure.width * structure.height),
            Stroke::Thick,
            0.0,
        );
        let clues = structure.cages().filter_map(|cage| {
            let clue = cage
                .to_string()
                .replace(['*', 'x'], "×")
                .replace('/', "÷")
                .replace('-', "−");
            Some((*cage.cells().iter().min()?, clue))
        });
        Self {
            strokes,
            clues: clues.collect(),
        }
    }
}

/// The straight pieces of the border of some cells, drawn `inset` inside it.
fn outline(cells: &[usize], width: usize, inset: f64) -> Vec<[Point; 2]> {
    let places = cells
        .iter()
        .map(|&cell| ((cell % width) as i32, (cell / width) as i32));
    let inside = places.sorted().dedup().collect_vec();
    let holds = |place| inside.binary_search(&place).is_ok();
    let mut pieces = Vec::new();
    for (out_x, out_y) in [(0, -1), (1, 0), (0, 1), (-1, 0)] {
        let (along_x, along_y) = (-out_y, out_x);
        let step = |(x, y): (i32, i32), by: i32| (x + by * along_x, y + by * along_y);
        let is_edge = |&(x, y): &(i32, i32)| holds((x, y)) && !holds((x + out_x, y + out_y));
        let end = |(x, y): (i32, i32), way: i32| {
            // At an inner corner the outline runs past the cell's end to meet the next piece.
            let reach = if holds(step((x, y), way)) {
                0.5 + inset
            } else {
                0.5 - inset
            };
            let place = |cell: i32, out: i32, along: i32| {
                f64::from(cell)
                    + 0.5
                    + f64::from(out) * (0.5 - inset)
                    + f64::from(way * along) * reach
            };
            (place(x, out_x, along_x), place(y, out_y, along_y))
        };
        for &first in inside
            .iter()
            .filter(|&cell| is_edge(cell) && !is_edge(&step(*cell, -1)))
        {
            let last = (0..).map(|by| step(first, by)).take_while(is_edge).last();
            pieces.push([end(first, -1), end(last.unwrap_or(first), 1)]);
        }
    }
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_outline_of_an_l_is_six_pieces_that_meet() {
        let pieces = outline(&[0, 3, 4], 3, 0.25);
        assert_eq!(pieces.len(), 6);
        assert!(
            pieces
                .iter()
                .all(|[_, end]| pieces.iter().any(|[start, _]| start == end))
        );
        assert!(pieces.contains(&[(0.75, 1.25), (1.75, 1.25)]));
    }
}
