//! The groups of puzzles that `group_by` makes, and the trials that a label, puzzle or group names.

use std::collections::{HashMap, HashSet};

use super::interval::{quantile, sorted};
use super::prediction::Moments;
use super::ranking::Analysis;
use super::summary::Measure;
use crate::results::{Setting, TrialRecord};

/// The group of the puzzles that lack the attribute.
const UNGROUPED: &str = "(none)";

pub(crate) struct Group {
    pub name: String,
    pub puzzles: Vec<usize>,
}

/// What the solved trials spent, as papers tabulate it.
#[derive(Clone, Copy)]
pub(crate) struct Description {
    pub mean: f64,
    /// `None` for one trial.
    pub sd: Option<f64>,
    pub median: f64,
    pub least: f64,
    pub most: f64,
}

impl Description {
    /// `None` if nothing was solved.
    pub fn of(trials: &[TrialRecord], measure: Measure) -> Option<Self> {
        let solved = trials.iter().filter(|trial| trial.solved());
        let spent = sorted(solved.map(|trial| measure.of(trial)));
        let moments = Moments::of(&spent);
        Some(Self {
            least: *spent.first()?,
            most: *spent.last()?,
            mean: moments.mean,
            sd: (spent.len() > 1).then(|| moments.sd()),
            median: quantile(&spent, 0.5),
        })
    }
}

impl<'a> Analysis<'a> {
    /// In order of size if their names are numbers, and otherwise as the puzzles come. There are
    /// none without `group_by`.
    pub fn groups(&self) -> Vec<Group> {
        let Some(key) = &self.results.design().group_by else {
            return Vec::new();
        };
        let (mut groups, mut places) = (Vec::<Group>::new(), HashMap::new());
        for (index, puzzle) in self.results.puzzles().iter().enumerate() {
            let name = puzzle.group(key).unwrap_or_else(|| UNGROUPED.to_owned());
            let place = *places.entry(name.clone()).or_insert(groups.len());
            if place == groups.len() {
                let puzzles = Vec::new();
                groups.push(Group { name, puzzles });
            }
            groups[place].puzzles.push(index);
        }
        let number = |group: &Group| group.name.parse::<f64>().ok();
        if groups
            .iter()
            .all(|group| number(group).is_some() || group.name == UNGROUPED)
        {
            let size = |group: &Group| number(group).unwrap_or(f64::INFINITY);
            groups.sort_by(|a, b| size(a).total_cmp(&size(b)));
        }
        groups
    }

    /// One puzzle, a group or, given neither, all of them. Copies are left out, since their
    /// trials are no new evidence.
    pub(super) fn puzzles_named(&self, name: Option<&str>, group: Option<&str>) -> Vec<usize> {
        let key = self
            .results
            .design()
            .group_by
            .as_deref()
            .unwrap_or_default();
        let mut seen = HashSet::new();
        let puzzles = self.results.puzzles().iter().enumerate();
        let named = puzzles.filter(|(_, puzzle)| {
            name.is_none_or(|name| puzzle.name == name)
                && group.is_none_or(|group| puzzle.group(key).as_deref() == Some(group))
                && seen.insert(puzzle.content())
        });
        named.map(|(index, _)| index).collect()
    }

    /// How many puzzles there are, with copies counted once.
    pub fn distinct_puzzles(&self) -> usize {
        self.is_copy.iter().filter(|&&is_copy| !is_copy).count()
    }

    /// The setting with this label or, if there is none, those of the sweep with it.
    pub(super) fn settings_named(&self, label: &str) -> Vec<(usize, &'a Setting)> {
        let settings = || self.results.design().settings.iter().enumerate();
        match settings().find(|(_, setting)| setting.label == label) {
            Some(setting) => vec![setting],
            None => settings()
                .filter(|(_, setting)| setting.group == label)
                .collect(),
        }
    }

    pub(super) fn trials_named(&self, label: &str, puzzles: &[usize]) -> Vec<TrialRecord> {
        let settings = self
            .settings_named(label)
            .into_iter()
            .map(|(index, _)| index);
        self.trials_among(&settings.collect::<Vec<_>>(), puzzles)
    }

    /// The trials of some settings, puzzle by puzzle.
    pub fn trials_among(&self, settings: &[usize], puzzles: &[usize]) -> Vec<TrialRecord> {
        let on_puzzle = |&puzzle| {
            let settings = settings.iter();
            settings.flat_map(move |&setting| self.results.trials_on(setting, puzzle))
        };
        puzzles.iter().flat_map(on_puzzle).copied().collect()
    }
}
