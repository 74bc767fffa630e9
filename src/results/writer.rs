//! Adding trials to a folder, so that a crash at any moment loses only those in flight.

use std::fmt::{self, Write as _};

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::Plan;
use super::blocks::{Blocks, Log};
use super::plan::{TrialId, TrialSet};
use super::{Contents, Folder, LOGS, Machine, SAMPLES, Schema, StoreError};
use crate::search::{Outcome, Stop};

pub(crate) struct Writer {
    folder: PathBuf,
    pub contents: Contents,
    pub plan: Plan,
    /// The trials that were there when it was opened.
    pub(crate) stored: TrialSet,
    /// Labels and puzzle names as CSV fields.
    labels: Vec<String>,
    names: Vec<String>,
    files: Mutex<Files>,
}

struct Files {
    /// One for each of [`LOGS`] that is kept.
    logs: [Option<Log>; 3],
    /// After a failed write a file may end in a torn row, and nothing may follow that.
    failure: Option<(PathBuf, io::Error)>,
}

/// One trial's text for each of [`LOGS`].
#[derive(Default)]
pub(crate) struct Rows([String; 3]);

impl Writer {
    /// Checks that `contents` only adds to what is stored, then clears away what a crash left.
    pub fn open(folder: &Folder, mut contents: Contents) -> Result<Self, StoreError> {
        let path = folder.path();
        if let Some(earlier) = contents.check_resumable(path)? {
            contents.manifest.credit(&earlier);
        }
        let (plan, stored) = (contents.plan(), contents.stored_trials(path)?);
        contents.write(path)?;
        if stored.len < plan.share() {
            // A report of fewer trials must not pass for this experiment's.
            folder.clear_report()?;
        }
        let mut logs = [None, None, None];
        for (log, schema) in logs
            .iter_mut()
            .zip(LOGS)
            .filter(|(_, schema)| is_kept(*schema, &contents))
        {
            *log = Some(Log::open(path, schema, &contents, |trial| {
                stored.contains(plan.turn(trial))
            })?);
        }
        Ok(Self {
            folder: path.to_owned(),
            labels: contents
                .design()
                .settings
                .iter()
                .map(|setting| field(&setting.label))
                .collect(),
            names: contents
                .puzzles
                .iter()
                .map(|puzzle| field(&puzzle.name))
                .collect(),
            files: Mutex::new(Files {
                logs,
                failure: None,
            }),
            contents,
            plan,
            stored,
        })
    }

    /// Turns a trial into text. This is most of the work of storing it, and needs no lock.
    pub(crate) fn format(
        &self,
        id: TrialId,
        seed: u64,
        machine: &Machine,
        outcome: &Outcome,
        grid: &str,
        rows: &mut Rows,
    ) {
        rows.0.iter_mut().for_each(String::clear);
        let [samples, traces, trial] = &mut rows.0;
        let key = format!(
            "{},{},{}",
            self.labels[id.setting as usize], self.names[id.puzzle as usize], id.replicate
        );
        // Writing to a string cannot fail.
        for sample in &outcome.samples {
            let seen = sample.observation;
            let [fitness, diversity, control] = [Some(seen.fitness), seen.diversity, seen.control]
                .map(|value| OrBlank(value.filter(|value| value.is_finite())));
            let _ = writeln!(
                samples,
                "{key},{},{},{fitness},{diversity},{control}",
                sample.evaluations, sample.iterations
            );
        }
        // Most rows are these, and `write!` would be most of the cost of a short trial's storage.
        for point in &outcome.trace {
            traces.push_str(&key);
            push_number(traces, ',', point.evaluations);
            push_number(traces, ',', point.iterations);
            push_seconds(traces, point.seconds);
            push_number(traces, ',', point.best_fitness.into());
            traces.push('\n');
        }
        let Outcome {
            stop,
            best_fitness,
            evaluations,
            iterations,
            ..
        } = outcome;
        let solved = *stop == Stop::Solved;
        let smallest = &self.contents.puzzles[id.puzzle as usize].smallest;
        let is_smallest = OrBlank((!smallest.is_empty()).then(|| solved && grid == smallest));
        let _ = write!(
            trial,
            "{key},{seed},{solved},{stop},{best_fitness},{evaluations},{iterations}"
        );
        push_seconds(trial, outcome.seconds);
        push_seconds(trial, outcome.cpu_seconds);
        let _ = writeln!(trial, ",{},{is_smallest},{grid}", machine.id);
    }

    /// Hands a trial to the operating system, which keeps it even if the process is killed.
    pub(crate) fn append(&self, id: TrialId, rows: &Rows) -> Result<(), StoreError> {
        let mut files = self.files.lock().unwrap_or_else(PoisonError::into_inner);
        let Files { logs, failure } = &mut *files;
        for ((log, text), schema) in logs.iter_mut().zip(&rows.0).zip(LOGS) {
            if let (Some(log), None) = (log, &failure) {
                *failure = log
                    .append(id, text.as_bytes())
                    .err()
                    .map(|error| (self.folder.join(schema.file), error));
            }
        }
        match failure {
            Some((path, error)) => Err(StoreError::writing(path)(io::Error::new(
                error.kind(),
                error.to_string(),
            ))),
            None => Ok(()),
        }
    }

    /// Adds the trials of another folder of the same experiment that are not yet here.
    pub fn copy_from(&self, source: &Path) -> Result<(), StoreError> {
        let offered = self.contents.stored_trials(source)?;
        let mut files = self.files.lock().unwrap_or_else(PoisonError::into_inner);
        for (log, schema) in files.logs.iter_mut().zip(LOGS) {
            let Some(log) = log else { continue };
            let mut blocks = Blocks::scan(source, schema, &self.contents)?;
            blocks.retain(|trial| {
                offered.contains(self.plan.turn(trial))
                    && !self.stored.contains(self.plan.turn(trial))
            });
            blocks
                .for_each(|trial, text| log.append(trial, text))
                .map_err(StoreError::writing(&self.folder.join(schema.file)))?;
        }
        Ok(())
    }

    /// Puts the rows in one order, whatever threads, shards and interruptions made them.
    pub fn finish(self) -> Result<(), StoreError> {
        let files = self
            .files
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner);
        files.logs.into_iter().flatten().try_for_each(Log::sort)
    }
}

fn is_kept(log: Schema, contents: &Contents) -> bool {
    log.file != SAMPLES.file || contents.design().log.sample_every.is_some()
}

fn field(text: &str) -> String {
    let mut writer = csv::WriterBuilder::new()
        .buffer_capacity(256)
        .from_writer(Vec::new());
    let written = writer
        .write_record([text])
        .ok()
        .and_then(|()| writer.into_inner().ok());
    String::from_utf8_lossy(&written.expect("memory takes any write"))
        .trim_end_matches('\n')
        .to_owned()
}

fn push_number(row: &mut String, separator: char, number: u64) {
    row.push(separator);
    row.push_str(itoa::Buffer::new().format(number));
}

/// Adds a field that holds a time to the nanosecond.
fn push_seconds(row: &mut String, seconds: f64) {
    const BILLION: u64 = 1_000_000_000;
    let nanoseconds = (seconds * 1e9 + 0.5) as u64;
    push_number(row, ',', nanoseconds / BILLION);
    row.push('.');
    // The leading 1 keeps the zeros after it.
    row.push_str(&itoa::Buffer::new().format(BILLION + nanoseconds % BILLION)[1..]);
}

struct OrBlank<T>(Option<T>);

impl<T: fmt::Display> fmt::Display for OrBlank<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.as_ref().map_or(Ok(()), |value| value.fmt(f))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_keep_nine_decimals() {
        let mut row = String::new();
        [0.0, 0.000_012_345, 61.5]
            .into_iter()
            .for_each(|seconds| push_seconds(&mut row, seconds));
        assert_eq!(row, ",0.000000000,0.000012345,61.500000000");
    }
}
