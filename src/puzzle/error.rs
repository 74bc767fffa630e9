//! What is wrong with a puzzle, or with its text.

/// Why some cells, rules or text do not make a puzzle, or a part of one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct PuzzleError(pub(crate) String);

pub(crate) type Parsed<T> = Result<T, PuzzleError>;

/// Returns a [`PuzzleError`] with this message.
macro_rules! refuse {
    ($($message:tt)+) => {
        return Err($crate::puzzle::PuzzleError(format!($($message)+)))
    };
}
pub(crate) use refuse;
