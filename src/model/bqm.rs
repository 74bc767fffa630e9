//! The puzzle as a QUBO: a penalty for each rule, in the placements alone.
//!
//! No penalty is ever negative, and each is 0 just when its rule holds. The linear model is not
//! used for this, since its helpers and inequalities would need more variables.

use std::io::{self, Write};

use itertools::{Itertools, iproduct};
use serde::Serialize;

use super::contents::{divide_out, primes};
use super::linear::Model;
use crate::puzzle::{Condition, Constraint, Puzzle};

/// These take about 320 MB while they are gathered. An empty 49×49 grid has half as many.
const MAX_PRODUCTS: usize = 20_000_000;

/// What dimod's `BinaryQuadraticModel.from_serializable` reads.
#[derive(Serialize)]
#[serde(tag = "type")]
struct BinaryQuadraticModel {
    version: serde_json::Value,
    use_bytes: bool,
    variable_type: &'static str,
    variable_labels: Vec<String>,
    offset: f64,
    linear_biases: Vec<f64>,
    quadratic_biases: Vec<f64>,
    quadratic_head: Vec<u32>,
    quadratic_tail: Vec<u32>,
}

struct Energy<'a> {
    model: &'a Model,
    offset: f64,
    linear: Vec<f64>,
    products: Vec<([u32; 2], f64)>,
}

/// `labels` names the placements of `model`.
pub(super) fn write(
    puzzle: &Puzzle,
    model: &Model,
    labels: Vec<String>,
    out: &mut impl Write,
) -> io::Result<()> {
    let mut energy = Energy {
        model,
        offset: 0.0,
        linear: vec![0.0; labels.len()],
        products: Vec::new(),
    };
    for cell in 0..model.extent.cells() {
        energy.equate(&[cell], |_, _| 1.0, 1.0)?;
    }
    for constraint in puzzle.structure().constraints() {
        if *constraint.condition() == Condition::Differ {
            return Err(refusal(format!(
                "a {} puzzle whose lines must differ has no QUBO in its cells alone; export it as lp, mps or dimacs",
                puzzle.kind()
            )));
        }
        energy.penalise(&constraint)?;
    }

    energy.products.sort_unstable_by_key(|product| product.0);
    let runs = energy.products.chunk_by(|one, other| one.0 == other.0);
    let merged = runs.map(|alike| {
        let ([head, tail], biases) = (alike[0].0, alike.iter().map(|product| product.1));
        (biases.sum::<f64>(), head, tail)
    });
    let (quadratic_biases, quadratic_head, quadratic_tail) = merged.multiunzip();
    let file = BinaryQuadraticModel {
        version: serde_json::json!({ "bqm_schema": "3.0.0" }),
        use_bytes: false,
        variable_type: "BINARY",
        variable_labels: labels,
        offset: energy.offset,
        linear_biases: energy.linear,
        quadratic_biases,
        quadratic_head,
        quadratic_tail,
    };
    serde_json::to_writer(&mut *out, &file)?;
    writeln!(out)
}

fn refusal(reason: String) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, reason)
}

impl Energy<'_> {
    fn penalise(&mut self, constraint: &Constraint) -> io::Result<()> {
        let (cells, digits) = (constraint.cells(), self.model.extent.digits);
        let is = |wanted: u8| move |_, digit: u8| f64::from(digit == wanted);
        if constraint.is_unit(digits) {
            return (1..=digits).try_for_each(|digit| self.equate(cells, is(digit), 1.0));
        }
        if constraint.is_distinct() {
            self.forbid(cells, |one, other| one == other)?;
        }
        let lacks = |set: u128, digit: u8| set >> (digit - 1) & 1 == 0;
        match constraint.condition() {
            Condition::Distinct | Condition::Differ => Ok(()),
            Condition::Allowed(set) => {
                self.equate(cells, |_, digit| lacks(*set, digit).into(), 0.0)
            }
            Condition::Run => self.forbid(cells, |one, other| {
                usize::from(one.abs_diff(other)) >= cells.len()
            }),
            Condition::Pair(table) => self.forbid(cells, |one, other| {
                lacks(table[usize::from(one) - 1], other)
            }),
            Condition::Sum { weights, total, .. } => {
                let weight = |place: usize, digit: u8| weights[place] as f64 * f64::from(digit);
                self.equate(cells, weight, *total as f64)
            }
            // A product is a sum of exponents for each prime.
            &Condition::Product(mut target) => {
                for prime in primes(digits) {
                    let exponent = |_, digit: u8| divide_out(&mut digit.into(), prime).into();
                    self.equate(cells, exponent, divide_out(&mut target, prime).into())?;
                }
                self.offset += f64::from(target != 1);
                Ok(())
            }
            Condition::Balanced => {
                // Three cells hold one or two of a digit just when (count − 1.5)² is its least, ¼.
                for three in cells.windows(3) {
                    self.equate(three, is(2), 1.5)?;
                    self.offset -= 0.25;
                }
                self.equate(cells, is(2), (cells.len() / 2) as f64)
            }
        }
    }

    /// Adds the square of how far the weights of the cells' digits, by their places, miss `target`.
    fn equate(
        &mut self,
        cells: &[usize],
        weight: impl Fn(usize, u8) -> f64,
        target: f64,
    ) -> io::Result<()> {
        let mut terms = Vec::new();
        for (place, &cell) in cells.iter().enumerate() {
            let choices = self.choices(cell);
            terms.extend(choices.map(|(digit, variable)| (variable, weight(place, digit))));
        }
        terms.retain(|term| term.1 != 0.0);
        self.offset += target * target;
        for &(variable, weight) in &terms {
            self.linear[variable as usize] += weight * (weight - 2.0 * target);
        }
        (terms.iter().tuple_combinations())
            .try_for_each(|(one, other)| self.add([one.0, other.0], 2.0 * one.1 * other.1))
    }

    /// Adds one for each two of the cells whose digits, the earlier cell's first, are barred.
    fn forbid(&mut self, cells: &[usize], is_barred: impl Fn(u8, u8) -> bool) -> io::Result<()> {
        for (&first, &second) in cells.iter().tuple_combinations() {
            for (one, other) in iproduct!(self.choices(first), self.choices(second).collect_vec()) {
                if is_barred(one.0, other.0) {
                    self.add([one.1, other.1], 1.0)?;
                }
            }
        }
        Ok(())
    }

    fn choices(&self, cell: usize) -> impl Iterator<Item = (u8, u32)> + use<> {
        (self.model.choices(cell)).map(|(digit, literal)| (digit, literal.variable() as u32))
    }

    fn add(&mut self, [one, other]: [u32; 2], bias: f64) -> io::Result<()> {
        if self.products.len() == MAX_PRODUCTS {
            let millions = MAX_PRODUCTS / 1_000_000;
            return Err(refusal(format!(
                "the QUBO of this puzzle would have over {millions} million quadratic terms; export it as lp or mps"
            )));
        }
        self.products.push(([one.min(other), one.max(other)], bias));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::Meter;
    use crate::model::{Format, export, solve_sat};
    use crate::puzzle::Sudoku;
    use crate::rng::Rng;
    use crate::search::testing::{EASY, random_mix, variants};

    #[derive(serde::Deserialize)]
    struct File {
        variable_labels: Vec<String>,
        offset: f64,
        linear_biases: Vec<f64>,
        quadratic_biases: Vec<f64>,
        quadratic_head: Vec<usize>,
        quadratic_tail: Vec<usize>,
    }

    impl File {
        fn of(puzzle: &Puzzle) -> io::Result<Self> {
            let mut text = Vec::new();
            export(puzzle, Format::Bqm, &mut text)?;
            Ok(serde_json::from_slice(&text)?)
        }

        fn placements(&self, puzzle: &Puzzle, grid: &[u8]) -> Vec<bool> {
            let extent = puzzle.extent();
            let is_made = |label: &String| {
                let numbers = label
                    .split('_')
                    .skip(1)
                    .map(|number| number.parse::<usize>().unwrap());
                let (row, column, digit) = numbers.collect_tuple().unwrap();
                usize::from(extent.label(grid[(row - 1) * extent.width + column - 1])) == digit
            };
            self.variable_labels.iter().map(is_made).collect()
        }

        fn energy(&self, set: &[bool]) -> f64 {
            let linear = self
                .linear_biases
                .iter()
                .zip(set)
                .map(|(bias, &on)| bias * f64::from(on));
            let pairs = self.quadratic_head.iter().zip(&self.quadratic_tail);
            let quadratic = (self.quadratic_biases.iter().zip(pairs))
                .map(|(bias, (&head, &tail))| bias * f64::from(set[head] && set[tail]));
            self.offset + linear.chain(quadratic).sum::<f64>()
        }
    }

    #[test]
    fn the_energy_is_zero_on_solutions_and_at_least_one_elsewhere() {
        let (mut rng, mut refused) = (Rng::new(1), 0);
        let mut puzzles = variants();
        puzzles.push(EASY.parse::<Sudoku>().unwrap().into());
        puzzles.extend((0..40).map(|_| random_mix(4, &mut rng)));
        for puzzle in puzzles {
            let file = match File::of(&puzzle) {
                Ok(file) => file,
                Err(refusal) => {
                    assert!(
                        refusal.to_string().contains(puzzle.kind()) && puzzle.extent().lowest == 0
                    );
                    refused += 1;
                    continue;
                }
            };
            let Some(solution) = solve_sat(&puzzle, &mut Meter::unlimited()).unwrap() else {
                continue;
            };
            let mut set = file.placements(&puzzle, solution.cells());
            assert_eq!(file.energy(&set), 0.0, "{}", puzzle.line());
            for _ in 0..20 {
                let flipped = rng.below(set.len());
                set[flipped] ^= true;
                assert!(file.energy(&set) >= 1.0, "{}", puzzle.line());
                set[flipped] ^= true;
            }
        }
        assert!(refused > 0);
    }

    /// Only the added rules can tell these grids apart, since each is a Latin square.
    #[test]
    fn of_all_full_grids_just_the_solutions_have_no_energy() {
        let rows = (1..=4u8).permutations(4).permutations(4);
        let is_latin = |rows: &Vec<Vec<u8>>| {
            (0..4).all(|column| rows.iter().map(|row| row[column]).all_unique())
        };
        let squares: Vec<_> = rows.filter(is_latin).map(|rows| rows.concat()).collect();
        let mut rng = Rng::new(2);
        let puzzles = (0..40).map(|_| random_mix(4, &mut rng));
        for puzzle in puzzles.filter(|puzzle| puzzle.extent().digits == 4) {
            let file = File::of(&puzzle).unwrap();
            for square in &squares {
                let is_solution = puzzle.is_solved_by(&puzzle.givens().with_cells(square));
                let energy = file.energy(&file.placements(&puzzle, square));
                assert!(
                    if is_solution {
                        energy == 0.0
                    } else {
                        energy >= 1.0
                    },
                    "{}",
                    puzzle.line()
                );
            }
        }
    }

    #[test]
    fn a_takuzu_has_as_many_grids_without_energy_as_solutions() {
        let puzzle = Puzzle::Variant("takuzu 4 repeats; ..../..../..../....".parse().unwrap());
        let file = File::of(&puzzle).unwrap();
        let halves = [1, 1, 2, 2].into_iter().permutations(4).unique();
        let grids = std::iter::repeat_n(halves, 4).multi_cartesian_product();
        let energies = grids.map(|rows| file.energy(&file.placements(&puzzle, &rows.concat())));
        // There are 90 binary matrices of side 4 with two ones in each row and column.
        assert_eq!(energies.filter(|&energy| energy < 1.0).count(), 90);
    }
}
