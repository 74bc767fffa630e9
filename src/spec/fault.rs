//! What is wrong with an experiment, and where.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use toml::de::{DeTable, DeValue};

/// Why an experiment cannot start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ExperimentError {
    /// Its file cannot be read.
    #[error("cannot read {}", path.display())]
    #[non_exhaustive]
    Unreadable {
        /// The file.
        path: PathBuf,
        /// Why not.
        source: io::Error,
    },
    /// Something in it is wrong.
    #[error("{place}: {message}")]
    #[non_exhaustive]
    Invalid {
        /// Its file and line, or else the key.
        place: String,
        /// The key at fault, such as `solver[1].temperature`. It may be empty.
        key: String,
        /// What is wrong, and what to do.
        message: String,
    },
}

impl ExperimentError {
    /// A fault that is no key's.
    pub(crate) fn at(place: impl ToString, message: impl ToString) -> Self {
        Self::Invalid {
            place: place.to_string(),
            key: String::new(),
            message: message.to_string(),
        }
    }
}

/// The file and line of a byte of its text.
pub(super) fn line_of(path: &Path, text: &[u8], byte: usize) -> String {
    let line = 1 + memchr::memchr_iter(b'\n', &text[..byte.min(text.len())]).count();
    format!("{}, line {line}", path.display())
}

/// One step from a table or list to something in it.
#[derive(Clone, Debug)]
pub(crate) enum Step {
    Key(String),
    Item(usize),
}

impl From<&str> for Step {
    fn from(key: &str) -> Self {
        Self::Key(key.to_owned())
    }
}

impl From<usize> for Step {
    fn from(index: usize) -> Self {
        Self::Item(index)
    }
}

/// The experiment's own keys that people add at the end of its file.
const OFTEN_MISPLACED: [&str; 8] = [
    "title", "seed", "trials", "puzzles", "rank_by", "baseline", "group_by", "budget",
];

/// Something wrong with part of a specification. Each caller adds where that part lies.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub(crate) struct Fault {
    /// From the inside out.
    steps: Vec<Step>,
    message: String,
    is_unknown_key: bool,
}

/// Blames a key unless a condition holds.
pub(crate) fn require(is_sound: bool, key: &str, message: impl Display) -> Result<(), Fault> {
    match is_sound {
        true => Ok(()),
        false => Err(Fault::at(key, message)),
    }
}

/// The same, for a key whose value is not `what` it must be.
pub(crate) fn must_be(is_sound: bool, key: &str, what: impl Display) -> Result<(), Fault> {
    require(is_sound, key, format_args!("{key} must be {what}"))
}

impl Fault {
    pub fn new(message: impl Display) -> Self {
        Self {
            steps: Vec::new(),
            message: message.to_string(),
            is_unknown_key: false,
        }
    }

    /// The same, about a key that its table does not take.
    pub fn of_unknown_key(mut self) -> Self {
        self.is_unknown_key = true;
        self
    }

    pub fn at(step: impl Into<Step>, message: impl Display) -> Self {
        Self::new(message).within(step)
    }

    pub fn within(mut self, step: impl Into<Step>) -> Self {
        self.steps.push(step.into());
        self
    }

    /// Does `work` for each of the tables that are written as `[[key]]`, and puts its fault there.
    pub fn in_each<T, U>(
        key: &str,
        tables: impl IntoIterator<Item = T>,
        mut work: impl FnMut(T) -> Result<U, Self>,
    ) -> Result<Vec<U>, Self> {
        let placed = |(index, table)| work(table).map_err(|fault| fault.within(index).within(key));
        (0usize..).zip(tables).map(placed).collect()
    }

    /// Adds the line, if the specification came from a file.
    pub fn locate(mut self, file: Option<(&Path, &str)>) -> ExperimentError {
        if let [Step::Key(key), _, ..] | [Step::Item(_), Step::Key(key), _, ..] = &self.steps[..]
            && file.is_some()
            && OFTEN_MISPLACED.contains(&key.as_str())
            && self.is_unknown_key
        {
            self.message += ". In TOML a key belongs to the table above it, so move this one above the first [table]";
        }
        let steps = self.steps.iter().rev().map(|step| match step {
            Step::Key(key) => format!(".{key}"),
            Step::Item(index) => format!("[{index}]"),
        });
        let key = steps.collect::<String>().trim_start_matches('.').to_owned();
        let place = match file {
            Some((path, text)) => line_of(path, text.as_bytes(), self.byte_in(text).unwrap_or(0)),
            None if key.is_empty() => "the experiment".to_owned(),
            None => key.clone(),
        };
        ExperimentError::Invalid {
            place,
            key,
            message: self.message,
        }
    }

    /// Where the innermost of its steps that the text has begins.
    fn byte_in(&self, text: &str) -> Option<usize> {
        let root = DeValue::Table(DeTable::parse(text).ok()?.into_inner());
        let (mut value, mut byte) = (&root, 0);
        for step in self.steps.iter().rev() {
            let inner = match step {
                Step::Key(key) => value.get(key.as_str()),
                // A single value stands for a list of one.
                Step::Item(_) if !value.is_array() => continue,
                Step::Item(index) => value.get(*index),
            };
            let Some(inner) = inner else { break };
            (value, byte) = (inner.get_ref(), inner.span().start);
        }
        Some(byte)
    }
}
