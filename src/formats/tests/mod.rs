//! The readers as a whole: every form, sound and damaged.

mod cases;
mod context;
mod forms;
mod properties;

use std::io::Read;

use super::read::Parser;
use super::record::Sink;
use super::{Entry, Input, ReadOptions, Reader};

fn input(text: &str) -> Input {
    Input::Text {
        name: "in".into(),
        text: text.into(),
    }
}

/// What the stream reads, which must also be what `load` reads without the short cuts.
fn entries_with(text: &str, options: &ReadOptions) -> Vec<Entry> {
    let files = [input(text)];
    let [entries, labelled] = [false, true].map(|keeps_labels| {
        let mut reader = Reader::new(&files, options, keeps_labels);
        let batches = std::iter::repeat_with(|| reader.read(3));
        let mut all = Vec::from_iter(batches.take_while(|batch| !batch.is_empty()).flatten());
        all.iter_mut()
            .flatten()
            .for_each(|record| record.label = None);
        all
    });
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
    let (options, files) = (ReadOptions::default(), [input("")]);
    let sink = &mut Sink {
        files: &files,
        ..Sink::default()
    };
    let text = text.replace("\r\n", "\n");
    let stalling = text.split_inclusive(['\r', '\n']).fold(
        Box::new(std::io::empty()) as Box<dyn Read + Send>,
        |above, line| Box::new(above.chain(line.as_bytes())),
    );
    // What is no file may be a pipe.
    let mut parser = Parser::new(&Input::Path("".into()), Ok(stalling), &options);
    let mut all = Vec::new();
    while parser.read(sink, usize::MAX) {
        all.append(&mut sink.entries);
    }
    all.append(&mut sink.entries);
    all.into_iter().map(show).collect()
}

fn read(text: &str) -> Vec<String> {
    read_with(text, &ReadOptions::default())
}
