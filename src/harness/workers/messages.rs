//! What the bench and a worker say to each other: one line of JSON for each message.

use std::io::{self, Write};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::harness::{Configured, Task};
use crate::puzzle::{Grid, Puzzle};
use crate::search::{Counted, Outcome, Sample, Stop, TracePoint};

/// A trial to run.
#[derive(Serialize, Deserialize)]
pub(super) struct Job<'a> {
    pub solver: String,
    pub parameters: Vec<(String, String)>,
    /// The columns `kind`, `box`, `grid` and `rules`.
    pub puzzle: [String; 4],
    pub task: Task<'a>,
}

impl<'a> Job<'a> {
    pub fn new(solver: &Configured, puzzle: &Puzzle, task: Task<'a>) -> Self {
        let boxes = puzzle.box_shape().map(|shape| shape.to_string());
        let parameters = solver.parameters().iter();
        Self {
            solver: solver.method().name().to_owned(),
            parameters: (parameters.map(|each| (each.name.to_owned(), each.value.clone())))
                .collect(),
            puzzle: [
                puzzle.kind().to_owned(),
                boxes.unwrap_or_default(),
                puzzle.grid_text(puzzle.givens()),
                puzzle.rules_text(),
            ],
            task,
        }
    }
}

/// A worker's first message has no outcome, and says that it is ready.
#[derive(Serialize, Deserialize)]
pub(super) struct Reply {
    pub outcome: Option<SentOutcome>,
    /// The worker's CPU time since it started.
    pub cpu: Duration,
    /// Whether it can take another trial.
    pub is_fit: bool,
}

/// Each message starts a line of its own, whatever a worker has printed before it.
pub(super) fn send(output: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    output.write_all(format!("\n{}\n", serde_json::to_string(message)?).as_bytes())?;
    output.flush()
}

#[derive(Serialize, Deserialize)]
pub(super) struct SentOutcome {
    stop: Stop,
    cells: Vec<u8>,
    best_fitness: u32,
    evaluations: u64,
    counted: Counted,
    iterations: u64,
    seconds: f64,
    cpu_seconds: f64,
    trace: Vec<TracePoint>,
    samples: Vec<Sample>,
    /// As bits, since JSON has no infinity.
    metrics: Vec<(String, u64)>,
    fault: Option<String>,
}

impl SentOutcome {
    pub fn of(outcome: Outcome) -> Self {
        let bits = |(name, value): (_, f64)| (name, value.to_bits());
        Self {
            stop: outcome.stop,
            cells: outcome.grid.cells().to_vec(),
            best_fitness: outcome.best_fitness,
            evaluations: outcome.evaluations,
            iterations: outcome.iterations,
            seconds: outcome.seconds,
            cpu_seconds: outcome.cpu_seconds,
            trace: outcome.trace,
            samples: outcome.samples,
            counted: outcome.counted,
            metrics: outcome.metrics.into_iter().map(bits).collect(),
            fault: outcome.fault,
        }
    }

    /// `None` if its cells make no grid of this puzzle.
    pub fn read(self, puzzle: &Puzzle) -> Option<Outcome> {
        let value = |(name, bits)| (name, f64::from_bits(bits));
        Some(Outcome {
            stop: self.stop,
            grid: Grid::new(puzzle.givens().width(), &self.cells).ok()?,
            best_fitness: self.best_fitness,
            evaluations: self.evaluations,
            iterations: self.iterations,
            seconds: self.seconds,
            cpu_seconds: self.cpu_seconds,
            trace: self.trace,
            samples: self.samples,
            fault: self.fault,
            frames: Vec::new(),
            counted: self.counted,
            metrics: self.metrics.into_iter().map(value).collect(),
            setup_seconds: None,
        })
    }
}
