//! Calcudoku (KenKen): a Latin square, and cages with a sum, product, difference or quotient.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use super::cages::{Cage, Cages, MAX_SIDE, cell_name};
use super::text::{self, number};
use super::{Kind, Parsed, Rules, all_differ, columns_of, refuse, tatham};
use crate::puzzle::{Board, Contents, Grid, Puzzle, Rule};
use crate::rng::Rng;

pub(super) const KIND: Kind = Kind {
    name: "calcudoku",
    aliases: &["kenken", "keen"],
    usual_side: 6,
    largest_generated: 16,
    blank,
    import,
};

struct Calcudoku(Cages<Clue>);

#[derive(Clone, Copy)]
struct Clue {
    target: u128,
    operation: Operation,
}

#[derive(Clone, Copy, PartialEq)]
enum Operation {
    Sum,
    Product,
    Difference,
    Quotient,
}

impl Clue {
    fn read(target: &str, operation: Operation, cells: &[usize], side: usize) -> Parsed<Self> {
        let cage = cell_name(cells[0], side);
        let Some(target @ 1..) = number(target) else {
            refuse!("the cage at {cage} needs a target from 1 to 2^128 - 1, not {target:?}");
        };
        let operation = match (operation, cells.len()) {
            (Operation::Sum | Operation::Product, 1) => Operation::Sum,
            (Operation::Sum | Operation::Product, _) | (_, 2) => operation,
            (_, cells) => refuse!(
                "a difference or a quotient takes two cells, but the cage at {cage} has {cells}"
            ),
        };
        Ok(Self { target, operation })
    }

    fn is_met_by(self, digits: &[u128]) -> bool {
        match (self.operation, digits) {
            (Operation::Sum, _) => digits.iter().sum::<u128>() == self.target,
            (Operation::Product, _) => {
                let product = digits
                    .iter()
                    .try_fold(1u128, |so_far, &digit| so_far.checked_mul(digit));
                product == Some(self.target)
            }
            (Operation::Difference, &[one, other]) => one.abs_diff(other) == self.target,
            (Operation::Quotient, &[one, other]) => {
                one.min(other).checked_mul(self.target) == Some(one.max(other))
            }
            _ => false,
        }
    }

    fn contents(self, side: usize) -> Contents {
        let pairs = |larger: fn(u128, u128) -> u128| {
            let pairs = (1..=side as u128).map(|low| (low, larger(low, self.target)));
            let pairs = pairs.filter(|&(_, high)| high <= side as u128);
            Contents::OneOf(
                pairs
                    .map(|(low, high)| vec![low as u8, high as u8])
                    .collect(),
            )
        };
        match self.operation {
            Operation::Sum => Contents::Sum(self.target),
            Operation::Product => Contents::Product(self.target),
            Operation::Difference => pairs(u128::saturating_add),
            Operation::Quotient => pairs(u128::saturating_mul),
        }
    }

    /// A true clue for these digits. Pairs lean to the operations that only they can have.
    fn random(digits: &[u128], rng: &mut Rng) -> Self {
        let (operation, target) = match *digits {
            [only] => (Operation::Sum, only),
            [one, other] if one.max(other).is_multiple_of(one.min(other)) && rng.chance(0.6) => {
                (Operation::Quotient, one.max(other) / one.min(other))
            }
            [one, other] if rng.chance(0.4) => (Operation::Difference, one.abs_diff(other)),
            _ if rng.chance(0.5) => (Operation::Product, digits.iter().product()),
            _ => (Operation::Sum, digits.iter().sum()),
        };
        Self { target, operation }
    }
}

fn digits_in(cells: &[usize], grid: &Grid) -> Vec<u128> {
    cells
        .iter()
        .map(|&cell| grid.cells()[cell].into())
        .collect()
}

impl Rules for Calcudoku {
    fn board(&self) -> Board {
        Board::square(self.0.side())
    }

    fn with_clues(&self, statements: &[&str]) -> Parsed<Arc<dyn Rules>> {
        let side = self.0.side();
        let cages = Cages::read(side, statements, |clue, cells| {
            let (target, sign) = tatham::split_digits(clue);
            let operation = match sign.trim() {
                "" if cells.len() == 1 => Operation::Sum,
                "+" => Operation::Sum,
                "x" | "X" | "*" | "×" => Operation::Product,
                "-" | "−" => Operation::Difference,
                "/" | "÷" => Operation::Quotient,
                _ => refuse!("{clue:?} is not a clue; write a number and then one of + - x /"),
            };
            Clue::read(target, operation, cells, side)
        })?;
        Ok(Arc::new(Self(cages)))
    }

    fn allow(&self, grid: &Grid) -> bool {
        let is_met = |cage: &Cage<Clue>| cage.clue.is_met_by(&digits_in(&cage.cells, grid));
        grid.rows().all(|row| all_differ(row.iter().copied()))
            && columns_of(grid).all(all_differ)
            && self.0.iter().all(is_met)
    }

    fn rules(&self) -> Vec<Rule> {
        let (board, side) = (self.board(), self.0.side());
        let lines = board.rows().chain(board.columns()).map(Rule::EachOnce);
        let cages = self.0.iter().map(|cage| {
            let rows: BTreeSet<_> = cage.cells.iter().map(|cell| cell / side).collect();
            let columns: BTreeSet<_> = cage.cells.iter().map(|cell| cell % side).collect();
            Rule::Holds {
                cells: cage.cells.clone(),
                contents: cage.clue.contents(side),
                copies: rows.len().min(columns.len()),
            }
        });
        lines.chain(cages).collect()
    }

    fn redrawn(
        &self,
        solution: &Grid,
        around: Option<usize>,
        rng: &mut Rng,
    ) -> Option<Arc<dyn Rules>> {
        let clue = |cells: &[usize], rng: &mut Rng| Clue::random(&digits_in(cells, solution), rng);
        Some(Arc::new(Self(self.0.redrawn(
            around,
            rng,
            |_, _| true,
            clue,
        ))))
    }
}

impl fmt::Display for Clue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = match self.operation {
            Operation::Sum => '+',
            Operation::Product => 'x',
            Operation::Difference => '-',
            Operation::Quotient => '/',
        };
        write!(f, "{}{sign}", self.target)
    }
}

impl fmt::Display for Calcudoku {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.0.side(), self.0)
    }
}

fn read_side(text: &str) -> Parsed<usize> {
    text::side(text, KIND.name, 2..=MAX_SIDE)
}

fn blank(words: &[&str]) -> Parsed<Arc<dyn Rules>> {
    let [size] = words else {
        refuse!("begin with the side alone, as in `calcudoku 6`");
    };
    let square = size
        .split_once('x')
        .filter(|(width, height)| width == height);
    let side = read_side(square.map_or(size, |(side, _)| side))?;
    Ok(Arc::new(Calcudoku(Cages::none(side))))
}

fn import(text: &str) -> Option<Parsed<Puzzle>> {
    let (parameters, description) = tatham::split(text)?;
    // `m` only tells Keen's generator to use nothing but products.
    let ((side, None), "" | "m") = (parameters.size, parameters.flags) else {
        return None;
    };
    // A numbered line such as `12:003020600…` is not an ID.
    let is_wall = |mark: char| mark == '_' || mark.is_ascii_lowercase();
    let (walls, clues) = description.split_once(',')?;
    (walls.starts_with(is_wall) && !clues.starts_with(|mark: char| mark.is_ascii_digit()))
        .then(|| read_keen(read_side(side)?, walls, clues))
}

/// Keen's `N:walls,clues`.
fn read_keen(side: usize, walls: &str, clues: &str) -> Parsed<Puzzle> {
    let regions = tatham::regions(walls, side)?;
    let clues: Vec<_> = tatham::marks(clues).collect();
    if clues.len() != regions.len() {
        let (clues, cages) = (clues.len(), regions.len());
        refuse!("wrong number of clues: the walls make {cages} cages, but there are {clues} clues");
    }
    let cages = regions
        .into_iter()
        .zip(clues)
        .map(|(cells, (letter, target))| {
            let operation = match letter {
                'a' => Operation::Sum,
                'm' => Operation::Product,
                's' => Operation::Difference,
                'd' => Operation::Quotient,
                _ => refuse!("{letter:?} is not an operation of a Keen ID; they are a, s, m and d"),
            };
            let clue = Clue::read(target, operation, &cells, side)?;
            Ok(Cage { clue, cells })
        });
    let rules = Calcudoku(Cages::new(side, cages.collect::<Parsed<_>>()?)?);
    Ok(KIND.variant(Arc::new(rules), &vec![0; side * side]).into())
}
