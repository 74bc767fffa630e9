//! Adding trials to a folder, so that a crash at any moment loses only those in flight.

use std::io;
use std::sync::{Mutex, PoisonError};

use serde::Serialize;

use super::blocks::{Index, Log};
use super::contents::Contents;
use super::csv_file::{as_text, csv_writer};
use super::error::StoreError;
use super::files::check_free;
use super::folder::Folder;
use super::manifest::{EXPERIMENT, Machine, Manifest};
use super::plan::{Plan, TrialId, TrialSet};
use super::rows::{Decimal, Flag, Key, LOGS, Seconds, TrialRow, stored_values};
use super::survey::Survey;
use crate::search::{Counted, Outcome, Stop};
use crate::spec::path_from;

pub(crate) struct Writer {
    folder: Folder,
    pub contents: Contents,
    pub plan: Plan,
    /// The trials that were there when it was opened, or have been copied in.
    pub stored: TrialSet,
    files: Mutex<Files>,
}

struct Files {
    /// Those of [`LOGS`] that are kept.
    logs: Vec<Log>,
    /// After a failed write a file may end in a torn row, and nothing may follow that. This has
    /// the place of that log.
    failure: Option<(usize, io::Error)>,
}

impl Writer {
    /// Clears away all but the trials that are `kept`, and so whatever a crash has left.
    /// `machine` is the one that will run what is missing.
    pub fn open(
        folder: Folder,
        mut contents: Contents,
        kept: Option<Survey>,
        machine: Option<&Machine>,
    ) -> Result<Self, StoreError> {
        let (path, plan, manifest) = (folder.path(), contents.plan(), &mut contents.manifest);
        // A user's own file of that name stays, and the folder does without.
        let had_one = Manifest::find(path)?.is_some_and(|stored| stored.has_experiment_file);
        manifest.has_experiment_file = had_one || check_free(path.join(EXPERIMENT)).is_ok();
        if let Some(home) = &mut manifest.home {
            *home = path_from(path, home).map_err(StoreError::reading(home))?;
        }
        let mut stored = TrialSet::empty(&plan);
        match &kept {
            Some(kept) => {
                manifest.credit(&kept.manifest);
                stored.clone_from(&kept.trials);
            }
            None => folder.clear()?,
        }
        if let Some(machine) = machine.filter(|_| stored.len < plan.share()) {
            manifest.record_run(machine);
        }
        contents.write(path)?;
        let indexes = kept.map(|kept| kept.into_indexes(&contents, path));
        let (mut indexes, mut logs) = (indexes.transpose()?.unwrap_or_default(), Vec::new());
        // A trial that is not kept loses its row before its trace, as it gained it after.
        for schema in contents.manifest.logs().rev() {
            let index = indexes.pop_if(|index| index.schema == schema);
            logs.insert(0, Log::open(index.unwrap_or(Index::new(path, schema)))?);
        }
        let failure = None;
        Ok(Self {
            folder,
            contents,
            plan,
            stored,
            files: Mutex::new(Files { logs, failure }),
        })
    }

    /// Stores a trial that ran on this machine. Making its text is most of the work, and needs no lock.
    pub fn store(
        &self,
        id: TrialId,
        seed: u64,
        machine: &Machine,
        outcome: &Outcome,
    ) -> Result<(), StoreError> {
        let mut texts: [Vec<u8>; LOGS.len()] = Default::default();
        let [errors, metrics, samples, traces, trial] = &mut texts;
        let key = self.contents.key_of(id);
        let lines = (outcome.fault.iter()).flat_map(|fault| fault.split(['\n', '\r']));
        let mut log_rows = push_rows(errors, lines, |line| {
            (key, as_text(&line.replace('\0', " ")))
        });
        log_rows += push_rows(metrics, &outcome.metrics, |(name, &value)| {
            (
                key,
                as_text(&name.replace(char::is_control, " ")),
                Decimal(value),
            )
        });
        log_rows += push_rows(samples, &outcome.samples, |sample| {
            (
                key,
                sample.evaluations,
                sample.iterations,
                stored_values(sample),
            )
        });
        push_trace(traces, key, outcome);
        let record = &self.contents.puzzles[id.puzzle as usize];
        let grid = &record.puzzle().grid_text(&outcome.grid);
        let time = |seconds: f64| (!seconds.is_nan()).then_some(Seconds(seconds));
        push_rows(trial, [outcome], |outcome| TrialRow {
            key,
            seed,
            solved: Flag(outcome.stop == Stop::Solved),
            stop: outcome.stop,
            best_fitness: outcome.best_fitness,
            evaluations: (outcome.counted != Counted::None).then_some(outcome.evaluations),
            iterations: outcome.iterations,
            seconds: time(outcome.seconds),
            cpu_seconds: time(outcome.cpu_seconds),
            machine: &machine.id,
            is_smallest: record.is_smallest(outcome.stop, grid).map(Flag),
            grid,
            counted: Some(outcome.counted),
            setup_seconds: outcome.setup_seconds.map(Seconds),
            log_rows: Some(log_rows + outcome.trace.len() as u64),
        });
        self.append(id, &texts)
    }

    /// Hands a trial's rows for each of [`LOGS`] to the operating system, which keeps them even if
    /// the process is killed.
    fn append(&self, id: TrialId, texts: &[Vec<u8>]) -> Result<(), StoreError> {
        let mut files = self.files.lock().unwrap_or_else(PoisonError::into_inner);
        let Files { logs, failure } = &mut *files;
        if failure.is_none() {
            let texts = LOGS.iter().zip(texts);
            let texts = texts.filter(|(log, _)| self.contents.manifest.keeps(**log));
            *failure = (logs.iter_mut().zip(texts).enumerate())
                .find_map(|(place, (log, (_, text)))| Some((place, log.append(id, text).err()?)));
        }
        let Some((place, error)) = failure else {
            return Ok(());
        };
        let cause = io::Error::new(error.kind(), error.to_string());
        Err(StoreError::writing(&logs[*place].index.path)(cause))
    }

    /// Adds those trials of another folder's logs that are not yet here.
    pub(super) fn copy(&mut self, mut sources: Vec<Index>) -> Result<(), StoreError> {
        let files = self.files.get_mut().unwrap_or_else(PoisonError::into_inner);
        for log in &mut files.logs {
            if let Some(source) = sources
                .iter_mut()
                .find(|source| source.schema == log.index.schema)
            {
                log.copy(source, &self.stored)?;
            }
        }
        for block in sources.last().iter().flat_map(|trials| &trials.blocks) {
            self.stored.insert(block.trial);
        }
        Ok(())
    }

    /// Puts the rows in one order, whatever threads, shards and interruptions made them.
    pub fn finish(self) -> Result<(Folder, Contents), StoreError> {
        let files = self.files.into_inner();
        let logs = files.unwrap_or_else(PoisonError::into_inner).logs;
        logs.into_iter().try_for_each(Log::sort)?;
        Ok((self.folder, self.contents))
    }
}

/// Writes a row for each item, and returns how many.
fn push_rows<T, R: Serialize>(
    text: &mut Vec<u8>,
    items: impl IntoIterator<Item = T>,
    row: impl Fn(T) -> R,
) -> u64 {
    let mut rows = items.into_iter().map(row).peekable();
    if rows.peek().is_none() {
        return 0;
    }
    let mut writer = csv_writer(text);
    rows.fold(0, |count, row| {
        writer.serialize(row).expect("memory takes any write");
        count + 1
    })
}

/// Most rows are a trace's, and serde would be most of the cost of storing a short trial.
fn push_trace(text: &mut Vec<u8>, key: Key<'_>, outcome: &Outcome) {
    let (mut quoted_key, mut digits) = (Vec::new(), itoa::Buffer::new());
    push_rows(&mut quoted_key, outcome.trace.first(), |_| key);
    quoted_key.pop();
    for point in &outcome.trace {
        text.extend(&quoted_key);
        text.push(b',');
        if outcome.counted != Counted::None {
            text.extend(digits.format(point.evaluations).as_bytes());
        }
        text.push(b',');
        text.extend(digits.format(point.iterations).as_bytes());
        text.push(b',');
        Seconds(point.seconds).write_to(text);
        text.push(b',');
        text.extend(digits.format(point.best_fitness).as_bytes());
        text.push(b'\n');
    }
}
