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
mod error;
mod input;

mod names;

mod read;
mod reader;
mod record;
mod stored;
#[cfg(test)]
mod tests;
mod variants;
mod write;

pub use alphabet::{Alphabet, AlphabetError};
pub use error::ReadError;
pub use input::Input;

pub(crate) use input::Sources;
pub(crate) use read::last_grid;
pub(crate) use reader::Reader;
pub(crate) use record::{Entry, Record};
pub(crate) use write::{Layout, puzzle_record, puzzle_text, write_grid};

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

/// Hands each record of the inputs to `visit`, in order and in constant memory. Reading goes on
/// after a bad record, and fails only if an input is not there.
///
/// ```
/// use sudoku_bench::formats::{Input, ReadOptions, for_each_record};
///
/// let input = Input::from_argument("12....1.2......1\n12....1.2.....1\n");
/// let mut lines = Vec::new();
/// for_each_record(&[input], &ReadOptions::default(), |record| {
///     lines.extend(record.err().and_then(|error| error.position()).map(|(line, _)| line));
/// })?;
/// assert_eq!(lines, [2]);
/// # Ok::<(), sudoku_bench::formats::ReadError>(())
/// ```
pub fn for_each_record(
    inputs: &[Input],
    options: &ReadOptions,
    mut visit: impl FnMut(Result<&Puzzle, &ReadError>),
) -> Result<(), ReadError> {
    let sources = Sources::find(inputs)?;
    let (mut reader, mut entries) = (Reader::new(&sources, options), Vec::new());
    while reader.read(&mut entries, BATCH) {
        for entry in &entries {
            visit(entry.as_ref().map(|record| &record.puzzle));
        }
        entries.clear();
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
    let sources = Sources::find(inputs)?;
    let mut reader = Reader::new(&sources, options).keeping_labels();
    let (mut records, mut entries) = (Vec::new(), Vec::new());
    while reader.read(&mut entries, BATCH) {
        for entry in entries.drain(..) {
            match entry {
                Ok(record) => records.push(record),
                Err(error) if records.is_empty() => return Err(error.with_advice(reader::ADVICE)),
                Err(error) => return Err(error),
            }
        }
    }
    let names = names::assign(&records, &sources);
    let folders: Vec<_> = sources.0.iter().map(Input::folder).collect();
    let named = |(name, record): (String, Record)| NamedPuzzle {
        name,
        puzzle: record.puzzle,
        attributes: record.label.unwrap_or_default().attributes,
        folder: folders[record.source].clone(),
    };
    let puzzles = names.into_iter().zip(records).map(named).collect();
    Ok((
        puzzles,
        reader.notes.iter().map(ToString::to_string).collect(),
    ))
}
