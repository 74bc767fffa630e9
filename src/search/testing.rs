//! Puzzles and plain definitions for tests to check against.

use std::collections::HashSet;

use super::shape::Shape;
use super::trial::Trial;
use crate::budget::Meter;
use crate::puzzle::{BoxShape, Condition, Lines, Puzzle, Sudoku, Variant, cell_name};
use crate::rng::Rng;

/// The first of the stand-in puzzles.
pub(crate) const EASY: &str =
    "....2..39/92.34..57/6......84/5.2.3..../..68.7.9./..8..2463/1...63.2./8..2.1.../...4.9..5";

/// A solvable puzzle: a cyclic full grid of which about `percent` of the cells are kept.
pub(crate) fn pattern_puzzle(shape: BoxShape, percent: usize, seed: u64) -> Sudoku {
    let (side, mut rng) = (shape.side(), Rng::new(seed));
    let digit = |row: usize, column: usize| {
        (row % shape.rows() * shape.columns() + row / shape.rows() + column) % side + 1
    };
    let cell = |cell| {
        if rng.below(100) < percent {
            digit(cell / side, cell % side) as u8
        } else {
            0
        }
    };
    Sudoku::new(shape, &(0..shape.cells()).map(cell).collect::<Vec<_>>()).unwrap()
}

/// A solvable puzzle of each variant, and some with rules combined or at their edges.
pub(crate) fn variants() -> Vec<Puzzle> {
    let lines = include_str!("../../tests/fixtures/searched-variants.txt").lines();
    lines
        .map(|line| Puzzle::Variant(line.parse::<Variant>().unwrap()))
        .collect()
}

/// Random rules on a grid of side 4 or 6. Each is drawn until a solution of the others meets it,
/// but the last is sometimes left to chance, so that some puzzles have no solution.
pub(crate) fn random_mix(side: usize, rng: &mut Rng) -> Puzzle {
    let parse = |text: &str| Some(Puzzle::Variant(text.parse().ok()?));
    let flags = [
        "diagonal",
        "hyper",
        "disjoint",
        "nonconsecutive",
        "antiking",
        "antiknight",
    ];
    let (mut text, solution) = loop {
        let text = match rng.below(8) {
            0 => format!("takuzu {side}"),
            1 if side == 4 => "jigsaw 4; aaab/acbb/ccbd/cddd".to_owned(),
            1..4 => format!("sudoku {side}; allow 1 2 3: r{}c1", 1 + rng.below(side)),
            _ => format!("sudoku {side} {}", flags[rng.below(flags.len())]),
        };
        let solve = |puzzle| crate::model::solve_sat(&puzzle, &mut Meter::unlimited()).unwrap();
        if let Some(solution) = parse(&text).and_then(solve) {
            break (text, solution);
        }
    };
    let (extent, rules) = (parse(&text).unwrap().extent(), 1 + rng.below(2 * side));
    for rule in 1..=rules {
        let word = rng.below(16);
        let tries = (0..200).map(|_| {
            let (number, digit) = (1 + rng.below(3 * side), |rng: &mut Rng| {
                extent.label(1 + rng.below(extent.digits.into()) as u8)
            });
            let head = match word {
                ..5 => format!("{number}{}", ["", "+", "x", "-", "/"][word]),
                5 => format!("sum {number}"),
                6 => format!("whisper {}", number % 4),
                7 => format!("allow {} {}", digit(rng), digit(rng)),
                8 => (0..side).fold("pairs".to_owned(), |head, _| {
                    format!("{head} {}-{}", digit(rng), digit(rng))
                }),
                _ => [
                    "distinct",
                    "arrow",
                    "thermo",
                    "white",
                    "black",
                    "renban",
                    "palindrome",
                ][word - 9]
                    .to_owned(),
            };
            let cells = (0..2 + rng.below(3)).map(|_| cell_name(rng.below(side * side), side));
            format!("{text}; {head}: {}", Vec::from_iter(cells).join(" "))
        });
        let is_kept = |puzzle: Puzzle| {
            rule == rules && word.is_multiple_of(2) || puzzle.is_solved_by(&solution)
        };
        if let Some(longer) = { tries }.find(|text| parse(text).is_some_and(is_kept)) {
            text = longer;
        }
    }
    let share = if side == 4 { 0.05 } else { 0.35 };
    let kept = solution
        .cells()
        .iter()
        .map(|&digit| digit * u8::from(rng.chance(share)));
    let variant: Variant = text.parse().unwrap();
    variant.with_givens(&Vec::from_iter(kept)).into()
}

pub(crate) fn unlimited_trial<S: Shape>(shape: S, puzzle: &Puzzle, seed: u64) -> Trial<S> {
    Trial::unlimited(shape, puzzle, seed)
}

/// The fitness of a grid of any kind, by its definition.
pub(crate) fn recount_any(puzzle: &Puzzle, grid: &[u8]) -> u32 {
    let structure = puzzle.structure();
    let held = |cells: &Vec<usize>| cells.iter().map(|&cell| grid[cell]).collect::<Vec<_>>();
    let mut fitness = 0;
    for unit in structure.units().iter().map(held) {
        fitness += (1..=structure.digits)
            .filter(|digit| !unit.contains(digit))
            .count();
    }
    let named = structure.rules.iter();
    for constraint in named.flat_map(|rule| rule.constraints(&structure)) {
        let digits = held(&constraint.cells).into_iter();
        let digits: Vec<_> = digits.map(i64::from).collect();
        let (distinct, count) = (HashSet::<_>::from_iter(&digits), digits.len());
        let is_in = |set: u128, digit: i64| set >> (digit - 1) & 1 == 1;
        let is_met = || match &constraint.condition {
            Condition::Allowed(set) => is_in(*set, digits[0]),
            Condition::Run => digits
                .iter()
                .all(|a| digits.iter().all(|b| a - b < count as i64)),
            Condition::Sum { weights, total, .. } => {
                digits.iter().zip(weights).map(|(a, b)| a * b).sum::<i64>() == *total
            }
            Condition::Product(target) => {
                digits.iter().map(|&a| a as u128).product::<u128>() == *target
            }
            Condition::Pair(table) => is_in(table[digits[0] as usize - 1], digits[1]),
            _ => true,
        };
        if !constraint.is_unit(structure.digits) {
            let repeats = constraint.is_distinct() && distinct.len() < count;
            fitness += usize::from(digits.contains(&0) || repeats || !is_met());
        }
    }
    if let Lines::Balanced { distinct } = structure.lines {
        for lines in [structure.rows(), structure.columns()] {
            let lines: Vec<_> = lines.iter().map(held).collect();
            for (index, line) in lines.iter().enumerate() {
                for digit in [1, 2] {
                    let count = line.iter().filter(|&&other| other == digit).count();
                    fitness += (line.len() / 2).saturating_sub(count);
                    fitness += line.windows(3).filter(|three| *three == [digit; 3]).count();
                }
                if distinct && !line.contains(&0) {
                    fitness += lines[..index].iter().filter(|&other| other == line).count();
                }
            }
        }
    }
    fitness as u32
}

fn missing(shape: BoxShape, cells: &[u8], unit: usize) -> u32 {
    let digits = shape
        .unit_cells(unit)
        .map(|cell| cells[cell])
        .filter(|&digit| digit != 0);
    (shape.side() - digits.collect::<HashSet<_>>().len()) as u32
}

/// The fitness by its definition.
pub(crate) fn recount(shape: BoxShape, cells: &[u8]) -> u32 {
    (0..3 * shape.side())
        .map(|unit| missing(shape, cells, unit))
        .sum()
}

/// Whether every box holds each digit once.
pub(crate) fn boxes_are_whole(shape: BoxShape, cells: &[u8]) -> bool {
    (2 * shape.side()..3 * shape.side()).all(|unit| missing(shape, cells, unit) == 0)
}
