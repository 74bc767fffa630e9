//! The groups of puzzles that `group_by` makes, and the trials that a label, puzzle or group names.

use itertools::Itertools;

use super::interval::{quantile, sorted};
use super::prediction::Moments;
use super::ranking::Analysis;
use super::side::Side;
use crate::results::{Measure, PuzzleRecord, Results};

/// The group of the puzzles that lack the attribute.
const UNGROUPED: &str = "(none)";
/// More different numbers than this are put in bins.
const MAX_NUMBERS: usize = 12;
const BINS: usize = 6;

pub(crate) struct Group {
    pub name: String,
    /// In order.
    pub puzzles: Vec<usize>,
}

/// In order of size if their names are numbers, and otherwise as the puzzles come. There are none
/// without `group_by`.
pub(crate) fn groups(results: &Results) -> Vec<Group> {
    let Some(key) = &results.design().group_by else {
        return Vec::new();
    };
    let names = results.puzzles().iter().map(|puzzle| puzzle.group(key));
    let mut members = names.zip(0..).into_group_map();
    let ungrouped = members
        .remove(&None)
        .map(|puzzles| (Some(UNGROUPED.to_owned()), puzzles));
    let group = |(name, puzzles): (Option<String>, Vec<usize>)| {
        Some(Group {
            name: name?,
            puzzles,
        })
    };
    let mut groups: Vec<_> = members.into_iter().filter_map(group).collect();
    groups.sort_by_key(|group| group.puzzles[0]);
    let number = |group: &Group| group.name.parse::<f64>().ok();
    if groups.iter().all(|group| number(group).is_some()) {
        groups.sort_by(|a, b| {
            number(a)
                .unwrap_or(0.0)
                .total_cmp(&number(b).unwrap_or(0.0))
        });
        if groups.len() > MAX_NUMBERS {
            groups = bins(&groups);
        }
    }
    groups.extend(ungrouped.and_then(group));
    groups
}

/// Joins neighbouring groups into a few of about equal size.
fn bins(groups: &[Group]) -> Vec<Group> {
    let total: usize = groups.iter().map(|group| group.puzzles.len()).sum();
    let mut passed = 0;
    let bins = groups.iter().chunk_by(|group| {
        let middle = passed + group.puzzles.len() / 2;
        passed += group.puzzles.len();
        middle * BINS / total
    });
    let join = |members: Vec<&Group>| Group {
        name: ([members[0], members[members.len() - 1]]
            .iter()
            .map(|end| &end.name)
            .dedup())
        .join(" to "),
        puzzles: (members
            .iter()
            .flat_map(|group| &group.puzzles)
            .copied()
            .sorted())
        .collect(),
    };
    bins.into_iter()
        .map(|(_, members)| join(members.collect()))
        .collect()
}

impl Side<'_> {
    /// The mean, standard deviation, median, least and most of what the solved trials spent, as
    /// papers tabulate it.
    pub fn description(&self, measure: Measure) -> [Option<f64>; 5] {
        let solved = self.trials.iter().filter(|trial| trial.solved());
        let spent = sorted(solved.map(|trial| measure.of(trial)));
        if spent.is_empty() || !self.limits.has(measure) {
            return [None; 5];
        }
        let moments = Moments::of(&spent);
        [
            Some(moments.mean),
            (spent.len() > 1).then(|| moments.sd()),
            Some(quantile(&spent, 0.5)),
            spent.first().copied(),
            spent.last().copied(),
        ]
    }
}

impl Analysis<'_> {
    /// One puzzle, a group or, given neither, all of them, without copies.
    pub(super) fn puzzles_named(&self, name: Option<&str>, group: Option<&str>) -> Vec<usize> {
        let key = self
            .results
            .design()
            .group_by
            .as_deref()
            .unwrap_or_default();
        let is_named = |puzzle: &PuzzleRecord| {
            name.is_none_or(|name| puzzle.name == name)
                && group.is_none_or(|group| puzzle.group(key).as_deref() == Some(group))
        };
        self.without_copies(self.results.puzzles().iter().positions(is_named))
    }

    /// The setting with this label or, if there is none, those of the sweep with it.
    pub(super) fn settings_named(&self, label: &str) -> Vec<usize> {
        let settings = || self.results.design().settings.iter();
        match settings().position(|setting| setting.label == label) {
            Some(setting) => vec![setting],
            None => settings()
                .positions(|setting| setting.group == label)
                .collect(),
        }
    }
}
