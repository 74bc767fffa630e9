//! What a command says about one puzzle of a stream.

use std::fmt::Display;
use std::io::{self, Write};

use super::{Status, note};
use crate::formats::{Input, Layout, ReadError, Record, write_grid};
use crate::puzzle::Grid;

/// What some consecutive records have to print.
#[derive(Default)]
pub(super) struct Printout {
    text: Vec<u8>,
    /// Messages for standard error, each with the length of the text that comes before it.
    notes: Vec<(usize, String)>,
    /// The worst of their failures.
    pub status: Option<Status>,
}

impl Printout {
    /// Reports a bad record, or a bad input, which has no place of its own among the answers.
    pub fn refuse(&mut self, error: &ReadError) {
        let note = format!("error: {error}");
        self.notes.push((self.text.len(), note));
        if error.position().is_some() {
            self.text.extend(b"invalid\n");
        }
        self.status = Some(Status::Failed);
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
    pub printout: &'a mut Printout,
    pub file: &'a Input,
    pub record: &'a Record,
    /// Whether this is the input's only puzzle and the answer goes to a terminal.
    pub is_alone_on_terminal: bool,
}

impl Answer<'_> {
    /// Prints a line of text.
    pub fn line(&mut self, line: impl Display) {
        writeln!(self.printout.text, "{line}").expect("memory takes any write");
    }

    /// Prints a count. Formatting would show beside the solving of an easy puzzle.
    #[inline]
    pub fn count(&mut self, count: u64) {
        match count {
            0 => self.none("0"),
            1..=9 => self.printout.text.extend([b'0' + count as u8, b'\n']),
            _ => self.line(count),
        }
    }

    /// Prints a grid in the notation of the puzzle. By default it is drawn only for a person to read.
    pub fn grid(&mut self, grid: &Grid, layout: Option<Layout>) {
        let drawn = self.is_alone_on_terminal.then_some(Layout::Grid);
        let layout = layout.or(drawn).unwrap_or(Layout::Line);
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

    /// Prints `unsolved` with a warning, and makes the exit status at least 1.
    pub fn unsolved(&mut self, reason: impl Display) {
        self.note("warning", reason);
        self.line("unsolved");
        self.printout.status = self.printout.status.max(Some(Status::Unsolved));
    }

    /// Prints `invalid` for a puzzle that the command cannot take, and makes the exit status 2.
    pub fn invalid(&mut self, reason: impl Display) {
        self.note("error", reason);
        self.line("invalid");
        self.printout.status = Some(Status::Failed);
    }

    /// Prints that there is no solution, with a warning if the cause is plain, as when two givens clash.
    pub fn none(&mut self, line: &str) {
        if let Some(flaw) = self.record.puzzle.flaw() {
            self.note("warning", flaw);
        }
        self.line(line);
    }

    /// Writes to standard error, after a word for the kind of message and the puzzle's place.
    pub fn note(&mut self, kind: &str, message: impl Display) {
        let (file, line) = (self.file.name(), self.record.line);
        let note = format!("{kind}: {file}:{line}: {message}");
        self.printout.notes.push((self.printout.text.len(), note));
    }
}
