//! A declared parameter, its values, and why a setting is refused.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;

/// One declared parameter.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Parameter {
    /// Its key in `--set` and in experiment files.
    pub name: &'static str,
    /// The value in use, in one canonical spelling.
    pub value: String,
    /// The values it accepts, in words.
    pub range: String,
    /// What it does.
    pub help: &'static str,
    /// The value that it has when it is not set.
    pub default: String,
    /// The values it accepts.
    pub domain: Domain,
    /// The values worth trying in a tuning, if the solver names any.
    pub tuned: Option<Domain>,
}

/// A set of values of a parameter.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Domain {
    /// The real numbers of a range.
    Real(RangeInclusive<f64>),
    /// The whole numbers of a range.
    Whole(RangeInclusive<usize>),
    /// Named options. A switch has `false` and `true`.
    Options(Vec<String>),
    /// Any text.
    Text,
}

// A range with a NaN for an end holds no value, so no solver can declare one and run.
impl Eq for Domain {}

impl Display for Domain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Real(range) if range.start().is_infinite() && range.end().is_infinite() => {
                f.write_str("a number")
            }
            Self::Whole(range) if *range == (0..=usize::MAX) => f.write_str("a whole number"),
            Self::Real(range) => write!(f, "a number from {} to {}", range.start(), range.end()),
            Self::Whole(range) => write!(
                f,
                "a whole number from {} to {}",
                range.start(),
                range.end()
            ),
            Self::Options(names) => f.write_str(&names.join(" or ")),
            Self::Text => f.write_str("text"),
        }
    }
}

/// A setting that a solver cannot take.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct ParameterError {
    /// The key of the setting at fault.
    pub key: String,
    /// Whether each value is allowed, and only their combination makes no sense.
    pub is_conflict: bool,
    pub(super) message: String,
}

impl ParameterError {
    pub(crate) fn new(key: &str, message: impl Into<String>) -> Self {
        Self {
            key: key.to_owned(),
            is_conflict: false,
            message: message.into(),
        }
    }
}
