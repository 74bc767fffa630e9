//! `run`: runs or resumes an experiment.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use anyhow::Context;
use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};

use super::console::warn;
use super::interrupt::while_cancellable;
use super::results::report;
use super::{Status, note, print, while_showing};
use crate::budget::Cancel;
use crate::experiment::{Experiment, Progress, RunOptions, Specification};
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
    args.running
        .execute(&specification, registry, args.shard, args.dry_run)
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
        self,
        specification: &Specification,
        registry: &Registry,
        shard: Option<Shard>,
        is_dry_run: bool,
    ) -> anyhow::Result<Status> {
        let mut options = self.threads.options()?;
        (options.shard, options.fresh, options.retry_errors) =
            (shard, self.fresh, self.retry_errors);
        let read = || Experiment::new(specification, registry);
        let experiment = while_showing("Reading the experiment", read)?;
        warn(experiment.warnings());
        let out = &self.out.unwrap_or(options.default_folder(specification));
        let preparing = "Finding the ground truth";
        if is_dry_run {
            let preview = while_showing(preparing, || experiment.preview(out, &options))?;
            return print(preview.to_string()).map(|()| Status::Done);
        }
        let announce = |progress: Progress| {
            let (resumed, planned, out) = (progress.resumed, progress.planned, out.display());
            let left = planned - resumed;
            note(match resumed {
                0 => format!("Running {} into {out}", counted(planned, "trial")),
                _ => {
                    format!("Resuming {out}: {resumed} of {planned} trials are done, {left} to run")
                }
            });
        };
        let farewell = "The finished trials are stored: run the same command again to resume.";
        warn(&with_bar(
            &options.cancel,
            preparing,
            farewell,
            announce,
            |progress| experiment.run(out, &options, progress),
        )?);
        if shard.is_none() && !self.no_report {
            report::write(out, &Choices::default())?;
        }
        Ok(Status::Done)
    }
}

/// Does work that Ctrl-C cancels, with this `farewell`. A spinner shows until the work first
/// reports its progress, and then it is announced and gets a bar. A log that is no terminal gets
/// a line now and then.
pub(super) fn with_bar<T>(
    cancel: &Cancel,
    preparing: &'static str,
    farewell: &'static str,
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
    let show = |progress: Progress| {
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
    };
    while_cancellable(cancel, farewell, || work(&show))
}
