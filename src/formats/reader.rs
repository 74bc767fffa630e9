//! The records of some inputs, a few at a time and in constant memory.

use super::error::Fault;
use super::input::{Sources, unreadable};
use super::lines::{Lines, Obstacle};
use super::parse::Parser;
use super::{Notation, ReadError, ReadOptions};
use crate::puzzle::{BoxShape, Puzzle, Sudoku};

/// A puzzle, and how and where it was written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Record {
    pub puzzle: Puzzle,
    pub notation: Notation,
    /// An index into the [`Sources`].
    pub(super) source: usize,
    pub(super) line: u64,
    pub(super) label: Option<Box<Label>>,
}

/// What the input calls a puzzle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Label {
    /// Beside the puzzle, so surely its own.
    Id(String),
    /// Above the puzzle, so perhaps the heading of a list.
    Title(String),
}

/// A record, a bad record, or a fault of a whole input.
pub(crate) type Entry = Result<Record, ReadError>;

/// Where a parser puts what it finds.
pub(super) struct Sink<'a> {
    pub entries: &'a mut Vec<Entry>,
    pub source: usize,
    pub name: &'a str,
}

impl Sink<'_> {
    pub fn puzzle(&mut self, puzzle: Puzzle, notation: Notation, line: u64, label: Option<Label>) {
        let (source, label) = (self.source, label.map(Box::new));
        self.entries.push(Ok(Record {
            puzzle,
            notation,
            source,
            line,
            label,
        }));
    }

    /// A plain 9×9. Unlike `push`, `extend` builds the record in its place, which saves a quarter
    /// of the time that its line takes.
    #[inline(always)]
    pub fn plain(&mut self, shape: BoxShape, digits: &[u8; 81], line: u64) {
        let source = self.source;
        self.entries.extend(std::iter::once_with(|| {
            Ok(Record {
                puzzle: Sudoku::of_side_nine(shape, *digits).into(),
                notation: Notation::Numbers,
                source,
                line,
                label: None,
            })
        }));
    }

    pub fn fault(&mut self, fault: Fault) {
        let error = ReadError::of_record(self.name, fault);
        self.entries.push(Err(error));
    }
}

/// Reads its sources one after another.
pub(crate) struct Reader<'a> {
    sources: &'a Sources,
    options: &'a ReadOptions,
    keeps_labels: bool,
    /// The source that is open, or else the next to be opened.
    source: usize,
    open: Option<Open<'a>>,
}

impl<'a> Reader<'a> {
    pub fn new(sources: &'a Sources, options: &'a ReadOptions) -> Self {
        Self {
            sources,
            options,
            keeps_labels: false,
            source: 0,
            open: None,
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
            let goes_on = match &mut self.open {
                Some(open) => open.read(self.source, entries, wanted),
                None => match input.open() {
                    Ok(bytes) => {
                        self.open = Some(Open {
                            name: input.name(),
                            may_wait: input.may_wait(),
                            lines: Lines::new(bytes),
                            parser: Parser::new(self.options, self.keeps_labels),
                            gave_any: false,
                        });
                        true
                    }
                    Err(error) => {
                        entries.push(Err(unreadable(input.name(), &error)));
                        false
                    }
                },
            };
            if !goes_on {
                self.open = None;
                self.source += 1;
            }
        }
        true
    }
}

/// The source being read.
struct Open<'a> {
    name: String,
    may_wait: bool,
    lines: Lines<'a>,
    parser: Parser<'a>,
    gave_any: bool,
}

impl Open<'_> {
    /// Takes the lines at hand, or waits for more if they hold no entry. False at the end.
    fn read(&mut self, source: usize, entries: &mut Vec<Entry>, wanted: usize) -> bool {
        let name = &self.name;
        let sink = &mut Sink {
            entries,
            source,
            name,
        };
        while sink.entries.len() < wanted {
            let Some((number, line)) = self.lines.take() else {
                if self.may_wait {
                    self.parser.pause(sink);
                }
                break;
            };
            self.parser.line(number, line, sink);
            let most = wanted.saturating_sub(sink.entries.len());
            self.parser.take_plain_lines(&mut self.lines, sink, most);
        }
        if !sink.entries.is_empty() {
            self.gave_any = true;
            return true;
        }
        let error = match self.lines.fill() {
            Ok(true) => return true,
            Err(Obstacle::LongLine(number)) => {
                self.parser.finish(sink);
                let message = "this line is longer than the limit of 1 MiB; \
                               put each puzzle on a line of its own";
                sink.fault(Fault::new(number, 1, message));
                self.gave_any = true;
                return true;
            }
            Ok(false) => None,
            Err(Obstacle::Io(error)) => Some(unreadable(name, &error)),
            Err(Obstacle::Binary) => Some(ReadError::of_input(
                name,
                "expected text, found binary data; unpack an archive, or save a workbook as CSV",
            )),
        };
        self.parser.finish(sink);
        entries.extend(error.map(Err));
        if entries.is_empty() && !self.gave_any {
            let message = "no puzzle found; expected a puzzle on each line, such as 81 digits \
                           with . for a blank, or the rows of a grid";
            entries.push(Err(ReadError::of_input(name, message)));
        }
        false
    }
}
