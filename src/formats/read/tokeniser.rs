//! From lines to rows. Brackets, quotes, slashes and line ends part one row from the next; spaces,
//! commas and bars part cells.

use super::assembler::{Assembler, Item};
use super::expected::LONGEST_WORD;
use super::line::{Class, LONGEST_NAME, Line, Symbol, Token, count, is_letter, is_prose};
use super::row::{Cell, Row};
use super::sheet::counts_up;
use super::whole;
use crate::formats::alphabet::Alphabet;
use crate::puzzle::{MAX_SIDE, MIN_SIDE};

pub(super) const MADE_A_NUMBER: &str = "a spreadsheet has made this puzzle a number, and digits \
     are lost; go back to the original file and import the column as text";
const AROUND_TITLE: &[u8] = b" \t\"',;:=-*_~+|\x83";

#[derive(Default)]
pub(super) struct Tokeniser {
    pub assembler: Assembler,
    /// The cells of a list that is still open, which may be broken into lines anywhere.
    list: Option<Vec<Cell>>,
    /// Whether that is a list of YAML, with a cell on each line.
    is_yaml: bool,
    /// Whether the last bracket closed a row, so that another would close its grid.
    after_row: bool,
}

impl Tokeniser {
    pub fn is_idle(&self) -> bool {
        self.list.as_ref().is_none_or(Vec::is_empty) && self.assembler.is_idle()
    }

    pub fn read(&mut self, line: &Line, alphabet: Option<&Alphabet>) {
        let mut tokens = line.tokens(alphabet);
        let has = |marks: &[u8]| line.plain.iter().any(|byte| marks.contains(byte));
        let has_only = |marks: &[u8]| line.plain.iter().all(|byte| marks.contains(byte));
        let laid_out = || Row::of_places(line).or_else(|| Row::of_fields(line));
        let rounded = |word: &&Token| is_rounded(line.bytes(&word.span));
        if self.read_yaml(line, &tokens) || self.read_spoiled(line, &tokens) {
        } else if let Some(word) = tokens.iter().find(rounded) {
            let error = line.error(word.span.start, MADE_A_NUMBER);
            self.assembler.add(Item::Broken(error, usize::MAX));
        } else if has_only(b" \t+=~-_*|:.'") && has(b"+=~") {
            self.assembler.rule();
        } else if let Some(row) = self.list.is_none().then(laid_out).flatten() {
            self.push(row, line, false);
        } else if has_only(b" \t,;") {
            self.list.take_if(|list| list.is_empty());
            self.assembler.empty_line();
        } else if !self.read_whole(line, &tokens) {
            let comment =
                (line.plain.windows(3)).position(|start| matches!(start, b" # " | b" //"));
            tokens.retain(|token| comment.is_none_or(|start| token.span.start < start));
            if !self.read_rows(line, &tokens) {
                self.read_other(line, &tokens);
            }
        }
    }

    /// Gives up the rows that are gathered.
    pub fn end(&mut self) {
        self.end_list(1);
        self.assembler.end();
    }

    /// Takes a line such as `- - 5`, which begins a row, or `- 3`, which goes on with it.
    fn read_yaml(&mut self, line: &Line, tokens: &[Token]) -> bool {
        let is_dash = |token: &&Token| line.bytes(&token.span) == b"-";
        let dashes = tokens.iter().take_while(is_dash).count();
        // Text that stands right below a cell is a spoiled one.
        let above = self.list.iter().flatten().next_back();
        let is_below = |word: &Token| above.is_some_and(|cell| cell.column == word.span.start + 1);
        let is_cell = |word: &Token| word.is_cell() || word.class == Class::Text && is_below(word);
        let is_item = matches!((dashes, &tokens[dashes..]), (1 | 2, [word]) if is_cell(word));
        if std::mem::replace(&mut self.is_yaml, is_item) && !(is_item && dashes == 1) {
            self.end_list(1);
        }
        if is_item {
            let cell = Cell::new(line, tokens[dashes].span.clone());
            self.list.get_or_insert_default().push(cell);
        }
        is_item
    }

    /// In a list with an item on each line, takes an item that is no cell, so that its grid is refused
    /// for that. If the list turns out to hold more than cells, the item was a title.
    fn read_spoiled(&mut self, line: &Line, tokens: &[Token]) -> bool {
        let is_upright =
            |list: &[Cell]| list.is_empty() || list[0].line + list.len() as u64 == line.number;
        let Some(list) = self.list.as_mut().filter(|list| is_upright(list)) else {
            return false;
        };
        let has = |class| tokens.iter().any(|token| token.class == class);
        let span = line.trim(line.all(), b" \t,\"'");
        let cell = Cell::new(line, span.clone());
        let is_word = |cell: &Cell| cell.symbol == Symbol::Word;
        if !is_word(&cell) || has(Class::Close) {
            return false;
        }
        let has_more = has(Class::Open) || has(Class::Colon) || has(Class::Cell);
        // Only the last item has no comma, and the first may instead be the first of some rows.
        let has_comma = line.text.trim_end().ends_with(',');
        let is_item = span.len() < 16 && (has_comma || list.len() >= MIN_SIDE - 1);
        let is_text = has(Class::Text) || has(Class::Letters) && !has(Class::Quote);
        let may_be_row = !is_text && span.len() >= self.assembler.expected.narrowest();
        if has_more || !is_item || list.last().map_or(may_be_row, is_word) {
            list.retain(|cell| !is_word(cell));
            return false;
        }
        list.push(cell);
        if !self.assembler.is_below_upright_row() {
            let title = line.name(line.all(), AROUND_TITLE);
            self.assembler.add(Item::Title(line.number, title));
        }
        true
    }

    /// Takes the stretches that are long enough to be whole puzzles. False if there is none.
    fn read_whole(&mut self, line: &Line, tokens: &[Token]) -> bool {
        let is_list = self.list.is_some() || tokens.iter().any(|token| token.class == Class::Open);
        let found = whole::find(line, tokens, self.assembler.expected, is_list);
        if found.is_empty() {
            return false;
        }
        self.end_list(MIN_SIDE);
        // Beside a whole puzzle, the others are no rows of a grid to come.
        let is_sure = |row: &Row| row.width() > LONGEST_WORD && !row.is_spaced;
        let ends_here = found.iter().flatten().any(is_sure) && found.len() > 1 && !is_list;
        for rows in found {
            match <[Row; 1]>::try_from(rows) {
                Ok([row]) => self.push(row, line, false),
                Err(rows) => self.assembler.add_rows(rows),
            }
        }
        if ends_here {
            self.assembler.end();
        }
        true
    }

    /// Takes each stretch between brackets, quotes and slashes that is a row. False if none is.
    fn read_rows(&mut self, line: &Line, tokens: &[Token]) -> bool {
        let (has_text, narrowest) = (is_prose(tokens), self.assembler.expected.narrowest());
        // A colon after text ends a label, and among cells it is a bar.
        let ends_row = |token: &Token| match token.class {
            Class::Open | Class::Close | Class::Quote | Class::Slash => true,
            class => class == Class::Colon && has_text,
        };
        let mut ends = tokens.iter().filter(|token| ends_row(token));
        let (mut has_rows, mut start) = (false, None);
        for stretch in tokens.split(ends_row) {
            let end = ends.next().map(|token| token.class);
            let words = || stretch.iter().filter(|token| token.is_word());
            let row = Row::of_tokens(line, stretch);
            // Among text, a word is a row only in quotes, or after a label such as `Row 1:`.
            let is_marked = start == Some(Class::Quote) && end == start
                || start == Some(Class::Colon) && line.text.trim_start().starts_with("Row");
            let is_packed =
                (!has_text || is_marked) && words().all(|word| word.class != Class::Text);
            let mut is_row = row.width() >= narrowest && (row.is_spaced || is_packed);
            let goes_on = is_row && row.is_spaced || words().all(Token::is_cell);
            match &mut self.list {
                Some(list) if goes_on && list.len() <= MAX_SIDE.pow(2) => {
                    list.extend(words().map(|word| Cell::new(line, word.span.clone())));
                }
                _ => {
                    has_rows |= self.end_list(narrowest);
                    if is_row {
                        self.push(row, line, has_text);
                    }
                }
            }
            if let Some(end) = end {
                is_row |= self.end_list(narrowest);
                // A second bracket in a row begins or ends a grid.
                let is_second = end == Class::Open && start == Some(end)
                    || end == Class::Close && self.after_row;
                if is_second && !is_row {
                    self.assembler.end();
                }
                self.after_row = end == Class::Close && is_row;
                self.list = (end == Class::Open).then(Vec::new);
            }
            (has_rows, start) = (has_rows || is_row, end);
        }
        has_rows
    }

    /// Takes a line with no row in it: code, a few numbers, or a title.
    fn read_other(&mut self, line: &Line, tokens: &[Token]) {
        let row = Row::of_tokens(line, tokens);
        if self.list.is_some() || row.width() == 0 {
            if is_prose(tokens) {
                self.assembler.end();
            }
        } else if row.cells.iter().any(Cell::is_foreign) {
            let title = line.name(line.all(), AROUND_TITLE);
            self.assembler.add(Item::Title(line.number, title));
        } else {
            self.push(row, line, false);
        }
    }

    /// Closes the open list, and takes it as a row if it has `fewest` cells.
    fn end_list(&mut self, fewest: usize) -> bool {
        let Some(cells) = self.list.take().filter(|cells| cells.len() >= fewest) else {
            return false;
        };
        self.assembler.push(Row::spaced(cells));
        true
    }

    /// Hands on a row, with the title that it is if no grid claims it.
    fn push(&mut self, mut row: Row, line: &Line, is_beside_text: bool) {
        let width = row.width();
        let foreign = row.cells.iter().filter(|cell| cell.is_foreign()).count();
        // A line may hold thousands of rows, so only a short one is looked at for each.
        let is_short = line.plain.len() <= LONGEST_NAME;
        let text = if is_short { line.all() } else { 0..0 };
        let has_words = foreign > 0 || count(line.bytes(&text), is_letter) > 0;
        let is_word = has_words && width < MIN_SIDE.pow(2) || 2 * foreign >= width;
        if width >= MIN_SIDE && row.cells[0].value() != Some(1) && counts_up(row.cells.iter()) {
            // The labels of columns may head a grid, but do not name it.
            row.title = Some(String::new());
        } else if width < 81 && (is_beside_text || is_word || is_number_or_date(line.bytes(&text)))
        {
            row.title = Some(line.name(text, AROUND_TITLE));
        }
        self.assembler.push(row);
    }
}

/// Whether a line is up to three numbers, or up to six if it tells a time.
fn is_number_or_date(line: &[u8]) -> bool {
    let line = line.trim_ascii();
    let line = line.strip_suffix(b".").unwrap_or(line);
    let mut numbers = line.split(|byte| b" \t.-/:x".contains(byte));
    let is_number =
        |word: &[u8]| (1..8).contains(&word.len()) && word.iter().all(u8::is_ascii_digit);
    let most = if line.contains(&b':') { 6 } else { 3 };
    numbers.by_ref().take(most).all(is_number) && numbers.next().is_none()
}

/// Whether a word ends like `4.3E+78`.
fn is_rounded(word: &[u8]) -> bool {
    matches!(
        word,
        [b'0'..=b'9', .., b'e' | b'E', b'+', b'5'..=b'8', b'0'..=b'9']
    )
}
