//! Text that is neither JSON nor a table: grids, and the titles and comments around them.

use super::assembler::Item;
use super::digits::{Decoder, names_a_variant};
use super::fields::role;
use super::found::Found;
use super::line::Line;
use super::row::Row;
use super::stated::{self, Block};
use super::tokeniser::Tokeniser;
use crate::formats::record::Label;
use crate::formats::{ReadError, variants};
use crate::puzzle::{Parsed, refuse};

/// How the names begin of the sections in which a saved game keeps what is not its puzzle.
const PROGRESS: &str = "state solution pencil candidate colo option undo";
const SHEET_ERRORS: [&str; 6] = ["#N/A", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#DIV/0!"];
const LONE_SOLUTION: &str = "expected a puzzle beside this solution; restore it or remove the line";
const DECLARED_LATE: &str = "this kind is declared below a puzzle that was read as classic; move the line up, or give --kind";
/// Fewer cells than this may be a hash or a date.
const FEWEST_SURE: usize = 70;

#[derive(Default)]
pub(super) struct Text {
    pub found: Vec<Found>,
    /// What has suggested other rules than the classic ones. It holds for all the grids below.
    pub sign: Option<String>,
    pub tokeniser: Tokeniser,
    pub block: Option<Block>,
    title: Option<String>,
    /// A number that waits for a grid below it, with its line.
    number: Option<(u64, String)>,
    has_puzzles: bool,
    has_titles: bool,
    /// Whether puzzles have had their solutions on their own lines.
    has_solutions: bool,
    /// Whether there has been no empty line since a one-line puzzle.
    is_in_list: bool,
    is_in_progress: bool,
}

impl Text {
    /// The grids of a field's text, which may be a prompt around them.
    pub fn read_field(lines: impl Iterator<Item = Line>, decoder: &mut Decoder) -> Vec<Found> {
        let mut text = Self::default();
        lines.for_each(|line| text.read(&line, decoder));
        text.end(decoder);
        // Some of the other words may look like cells, and none of them is a name.
        if text.found.iter().any(Found::is_telling) {
            text.found.retain(Found::is_telling);
        }
        for found in text.found.iter_mut().filter(|found| !found.states_rules) {
            found.label = Label::default();
        }
        text.found
    }

    /// Whether nothing waits for a later line.
    pub fn is_idle(&self) -> bool {
        self.block.is_none() && self.tokeniser.is_idle() && !self.is_in_progress
    }

    pub fn read(&mut self, line: &Line, decoder: &mut Decoder) {
        let text = line.text.trim();
        let statement = if is_comment(text) { "#" } else { text };
        if (self.block.as_mut()).is_some_and(|block| block.take(statement)) {
            return;
        }
        self.end_block(!variants::is_heading(text), decoder);
        match Block::open(text, line.number) {
            Some(block) => {
                self.end_grids(decoder);
                self.block = Some(block);
            }
            None => self.read_line(line, decoder),
        }
    }

    /// Gives the grids that are whole so far, before a wait for more input.
    pub fn pause(&mut self, decoder: &mut Decoder) {
        self.tokeniser.assembler.pause();
        self.take_items(decoder);
    }

    /// Gives all that is left. A number with no grid below it may be what remains of a puzzle.
    pub fn end(&mut self, decoder: &mut Decoder) {
        self.end_block(false, decoder);
        self.end_grids(decoder);
        if let Some((line, number)) = self.number.take() {
            let message = format!(
                "expected a puzzle, or a side with its grid below, found only {number}; \
                 restore the puzzle, or begin the line with #"
            );
            let error = ReadError::at(line, 1, message);
            self.found.push(Found::faint(error));
        }
    }

    /// Ends the text above a table or a JSON object, whose puzzles have names of their own.
    pub fn end_above(&mut self, decoder: &mut Decoder) {
        self.end_block(true, decoder);
        self.end_grids(decoder);
        (self.title, self.number) = (None, None);
    }

    /// Adds a record under the title and the sign above it.
    pub fn push(&mut self, mut found: Found) {
        // Neither a side, an index nor the header of a single column is a name.
        let number = self.number.take().map(|(_, number)| number);
        let number = number.filter(|number| number.len() > 3 && !number.contains([' ', '\t']));
        let is_header =
            |title: &str| title.chars().all(char::is_alphabetic) && role(title).is_some();
        let title = number.or(self.title.take());
        found.label.title = title.filter(|title| !is_header(title));
        self.has_titles |= found.label.title.is_some();
        self.has_puzzles |= found.puzzle().is_some();
        found.sign = found.sign.or(self.sign.clone());
        self.found.push(found);
    }

    /// Looks for a sign of other rules in a title or a comment.
    pub fn notice(&mut self, text: &str) {
        self.sign = variants::sign(text).or(self.sign.take());
    }

    fn read_line(&mut self, line: &Line, decoder: &mut Decoder) {
        let text = line.text.trim();
        self.is_in_list &= !text.is_empty();
        if SHEET_ERRORS.contains(&text) {
            self.end_grids(decoder);
            let message = "expected a puzzle, found a spreadsheet's error; restore the puzzle";
            self.push(Found::bad(line.error(0, message)));
        } else if is_comment(text) {
            self.notice(text);
        } else if let Some(name) = section(text) {
            self.end_grids(decoder);
            let lower = name.to_lowercase();
            self.is_in_progress = PROGRESS.split(' ').any(|start| lower.starts_with(start));
            self.notice(name);
            self.title = (!self.is_in_progress).then(|| name.to_owned());
        } else if !self.is_in_progress {
            let puzzles = stated::find(text, line.number);
            if puzzles.is_empty() {
                return self.read_cells(line, decoder);
            }
            self.end_grids(decoder);
            puzzles.into_iter().for_each(|found| self.push(found));
        }
    }

    /// Tokenises a line. Where it holds one puzzle, its finished grids are solutions, and its words
    /// speak of that puzzle alone.
    fn read_cells(&mut self, line: &Line, decoder: &mut Decoder) {
        self.tokeniser.assembler.expected = decoder.expected();
        self.tokeniser.read(line, decoder.options.alphabet.as_ref());
        let before = self.found.len();
        self.take_items(decoder);
        let is_own = |found: &mut Found| found.line == line.number;
        let mut own = Vec::from_iter(self.found.extract_if(before.., is_own));
        let is_open = |found: &&Found| !found.is_finished() && !found.is_map();
        match (own.iter().filter(is_open).count(), &mut own[..]) {
            (_, []) => return self.notice(&line.text),
            (0, [only]) if only.is_finished() && self.has_solutions => {
                *only = Found::bad(line.error(0, LONE_SOLUTION));
            }
            (1, _) => {
                self.has_solutions |= own.extract_if(.., |found| found.is_finished()).count() > 0
            }
            _ => {}
        }
        let sign = variants::sign(&line.text);
        for mut found in own {
            found.sign = found.sign.or(sign.clone());
            self.found.push(found);
        }
    }

    fn end_grids(&mut self, decoder: &mut Decoder) {
        self.tokeniser.end();
        self.take_items(decoder);
    }

    /// Ends a plain form, or reads its lines as any others if its heading was only a title.
    fn end_block(&mut self, heads_more: bool, decoder: &mut Decoder) {
        let Some(block) = self.block.take() else {
            return;
        };
        if let Some(found) = block.read(heads_more) {
            return self.push(found);
        }
        for (text, number) in block.text.split('\n').zip(block.line..) {
            self.read_line(&Line::new(number, 0, text), decoder);
        }
    }

    fn take_items(&mut self, decoder: &mut Decoder) {
        for item in std::mem::take(&mut self.tokeniser.assembler.ready) {
            match item {
                Item::Title(line, title) => self.take_title(line, title, decoder),
                Item::Broken(error, ..FEWEST_SURE) => self.push(Found::faint(error)),
                Item::Broken(error, _) => self.push(Found::bad(error)),
                Item::Grid(rows) => {
                    let (first, last) = (&rows[0], &rows[rows.len() - 1]);
                    let mut found = decoder.read(&rows).unwrap_or_else(Found::bad);
                    let is_list = rows.len() == 1 && first.is_spaced;
                    let is_mask = rows.iter().flat_map(Row::digits).max() == Some(1);
                    found.is_faint = is_list || is_mask || rows.len() * first.width() < FEWEST_SURE;
                    self.is_in_list = first.cells[0].line == last.cells[0].line;
                    found.label.id = first.id.clone().filter(|_| self.is_in_list);
                    self.push(found);
                }
            }
        }
    }

    fn take_title(&mut self, line: u64, title: String, decoder: &mut Decoder) {
        self.notice(&title);
        if let Err(message) = self.declare(&title, decoder) {
            self.found.push(Found::bad(ReadError::at(line, 1, message)));
        }
        // What a program prints right below each puzzle is a remark on that one.
        let is_remark = self.is_in_list && !self.has_titles;
        let mut words = title.trim_end_matches('.').split([' ', '\t']);
        if words.all(|word| word.parse::<u32>().is_ok()) {
            self.number = Some((line, title));
        } else if !is_remark && title.chars().any(char::is_alphanumeric) {
            self.title = Some(title);
        }
    }

    /// Takes up a line such as YAML's `variant: diagonal` for the puzzles below it.
    fn declare(&self, title: &str, decoder: &mut Decoder) -> Parsed<()> {
        let is_late = self.has_puzzles && decoder.kinds.is_none();
        let pair = title.split_once([':', '=']).into_iter();
        decoder.declare(pair.filter(|(key, _)| !key.to_lowercase().contains("type")))?;
        if is_late && names_a_variant(&decoder.kinds) {
            refuse!("{DECLARED_LATE}");
        }
        Ok(())
    }
}

pub(super) fn is_comment(text: &str) -> bool {
    text.starts_with(['#', '%']) || text.starts_with("//")
}

/// The name in a line such as `[Puzzle]`.
fn section(text: &str) -> Option<&str> {
    let name = text.strip_prefix('[')?.strip_suffix(']')?;
    let letters = name.chars().take_while(|mark| mark.is_alphabetic());
    (letters.count() > 1 && name.len() < 40 && !name.contains([']', ','])).then_some(name)
}
