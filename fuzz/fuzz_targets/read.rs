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

/// The solvers are not fuzzed here, so every sign of a variant is refused.
mod exact {
    pub enum Truth {
        Unique(()),
        Several(()),
        Unknown,
    }

    pub fn ground_truth(_: &crate::puzzle::Puzzle) -> Truth {
        Truth::Unknown
    }
}

use formats::{
    Entry, Input, Layout, ReadError, ReadOptions, Reader, Record, load, puzzle_record,
};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The length picks the options, so that an input is still a file as it stands.
    let boxes = ["2x2", "4x4", "1x5", "3x2", "3x3", "7x7", "8x8"].get(bytes.len() % 17);
    let alphabet = ["0-F", "WORD"].get(bytes.len() % 23);
    let options = ReadOptions {
        box_shape: boxes.and_then(|boxes| boxes.parse().ok()),
        alphabet: alphabet.and_then(|alphabet| alphabet.parse().ok()),
        kind: puzzle::Kind::ALL.get(bytes.len() % 19).copied(),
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
    let mut reader = Reader::new(inputs, options, false);
    let batches = std::iter::repeat_with(|| reader.read(2));
    batches.take_while(|batch| !batch.is_empty()).flatten().collect()
}

fn read_back(record: &Record) {
    let options = ReadOptions {
        kind: Some(puzzle::Kind::Sudoku),
        ..ReadOptions::default()
    };
    let layouts = [Layout::Line, Layout::Grid, Layout::Order];
    let texts = layouts.map(|layout| puzzle_record(&record.puzzle, layout));
    let texts: Vec<_> = texts.into_iter().flatten().collect();
    let expected = vec![Ok(record.puzzle.clone()); texts.len()];
    let entries = stream(&[typed(&texts.join("\n"))], &options);
    let read: Vec<_> = entries
        .into_iter()
        .map(|entry| entry.map(|record| record.puzzle))
        .collect();
    assert_eq!(read, expected);
}
