//! What a program's output amounts to. The bench scores every grid itself.

use serde::Deserialize;

use super::process::{Ending, MAX_OUTPUT_BYTES, Transcript};
use crate::formats::last_grid;
use crate::puzzle::{Grid, Puzzle};
use crate::search::{Outcome, Scoring, Stop, TracePoint};
use crate::solvers::engine::bare_outcome;

/// A line by which a program tells how far it has come.
#[derive(Deserialize)]
struct Point {
    evaluations: f64,
    iterations: Option<f64>,
    grid: Option<serde_json::Value>,
}

pub(super) fn judge(puzzle: &Puzzle, transcript: &Transcript, keep_trace: bool) -> Outcome {
    let mut judge = Judge {
        puzzle,
        scoring: Scoring::new(puzzle),
        outcome: bare_outcome(puzzle, None, Stop::Finished, 1, None),
        has_grid: false,
    };
    judge.outcome.iterations = 0;
    let verdict = match transcript.ending {
        Ending::Flooded => Err(format!(
            "it printed more than {} MiB",
            MAX_OUTPUT_BYTES >> 20
        )),
        Ending::Exited(status) if !status.success() => Err(format!("it ended with {status}")),
        _ => judge.read(transcript),
    };
    let mut outcome = judge.outcome;
    (outcome.seconds, outcome.cpu_seconds) =
        (transcript.wall.as_secs_f64(), transcript.cpu.as_secs_f64());
    outcome.trace.retain(|_| keep_trace);
    outcome.stop = verdict.unwrap_or_else(|fault| {
        // Escape codes would reach the user's terminal.
        let errors = String::from_utf8_lossy(&transcript.errors)
            .replace(|c: char| c.is_control() && c != '\n', " ");
        outcome.fault = Some(match errors.trim() {
            "" => fault,
            errors => format!("{fault}. Its standard error ends:\n{errors}"),
        });
        Stop::Error
    });
    outcome
}

struct Judge<'a> {
    puzzle: &'a Puzzle,
    scoring: Scoring,
    outcome: Outcome,
    has_grid: bool,
}

impl Judge<'_> {
    fn read(&mut self, transcript: &Transcript) -> Result<Stop, String> {
        let output = &transcript.output;
        let (mut byte, mut after_last_grid) = (0, 0);
        for line in output.split_inclusive(|&byte| byte == b'\n') {
            byte += line.len();
            let is_object = line.trim_ascii_start().starts_with(b"{");
            let Some(Ok(point)) = is_object.then(|| serde_json::from_slice::<Point>(line)) else {
                continue;
            };
            self.outcome.evaluations = self.outcome.evaluations.max(point.evaluations as u64);
            self.outcome.iterations = self
                .outcome
                .iterations
                .max(point.iterations.unwrap_or(0.0) as u64);
            let Some(grid) = point.grid else { continue };
            let text = grid
                .as_str()
                .map_or_else(|| grid.to_string(), str::to_owned);
            let grid = last_grid(&text, self.puzzle)
                .ok_or("a line of its trace has no grid of the puzzle's size")?;
            self.offer(grid, transcript.time_of(byte - 1).as_secs_f64())?;
            after_last_grid = byte;
        }
        let answer = last_grid(
            &String::from_utf8_lossy(&output[after_last_grid..]),
            self.puzzle,
        );
        let is_false = answer.as_ref().is_some_and(|grid| {
            grid.filled() == grid.cells().len() && !self.puzzle.is_solved_by(grid)
        });
        answer
            .map(|grid| self.offer(grid, transcript.wall.as_secs_f64()))
            .transpose()?;
        match transcript.ending {
            _ if self.has_grid && self.outcome.best_fitness == 0 => Ok(Stop::Solved),
            Ending::OutOfTime => Ok(Stop::Seconds),
            _ if is_false => Err(
                "its answer is not a solution (a near miss belongs in a line {\"evaluations\": N, \"grid\": \"...\"})".to_owned(),
            ),
            _ if self.has_grid => Ok(Stop::Finished),
            _ => Err("it printed no grid of the puzzle's size".to_owned()),
        }
    }

    /// Keeps a grid if it is the best so far.
    fn offer(&mut self, grid: Grid, seconds: f64) -> Result<(), String> {
        if !grid.extends(self.puzzle.givens()) {
            return Err("its answer changed a given".to_owned());
        }
        let (outcome, fitness) = (&mut self.outcome, self.scoring.fitness(grid.cells()));
        self.has_grid = true;
        if fitness < outcome.best_fitness {
            let point = |evaluations, iterations, seconds, best_fitness| TracePoint {
                evaluations,
                iterations,
                seconds,
                best_fitness,
            };
            if outcome.trace.is_empty() {
                outcome.trace.push(point(1, 0, 0.0, outcome.best_fitness));
            }
            outcome
                .trace
                .pop_if(|last| last.evaluations == outcome.evaluations);
            outcome.trace.push(point(
                outcome.evaluations,
                outcome.iterations,
                seconds,
                fitness,
            ));
            (outcome.grid, outcome.best_fitness) = (grid, fitness);
        }
        Ok(())
    }
}
