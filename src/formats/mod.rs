//! Reading puzzles as people keep them, and writing grids.
//!
//! The form of an input is recognised from its content. What could be read in two ways, or looks
//! like a damaged puzzle, is an error that says where it is and what to do.
//!
//! ```
//! use sudoku_bench::formats::{Input, ReadOptions, load};
//!
//! let text = "id,puzzle\nfirst,12....1.2......1\nsecond,.2..3......3..2.\n";
//! let input = Input::Text { name: "set.csv".into(), text: text.into() };
//! let puzzles = load(&[input], &ReadOptions::default())?;
//! assert_eq!(puzzles[1].name, "second");
//! assert_eq!(puzzles[1].puzzle.givens().to_string(), ".2../3.../...3/..2.");
//! # Ok::<(), sudoku_bench::formats::ReadError>(())
//! ```

mod alphabet;
mod input;
mod names;
mod read;
mod record;
#[cfg(test)]
mod tests;
mod variants;
mod write;

pub use alphabet::Alphabet;
pub use input::Input;
pub use record::ReadError;

pub(crate) use input::files_of;
pub(crate) use read::last_grid;
pub(crate) use record::{Entry, Record};
pub(crate) use write::{Layout, puzzle_record, puzzle_text, write_grid};

use self::read::Parser;
use self::record::Sink;
use crate::puzzle::{BoxShape, Kind, Puzzle};

/// The records read at a time.
const BATCH: usize = 256;

/// What the content of an input cannot always tell.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The shape of the boxes. Without it they are as drawn, or else the squarest that fit.
    pub box_shape: Option<BoxShape>,
    /// The characters that stand for the digits. Without it they are inferred.
    pub alphabet: Option<Alphabet>,
    /// The kind of each puzzle that does not state its own. Without it they are classic.
    pub kind: Option<Kind>,
}

/// A puzzle and the name that it has in results.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NamedPuzzle {
    /// Its id or title, or else its file and line. No other puzzle loaded with it has this name.
    pub name: String,
    /// The puzzle.
    pub puzzle: Puzzle,
    /// The other columns or keys of its record, such as a rating, as `(name, value)`.
    pub attributes: Vec<(String, String)>,
    /// The name of the folder that holds its file, if it came from a file.
    pub folder: Option<String>,
}

impl NamedPuzzle {
    /// A puzzle with this name and no attributes.
    pub fn new(name: impl Into<String>, puzzle: Puzzle) -> Self {
        Self {
            name: name.into(),
            puzzle,
            attributes: Vec::new(),
            folder: None,
        }
    }
}

/// Reads some files one after another, a few records at a time and in constant memory.
pub(crate) struct Reader<'a> {
    options: &'a ReadOptions,
    parser: Option<Parser<'a>>,
    sink: Sink<'a>,
}

impl<'a> Reader<'a> {
    /// Ids and titles cost more than solving an easy puzzle, so only one that `keeps_labels` has them all.
    pub fn new(files: &'a [Input], options: &'a ReadOptions, keeps_labels: bool) -> Self {
        let sink = Sink {
            files,
            keeps_labels,
            ..Sink::default()
        };
        Self {
            options,
            parser: None,
            sink,
        }
    }

    /// About `wanted` entries, or fewer rather than wait for the input. Only at the end are there none.
    pub fn read(&mut self, wanted: usize) -> Vec<Entry> {
        self.sink.entries.reserve(wanted);
        while self.sink.entries.is_empty() && !self.has_ended() {
            let file = &self.sink.files[self.sink.file];
            let open = || Parser::new(file, file.open(), self.options);
            let parser = self.parser.get_or_insert_with(open);
            if !parser.read(&mut self.sink, wanted) {
                self.parser = None;
            }
        }
        std::mem::take(&mut self.sink.entries)
    }

    pub fn has_ended(&self) -> bool {
        self.sink.file == self.sink.files.len()
    }

    /// What the user should know of the reading so far, each after its level, such as `warning`.
    pub fn notes(&self) -> &[(&'static str, String)] {
        &self.sink.notes
    }

    fn entries(&mut self) -> impl Iterator<Item = Entry> {
        let batches = std::iter::repeat_with(|| self.read(BATCH));
        batches.take_while(|batch| !batch.is_empty()).flatten()
    }
}

/// Hands each record of the inputs to `visit`, in order and in constant memory. Reading goes on
/// after a bad record, and fails only if an input is not there.
pub fn for_each_record(
    inputs: &[Input],
    options: &ReadOptions,
    mut visit: impl FnMut(Result<&Puzzle, &ReadError>),
) -> Result<(), ReadError> {
    for entry in Reader::new(&files_of(inputs)?, options, false).entries() {
        visit(entry.as_ref().map(|record| &record.puzzle));
    }
    Ok(())
}

/// Reads every puzzle of the inputs, in order. The first bad record is the error.
pub fn load(inputs: &[Input], options: &ReadOptions) -> Result<Vec<NamedPuzzle>, ReadError> {
    load_with_notes(inputs, options).map(|(puzzles, _)| puzzles)
}

/// Like [`load`], and also gives what the user should know of the reading, such as skipped solutions.
pub fn load_with_notes(
    inputs: &[Input],
    options: &ReadOptions,
) -> Result<(Vec<NamedPuzzle>, Vec<String>), ReadError> {
    let (files, mut records) = (files_of(inputs)?, Vec::new());
    let mut reader = Reader::new(&files, options, true);
    for entry in reader.entries() {
        match entry {
            Ok(record) => records.push(record),
            Err(error) if records.is_empty() => return Err(error.with_advice()),
            Err(error) => return Err(error),
        }
    }
    let names = names::assign(&records, &files);
    let folders: Vec<_> = files.iter().map(Input::folder).collect();
    let named = |(name, record): (String, Record)| NamedPuzzle {
        name,
        puzzle: record.puzzle,
        attributes: record.label.map_or(Vec::new(), |label| label.attributes),
        folder: folders[record.file].clone(),
    };
    let puzzles = names.into_iter().zip(records).map(named).collect();
    let notes = reader.notes().iter().map(|(_, note)| note.clone());
    Ok((puzzles, notes.collect()))
}
