//! The part of a results folder that one figure or table is to show.

use std::path::Path;

use itertools::Itertools;

use super::error::{ReportError, find_puzzle, find_settings};
use crate::analysis::groups;
use crate::results::Results;
use crate::search::nearest;

/// The trials that every setting has run, in this group and on these puzzles if any are named. It
/// also gives a warning if the run is unfinished.
pub(super) fn open(
    folder: &Path,
    group: Option<&str>,
    puzzles: &[String],
) -> Result<(Results, Vec<String>), ReportError> {
    let mut results = Results::open(folder)?;
    let (stored, planned) = (results.trials().len() as u64, results.planned());
    let unfinished = (stored < planned).then(|| {
        format!(
            "the folder holds {stored} of {planned} trials, and this shows only those that every setting has run"
        )
    });
    results.keep_common();
    if let Some(name) = group {
        let members = find_group(&results, name)?;
        results.retain(|trial| members.binary_search(&trial.puzzle()).is_ok());
    }
    if !puzzles.is_empty() {
        let named = puzzles.iter().map(|name| find_puzzle(&results, name));
        let named: Vec<_> = named.try_collect()?;
        results.retain(|trial| named.contains(&trial.puzzle()));
    }
    Ok((results, Vec::from_iter(unfinished)))
}

/// What a caption or a note must add about the group.
pub(super) fn note(group: Option<&str>) -> String {
    group.map_or(String::new(), |name| {
        format!(" It shows only the group {name}.")
    })
}

/// The settings that these labels name, in their order.
pub(super) fn settings(results: &Results, labels: &[String]) -> Result<Vec<usize>, ReportError> {
    let named = labels.iter().map(|label| find_settings(results, label));
    named.process_results(|settings| settings.flatten().unique().collect())
}

/// Its puzzles, in order.
fn find_group(results: &Results, name: &str) -> Result<Vec<usize>, ReportError> {
    let groups = groups(results);
    let names = groups.iter().map(|group| &*group.name).collect_vec();
    let found = groups.iter().find(|group| group.name == name);
    let found = found.ok_or_else(|| ReportError::Unknown {
        kind: "group",
        name: name.to_owned(),
        advice: match names.is_empty() {
            true => "add group_by to the experiment, and run it again".to_owned(),
            false => nearest(name, &names),
        },
    });
    Ok(found?.puzzles.clone())
}
