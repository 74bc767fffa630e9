//! The readers as a whole: every form, sound and damaged.

mod cases;
mod context;
mod forms;
mod properties;

use std::io::Read;

use super::read::Parser;
use super::record::Sink;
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

/// A record as its stored form, or as its error.
fn show(entry: Entry) -> String {
    match entry {
        Ok(record) => record.puzzle.givens().to_string(),
        Err(error) => error.to_string(),
    }
}

fn read_with(text: &str, options: &ReadOptions) -> Vec<String> {
    entries_with(text, options).into_iter().map(show).collect()
}

/// Reads as from a pipe that stalls after every line.
fn read_slowly(text: &str) -> Vec<String> {
    let (options, mut entries) = (ReadOptions::default(), Vec::new());
    let sink = &mut Sink {
        entries: &mut entries,
        notes: &mut Vec::new(),
        source: 0,
        name: "in",
    };
    let text = text.replace("\r\n", "\n");
    let stalling = text.split_inclusive(['\r', '\n']).fold(
        Box::new(std::io::empty()) as Box<dyn Read + Send>,
        |above, line| Box::new(above.chain(line.as_bytes())),
    );
    let mut parser = Parser::new(stalling, "", &options, false);
    let mut all = Vec::new();
    while parser.read(sink, usize::MAX, true) {
        all.append(sink.entries);
    }
    entries.splice(..0, all);
    entries.into_iter().map(show).collect()
}

fn read(text: &str) -> Vec<String> {
    read_with(text, &ReadOptions::default())
}
