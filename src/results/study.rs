//! A published study as data: its figures and its claims.

use serde::{Deserialize, Serialize};

/// What a paper reports, to be set beside an experiment's results.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Study {
    /// What a reader should know of how the paper was followed.
    pub notes: Vec<String>,
}
