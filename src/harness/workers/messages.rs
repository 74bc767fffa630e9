//! What the bench and a worker say to each other: one line of JSON for each message.

use std::io::{self, Write};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::harness::configured::{Configured, Task};
use crate::puzzle::{Grid, Puzzle};
use crate::search::{Counted, Observation, Outcome, Sample, Stop, TracePoint};

/// A trial to run.
#[derive(Serialize, Deserialize)]
pub(super) struct Request<'a> {
    pub solver: String,
    pub parameters: Vec<(String, String)>,
    pub puzzle: StoredPuzzle,
    pub task: Task<'a>,
}

impl<'a> Request<'a> {
    pub fn new(solver: &Configured, puzzle: &Puzzle, task: Task<'a>) -> Self {
        let parameters = solver.parameters().iter();
        Self {
            solver: solver.method().name().to_owned(),
            parameters: (parameters.map(|each| (each.name.to_owned(), each.value.clone())))
                .collect(),
            puzzle: StoredPuzzle::of(puzzle),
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

/// The columns `kind`, `box`, `grid` and `rules`.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredPuzzle([String; 4]);

impl StoredPuzzle {
    pub fn of(puzzle: &Puzzle) -> Self {
        let boxes = puzzle
            .box_shape()
            .map(|shape| shape.to_string())
            .unwrap_or_default();
        Self([
            puzzle.kind().to_owned(),
            boxes,
            puzzle.grid_text(puzzle.givens()),
            puzzle.rules_text(),
        ])
    }

    pub fn read(&self) -> io::Result<Puzzle> {
        let [kind, boxes, grid, rules] = &self.0;
        Puzzle::from_stored(kind, boxes, grid, rules).map_err(io::Error::other)
    }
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
    trace: Vec<(u64, u64, f64, u32)>,
    /// Observations and metrics go as bits, since JSON has no infinity.
    metrics: Vec<(String, u64)>,
    samples: Vec<(u64, u64, [Option<u64>; 3])>,
    fault: Option<String>,
}

impl SentOutcome {
    pub fn of(outcome: Outcome) -> Self {
        let point = |point: &TracePoint| {
            (
                point.evaluations,
                point.iterations,
                point.seconds,
                point.best_fitness,
            )
        };
        let sample = |sample: &Sample| {
            let Observation {
                fitness,
                diversity,
                control,
            } = sample.observation;
            let bits = [Some(fitness), diversity, control].map(|value| value.map(f64::to_bits));
            (sample.evaluations, sample.iterations, bits)
        };
        Self {
            stop: outcome.stop,
            cells: outcome.grid.cells().to_vec(),
            best_fitness: outcome.best_fitness,
            evaluations: outcome.evaluations,
            iterations: outcome.iterations,
            seconds: outcome.seconds,
            cpu_seconds: outcome.cpu_seconds,
            trace: outcome.trace.iter().map(point).collect(),
            samples: outcome.samples.iter().map(sample).collect(),
            counted: outcome.counted,
            metrics: (outcome.metrics.into_iter())
                .map(|(name, value)| (name, value.to_bits()))
                .collect(),
            fault: outcome.fault,
        }
    }

    /// `None` if its cells make no grid of this puzzle.
    pub fn read(self, puzzle: &Puzzle) -> Option<Outcome> {
        let point = |(evaluations, iterations, seconds, best_fitness)| TracePoint {
            evaluations,
            iterations,
            seconds,
            best_fitness,
        };
        let sample = |(evaluations, iterations, bits): (_, _, [Option<u64>; 3])| {
            let [fitness, diversity, control] = bits.map(|value| value.map(f64::from_bits));
            let observation = Observation {
                fitness: fitness.unwrap_or(f64::NAN),
                diversity,
                control,
            };
            Sample {
                evaluations,
                iterations,
                observation,
            }
        };
        Some(Outcome {
            stop: self.stop,
            grid: Grid::new(puzzle.givens().width(), &self.cells).ok()?,
            best_fitness: self.best_fitness,
            evaluations: self.evaluations,
            iterations: self.iterations,
            seconds: self.seconds,
            cpu_seconds: self.cpu_seconds,
            trace: self.trace.into_iter().map(point).collect(),
            samples: self.samples.into_iter().map(sample).collect(),
            fault: self.fault,
            frames: Vec::new(),
            counted: self.counted,
            metrics: (self.metrics.into_iter())
                .map(|(name, bits)| (name, f64::from_bits(bits)))
                .collect(),
            setup_seconds: None,
        })
    }
}
