//! How one experiment differs from another, which decides whether their trials may be mixed.

use std::fmt::Display;

use super::contents::Contents;
use super::plan::Shard;
use super::puzzles::PuzzleRecord;
use crate::spec::Setting;

impl Contents {
    /// Why this cannot take over the folder of `stored`.
    pub(super) fn obstacle_to_resuming(&self, stored: &Self) -> Option<String> {
        let part = |contents: &Self| {
            let name = |shard: Shard| format!("shard {shard}");
            contents
                .manifest
                .shard
                .map_or("the whole experiment".to_owned(), name)
        };
        differ("what is run", part(stored), part(self)).or_else(|| self.lacks_or_alters(stored))
    }

    /// How this differs from `other` in which trials there are or how they go.
    pub(super) fn mismatch_with(&self, other: &Self) -> Option<String> {
        let (was, now) = (other.design(), self.design());
        self.lacks_or_alters(other)
            .or_else(|| {
                was.settings
                    .iter()
                    .find_map(|was| was.edit_to(self.setting_labelled(&was.label)?))
            })
            .or_else(|| differ("trials", was.trials, now.trials))
            .or_else(|| {
                differ(
                    "the number of solver settings",
                    was.settings.len(),
                    now.settings.len(),
                )
            })
            .or_else(|| {
                differ(
                    "the number of puzzles",
                    other.puzzles.len(),
                    self.puzzles.len(),
                )
            })
    }

    /// The first way in which a trial of `stored` would not be a trial of this experiment.
    fn lacks_or_alters(&self, stored: &Self) -> Option<String> {
        let (was, now) = (stored.design(), self.design());
        let setting = |was: &Setting| match self.setting_labelled(&was.label) {
            Some(now) => was.difference_to(now),
            None => Some(format!(
                "solver {} is no longer in the experiment",
                was.label
            )),
        };
        self.alters_terms(stored)
            .or_else(|| differ("trials", was.trials, now.trials.min(was.trials)))
            .or_else(|| was.settings.iter().find_map(setting))
    }

    /// The first change in what every setting of `stored` was run under.
    fn alters_terms(&self, stored: &Self) -> Option<String> {
        let (was, now) = (stored.design(), self.design());
        differ("seed", was.seed, now.seed)
            .or_else(|| {
                differ_if_set(
                    "budget evaluations",
                    was.budget.evaluations,
                    now.budget.evaluations,
                )
            })
            .or_else(|| differ_if_set("budget seconds", was.budget.seconds, now.budget.seconds))
            .or_else(|| differ("log traces", was.log.traces, now.log.traces))
            .or_else(|| {
                differ_if_set(
                    "log sample_every",
                    was.log.sample_every,
                    now.log.sample_every,
                )
            })
            .or_else(|| {
                stored
                    .puzzles
                    .iter()
                    .find_map(|was| self.lacks_or_alters_puzzle(was))
            })
    }

    /// How this differs from `other` in anything but its settings and its number of trials.
    pub(super) fn obstacle_to_joining(&self, other: &Self) -> Option<String> {
        self.alters_terms(other).or_else(|| {
            differ(
                "the number of puzzles",
                other.puzzles.len(),
                self.puzzles.len(),
            )
        })
    }

    fn lacks_or_alters_puzzle(&self, was: &PuzzleRecord) -> Option<String> {
        let is_same = |now: &&PuzzleRecord| now.content() == was.content();
        let (name, namesake) = (&was.name, self.puzzle_named(&was.name));
        if namesake.filter(is_same).is_some() {
            return None;
        }
        Some(match (self.puzzles.iter().find(is_same), namesake) {
            (Some(moved), _) => format!(
                "puzzle {name} is now named {}, since its line has moved or its id is no longer unique",
                moved.name
            ),
            (None, Some(_)) => format!("puzzle {name} is now a different puzzle"),
            (None, None) => format!("puzzle {name} is no longer in the experiment"),
        })
    }
}

impl Setting {
    pub(crate) fn revision_to(&self, now: &Self) -> Option<String> {
        differ(
            &format!("the revision of {}", self.label),
            self.revision,
            now.revision,
        )
    }

    /// A change that only running trials again could excuse.
    pub(super) fn edit_to(&self, now: &Self) -> Option<String> {
        let is_edited =
            |(name, hash): &(_, &String)| now.hashes.get(*name).is_some_and(|now| now != *hash);
        let edit =
            |(name, _)| format!("the code of {} has changed ({name} was edited)", self.label);
        let probes = self
            .probe
            .as_ref()
            .zip(now.probe.as_ref())
            .filter(|(was, now)| was != now);
        let other_rows = |_| {
            format!(
                "the code of {} has changed (one trial ends otherwise)",
                self.label
            )
        };
        self.revision_to(now)
            .or(self.hashes.iter().find(is_edited).map(edit))
            .or(probes.map(other_rows))
    }

    /// The first way in which the trials of `now` would not be those of this setting.
    pub(super) fn difference_to(&self, now: &Self) -> Option<String> {
        let what = |key: &str| format!("the {key} of {}", self.label);
        let command = |setting: &Self| setting.command.as_ref().map(|words| format!("{words:?}"));
        // A version that adds a parameter gives it a default that changes no rows.
        let is_added = |key: &String, old: &Self, new: &Self| {
            !old.parameters.contains_key(key) && new.defaults.contains(key)
        };
        let mut keys = (self.parameters.keys().chain(now.parameters.keys()))
            .filter(|key| !is_added(key, self, now) && !is_added(key, now, self));
        differ(&what("method"), &self.name, &now.name)
            .or_else(|| {
                self.revision_to(now)
                    .filter(|_| now.may_resume != Some(self.revision))
            })
            .or_else(|| differ_if_set(&what("command"), command(self), command(now)))
            .or_else(|| differ_if_set(&what("input"), self.input.as_ref(), now.input.as_ref()))
            .or_else(|| {
                keys.find_map(|key| {
                    differ_if_set(
                        &what(key),
                        self.parameters.get(key),
                        now.parameters.get(key),
                    )
                })
            })
    }
}

fn differ<T: PartialEq + Display>(what: &str, was: T, now: T) -> Option<String> {
    (was != now).then(|| format!("{what} has changed from {was} to {now}"))
}

fn differ_if_set<T: Display>(what: &str, was: Option<T>, now: Option<T>) -> Option<String> {
    let text = |value: Option<T>| value.map_or("unset".to_owned(), |value| value.to_string());
    differ(what, text(was), text(now))
}
