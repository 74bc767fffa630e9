//! Keeping two versions of a user's solver out of one folder, and finding one that does not repeat.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use rayon::prelude::*;

use super::checked::Experiment;
use super::rerun::{Pick, Rerun, can_be_rerun, choose};
use super::runner::{RunError, RunOptions};
use crate::harness::{Configured, Origin, Task};
use crate::results::{Contents, Seeds, Setting, StoreError, TrialRecord};
use crate::rng::Rng;
use crate::search::{Logging, Outcome, Stop};

/// Resuming runs this share of a setting's stored trials again, and at least a few.
const ONE_IN: usize = 50;
const AT_LEAST: usize = 3;
/// The trials of a new setting that are run twice.
const TWICE: usize = 2;

type Hashes = BTreeMap<String, String>;

impl Experiment {
    /// The hashes of each setting's source or files, as they are now.
    pub(super) fn hashes(&self) -> Vec<Hashes> {
        let mut known = HashMap::new();
        (self.solvers.iter().map(|solver| solver.hashes(&mut known))).collect()
    }

    fn is_users(&self, setting: usize) -> bool {
        self.solvers[setting].method().origin() != Origin::Compiled
    }

    /// For each of the settings that have any, those of these trials that can be run again.
    fn comparable(&self, trials: &[TrialRecord]) -> BTreeMap<usize, Vec<TrialRecord>> {
        let mut by_setting = BTreeMap::<_, Vec<_>>::new();
        for &trial in trials {
            // An error may have had a cause that is gone.
            let is_fit =
                trial.stop != Stop::Error && can_be_rerun(&self.solvers[trial.setting()], &trial);
            by_setting
                .entry(trial.setting())
                .or_default()
                .extend(is_fit.then_some(trial));
        }
        by_setting
    }

    fn picks(&self, trials: impl IntoIterator<Item = TrialRecord>) -> Vec<Pick<'_>> {
        (trials
            .into_iter()
            .map(|trial| (&self.solvers[trial.setting()], trial)))
        .collect()
    }

    /// Refuses to resume with a new revision of a built-in solver, unless it repeats every stored row.
    pub(super) fn check_revisions(
        &self,
        contents: &Contents,
        out: &Path,
        options: &RunOptions,
    ) -> Result<(), RunError> {
        let (settings, stored) = (&contents.design().settings, Contents::stored_design(out)?);
        let change = |now: &Setting| {
            let was = stored
                .as_ref()?
                .settings
                .iter()
                .find(|was| now.may_resume.is_some() && was.label == now.label);
            was?.revision_to(now)
        };
        let changes: Vec<_> = settings.iter().map(change).collect();
        if changes.iter().all(Option::is_none) {
            return Ok(());
        }
        let mut trials = contents
            .kept_trials(out, options.keep())?
            .map_or(Vec::new(), |(_, trials)| trials);
        trials.retain(|trial| changes[trial.setting()].is_some());
        let rerun = Rerun {
            folder: out,
            contents,
            cancel: &options.cancel,
            is_elsewhere: false,
        };
        let doubtful = match trials
            .iter()
            .find(|trial| !can_be_rerun(&self.solvers[trial.setting()], trial))
        {
            Some(&trial) => Some(trial),
            None => rerun
                .compare(&self.picks(trials), |differs| !differs)?
                .first()
                .map(|mismatch| mismatch.pick.1),
        };
        match doubtful.and_then(|trial| changes[trial.setting()].clone()) {
            Some(difference) => Err(StoreError::Changed {
                path: out.to_owned(),
                difference,
            }
            .into()),
            None => Ok(()),
        }
    }

    /// Refuses to resume with a function, a program or answers that have changed, and notes in
    /// `contents` whether each repeats.
    pub(super) fn check_unchanged(
        &self,
        contents: &mut Contents,
        out: &Path,
        options: &RunOptions,
    ) -> Result<(), RunError> {
        if !(0..self.solvers.len()).any(|setting| self.is_users(setting)) {
            return Ok(());
        }
        let Some((stored, mut trials)) = contents.kept_trials(out, options.keep())? else {
            return Ok(());
        };
        trials.retain(|trial| self.is_users(trial.setting()));
        let stored: HashMap<_, _> = stored
            .settings
            .iter()
            .map(|setting| (&setting.label, setting))
            .collect();
        let rerun = Rerun {
            folder: out,
            contents,
            cancel: &options.cancel,
            is_elsewhere: false,
        };
        let settings = &contents.design().settings;
        let refuse = |setting: usize, evidence: String| {
            let difference = format!(
                "the code of {} has changed since its trials were stored ({evidence})",
                settings[setting].label
            );
            Err(StoreError::Changed {
                path: out.to_owned(),
                difference,
            }
            .into())
        };

        let comparable = self.comparable(&trials);
        let mut rng = Rng::new(trials.len() as u64);
        let some =
            |trials: &Vec<_>| choose(trials, (trials.len() / ONE_IN).max(AT_LEAST), &mut rng);
        let mut repeats: BTreeMap<_, _> = (comparable.iter())
            .map(|(&setting, trials)| {
                (
                    setting,
                    stored[&settings[setting].label]
                        .repeats
                        .or((!trials.is_empty()).then_some(true)),
                )
            })
            .collect();
        for mismatch in rerun.compare(&self.picks(comparable.values().flat_map(some)), |_| true)? {
            let (trial, difference) = (mismatch.pick.1, &mismatch.difference);
            if repeats[&trial.setting()] != Some(false) && rerun.repeats(&mismatch)? {
                return refuse(
                    trial.setting(),
                    format!("in {}, {difference}", rerun.name(trial.id)),
                );
            }
            repeats.insert(trial.setting(), Some(false));
        }

        let (hashes, mut suspects) = (self.hashes(), Vec::new());
        for (&setting, trials) in &comparable {
            let (was, now) = (
                &stored[&settings[setting].label].hashes,
                &settings[setting].hashes,
            );
            // A file that those trials have just changed is the program's own log.
            let is_edited = |(name, hash): &(&String, &String)| {
                was.get(*name).is_some_and(|was| was != *hash)
                    && hashes[setting].get(*name) == Some(hash)
            };
            let Some((name, _)) = now.iter().find(is_edited) else {
                continue;
            };
            // Any two versions that solve a puzzle give the same row, unless that has a count.
            let rows_would_tell =
                repeats[&setting] == Some(true) && trials.iter().any(|trial| trial.evaluations > 1);
            if !rows_would_tell || settings[setting].origin == Origin::Answers {
                return refuse(setting, format!("{name} was edited"));
            }
            suspects.extend(trials);
        }
        if let Some(mismatch) = rerun
            .compare(&self.picks(suspects), |differs| !differs)?
            .first()
        {
            let trial = mismatch.pick.1;
            return refuse(
                trial.setting(),
                format!("in {}, {}", rerun.name(trial.id), mismatch.difference),
            );
        }
        for (setting, repeats) in repeats {
            contents.manifest.experiment.settings[setting].repeats = repeats;
        }
        Ok(())
    }

    /// Notes in a shard's `contents` how each function and program ends the experiment's first
    /// trial. `merge` starts no code, and can tell two versions apart only so.
    pub(super) fn probe(
        &self,
        contents: &mut Contents,
        options: &RunOptions,
    ) -> Result<(), RunError> {
        let (design, record) = (&mut contents.manifest.experiment, &contents.puzzles[0]);
        let task = Task {
            cancel: Some(&options.cancel),
            ..Task::new(
                Seeds::new(design.seed, record).of(1),
                design.budget,
                Logging::NONE,
            )
        };
        let probe = |(setting, solver): (&mut Setting, &Configured)| {
            if setting.repeats == Some(true) && setting.origin != Origin::Answers {
                let Outcome {
                    stop,
                    evaluations,
                    iterations,
                    grid,
                    ..
                } = solver.perform(record.puzzle(), task);
                let row = format!(
                    "{evaluations} {iterations} {}",
                    record.puzzle().grid_text(&grid)
                );
                setting.probe = (![Stop::Seconds, Stop::Error].contains(&stop)).then_some(row);
            }
        };
        design
            .settings
            .par_iter_mut()
            .zip(&self.solvers)
            .for_each(probe);
        RunError::check(&options.cancel)
    }

    /// Runs a few trials of each new function and program a second time, and notes in `contents`
    /// whether they repeat. It gives a warning for each that does not.
    pub(super) fn check_repeats(
        &self,
        contents: &mut Contents,
        out: &Path,
        options: &RunOptions,
    ) -> Result<Vec<String>, RunError> {
        let settings = &contents.design().settings;
        let is_untried =
            |setting: usize| self.is_users(setting) && settings[setting].repeats.is_none();
        let mut trials = Vec::new();
        if (0..settings.len()).any(is_untried) {
            trials = contents.records(out)?;
            trials.retain(|trial| is_untried(trial.setting()));
        }
        let mut rng = Rng::new(trials.len() as u64);
        let some = |mut trials: Vec<TrialRecord>| {
            rng.shuffle(&mut trials);
            trials.truncate(TWICE);
            // A solver that keeps state would give the same rows in the same order.
            trials.extend(trials.first().copied());
            trials
        };
        let picks = self.picks(self.comparable(&trials).into_values().flat_map(some));
        let rerun = Rerun {
            folder: out,
            contents,
            cancel: &options.cancel,
            is_elsewhere: true,
        };
        let mismatches = rerun.compare(&picks, |_| true)?;
        let settings = &mut contents.manifest.experiment.settings;
        for (_, trial) in picks {
            let differs = mismatches
                .iter()
                .any(|mismatch| mismatch.pick.1.setting() == trial.setting());
            settings[trial.setting()].repeats = Some(!differs);
        }
        let warning = |label: &str| {
            format!(
                "{label} does not repeat: a trial that was run again from its seed gave another row, so no verdict rests on it. \
             Seed every generator from the trial's seed, keep nothing between trials, and sort a set before you draw from it"
            )
        };
        let faulty = settings
            .iter()
            .filter(|setting| setting.repeats == Some(false));
        Ok(faulty.map(|setting| warning(&setting.label)).collect())
    }
}
