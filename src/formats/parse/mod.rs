//! From lines to records. Each line is classed by its content and by what came before it, so
//! forms can be mixed in one input and none needs a flag or a file extension.

mod art;
mod brackets;
mod cells;
mod classify;
mod digits;
mod fields;
mod found;
mod grids;
mod json;
mod line;
mod looks;
mod measures;
mod order;
pub(super) mod output;
mod quick;
mod records;
mod row;
mod sequel;
mod sheet;
mod square;
mod table;
mod variants;

use self::brackets::Brackets;
use self::cells::{Cell, Spacing, single};
use self::digits::Decoder;
use self::found::Found;
use self::line::{Line, Span, count, is_letter};
use self::measures::{USUAL_SIDE, has_row_of_fields};
use self::order::Flow;
use self::quick::Quick;
use self::records::Records;
use self::row::GridRow;
use self::sequel::Sequel;
use self::table::Header;
use self::variants::Typed;
use super::lines::Lines;
use super::options::ReadOptions;
use super::record::Sink;
use crate::puzzle::{BoxShape, MAX_SIDE};

pub(super) use self::classify::looks_typed;

/// One dash begins a row and one its cell. More are blanks.
const MAX_BULLETS: usize = 2;
/// Longer text in brackets may be a lettered puzzle.
const LONGEST_SECTION: usize = 40;
/// How the names begin of the sections in which a saved game keeps what is not its puzzle.
const PROGRESS_SECTIONS: [&str; 7] = [
    "state",
    "solution",
    "pencil",
    "candidate",
    "colo",
    "option",
    "undo",
];

/// A form that takes the lines to come for itself.
enum Mode {
    Free,
    Brackets(Brackets),
    /// A YAML list with a cell on each line.
    Bullets(Vec<Cell>),
    Order(Flow),
    Variant {
        typed: Typed,
        opening: Line,
    },
    /// A section that holds a game's progress and no puzzle.
    Section,
    /// After a fault that leaves no telling where a record begins.
    Lost,
}

pub(super) struct Parser<'a> {
    records: Records<'a>,
    sequel: Sequel,
    mode: Mode,
    table: Option<Header>,
    /// The last line that was empty or a rule.
    last_gap: u64,
    /// The line just taken, if it was a title or a comment.
    text: Option<Line>,
    keeps_labels: bool,
    quick: Option<Quick>,
    quick_shape: BoxShape,
}

impl<'a> Parser<'a> {
    pub fn new(options: &'a ReadOptions, keeps_labels: bool, file_name: &str) -> Self {
        Self {
            records: Records::new(Decoder::new(options)),
            sequel: Sequel::new(file_name),
            mode: Mode::Free,
            table: None,
            last_gap: 0,
            text: None,
            keeps_labels,
            quick: None,
            quick_shape: options.box_shape.unwrap_or(BoxShape::CLASSIC),
        }
    }

    /// Takes the lines at hand, until the sink has about `wanted` entries.
    pub fn read(&mut self, lines: &mut Lines, sink: &mut Sink, wanted: usize) {
        while sink.entries.len() < wanted {
            let before = sink.entries.len();
            let other = match self.quick {
                Some(quick) => quick.take(lines, self.quick_shape, sink, wanted),
                None => lines.take().map(|(number, bytes)| Line::new(number, bytes)),
            };
            if let [.., Ok(last)] = &sink.entries[before..] {
                self.records.total += (sink.entries.len() - before) as u64;
                self.sequel.last = Some(last.puzzle.clone());
            }
            match other {
                Some(line) => self.line(line, sink),
                None => break,
            }
        }
    }

    /// Gives what is whole so far, before a wait for more input.
    pub fn pause(&mut self, sink: &mut Sink) {
        if matches!(&self.mode, Mode::Variant { typed, .. } if typed.is_one_line()) {
            self.end_mode();
        }
        if matches!(self.mode, Mode::Free) {
            self.records.pause();
            self.deliver(sink);
            if !self.records.has_rows() {
                self.sequel.pause(sink);
            }
        }
    }

    /// Gives what is left, at the end of the input or of a stretch that can be read.
    pub fn finish(&mut self, sink: &mut Sink) {
        if let Some(line) = self.table.as_mut().and_then(Header::take_unfinished) {
            self.free_line(&line);
        }
        self.end_mode();
        self.records.settle(None);
        self.deliver(sink);
        self.records.finish(self.sequel.absorbed);
        self.deliver(sink);
        if self.records.decoder.kinds.is_some() {
            self.sequel.last = None;
        }
        self.sequel.finish(sink);
    }

    fn line(&mut self, line: Line, sink: &mut Sink) {
        if !matches!(self.mode, Mode::Lost) {
            self.take(line);
            self.deliver(sink);
        }
    }

    fn deliver(&mut self, sink: &mut Sink) {
        for outcome in self.records.take_ready() {
            self.sequel.push(outcome, sink);
        }
        if let Some(line) = self.text.take() {
            self.sequel
                .notice(line.number, &line.text(line.all()), sink);
        }
        let records = &self.records;
        let is_steady = matches!(self.mode, Mode::Free)
            && records.is_idle()
            && self.sequel.is_idle()
            && self
                .sequel
                .last
                .as_ref()
                .is_some_and(|last| last.as_sudoku().is_some())
            && records.last_was_open
            && records.habit.side == Some(USUAL_SIDE)
            && self.quick_shape.side() == USUAL_SIDE
            && records
                .decoder
                .options
                .alphabet
                .as_ref()
                .is_none_or(|alphabet| alphabet.symbols().len() != USUAL_SIDE);
        self.quick = match &self.table {
            _ if !is_steady => None,
            Some(table) => table.quick().filter(|_| !self.keeps_labels),
            None if self.keeps_labels => Some(Quick::Alone),
            None => Some(Quick::AmongFields {
                has_solutions: records.habit.has_solutions,
            }),
        };
    }

    fn take(&mut self, mut line: Line) {
        if let Some(start) = self.table.as_mut().and_then(Header::take_unfinished) {
            // A quote left open by mistake must not swallow the rows below.
            let decoder = &self.records.decoder;
            let has_puzzle =
                |line: &Line| !fields::candidates(line, &fields::tokens(line), decoder).is_empty();
            let closes = count(&line.plain, |byte| byte == b'"') % 2 == 1;
            if has_puzzle(&line) && (!closes || has_puzzle(&start)) {
                self.free_line(&start);
            } else {
                line = start.joined(&line);
            }
        }
        let is_row = |table: &Header| table.is_marked_row(&line, &self.records.decoder);
        if looks::like_comment(line.trimmed())
            && !is_commented_header(&line)
            && !self.table.as_ref().is_some_and(is_row)
        {
            self.text = Some(line);
            return;
        }
        if self.continue_mode(&line) {
            return;
        }
        self.end_mode();
        line.drop_bullet();
        let line = match &mut self.table {
            Some(table) => table.keep_if_unfinished(line),
            None => Some(line),
        };
        if let Some(line) = line {
            self.free_line(&line);
        }
    }

    /// Offers a line to the form that is open. False if that form has ended before it.
    fn continue_mode(&mut self, line: &Line) -> bool {
        match &mut self.mode {
            Mode::Free => false,
            Mode::Lost => true,
            Mode::Section => section(line).is_none(),
            Mode::Variant { typed, .. } => typed.take(&line.text(line.all()), line.number),
            Mode::Brackets(brackets) if brackets.is_code(line) => {
                self.mode = Mode::Free;
                false
            }
            Mode::Brackets(_) => {
                self.read_brackets(line, 0);
                true
            }
            Mode::Bullets(cells) => bullet(line)
                .filter(|&(dashes, _)| dashes == 1 && cells.len() <= MAX_SIDE * MAX_SIDE)
                .map(|(_, cell)| cells.push(cell))
                .is_some(),
            Mode::Order(flow) => {
                let is_taken = flow.take(line);
                self.end_flow_if_full();
                is_taken
            }
        }
    }

    fn end_flow_if_full(&mut self) {
        if matches!(&self.mode, Mode::Order(flow) if !flow.wants_more()) {
            self.end_mode();
        }
    }

    fn end_mode(&mut self) {
        match std::mem::replace(&mut self.mode, Mode::Free) {
            Mode::Free | Mode::Section => {}
            Mode::Lost => self.mode = Mode::Lost,
            Mode::Brackets(mut brackets) => brackets.finish(&mut self.records),
            Mode::Bullets(cells) => self.records.add_row(GridRow::new(cells, Spacing::Spaced)),
            Mode::Order(flow) => {
                let outcome = flow.finish(&mut self.records.decoder);
                self.records.add_block(outcome);
            }
            Mode::Variant { typed, opening } => match typed.finish() {
                Some(puzzle) => self
                    .records
                    .add_block(puzzle.map(|puzzle| Found::new(puzzle, opening.number))),
                None => self.records.add_title(Some(opening.text(opening.all()))),
            },
        }
    }

    fn read_brackets(&mut self, line: &Line, start: usize) {
        let mut brackets = match std::mem::replace(&mut self.mode, Mode::Free) {
            Mode::Brackets(brackets) => brackets,
            _ => Brackets::default(),
        };
        if let Err(fault) = brackets.read(line, start, &mut self.records) {
            self.records.discard_rows();
            self.records.refuse(fault);
            // A line that began its own value leaves the next to do the same.
            if brackets.spans_lines(line) {
                self.mode = Mode::Lost;
            }
        } else if brackets.is_open() {
            self.mode = Mode::Brackets(brackets);
        }
    }

    /// Classes a line that no open form has claimed.
    fn free_line(&mut self, line: &Line) {
        let text = line.trimmed();
        let is_empty = text.is_empty() && !has_row_of_fields(&line.plain, |byte| byte == b'\t');
        if is_empty || looks::like_rule(text) {
            self.last_gap = line.number;
            self.records.add_gap();
        } else if let Some(start) = brackets::start(line) {
            self.read_brackets(line, start);
        } else if let Some((_, cell)) = bullet(line) {
            self.mode = Mode::Bullets(vec![cell]);
        } else if let Some(name) = section(line) {
            self.open_section(line.text(name));
            self.text = Some(line.clone());
        } else if let Some(typed) = Typed::open(&line.text(line.all()), line.number) {
            self.records.settle(None);
            let opening = line.clone();
            self.mode = Mode::Variant { typed, opening };
        } else if let Some(flow) = Flow::open(&self.records.heading, line) {
            self.mode = Mode::Order(flow);
            self.end_flow_if_full();
        } else {
            let follows_gap = self.last_gap + 1 == line.number;
            if !classify::read(line, follows_gap, &mut self.table, &mut self.records) {
                self.text = Some(line.clone());
            }
        }
    }

    fn open_section(&mut self, name: String) {
        let lower = name.to_lowercase();
        if PROGRESS_SECTIONS
            .iter()
            .any(|start| lower.starts_with(start))
        {
            self.records.add_title(None);
            self.mode = Mode::Section;
        } else {
            self.records.add_title(Some(name));
        }
    }
}

/// Such as `#,puzzle,solution`, whose first column holds numbers.
fn is_commented_header(line: &Line) -> bool {
    matches!(line.trimmed(), [b'#', b',' | b';' | b'\t', ..]) && Header::from_header(line).is_some()
}

/// The dashes and the cell of a line such as `- - 5`, with which YAML begins a row.
fn bullet(line: &Line) -> Option<(usize, Cell)> {
    line.trimmed().starts_with(b"- ").then_some(())?;
    let tokens = line.tokens(line.all(), |byte| byte == b' ');
    let (cell, dashes) = tokens.split_last()?;
    let (cell, text) = (line.bare(cell.clone()), line.bytes(cell));
    let is_item = dashes.len() <= MAX_BULLETS && dashes.iter().all(|dash| line.bytes(dash) == b"-");
    let is_cell = single(line.bytes(&cell)).is_some() && text != b"-";
    (is_item && is_cell).then(|| (dashes.len(), Cell::of_token(line, &cell)))
}

/// The name in a line such as `[Puzzle]`.
fn section(line: &Line) -> Option<Span> {
    let [b'[', first, name @ .., b']'] = line.trimmed() else {
        return None;
    };
    let is_name = is_letter(*first) && name.len() < LONGEST_SECTION && !name.contains(&b']');
    is_name.then(|| line.trim(line.all(), b" \t[]"))
}
