//! The part of a results folder that one figure or table is to show, by the names that users give.

use std::path::Path;

use itertools::Itertools;

use super::error::{ReportError, unknown};
use crate::analysis::{groups, settings_named};
use crate::results::Results;

/// The trials that every setting has run, in this group and on these puzzles if any are named. It
/// also gives a warning if the run is unfinished.
pub(super) fn open(
    folder: &Path,
    group: Option<&str>,
    names: &[String],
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
    let named = puzzles(&results, names)?;
    results.retain(|trial| named.is_empty() || named.contains(&trial.puzzle()));
    Ok((results, Vec::from_iter(unfinished)))
}

/// What a caption or a note must add about the group.
pub(super) fn note(group: Option<&str>) -> String {
    let note = group.map(|name| format!(" It shows only the group {name}."));
    note.unwrap_or_default()
}

/// The settings that these labels name, in their order. A sweep's label names all of its own.
pub(super) fn settings(results: &Results, labels: &[String]) -> Result<Vec<usize>, ReportError> {
    let named = |label: &String| match settings_named(results, label) {
        none if none.is_empty() => Err(unknown("solver", label, results.labels())),
        settings => Ok(settings),
    };
    (labels.iter().map(named)).process_results(|settings| settings.flatten().unique().collect())
}

pub(super) fn puzzles(results: &Results, names: &[String]) -> Result<Vec<usize>, ReportError> {
    let names = names.iter().unique();
    Result::from_iter(names.map(|name| find("puzzle", name, || results.puzzle_names())))
}

/// The place of a name among those of its kind.
pub(super) fn find<'a, I: Iterator<Item = &'a str>>(
    kind: &'static str,
    name: &str,
    valid: impl Fn() -> I,
) -> Result<usize, ReportError> {
    let place = valid().position(|other| other == name);
    place.ok_or_else(|| unknown(kind, name, valid()))
}

/// Its puzzles, in order.
fn find_group(results: &Results, name: &str) -> Result<Vec<usize>, ReportError> {
    let mut groups = groups(results);
    if groups.is_empty() {
        return Err(ReportError::Unknown {
            kind: "group",
            name: name.to_owned(),
            advice: "add group_by to the experiment, and run it again".to_owned(),
        });
    }
    let place = find("group", name, || groups.iter().map(|(name, _)| &**name))?;
    Ok(groups.swap_remove(place).1)
}
