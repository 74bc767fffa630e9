//! All that reads the folders of earlier releases.
//!
//! A key or column that they lack has a default that means what they did. This file holds the
//! cases in which that depends on something else.

use serde_json::Value;

use super::manifest::Manifest;
use super::plan::TrialId;
use super::rows::TrialRow;
use super::survey::RowCounts;
use crate::harness::Origin;
use crate::search::Counted;
use crate::spec::{Cost, Design, Setting};

/// Fills in what the first release's manifest left unsaid. `stored` is the experiment as it stands there.
pub(super) fn design(design: &mut Design, stored: &Value) {
    if stored.get("rank_by_is_given").is_some() {
        return;
    }
    design.rank_by_is_given = design.rank_by != Cost::fair_to(&design.settings);
    for (index, setting) in design.settings.iter_mut().enumerate() {
        // Its hashes were of other things, so they are dropped. Replaying rows takes their place.
        let has_hash = stored["solvers"][index]["fingerprint"].is_string();
        setting.origin = match (&setting.command, has_hash) {
            (Some(_), _) => Origin::Program,
            (None, true) => Origin::Function,
            (None, false) => Origin::Compiled,
        };
    }
}

/// The first release did not say which run added a setting, so all are taken to be of the first.
pub(super) fn runs(manifest: &mut Manifest) {
    if manifest.runs.iter().all(|run| run.added.is_empty())
        && let Some(first) = manifest.runs.first_mut()
    {
        let settings = manifest.experiment.settings.iter();
        first.added = settings.map(|setting| setting.label.clone()).collect();
    }
}

/// Who counted the evaluations of a row that does not say.
pub(super) fn counted(setting: &Setting, evaluations: Option<u64>) -> Counted {
    match setting.origin {
        // A missing count was stored as 1.
        _ if !setting.counts_evaluations && evaluations <= Some(1) => Counted::None,
        Origin::Compiled => Counted::Bench,
        // A function could look at a fitness without paying for it.
        _ => Counted::Solver,
    }
}

/// A row with the number of rows that its trial has in the other logs, if it does not say.
pub(super) fn with_log_rows<'a>(
    row: &TrialRow<'a>,
    trial: TrialId,
    found: &RowCounts,
) -> TrialRow<'a> {
    TrialRow {
        log_rows: row.log_rows.or(found.get(&trial).copied()),
        ..*row
    }
}
