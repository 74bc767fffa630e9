//! The records of some inputs, a few at a time and in constant memory.

use super::ReadOptions;
use super::error::ReadError;
use super::input::{Sources, unreadable};
use super::read::Parser;
use super::record::{Entry, Note, Sink};

/// The errors shown of an input that has no puzzle. They have one cause, which more would bury.
const ERRORS_SHOWN: usize = 3;
/// The others are kept in case a puzzle comes after all. At this many the input is given up.
const ERRORS_KEPT: usize = 10_000;

pub(super) const ADVICE: &str = "if this input holds a variant, name the kind of a bare grid with \
    --kind (diagonal, hyper, jigsaw or takuzu), or type the puzzle in the plain form, such as\n  \
    calcudoku 3; 1-: r1c1 r1c2; 3/: r1c3 r2c3; 6x: r2c1 r3c1; 6+: r2c2 r3c2 r3c3";

/// Reads its sources one after another.
pub(crate) struct Reader<'a> {
    sources: &'a Sources,
    options: &'a ReadOptions,
    keeps_labels: bool,
    /// The source that is open, or else the next to be opened.
    source: usize,
    open: Option<Open<'a>>,
    pub notes: Vec<Note>,
}

/// The source being read.
struct Open<'a> {
    parser: Parser<'a>,
    may_wait: bool,
    /// Every entry so far, until one is a puzzle.
    errors: Option<Vec<Entry>>,
}

impl<'a> Reader<'a> {
    pub fn new(sources: &'a Sources, options: &'a ReadOptions) -> Self {
        Self {
            sources,
            options,
            keeps_labels: false,
            source: 0,
            open: None,
            notes: Vec::new(),
        }
    }

    /// Also gathers ids and titles, which would cost more than solving an easy puzzle.
    pub(super) fn keeping_labels(mut self) -> Self {
        self.keeps_labels = true;
        self
    }

    /// Fills the empty `entries` with about `wanted` entries, or with fewer rather than wait for
    /// the input. False, with none, at the end.
    pub fn read(&mut self, entries: &mut Vec<Entry>, wanted: usize) -> bool {
        while entries.is_empty() {
            let Some(input) = self.sources.0.get(self.source) else {
                return false;
            };
            let name = &input.name();
            if self.open.is_none() {
                match input.open() {
                    Ok(bytes) => {
                        let file = input.file_name();
                        self.open = Some(Open {
                            parser: Parser::new(bytes, &file, self.options, self.keeps_labels),
                            may_wait: input.may_wait(),
                            errors: Some(Vec::new()),
                        });
                    }
                    Err(error) => entries.push(Err(unreadable(name, &error))),
                }
            }
            let sink = &mut Sink {
                entries,
                notes: &mut self.notes,
                source: self.source,
                name,
            };
            if !self
                .open
                .as_mut()
                .is_some_and(|open| open.read(sink, wanted))
            {
                self.open = None;
                self.source += 1;
            }
        }
        true
    }
}

impl Open<'_> {
    /// Adds some entries to the empty sink, or none. False at the end.
    fn read(&mut self, sink: &mut Sink, wanted: usize) -> bool {
        let goes_on = self.parser.read(sink, wanted, self.may_wait);
        let Some(errors) = &mut self.errors else {
            return goes_on;
        };
        let shown = errors.len().min(ERRORS_SHOWN);
        // What ended the input comes last, and is the likely cause of the rest.
        let cause = sink
            .entries
            .pop_if(|last| last.as_ref().is_err_and(|error| error.position().is_none()));
        let has_puzzle = sink.entries.iter().any(Result::is_ok);
        errors.append(sink.entries);
        if has_puzzle {
            sink.entries.extend(errors.drain(shown..).chain(cause));
            self.errors = None;
            return goes_on;
        }
        sink.entries
            .extend(errors.iter().take(ERRORS_SHOWN).skip(shown).cloned());
        if cause.is_some() || goes_on && errors.len() < ERRORS_KEPT {
            sink.entries.extend(cause);
            return goes_on;
        } else if errors.is_empty() {
            let message = "no puzzle found; expected a puzzle on each line, such as 81 digits \
                           with . for a blank, or the rows of a grid";
            sink.entries
                .push(Err(ReadError::of_input(sink.name, message)));
        } else if errors.len() > ERRORS_SHOWN {
            let message =
                "no puzzle could be read from this input, and only its first errors are shown";
            sink.note("note", None, message);
        }
        sink.note("note", None, ADVICE);
        false
    }
}
