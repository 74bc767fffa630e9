//! From lines to records. Each line is classed by its content and by what came before it, so
//! forms can be mixed in one input and none needs a flag or a file extension.

mod art;
mod cells;
mod digits;
mod fields;
mod grids;
mod json;
mod line;
mod looks;
mod order;
mod quick;
mod records;
mod row;
mod sheet;
mod table;
mod variants;

use self::digits::Found;
use self::json::Json;
use self::line::{Line, Span, count, is_letter};
use self::order::Flow;
use self::quick::Quick;
use self::records::Records;
use self::row::Row;
use self::table::Table;
use self::variants::Typed;
use super::lines::is_control;
use super::reader::Sink;
use super::{Notation, ReadOptions};
use crate::puzzle::BoxShape;

/// A row of art is kept until its grid ends, so this bounds the memory that rows take.
const LONGEST_ART: usize = 4096;

/// Whether a command-line argument is meant as a puzzle, sound or damaged, and not as a path.
pub(super) fn looks_typed(text: &str) -> bool {
    let (line, options) = (Line::new(1, text.as_bytes()), ReadOptions::default());
    let decoder = Records::new(&options).decoder;
    let has_extension = text.rsplit_once('.').is_some_and(|(_, extension)| {
        (2..=4).contains(&extension.len())
            && extension.bytes().all(|byte| {
                byte.is_ascii_lowercase() && !cells::is_cell(byte) || extension == "txt"
            })
    });
    let is_cells = count(&line.plain, |byte| {
        cells::is_cell(byte) || b" ,;/|".contains(&byte)
    });
    text.contains('\n')
        || json::start(&line).is_some()
        || fields::read_variant(&line, line.all()).is_some()
        || (!has_extension && Typed::open(text, 1).is_some())
        || (!has_extension
            && ((text.len() >= 9 && 8 * is_cells >= 7 * line.plain.len())
                || !fields::candidates(&line, &fields::tokens(&line), &decoder).is_empty()))
}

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

    #[inline(always)]
    pub fn line(&mut self, number: u64, bytes: &[u8], sink: &mut Sink) {
        match self
            .quick
            .and_then(|quick| quick.read(bytes, self.quick_shape))
        {
            Some(sudoku) => {
                self.records.total += 1;
                sink.puzzle(sudoku.into(), Notation::Numbers, number, None);
            }
            None => self.any_line(number, bytes, sink),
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
            None => Some(Quick::AmongFields),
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
        if looks::like_comment(line.trimmed()) && !self.is_commented_header(&line) {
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

    /// `#,puzzle,solution`, whose first column holds numbers.
    fn is_commented_header(&self, line: &Line) -> bool {
        matches!(line.trimmed(), [b'#', b',' | b';' | b'\t', ..])
            && Table::from_header(line).is_some()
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
                order::numbers(line).is_some_and(|numbers| {
                    flow.take(line, &numbers);
                    true
                }) && {
                    self.end_flow_if_full();
                    true
                }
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
            return self.records.add_gap();
        }
        if let Some(start) = json::start(line) {
            return self.read_json(line, start);
        }
        if let Some(name) = section(line) {
            return self.open_section(line, name);
        }
        if let Some(typed) = Typed::open(&line.text(line.all()), line.number) {
            self.records.settle(None);
            let opening = line.clone();
            self.mode = Mode::Variant { typed, opening };
            return;
        }
        if !self.read_numbers(line) && !self.read_record(line) {
            self.read_text(line);
        }
    }

    fn open_section(&mut self, line: &Line, name: Span) {
        const PROGRESS: [&str; 7] = [
            "state",
            "solution",
            "pencil",
            "candidate",
            "colo",
            "option",
            "undo",
        ];
        let name = line.text(name);
        if PROGRESS
            .iter()
            .any(|start| name.to_lowercase().starts_with(start))
        {
            self.records.add_title(None);
            self.mode = Mode::Section;
        } else {
            self.records.add_title(Some(name));
        }
    }

    /// Takes a line that is a heading of one or two numbers, or that begins the order format.
    fn read_numbers(&mut self, line: &Line) -> bool {
        if self.table.as_ref().is_some_and(Table::is_confirmed) {
            return false;
        }
        if let Some(numbers) = order::numbers(line)
            && let Some(flow) = Flow::open(&self.records.heading, line, &numbers)
        {
            self.mode = Mode::Order(flow);
            self.end_flow_if_full();
            return true;
        }
        let tokens = line.tokens(line.all(), |byte| b" \t,;\"".contains(&byte));
        let number = |token: &Span| {
            let text = line.bytes(token);
            let text = text
                .strip_suffix(b".")
                .filter(|_| tokens.len() == 1)
                .unwrap_or(text);
            looks::integer(text).filter(|_| text.len() <= 3)
        };
        let numbers: Option<Vec<_>> = tokens.iter().map(number).collect();
        let is_in_sheet = count(&line.plain, cells::is_delimiter) >= 3;
        let is_heading = match numbers.as_deref() {
            Some([_]) => true,
            // `12 34` is a row, but `9 9` and `3 1` are headings.
            Some([first, second]) => {
                tokens[0].len() == 1
                    || (first == second
                        && *first >= 10
                        && tokens[0].len() == 2
                        && first % 11 != 0
                        && first % 10 != 0)
            }
            _ => false,
        };
        if is_heading && !is_in_sheet {
            for number in numbers.into_iter().flatten() {
                self.records.add_number(line.number, number);
            }
        }
        is_heading && !is_in_sheet
    }

    /// Takes a line that holds a puzzle or a row of one, sound or damaged.
    fn read_record(&mut self, line: &Line) -> bool {
        let records = &mut self.records;
        let tokens = fields::tokens(line);
        let candidates = fields::candidates(line, &tokens, &records.decoder);
        let variant = fields::read_variant(line, line.all());
        let has_puzzle = !candidates.is_empty()
            || variant.is_some()
            || self
                .table
                .as_ref()
                .is_some_and(|table| table.holds_variant(line));
        if !has_puzzle
            && let Some(table) = Table::from_header(line)
            && fields::damaged_token(line, &tokens, 12).is_none()
        {
            records.settle(Some(9).filter(|_| self.table.is_some()));
            records.heading.title = None;
            self.table = Some(table);
            return true;
        }
        let mut row = Row::of_line(line);
        let is_row = looks::like_row(line, &row.cells, row.spacing, &records.decoder)
            || (records.awaits(&row) && row.spacing != cells::Spacing::Packed);
        if let Some(table) = &mut self.table
            && !row.is_hollow()
        {
            let is_entry = if table.is_confirmed() {
                table.spans(line) || (table.is_delimited(line) && (has_puzzle || is_row))
            } else {
                (has_puzzle && table.is_delimited(line) && variant.is_none())
                    || (table.spans(line)
                        && (!is_row || row.width() < 4 || row.spacing == cells::Spacing::Packed)
                        && variant.is_none())
            };
            if is_entry {
                let outcome =
                    table.read(line, &candidates, &mut records.habit, &mut records.decoder);
                records.add_line(outcome);
                return true;
            } else if !table.is_confirmed() && (has_puzzle || is_row) {
                self.table = None;
            }
        }
        let content = line.trim(line.all(), b" \t\"',;");
        let is_alone = matches!(&candidates[..], [only] if only.start <= content.start && only.end >= content.end);
        let is_joined = count(&line.plain, |byte| byte == b'/') >= 3;
        let outcome = if let Some(outcome) = variant {
            outcome
        } else if has_puzzle
            && (!is_alone
                || is_joined
                || records.habit.has_solutions
                || line.plain[..content.start].contains(&b','))
        {
            fields::pick(line, &candidates, &mut records.habit, &mut records.decoder)
        } else if let Some(number) = tokens
            .iter()
            .find(|token| looks::like_rounded_number(line.bytes(token)))
        {
            Err(line.fault(number.start, fields::MADE_A_NUMBER))
        } else if is_row && is_joined {
            fields::read_whole(
                line,
                content,
                None,
                records.habit.side,
                &mut records.decoder,
            )
        } else if is_row || has_puzzle {
            row.art = row.art.filter(|line| line.plain.len() <= LONGEST_ART);
            records.add_row(row);
            return true;
        } else {
            return false;
        };
        records.add_line(outcome);
        true
    }

    /// Takes a line as a title, unless it is more likely a ruined record.
    fn read_text(&mut self, line: &Line) {
        let records = &mut self.records;
        records.settle(None);
        let is_in_list = records.habit.side.is_some();
        let shortest = if is_in_list { 7 } else { 12 };
        let content = line.trim(line.all(), b" \t\"',;:=-*_~+|");
        let is_set_off = self.last_gap + 1 == line.number || line.trimmed().ends_with(b":");
        let is_header =
            looks::role(line.bytes(&content)).is_some() && !line.bytes(&content).contains(&b' ');
        let is_title = !is_in_list
            || records.has_titles
            || records.heading.title.is_some()
            || is_set_off
            || is_header;
        if let Some(index) = line.plain.iter().position(|&byte| is_control(byte)) {
            let message = "expected text, found a control character; restore this line";
            records.refuse(line.fault(index, message));
        } else if let Some(fault) = fields::damaged_token(line, &fields::tokens(line), shortest) {
            records.refuse(fault);
        } else if !is_title {
            let message = "expected a puzzle like those above, found text; \
                           restore the puzzle, or begin the line with # if it is a title";
            records.refuse(line.fault(content.start, message));
        } else if line
            .plain
            .iter()
            .any(|&byte| byte.is_ascii_digit() || is_letter(byte))
        {
            records.add_title(Some(line.text(content)));
        }
    }
}

/// The name in a line such as `[Puzzle]`.
fn section(line: &Line) -> Option<Span> {
    let [b'[', first, name @ .., b']'] = line.trimmed() else {
        return None;
    };
    let is_name = is_letter(*first) && name.len() < 40 && !name.contains(&b']');
    is_name.then(|| line.trim(line.all(), b" \t[]"))
}
