//! What `ratios.py` compares Python with: the command line, and a solver that only scores grids.

use sudoku_bench::search::{Parameters, Shape, Solver, Stop, Trial};
use sudoku_bench::{cli, solvers::Registry};

struct Scoring {
    grids: usize,
}

impl Solver for Scoring {
    const NAME: &str = "scoring";
    const ABOUT: &str = "Scores the same random grids again and again";

    fn configure(parameters: &mut Parameters) -> Self {
        let grids = parameters.whole("grids", 1000, 1..=1_000_000, "How many grids");
        Self { grids }
    }

    fn search<S: Shape>(&self, trial: &mut Trial<S>) -> Result<(), Stop> {
        let grids = (0..self.grids).map(|_| Ok(trial.random_grid()?.0));
        let grids = grids.collect::<Result<Vec<_>, Stop>>()?;
        loop {
            for grid in &grids {
                std::hint::black_box(trial.evaluate(grid.as_ref())?);
            }
        }
    }
}

fn main() -> std::process::ExitCode {
    cli::main(&Registry::standard().with::<Scoring>())
}
