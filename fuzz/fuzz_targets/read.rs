//! Any bytes must be read without a panic or a hang, to the same records with and without the
//! short cuts, and every Sudoku read must survive being written and read again.

#![no_main]
#![allow(dead_code, unused_imports)]

// The sources are included, and not linked, to reach the streaming reader and the writers.
#[path = "../../src/formats/mod.rs"]
mod formats;
#[path = "../../src/puzzle/mod.rs"]
mod puzzle;
#[path = "../../src/rng.rs"]
mod rng;

use formats::{Entry, Input, Layout, ReadOptions, Reader, Record, Sources, load, write_grid};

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
    assert_eq!(streamed.collect::<Result<Vec<_>, _>>(), loaded);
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
    let Some(sudoku) = record.puzzle.as_sudoku() else {
        return;
    };
    let options = ReadOptions {
        box_shape: Some(sudoku.shape()),
        alphabet: None,
    };
    let mut text = format!("{}\n", sudoku.givens()).into_bytes();
    let written = [Layout::Line, Layout::Grid, Layout::Order]
        .into_iter()
        .filter(|&layout| {
            let notation = formats::Notation::Numbers;
            write_grid(
                &mut text,
                sudoku.givens(),
                options.box_shape,
                &notation,
                layout,
            )
            .is_ok()
        });
    let expected = vec![Ok(record.puzzle.clone()); 1 + written.count()];
    let entries = stream(&[typed(str::from_utf8(&text).unwrap())], &options);
    let read: Vec<_> = entries
        .into_iter()
        .map(|entry| entry.map(|record| record.puzzle))
        .collect();
    assert_eq!(read, expected);
}
