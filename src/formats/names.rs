//! The names that puzzles have in results: their own where they have one, and never shared.

use std::collections::{HashMap, HashSet};
use std::path::Component;

use itertools::Itertools;

use super::record::Label;
use super::{Input, Record};

/// The most characters kept of an id or a title.
const MAX_LABEL: usize = 80;
/// What summaries call all the puzzles together.
const RESERVED: &str = "all";

/// A name for each record. None depends on where the files lie or, unless a file is given twice,
/// on the order of the inputs.
pub(super) fn assign(records: &[Record], files: &[Input]) -> Vec<String> {
    let files = file_names(files);
    let own = |index| own_label(records, index).map(tidy);
    let labels = (0..records.len()).map(own).collect_vec();
    let uses = labels.iter().flatten().counts();
    let first_choice = |(record, label): (&Record, &Option<String>)| {
        let (file, line) = (&files[record.file], record.line);
        match label.as_ref().filter(|label| !label.is_empty()) {
            Some(label) if uses[label] == 1 && label != RESERVED => label.clone(),
            Some(label) => format!("{label} ({file}:{line})"),
            None => [file, ":", itoa::Buffer::new().format(line)].concat(),
        }
    };
    numbered(records.iter().zip(&labels).map(first_choice).collect())
}

/// The names, with a number after each that has come before.
fn numbered(mut names: Vec<String>) -> Vec<String> {
    let mut taken = HashSet::with_capacity(names.len());
    let mut copies = HashMap::new();
    for name in &mut names {
        if taken.contains(name.as_str()) {
            let copy = copies.entry(name.clone()).or_insert(2..);
            let mut choices = copy.map(|copy| format!("{name} #{copy}"));
            *name = choices
                .find(|choice| !taken.contains(choice.as_str()))
                .unwrap_or_default();
        }
        taken.insert(name.as_str());
    }
    names
}

/// A title that heads several puzzles is the name of none.
fn own_label(records: &[Record], index: usize) -> Option<&str> {
    let (file, label) = (records[index].file, records[index].label.as_ref()?);
    let is_named = |label: &Label| label.id.is_some() || label.title.is_some();
    let begins_anew =
        |next: &Record| next.file != file || next.label.as_deref().is_some_and(is_named);
    let heads_one = records.get(index + 1).is_none_or(begins_anew);
    (label.id.as_deref()).or(label.title.as_deref().filter(|_| heads_one))
}

/// Each file's name, behind as many of its folders as tell it from the other files.
fn file_names(files: &[Input]) -> Vec<String> {
    let parts = |input: &Input| match input {
        Input::Path(path) => path
            .components()
            .filter(|part| matches!(part, Component::Normal(_)))
            .map(|part| part.as_os_str().to_string_lossy().into_owned())
            .collect(),
        _ => vec![input.name()],
    };
    let paths: Vec<Vec<String>> = files.iter().map(parts).collect();
    let distinct = paths.iter().unique();
    let tails = distinct.flat_map(|path| (0..path.len()).map(|start| &path[start..]));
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
    let name = words.filter(|word| !word.is_empty()).join(" ");
    if name.starts_with(['=', '+', '-', '@']) {
        format!("_{name}")
    } else {
        name
    }
}
