//! What a caller can tell the reader.

use super::alphabet::Alphabet;
use crate::puzzle::{BoxShape, Kind};

/// What the content of an input cannot always tell.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The shape of the boxes. Without it they are as drawn, or else the squarest that fit.
    pub box_shape: Option<BoxShape>,
    /// The characters that stand for the digits. Without it they are inferred.
    pub alphabet: Option<Alphabet>,
    /// The kind of each puzzle that does not state its own. Without it they are classic.
    pub kind: Option<Kind>,
}
