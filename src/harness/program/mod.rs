//! Outside programs as solvers. One is started for each trial, with no shell.

mod answer;
mod command;
mod invocation;

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use command::Word;
use invocation::Input;
pub(super) use invocation::Invocation;
use sha2::{Digest, Sha256};

use super::configured::Configured;
use super::method::{Description, Method, Origin, Runner};
use super::process::Process;
use super::registry::Registry;
use crate::search::{ParameterError, nearest};

/// A program that prints more than this is stopped.
const MAX_OUTPUT_BYTES: usize = 64 << 20;
/// The placeholders that the bench fills in itself.
const OF_THE_TRIAL: [&str; 6] = ["puzzle", "text", "seed", "seed31", "seconds", "evaluations"];

/// An outside program, before its parameters are set.
pub(crate) struct Program {
    description: Description,
    words: Vec<Word>,
    input: Input,
    folder: PathBuf,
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
        let folder = std::path::absolute(Path::new(".").join(folder));
        let mut program = Self {
            description: Description::of(name, "An outside program"),
            words: command.iter().map(|word| Word::new(word)).collect(),
            input: Input::named(&input)?,
            folder: folder.map_err(|error| {
                ParameterError::new("command", format!("cannot find its folder: {error}"))
            })?,
        };
        let description = &mut program.description;
        (description.command, description.input) = (Some(command), Some(input));
        description.origin = Origin::Program;
        Ok(program)
    }

    /// The solver that runs it with these parameters. This finds the program, but does not start it.
    pub fn configure(
        &self,
        values: &[(&str, &str)],
        registry: &Registry,
    ) -> Result<Configured, ParameterError> {
        let own: Vec<_> = values
            .iter()
            .copied()
            .filter(|&(key, _)| key != "propagate")
            .collect();
        check_placeholders(&self.words, &own)?;
        let value = |name: &str| {
            own.iter()
                .find(|(key, _)| *key == name)
                .map(|(_, value)| value.to_string())
        };
        let mut words = self.words.iter().map(|word| word.fill(value));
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
        let invocation = Arc::new(Invocation {
            name: first,
            path,
            arguments,
            input: self.input,
            folder: self.folder.clone(),
        });
        let keys: Vec<_> = own
            .iter()
            .map(|(key, _)| Description::intern(key))
            .collect();
        let method = Method::running(self.description.clone(), move |parameters| {
            for key in &keys {
                parameters.text(key, "", "A value for its command");
            }
            Runner::Program(invocation.clone())
        });
        registry.set_up(method, values)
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
            let mut process =
                Process::start(Command::new(idle[0]).args(&idle[1..]), MAX_OUTPUT_BYTES)?;
            while process.next_line(None).is_ok() {}
            Ok(process.cpu())
        };
        let mut times: Vec<_> = (0..RUNS).map(run).collect::<io::Result<_>>().ok()?;
        times.sort();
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
            // A table that has a key of its own called text keeps it.
            _ if OF_THE_TRIAL.contains(&key) && key != "text" => {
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

/// A hash of a file, without its blank lines and whole-line comments.
pub(super) fn hash_of(path: &Path) -> io::Result<String> {
    let mut hash = Sha256::new();
    for line in BufReader::new(File::open(path)?).split(b'\n') {
        let line = line?;
        if !matches!(
            line.trim_ascii(),
            [] | [b'#'] | [b'#', b' ', ..] | [b'/', b'/', ..]
        ) {
            hash.update(line);
            hash.update(b"\n");
        }
    }
    Ok(format!("{:.32x}", hash.finalize()))
}
