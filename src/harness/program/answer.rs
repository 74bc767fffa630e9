//! What a program's output amounts to. The bench scores every grid itself.

use std::time::{Duration, Instant};

use serde::Deserialize;

use super::{InputForm, MAX_OUTPUT_BYTES};
use crate::formats::last_grid;
use crate::harness::engine::Task;
use crate::harness::outcomes::{close_trace, forget_grid, unseen};
use crate::harness::process::{Ending, Process};
use crate::model;
use crate::puzzle::{Grid, Puzzle};
use crate::search::{Counted, Outcome, Scoring, Stop};

/// A program that ends this far past its limit was not being watched, as when the bench is suspended.
const OVERRUN: Duration = Duration::from_millis(100);

/// A line by which a program tells how far it has come.
#[derive(Deserialize)]
struct ProgressLine {
    evaluations: Option<f64>,
    iterations: Option<f64>,
    grid: Option<serde_json::Value>,
    setup_seconds: Option<f64>,
}

impl ProgressLine {
    fn of(line: &[u8]) -> Option<Self> {
        line.trim_ascii_start().starts_with(b"{").then_some(())?;
        let progress: Self = serde_json::from_slice(line).ok()?;
        progress
            .evaluations
            .or(progress.setup_seconds)
            .map(|_| progress)
    }
}

/// Reads a program's lines as they come.
pub(super) struct Judge<'a> {
    puzzle: &'a Puzzle,
    task: Task<'a>,
    input: InputForm,
    scoring: Scoring,
    started: Instant,
    outcome: Outcome,
    has_grid: bool,
    /// What it has printed since the last line of progress with a grid.
    rest: Vec<u8>,
}

impl<'a> Judge<'a> {
    pub fn new(puzzle: &'a Puzzle, task: Task<'a>, input: InputForm) -> Self {
        Self {
            puzzle,
            task,
            input,
            scoring: Scoring::new(puzzle),
            started: Instant::now(),
            outcome: unseen(puzzle),
            has_grid: false,
            rest: Vec::new(),
        }
    }

    /// Follows a program to its end. The flag says that an accident cut it short.
    pub fn follow(mut self, process: &mut Process) -> (Outcome, bool) {
        self.started = process.last_heard;
        let (mut verdict, is_accident) = loop {
            let line = match process.next_line(self.task.cancel) {
                Ok(line) => line,
                Err(ending) => break (self.conclude(ending, process), ending.is_accident()),
            };
            let Some(progress) = ProgressLine::of(line) else {
                self.rest.extend(line);
                continue;
            };
            if progress.grid.is_none() {
                self.rest.extend(line);
            }
            if let Some(verdict) = self.note(progress, process).transpose() {
                process.end(Ending::OutOfTime);
                break (verdict, false);
            }
        };
        let (mut outcome, mut setup) = (self.outcome, process.uncharged);
        if outcome.setup_seconds >= Some(process.cpu.as_secs_f64()) {
            verdict = Err("its setup_seconds are more than all the CPU time that it used".into());
            setup = Duration::ZERO;
        }
        outcome.setup_seconds = outcome.setup_seconds.map(|_| setup.as_secs_f64());
        outcome.cpu_seconds = (process.cpu - setup).as_secs_f64();
        outcome.seconds = (process.last_heard - self.started).as_secs_f64();
        outcome.trace.retain(|_| self.task.logging.traces);
        outcome.stop = verdict.unwrap_or_else(|fault| {
            outcome.fault = Some(match process.errors().as_str() {
                "" => fault,
                errors => format!("{fault}. Its standard error ends:\n{errors}"),
            });
            Stop::Error
        });
        let is_accident = is_accident && outcome.stop != Stop::Solved;
        (outcome, is_accident)
    }

    /// Takes a line of progress, and says if that stops the trial.
    fn note(
        &mut self,
        progress: ProgressLine,
        process: &mut Process,
    ) -> Result<Option<Stop>, String> {
        let outcome = &mut self.outcome;
        if let (Some(seconds), None) = (progress.setup_seconds, outcome.setup_seconds) {
            // One thread cannot have used more than the time that has passed.
            let passed = (process.last_heard - self.started).as_secs_f64();
            process.uncharged = Duration::from_secs_f64(seconds.clamp(0.0, passed));
            outcome.setup_seconds = Some(seconds);
        }
        if let Some(count) = progress.evaluations {
            let allowed = self.task.budget.evaluations.unwrap_or(u64::MAX);
            outcome.counted = Counted::Solver;
            outcome.evaluations = (count as u64).clamp(outcome.evaluations, allowed);
            if count as u64 > allowed {
                return Ok(Some(match self.is_solved() {
                    true => Stop::Solved,
                    false => Stop::Evaluations,
                }));
            }
        }
        outcome.iterations = (progress.iterations.unwrap_or(0.0) as u64).max(outcome.iterations);
        let Some(grid) = progress.grid else {
            return Ok(None);
        };
        let text = grid.as_str().map_or(grid.to_string(), str::to_owned);
        let grid = last_grid(&text, self.puzzle)
            .ok_or("a line of its trace has no grid of the puzzle's size")?;
        self.rest.clear();
        self.offer(grid, process.last_heard).map(|()| None)
    }

    fn is_solved(&self) -> bool {
        self.has_grid && self.outcome.best_fitness == 0
    }

    fn conclude(&mut self, ending: Ending, process: &Process) -> Result<Stop, String> {
        if ending == Ending::Flooded {
            let limit = MAX_OUTPUT_BYTES >> 20;
            return Err(format!("it printed more than {limit} MiB"));
        }
        let spent = process.cpu.saturating_sub(process.uncharged);
        let most = (self.task.time_limit()).map(|limit| limit.saturating_add(limit / 10 + OVERRUN));
        if ending != Ending::OutOfTime && most.is_some_and(|most| spent > most) {
            forget_grid(self.puzzle, &mut self.outcome);
            return Ok(Stop::Seconds);
        }
        let rest = String::from_utf8_lossy(&self.rest);
        let answer = match self.input {
            InputForm::Dimacs => model::read_assignment(&rest, self.puzzle),
            _ => last_grid(&rest, self.puzzle),
        };
        let is_false = answer.as_ref().is_some_and(|grid| {
            grid.filled() == grid.cells().len() && !self.puzzle.is_solved_by(grid)
        });
        let offered = answer.map_or(Ok(()), |grid| self.offer(grid, process.last_heard));
        match ending {
            // SAT solvers, for one, exit with 10 when they succeed.
            _ if self.is_solved() => Ok(Stop::Solved),
            Ending::Exited(status) if !status.success() => Err(format!("it ended with {status}")),
            Ending::OutOfTime => offered.map(|()| Stop::Seconds),
            _ if offered.is_err() => offered.map(|()| Stop::Error),
            _ if is_false => Err(
                "its answer is not a solution (a near miss belongs in a line {\"evaluations\": N, \"grid\": \"...\"})".to_owned(),
            ),
            _ if self.has_grid => Ok(Stop::Finished),
            _ => Err("it printed no grid of the puzzle's size".to_owned()),
        }
    }

    /// Keeps a grid if it is the best so far.
    fn offer(&mut self, grid: Grid, printed: Instant) -> Result<(), String> {
        if !grid.extends(self.puzzle.givens()) {
            return Err("its answer changed a given".to_owned());
        }
        let (outcome, fitness) = (&mut self.outcome, self.scoring.fitness(grid.cells()));
        self.has_grid = true;
        if fitness < outcome.best_fitness {
            (outcome.grid, outcome.best_fitness) = (grid, fitness);
            outcome.seconds = (printed - self.started).as_secs_f64();
            close_trace(self.puzzle, outcome);
        }
        Ok(())
    }
}
