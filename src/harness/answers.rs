//! Answers that were made elsewhere, such as a neural solver's predictions, as a solver.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use serde::Deserialize;

use super::configured::Task;
use super::method::{Description, Method, Origin, Runner};
use super::outcomes::bare_outcome;
use crate::formats::{NamedPuzzle, last_grid};
use crate::puzzle::Puzzle;
use crate::search::{Counted, Outcome, Stop, fitness_of};

/// A row of the file.
#[derive(Deserialize)]
struct Row {
    puzzle: String,
    answer: String,
    /// A spreadsheet may write it as 1.0.
    replicate: Option<f64>,
    seconds: Option<f64>,
    evaluations: Option<f64>,
}

/// By the puzzle's name and the replicate. A row with no replicate stands for every one.
type Rows = HashMap<(String, Option<u32>), Row>;

/// A file of answers.
pub(crate) struct Answers {
    pub(super) path: PathBuf,
    /// Its rows once they are loaded, and whether any has a count.
    loaded: OnceLock<(Rows, bool)>,
}

impl Answers {
    /// The solver that gives the answers of `file`.
    pub fn method(name: &str, home: &Path, file: &str) -> Method {
        let answers = Arc::new(Self {
            path: home.join(file),
            loaded: OnceLock::new(),
        });
        let mut description = Description::of(name, "Answers that were made elsewhere");
        (description.origin, description.answers) = (Origin::Answers, Some(file.to_owned()));
        Method::running(description, move |_| Runner::Answers(answers.clone()))
    }

    /// A row for a puzzle that is not among `puzzles` is a mistake, unless those are only a sample.
    pub(super) fn load(&self, puzzles: &[NamedPuzzle], is_sample: bool) -> Result<(), String> {
        let rows = Self::read(&self.path, puzzles, is_sample);
        let rows = rows.map_err(|fault| format!("{}{fault}", self.path.display()))?;
        let has_counts = rows.values().any(|row| row.evaluations.is_some());
        self.loaded.get_or_init(|| (rows, has_counts));
        Ok(())
    }

    /// The error follows the file's path.
    fn read(path: &Path, puzzles: &[NamedPuzzle], is_sample: bool) -> Result<Rows, String> {
        let mut builder = csv::ReaderBuilder::new();
        let mut reader =
            (builder.trim(csv::Trim::All).from_path(path)).map_err(|error| format!(": {error}"))?;
        let header = reader.headers().map_err(|error| explain(&error, None))?;
        let header: csv::StringRecord = header.iter().map(str::to_lowercase).collect();
        if !["puzzle", "answer"]
            .iter()
            .all(|needed| header.iter().any(|column| column == *needed))
        {
            return Err(
                ", line 1: the header must have puzzle and answer, between commas".to_owned(),
            );
        }
        let finder = Finder::new(puzzles);
        let mut rows = HashMap::new();
        for record in reader.records() {
            let record = record.map_err(|error| explain(&error, None))?;
            if record.iter().all(str::is_empty) {
                continue;
            }
            let read = || record.deserialize::<Row>(Some(&header));
            let read = || read().map_err(|error| explain(&error, Some(&header)));
            let (row, line) = (read()?, record.position().map_or(0, csv::Position::line));
            let refuse = |fault: String| Err(format!(", line {line}: {fault}"));
            let found = finder.find(&row.puzzle);
            if found.is_empty() && !is_sample {
                return refuse(format!(
                    "{:?} is neither the name nor the grid of a puzzle in this experiment",
                    row.puzzle
                ));
            }
            for NamedPuzzle { name, puzzle, .. } in found {
                if let Some(fault) = row.fault(puzzle) {
                    return refuse(fault.to_owned());
                } else if rows
                    .insert(
                        (name.clone(), row.replicate.map(|number| number as u32)),
                        read()?,
                    )
                    .is_some()
                {
                    return refuse(format!(
                        "puzzle {name} has an answer already; number its answers in a column replicate"
                    ));
                }
            }
        }
        if rows.is_empty() {
            return Err(": it answers none of the experiment's puzzles".to_owned());
        } else if rows.keys().all(|(_, replicate)| *replicate > Some(1)) {
            return Err(": it has no replicate 1; number the replicates from 1".to_owned());
        }
        Ok(rows)
    }

    pub(super) fn run(&self, puzzle: &Puzzle, task: Task<'_>) -> Outcome {
        let (name, replicate) = task.trial.unwrap_or_default();
        let loaded = self.loaded.get();
        let row = |replicate| loaded?.0.get(&(name.to_owned(), replicate));
        let row = row(Some(replicate)).or_else(|| row(None));
        let seconds = row.and_then(|row| row.seconds).unwrap_or(f64::NAN);
        let allowed = task.budget.evaluations;
        // Where others have counts, a missing answer must not be a cheap failure.
        let count = row.and_then(|row| Some(row.evaluations? as u64));
        let count = count.or(allowed.filter(|_| loaded.is_some_and(|&(_, has_counts)| has_counts)));
        let mut outcome = Outcome {
            counted: count.map_or(Counted::None, |_| Counted::Solver),
            iterations: 0,
            seconds,
            cpu_seconds: seconds,
            ..bare_outcome(
                puzzle,
                None,
                Stop::Finished,
                count.unwrap_or(1).max(1),
                None,
            )
        };
        if let Some(allowed) = allowed.filter(|&allowed| outcome.evaluations > allowed) {
            (outcome.stop, outcome.evaluations) = (Stop::Evaluations, allowed);
        } else if let Some(limit) = task.budget.seconds.filter(|&limit| seconds > limit) {
            (outcome.stop, outcome.seconds, outcome.cpu_seconds) = (Stop::Seconds, limit, limit);
        } else if let Some(grid) = row.and_then(|row| last_grid(&row.answer, puzzle)) {
            outcome.best_fitness = fitness_of(puzzle, grid.cells());
            if puzzle.is_solved_by(&grid) {
                outcome.stop = Stop::Solved;
            }
            outcome.grid = grid;
        }
        outcome
    }
}

impl Row {
    fn fault(&self, puzzle: &Puzzle) -> Option<&'static str> {
        let is_cost = |cost: Option<f64>| cost.is_none_or(|cost| (0.0..1e18).contains(&cost));
        if self
            .replicate
            .is_some_and(|number| number < 1.0 || number.fract() != 0.0)
        {
            Some("replicates are whole numbers from 1")
        } else if !is_cost(self.seconds) || !is_cost(self.evaluations) {
            Some("seconds and evaluations must be numbers that are not negative")
        } else if !self.answer.is_empty() && last_grid(&self.answer, puzzle).is_none() {
            Some("the answer is no grid of the puzzle's size; leave it empty if there was none")
        } else {
            None
        }
    }
}

fn explain(error: &csv::Error, header: Option<&csv::StringRecord>) -> String {
    let fault = match error.kind() {
        csv::ErrorKind::Deserialize { err, .. } => {
            let column = err.field().and_then(|place| header?.get(place as usize));
            format!("{}: {}", column.unwrap_or("this row"), err.kind())
        }
        csv::ErrorKind::UnequalLengths {
            expected_len, len, ..
        } => {
            format!("there are {len} fields, not the {expected_len} of the header")
        }
        csv::ErrorKind::Utf8 { .. } => "this is not UTF-8 text; save the file as UTF-8".to_owned(),
        _ => error.to_string(),
    };
    format!(
        ", line {}: {fault}",
        error.position().map_or(1, csv::Position::line)
    )
}

/// Finds puzzles by name, or else by their givens.
struct Finder<'a> {
    by_name: HashMap<&'a str, &'a NamedPuzzle>,
    by_givens: HashMap<&'a [u8], Vec<&'a NamedPuzzle>>,
    /// A puzzle of each size and kind, since a grid is read in the light of one.
    examples: Vec<&'a Puzzle>,
}

impl<'a> Finder<'a> {
    fn new(puzzles: &'a [NamedPuzzle]) -> Self {
        let (mut by_givens, mut seen) = (HashMap::<_, Vec<_>>::new(), HashSet::new());
        for named in puzzles {
            by_givens
                .entry(named.puzzle.givens().cells())
                .or_default()
                .push(named);
        }
        let is_new = |puzzle: &&Puzzle| {
            seen.insert((puzzle.kind().to_string(), puzzle.givens().cells().len()))
        };
        Self {
            by_name: puzzles
                .iter()
                .map(|named| (named.name.as_str(), named))
                .collect(),
            by_givens,
            examples: puzzles
                .iter()
                .map(|named| &named.puzzle)
                .filter(is_new)
                .collect(),
        }
    }

    fn find(&self, text: &str) -> Vec<&'a NamedPuzzle> {
        let by_givens =
            |like: &&Puzzle| self.by_givens.get(last_grid(text, like)?.cells()).cloned();
        match self.by_name.get(text) {
            Some(named) => vec![named],
            None => self.examples.iter().find_map(by_givens).unwrap_or_default(),
        }
    }
}
