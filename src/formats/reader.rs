//! The records of some inputs, a few at a time and in constant memory.

use super::error::{Fault, ReadError};
use super::input::{Sources, unreadable};
use super::lines::{Lines, Obstacle};
use super::options::ReadOptions;
use super::parse::Parser;
use super::record::{Entry, Notes, Sink};

/// The errors shown of an input that has no puzzle. They have one cause, which more would bury.
const ERRORS_SHOWN: usize = 3;
/// The others are kept in case a puzzle comes after all. At this many the input is given up.
const ERRORS_KEPT: usize = 10_000;

const ADVICE: &str = "no puzzle could be read from this input, and only its first errors are shown. \
    If it holds a variant: the bench takes diagonal, hyper, jigsaw, killer, calcudoku (KenKen) and \
    takuzu. Name the kind of a bare grid with --kind, or type the puzzle in the plain form, such as\n  \
    calcudoku 3; 1-: r1c1 r1c2; 3/: r1c3 r2c3; 6x: r2c1 r3c1; 6+: r2c2 r3c2 r3c3";

/// Reads its sources one after another.
pub(crate) struct Reader<'a> {
    sources: &'a Sources,
    options: &'a ReadOptions,
    keeps_labels: bool,
    /// The source that is open, or else the next to be opened.
    source: usize,
    open: Option<Open<'a>>,
    pub notes: Notes,
}

impl<'a> Reader<'a> {
    pub fn new(sources: &'a Sources, options: &'a ReadOptions) -> Self {
        Self {
            sources,
            options,
            keeps_labels: false,
            source: 0,
            open: None,
            notes: Notes::default(),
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
            let name = input.name();
            let open = self.open.get_or_insert_with(|| Open {
                may_wait: input.may_wait(),
                lines: Lines::new(input.open()),
                parser: Parser::new(self.options, self.keeps_labels, &input.file_name()),
                errors: Some(Vec::new()),
            });
            let (notes, source, name) = (&mut self.notes, self.source, &name);
            if !open.read(
                &mut Sink {
                    entries,
                    notes,
                    source,
                    name,
                },
                wanted,
            ) {
                self.open = None;
                self.source += 1;
            }
        }
        true
    }

    /// The error, with advice if its input turns out to hold no puzzle at all.
    pub(super) fn explain(mut self, error: ReadError) -> ReadError {
        let (source, mut entries) = (self.source, Vec::new());
        let is_undecided = |reader: &Self| {
            reader
                .open
                .as_ref()
                .is_some_and(|open| open.errors.is_some())
        };
        while self.source == source && is_undecided(&self) && self.read(&mut entries, 1) {
            entries.clear();
        }
        match self.notes.lines().any(|line| line.ends_with(ADVICE)) {
            true => error.with_advice(ADVICE),
            false => error,
        }
    }
}

/// The source being read.
struct Open<'a> {
    may_wait: bool,
    lines: Lines<'a>,
    parser: Parser<'a>,
    /// Every entry so far, until one is a puzzle.
    errors: Option<Vec<Entry>>,
}

impl Open<'_> {
    /// Adds some entries to the empty sink, or none. False at the end.
    fn read(&mut self, sink: &mut Sink, wanted: usize) -> bool {
        let goes_on = self.parse(sink, wanted);
        if let Some(errors) = &mut self.errors {
            let shown = errors.len().min(ERRORS_SHOWN);
            let has_puzzle = sink.entries.iter().any(Result::is_ok);
            errors.append(sink.entries);
            let end = if has_puzzle {
                errors.len()
            } else {
                errors.len().min(ERRORS_SHOWN)
            };
            sink.entries.extend_from_slice(&errors[shown..end]);
            if has_puzzle {
                self.errors = None;
            } else if goes_on
                .as_ref()
                .is_ok_and(|&goes_on| !goes_on || errors.len() >= ERRORS_KEPT)
            {
                let message = "no puzzle found; expected a puzzle on each line, such as 81 digits \
                               with . for a blank, or the rows of a grid";
                sink.entries.extend(
                    errors
                        .is_empty()
                        .then(|| Err(ReadError::of_input(sink.name, message))),
                );
                if self.lines.has_given_any() {
                    sink.notes.add("note", sink.name, ADVICE);
                }
                return false;
            }
        }
        goes_on
            .map_err(|error| sink.entries.push(Err(error)))
            .unwrap_or(false)
    }

    /// Takes the lines at hand, or waits for more if they hold no entry. False at the end.
    fn parse(&mut self, sink: &mut Sink, wanted: usize) -> Result<bool, ReadError> {
        self.parser.read(&mut self.lines, sink, wanted);
        if self.may_wait && sink.entries.len() < wanted {
            self.parser.pause(sink);
        }
        if !sink.entries.is_empty() {
            return Ok(true);
        }
        let filled = self.lines.fill();
        if !matches!(filled, Ok(true)) {
            self.parser.finish(sink);
        }
        filled.or_else(|obstacle| match obstacle {
            Obstacle::LongLine(number) => {
                let message = "this line is longer than the limit of 1 MiB; \
                               put each puzzle on a line of its own";
                sink.fault(Fault::new(number, 1, message));
                Ok(true)
            }
            Obstacle::Io(error) => Err(unreadable(sink.name, &error)),
            Obstacle::Binary => Err(ReadError::of_input(
                sink.name,
                "expected text, found binary data; unpack an archive, or save a workbook as CSV",
            )),
        })
    }
}
