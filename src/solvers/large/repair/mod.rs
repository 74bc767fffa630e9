//! A greedy start, repaired one cell at a time: the method for sparse grids.
//!
//! ```text
//! put every open cell on the agenda
//! repeat:
//!     take the cell of the agenda whose best move ranks first
//!     give it a digit that clashes least and is not tabu
//!     make the digit that it left tabu for that cell, for a while
//!     put the cells that it now clashes with on the agenda, and drop those that no longer clash
//!     start afresh if the best grid is far older than the search was when it found it
//! ```
//!
//! Where `tabu` keeps the cost of every candidate up to date, this keeps only the set of digits
//! in each unit. A move therefore takes the same time at any side.

mod agenda;
mod filling;

use std::collections::VecDeque;

use fearless_simd::{Level, dispatch};

use crate::puzzle::{Sudoku, Word};
use crate::rng::Rng;
use crate::search::{Observation, Parameters, Shape, Solver, Stop, Trial};
use agenda::{Agenda, Rank};
use filling::Filling;

/// Scoring a new best grid takes as long as many moves, so not every move is an evaluation.
const MOVES_PER_EVALUATION: u64 = 64;
/// Now and then the last few clashes get into a trap. A search starts afresh at this many times
/// the moves that its best grid took, so getting back to such a grid costs little.
const PATIENCE: u64 = 16;

pub(super) struct Repair {
    tenure: usize,
    tenure_per_clash: f64,
    mixing: f64,
}

impl Solver for Repair {
    const NAME: &str = "repair";
    const ABOUT: &str = "A greedy start repaired by tabu moves on sets of digits, for sparse grids";
    const REVISION: u32 = 2;

    fn configure(parameters: &mut Parameters) -> Self {
        Self {
            tenure: parameters.tuned(1.0..=40.0).whole(
                "tenure",
                6,
                1..=10_000,
                "A digit that a cell leaves is tabu for a random number of moves up to this",
            ),
            tenure_per_clash: parameters.tuned(0.0..=1.5).real(
                "tenure_per_clash",
                0.42,
                0.0..=100.0,
                "Moves added to the tenure for each clashing cell",
            ),
            mixing: parameters.tuned(0.0..=1.0).real(
                "mixing",
                0.08,
                0.0..=1.0,
                "Chance that a sideways move is drawn from all clashing cells, not only the worst",
            ),
        }
    }

    fn search<S: Shape>(&self, trial: &mut Trial<S>) -> Result<(), Stop> {
        let sudoku = super::candidates::fill_singles(trial)?;
        self.run(trial, &sudoku, u64::MAX)
    }
}

impl Repair {
    /// Makes about this many moves on a puzzle that has no singles left.
    pub fn run<S: Shape>(
        &self,
        trial: &mut Trial<S>,
        sudoku: &Sudoku,
        moves: u64,
    ) -> Result<(), Stop> {
        match sudoku.shape().side() < u64::BITS as usize {
            true => self.run_on::<S, u64>(trial, sudoku, moves),
            false => self.run_on::<S, u128>(trial, sudoku, moves),
        }
    }

    fn run_on<S: Shape, W: Word>(
        &self,
        trial: &mut Trial<S>,
        sudoku: &Sudoku,
        moves: u64,
    ) -> Result<(), Stop> {
        let mut search = Repairing::<W>::new(sudoku);
        let (mut best, mut give_up_at) = (u32::MAX, u64::MAX);
        for _ in 0..moves.div_ceil(MOVES_PER_EVALUATION) {
            if search.moves >= give_up_at {
                (search, best) = (Repairing::new(sudoku), u32::MAX);
                trial.next_restart();
            }
            search.advance(self, trial.rng());
            let (cells, fitness) = (search.filling.cells(), search.filling.fitness());
            if fitness < best {
                (best, give_up_at) = (fitness, PATIENCE * search.moves);
            }
            trial.next_iteration();
            trial.evaluate_known(fitness, cells)?;
            trial.observe_grid(cells, || Observation::new(fitness));
        }
        Ok(())
    }
}

/// The state of one search. In a set of digits, bit `d` stands for digit `d`.
struct Repairing<W> {
    side: usize,
    filling: Filling<W>,
    agenda: Agenda<W>,
    candidates: Vec<W>,
    /// For each cell, its candidates that it does not hold and that are not tabu.
    allowed: Vec<W>,
    /// The tabu digits, oldest first. None is released before those ahead of it.
    tabus: VecDeque<Tabu>,
    moves: u64,
}

struct Tabu {
    until: u64,
    cell: usize,
    digit: u8,
}

impl<W: Word> Repairing<W> {
    fn new(sudoku: &Sudoku) -> Self {
        let candidates: Vec<W> = sudoku
            .candidates()
            .iter()
            .map(|set| W::narrow(set << 1))
            .collect();
        let filling = Filling::new(sudoku);
        Self {
            side: sudoku.shape().side(),
            agenda: Agenda::new(sudoku),
            filling,
            allowed: candidates.clone(),
            candidates,
            tabus: VecDeque::new(),
            moves: 0,
        }
    }

    /// Makes the moves of one evaluation, or fewer if they solve the puzzle.
    fn advance(&mut self, repair: &Repair, rng: &mut Rng) {
        // This compiles the moves again for newer CPUs, which count and find bits faster.
        dispatch!(Level::new(), _ => self.make_moves(repair, rng));
    }

    #[inline(always)]
    fn make_moves(&mut self, repair: &Repair, rng: &mut Rng) {
        for _ in 0..MOVES_PER_EVALUATION {
            if self.filling.fitness() == 0 {
                return;
            }
            self.moves += 1;
            self.review();
            let mixes = f64::from(rng.next_u32()) < repair.mixing * f64::from(u32::MAX);
            if let Some((cell, digits)) = self.agenda.choose(mixes, rng) {
                let digit = digits.first_from(1 + rng.below(self.side)) as u8;
                let per_clash = repair.tenure_per_clash * self.agenda.len() as f64;
                self.put(
                    cell,
                    digit,
                    1 + rng.below(repair.tenure) + per_clash as usize,
                );
            }
            self.release_tabus();
        }
    }

    /// Finds the best move of each cell that the last move may have affected.
    #[inline(always)]
    fn review(&mut self) {
        let filling = &self.filling;
        self.agenda.review(
            filling,
            #[inline(always)]
            |cell| {
                let clashes = filling.clashes(cell);
                if clashes == Some(0) {
                    return None;
                }
                let [none, one, two] = filling.digits_by_clashes(cell);
                let allowed = self.allowed[cell];
                // A digit that clashes with nothing may be taken even if it is tabu.
                let options = [
                    self.candidates[cell] & none,
                    allowed & one,
                    allowed & two,
                    allowed,
                ];
                let fewest = usize::from(options[0].is_empty())
                    + usize::from((options[0] | options[1]).is_empty())
                    + usize::from((options[0] | options[2]).is_empty());
                let digits = options[fewest];
                let rank = if digits.is_empty() {
                    Rank::Stuck
                } else {
                    Rank::of(clashes, fewest)
                };
                Some((rank, digits))
            },
        );
    }

    #[inline(always)]
    fn put(&mut self, cell: usize, digit: u8, tenure: usize) {
        let left = self.filling.put(cell, digit, |peer| self.agenda.add(peer));
        self.agenda.touch_units(self.filling.units(cell));
        self.allowed[cell] &= !W::only(digit.into());
        if left != 0 {
            self.tabus.push_back(Tabu {
                until: self.moves + tenure as u64,
                cell,
                digit: left,
            });
        }
    }

    #[inline(always)]
    fn release_tabus(&mut self) {
        while let Some(Tabu { cell, digit, .. }) =
            self.tabus.pop_front_if(|tabu| tabu.until <= self.moves)
        {
            if self.filling.cells()[cell] != digit {
                self.allowed[cell] |= W::only(digit.into());
                self.agenda.touch(cell);
            }
        }
    }
}
