//! The readers as a whole: every form, sound and damaged.

mod cases;
mod forms;
mod properties;

use super::{Entry, Input, ReadOptions, Reader, Sources};

fn input(text: &str) -> Input {
    Input::Text {
        name: "in".into(),
        text: text.into(),
    }
}

/// What the stream reads, which must also be what `load` reads without the short cuts.
fn entries_with(text: &str, options: &ReadOptions) -> Vec<Entry> {
    let sources = Sources::find(&[input(text)]).unwrap();
    let drain = |mut reader: Reader| {
        let (mut all, mut entries) = (Vec::new(), Vec::new());
        while reader.read(&mut entries, 3) {
            all.append(&mut entries);
        }
        all.iter_mut()
            .flatten()
            .for_each(|record| record.label = None);
        all
    };
    let entries = drain(Reader::new(&sources, options));
    let labelled = drain(Reader::new(&sources, options).keeping_labels());
    assert_eq!(entries, labelled, "{text}");
    entries
}

/// Each record as its stored form, or as its error.
fn read_with(text: &str, options: &ReadOptions) -> Vec<String> {
    let show = |entry: Entry| match entry {
        Ok(record) => record.puzzle.givens().to_string(),
        Err(error) => error.to_string(),
    };
    entries_with(text, options).into_iter().map(show).collect()
}

fn read(text: &str) -> Vec<String> {
    read_with(text, &ReadOptions::default())
}
