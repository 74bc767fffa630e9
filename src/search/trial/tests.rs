//! Properties of moves and of inner searches, in every form and on every kind of puzzle.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::*;
use crate::search::operators::tests::PUZZLES;
use crate::search::testing::{pattern_puzzle, recount_any, unlimited_trial};
use crate::search::{AnyShape, Metropolis, Nine, Search, State, Swap};

fn trials() -> impl Iterator<Item = Trial<AnyShape>> {
    PUZZLES
        .iter()
        .cartesian_product(Form::NAMED)
        .map(|(puzzle, (_, form))| {
            unlimited_trial(AnyShape::of(puzzle), puzzle, 1)
                .in_form(form)
                .endless()
        })
}

fn assert_truthful<S: Shape>(trial: &mut Trial<S>, state: &State<S>) {
    trial.assert_in_form(state.cells());
    assert_eq!(state.fitness(), recount_any(trial.puzzle(), state.cells()));
    assert_eq!(state.fitness(), trial.faults(state).iter().sum::<u32>());
    assert_eq!(state.fitness() == 0, trial.conflicts(state).is_empty());
}

#[test]
fn the_swaps_are_the_pairs_of_free_cells_of_each_group() {
    for mut trial in trials() {
        let (groups, cells) = (trial.groups(), trial.shape().cells());
        let pairs = groups
            .iter()
            .flat_map(|group| group.cells.iter().copied().array_combinations());
        let pairs: BTreeSet<[usize; 2]> = pairs.map(|[a, b]| [a.min(b), a.max(b)]).collect();
        assert!(
            trial
                .swaps()
                .into_iter()
                .map(Swap::cells)
                .sorted()
                .eq(pairs.iter().copied())
        );

        let some: Vec<_> = (0..12).map(|_| trial.rng().below(cells)).collect();
        let touching = pairs
            .iter()
            .filter(|pair| pair.iter().any(|cell| some.contains(cell)));
        assert!(
            trial
                .swaps_around(&some)
                .into_iter()
                .map(Swap::cells)
                .sorted()
                .eq(touching.copied())
        );

        for (first, second) in some.into_iter().cartesian_product(0..=cells) {
            let is_allowed = pairs.contains(&[first.min(second), first.max(second)]);
            assert_eq!(trial.swap(first, second).is_ok(), is_allowed);
        }
    }
}

#[test]
fn a_refused_swap_names_those_that_are_allowed() {
    let puzzle = "1.../..1./2.../...1".parse::<Sudoku>().unwrap().into();
    let mut trial = unlimited_trial(AnyShape::of(&puzzle), &puzzle, 1);
    for (cells, advice) in [
        (
            [1, 2],
            "cell 1 can swap with 4, 5, and cell 2 can swap with 3, 7",
        ),
        (
            [0, 1],
            "cell 0 holds a given, and cell 1 can swap with 4, 5",
        ),
        ([4, 4], "but cell 4 can swap with 1, 5"),
        (
            [1, 16],
            "cell 16 is outside the grid, whose cells are 0 to 15",
        ),
    ] {
        let message = trial.swap(cells[0], cells[1]).unwrap_err().to_string();
        assert!(message.ends_with(advice), "{message}");
    }
}

#[test]
fn a_batch_scores_each_swap_as_a_recount_does_and_pays_once_for_each() {
    fn check<S: Shape>(mut trial: Trial<S>) {
        let (state, swaps) = (trial.random_state().unwrap(), trial.swaps());
        let changes = trial.evaluate_swaps(&state, &swaps).unwrap();
        assert_eq!(trial.evaluations(), 1 + swaps.len() as u64);
        let least = changes.iter().fold(0, |least, &change| change.min(least));
        assert_eq!(
            trial.best_fitness(),
            state.fitness().wrapping_add_signed(least)
        );
        for (swap, change) in swaps.into_iter().zip(changes).step_by(3) {
            assert_eq!(trial.evaluate_swap(&state, swap), Ok(change));
            let mut cells = state.cells().to_vec();
            swap.apply_to(&mut cells);
            assert_eq!(
                recount_any(trial.puzzle(), &cells),
                state.fitness().wrapping_add_signed(change)
            );
        }
    }
    trials().for_each(check);
    check(unlimited_trial(Nine, &PUZZLES[0], 1));
}

#[test]
fn a_child_is_in_the_form_and_costs_one_evaluation() {
    for mut trial in trials() {
        let [mother, father] = [(); 2].map(|()| trial.random_state().unwrap());
        let mut children = Vec::new();
        for name in [
            "uniform",
            "one-point",
            "bands-stacks",
            "pmx",
            "cycle",
            "one-cycle",
            "sorting",
        ] {
            let crossover: crate::search::operators::Crossover = name.parse().unwrap();
            if crossover.check(trial.puzzle(), trial.form()).is_ok() {
                children.push(trial.cross(&mother, &father, crossover).unwrap());
            }
        }
        for name in ["swap", "reshuffle"] {
            children.push(trial.mutate(&mother, name.parse().unwrap(), 3).unwrap());
        }
        assert_eq!(trial.evaluations(), 2 + children.len() as u64);
        children
            .iter()
            .for_each(|child| assert_truthful(&mut trial, child));
    }
}

/// Walks at this temperature for ever.
struct Walk(f64);

impl Search for Walk {
    fn search<S: Shape>(&self, trial: &mut Trial<S>) -> Result<(), Stop> {
        let mut state = trial.random_state()?;
        trial
            .walk(&mut state, &Metropolis::at(self.0), usize::MAX, None)
            .map(drop)
    }
}

/// Improves its start in short walks, one after another.
struct Nested;

impl Search for Nested {
    fn search<S: Shape>(&self, trial: &mut Trial<S>) -> Result<(), Stop> {
        let mut state = trial.random_state()?;
        loop {
            state = trial.improve(&state, &Walk(0.4), 30)?;
        }
    }
}

#[test]
fn improving_gives_the_best_state_met_even_when_the_trial_has_seen_better() {
    for mut trial in trials().filter(|trial| trial.free_cells() > 20) {
        let first = trial.random_state().unwrap();
        trial.improve(&first, &Walk(0.4), 2000).unwrap();
        let (before, mut twin) = (trial.evaluations(), first.clone());
        let rng = trial.rng.clone();
        let improved = trial.improve(&first, &Walk(2.0), 50).unwrap();
        assert_truthful(&mut trial, &improved);
        assert!(trial.evaluations() == before + 50 || improved.fitness() == 0);
        assert_eq!(trial.iterations, 0);

        trial.rng = rng;
        let lowest = trial.walk(&mut twin, &Metropolis::at(2.0), 50, None);
        assert_eq!(lowest, Ok(improved.fitness()));

        let nested = trial.improve(&first, &Nested, 100).unwrap();
        assert_truthful(&mut trial, &nested);
        assert!(nested.fitness() < first.fitness());
    }
}

#[test]
fn an_inner_search_spends_the_callers_budget_and_writes_its_trace() {
    let puzzle = pattern_puzzle(Nine.boxes(), 30, 1).into();
    let mut trial = unlimited_trial(Nine, &puzzle, 1);
    trial.logging.traces = true;
    trial.meter.allow(101);
    let state = trial.random_state().unwrap();
    let improved = trial.improve(&state, &Walk(0.4), 60).unwrap();
    assert_eq!(trial.remaining(), Some(40));
    assert_eq!(trial.trace.last().unwrap().best_fitness, improved.fitness());
    let stop = trial.improve(&improved, &Walk(0.4), 60).err();
    assert_eq!((stop, trial.evaluations()), (Some(Stop::Evaluations), 101));
}

#[test]
fn charging_stays_within_the_budget_and_makes_the_count_the_solvers_word() {
    let mut trial = unlimited_trial(Nine, &PUZZLES[0], 1);
    trial.meter.allow(100);
    trial.random_state().unwrap();
    trial.record("depth", 1.0);
    trial.record("depth", 2.0);
    assert_eq!((trial.charge(60), trial.remaining()), (Ok(()), Some(39)));
    assert_eq!(trial.charge(u64::MAX), Err(Stop::Evaluations));
    let outcome = trial.finish(Stop::Evaluations);
    assert_eq!(
        (outcome.evaluations, outcome.counted),
        (100, Counted::Solver)
    );
    assert_eq!(outcome.metrics, [("depth".to_owned(), 2.0)].into());
}
