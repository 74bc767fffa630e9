//! What is wrong with a variant, or with its text.

use crate::puzzle::grid::GridError;
use crate::puzzle::shape::ShapeError;

/// What is wrong with a variant, or with its text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct VariantError(pub(crate) String);

pub(crate) type Parsed<T> = Result<T, VariantError>;

/// Returns a [`VariantError`] with this message.
macro_rules! refuse {
    ($($message:tt)+) => {
        return Err($crate::puzzle::error::VariantError(format!($($message)+)))
    };
}
pub(crate) use refuse;

impl From<ShapeError> for VariantError {
    fn from(error: ShapeError) -> Self {
        Self(error.to_string())
    }
}

impl From<GridError> for VariantError {
    fn from(error: GridError) -> Self {
        Self(error.to_string())
    }
}
