//! From lines to records. Each line is classed by its content and by what came before it, so
//! forms can be mixed in one input and none needs a flag or a file extension.

mod art;
mod cells;
mod classify;
mod digits;
mod fields;
mod grids;
mod json;
mod line;
mod looks;
mod order;
pub(super) mod output;
mod quick;
mod records;
mod row;
mod sheet;
mod square;
mod table;
mod variants;

use self::digits::Found;
use self::json::Json;
use self::line::{Line, Span, count, is_letter};
use self::order::Flow;
use self::quick::Quick;
use self::records::Records;
use self::table::Table;
use self::variants::Typed;
use super::ReadOptions;
use super::lines::Lines;
use super::reader::Sink;
use crate::puzzle::BoxShape;

pub(super) use self::classify::looks_typed;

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
    Json(Json),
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
    mode: Mode,
    table: Option<Table>,
    /// The last line that was empty or a rule.
    last_gap: u64,
    keeps_labels: bool,
    quick: Option<Quick>,
    quick_shape: BoxShape,
}

impl<'a> Parser<'a> {
    pub fn new(options: &'a ReadOptions, keeps_labels: bool) -> Self {
        Self {
            records: Records::new(options),
            mode: Mode::Free,
            table: None,
            last_gap: 0,
            keeps_labels,
            quick: None,
            quick_shape: options.box_shape.unwrap_or(BoxShape::CLASSIC),
        }
    }

    /// Takes up to `most` lines that are each a 9×9 and nothing else, without searching for
    /// their ends.
    #[inline(always)]
    pub fn take_plain_lines(&mut self, lines: &mut Lines, sink: &mut Sink, most: usize) {
        if matches!(self.quick, None | Some(Quick::Column { .. })) {
            return;
        }
        let (mut digits, shape) = ([0; 81], self.quick_shape);
        let taken = lines.take_alike(most, |number, text| {
            let is_plain = quick::read_plain(text, &mut digits);
            if is_plain {
                sink.plain(shape, &digits, number);
            }
            is_plain
        });
        self.records.total += taken as u64;
    }

    #[inline(always)]
    pub fn line(&mut self, number: u64, bytes: &[u8], sink: &mut Sink) {
        let mut digits = [0; 81];
        if self
            .quick
            .is_some_and(|quick| quick.read(bytes, &mut digits))
        {
            self.records.total += 1;
            sink.plain(self.quick_shape, &digits, number);
        } else {
            self.any_line(number, bytes, sink);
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
        }
    }

    /// Gives what is left, at the end of the input or of a stretch that can be read.
    pub fn finish(&mut self, sink: &mut Sink) {
        if let Some(line) = self.table.as_mut().and_then(Table::take_unfinished) {
            self.free_line(&line);
        }
        self.end_mode();
        self.records.finish();
        self.deliver(sink);
    }

    fn any_line(&mut self, number: u64, bytes: &[u8], sink: &mut Sink) {
        if !matches!(self.mode, Mode::Lost) {
            self.take(Line::new(number, bytes));
            self.deliver(sink);
        }
    }

    fn deliver(&mut self, sink: &mut Sink) {
        let holds = matches!(&self.mode, Mode::Json(json) if json.may_name_last(&self.records));
        self.records.deliver(sink, usize::from(holds));
        let records = &self.records;
        let is_steady = matches!(self.mode, Mode::Free)
            && records.is_idle()
            && records.last_was_open
            && records.habit.side == Some(9)
            && self.quick_shape.side() == 9
            && records
                .decoder
                .options
                .alphabet
                .as_ref()
                .is_none_or(|alphabet| alphabet.symbols().len() != 9);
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
        if let Some(start) = self.table.as_mut().and_then(Table::take_unfinished) {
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
        let is_row = |table: &Table| table.is_marked_row(&line, &self.records.decoder);
        if looks::like_comment(line.trimmed())
            && !is_commented_header(&line)
            && !self.table.as_ref().is_some_and(is_row)
        {
            return;
        }
        if self.continue_mode(&line) {
            return;
        }
        self.end_mode();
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
            Mode::Json(_) => {
                self.read_json(line, 0);
                true
            }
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
            Mode::Json(mut json) => json.finish(&mut self.records),
            Mode::Order(flow) => {
                let outcome = flow.finish(&mut self.records.decoder);
                self.records.add_block(outcome);
            }
            Mode::Variant { typed, opening } => match typed.finish() {
                Some(puzzle) => self
                    .records
                    .add_block(puzzle.map(|puzzle| Found::variant(puzzle, opening.number))),
                None => self.records.add_title(Some(opening.text(opening.all()))),
            },
        }
    }

    fn read_json(&mut self, line: &Line, start: usize) {
        let mut json = match std::mem::replace(&mut self.mode, Mode::Free) {
            Mode::Json(json) => json,
            _ => Json::default(),
        };
        if let Err(fault) = json.read(line, start, &mut self.records) {
            self.records.discard_rows();
            self.records.refuse(fault);
            // A line that began its own value leaves the next to do the same.
            if json.spans_lines(line) {
                self.mode = Mode::Lost;
            }
        } else if json.is_open() {
            self.mode = Mode::Json(json);
        }
    }

    /// Classes a line that no open form has claimed.
    fn free_line(&mut self, line: &Line) {
        let text = line.trimmed();
        let is_empty = text.is_empty() && count(&line.plain, |byte| byte == b'\t') < 3;
        if is_empty || looks::like_rule(text) {
            self.last_gap = line.number;
            self.records.add_gap();
        } else if let Some(start) = json::start(line) {
            self.read_json(line, start);
        } else if let Some(name) = section(line) {
            self.open_section(line.text(name));
        } else if let Some(typed) = Typed::open(&line.text(line.all()), line.number) {
            self.records.settle(None);
            let opening = line.clone();
            self.mode = Mode::Variant { typed, opening };
        } else if let Some(flow) = Flow::open(&self.records.heading, line) {
            self.mode = Mode::Order(flow);
            self.end_flow_if_full();
        } else {
            let follows_gap = self.last_gap + 1 == line.number;
            classify::read(line, follows_gap, &mut self.table, &mut self.records);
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
    matches!(line.trimmed(), [b'#', b',' | b';' | b'\t', ..]) && Table::from_header(line).is_some()
}

/// The name in a line such as `[Puzzle]`.
fn section(line: &Line) -> Option<Span> {
    let [b'[', first, name @ .., b']'] = line.trimmed() else {
        return None;
    };
    let is_name = is_letter(*first) && name.len() < 40 && !name.contains(&b']');
    is_name.then(|| line.trim(line.all(), b" \t[]"))
}
