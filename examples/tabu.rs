//! Tabu search with weights on the rules: `examples/python/tabu.py` in Rust, with the same rows.

use sudoku_bench::search::{Parameters, SAMPLING, Shape, Solver, Stop, Trial};
use sudoku_bench::{cli, puzzle::Puzzle, solvers::Registry};

struct WeightedTabu {
    tenure: usize,
}

impl Solver for WeightedTabu {
    const NAME: &str = "weighted";
    const ABOUT: &str = "Takes the best swap of a clashing cell, by weights on the rules";
    const FAMILY: &str = SAMPLING;

    fn configure(parameters: &mut Parameters) -> Self {
        let tenure = parameters.whole("tenure", 5, 0..=1000, "Steps for which a swap is tabu");
        Self { tenure }
    }

    fn takes(&self, _: &Puzzle) -> bool {
        true
    }

    fn search<S: Shape>(&self, trial: &mut Trial<S>) -> Result<(), Stop> {
        let (mut state, mut recent) = (trial.random_state()?, Vec::new());
        let mut weights = vec![1; trial.faults(&state).len()];
        loop {
            let mut swaps = trial.swaps_around(&trial.conflicts(&state));
            swaps.retain(|swap| !recent.contains(swap));
            if swaps.is_empty() {
                swaps.push(trial.propose().0);
            }
            let changes = trial.evaluate_swaps(&state, &swaps)?;
            let least = changes.iter().copied().fold(i32::MAX, i32::min);
            // The weights choose among the swaps that are the best or nearly so.
            let mut best = (f64::INFINITY, swaps[0]);
            for (&swap, _) in swaps.iter().zip(changes).filter(|good| good.1 <= least + 1) {
                let mut after = state.clone();
                after.apply(swap);
                let faults = trial.faults(&after).into_iter().zip(&weights);
                let weighted: u32 = faults.map(|(faults, weight)| faults * weight).sum();
                let cost = f64::from(weighted) + trial.rng().unit();
                best = if cost < best.0 { (cost, swap) } else { best };
            }
            state.apply(best.1);
            recent.insert(0, best.1);
            recent.truncate(self.tenure);
            for (weight, faults) in weights.iter_mut().zip(trial.faults(&state)) {
                *weight += u32::from(least >= 0 && faults > 0);
            }
            trial.record("heaviest", weights.iter().copied().fold(0, u32::max).into());
            trial.next_iteration();
        }
    }
}

fn main() -> std::process::ExitCode {
    cli::main(&Registry::standard().with::<WeightedTabu>())
}
