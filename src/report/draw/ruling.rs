//! The lines and clues that show a puzzle's rules. Lengths are in cells, from the top left.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::canvas::Point;
use crate::puzzle::{Mark, Rule, Structure};

/// How far inside its cells the outline of a killer's cage runs.
const CAGE_INSET: f64 = 0.08;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stroke {
    /// A thermometer's stem, or a line through the cells of a rule.
    Band,
    /// Between any two cells.
    Thin,
    /// Along a diagonal or an arrow, or around a hyper Sudoku's window.
    Extra,
    /// Around a cage that lies over regions.
    Dashed,
    /// Around the grid, a region, or a cage where there are no regions.
    Thick,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Disc {
    Bulb,
    /// Around the first cell of an arrow.
    Ring,
    White,
    Black,
}

impl Disc {
    pub fn radius(self) -> f64 {
        match self {
            Self::Bulb | Self::Ring => 0.36,
            Self::White | Self::Black => 0.1,
        }
    }
}

#[derive(Default)]
pub(crate) struct Ruling {
    /// In the order in which to draw them.
    pub strokes: Vec<(Stroke, [Point; 2])>,
    /// They lie over the strokes.
    pub discs: Vec<(Disc, Point)>,
    /// The cells that have clues in their corners, with those.
    pub clues: BTreeMap<usize, String>,
    /// What the letters on lines stand for, and the rules that are not drawn. It may be empty.
    pub legend: String,
    width: usize,
}

impl Ruling {
    pub fn new(structure: &Structure) -> Self {
        let mut ruling = Self {
            legend: legend(&structure.rules),
            width: structure.width,
            ..Self::default()
        };
        let (width, height) = (structure.width as f64, structure.height as f64);
        let across = (1..structure.height).map(|row| [(0.0, row as f64), (width, row as f64)]);
        let down =
            (1..structure.width).map(|column| [(column as f64, 0.0), (column as f64, height)]);
        ruling.add(Stroke::Thin, across.chain(down));
        for rule in &structure.rules {
            ruling.add_rule(rule, structure);
        }
        for region in &structure.regions {
            ruling.surround(region, Stroke::Thick, 0.0);
        }
        ruling.surround(&structure.rows().concat(), Stroke::Thick, 0.0);
        ruling.strokes.sort_by_key(|&(stroke, _)| stroke as u8);
        ruling
    }

    fn add_rule(&mut self, rule: &Rule, structure: &Structure) {
        let (cells, side) = (rule.cells(), self.width as f64);
        let middle = |&cell: &usize| {
            (
                (cell % self.width) as f64 + 0.5,
                (cell / self.width) as f64 + 0.5,
            )
        };
        let mut steps: Vec<[Point; 2]> = cells
            .array_windows()
            .map(|pair| pair.each_ref().map(middle))
            .collect();
        let start = cells.first().map(middle).unwrap_or_default();
        match rule.definition().mark {
            Mark::None => {}
            Mark::Diagonals => self.add(
                Stroke::Extra,
                [[(0.0, 0.0), (side, side)], [(side, 0.0), (0.0, side)]],
            ),
            Mark::Windows => {
                for window in rule.constraints(structure) {
                    self.surround(window.cells(), Stroke::Extra, CAGE_INSET / 2.0);
                }
            }
            Mark::Cage => {
                match structure.regions.is_empty() && rule.is_cage() {
                    true => self.surround(cells, Stroke::Thick, 0.0),
                    false => self.surround(cells, Stroke::Dashed, CAGE_INSET),
                }
                if rule.is_cage() {
                    let clue = rule.to_string().replace('x', "×").replace('/', "÷");
                    self.add_clue(cells[0], &clue.replace('-', "−"));
                }
            }
            Mark::Line => {
                self.add(Stroke::Band, steps);
                self.add_clue(
                    cells[0],
                    &format!("{}{}", initial(rule), rule.numbers().iter().join("")),
                );
            }
            Mark::Thermometer => {
                self.add(Stroke::Band, steps);
                self.discs.push((Disc::Bulb, start));
            }
            Mark::Arrow => {
                let [before, tip] = steps[steps.len() - 1];
                // It runs from its ring to near the edge of its last cell, clear of the digit there.
                let (x, y) = towards(tip, before, -0.4);
                let (back_x, back_y) =
                    towards((0.0, 0.0), (before.0 - tip.0, before.1 - tip.1), 0.12);
                steps[0][0] = towards(start, steps[0][1], Disc::Ring.radius());
                let barb = |turn: f64| {
                    [
                        (x + back_x - turn * back_y, y + back_y + turn * back_x),
                        (x, y),
                    ]
                };
                self.add(
                    Stroke::Extra,
                    steps
                        .into_iter()
                        .chain([[tip, (x, y)], barb(1.0), barb(-1.0)]),
                );
                self.discs.push((Disc::Ring, start));
            }
            Mark::Dot { filled } => {
                let disc = if filled { Disc::Black } else { Disc::White };
                let between =
                    |[from, to]: [Point; 2]| ((from.0 + to.0) / 2.0, (from.1 + to.1) / 2.0);
                self.discs
                    .extend(steps.iter().map(|&step| (disc, between(step))));
                // A dot alone could join any two cells, unless they are neighbours.
                steps.retain(|[from, to]| (from.0 - to.0).abs() + (from.1 - to.1).abs() > 1.5);
                self.add(Stroke::Dashed, steps);
            }
            Mark::Digits => {
                let digits =
                    rule.numbers()
                        .iter()
                        .join(if structure.digits > 9 { "," } else { "" });
                cells.iter().for_each(|&cell| self.add_clue(cell, &digits));
            }
        }
    }

    fn add(&mut self, stroke: Stroke, pieces: impl IntoIterator<Item = [Point; 2]>) {
        self.strokes
            .extend(pieces.into_iter().map(|ends| (stroke, ends)));
    }

    fn surround(&mut self, cells: &[usize], stroke: Stroke, inset: f64) {
        self.add(stroke, outline(cells, self.width, inset));
    }

    fn add_clue(&mut self, cell: usize, clue: &str) {
        let clues = self.clues.entry(cell).or_default();
        clues.extend([if clues.is_empty() { "" } else { " " }, clue]);
    }
}

fn initial(rule: &Rule) -> String {
    rule.definition().word[..1].to_uppercase()
}

fn legend(rules: &[Rule]) -> String {
    let marked = |mark| {
        rules
            .iter()
            .filter(move |rule| rule.definition().mark == mark)
    };
    let lines =
        marked(Mark::Line).map(|rule| format!("{} is {}", initial(rule), rule.definition().word));
    let unseen = marked(Mark::None).map(|rule| rule.definition().word);
    let parts = [
        ("On lines, ", lines.unique().join(", ")),
        (
            "In the corner of a cell with no cage are ",
            marked(Mark::Digits)
                .take(1)
                .map(|_| "its allowed digits")
                .collect(),
        ),
        ("Not drawn: ", unseen.unique().join(", ")),
    ];
    let parts = parts.into_iter().filter(|(_, list)| !list.is_empty());
    parts
        .map(|(opening, list)| format!("{opening}{list}."))
        .join(" ")
}

/// The point at this distance from one point towards another.
fn towards((x, y): Point, (to_x, to_y): Point, distance: f64) -> Point {
    let share = distance / ((to_x - x).powi(2) + (to_y - y).powi(2)).sqrt();
    (x + share * (to_x - x), y + share * (to_y - y))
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
