//! `puzzles.csv`: each puzzle, its ground truth and its attributes.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use super::csv_file::{StoredRow, as_text, csv_writer, for_each_row};
use super::error::StoreError;
use super::rows::PUZZLES;
use crate::exact::Truth;
use crate::formats::NamedPuzzle;
use crate::puzzle::{BoxShape, Grid, Puzzle};
use crate::search::{Outcome, Stop};

/// Records that each had keys of their own would make the table grow as the square of its rows.
const MAX_ATTRIBUTES: usize = 200;
const UNKNOWN: &str = "unknown";

/// What is stored of a puzzle.
#[derive(Clone, Debug)]
pub(crate) struct PuzzleRecord {
    pub name: String,
    pub kind: &'static str,
    pub size: usize,
    pub givens: usize,
    pub solutions: String,
    rules: String,
    pub smallest: String,
    /// The other columns or keys of its file.
    pub attributes: BTreeMap<String, String>,
    puzzle: Puzzle,
}

impl PuzzleRecord {
    /// A puzzle whose solutions are not yet known.
    pub fn new(named: &NamedPuzzle) -> Self {
        let attributes = named.attributes.iter();
        let attributes = attributes.filter(|(_, value)| !value.is_empty());
        let as_stored = |(name, value): &(String, String)| (column_for(name), as_text(value));
        Self {
            name: named.name.clone(),
            kind: named.puzzle.kind(),
            size: named.puzzle.givens().width(),
            givens: named.puzzle.givens().filled(),
            solutions: UNKNOWN.to_owned(),
            rules: named.puzzle.rules_text(),
            smallest: String::new(),
            attributes: attributes.map(as_stored).collect(),
            puzzle: named.puzzle.clone(),
        }
    }

    /// Notes its ground truth.
    pub fn learn(&mut self, truth: &Truth) {
        let (solutions, smallest) = match truth {
            Truth::Unique(grid) => ("1", Some(grid)),
            Truth::Several(smallest) => ("2+", smallest.as_ref()),
            Truth::Unknown | Truth::NoSolution => (UNKNOWN, None),
        };
        solutions.clone_into(&mut self.solutions);
        self.smallest = smallest.map_or(String::new(), |grid| self.puzzle.grid_text(grid));
    }

    /// The column that its ground truth belies, if any. Either may be less well known than the other.
    pub fn column_against(&self, truth: &Truth) -> Option<&'static str> {
        let mut found = self.clone();
        found.learn(truth);
        let is_found = found.is_known_to_have_a_solution() || matches!(truth, Truth::NoSolution);
        if self.is_known_to_have_a_solution() && is_found && found.solutions != self.solutions {
            return Some("solutions");
        }
        let are_known = !self.smallest.is_empty() && !found.smallest.is_empty();
        (are_known && found.smallest != self.smallest).then_some("smallest")
    }

    /// Whether a trial that ended so found the smallest solution, if that is known.
    pub fn is_smallest(&self, stop: Stop, grid: &str) -> Option<bool> {
        (!self.smallest.is_empty()).then(|| stop == Stop::Solved && grid == self.smallest)
    }

    /// Takes the ground truth of an earlier record of the same puzzle, and any column that a user
    /// has added to that.
    pub fn continue_from(&mut self, earlier: &Self) {
        let own = std::mem::replace(self, earlier.clone());
        self.attributes.extend(own.attributes);
    }

    fn read(row: &StoredRow<'_>) -> Result<Self, StoreError> {
        let (name, kind, size, boxes, givens, solutions, grid, rules, smallest) = row.parse()?;
        let is_as_said =
            |it: &Puzzle| (it.givens().width(), it.givens().filled()) == (size, givens);
        let puzzle = Puzzle::from_stored(kind, boxes, grid, rules).ok();
        let Some(puzzle) = puzzle.filter(is_as_said) else {
            return Err(row.damaged("its kind, size, box, givens, grid and rules make no puzzle"));
        };
        Ok(Self {
            name,
            kind: puzzle.kind(),
            size,
            givens,
            solutions,
            rules: rules.to_owned(),
            smallest,
            attributes: row.others().collect(),
            puzzle,
        })
    }

    /// The columns `kind`, `box`, `grid` and `rules`, which decide its seeds.
    pub fn columns(&self) -> [String; 4] {
        let boxes = self.puzzle.box_shape().map(|shape| shape.to_string());
        let grid = self.puzzle.grid_text(self.puzzle.givens());
        [
            self.kind.to_owned(),
            boxes.unwrap_or_default(),
            grid,
            self.rules.clone(),
        ]
    }

    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    /// A grid of this puzzle from its stored text.
    pub fn parse_grid(&self, text: &str) -> Option<Grid> {
        self.puzzle.parse_grid(text).ok()
    }

    #[cfg(feature = "report")]
    pub fn cells(&self) -> usize {
        self.puzzle.givens().cells().len()
    }

    /// Its group under an experiment's `group_by`. A column of its own file comes first.
    pub fn group(&self, group_by: &str) -> Option<String> {
        match (self.attributes.get(&column_for(group_by)), group_by) {
            (Some(own), _) => Some(own.clone()),
            (_, "givens") => Some(self.givens.to_string()),
            (_, "side" | "size") => Some(self.size.to_string()),
            (_, "kind") => Some(self.kind.to_owned()),
            _ => None,
        }
    }

    pub fn is_known_to_have_a_solution(&self) -> bool {
        self.solutions != UNKNOWN
    }

    /// Makes an error of a trial that calls it unsolvable, if it is known not to be.
    pub fn check_claim(&self, outcome: &mut Outcome) {
        if outcome.stop == Stop::Infeasible && self.is_known_to_have_a_solution() {
            outcome.stop = Stop::Error;
            outcome.fault =
                Some("it claimed that there is no solution, but there is one".to_owned());
        }
    }

    pub fn named(&self) -> NamedPuzzle {
        NamedPuzzle {
            attributes: self.attributes.clone().into_iter().collect(),
            ..NamedPuzzle::new(self.name.clone(), self.puzzle.clone())
        }
    }

    /// What makes it the puzzle that it is.
    pub fn content(&self) -> (&Grid, Option<BoxShape>, &str) {
        (self.puzzle.givens(), self.puzzle.box_shape(), &self.rules)
    }
}

/// An attribute must not take the place of one of the bench's own columns.
fn column_for(attribute: &str) -> String {
    if PUZZLES.header.split(',').any(|column| column == attribute) {
        format!("file_{attribute}")
    } else {
        as_text(attribute)
    }
}

pub(super) fn read_puzzles(folder: &Path) -> Result<Vec<PuzzleRecord>, StoreError> {
    let mut puzzles = Vec::new();
    for_each_row(folder, PUZZLES, &mut |row| {
        PuzzleRecord::read(row).map(|puzzle| puzzles.push(puzzle))
    })?;
    Ok(puzzles)
}

/// The puzzles of a results folder, by the names that they have there.
pub(crate) fn stored_puzzles(file: &Path) -> Result<Vec<NamedPuzzle>, StoreError> {
    let folder = file.parent().unwrap_or(file);
    let records = read_puzzles(folder)?;
    if records.is_empty() || !file.ends_with(PUZZLES.file) {
        return Err(StoreError::NotResults(folder.to_owned()));
    }
    Ok(records.iter().map(PuzzleRecord::named).collect())
}

pub(super) fn write_puzzles(target: &mut dyn Write, puzzles: &[PuzzleRecord]) -> io::Result<()> {
    let mut names = Vec::new();
    for name in puzzles.iter().flat_map(|puzzle| puzzle.attributes.keys()) {
        if names.len() < MAX_ATTRIBUTES
            && let Err(place) = names.binary_search(&name.as_str())
        {
            names.insert(place, name.as_str());
        }
    }
    let mut writer = csv_writer(target);
    writer.write_record(PUZZLES.header.split(',').chain(names.iter().copied()))?;
    for it in puzzles {
        let [kind, boxes, grid, rules] = it.columns();
        let puzzle = (&it.name, kind, it.size, boxes, it.givens);
        let values: Vec<_> = names.iter().map(|&name| it.attributes.get(name)).collect();
        writer.serialize((puzzle, &it.solutions, grid, rules, &it.smallest, values))?;
    }
    writer.flush()
}
