//! Setting up an outside program, and starting it for a trial.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError};

use sha2::{Digest, Sha256};

use super::command::{Word, is_script, quoted};
use super::{answer, process};
use crate::budget::{Budget, Meter};
use crate::formats::{Layout, puzzle_text};
use crate::puzzle::Puzzle;
use crate::search::{Outcome, ParameterError, Stop, nearest};
use crate::solvers::configured::Configured;
use crate::solvers::engine::{Engine, Outside, Start, bare_outcome};
use crate::solvers::method::{Description, Method};
use crate::solvers::registry::Registry;

/// The placeholders that the bench fills in itself.
const OF_THE_TRIAL: [&str; 5] = ["puzzle", "seed", "seed31", "seconds", "evaluations"];

/// An outside program, before its parameters are set.
pub(crate) struct Program {
    name: String,
    outside: Outside,
    layout: Layout,
    folder: PathBuf,
    /// A sweep names the same files many times, and an interpreter is large.
    hashes: Mutex<HashMap<PathBuf, [u8; 32]>>,
}

impl Program {
    /// `command` has at least one word. The program will start in `folder`.
    pub fn new(
        name: &str,
        command: Vec<String>,
        input: Option<String>,
        folder: &Path,
    ) -> Result<Self, ParameterError> {
        let input = input.unwrap_or_else(|| "line".to_owned());
        let layout = match input.as_str() {
            "line" => Layout::Line,
            "grid" => Layout::Grid,
            "order" => Layout::Order,
            _ => {
                return Err(ParameterError::new(
                    "input",
                    "input must be \"line\", \"grid\" or \"order\"",
                ));
            }
        };
        let folder = std::path::absolute(Path::new(".").join(folder));
        Ok(Self {
            name: name.to_owned(),
            outside: Outside { command, input },
            layout,
            folder: folder.map_err(|error| {
                ParameterError::new("command", format!("cannot find its folder: {error}"))
            })?,
            hashes: Mutex::default(),
        })
    }

    /// The solver that runs it with these parameters. This finds the program, but does not start it.
    pub fn configure(
        &self,
        values: &[(&str, &str)],
        registry: &Registry,
    ) -> Result<Configured, ParameterError> {
        let words: Vec<_> = self
            .outside
            .command
            .iter()
            .map(|word| Word::new(word))
            .collect();
        let own: Vec<_> = values
            .iter()
            .copied()
            .filter(|&(key, _)| key != "propagate")
            .collect();
        check_placeholders(&words, &own)?;
        let value = |name: &str| {
            own.iter()
                .find(|(key, _)| *key == name)
                .map(|(_, value)| value.to_string())
        };
        let mut words = words.iter().map(|word| word.fill(value));
        let (first, arguments) = (
            words.next().map(|word| word.text()).unwrap_or_default(),
            words.collect::<Vec<_>>(),
        );
        let path = which::which_in(&first, std::env::var_os("PATH"), &self.folder).map_err(|_| {
            let message = match self.folder.join(&first).is_file() {
                true => format!("cannot run the file {first:?}; make it executable, and write a name alone as ./name"),
                false => format!("cannot find the program {first:?}; install it, or give its path from the experiment's folder, such as ./mine"),
            };
            ParameterError::new("command", message)
        })?;
        let scripts = arguments
            .iter()
            .map(|word| self.folder.join(word.text()))
            .filter(|path| is_script(path));
        let fingerprint = self.fingerprint(std::iter::once(path.clone()).chain(scripts))?;
        let engine = Arc::new(Invocation {
            outside: self.outside.clone(),
            path,
            arguments,
            layout: self.layout,
            folder: self.folder.clone(),
        });
        let keys: Vec<_> = own
            .iter()
            .map(|(key, _)| Description::intern(key))
            .collect();
        let description =
            Description::of(&self.name, "An outside program").with_fingerprint(&fingerprint);
        let method = Method::at_run_time(description, move |parameters| {
            for key in &keys {
                parameters.text(key, "", "A value for its command");
            }
            engine.clone()
        });
        registry.set_up(method, values)
    }

    fn fingerprint(&self, files: impl Iterator<Item = PathBuf>) -> Result<String, ParameterError> {
        let mut hashes = self.hashes.lock().unwrap_or_else(PoisonError::into_inner);
        let mut whole = Sha256::new();
        for path in files {
            if !hashes.contains_key(&path) {
                let mut hash = Sha256::new();
                let read = File::open(&path).and_then(|mut file| io::copy(&mut file, &mut hash));
                read.map_err(|error| {
                    ParameterError::new(
                        "command",
                        format!("cannot read {}: {error}", path.display()),
                    )
                })?;
                hashes.insert(path.clone(), hash.finalize().into());
            }
            whole.update(hashes[&path]);
        }
        Ok(format!("{:.32x}", whole.finalize()))
    }

    /// The CPU time of a process that does nothing, which is part of every outside trial's.
    pub fn start_seconds() -> Option<f64> {
        const RUNS: usize = 9;
        let idle: &[&str] = if cfg!(windows) {
            &["cmd", "/C", "exit"]
        } else {
            &["true"]
        };
        let run = |_| {
            process::run(Command::new(idle[0]).args(&idle[1..]), &Meter::unlimited())
                .map(|run| run.cpu)
        };
        let mut times: Vec<_> = (0..RUNS).map(run).collect::<Result<_, _>>().ok()?;
        times.sort_by(Ord::cmp);
        Some(times[RUNS / 2].as_secs_f64())
    }
}

/// A slip in a name would otherwise run every setting of a sweep alike.
fn check_placeholders(words: &[Word], values: &[(&str, &str)]) -> Result<(), ParameterError> {
    let used: Vec<_> = words.iter().flat_map(Word::placeholders).collect();
    let keys = values.iter().map(|&(key, _)| key);
    let known: Vec<_> = OF_THE_TRIAL.into_iter().chain(keys.clone()).collect();
    if let Some(name) = used.iter().find(|name| !known.contains(name)) {
        let message = format!(
            "{{{name}}} has no value; {}. For the braces themselves write {{{{{name}}}}}",
            nearest(name, &known)
        );
        return Err(ParameterError::new("command", message));
    }
    keys.into_iter().try_for_each(|key| {
        let message = match key {
            _ if OF_THE_TRIAL.contains(&key) => {
                format!("the bench fills in {{{key}}} itself; give this parameter another name")
            }
            _ if !used.contains(&key) => {
                format!("the command has no {{{key}}}, so the program would never get this value")
            }
            _ => return Ok(()),
        };
        Err(ParameterError::new(key, message))
    })
}

/// A program with its parameters filled in.
struct Invocation {
    outside: Outside,
    path: PathBuf,
    arguments: Vec<Word>,
    layout: Layout,
    folder: PathBuf,
}

impl Invocation {
    fn uses(&self, placeholder: &str) -> bool {
        self.arguments
            .iter()
            .flat_map(Word::placeholders)
            .any(|name| name == placeholder)
    }

    fn arguments_under(&self, budget: Budget) -> impl Iterator<Item = Word> {
        self.arguments.iter().map(move |word| {
            word.fill(|name| match name {
                "seconds" => budget.seconds.map(|limit| limit.to_string()),
                "evaluations" => budget.evaluations.map(|limit| limit.to_string()),
                _ => None,
            })
        })
    }

    fn start(&self, puzzle: &Puzzle, start: &Start) -> io::Result<process::Transcript> {
        let text = puzzle_text(puzzle, self.layout).map_err(io::Error::other)?;
        let mut file = tempfile::Builder::new()
            .prefix("puzzle-")
            .suffix(".txt")
            .tempfile()?;
        writeln!(file, "{}", text.trim_end())?;
        let value = |name: &str| match name {
            "puzzle" => Some(file.path().display().to_string()),
            "seed" => Some(start.seed.to_string()),
            "seed31" => Some((start.seed % (1 << 31)).to_string()),
            _ => None,
        };
        let mut command = Command::new(&self.path);
        command.args(
            self.arguments_under(start.budget)
                .map(|word| word.fill(value).text()),
        );
        command.stdin(if self.uses("puzzle") {
            Stdio::null()
        } else {
            file.reopen()?.into()
        });
        process::run(command.current_dir(&self.folder), &start.meter)
    }
}

impl Engine for Invocation {
    fn takes(&self, _: &Puzzle) -> bool {
        true
    }

    fn check_size(&self, puzzle: &Puzzle) -> Result<(), String> {
        let text = puzzle_text(puzzle, self.layout);
        text.map(drop)
            .map_err(|error| format!("cannot be given it as {:?}: {error}", self.outside.input))
    }

    fn check_budget(&self, budget: Budget) -> Result<(), String> {
        if budget.seconds.is_none() {
            Err(
                "is an outside program, which only a time limit can stop; add seconds to [budget]"
                    .to_owned(),
            )
        } else if self.uses("evaluations") && budget.evaluations.is_none() {
            Err("has {evaluations} in its command; add evaluations to [budget]".to_owned())
        } else {
            Ok(())
        }
    }

    fn run(&self, puzzle: &Puzzle, start: Start) -> Outcome {
        match self.start(puzzle, &start) {
            Ok(transcript) => answer::judge(puzzle, &transcript, start.logging.traces),
            Err(error) => bare_outcome(
                puzzle,
                None,
                Stop::Error,
                1,
                Some(format!("it could not be started: {error}")),
            ),
        }
    }

    fn counts_evaluations(&self) -> bool {
        false
    }

    fn runs_elsewhere(&self) -> bool {
        true
    }

    fn outside(&self) -> Option<&Outside> {
        Some(&self.outside)
    }

    fn command_line(&self, budget: Budget) -> Option<String> {
        let arguments = self.arguments_under(budget).map(|word| word.text());
        let words = std::iter::once(self.path.display().to_string()).chain(arguments);
        let line = words
            .map(|word| quoted(&word))
            .collect::<Vec<_>>()
            .join(" ");
        Some(if self.uses("puzzle") {
            line
        } else {
            line + " < {puzzle}"
        })
    }
}
