//! The restarted estimation of distribution algorithm of Maire and Prissette (2012).
//!
//! S. Maire and C. Prissette, *A restarted estimation of distribution algorithm for solving
//! Sudoku puzzles* (2012).
//!
//! ```text
//! give each free cell a probability for each digit
//! each round, until every cell has a digit above the threshold:
//!     draw grids from the probabilities, and keep the best few
//!     probability = retention · probability + (1 − retention) · frequency among those kept
//! the result has the likeliest digit in each cell
//! partial restarts: for each valid unit of that result, fix it as givens and run again
//! ```

mod distribution;

use distribution::Distribution;

use crate::puzzle::{BoxShape, Sudoku};
use crate::search::operators::Truncation;
use crate::search::operators::population::{self, Individual};
use crate::search::{Parameters, SAMPLING, Shape, Solver, Stop, Trial};

pub(super) struct Estimation {
    population: usize,
    elite: usize,
    retention: f64,
    threshold: f64,
    candidates: bool,
    permutations: bool,
    restart_units: RestartUnits,
    settles: bool,
}

/// The units that partial restarts try in turn, numbered as by [`BoxShape::units_of`].
type RestartUnits = fn(BoxShape) -> Vec<usize>;

const RESTART_UNITS: [(&str, RestartUnits); 4] = [
    ("none", |_| Vec::new()),
    ("diagonal", diagonal_boxes),
    ("boxes", |shape| {
        (2 * shape.side()..3 * shape.side()).collect()
    }),
    ("units", |shape| (0..3 * shape.side()).collect()),
];

impl Solver for Estimation {
    const NAME: &str = "eda";
    const ABOUT: &str = "The estimation of distribution algorithm of Maire and Prissette";
    const FAMILY: &str = SAMPLING;
    const CONTROL: Option<&str> = Some("least certainty");

    fn configure(parameters: &mut Parameters) -> Self {
        let eda = Self {
            population: population::size(parameters.tuned(20.0..=500.0), 100, 1),
            elite: parameters.tuned(1.0..=50.0).whole(
                "elite",
                10,
                1..=1_000_000,
                "The best grids of a round, from which it learns",
            ),
            retention: parameters.tuned(0.0..=0.99).real(
                "retention",
                0.7,
                0.0..=1.0,
                "The weight of the old probabilities in the new ones",
            ),
            threshold: parameters.tuned(0.4..=0.95).real(
                "threshold",
                0.6,
                0.0..=1.0,
                "A run ends when every cell has a digit above this probability",
            ),
            candidates: parameters.flag(
                "candidates",
                true,
                "Whether a cell starts with only the digits that the givens allow",
            ),
            permutations: parameters.flag(
                "permutations",
                true,
                "Whether a drawn box holds each digit once",
            ),
            restart_units: parameters.tuned_options().choice(
                "partial_restart",
                &RESTART_UNITS,
                "The units of a failed result that are fixed in turn for another run",
            ),
            settles: parameters.flag(
                "settle",
                false,
                "Whether a run goes on to its end after drawing a solution, as in the paper",
            ),
        };
        if eda.elite > eda.population {
            let (elite, population) = (eda.elite, eda.population);
            let reason = format!("elite = {elite} is more than population = {population}");
            parameters.refuse("elite", format!("{reason}; lower elite"));
        }
        eda
    }

    fn search<S: Shape>(&self, trial: &mut Trial<S>) -> Result<(), Stop> {
        let sudoku = trial.sudoku().clone();
        let result = self.run(&sudoku, trial)?;
        for unit in (self.restart_units)(sudoku.shape()) {
            if let Some(fixed) = with_unit_fixed(&sudoku, unit, result.as_ref()) {
                trial.next_restart();
                self.run(&fixed, trial)?;
            }
        }
        Ok(())
    }

    fn memory(&self, shape: BoxShape) -> u64 {
        population::memory(self.population, 1, shape)
    }
}

impl Estimation {
    /// Runs rounds until the probabilities have settled, and gives the likeliest grid.
    fn run<S: Shape>(&self, sudoku: &Sudoku, trial: &mut Trial<S>) -> Result<S::Cells, Stop> {
        let mut distribution = Distribution::uniform(sudoku, self.candidates);
        let mut result = trial.shape().copy(sudoku.givens().cells());
        let unscored = Individual::<S> {
            cells: result.clone(),
            fitness: u32::MAX,
        };
        let mut grids = vec![unscored; self.population];
        let mut truncation = Truncation::default();
        while distribution.certainty() <= self.threshold {
            for grid in &mut grids {
                if self.permutations {
                    distribution.draw_boxes(grid.cells.as_mut(), trial.rng());
                } else {
                    distribution.draw_cells(grid.cells.as_mut(), trial.rng());
                }
                grid.fitness = match trial.evaluate(grid.cells.as_ref()) {
                    Err(Stop::Solved) if self.settles => 0,
                    scored => scored?,
                };
            }
            population::observe(trial, &grids, Some(distribution.certainty()));
            let elite = truncation.best(population::fitnesses(&grids), self.elite);
            let elite = elite.iter().map(|&index| grids[index].cells.as_ref());
            distribution.learn(elite, self.retention);
            trial.next_iteration();
        }
        distribution.write_likeliest(result.as_mut());
        trial.evaluate(result.as_ref())?;
        if trial.best_fitness() == 0 {
            return Err(Stop::Solved);
        }
        Ok(result)
    }
}

/// The boxes that share no band and no stack, from the top left.
fn diagonal_boxes(shape: BoxShape) -> Vec<usize> {
    (0..shape.rows().min(shape.columns()))
        .map(|step| 2 * shape.side() + shape.box_at(step * shape.rows(), step * shape.columns()))
        .collect()
}

/// The puzzle with one unit of `result` added to its givens, if no two of them then clash.
fn with_unit_fixed(sudoku: &Sudoku, unit: usize, result: &[u8]) -> Option<Sudoku> {
    let mut fixed = sudoku.clone();
    for cell in sudoku.shape().unit_cells(unit) {
        fixed.give(cell, result[cell]);
    }
    fixed.clash().is_none().then_some(fixed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_diagonal_boxes_are_the_first_fifth_and_ninth() {
        assert_eq!(diagonal_boxes(BoxShape::CLASSIC), [18, 22, 26]);
        assert_eq!(diagonal_boxes("2x3".parse().unwrap()), [12, 15]);
    }

    #[test]
    fn only_a_valid_unit_is_fixed() {
        let sudoku: Sudoku = "1.../..../..../...4".parse().unwrap();
        let result = [1, 2, 4, 3, 3, 3, 1, 2, 2, 1, 3, 4, 3, 2, 1, 4];
        let row = |row| with_unit_fixed(&sudoku, row, &result);
        assert_eq!(row(0), "1243/..../..../...4".parse().ok());
        // One repeats a digit, and the other puts a 4 above the given 4.
        assert_eq!([row(1), row(2)], [None, None]);
    }
}
