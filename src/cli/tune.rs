//! `tune`: chooses each solver's parameters on training puzzles.

use std::ffi::OsString;
use std::path::PathBuf;

use super::console::warn;
use super::irace::TrialArgs;
use super::run::{ThreadArgs, with_bar};
use super::{Status, note, print, while_showing};
use crate::experiment::{Progress, Specification, Tuning};
use crate::formats::Input;
use crate::report::counted;
use crate::solvers::Registry;

/// Tune every solver of an experiment with the same effort, on other puzzles
///
/// A parameter that the file sets to one value is kept. A list gives the values to choose from,
/// and tune.NAME = [LOW, HIGH] a range. The others vary over the ranges that their solver declares.
#[derive(clap::Args)]
#[command(
    args_conflicts_with_subcommands = true,
    subcommand_negates_reqs = true,
    disable_help_subcommand = true,
    after_help = "Examples:\n  sudoku-bench tune mine.toml --train training.txt --out tuned.toml\n  \
    sudoku-bench tune mine.toml --train training.txt --irace scenarios"
)]
pub(super) struct Args {
    /// The experiment, in TOML
    #[arg(value_name = "FILE.toml", required = true)]
    file: Option<PathBuf>,

    /// The training puzzles: files, folders or typed puzzles. None may be one of the experiment's
    #[arg(long, value_name = "INPUT", num_args = 1.., required = true)]
    train: Vec<OsString>,

    /// The trials that each solver gets
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = clap::value_parser!(u32).range(1..=100_000_000))]
    trials: u32,

    /// The seed of the tuning
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,

    /// Write the experiment with the best settings here
    #[arg(long, value_name = "TUNED.toml", required_unless_present = "irace")]
    out: Option<PathBuf>,

    /// Write a scenario for irace for each solver in this folder
    #[arg(long, value_name = "DIR")]
    irace: Option<PathBuf>,

    #[command(flatten)]
    threads: ThreadArgs,

    #[command(subcommand)]
    runner: Option<Runner>,
}

#[derive(clap::Subcommand)]
enum Runner {
    /// Run one trial of a file's first solver, as the scenarios for irace do
    Trial {
        #[arg(value_name = "FILE.toml")]
        file: PathBuf,

        #[command(flatten)]
        trial: TrialArgs,
    },
}

pub(super) fn run(args: Args, registry: &Registry) -> anyhow::Result<Status> {
    if let Some(Runner::Trial { file, trial }) = args.runner {
        return run_trial(&Specification::read(file)?, trial, registry);
    }
    let (file, options) = (args.file.unwrap_or_default(), args.threads.options()?);
    let specification = Specification::read(&file)?;
    let training: Vec<_> = args.train.iter().map(Input::from_argument).collect();
    let mut tuning = while_showing("Reading the experiment", || {
        Tuning::new(&specification, &training, registry)
    })?;
    (tuning.trials, tuning.seed) = (args.trials, args.seed);
    tuning.out.clone_from(&args.out);
    warn(tuning.warnings());
    if let Some(folder) = &args.irace {
        // A refusal after the scenarios are written would leave them in the next try's way.
        (args.out.iter()).try_for_each(|out| specification.prepare_to_write(out))?;
        for scenario in tuning.write_irace_scenarios(folder)? {
            note(format_args!("Run irace in {}", scenario.display()));
        }
    }
    let Some(out) = &args.out else {
        return Ok(Status::Done);
    };
    let announce = |progress: Progress| {
        let planned = counted(progress.planned, "trial");
        note(match progress.resumed {
            0 => format!("Tuning with {planned}"),
            done => format!("Resuming a tuning with {planned}, of which {done} are done"),
        });
    };
    let (preparing, farewell) = (
        "Checking the training puzzles",
        "The same command carries on.",
    );
    let tuned = with_bar(&options.cancel, preparing, farewell, announce, |progress| {
        tuning.run(&options, progress)
    })?;
    print(tuned.summary.join("\n") + "\n")?;
    warn(&tuned.warnings);
    note(format_args!(
        "Those figures flatter the winners. For a fair test: sudoku-bench run {}",
        out.display()
    ));
    Ok(Status::Done)
}

fn run_trial(
    specification: &Specification,
    trial: TrialArgs,
    registry: &Registry,
) -> anyhow::Result<Status> {
    let locate = |fault| specification.locate(fault);
    let options = specification.read_options().map_err(locate)?;
    let sweeps = specification.sweeps(registry).map_err(locate)?;
    match sweeps[0].configure(&trial.settings.values()) {
        Ok(solver) => trial.run(&solver, specification.budget, &options),
        Err(refusal) => {
            // irace drops a setting that costs this.
            super::irace::warn_a_person(&refusal.to_string());
            print(if trial.time { "Inf 1\n" } else { "Inf\n" }).map(|()| Status::Done)
        }
    }
}
