//! The names that puzzles have in results: their own where they have one, and never shared.

use std::collections::{HashMap, HashSet};
use std::path::Component;

use itertools::Itertools;

use super::input::{Input, Sources};
use super::record::Record;

/// The most characters kept of an id or a title.
const MAX_LABEL: usize = 80;
/// What summaries call all the puzzles together.
const RESERVED: &str = "all";

/// A name for each record. None depends on where the files lie or, unless a file is given twice,
/// on the order of the inputs.
pub(super) fn assign(records: &[Record], sources: &Sources) -> Vec<String> {
    let files = file_names(sources);
    let place = |record: &Record| format!("{}:{}", files[record.source], record.line);
    let labels: Vec<_> = (0..records.len())
        .map(|index| own_label(records, index).map(tidy))
        .collect();
    let uses = labels.iter().flatten().counts();
    let mut taken = HashSet::new();
    let mut copies = HashMap::new();
    let names = records.iter().zip(&labels).map(|(record, label)| {
        let first_choice = match label.as_ref().filter(|label| !label.is_empty()) {
            Some(label) if uses[label] == 1 && label != RESERVED => label.clone(),
            Some(label) => format!("{label} ({})", place(record)),
            None => place(record),
        };
        let mut name = first_choice.clone();
        while !taken.insert(name.clone()) {
            let copy = copies.entry(first_choice.clone()).or_insert(1);
            *copy += 1;
            name = format!("{first_choice} #{copy}");
        }
        name
    });
    names.collect()
}

/// A title that heads several puzzles is the name of none.
fn own_label(records: &[Record], index: usize) -> Option<&str> {
    let (record, label) = (&records[index], records[index].label.as_ref()?);
    let is_named = |next: &Record| {
        next.label
            .as_ref()
            .is_some_and(|label| label.id.is_some() || label.title.is_some())
    };
    let heads_one = records
        .get(index + 1)
        .is_none_or(|next| next.source != record.source || is_named(next));
    label
        .id
        .as_deref()
        .or(label.title.as_deref().filter(|_| heads_one))
}

/// Each source's file name, behind as many of its folders as tell it from the other files.
fn file_names(sources: &Sources) -> Vec<String> {
    let parts = |input: &Input| match input {
        Input::Path(path) => path
            .components()
            .filter(|part| matches!(part, Component::Normal(_)))
            .map(|part| part.as_os_str().to_string_lossy().into_owned())
            .collect(),
        _ => vec![input.name()],
    };
    let paths: Vec<Vec<String>> = sources.0.iter().map(parts).collect();
    let distinct: HashSet<_> = paths.iter().collect();
    let tails = distinct
        .iter()
        .flat_map(|path| (0..path.len()).map(|start| &path[start..]));
    let uses = tails.counts();
    let name = |path: &Vec<String>| {
        let start = (0..path.len()).rfind(|&start| uses[&path[start..]] == 1);
        defuse(path[start.unwrap_or(0)..].join("/"))
    };
    paths.iter().map(name).collect()
}

fn tidy(label: &str) -> String {
    defuse(label.trim().chars().take(MAX_LABEL).collect())
}

/// Puts a name on one line, and keeps a spreadsheet from taking it for a formula.
fn defuse(name: String) -> String {
    let words = name.split(|character: char| character.is_whitespace() || character.is_control());
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    let name = words.join(" ");
    if name.starts_with(['=', '+', '-', '@']) {
        format!("_{name}")
    } else {
        name
    }
}
