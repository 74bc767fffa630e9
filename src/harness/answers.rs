//! Answers that were made elsewhere, such as a neural solver's predictions, as a solver.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use serde::Deserialize;

use super::engine::{Engine, Start};
use super::method::{Description, Method, Origin};
use super::outcomes::unseen;
use crate::budget::Budget;
use crate::formats::{NamedPuzzle, last_grid};
use crate::puzzle::Puzzle;
use crate::search::{Counted, Outcome, Stop, fitness_of};

/// A row of the file.
#[derive(Clone, Deserialize)]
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
    path: PathBuf,
    /// Its rows once they are loaded, and whether any has a count.
    loaded: OnceLock<(Rows, bool)>,
}

impl Answers {
    /// The solver that gives the answers of `file`.
    pub fn method(name: &str, path: PathBuf) -> Method {
        let loaded = OnceLock::new();
        let answers = Arc::new(Self { path, loaded });
        let description = Description::of(name, "Answers that were made elsewhere");
        Method::with_origin(Origin::Answers, description, move |_| answers.clone())
    }

    /// The error follows the file's path.
    fn read(&self, puzzles: &[NamedPuzzle], is_sample: bool) -> Result<Rows, String> {
        let mut builder = csv::ReaderBuilder::new();
        let reader = builder.trim(csv::Trim::All).from_path(&self.path);
        let mut reader = reader.map_err(|error| format!(": {error}"))?;
        let header = reader.headers().map_err(|error| explain(&error, None))?;
        let header: csv::StringRecord = header.iter().map(str::to_lowercase).collect();
        if !header.iter().contains("puzzle") || !header.iter().contains("answer") {
            return Err(", line 1: the header must have puzzle and answer, between commas".into());
        }
        let explain = |error| explain(&error, Some(&header));
        let (find, mut rows) = (finder(puzzles), Rows::new());
        for record in reader.records() {
            let record = record.map_err(explain)?;
            if record.iter().all(str::is_empty) {
                continue;
            }
            let row: Row = record.deserialize(Some(&header)).map_err(explain)?;
            let line = record.position().map_or(0, csv::Position::line);
            let refuse = |fault: &str| Err(format!(", line {line}: {fault}"));
            let found = find(&row.puzzle);
            if found.is_empty() && !is_sample {
                let unknown = "is neither the name nor the grid of a puzzle in this experiment";
                return refuse(&format!("{:?} {unknown}", row.puzzle));
            }
            for NamedPuzzle { name, puzzle, .. } in found {
                let key = (name.clone(), row.replicate.map(|number| number as u32));
                if let Some(fault) = row.fault(puzzle) {
                    return refuse(fault);
                } else if rows.insert(key, row.clone()).is_some() {
                    let advice = "number its answers in a column replicate";
                    return refuse(&format!("puzzle {name} has an answer already; {advice}"));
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
}

impl Engine for Answers {
    fn read_answers(&self, puzzles: &[NamedPuzzle], is_sample: bool) -> Result<(), String> {
        let rows = self.read(puzzles, is_sample);
        let rows = rows.map_err(|fault| format!("{}{fault}", self.path.display()))?;
        let has_counts = rows.values().any(|row| row.evaluations.is_some());
        self.loaded.get_or_init(|| (rows, has_counts));
        Ok(())
    }

    fn check_budget(&self, _: Budget) -> Result<(), &'static str> {
        Ok(())
    }

    fn counts_evaluations(&self) -> bool {
        false
    }

    fn files(&self) -> Vec<(String, PathBuf)> {
        vec![("answers".to_owned(), self.path.clone())]
    }

    fn run(&self, puzzle: &Puzzle, Start { task, .. }: Start<'_>) -> Outcome {
        let (name, replicate) = task.trial;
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
            evaluations: count.unwrap_or(1).max(1),
            seconds,
            cpu_seconds: seconds,
            ..unseen(puzzle)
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
        let is_replicate = |number: f64| number >= 1.0 && number.fract() == 0.0;
        if !self.replicate.is_none_or(is_replicate) {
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
    let line = error.position().map_or(1, csv::Position::line);
    format!(", line {line}: {fault}")
}

/// Finds puzzles by name, or else by their givens.
fn finder<'a>(puzzles: &'a [NamedPuzzle]) -> impl Fn(&str) -> Vec<&'a NamedPuzzle> {
    let cells = |named: &&'a NamedPuzzle| named.puzzle.givens().cells();
    let by_name = puzzles.iter().into_group_map_by(|named| &*named.name);
    let by_givens = puzzles.iter().into_group_map_by(cells);
    // A grid is read in the light of a puzzle of its kind and size.
    let class = |named: &&'a NamedPuzzle| (named.puzzle.kind(), cells(named).len());
    let examples = puzzles.iter().unique_by(class).collect_vec();
    move |text| {
        let grids = examples
            .iter()
            .filter_map(|like| last_grid(text, &like.puzzle));
        let mut same = grids.filter_map(|grid| by_givens.get(grid.cells()));
        by_name
            .get(text)
            .or_else(|| same.next())
            .cloned()
            .unwrap_or_default()
    }
}
