//! A program with its parameters filled in, and starting it for a trial.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use itertools::Itertools;

use super::MAX_OUTPUT_BYTES;
use super::answer::Judge;
use super::command::Word;
use crate::budget::{Budget, Timer};
use crate::formats::{Layout, puzzle_text};
use crate::harness::configured::Task;
use crate::harness::process::{MAX_ATTEMPTS, Process};
use crate::model;
use crate::puzzle::Puzzle;
use crate::search::{Outcome, ParameterError};

/// Linux takes no longer argument.
const MAX_ARGUMENT_BYTES: usize = 128 << 10;

/// The form in which a program gets its puzzle.
#[derive(Clone, Copy)]
pub(super) enum Input {
    Text(Layout),
    /// The line, with 0 for a blank.
    Digits,
    Dimacs,
}

impl Input {
    pub fn named(name: &str) -> Result<Self, ParameterError> {
        Ok(match name {
            "line" => Self::Text(Layout::Line),
            "grid" => Self::Text(Layout::Grid),
            "order" => Self::Text(Layout::Order),
            "digits" => Self::Digits,
            "dimacs" => Self::Dimacs,
            _ => {
                let message = r#"input must be "line", "digits", "grid", "order" or "dimacs""#;
                return Err(ParameterError::new("input", message));
            }
        })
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

pub(in crate::harness) struct Invocation {
    /// The command's first word, and the file that it stands for.
    pub(super) name: String,
    pub(super) path: PathBuf,
    pub(super) arguments: Vec<Word>,
    pub(super) input: Input,
    pub(super) folder: PathBuf,
}

impl Invocation {
    fn uses(&self, placeholder: &str) -> bool {
        (self.arguments.iter().flat_map(Word::placeholders)).contains(placeholder)
    }

    fn reads_standard_input(&self) -> bool {
        !self.uses("puzzle") && !self.uses("text")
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

    /// Why it cannot be given this puzzle, in words that follow the solver's name.
    pub fn check(&self, puzzle: &Puzzle) -> Result<(), String> {
        // Any puzzle has clauses, and they are slow to write.
        if matches!(self.input, Input::Dimacs) && !self.uses("text") {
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

    pub fn check_budget(&self, budget: Budget) -> Result<(), &'static str> {
        if budget.seconds.is_none() {
            Err("is an outside program, which only a time limit can stop; add seconds to [budget]")
        } else if self.uses("evaluations") && budget.evaluations.is_none() {
            Err("has {evaluations} in its command; add evaluations to [budget]")
        } else {
            Ok(())
        }
    }

    /// Each file that the command names, by that name. An interpreter may be given a file without
    /// its ending, and a shell several in one word.
    pub fn files(&self) -> Vec<(String, PathBuf)> {
        let arguments = self.arguments.iter().map(Word::text).collect_vec();
        let parts = arguments.iter().flat_map(|word| word.split([' ', '=']));
        let words: HashSet<_> = arguments.iter().map(String::as_str).chain(parts).collect();
        let file = |word: &str| {
            let path = Some(self.folder.join(word)).filter(|path| path.is_file());
            // A program such as `timeout` starts another by its name.
            Some((word.to_owned(), path.or_else(|| which::which(word).ok())?))
        };
        let modules = words.iter().cartesian_product(["py", "class"]);
        let modules = modules
            .map(|(word, ending)| format!("{}.{ending}", word.replace('.', "/")))
            .collect_vec();
        let names = words
            .iter()
            .copied()
            .chain(modules.iter().map(String::as_str));
        let named = names.filter_map(file);
        named
            .chain([(self.name.clone(), self.path.clone())])
            .collect()
    }

    /// The command as a user would type it into a shell.
    pub fn command_line(&self, budget: Budget) -> String {
        let quoted = |word: String| match word
            .contains(|c: char| !c.is_alphanumeric() && !"-_=+./{}".contains(c))
        {
            false if !word.is_empty() => word,
            _ => shlex::try_quote(&word).map_or(word.clone(), Into::into),
        };
        let arguments = self.arguments_under(budget).map(|word| word.text());
        let words = std::iter::once(self.path.display().to_string()).chain(arguments);
        let line = words.map(quoted).join(" ");
        line + if self.reads_standard_input() {
            " < {puzzle}"
        } else {
            ""
        }
    }

    pub fn run(&self, puzzle: &Puzzle, task: Task<'_>) -> io::Result<Outcome> {
        let text = self.input.write(puzzle)?;
        let suffix = if matches!(self.input, Input::Dimacs) {
            ".cnf"
        } else {
            ".txt"
        };
        let mut file = tempfile::Builder::new()
            .prefix("puzzle-")
            .suffix(suffix)
            .tempfile()?;
        writeln!(file, "{}", text.trim_end())?;
        let value = |name: &str| match name {
            "puzzle" => Some(file.path().display().to_string()),
            "text" => Some(text.trim_end().to_owned()),
            "seed" => Some(task.seed.to_string()),
            "seed31" => Some((task.seed % (1 << 31)).to_string()),
            _ => None,
        };
        let mut attempt = 0;
        loop {
            attempt += 1;
            let mut command = Command::new(&self.path);
            command.args(
                self.arguments_under(task.budget)
                    .map(|word| word.fill(value).text()),
            );
            command.current_dir(&self.folder).stderr(Stdio::piped());
            command.stdin(match self.reads_standard_input() {
                true => file.reopen()?.into(),
                false => Stdio::null(),
            });
            let judge = Judge::new(puzzle, task, self.input);
            let mut process = Process::start(&mut command, MAX_OUTPUT_BYTES)?;
            process.timer = task
                .time_limit()
                .map(|limit| Timer::new(limit, process.last_heard));
            let (outcome, is_accident) = judge.follow(&mut process);
            if !is_accident || attempt == MAX_ATTEMPTS {
                return Ok(outcome);
            }
        }
    }
}
