//! What a command says about one puzzle of a stream.

use std::fmt::Display;
use std::io::{self, Write};

use super::{Status, note};
use crate::formats::{Layout, ReadError, Record, Sources, write_grid};
use crate::puzzle::Grid;

/// What some consecutive records have to print.
pub(super) struct Printout {
    text: Vec<u8>,
    /// Messages for standard error, each with the length of the text that comes before it.
    notes: Vec<(usize, String)>,
    pub status: Status,
}

impl Printout {
    pub fn new() -> Self {
        Self {
            text: Vec::new(),
            notes: Vec::new(),
            status: Status::Done,
        }
    }

    /// Reports a bad record, or a bad input, which has no place of its own among the answers.
    pub fn refuse(&mut self, error: &ReadError) {
        self.notes
            .push((self.text.len(), format!("error: {error}")));
        if error.position().is_some() {
            self.text.extend(b"invalid\n");
        }
        self.status = Status::Failed;
    }

    /// About how many bytes of memory it holds.
    pub fn weight(&self) -> usize {
        let notes = self.notes.iter().map(|(_, note)| note.len());
        size_of::<Self>() + self.text.capacity() + notes.sum::<usize>()
    }

    pub fn print(&self) -> io::Result<()> {
        let (mut stdout, mut printed) = (io::stdout().lock(), 0);
        for (before, message) in &self.notes {
            stdout.write_all(&self.text[printed..*before])?;
            printed = *before;
            note(message);
        }
        stdout.write_all(&self.text[printed..])?;
        stdout.flush()
    }
}

/// Takes the answer to one record.
pub(super) struct Answer<'a> {
    pub(super) printout: &'a mut Printout,
    pub(super) sources: &'a Sources,
    pub(super) record: &'a Record,
    /// Whether this is the input's only puzzle and the answer goes to a terminal.
    pub is_alone_on_terminal: bool,
}

impl Answer<'_> {
    /// Prints a line of text.
    pub fn line(&mut self, line: impl Display) {
        writeln!(self.printout.text, "{line}").expect("memory takes any write");
    }

    /// Prints a count, with a `+` if there may be more.
    #[inline]
    pub fn count(&mut self, count: u64, may_be_more: bool) {
        // Formatting would show beside the solving of an easy puzzle.
        match (count, may_be_more) {
            (0..=9, false) => self.printout.text.extend([b'0' + count as u8, b'\n']),
            (_, false) => self.line(count),
            (_, true) => self.line(format_args!("{count}+")),
        }
    }

    /// Prints a grid in the notation of the puzzle.
    pub fn grid(&mut self, grid: &Grid, layout: Layout) {
        let (boxes, notation) = (self.record.puzzle.box_shape(), &self.record.notation);
        if let Err(error) = write_grid(&mut self.printout.text, grid, boxes, notation, layout) {
            self.invalid(error);
        }
    }

    /// Prints what has piled up of a long answer. Only a stream on one thread may call this, since
    /// only there is every answer next in order.
    pub fn spill(&mut self) -> io::Result<()> {
        if self.printout.text.len() >= 1 << 16 {
            self.printout.print()?;
            self.printout.text.clear();
            self.printout.notes.clear();
        }
        Ok(())
    }

    /// Prints `none`, with a warning if two givens clash.
    pub fn none(&mut self) {
        self.warn_of_clash();
        self.line("none");
    }

    /// Prints `unsolved` and makes the exit status at least 1.
    pub fn unsolved(&mut self) {
        self.line("unsolved");
        self.printout.status = self.printout.status.max(Status::Unsolved);
    }

    /// Prints `invalid` for a puzzle that the command cannot take, and makes the exit status 2.
    pub fn invalid(&mut self, reason: impl Display) {
        self.note("error", reason);
        self.line("invalid");
        self.printout.status = Status::Failed;
    }

    /// Writes to standard error, after the file and line of the puzzle.
    pub fn warn(&mut self, message: impl Display) {
        self.note("warning", message);
    }

    /// Names two givens that clash, if any do. Only a puzzle with no solution is worth the search.
    pub fn warn_of_clash(&mut self) {
        if let Some(flaw) = self.record.puzzle.flaw() {
            self.warn(flaw);
        }
    }

    /// Writes to standard error, after a word for the kind of message and the puzzle's place.
    pub fn note(&mut self, kind: &str, message: impl Display) {
        let place = self.sources.locate(self.record);
        let note = format!("{kind}: {place}: {message}");
        self.printout.notes.push((self.printout.text.len(), note));
    }
}
