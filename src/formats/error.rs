//! What goes wrong in reading, and where.

use std::fmt;

/// What is wrong at some place in the input being read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fault {
    /// Counted from 1.
    pub line: u64,
    /// Counted from 1, in characters.
    pub column: usize,
    /// What was expected, and what to do.
    pub message: String,
}

impl Fault {
    pub fn new(line: u64, column: usize, message: impl fmt::Display) -> Self {
        Self {
            line,
            column,
            message: message.to_string(),
        }
    }
}

/// Why an input, or one record of it, could not be read.
///
/// As text it is `file:line:column: what was expected; what to do`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{input}{}: {message}", position.map(|(line, column)| format!(":{line}:{column}")).unwrap_or_default())]
pub struct ReadError {
    input: String,
    position: Option<(u64, usize)>,
    message: String,
}

impl ReadError {
    pub(super) fn of_input(input: impl fmt::Display, message: impl fmt::Display) -> Self {
        Self {
            input: input.to_string(),
            position: None,
            message: message.to_string(),
        }
    }

    pub(super) fn of_record(input: &str, fault: Fault) -> Self {
        Self {
            input: input.to_owned(),
            position: Some((fault.line, fault.column)),
            message: fault.message,
        }
    }

    pub(super) fn with_advice(mut self, advice: &str) -> Self {
        self.message.extend(["\nnote: ", advice]);
        self
    }

    /// The line and column of a bad record, counted from 1; `None` if a whole input is at fault.
    pub fn position(&self) -> Option<(u64, usize)> {
        self.position
    }
}
