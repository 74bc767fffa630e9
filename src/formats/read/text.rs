//! Text that is neither JSON nor a table: grids, their titles, and the variants' own forms.

use super::assembler::{Assembler, Item};
use super::digits::Decoder;
use super::fields::{Role, role};
use super::line::{Line, count, is_cell};
use super::records::{Content, Found};
use super::row::Row;
use super::source::MAX_LINE;
use super::tokeniser::Tokeniser;
use crate::formats::error::Fault;
use crate::formats::record::Label;
use crate::formats::variants::{self, fpuzzles};
use crate::puzzle::Kind;

/// How the names begin of the sections in which a saved game keeps what is not its puzzle.
const PROGRESS: [&str; 7] = [
    "state",
    "solution",
    "pencil",
    "candidate",
    "colo",
    "option",
    "undo",
];
/// Fewer cells than this may be a hash or a date.
const FEWEST_SURE: usize = 70;

pub(super) struct Text {
    pub found: Vec<Found>,
    /// What has suggested other rules than the classic ones. It holds for all the grids below.
    pub sign: Option<String>,
    /// The number that stands above a list of one-line puzzles, with its line.
    pub count: Option<(u64, u64)>,
    tokeniser: Tokeniser,
    /// A plain form that is being gathered, with its first line.
    plain: Option<(u64, String)>,
    title: Option<String>,
    /// The numbers that wait for a grid below them, with their lines.
    numbers: Vec<(u64, String)>,
    /// The line of the last grid, and whether that was a one-line puzzle.
    last: Option<(u64, bool)>,
    last_gap: u64,
    has_titles: bool,
    /// Whether puzzles have had their solutions on their own lines.
    has_solutions: bool,
    is_in_progress: bool,
}

impl Text {
    pub fn new(decoder: &Decoder) -> Self {
        Self {
            found: Vec::new(),
            sign: None,
            count: None,
            tokeniser: Tokeniser::new(Assembler::default(), decoder.options.alphabet.clone()),
            plain: None,
            title: None,
            numbers: Vec::new(),
            last: None,
            last_gap: 0,
            has_titles: false,
            has_solutions: false,
            is_in_progress: false,
        }
    }

    /// The grids of a field's text. Each of its lines comes with its number and its indent.
    pub fn read_all<'t>(
        lines: impl Iterator<Item = (u64, usize, &'t str)>,
        decoder: &mut Decoder,
    ) -> Vec<Found> {
        let mut text = Self::new(decoder);
        for (number, indent, line) in lines {
            text.read(&Line::new(number, indent, line), decoder);
        }
        text.end(decoder);
        // Some of the words around a grid may look like cells.
        if text.found.iter().any(Found::is_telling) {
            text.found.retain(Found::is_telling);
        }
        // Nor are they its name, which another field gives.
        text.found
            .iter_mut()
            .filter(|found| !found.states_rules)
            .for_each(|found| found.label = Label::default());
        text.found
    }

    /// Whether nothing waits for a later line.
    pub fn is_idle(&self) -> bool {
        self.plain.is_none() && self.tokeniser.is_idle() && !self.is_in_progress
    }

    pub fn is_lost(&self) -> bool {
        self.tokeniser.assembler.is_lost
    }

    /// Whether the next line belongs to a plain form, whatever it looks like.
    pub fn is_in_plain_form(&self) -> bool {
        self.plain.is_some()
    }

    pub fn read(&mut self, line: &Line, decoder: &mut Decoder) {
        let text = line.text.trim();
        let is_heading = variants::is_heading(text);
        if let Some((_, block)) = &mut self.plain {
            let has_body = block.trim_end().contains('\n');
            if !(text.is_empty() && has_body
                || is_heading
                || block.len() > MAX_LINE
                || stated(line, text).is_some())
            {
                return block.extend(["\n", if is_comment(text) { "" } else { text }]);
            }
            self.end_plain_form(!has_body && !is_heading, decoder);
        }
        if is_heading
            && !text
                .split('#')
                .next()
                .is_some_and(|code| code.contains(';'))
        {
            self.end_grids(decoder);
            self.plain = Some((line.number, text.to_owned()));
        } else {
            self.read_line(line, decoder);
        }
    }

    fn read_line(&mut self, line: &Line, decoder: &mut Decoder) {
        let text = line.text.trim();
        if text.is_empty() {
            self.last_gap = line.number;
        }
        if ["#N/A", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#DIV/0!"].contains(&text) {
            self.end_grids(decoder);
            let message = "expected a puzzle, found a spreadsheet's error; restore the puzzle";
            self.found.push(Found::bad(Fault::new(
                line.number,
                line.indent + 1,
                message,
            )));
        } else if is_comment(text) {
            self.notice(text);
        } else if let Some(name) = section(text) {
            self.end_grids(decoder);
            self.is_in_progress = PROGRESS
                .iter()
                .any(|start| name.to_lowercase().starts_with(start));
            if !self.is_in_progress {
                self.take_title(line.number, name.to_owned(), decoder);
            }
        } else if self.is_in_progress {
        } else if let Some(puzzles) = stated(line, text) {
            self.end_grids(decoder);
            puzzles.into_iter().for_each(|found| self.push(found, None));
        } else {
            self.tokeniser.assembler.expected = decoder.expected();
            self.tokeniser.read(line);
            let start = self.found.len();
            let is_title = matches!(self.tokeniser.assembler.ready.last(), Some(Item::Title(number, _)) if *number == line.number);
            self.take_items(decoder);
            // The words beside a one-line puzzle speak of that puzzle alone.
            let own = self.found[start..].partition_point(|found| found.line != line.number);
            match &mut self.found[start + own..] {
                [] if !is_title => self.notice(text),
                [] => {}
                _ => self.finish_line(start + own, text),
            }
        }
    }

    /// Drops the solutions among the grids of one line, from `start` on.
    fn finish_line(&mut self, start: usize, text: &str) {
        let mut own = self.found.split_off(start);
        let open = own
            .iter()
            .filter(|found| !found.is_finished() && !found.is_map())
            .count();
        if open == 1 && own.len() > 1 {
            self.has_solutions |= own.iter().any(Found::is_finished);
            own.retain(|found| !found.is_finished());
        } else if let [only] = &mut own[..]
            && only.is_finished()
            && self.has_solutions
        {
            let message =
                "expected a puzzle beside this solution; restore the puzzle or remove the line";
            *only = Found::bad(Fault::new(only.line, 1, message));
        }
        let sign = variants::sign(text);
        own.iter_mut()
            .for_each(|found| found.sign = found.sign.take().or(sign.clone()));
        self.found.append(&mut own);
    }

    /// Gives the grids that are whole so far, before a wait for more input.
    pub fn pause(&mut self, decoder: &mut Decoder) {
        self.tokeniser.assembler.pause();
        self.take_items(decoder);
    }

    /// Gives all that is left. A number with no grid below it may be what remains of a puzzle.
    pub fn end(&mut self, decoder: &mut Decoder) {
        self.end_plain_form(false, decoder);
        self.end_grids(decoder);
        if let Some(number) = std::mem::take(&mut self.numbers).first() {
            self.found.push(stray(number));
        }
    }

    pub fn end_grids(&mut self, decoder: &mut Decoder) {
        self.tokeniser.end();
        self.take_items(decoder);
    }

    /// Adds the puzzles of a table's row or of a JSON object, to which a sign above applies too.
    pub fn extend(&mut self, found: Vec<Found>) {
        let signed = |found: Found| Found {
            sign: found.sign.or(self.sign.clone()),
            ..found
        };
        self.found.extend(found.into_iter().map(signed));
    }

    /// Ends the text above a table or a JSON object, whose puzzles have names of their own.
    pub fn end_above(&mut self, decoder: &mut Decoder) {
        self.end_plain_form(true, decoder);
        self.end_grids(decoder);
        self.numbers.clear();
        self.title = None;
    }

    fn end_plain_form(&mut self, may_be_title: bool, decoder: &mut Decoder) {
        let Some((first, block)) = self.plain.take() else {
            return;
        };
        let is_bare = !block.trim_end().contains('\n');
        match variants::read(&block).filter(|puzzle| puzzle.is_ok() || !(may_be_title && is_bare)) {
            Some(puzzle) => self.push(
                Found {
                    is_faint: is_bare,
                    ..Found::declared(puzzle, first)
                },
                None,
            ),
            None => (first..)
                .zip(block.split('\n'))
                .for_each(|(number, text)| self.read_line(&Line::new(number, 0, text), decoder)),
        }
    }

    /// Looks for a sign of other rules in a title or a comment. One that says `classic` ends it.
    pub fn notice(&mut self, text: &str) {
        let is_classic = || {
            text.split_whitespace()
                .any(|word| word.eq_ignore_ascii_case("classic"))
        };
        self.sign = variants::sign(text).or(self.sign.take().filter(|_| !is_classic()));
    }

    fn take_items(&mut self, decoder: &mut Decoder) {
        for item in std::mem::take(&mut self.tokeniser.assembler.ready) {
            match item {
                Item::Title(line, title) => self.take_title(line, title, decoder),
                Item::Broken(fault, cells) => self.push(
                    Found {
                        is_faint: cells < FEWEST_SURE,
                        ..Found::bad(fault)
                    },
                    None,
                ),
                Item::Grid(rows) => {
                    let (first, last) = (&rows[0], &rows[rows.len() - 1]);
                    let mut found = decoder.read(&rows).unwrap_or_else(Found::bad);
                    found.is_faint = rows.len() * first.width() < FEWEST_SURE
                        || rows.len() == 1 && first.is_spaced;
                    let is_one_line = first.cells[0].line == last.cells[0].line;
                    found.label.id = first.id.clone().filter(|_| is_one_line);
                    self.push(found, Some(first).filter(|_| is_one_line));
                }
            }
        }
    }

    fn take_title(&mut self, line: u64, title: String, decoder: &mut Decoder) {
        self.notice(&title);
        if let Some((key, value)) = title
            .split_once([':', '='])
            .filter(|(key, _)| !key.to_lowercase().contains("type"))
        {
            let is_late = self.last.is_some() && decoder.kinds.is_none();
            let message = match decoder.declare([(key, value)]) {
                Ok(()) if is_late && decoder.kinds.iter().flatten().any(|&kind| kind != Kind::Sudoku) => {
                    Some("this kind is declared below a puzzle that was read as classic; move the line up, or give --kind".to_owned())
                }
                declared => declared.err().map(|error| error.to_string()),
            };
            self.found
                .extend(message.map(|message| Found::bad(Fault::new(line, 1, message))));
        }
        let is_number = title
            .bytes()
            .all(|byte| byte.is_ascii_digit() || b" \t.".contains(&byte));
        // What a program prints right below each puzzle is a remark on that one.
        let is_remark = self
            .last
            .is_some_and(|(last, is_one_line)| is_one_line && self.last_gap < last)
            && !self.has_titles;
        if is_number && !title.is_empty() && !title.trim_end_matches('.').contains('.') {
            self.numbers.push((line, title));
            if self.numbers.len() > 2 {
                self.found.push(stray(&self.numbers.remove(0)));
            }
        } else if !is_remark && title.chars().any(char::is_alphanumeric) {
            self.title = Some(title);
        }
    }

    /// Adds a record under the title above it. `one_line` is its first row, if it is on one line.
    fn push(&mut self, mut found: Found, one_line: Option<&Row>) {
        if let Some((line, number)) = std::mem::take(&mut self.numbers).pop() {
            let side = found
                .puzzle()
                .map_or(0, |puzzle| puzzle.givens().width() as u64);
            let count = number.parse().ok().filter(|&count| {
                count > 1 && count != side && one_line.is_some() && self.last.is_none()
            });
            self.count = count.map(|count| (line, count));
            // A short number is a side or an index.
            if count.is_none() && number.len() > 3 && !number.contains([' ', '\t']) {
                self.title = Some(number);
            }
        }
        if let Some(title) = self.title.take() {
            let role = role(&title);
            found.is_answer = role == Some(Role::Solution) && !title.ends_with(['s', 'S']);
            // The header of a single column is not a name.
            found.label.title = Some(title)
                .filter(|title| role.is_none() || !title.chars().all(char::is_alphabetic));
            self.has_titles |= found.label.title.is_some();
        }
        if !matches!(found.content, Content::Bad(_)) {
            self.last = Some((found.line, one_line.is_some()));
        }
        found.sign = self.sign.clone();
        self.found.push(found);
    }
}

fn stray((line, number): &(u64, String)) -> Found {
    let message = format!(
        "expected a puzzle, or a side with its grid below, found only {number}; restore the puzzle, or begin the line with #"
    );
    Found {
        is_faint: true,
        ..Found::bad(Fault::new(*line, 1, message))
    }
}

/// A puzzle whose first cell has become a `#` is one short of a square, and is no comment.
pub(super) fn is_comment(text: &str) -> bool {
    let is_damaged = |cells: &str| {
        cells.len() == 80
            && count(cells.as_bytes(), is_cell) == 80
            && cells.contains(['1', '2', '3'])
    };
    text.starts_with("//")
        || text
            .strip_prefix(['#', '%'])
            .is_some_and(|rest| !is_damaged(rest))
}

/// The name in a line such as `[Puzzle]`.
fn section(text: &str) -> Option<&str> {
    let name = text.strip_prefix('[')?.strip_suffix(']')?;
    let is_word = name.starts_with(char::is_alphabetic)
        && name.chars().any(|mark| mark.is_lowercase() && mark != 'x')
        || name.chars().all(char::is_alphabetic);
    (is_word && (2..40).contains(&name.len()) && !name.contains([']', ','])).then_some(name)
}

/// The puzzles of a line that state their own rules: in the plain form, as game IDs or as links.
pub(super) fn stated(line: &Line, text: &str) -> Option<Vec<Found>> {
    text.contains([':', ';', '=']).then_some(())?;
    let mut puzzles = Vec::new();
    for field in text.split(['\t', '"', '\'']) {
        let plain = field
            .contains(';')
            .then(|| variants::read(&field.replace("\\n", "\n")))
            .flatten();
        let named = plain
            .map(|puzzle| (field, Found::declared(puzzle, line.number)))
            .or_else(|| {
                field.split([' ', ';']).find_map(|word| {
                    match fpuzzles::from_link(word).filter(|link| link.is_ok() || word == field) {
                        Some(titled) => Some((word, super::json::titled(titled, line.number))),
                        None => variants::game_id(word)
                            .map(|(id, puzzle)| (id, Found::declared(puzzle, line.number))),
                    }
                })
            });
        if let Some((start, mut found)) = named {
            let before = &text[..start.as_ptr().addr() - text.as_ptr().addr()];
            let id = before.trim_matches([' ', '\t', '"', '\'', ',', ';']);
            if puzzles.is_empty() && !id.is_empty() && !id.contains('[') {
                found.label.id = Some(id.to_owned());
            }
            puzzles.push(found);
        }
    }
    Some(puzzles).filter(|puzzles| !puzzles.is_empty())
}
