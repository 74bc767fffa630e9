//! The lines and clues that show a puzzle's rules. Lengths are in cells, from the top left.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::canvas::{Point, towards};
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
        let (cells, width, side) = (rule.cells(), self.width, self.width as f64);
        let middle = |cell: usize| ((cell % width) as f64 + 0.5, (cell / width) as f64 + 0.5);
        let mut steps = Vec::from_iter(cells.array_windows().map(|pair| pair.map(middle)));
        let start = cells.first().copied().map(middle).unwrap_or_default();
        match rule.definition().mark {
            Mark::None => {}
            Mark::Diagonals => {
                let diagonals = [[(0.0, 0.0), (side, side)], [(side, 0.0), (0.0, side)]];
                self.add(Stroke::Extra, diagonals);
            }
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
                self.add_clue(cells[0], &(initial(rule) + &rule.numbers().iter().join("")));
            }
            Mark::Thermometer => {
                self.add(Stroke::Band, steps);
                self.discs.push((Disc::Bulb, start));
            }
            Mark::Arrow => {
                let [before, tip] = steps[steps.len() - 1];
                // It runs from its ring to near the edge of its last cell, clear of the digit there.
                let (x, y) = towards(tip, before, -0.4);
                let back = towards((0.0, 0.0), (before.0 - tip.0, before.1 - tip.1), 0.12);
                let barb = |turn: f64| (x + back.0 - turn * back.1, y + back.1 + turn * back.0);
                steps[0][0] = towards(start, steps[0][1], Disc::Ring.radius());
                steps.extend([tip, barb(1.0), barb(-1.0)].map(|from| [from, (x, y)]));
                self.add(Stroke::Extra, steps);
                self.discs.push((Disc::Ring, start));
            }
            Mark::Dot { filled } => {
                let disc = if filled { Disc::Black } else { Disc::White };
                for [from, to] in &steps {
                    let between = (from.0.midpoint(to.0), from.1.midpoint(to.1));
                    self.discs.push((disc, between));
                }
                // A dot alone could join any two cells, unless they are neighbours.
                steps.retain(|[from, to]| (from.0 - to.0).abs() + (from.1 - to.1).abs() > 1.5);
                self.add(Stroke::Dashed, steps);
            }
            Mark::Digits => {
                let comma = if structure.digits > 9 { "," } else { "" };
                let digits = rule.numbers().iter().join(comma);
                cells.iter().for_each(|&cell| self.add_clue(cell, &digits));
            }
        }
    }

    fn add(&mut self, stroke: Stroke, pieces: impl IntoIterator<Item = [Point; 2]>) {
        (self.strokes).extend(pieces.into_iter().map(|ends| (stroke, ends)));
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
    let marked = |mark| (rules.iter()).filter(move |rule| rule.definition().mark == mark);
    let meaning = |rule: &Rule| format!("{} is {}", initial(rule), rule.definition().word);
    let lines = marked(Mark::Line).map(meaning).unique().join(", ");
    let unseen = marked(Mark::None).map(|rule| rule.definition().word);
    let unseen = unseen.unique().join(", ");
    let corners = "In the corner of a cell with no cage are its allowed digits.";
    let sentences = [
        (!lines.is_empty()).then(|| format!("On lines, {lines}.")),
        marked(Mark::Digits).next().map(|_| corners.to_owned()),
        (!unseen.is_empty()).then(|| format!("Not drawn: {unseen}.")),
    ];
    sentences.into_iter().flatten().join(" ")
}

/// The straight pieces of the border of some cells, drawn `inset` inside it.
fn outline(cells: &[usize], width: usize, inset: f64) -> Vec<[Point; 2]> {
    let places = (cells.iter()).map(|&cell| ((cell % width) as i32, (cell / width) as i32));
    let inside = places.sorted().dedup().collect_vec();
    let holds = |place| inside.binary_search(&place).is_ok();
    let mut pieces = Vec::new();
    for (out_x, out_y) in [(0, -1), (1, 0), (0, 1), (-1, 0)] {
        let (along_x, along_y) = (-out_y, out_x);
        let step = |(x, y): (i32, i32), by: i32| (x + by * along_x, y + by * along_y);
        let is_edge = |&(x, y): &(i32, i32)| holds((x, y)) && !holds((x + out_x, y + out_y));
        let end = |(x, y): (i32, i32), way: i32| {
            // At an inner corner the outline runs past the cell's end to meet the next piece.
            let is_inner = holds(step((x, y), way));
            let reach = if is_inner { 0.5 + inset } else { 0.5 - inset };
            let place = |cell: i32, out: i32, along: i32| {
                let edge = f64::from(cell) + 0.5 + f64::from(out) * (0.5 - inset);
                edge + f64::from(way * along) * reach
            };
            (place(x, out_x, along_x), place(y, out_y, along_y))
        };
        let begins_edge = |&&cell: &&(i32, i32)| is_edge(&cell) && !is_edge(&step(cell, -1));
        for &first in inside.iter().filter(begins_edge) {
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
