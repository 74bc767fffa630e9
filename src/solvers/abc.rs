//! The artificial bee colony of Pacurib, Seno and Yusiong (2009), on the box form.
//!
//! J. Pacurib, G. Seno and J. Yusiong, *Solving Sudoku puzzles using improved artificial bee
//! colony algorithm* (2009).
//!
//! ```text
//! give each employed bee a random grid
//! each cycle:
//!     each employed bee moves its grid once
//!     each grid gets onlookers in proportion to 1 / (1 + fitness), and each moves it once
//!     each scout's random grid replaces the worst grid, if it is better
//!
//! to move grid x: take another grid k and a free cell j
//!     the new digit is x[j] + U(0, 1) · |x[j] − k[j]|, wrapped round if it passes the side
//!     swap that digit into j from its place in the box, and keep the better grid
//! ```

use crate::puzzle::{BoxShape, Puzzle};
use crate::search::operators::population::{self, Individual};
use crate::search::{Group, Parameters, SAMPLING, Shape, Solver, Stop, Trial};

pub(super) struct BeeColony {
    employed: usize,
    onlookers: usize,
    scouts: usize,
    cycles: usize,
}

impl Solver for BeeColony {
    const NAME: &str = "abc";
    const ABOUT: &str = "The artificial bee colony of Pacurib, Seno and Yusiong";
    const FAMILY: &str = SAMPLING;

    fn configure(parameters: &mut Parameters) -> Self {
        let bees = 0..=1_000_000;
        Self {
            employed: population::size(parameters.tuned(2.0..=300.0), 100, 2),
            onlookers: parameters.tuned(0.0..=600.0).whole(
                "onlookers",
                200,
                bees.clone(),
                "Further moves in a cycle, shared among the grids by their quality",
            ),
            scouts: parameters.tuned(0.0..=30.0).whole(
                "scouts",
                10,
                bees,
                "Random grids in a cycle, each of which may replace the worst",
            ),
            cycles: population::max_iterations(parameters, 100_000),
        }
    }

    fn search<S: Shape>(&self, trial: &mut Trial<S>) -> Result<(), Stop> {
        let mut grids = (0..self.employed)
            .map(|_| Individual::random(trial))
            .collect::<Result<Vec<_>, _>>()?;
        let moves = Moves::new(trial);
        for _ in 0..self.cycles {
            population::observe(trial, &grids, None);
            for employed in 0..grids.len() {
                moves.make(employed, &mut grids, trial)?;
            }
            for watched in share_out(self.onlookers, population::fitnesses(&grids)) {
                moves.make(watched, &mut grids, trial)?;
            }
            for _ in 0..self.scouts {
                let ((cells, fitness), worst) = (trial.random_grid()?, population::worst(&grids));
                grids[worst].keep_better(cells.as_ref(), fitness);
            }
            trial.next_iteration();
        }
        Ok(())
    }

    fn takes(&self, _: &Puzzle) -> bool {
        true
    }

    fn memory(&self, shape: BoxShape) -> u64 {
        population::memory(self.employed, 1, shape)
    }
}

/// The grid that each onlooker goes to. The running total of the shares is rounded, rather than
/// each share, so that no onlooker is lost or gained.
fn share_out(onlookers: usize, fitnesses: impl Iterator<Item = u32> + Clone) -> Vec<usize> {
    let qualities = fitnesses.map(population::quality);
    let per_quality = onlookers as f64 / qualities.clone().sum::<f64>();
    let (mut watched, mut due) = (Vec::with_capacity(onlookers), 0.0);
    for (grid, quality) in qualities.enumerate() {
        due += quality * per_quality;
        watched.resize(due.round() as usize, grid);
    }
    watched
}

/// The digit that a move gives a cell, for a `step` from 0 to 1.
fn new_digit(own: u8, other: u8, step: f64, side: u8) -> u8 {
    let nearest = own + (step * f64::from(own.abs_diff(other)) + 0.5) as u8;
    if nearest > side {
        nearest % side + 1
    } else {
        nearest
    }
}

/// Where a bee can move.
struct Moves {
    boxes: Vec<Group>,
    /// Each free cell, and its box.
    free_cells: Vec<(usize, usize)>,
    side: u8,
}

impl Moves {
    fn new<S: Shape>(trial: &mut Trial<S>) -> Self {
        let boxes = trial.groups();
        let free_cells = (0..boxes.len())
            .flat_map(|index| boxes[index].cells.iter().map(move |&cell| (cell, index)))
            .collect();
        Self {
            boxes,
            free_cells,
            side: trial.shape().digits() as u8,
        }
    }

    /// Moves one of the grids, unless that makes it worse. One evaluation.
    fn make<S: Shape>(
        &self,
        moved: usize,
        grids: &mut [Individual<S>],
        trial: &mut Trial<S>,
    ) -> Result<(), Stop> {
        let rng = trial.rng();
        let other = rng.other_than(moved, grids.len());
        let (cell, its_box) = self.free_cells[rng.below(self.free_cells.len())];
        let [own, other] = [moved, other].map(|grid| grids[grid].cells.as_ref()[cell]);
        let digit = new_digit(own, other, rng.unit(), self.side);

        let Individual { cells, fitness } = &mut grids[moved];
        let cells = cells.as_mut();
        // No free cell holds a digit that is given in the box, and then nothing changes.
        let holding = |holder, &free: &usize| if cells[free] == digit { free } else { holder };
        let holder = self.boxes[its_box].cells.iter().fold(cell, holding);
        cells.swap(cell, holder);
        match trial.evaluate(cells)? {
            worse if worse > *fitness => cells.swap(cell, holder),
            no_worse => *fitness = no_worse,
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_digit_follows_the_published_formula() {
        for (own, other, step, digit) in [
            (4, 4, 0.9, 4),
            (2, 8, 0.5, 5),
            (6, 2, 0.6, 8),
            (6, 2, 0.7, 9),
            // 10 and 17, modulo 9, plus 1.
            (6, 2, 0.9, 2),
            (9, 1, 0.99, 9),
        ] {
            assert_eq!(
                new_digit(own, other, step, 9),
                digit,
                "{own} {other} {step}"
            );
        }
    }

    #[test]
    fn onlookers_are_shared_in_proportion_to_quality() {
        // The qualities are 1/2, 1/4 and 1/8.
        assert_eq!(share_out(7, [1, 3, 7].into_iter()), [0, 0, 0, 0, 1, 1, 2]);
        for onlookers in 0..50 {
            assert_eq!(share_out(onlookers, 1..30).len(), onlookers);
        }
    }
}
