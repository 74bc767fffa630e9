//! `run`: runs or resumes an experiment.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use anyhow::Context;
use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};

use super::console::warn;
use super::interrupt::while_cancellable;
use super::results::report;
use super::{Status, note, print, while_showing};
use crate::experiment::{Experiment, Progress, RunError, RunOptions, Specification};
use crate::report::{Choices, counted};
use crate::results::Shard;
use crate::solvers::Registry;

/// The pause between lines of progress doubles from the one to the other.
const FIRST_LINE_SECONDS: u64 = 10;
const MAX_SECONDS_BETWEEN_LINES: u64 = 600;

/// Run or resume an experiment, then write its report
///
/// Trials are stored as they finish. Running the same command again runs only what is missing.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  sudoku-bench run experiments/temperature.toml\n  \
    sudoku-bench run big.toml --shard 2/8 --out shards/2"
)]
pub(super) struct Args {
    /// The experiment, in TOML
    #[arg(value_name = "FILE.toml")]
    file: PathBuf,

    #[command(flatten)]
    running: RunningArgs,

    /// Run only share I of N, counting from 1; `merge` joins the shares
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,

    /// Check everything and print the plan and its commands, without running it
    #[arg(long)]
    dry_run: bool,
}

/// What `run` and `reproduce` share.
#[derive(clap::Args)]
pub(super) struct RunningArgs {
    /// The results folder [default: results/NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    #[command(flatten)]
    threads: ThreadArgs,

    /// Discard the folder's results and start again; your own files in it are kept
    #[arg(long)]
    fresh: bool,

    /// Run again the stored trials that ended in an error
    #[arg(long, conflicts_with = "fresh")]
    retry_errors: bool,

    /// Store the trials but write no report
    #[arg(long)]
    no_report: bool,
}

#[derive(clap::Args)]
pub(super) struct ThreadArgs {
    /// Trials to run at once [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

pub(super) fn run(args: Args, registry: &Registry) -> anyhow::Result<Status> {
    let specification = Specification::read(&args.file)?;
    let (experiment, out, options) = args.running.prepare(&specification, registry, args.shard)?;
    if args.dry_run {
        let preview = while_showing("Finding the ground truth", || {
            experiment.preview(&out, &options)
        })?;
        print(preview.to_string())?;
        return Ok(Status::Done);
    }
    args.running.finish(&experiment, &out, &options)
}

impl ThreadArgs {
    /// Also sizes the pool that generates puzzles and draws the report.
    pub fn options(&self) -> anyhow::Result<RunOptions> {
        let options = RunOptions {
            threads: self.threads,
            ..RunOptions::default()
        };
        let pool = options.pool_builder().build_global();
        pool.context("cannot start that many threads; lower --threads")?;
        Ok(options)
    }
}

impl RunningArgs {
    pub fn execute(
        &self,
        specification: &Specification,
        registry: &Registry,
    ) -> anyhow::Result<Status> {
        let (experiment, out, options) = self.prepare(specification, registry, None)?;
        self.finish(&experiment, &out, &options)
    }

    fn prepare(
        &self,
        specification: &Specification,
        registry: &Registry,
        shard: Option<Shard>,
    ) -> anyhow::Result<(Experiment, PathBuf, RunOptions)> {
        let options = RunOptions {
            shard,
            fresh: self.fresh,
            retry_errors: self.retry_errors,
            ..self.threads.options()?
        };
        let experiment = while_showing("Reading the experiment", || {
            Experiment::new(specification, registry)
        })?;
        warn(experiment.warnings());
        let out = (self.out.clone()).unwrap_or_else(|| options.default_folder(specification));
        Ok((experiment, out, options))
    }

    fn finish(
        &self,
        experiment: &Experiment,
        out: &Path,
        options: &RunOptions,
    ) -> anyhow::Result<Status> {
        let announce = |Progress {
                            resumed, planned, ..
                        }| match resumed {
            0 => note(format_args!(
                "Running {} into {}",
                counted(planned, "trial"),
                out.display()
            )),
            _ => note(format_args!(
                "Resuming {}: {resumed} of {planned} trials are done, {} to run",
                out.display(),
                planned - resumed
            )),
        };
        let farewell = "The finished trials are stored: run the same command again to resume.";
        let ran = while_cancellable(&options.cancel, farewell, || {
            with_bar("Finding the ground truth", announce, |progress| {
                experiment.run(out, options, progress)
            })
        });
        match ran {
            Err(RunError::Cancelled) => return Ok(Status::Interrupted),
            ran => warn(&ran?),
        }
        if options.shard.is_none() && !self.no_report {
            report::write(out, &Choices::default())?;
        }
        Ok(Status::Done)
    }
}

/// Shows a spinner until the work first reports its progress, then announces it and shows a bar.
/// A log that is no terminal gets a line now and then.
pub(super) fn with_bar<T>(
    preparing: &'static str,
    announce: impl Fn(Progress) + Sync,
    work: impl FnOnce(&(dyn Fn(Progress) + Sync)) -> T,
) -> T {
    let (spinner, bar) = (super::spinner(preparing), OnceLock::new());
    let start = |progress: Progress| {
        spinner.finish_and_clear();
        announce(progress);
        let template = "{wide_bar} {human_pos}/{human_len} trials, {elapsed} gone, {eta} left";
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        let bar = ProgressBar::new(progress.planned - progress.resumed);
        bar.with_style(style).with_finish(ProgressFinish::AndClear)
    };
    let (started, next_line) = (Instant::now(), AtomicU64::new(FIRST_LINE_SECONDS));
    work(&|progress| {
        let bar = bar.get_or_init(|| start(progress));
        bar.set_position(progress.done - progress.resumed);
        let gone = started.elapsed().as_secs();
        let later = |due| (gone >= due).then_some(gone + gone.min(MAX_SECONDS_BETWEEN_LINES));
        if next_line.fetch_update(Relaxed, Relaxed, later).is_ok() && bar.is_hidden() {
            let (done, planned, left) = (progress.done, progress.planned, HumanDuration(bar.eta()));
            note(format_args!(
                "{done} of {planned} trials are done, with about {left} left"
            ));
        }
    })
}
