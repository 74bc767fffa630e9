//! Adding trials to a folder, so that a crash at any moment loses only those in flight.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde::Serialize;

use super::blocks::{Index, Log};
use super::contents::Contents;
use super::csv_file::{Schema, as_text, csv_writer};
use super::error::StoreError;
use super::files::check_free;
use super::folder::Folder;
use super::manifest::{EXPERIMENT, Machine, Manifest};
use super::plan::{Plan, TrialId, TrialSet};
use super::rows::{Decimal, ErrorRow, Flag, LOGS, MetricRow, SampleRow, Seconds, TRIALS, TrialRow};
use super::survey::Keep;
use super::upgrade;
use crate::search::{Counted, Outcome, Stop};
use crate::spec::path_from;

pub(crate) struct Writer {
    folder: Folder,
    pub contents: Contents,
    pub plan: Plan,
    /// The trials that were there when it was opened.
    pub stored: TrialSet,
    files: Mutex<Files>,
}

struct Files {
    /// One for each of [`LOGS`] that is kept.
    logs: Vec<Option<Log>>,
    /// After a failed write a file may end in a torn row, and nothing may follow that.
    failure: Option<(PathBuf, io::Error)>,
}

/// One trial's rows for each of [`LOGS`].
#[derive(Default)]
pub(crate) struct TrialText([Vec<u8>; LOGS.len()]);

impl Writer {
    /// Checks that `contents` only adds to what is stored, unless that is to be discarded, then
    /// clears away what a crash left. `machine` is the one that will run what is missing.
    pub fn open(
        path: &Path,
        mut contents: Contents,
        keep: Keep,
        machine: Option<&Machine>,
    ) -> Result<Self, StoreError> {
        let (folder, plan) = (Folder::claim(path, &contents.manifest)?, contents.plan());
        // A user's own file of that name stays, and the folder does without.
        let had_one = Manifest::read(path)?.is_some_and(|stored| stored.has_experiment_file);
        contents.manifest.has_experiment_file =
            had_one || check_free(path.join(EXPERIMENT)).is_ok();
        if let Some(home) = &mut contents.manifest.home {
            *home = path_from(path, home).map_err(StoreError::reading(home))?;
        }
        let (stored, mut indexes, found) = match contents.survey(path, keep)? {
            Some(survey) => {
                contents.manifest.credit(&survey.manifest);
                (survey.trials, survey.indexes, survey.found)
            }
            None => folder
                .clear()
                .map(|()| (TrialSet::empty(&plan), Vec::new(), Default::default()))?,
        };
        if let Some(machine) = machine.filter(|_| stored.len < plan.share()) {
            contents.manifest.record_run(machine);
        }
        contents.write(path)?;
        let kept = contents.manifest.files();
        let mut open = |schema: Schema| {
            let place = indexes
                .iter()
                .position(|index| index.schema.file == schema.file);
            let index = place.map_or_else(|| Index::new(path, schema), |at| indexes.remove(at));
            Log::open(path, index, &contents, &stored, &found)
        };
        // A trial that is not kept loses its row before its trace, as it gained it after.
        let mut logs = (LOGS.into_iter().rev())
            .map(|schema| {
                kept.contains(&schema.file)
                    .then(|| open(schema))
                    .transpose()
            })
            .collect::<Result<Vec<_>, _>>()?;
        logs.reverse();
        let files = Files {
            logs,
            failure: None,
        };
        Ok(Self {
            folder,
            contents,
            plan,
            stored,
            files: Mutex::new(files),
        })
    }

    /// Turns a trial into text. This is most of the work of storing it, and needs no lock.
    pub fn format(
        &self,
        id: TrialId,
        seed: u64,
        machine: &Machine,
        outcome: &Outcome,
        text: &mut TrialText,
    ) {
        text.0.iter_mut().for_each(Vec::clear);
        let [errors, metrics, samples, traces, trial] = &mut text.0;
        let key = self.contents.key_of(id);
        let lines = (outcome.fault.iter()).flat_map(|fault| fault.split(['\n', '\r']));
        for line in lines.clone() {
            let message = &as_text(&line.replace('\0', " "));
            push_rows(errors, [ErrorRow { key, message }]);
        }
        for (name, &value) in &outcome.metrics {
            let (metric, value) = (
                &as_text(&name.replace(char::is_control, " ")),
                Decimal(value),
            );
            push_rows(metrics, [MetricRow { key, metric, value }]);
        }
        let finite = |value: Option<f64>| value.filter(|value| value.is_finite()).map(Decimal);
        push_rows(
            samples,
            outcome.samples.iter().map(|sample| SampleRow {
                key,
                evaluations: sample.evaluations,
                iterations: sample.iterations,
                fitness: finite(Some(sample.observation.fitness)),
                diversity: finite(sample.observation.diversity),
                control: finite(sample.observation.control),
            }),
        );
        let record = &self.contents.puzzles[id.puzzle as usize];
        let (solved, grid) = (
            outcome.stop == Stop::Solved,
            &record.puzzle().grid_text(&outcome.grid),
        );
        let has_count = outcome.counted != Counted::None;
        let time = |seconds: f64| (!seconds.is_nan()).then_some(Seconds(seconds));
        let log_rows =
            lines.count() + outcome.metrics.len() + outcome.samples.len() + outcome.trace.len();
        let row = TrialRow {
            key,
            seed,
            solved: Flag(solved),
            stop: outcome.stop,
            best_fitness: outcome.best_fitness,
            evaluations: has_count.then_some(outcome.evaluations),
            iterations: outcome.iterations,
            seconds: time(outcome.seconds),
            cpu_seconds: time(outcome.cpu_seconds),
            machine: &machine.id,
            is_smallest: (!record.smallest.is_empty())
                .then(|| Flag(solved && *grid == record.smallest)),
            grid,
            counted: Some(outcome.counted),
            setup_seconds: outcome.setup_seconds.map(Seconds),
            log_rows: Some(log_rows as u64),
        };
        push_rows(trial, [row]);

        // Most rows are a trace's, and serde would be most of the cost of storing a short trial.
        let (mut quoted_key, mut digits) = (Vec::new(), itoa::Buffer::new());
        push_rows(&mut quoted_key, outcome.trace.first().map(|_| key));
        quoted_key.pop();
        for point in &outcome.trace {
            traces.extend(&quoted_key);
            traces.push(b',');
            if has_count {
                traces.extend(digits.format(point.evaluations).as_bytes());
            }
            traces.push(b',');
            traces.extend(digits.format(point.iterations).as_bytes());
            traces.push(b',');
            Seconds(point.seconds).write_to(traces);
            traces.push(b',');
            traces.extend(digits.format(point.best_fitness).as_bytes());
            traces.push(b'\n');
        }
    }

    /// Hands a trial to the operating system, which keeps it even if the process is killed.
    pub fn append(&self, id: TrialId, text: &TrialText) -> Result<(), StoreError> {
        let mut files = self.files.lock().unwrap_or_else(PoisonError::into_inner);
        let Files { logs, failure } = &mut *files;
        for ((log, text), schema) in logs.iter_mut().zip(&text.0).zip(LOGS) {
            if let (Some(log), None) = (log, &failure) {
                let error = log.append(id, text).err();
                *failure = error.map(|error| (self.folder.path().join(schema.file), error));
            }
        }
        failure.as_ref().map_or(Ok(()), |(path, error)| {
            Err(StoreError::writing(path)(io::Error::new(
                error.kind(),
                error.to_string(),
            )))
        })
    }

    /// Adds the trials of another folder of the same experiment that are not yet here.
    pub(super) fn copy_from(&mut self, source: &Path) -> Result<(), StoreError> {
        let manifest =
            Manifest::read(source)?.ok_or_else(|| StoreError::NotResults(source.to_owned()))?;
        let theirs = self.contents.read_logs(source, manifest, Keep::All)?;
        let (offered, has) = (theirs.trials.without(&self.stored), theirs.manifest.files());
        let files = self.files.get_mut().unwrap_or_else(PoisonError::into_inner);
        for (log, schema) in files.logs.iter_mut().zip(LOGS) {
            let Some(log) = log.as_mut().filter(|_| has.contains(&schema.file)) else {
                continue;
            };
            let path = self.folder.path().join(schema.file);
            if schema.file == TRIALS.file {
                self.contents.for_each_trial(source, |trial, row, _| {
                    let (mut text, row) = (
                        Vec::new(),
                        upgrade::with_log_rows(row, trial.id, &theirs.found),
                    );
                    push_rows(&mut text, offered.contains(trial.id).then_some(row));
                    log.append(trial.id, &text)
                        .map_err(StoreError::writing(&path))
                })?;
                continue;
            }
            let (mut current, mut rows) = (None, Vec::new());
            let mut flush = |trial: Option<TrialId>, rows: &mut Vec<csv::ByteRecord>| {
                let mut text = Vec::new();
                push_rows(
                    &mut text,
                    rows.iter()
                        .map(|row| row.iter().map(String::from_utf8_lossy).collect::<Vec<_>>()),
                );
                rows.clear();
                trial
                    .map_or(Ok(()), |trial| log.append(trial, &text))
                    .map_err(StoreError::writing(&path))
            };
            self.contents
                .for_each_row_of(&offered, source, schema, |trial, row| {
                    if current != Some(trial) || rows.len() >= ROWS_AT_ONCE {
                        flush(current.replace(trial), &mut rows)?;
                    }
                    rows.push(row.fields.clone());
                    Ok(())
                })?;
            flush(current, &mut rows)?;
        }
        self.stored.extend(&offered);
        Ok(())
    }

    /// Puts the rows in one order, whatever threads, shards and interruptions made them.
    pub fn finish(self) -> Result<(Folder, Contents), StoreError> {
        let files = self
            .files
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner);
        files.logs.into_iter().flatten().try_for_each(Log::sort)?;
        Ok((self.folder, self.contents))
    }
}

/// Enough that system calls cost little, and few enough to hold.
const ROWS_AT_ONCE: usize = 1000;

fn push_rows(text: &mut Vec<u8>, rows: impl IntoIterator<Item: Serialize>) {
    let mut rows = rows.into_iter().peekable();
    if rows.peek().is_some() {
        let mut writer = csv_writer(text);
        rows.try_for_each(|row| writer.serialize(row))
            .expect("memory takes any write");
    }
}
