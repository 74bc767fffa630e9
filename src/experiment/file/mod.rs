//! Reading an experiment file. Everything is checked here, before any trial runs.

mod fields;
mod generate;
mod sweep;

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use fields::{Fault, Field, Table};
use sweep::Sweep;
use toml::de::DeTable;

use super::Experiment;
use crate::budget::Budget;
use crate::formats::{self, Input, NamedPuzzle, ReadOptions};
use crate::results::{Batch, Cost, Design, MAX_TRIALS, Setting};
use crate::search::Logging;
use crate::solvers::{Configured, Registry};

const KEYS: &[&str] = &[
    "title", "seed", "trials", "puzzles", "generate", "box", "alphabet", "budget", "log",
    "rank_by", "paper", "solver",
];
const MAX_FILE_BYTES: u64 = 1 << 20;
const MAX_SETTINGS: u64 = 10_000;

/// Why an experiment cannot start.
#[derive(Debug, thiserror::Error)]
pub(crate) enum FileError {
    #[error("cannot read {}", path.display())]
    Unreadable { path: PathBuf, source: io::Error },
    #[error("{} is over 1 MiB, the limit for an experiment file; keep puzzles in files of their own", .0.display())]
    TooLarge(PathBuf),
    #[error("{}, line {line}: {message}", path.display())]
    Invalid {
        path: PathBuf,
        line: usize,
        message: String,
    },
    /// A fault in what was given in place of part of the file.
    #[error("{0}")]
    Overridden(String),
}

/// What the command line puts in place of parts of a file.
#[derive(Default)]
pub(crate) struct Overrides {
    pub seed: Option<u64>,
    pub trials: Option<u32>,
    pub puzzles: Option<(Vec<Input>, ReadOptions)>,
}

impl Experiment {
    pub fn read(path: &Path, registry: &Registry) -> Result<Self, FileError> {
        let mut bytes = Vec::new();
        let read =
            File::open(path).and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes));
        if read.map_err(|source| FileError::Unreadable {
            path: path.to_owned(),
            source,
        })? as u64
            > MAX_FILE_BYTES
        {
            return Err(FileError::TooLarge(path.to_owned()));
        }
        let text = str::from_utf8(&bytes).map_err(|error| {
            let message =
                "this is not UTF-8 text, which TOML requires; save the file as UTF-8".to_owned();
            Fault {
                at: error.valid_up_to(),
                message,
            }
            .locate(path, &bytes)
        })?;
        Self::parse(
            text.trim_start_matches('\u{feff}'),
            path,
            Overrides::default(),
            registry,
        )
    }

    /// Reads the text of the file at `path`, beside which its puzzles lie.
    pub fn parse(
        text: &str,
        path: &Path,
        overrides: Overrides,
        registry: &Registry,
    ) -> Result<Self, FileError> {
        let given = overrides
            .puzzles
            .as_ref()
            .map(|(inputs, options)| formats::load(inputs, options));
        let given = given
            .transpose()
            .map_err(|error| FileError::Overridden(error.to_string()))?;
        let root = DeTable::parse(text).map_err(|error| Fault {
            at: error.span().map_or(0, |span| span.start),
            message: format!("this is not valid TOML: {}", error.message()),
        });
        let experiment = root.and_then(|root| {
            interpret(
                Table::root(root.get_ref()),
                path,
                &overrides,
                given,
                registry,
            )
        });
        experiment.map_err(|fault| fault.locate(path, text.as_bytes()))
    }
}

impl Fault {
    fn locate(self, path: &Path, text: &[u8]) -> FileError {
        let line = 1 + text
            .iter()
            .take(self.at)
            .filter(|&&byte| byte == b'\n')
            .count();
        FileError::Invalid {
            path: path.to_owned(),
            line,
            message: self.message,
        }
    }
}

fn interpret(
    root: Table<'_>,
    path: &Path,
    overrides: &Overrides,
    given: Option<Vec<NamedPuzzle>>,
    registry: &Registry,
) -> Result<Experiment, Fault> {
    let root = root.only(KEYS)?;
    let seed = overrides
        .seed
        .or(root.read("seed", |field| field.whole(0..=u64::MAX))?)
        .unwrap_or(1);
    let trials = overrides
        .trials
        .map(u64::from)
        .or(root.read("trials", |field| field.whole(1..=u64::MAX))?)
        .unwrap_or(20);
    let (budget, log) = (budget(root)?, logging(root)?);
    let sweeps = root
        .tables("solver")?
        .into_iter()
        .map(Sweep::read)
        .collect::<Result<Vec<_>, _>>()?;
    if sweeps.is_empty() {
        return Err(root.fault("there is no solver; add a [[solver]] table with a name"));
    }
    let mut batches = Vec::new();
    for table in root.tables("generate")? {
        batches.extend(
            generate::batches(table, seed)?
                .into_iter()
                .map(|batch| (table, batch)),
        );
        if batches.iter().map(|(_, batch)| batch.pool).sum::<u64>() > generate::MAX_GENERATED {
            return Err(table.fault(format!(
                "more than {} puzzles would be generated; lower count or pool",
                generate::MAX_GENERATED
            )));
        }
    }
    let mut options = ReadOptions::default();
    (options.box_shape, options.alphabet) = (
        root.read("box", Field::parsed)?,
        root.read("alphabet", Field::parsed)?,
    );
    let files = root
        .read("puzzles", |field| {
            field
                .items()?
                .into_iter()
                .map(Field::text)
                .collect::<Result<Vec<_>, _>>()
        })?
        .unwrap_or_default();
    let mut puzzles = match (given, root.get("puzzles")) {
        (Some(given), _) => given,
        (None, Some(field)) => load(&files, path, &options).map_err(|error| field.fault(error))?,
        (None, None) if batches.is_empty() => {
            return Err(root
                .fault("there are no puzzles; add puzzles = [\"FILE\"] or a [[generate]] table"));
        }
        (None, None) => Vec::new(),
    };

    let puzzle_count =
        puzzles.len() as u64 + batches.iter().map(|(_, batch)| batch.count).sum::<u64>();
    check_size(root, &sweeps, puzzle_count, trials)?;
    let expanded = expand(&sweeps, budget, registry)?;
    add_generated(&mut puzzles, &batches)?;
    check_fit(&expanded, &puzzles)?;

    let (settings, solvers): (Vec<_>, Vec<_>) = expanded
        .into_iter()
        .map(|(_, setting, solver)| (setting, solver))
        .unzip();
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let (sources, options) = match &overrides.puzzles {
        Some((inputs, options)) => (inputs.iter().map(Input::name).collect(), options),
        None => (files.iter().map(ToString::to_string).collect(), &options),
    };
    let design = Design {
        title: root
            .read("title", Field::text)?
            .unwrap_or(&stem)
            .split(char::is_control)
            .collect::<Vec<_>>()
            .join(" "),
        seed,
        trials: trials as u32,
        puzzles: sources,
        generate: batches.into_iter().map(|(_, batch)| batch).collect(),
        box_shape: options.box_shape.map(|shape| shape.to_string()),
        alphabet: options.alphabet.as_ref().map(ToString::to_string),
        budget,
        log,
        rank_by: root
            .read("rank_by", cost)?
            .unwrap_or_else(|| Cost::fair_to(&settings)),
        paper: root.read("paper", Field::flag)?.unwrap_or(false),
        baseline: None,
        group_by: None,
        study: Default::default(),
        settings,
    };
    Ok(Experiment {
        design,
        solvers,
        puzzles,
    })
}

fn budget(root: Table<'_>) -> Result<Budget, Fault> {
    let missing = "a trial needs a limit; give [budget] evaluations, seconds or both";
    let table = root
        .read("budget", Field::table)?
        .ok_or_else(|| root.fault(missing))?
        .only(&["evaluations", "seconds"])?;
    let budget = Budget {
        evaluations: table.read("evaluations", |field| field.whole(1..=u64::MAX))?,
        seconds: table.read("seconds", |field| field.real(1e-6..=1e9))?,
    };
    if budget == Budget::UNLIMITED {
        Err(table.fault(missing))
    } else {
        Ok(budget)
    }
}

fn logging(root: Table<'_>) -> Result<Logging, Fault> {
    let Some(table) = root.read("log", Field::table)? else {
        return Ok(Logging::TRACES);
    };
    let table = table.only(&["traces", "sample_every"])?;
    Ok(Logging {
        traces: table.read("traces", Field::flag)?.unwrap_or(true),
        sample_every: table
            .read("sample_every", |field| field.whole(1..=u64::MAX))?
            .and_then(NonZeroU64::new),
    })
}

fn cost(field: Field<'_>) -> Result<Cost, Fault> {
    clap::ValueEnum::from_str(field.text()?, false)
        .map_err(|_| field.fault("rank_by must be \"evaluations\" or \"seconds\""))
}

fn load(
    files: &[&str],
    beside: &Path,
    options: &ReadOptions,
) -> Result<Vec<NamedPuzzle>, formats::ReadError> {
    let folder = beside.parent().unwrap_or(Path::new(""));
    let inputs: Vec<_> = files
        .iter()
        .map(|file| Input::Path(folder.join(file)))
        .collect();
    formats::load(&inputs, options)
}

fn check_size(root: Table<'_>, sweeps: &[Sweep], puzzles: u64, trials: u64) -> Result<(), Fault> {
    let settings = sweeps.iter().map(Sweep::len).fold(0, u64::saturating_add);
    if settings.saturating_mul(puzzles).saturating_mul(trials) > MAX_TRIALS {
        let message = format!(
            "{settings} solver settings × {puzzles} puzzles × {trials} trials is over the limit of 100 million trials; lower one of them"
        );
        return Err(root
            .get("trials")
            .map_or_else(|| root.fault(&message), |field| field.fault(&message)));
    }
    match sweeps.iter().max_by_key(|sweep| sweep.len()) {
        Some(largest) if settings > MAX_SETTINGS => Err(largest.table.fault(format!(
            "{settings} solver settings is over the limit of {MAX_SETTINGS}; shorten the lists"
        ))),
        _ => Ok(()),
    }
}

/// A setting, ready to run, and the table that it came from.
type Expanded<'a> = (Table<'a>, Setting, Configured);

fn expand<'a>(
    sweeps: &[Sweep<'a>],
    budget: Budget,
    registry: &Registry,
) -> Result<Vec<Expanded<'a>>, Fault> {
    let (mut expanded, mut labels) = (Vec::new(), HashSet::new());
    for sweep in sweeps {
        for index in 0..sweep.len() as usize {
            let (setting, solver) = sweep.setting(index, registry)?;
            if !labels.insert(setting.label.clone()) {
                return Err(sweep.table.fault(format!(
                    "{:?} appears twice; remove one, or give it a label of its own",
                    setting.label
                )));
            }
            if !setting.counts_evaluations && budget.seconds.is_none() {
                return Err(sweep.table.fault(format!(
                    "{} cannot count evaluations; add seconds to [budget]",
                    setting.name
                )));
            }
            expanded.push((sweep.table, setting, solver));
        }
    }
    Ok(expanded)
}

fn add_generated(
    puzzles: &mut Vec<NamedPuzzle>,
    batches: &[(Table<'_>, Batch)],
) -> Result<(), Fault> {
    let mut names: HashSet<_> = puzzles.iter().map(|puzzle| puzzle.name.clone()).collect();
    for (table, batch) in batches {
        for puzzle in batch.puzzles().map_err(|error| table.fault(error))? {
            if !names.insert(puzzle.name.clone()) {
                return Err(table.fault(format!(
                    "there is already a puzzle {}; give this table another seed",
                    puzzle.name
                )));
            }
            puzzles.push(puzzle);
        }
    }
    Ok(())
}

fn check_fit(expanded: &[Expanded<'_>], puzzles: &[NamedPuzzle]) -> Result<(), Fault> {
    let mut kinds = HashSet::new();
    // Only in a large grid do the givens decide whether a solver fits.
    let examples = puzzles.iter().filter(|named| {
        kinds.insert((named.puzzle.kind(), named.puzzle.box_shape()))
            || named.puzzle.givens().width() > 36
    });
    for named in examples {
        for (table, _, solver) in expanded {
            solver
                .check(&named.puzzle)
                .map_err(|unfit| table.fault(format!("on puzzle {}, {unfit}", named.name)))?;
        }
    }
    Ok(())
}
