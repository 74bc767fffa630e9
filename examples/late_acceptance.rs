//! Late-acceptance hill climbing, added to the bench from outside. It gets every command:
//! `cargo run --release --example late_acceptance -- solvers late`

use sudoku_bench::search::{Observation, Parameters, SAMPLING, Shape, Solver, Stop, Trial};
use sudoku_bench::{cli, puzzle::Puzzle, solvers::Registry};

struct LateAcceptance {
    history: usize,
}

impl Solver for LateAcceptance {
    const NAME: &str = "late";
    const ABOUT: &str = "Takes a swap that is no worse than now, or than some steps ago";
    const FAMILY: &str = SAMPLING;

    fn configure(parameters: &mut Parameters) -> Self {
        let history = parameters.whole("history", 100, 1..=1_000_000, "Steps to look back");
        Self { history }
    }

    // It moves and scores only through the trial, so every kind of puzzle suits it.
    fn takes(&self, _: &Puzzle) -> bool {
        true
    }

    fn search<S: Shape>(&self, trial: &mut Trial<S>) -> Result<(), Stop> {
        loop {
            let mut state = trial.random_state()?;
            let mut past = vec![state.fitness(); self.history];
            // By then the history has levelled out, so it starts afresh.
            for step in 0..500 * self.history {
                trial.observe_grid(state.cells(), || Observation::new(state.fitness()));
                let (swap, _) = trial.propose();
                let change = trial.evaluate_swap(&state, swap)?;
                let then = &mut past[step % self.history];
                if change <= 0 || state.fitness().saturating_add_signed(change) <= *then {
                    state.apply(swap);
                }
                *then = state.fitness();
                trial.next_iteration();
            }
            trial.next_restart();
        }
    }
}

fn main() -> std::process::ExitCode {
    cli::main(&Registry::standard().with::<LateAcceptance>())
}
