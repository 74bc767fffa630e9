//! The worker's side.

use std::io::{self, BufRead, Write};

use itertools::Itertools;

use super::messages::{Job, Reply, SentOutcome, send};
use crate::harness::clocks;
use crate::harness::registry::Registry;
use crate::puzzle::Puzzle;

/// Runs the trials that [`Workers`](super::Workers) asks for, until `input` ends.
///
/// `input` and `output` are the process's standard streams, with the greeting already read.
/// `is_fit` is asked after each trial, and a worker that says no is replaced.
pub fn serve(
    registry: &Registry,
    input: impl BufRead,
    mut output: impl Write,
    is_fit: impl Fn() -> bool,
) -> io::Result<()> {
    let mut reply = |outcome| {
        let reply = Reply {
            outcome,
            cpu: clocks::of_process(),
            is_fit: is_fit(),
        };
        send(&mut output, &reply)
    };
    reply(None)?;
    for job in serde_json::Deserializer::from_reader(input).into_iter() {
        let job: Job = job?;
        let parameters = job.parameters.iter();
        let settings = parameters
            .map(|(key, value)| (&**key, &**value))
            .collect_vec();
        let solver = registry.configure(&job.solver, &settings);
        let [kind, boxes, grid, rules] = &job.puzzle;
        let puzzle = Puzzle::from_stored(kind, boxes, grid, rules).map_err(io::Error::other)?;
        let outcome = solver.map_err(io::Error::other)?.perform(&puzzle, job.task);
        reply(Some(SentOutcome::of(outcome)))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::num::NonZeroU64;

    use super::*;
    use crate::budget::Budget;
    use crate::harness::Task;
    use crate::search::testing::variants;
    use crate::search::{Logging, Outcome};

    #[test]
    fn a_served_trial_is_the_trial_that_would_run_here() {
        let (registry, budget) = (
            Registry::standard(),
            Budget::UNLIMITED.with_evaluations(300),
        );
        let logging = Logging {
            sample_every: NonZeroU64::new(50),
            ..Logging::TRACES
        };
        let timeless = |outcome: Outcome| {
            let trace: Vec<_> = outcome
                .trace
                .iter()
                .map(|point| (point.evaluations, point.best_fitness))
                .collect();
            (
                outcome.stop,
                outcome.grid,
                outcome.evaluations,
                outcome.iterations,
                outcome.samples,
                trace,
            )
        };
        for puzzle in variants() {
            let here = registry.configure("sa", &[("temperature", "0.7")]).unwrap();
            let (mut input, mut output) = (Vec::new(), Vec::new());
            let job = Job::new(&here, &puzzle, Task::new(u64::MAX, budget, logging));
            send(&mut input, &job).unwrap();
            serve(&registry, input.as_slice(), &mut output, || true).unwrap();

            let replies = serde_json::Deserializer::from_slice(&output).into_iter::<Reply>();
            let sent = replies.last().unwrap().unwrap().outcome.unwrap();
            assert_eq!(
                timeless(sent.read(&puzzle).unwrap()),
                timeless(here.run(&puzzle, u64::MAX, budget, logging))
            );
        }
    }
}
