//! Keeping two versions of a solver out of one folder, and finding one that does not repeat.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use itertools::Itertools;
use rayon::prelude::*;

use super::checked::Experiment;
use super::rerun::{Mismatch, Rerun, sample};
use super::runner::RunError;
use crate::budget::Cancel;
use crate::harness::{Configured, Hashes, Origin};
use crate::results::{Contents, Setting, StoreError, Survey, TrialId, TrialRecord};
use crate::rng::Rng;
use crate::search::Stop;

/// Resuming runs one in this many of a setting's stored trials again.
const ONE_IN: usize = 50;
/// The trials of a new setting that are run twice.
const TWICE: usize = 2;

impl Experiment {
    /// The means to run again the trials of the settings that are `doubted`.
    fn rerun<'a>(
        &self,
        contents: &'a Contents,
        folder: &'a Path,
        cancel: &'a Cancel,
        doubted: impl Fn(&Setting) -> bool,
    ) -> Rerun<'a> {
        let settings = &contents.design().settings;
        let indices = settings.iter().positions(doubted);
        Rerun {
            folder,
            contents,
            solvers: indices.map(|at| (at, self.solvers[at].clone())).collect(),
            cancel,
            is_elsewhere: false,
        }
    }

    /// Refuses to resume with a solver that has changed, and notes in `contents` whether each
    /// function and program repeats.
    ///
    /// A sample of a user's solver is always run again. After an edit or a new revision all its
    /// trials are, and if those could not show a change, the edit is itself the refusal.
    pub(super) fn check_unchanged(
        &self,
        contents: &mut Contents,
        kept: &Survey,
        out: &Path,
        cancel: &Cancel,
    ) -> Result<(), RunError> {
        let stored = kept.manifest.experiment.settings.iter();
        let stored: HashMap<_, _> = stored.map(|was| (&was.label, was)).collect();
        let revision = |now: &Setting| stored.get(&now.label)?.revision_to(now.revision);
        let doubted = |now: &Setting| now.origin != Origin::Compiled || revision(now).is_some();
        let rerun = self.rerun(contents, out, cancel, doubted);
        let settings = &contents.design().settings;
        let refuse = |now: &Setting, evidence: String| {
            let label = &now.label;
            let edit = format!(
                "the code of {label} has changed since its trials were stored ({evidence})"
            );
            Err(StoreError::changed(out, revision(now).unwrap_or(edit)).into())
        };
        let refuse_row = |row: &Mismatch| {
            let evidence = format!("in {}, {}", contents.key_of(row.trial.id), row.difference);
            refuse(&settings[row.trial.setting()], evidence)
        };

        let mut by_setting = rerun.trials_by_setting(|id| kept.trials.contains(id))?;
        let (mut repeats, mut samples) = (BTreeMap::new(), Vec::new());
        let mut rng = Rng::new(kept.trials.len);
        for (&index, trials) in &mut by_setting {
            let (now, count) = (&settings[index], trials.len());
            trials.retain(|trial| rerun.is_evidence(trial));
            if now.origin != Origin::Compiled {
                let known = stored.get(&now.label).and_then(|was| was.repeats);
                repeats.insert(index, known.or(trials.first().map(|_| true)));
                samples.extend(sample(trials.clone(), ONE_IN, &mut rng));
            } else if trials.len() < count {
                return refuse(now, "some cannot be run again".to_owned());
            }
        }
        for mismatch in rerun.compare(&samples, |_| true)? {
            let before = repeats.insert(mismatch.trial.setting(), Some(false));
            if before != Some(Some(false)) && rerun.repeats(&mismatch)? {
                return refuse_row(&mismatch);
            }
        }

        let (mut hashes, mut suspects) = (Hashes::default(), Vec::new());
        for (index, trials) in by_setting {
            let (now, after) = (&settings[index], hashes.of(&self.solvers[index]));
            // A file that the samples have just changed is the program's own log.
            let is_edited = |&(name, hash): &(&String, &String)| {
                let was = stored.get(&now.label).and_then(|was| was.hashes.get(name));
                was.is_some_and(|was| was != hash) && after.get(name) == Some(hash)
            };
            if let Some((name, _)) = now.hashes.iter().find(is_edited) {
                // Any two versions that solve a puzzle give the same row, unless that has a count.
                let has_counts = trials.iter().any(|trial| trial.evaluations > 1);
                if repeats[&index] != Some(true) || !has_counts || now.origin == Origin::Answers {
                    return refuse(now, format!("{name} was edited"));
                }
                suspects.extend(trials);
            } else if now.origin == Origin::Compiled {
                suspects.extend(trials);
            }
        }
        if let Some(mismatch) = rerun.compare(&suspects, |differs| !differs)?.first() {
            return refuse_row(mismatch);
        }
        for (index, repeats) in repeats {
            contents.manifest.experiment.settings[index].repeats = repeats;
        }
        Ok(())
    }

    /// Runs a few trials of each new function and program a second time, and notes in `contents`
    /// whether they repeat. It gives a warning for each that does not.
    pub(super) fn check_repeats(
        &self,
        contents: &mut Contents,
        out: &Path,
        cancel: &Cancel,
    ) -> Result<Vec<String>, RunError> {
        let is_untried = |own: &Setting| own.origin != Origin::Compiled && own.repeats.is_none();
        let mut rerun = self.rerun(contents, out, cancel, is_untried);
        rerun.is_elsewhere = true;
        let mut tried = Vec::new();
        for mut trials in rerun.trials_by_setting(|_| true)?.into_values() {
            trials.retain(|trial| rerun.is_evidence(trial));
            Rng::new(trials.len() as u64).shuffle(&mut trials);
            // The first runs once more, since a solver that keeps state may still repeat a series.
            tried.extend(trials.iter().take(TWICE).chain(trials.first()));
        }
        let mismatches = rerun.compare(&tried, |_| true)?;
        let settings = &mut contents.manifest.experiment.settings;
        for index in tried.iter().map(TrialRecord::setting) {
            let repeats = mismatches.iter().all(|each| each.trial.setting() != index);
            settings[index].repeats = Some(repeats);
        }
        let warning = |Setting { label, .. }: &Setting| {
            format!(
                "{label} does not repeat: a trial that was run again from its seed gave another row, so no verdict rests on it. \
                Seed every generator from the trial's seed, keep nothing between trials, and sort a set before you draw from it"
            )
        };
        let faulty = settings.iter().filter(|own| own.repeats == Some(false));
        Ok(faulty.map(warning).collect())
    }

    /// Notes in a shard's `contents` how each function and program ends the experiment's first
    /// trial. `merge` starts no code, and can tell two versions apart only so.
    pub(super) fn probe(&self, contents: &mut Contents, cancel: &Cancel) -> Result<(), RunError> {
        let (task, puzzle) = (
            contents.task(TrialId::FIRST, cancel),
            contents.puzzles[0].puzzle(),
        );
        let probe = |(setting, solver): (&Setting, &Configured)| {
            let is_needed = setting.repeats == Some(true) && setting.origin != Origin::Answers;
            let end = is_needed.then(|| solver.perform(puzzle, task))?;
            let row = format!(
                "{} {} {}",
                end.evaluations,
                end.iterations,
                puzzle.grid_text(&end.grid)
            );
            (![Stop::Seconds, Stop::Error].contains(&end.stop)).then_some(row)
        };
        let settings = contents.design().settings.par_iter();
        let probes: Vec<_> = settings.zip(&self.solvers).map(probe).collect();
        for (setting, probe) in contents.manifest.experiment.settings.iter_mut().zip(probes) {
            setting.probe = probe;
        }
        RunError::check(cancel)
    }
}

impl Rerun<'_> {
    /// The stored trials that are `wanted`, for each of its solvers that has any.
    fn trials_by_setting(
        &self,
        wanted: impl Fn(TrialId) -> bool,
    ) -> Result<BTreeMap<usize, Vec<TrialRecord>>, StoreError> {
        let mut trials = Vec::new();
        if !self.solvers.is_empty() {
            self.contents.for_each_record(self.folder, |trial| {
                if wanted(trial.id) && self.solvers.contains_key(&trial.setting()) {
                    trials.push(trial);
                }
            })?;
        }
        let sorted = trials.into_iter().sorted_by_key(|trial| trial.id);
        Ok(sorted
            .into_group_map_by(TrialRecord::setting)
            .into_iter()
            .collect())
    }

    /// Whether running a trial again says anything of its solver. An error's cause may be gone.
    fn is_evidence(&self, trial: &TrialRecord) -> bool {
        trial.stop != Stop::Error && self.can_repeat(trial)
    }
}
