//! `run`: runs or resumes an experiment.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::Context;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::results::report;
use super::{Status, note, print, while_showing};
use crate::experiment::{Experiment, Run};
use crate::report::{Choices, counted};
use crate::results::{Folder, Plan, Shard};
use crate::solvers::Registry;

const MAX_THREADS: usize = 1024;

/// The bar of the run in progress, which an interruption must take down.
static PROGRESS: OnceLock<ProgressBar> = OnceLock::new();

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

    /// Check everything and print the size of the plan, without running it
    #[arg(long)]
    dry_run: bool,
}

/// What `run` and `reproduce` share.
#[derive(clap::Args)]
pub(super) struct RunningArgs {
    /// The results folder [default: results/NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Trials to run at once [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,

    /// Discard the folder's results and start again; your own files in it are kept
    #[arg(long)]
    fresh: bool,

    /// Store the trials but write no report
    #[arg(long)]
    no_report: bool,
}

pub(super) fn run(args: Args, registry: &Registry) -> anyhow::Result<Status> {
    args.running.start_threads()?;
    let experiment = while_showing("Reading the experiment", || {
        Experiment::read(&args.file, registry)
    })?;
    let mut name = args
        .file
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .trim_start_matches('.')
        .to_owned();
    if let Some(Shard { index, count }) = args.shard {
        name += &format!("-shard-{index}-of-{count}");
    }
    if args.dry_run {
        return args.preview(&experiment, &name);
    }
    args.running.execute(&experiment, &name, args.shard)
}

impl Args {
    fn preview(&self, experiment: &Experiment, name: &str) -> anyhow::Result<Status> {
        let (design, path) = (&experiment.design, self.running.folder(name));
        let run = self.running.prepare(experiment, name, self.shard)?;
        let done = if self.running.fresh {
            0
        } else {
            run.already_done(&path)?
        };
        let plan = Plan::new(
            design,
            experiment.puzzles.iter().map(|puzzle| puzzle.name.as_str()),
            self.shard,
        );
        let share = plan.share();
        let mut lines: Vec<_> = design
            .settings
            .iter()
            .map(|setting| format!("  {}", setting.label))
            .collect();
        let factors = [
            counted(design.settings.len(), "solver setting"),
            counted(experiment.puzzles.len(), "puzzle"),
            counted(design.trials, "trial"),
        ];
        lines.insert(
            0,
            format!("{} trials: {}", plan.total(), factors.join(" × ")),
        );
        lines.extend(self.shard.map(|shard| format!("{share} in shard {shard}")));
        lines.push(format!(
            "{} to run, {done} already in {}",
            share - done,
            path.display()
        ));
        let at_most = |limit: f64| limit * (share - done) as f64;
        lines.extend(
            design
                .budget
                .evaluations
                .map(|limit| format!("at most {} evaluations", at_most(limit as f64))),
        );
        lines.extend(
            design
                .budget
                .seconds
                .map(|limit| format!("at most {:.0} s on one thread", at_most(limit).ceil())),
        );
        print(lines.join("\n") + "\n")?;
        Ok(Status::Done)
    }
}

impl RunningArgs {
    /// Sizes the pool that generates puzzles, runs trials and draws the report.
    pub fn start_threads(&self) -> anyhow::Result<()> {
        let threads = self
            .threads
            .map_or(0, |threads| threads.get().min(MAX_THREADS));
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .stack_size(8 << 20);
        pool.build_global()
            .context("cannot start that many threads; lower --threads")
    }

    fn folder(&self, name: &str) -> PathBuf {
        self.out
            .clone()
            .unwrap_or_else(|| Path::new("results").join(name))
    }

    fn prepare<'a>(
        &self,
        experiment: &'a Experiment,
        name: &str,
        shard: Option<Shard>,
    ) -> anyhow::Result<Run<'a>> {
        let earlier = (!self.fresh).then(|| self.folder(name));
        Ok(while_showing("Finding the ground truth", || {
            Run::prepare(experiment, shard, earlier.as_deref())
        })?)
    }

    pub fn execute(
        &self,
        experiment: &Experiment,
        name: &str,
        shard: Option<Shard>,
    ) -> anyhow::Result<Status> {
        let run = self.prepare(experiment, name, shard)?;
        let folder = Folder::create(&self.folder(name))?;
        if self.fresh {
            folder.clear()?;
        }
        let run = run.open(&folder)?;
        let (done, planned, path) = (run.done(), run.planned(), folder.path().display());
        match done {
            0 => note(format_args!(
                "Running {} into {path}",
                counted(planned, "trial")
            )),
            _ => note(format_args!(
                "Resuming {path}: {done} of {planned} trials are done, {} to run",
                planned - done
            )),
        }
        let style = ProgressStyle::with_template(
            "{wide_bar} {human_pos}/{human_len} trials, {elapsed} gone, {eta} left",
        )?;
        let bar = PROGRESS.get_or_init(|| {
            ProgressBar::new(planned - done)
                .with_style(style)
                .with_finish(ProgressFinish::AndClear)
        });
        bar.tick();
        let faults = run.finish(|| bar.inc(1));
        bar.finish_and_clear();
        for (label, (count, example)) in faults? {
            note(format_args!(
                "warning: {} of {label} ended in an error; in one, {example}",
                counted(count, "trial")
            ));
        }
        if shard.is_none() && !self.no_report {
            report::write(&folder, &Choices::default())?;
        }
        Ok(Status::Done)
    }
}

/// Says how to go on, if trials were running.
pub(super) fn interrupted() {
    if let Some(bar) = PROGRESS.get() {
        bar.abandon();
        note(
            "\nInterrupted. The finished trials are stored: run the same command again to resume.",
        );
    }
}
