//! The groups of puzzles that `group_by` makes, and the trials that a label, puzzle or group names.

use itertools::Itertools;

use super::ranking::Analysis;
use super::side::Side;
use crate::results::{PuzzleRecord, Results};

/// The group of the puzzles that lack the attribute.
const UNGROUPED: &str = "(none)";
/// More different numbers than this are put in bins.
const MAX_NUMBERS: usize = 12;
const BINS: usize = 6;

/// A name, and its puzzles in order.
pub(crate) type Group = (String, Vec<usize>);

/// In order of size if their names are numbers, and otherwise as the puzzles come. There are none
/// without `group_by`.
pub(crate) fn groups(results: &Results) -> Vec<Group> {
    let Some(key) = &results.design().group_by else {
        return Vec::new();
    };
    let names = results.puzzles().iter().map(|puzzle| puzzle.group(key));
    let mut members = names.zip(0..).into_group_map();
    let ungrouped = members.remove(&None);
    let named = (members.into_iter()).filter_map(|(name, puzzles)| Some((name?, puzzles)));
    let mut groups = named.sorted_by_key(|(_, puzzles)| puzzles[0]).collect_vec();
    let number = |(name, _): &Group| name.parse().unwrap_or(f64::NAN);
    if !groups.iter().map(number).any(f64::is_nan) {
        groups.sort_by(|a, b| number(a).total_cmp(&number(b)));
        if groups.len() > MAX_NUMBERS {
            groups = bins(groups);
        }
    }
    groups.extend(ungrouped.map(|puzzles| (UNGROUPED.to_owned(), puzzles)));
    groups
}

/// Joins neighbouring groups into a few of about equal size.
fn bins(groups: Vec<Group>) -> Vec<Group> {
    let total: usize = groups.iter().map(|(_, puzzles)| puzzles.len()).sum();
    let mut passed = 0;
    let bins = groups.into_iter().chunk_by(|(_, puzzles)| {
        let middle = passed + puzzles.len() / 2;
        passed += puzzles.len();
        middle * BINS / total
    });
    Vec::from_iter(bins.into_iter().map(|(_, members)| {
        let (names, puzzles): (Vec<_>, Vec<_>) = members.unzip();
        let mut ends = [&names[0], &names[names.len() - 1]].into_iter().dedup();
        let puzzles = puzzles.into_iter().flatten().sorted();
        (ends.join(" to "), puzzles.collect())
    }))
}

/// The setting with this label or, if there is none, those of the sweep with it.
pub(crate) fn settings_named(results: &Results, label: &str) -> Vec<usize> {
    let settings = results.design().settings.iter();
    match results.labels().position(|own| own == label) {
        Some(setting) => vec![setting],
        None => settings.positions(|it| it.group == label).collect(),
    }
}

impl<'a> Analysis<'a> {
    /// The trials of a label on one puzzle, on a group or, given neither, on all; without copies.
    pub(super) fn named(&self, label: &str, name: Option<&str>, group: Option<&str>) -> Side<'a> {
        let key = (self.results.design().group_by.as_deref()).unwrap_or_default();
        let is_named = |puzzle: &PuzzleRecord| {
            name.is_none_or(|name| puzzle.name == name)
                && group.is_none_or(|group| puzzle.group(key).as_deref() == Some(group))
        };
        let puzzles = Vec::from_iter(self.results.puzzles().iter().positions(is_named));
        let settings = settings_named(self.results, label);
        self.side(&settings, &self.without_copies(&puzzles))
    }
}
