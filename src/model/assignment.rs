//! Reading a SAT solver's answer to an exported model.

use std::collections::HashSet;

use super::linear::Model;
use crate::budget::Meter;
use crate::puzzle::{Grid, Puzzle};

/// The grid that the `v` lines of `output` stand for, if it has any.
pub(crate) fn read_assignment(output: &str, puzzle: &Puzzle) -> Option<Grid> {
    let lines = output.lines().filter_map(|line| line.strip_prefix("v "));
    let literals = lines.flat_map(str::split_whitespace);
    let is_true: HashSet<usize> = literals
        .filter_map(|literal| literal.parse().ok())
        .collect();
    if is_true.is_empty() {
        return None;
    }
    let model = Model::new(puzzle, &Meter::unlimited()).ok()?;
    Some(model.grid(|literal| is_true.contains(&(literal.variable() + 1))))
}
