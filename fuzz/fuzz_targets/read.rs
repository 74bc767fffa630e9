//! Any bytes must be read without a panic or a hang, to the same records with and without the
//! short cuts, and every puzzle read must survive being written and read again.

#![no_main]
#![allow(dead_code, unused_imports)]

// The sources are included, and not linked, to reach the streaming reader and the writers.
#[path = "../../src/formats/mod.rs"]
mod formats;
#[path = "../../src/puzzle/mod.rs"]
mod puzzle;
#[path = "../../src/rng.rs"]
mod rng;

use formats::{
    Entry, Input, Layout, ReadError, ReadOptions, Reader, Record, Sources, load, puzzle_text,
};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let flags = [("2x2", ""), ("4x4", "0-F"), ("1x5", ""), ("", "WORD")];
    let (boxes, alphabet) = flags.get(bytes.len() % 32).unwrap_or(&("", ""));
    let options = ReadOptions {
        box_shape: boxes.parse().ok(),
        alphabet: alphabet.parse().ok(),
        // Kinds are tried at other lengths than the boxes.
        kind: puzzle::Kind::ALL.get((bytes.len() + 16) % 64).copied(),
    };
    let path = std::env::temp_dir().join(format!("sudoku-bench-fuzz-{}", std::process::id()));
    let inputs = [match str::from_utf8(bytes) {
        Ok(text) => {
            Input::from_argument(text);
            typed(text)
        }
        Err(_) => {
            std::fs::write(&path, bytes).unwrap();
            Input::Path(path)
        }
    }];
    let entries = stream(&inputs, &options);
    assert!(!entries.is_empty(), "no puzzle is an error");
    let streamed = entries.iter().cloned().map(|entry| Ok(entry?.puzzle));
    let loaded =
        load(&inputs, &options).map(|all| all.into_iter().map(|named| named.puzzle).collect());
    // `load` may add advice to an error's message.
    let place = |error: ReadError| error.position();
    assert_eq!(
        streamed.collect::<Result<Vec<_>, _>>().map_err(place),
        loaded.map_err(place)
    );
    if let Some(record) = entries.iter().flatten().last() {
        read_back(record);
    }
});

fn typed(text: &str) -> Input {
    Input::Text {
        name: "text".into(),
        text: text.into(),
    }
}

fn stream(inputs: &[Input], options: &ReadOptions) -> Vec<Entry> {
    let sources = Sources::find(inputs).unwrap();
    let mut reader = Reader::new(&sources, options);
    let (mut all, mut entries) = (Vec::new(), Vec::new());
    while reader.read(&mut entries, 2) {
        all.append(&mut entries);
    }
    all
}

fn read_back(record: &Record) {
    let options = ReadOptions {
        box_shape: record.puzzle.as_sudoku().map(puzzle::Sudoku::shape),
        ..ReadOptions::default()
    };
    let layouts = [Layout::Line, Layout::Grid, Layout::Order];
    let texts = layouts.map(|layout| puzzle_text(&record.puzzle, layout));
    let texts: Vec<_> = texts.into_iter().flatten().collect();
    let expected = vec![Ok(record.puzzle.clone()); texts.len()];
    let entries = stream(&[typed(&texts.join("\n"))], &options);
    let read: Vec<_> = entries
        .into_iter()
        .map(|entry| entry.map(|record| record.puzzle))
        .collect();
    assert_eq!(read, expected);
}
