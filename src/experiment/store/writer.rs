//! Adding trials to a folder, so that a crash at any moment loses only those in flight.

use std::fmt::{self, Write as _};
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::blocks::Blocks;
use super::{Contents, Folder, LOGS, Machine, SAMPLES, Schema, StoreError};
use crate::experiment::Plan;
use crate::experiment::plan::{TrialId, TrialSet};
use crate::search::{Outcome, Stop};

pub(crate) struct Writer {
    folder: PathBuf,
    pub contents: Contents,
    pub plan: Plan,
    /// The trials that were there when it was opened.
    pub(in crate::experiment) stored: TrialSet,
    /// Labels and puzzle names as CSV fields.
    labels: Vec<String>,
    names: Vec<String>,
    files: Mutex<Files>,
}

struct Files {
    /// One for each of [`LOGS`] that is kept.
    logs: [Option<File>; 3],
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
            let mut blocks = Blocks::scan(path, schema, &contents)?;
            blocks.retain(|trial| stored.contains(plan.turn(trial)));
            blocks.save()?;
            let path = path.join(schema.file);
            *log = Some(
                File::options()
                    .append(true)
                    .open(&path)
                    .map_err(StoreError::writing(&path))?,
            );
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
    pub(in crate::experiment) fn format(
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
        for point in &outcome.trace {
            let _ = writeln!(
                traces,
                "{key},{},{},{},{}",
                point.evaluations,
                point.iterations,
                Seconds(point.seconds),
                point.best_fitness
            );
        }
        let Outcome {
            stop,
            best_fitness,
            evaluations,
            iterations,
            ..
        } = outcome;
        let (solved, seconds, cpu_seconds) = (
            *stop == Stop::Solved,
            Seconds(outcome.seconds),
            Seconds(outcome.cpu_seconds),
        );
        let smallest = &self.contents.puzzles[id.puzzle as usize].smallest;
        let is_smallest = OrBlank((!smallest.is_empty()).then(|| solved && grid == smallest));
        let _ = writeln!(
            trial,
            "{key},{seed},{solved},{stop},{best_fitness},{evaluations},{iterations},{seconds},{cpu_seconds},{},{is_smallest},{grid}",
            machine.id
        );
    }

    /// Hands a trial to the operating system, which keeps it even if the process is killed.
    pub fn append(&self, rows: &Rows) -> Result<(), StoreError> {
        let mut files = self.files.lock().unwrap_or_else(PoisonError::into_inner);
        let Files { logs, failure } = &mut *files;
        for ((log, text), schema) in logs.iter_mut().zip(&rows.0).zip(LOGS) {
            if let (Some(log), None) = (log, &failure) {
                *failure = log
                    .write_all(text.as_bytes())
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
            let mut log = BufWriter::new(log);
            blocks
                .copy_to(&mut log)
                .and_then(|()| log.flush())
                .map_err(StoreError::writing(&self.folder.join(schema.file)))?;
        }
        Ok(())
    }

    /// Puts the rows in one order, whatever threads, shards and interruptions made them.
    pub fn finish(self) -> Result<(), StoreError> {
        drop(self.files);
        for schema in LOGS
            .into_iter()
            .filter(|&schema| is_kept(schema, &self.contents))
        {
            let mut blocks = Blocks::scan(&self.folder, schema, &self.contents)?;
            blocks.sort();
            blocks.save()?;
        }
        Ok(())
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

/// A time to the nanosecond. Whole numbers print several times faster than a float.
struct Seconds(f64);

impl fmt::Display for Seconds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let nanoseconds = (self.0 * 1e9 + 0.5) as u64;
        write!(
            f,
            "{}.{:09}",
            nanoseconds / 1_000_000_000,
            nanoseconds % 1_000_000_000
        )
    }
}

struct OrBlank<T>(Option<T>);

impl<T: fmt::Display> fmt::Display for OrBlank<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.as_ref().map_or(Ok(()), |value| value.fmt(f))
    }
}
