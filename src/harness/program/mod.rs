//! Outside programs as solvers. One is started for each trial, with no shell.

mod answer;
mod command;

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use answer::Judge;
use command::{fill, left_open};
use itertools::Itertools;

use super::engine::{Engine, Start, Task};
use super::method::{Description, Method, Origin};
use super::outcomes::abort;
use super::process::{MAX_ATTEMPTS, Process};
use crate::budget::{Budget, Timer};
use crate::formats::{Layout, puzzle_text};
use crate::model;
use crate::puzzle::Puzzle;
use crate::search::{Outcome, ParameterError, Parameters};

/// A program that prints more than this is stopped.
const MAX_OUTPUT_BYTES: usize = 64 << 20;
/// Linux takes no longer argument.
const MAX_ARGUMENT_BYTES: usize = 128 << 10;

/// The form in which a program gets its puzzle.
#[derive(Clone, Copy, PartialEq)]
enum InputForm {
    Text(Layout),
    /// The line, with 0 for a blank.
    Digits,
    Dimacs,
}

impl InputForm {
    fn named(name: &str) -> Result<Self, ParameterError> {
        let advice = r#"input must be "line", "digits", "grid", "order" or "dimacs""#;
        match name {
            "line" => Ok(Self::Text(Layout::Line)),
            "grid" => Ok(Self::Text(Layout::Grid)),
            "order" => Ok(Self::Text(Layout::Order)),
            "digits" => Ok(Self::Digits),
            "dimacs" => Ok(Self::Dimacs),
            _ => Err(ParameterError::new("input", advice)),
        }
    }

    fn write(self, puzzle: &Puzzle) -> io::Result<String> {
        let text = |layout| puzzle_text(puzzle, layout).map_err(io::Error::other);
        match self {
            Self::Text(layout) => text(layout),
            Self::Digits if puzzle.as_sudoku().is_some() => {
                Ok(text(Layout::Line)?.replace('.', "0"))
            }
            Self::Digits => Err(io::Error::other("digits cannot state a variant's rules")),
            Self::Dimacs => {
                let mut cnf = Vec::new();
                model::export(puzzle, model::Format::Dimacs, &mut cnf)?;
                String::from_utf8(cnf).map_err(io::Error::other)
            }
        }
    }
}

/// An outside program with its parameters set.
pub(crate) struct Program {
    /// The command's first word, and the file that it stands for.
    name: String,
    path: PathBuf,
    arguments: Vec<String>,
    parameters: HashMap<&'static str, String>,
    /// The placeholders that each trial fills in.
    open: Vec<String>,
    input: InputForm,
    folder: PathBuf,
}

impl Program {
    /// The solver that runs a command of one word or more in `folder`, and whose parameters are
    /// those that have these values. This finds the program, but does not start it.
    pub fn method(
        solver: &str,
        command: &[String],
        input: &str,
        folder: &Path,
        values: &[(&str, &str)],
    ) -> Result<Method, ParameterError> {
        let refuse = |message| ParameterError::new("command", message);
        let own = values.iter().filter(|(key, _)| *key != "propagate");
        let (keys, values): (Vec<_>, Vec<_>) = own
            .map(|&(key, value)| (Description::intern(key), value.to_owned()))
            .unzip();
        let parameters: HashMap<_, _> = keys.iter().copied().zip(values).collect();
        let (input, open) = (InputForm::named(input)?, left_open(command, &keys)?);
        let folder = std::path::absolute(Path::new(".").join(folder))
            .map_err(|error| refuse(format!("cannot find its folder: {error}")))?;
        let name = fill(&command[0], |key| parameters.get(key).cloned());
        let Ok(path) = which::which_in(&name, std::env::var_os("PATH"), &folder) else {
            return Err(refuse(match folder.join(&name).is_file() {
                true => format!(
                    "cannot run the file {name:?}; make it executable, and write a name alone as ./name"
                ),
                false => format!(
                    "cannot find the program {name:?}; install it, or give its path from the experiment's folder, such as ./mine"
                ),
            }));
        };
        let program: Arc<dyn Engine> = Arc::new(Self {
            name,
            path,
            arguments: command[1..].to_vec(),
            parameters,
            open,
            input,
            folder,
        });
        let build = move |declared: &mut Parameters| {
            for key in &keys {
                declared.text(key, "", "A value for its command");
            }
            program.clone()
        };
        let description = Description::of(solver, "An outside program");
        Ok(Method::with_origin(Origin::Program, description, build))
    }

    /// The CPU time of a process that does nothing, which is part of every outside trial's.
    pub fn start_seconds() -> Option<f64> {
        const RUNS: usize = 9;
        let mut idle = Command::new(if cfg!(windows) { "cmd" } else { "true" });
        idle.args(["/C", "exit"].iter().filter(|_| cfg!(windows)));
        let mut run = || {
            let mut process = Process::start(&mut idle, MAX_OUTPUT_BYTES).ok()?;
            while process.next_line(None).is_ok() {}
            Some(process.cpu)
        };
        let mut times: Vec<_> = (0..RUNS).map(|_| run()).collect::<Option<_>>()?;
        times.sort();
        Some(times[RUNS / 2].as_secs_f64())
    }

    fn uses(&self, placeholder: &str) -> bool {
        self.open.iter().any(|name| name == placeholder)
    }

    fn reads_standard_input(&self) -> bool {
        !self.uses("puzzle") && !self.uses("text")
    }

    /// Its arguments, with its parameters, the budget and these other values filled in.
    fn arguments(&self, budget: Budget, others: &[(&str, String)]) -> Vec<String> {
        let value = |name: &str| match name {
            "seconds" => budget.seconds.map(|limit| limit.to_string()),
            "evaluations" => budget.evaluations.map(|limit| limit.to_string()),
            _ if let Some(own) = self.parameters.get(name) => Some(own.clone()),
            _ => Some(others.iter().find(|(key, _)| *key == name)?.1.clone()),
        };
        self.arguments
            .iter()
            .map(|word| fill(word, value))
            .collect()
    }

    fn try_to_run(&self, puzzle: &Puzzle, task: Task<'_>) -> io::Result<Outcome> {
        let text = self.input.write(puzzle)?.trim_end().to_owned();
        let suffix = match self.input {
            InputForm::Dimacs => ".cnf",
            _ => ".txt",
        };
        let mut name = tempfile::Builder::new();
        let mut file = name.prefix("puzzle-").suffix(suffix).tempfile()?;
        writeln!(file, "{text}")?;
        let values = [
            ("puzzle", file.path().display().to_string()),
            ("text", text),
            ("seed", task.seed.to_string()),
            ("seed31", (task.seed % (1 << 31)).to_string()),
        ];
        let mut command = Command::new(&self.path);
        command.args(self.arguments(task.budget, &values));
        command.current_dir(&self.folder).stderr(Stdio::piped());
        let mut attempt = 1;
        loop {
            command.stdin(match self.reads_standard_input() {
                true => file.reopen()?.into(),
                false => Stdio::null(),
            });
            let judge = Judge::new(puzzle, task, self.input);
            let mut process = Process::start(&mut command, MAX_OUTPUT_BYTES)?;
            let started = process.last_heard;
            process.timer = task.time_limit().map(|limit| Timer::new(limit, started));
            let (outcome, is_accident) = judge.follow(&mut process);
            if !is_accident || attempt == MAX_ATTEMPTS {
                return Ok(outcome);
            }
            attempt += 1;
        }
    }
}

impl Engine for Program {
    fn run(&self, puzzle: &Puzzle, Start { task, .. }: Start<'_>) -> Outcome {
        self.try_to_run(puzzle, task).unwrap_or_else(|error| {
            let reason = format!("{} could not be started: {error}", self.name);
            abort(puzzle, task, reason)
        })
    }

    fn check_size(&self, puzzle: &Puzzle) -> Result<(), String> {
        // Any puzzle has clauses, and they are slow to write.
        if self.input == InputForm::Dimacs && !self.uses("text") {
            return Ok(());
        }
        match self.input.write(puzzle) {
            Ok(text) if self.uses("text") && text.len() >= MAX_ARGUMENT_BYTES => {
                Err("cannot be given so long a {text}; use {puzzle}".to_owned())
            }
            Ok(_) => Ok(()),
            Err(error) => Err(format!("cannot be given it in that input: {error}")),
        }
    }

    fn check_budget(&self, budget: Budget) -> Result<(), &'static str> {
        if budget.seconds.is_none() {
            Err("is an outside program, which only a time limit can stop; add seconds to [budget]")
        } else if self.uses("evaluations") && budget.evaluations.is_none() {
            Err("has {evaluations} in its command; add evaluations to [budget]")
        } else {
            Ok(())
        }
    }

    fn counts_evaluations(&self) -> bool {
        false
    }

    fn command_line(&self, budget: Budget) -> Option<String> {
        let is_plain = |c: char| c.is_alphanumeric() || "-_=+./{}".contains(c);
        let quoted = |word: String| match shlex::try_quote(&word) {
            Ok(quoted) if word.is_empty() || !word.chars().all(is_plain) => quoted.into(),
            _ => word,
        };
        let mut words = self.arguments(budget, &[]);
        words.insert(0, self.path.display().to_string());
        let input = self.reads_standard_input().then(|| "< {puzzle}".to_owned());
        Some(words.into_iter().map(quoted).chain(input).join(" "))
    }

    /// A shell may be given several files in one word, and an interpreter one without its ending.
    fn files(&self) -> Vec<(String, PathBuf)> {
        let arguments = self.arguments(Budget::UNLIMITED, &[]);
        let parts = arguments.iter().flat_map(|word| word.split([' ', '=']));
        let words = arguments.iter().map(String::as_str).chain(parts).unique();
        let names = words.flat_map(|word| {
            let module = word.replace('.', "/");
            [word.to_owned(), format!("{module}.py"), module + ".class"]
        });
        let file = |name: String| {
            let path = Some(self.folder.join(&name)).filter(|path| path.is_file());
            // A program such as `timeout` starts another by its name.
            let path = path.or_else(|| which::which(&name).ok())?;
            Some((name, path))
        };
        let own = (self.name.clone(), self.path.clone());
        names.filter_map(file).chain([own]).collect()
    }
}
