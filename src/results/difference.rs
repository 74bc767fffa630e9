//! How one experiment differs from another, which decides whether their trials may be mixed.

use std::fmt::Display;

use super::contents::Contents;
use super::puzzles::PuzzleRecord;
use crate::spec::Setting;

impl Contents {
    /// The first way in which a trial of `stored` would not be a trial of this experiment.
    pub(super) fn obstacle_to_resuming(&self, stored: &Self) -> Option<String> {
        let (was, now) = (stored.design(), self.design());
        let part = |contents: &Self| match contents.manifest.shard {
            Some(shard) => format!("shard {shard}"),
            None => "the whole experiment".to_owned(),
        };
        let setting = |was: &Setting| match self.setting_labelled(&was.label) {
            Some(now) => was.difference_to(now),
            None => Some(format!(
                "solver {} is no longer in the experiment",
                was.label
            )),
        };
        differ("what is run", part(stored), part(self))
            .or(self.alters_terms(stored))
            .or(differ("trials", was.trials, now.trials.min(was.trials)))
            .or(was.settings.iter().find_map(setting))
    }

    /// Why the trials of this part cannot go into a whole. Shards must have the same settings
    /// and number of trials, and runs need not.
    pub(super) fn obstacle_to_joining(&self, whole: &Self) -> Option<String> {
        let (was, now) = (whole.design(), self.design());
        let is_shard = self.manifest.shard.is_some();
        let setting = |now: &Setting| match whole.setting_labelled(&now.label) {
            Some(was) => was.difference_to(now).or(was.edit_to(now)),
            None => is_shard.then(|| format!("solver {} is new", now.label)),
        };
        let settings = differ(
            "the number of solver settings",
            was.settings.len(),
            now.settings.len(),
        );
        let size = differ("trials", was.trials, now.trials).or(settings);
        self.alters_terms(whole)
            .or(differ(
                "the number of puzzles",
                whole.puzzles.len(),
                self.puzzles.len(),
            ))
            .or(now.settings.iter().find_map(setting))
            .or(size.filter(|_| is_shard))
    }

    /// The first change in what every setting of `stored` was run under.
    fn alters_terms(&self, stored: &Self) -> Option<String> {
        let terms = |contents: &Self| {
            let design = contents.design();
            [
                ("seed", design.seed.to_string()),
                ("budget evaluations", or_unset(design.budget.evaluations)),
                ("budget seconds", or_unset(design.budget.seconds)),
                ("log traces", design.log.traces.to_string()),
                ("log sample_every", or_unset(design.log.sample_every)),
            ]
        };
        let mut terms = terms(stored).into_iter().zip(terms(self));
        let change = terms.find_map(|((what, was), (_, now))| differ(what, was, now));
        change.or_else(|| {
            stored
                .puzzles
                .iter()
                .find_map(|was| self.alters_puzzle(was))
        })
    }

    fn alters_puzzle(&self, was: &PuzzleRecord) -> Option<String> {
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
    pub(crate) fn revision_to(&self, now: u32) -> Option<String> {
        differ(
            &format!("the revision of {}", self.label),
            self.revision,
            now,
        )
    }

    /// A change that only running trials again could excuse.
    fn edit_to(&self, now: &Self) -> Option<String> {
        let is_edited = |name: &&String| {
            now.hashes
                .get(*name)
                .is_some_and(|now| *now != self.hashes[*name])
        };
        let edited = self.hashes.keys().find(is_edited);
        let edited = edited.map(|name| format!("{name} was edited"));
        let ends_otherwise = self.probe.is_some() && now.probe.is_some() && self.probe != now.probe;
        let evidence = edited.or(ends_otherwise.then(|| "one trial ends otherwise".to_owned()));
        let edit = |evidence| format!("the code of {} has changed ({evidence})", self.label);
        self.revision_to(now.revision).or(evidence.map(edit))
    }

    /// The first way in which the trials of `now` would not be those of this setting.
    pub(super) fn difference_to(&self, now: &Self) -> Option<String> {
        let of = |key: &str, was: Option<&String>, now: Option<&String>| {
            differ(
                &format!("the {key} of {}", self.label),
                or_unset(was),
                or_unset(now),
            )
        };
        let command = |setting: &Self| setting.command.as_ref().map(|words| format!("{words:?}"));
        // A version that adds a parameter gives it a default that changes no rows.
        let is_added = |key: &String, old: &Self, new: &Self| {
            !old.parameters.contains_key(key) && new.defaults.contains(key)
        };
        let mut keys = (self.parameters.keys().chain(now.parameters.keys()))
            .filter(|key| !is_added(key, self, now) && !is_added(key, now, self));
        let may_resume = now.may_resume == Some(self.revision);
        of("method", Some(&self.name), Some(&now.name))
            .or(self.revision_to(now.revision).filter(|_| !may_resume))
            .or(of("command", command(self).as_ref(), command(now).as_ref()))
            .or(of("input", self.input.as_ref(), now.input.as_ref()))
            .or(keys.find_map(|key| of(key, self.parameters.get(key), now.parameters.get(key))))
    }
}

fn differ<T: PartialEq + Display>(what: &str, was: T, now: T) -> Option<String> {
    (was != now).then(|| format!("{what} has changed from {was} to {now}"))
}

fn or_unset(value: Option<impl Display>) -> String {
    value.map_or("unset".to_owned(), |value| value.to_string())
}
