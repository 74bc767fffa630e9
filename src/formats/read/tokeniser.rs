//! From lines to rows. Brackets, quotes, slashes and line ends part one row from the next; spaces,
//! commas and bars part cells.

use itertools::Itertools;

use super::assembler::{Assembler, LONGEST_ROW};
use super::line::{Class, Line, Span, Symbol, Token, count, is_cell, is_letter};
use super::row::{Cell, Row};
use super::sheet::counts_up;
use crate::formats::alphabet::Alphabet;
use crate::formats::error::Fault;
use crate::puzzle::{MAX_SIDE, MIN_SIDE};

pub(super) const MADE_A_NUMBER: &str = "a spreadsheet has made this puzzle a number, and digits \
     are lost; go back to the original file and import the column as text";
const AROUND_TITLE: &[u8] = b" \t\"',;:=-*_~+|\x83";
const AROUND_ID: &[u8] = b" \t\"',;:|=#()[]{}`";

pub(super) struct Tokeniser {
    pub assembler: Assembler,
    alphabet: Option<Alphabet>,
    /// The cells of a list that is still open, which may be broken into lines anywhere.
    list: Option<Vec<Cell>>,
    /// Whether that is a list of YAML, with a cell on each line.
    is_yaml: bool,
    /// Whether the last bracket closed a row, so that another would close its grid.
    after_row: bool,
}

impl Tokeniser {
    pub fn new(assembler: Assembler, alphabet: Option<Alphabet>) -> Self {
        Self {
            assembler,
            alphabet,
            list: None,
            is_yaml: false,
            after_row: false,
        }
    }

    pub fn read(&mut self, line: &Line) {
        let mut tokens = line.tokens(self.alphabet.as_ref());
        if self.read_yaml(line, &tokens) {
            return;
        }
        let is_plain = |token: &Token| token.is_cell() || token.class == Class::Digits;
        let is_ruled = line.plain.iter().any(|byte| b"+=~".contains(byte))
            && line
                .plain
                .iter()
                .all(|byte| b" \t+=~-_*|:.'".contains(byte));
        if let Some(number) = tokens
            .iter()
            .find(|token| is_rounded(line.bytes(&token.span)))
        {
            let column = line.indent + number.span.start + 1;
            return self
                .assembler
                .refuse(Fault::new(line.number, column, MADE_A_NUMBER));
        } else if is_ruled {
            return self.assembler.rule();
        } else if self.list.is_none()
            && let Some(row) = Row::of_places(line).or_else(|| Row::of_fields(line))
        {
            return self.push(row, line, false);
        } else if tokens.iter().all(|token| token.class == Class::Comma) {
            self.list.take_if(|list| list.is_empty());
            return self.assembler.empty_line();
        } else if self.read_puzzles(line, &tokens) {
            return;
        }
        let comment =
            [" # ", " //"].map(|start| memchr::memmem::find(&line.plain, start.as_bytes()));
        tokens.retain(|token| {
            comment
                .iter()
                .flatten()
                .all(|&start| token.span.start < start)
        });
        let has_text = is_prose(&tokens);
        let has_rows = self.read_rows(line, &tokens, has_text);
        let is_listed = self.list.is_some() || tokens.iter().all(|token| !token.is_word());
        if !has_rows && !is_listed {
            let is_number = tokens.iter().filter(|token| token.is_word()).all(is_plain)
                && count(&line.plain, is_letter) == 0;
            match Row::of_tokens(line, &tokens) {
                row if is_number && row.width() > 0 => self.push(row, line, false),
                _ => self
                    .assembler
                    .title(line.number, line.name(line.all(), AROUND_TITLE)),
            }
        } else if !has_rows && has_text {
            self.assembler.end();
        }
    }

    /// Gives up the rows that are gathered.
    pub fn end(&mut self) {
        self.end_list(0);
        self.assembler.end();
    }

    pub fn is_idle(&self) -> bool {
        self.list.as_ref().is_none_or(Vec::is_empty) && self.assembler.is_idle()
    }

    /// Takes a line such as `- - 5`, which begins a row, or `- 3`, which goes on with it.
    fn read_yaml(&mut self, line: &Line, tokens: &[Token]) -> bool {
        let is_dash = |token: &Token| line.bytes(&token.span) == b"-";
        let (dashes, cell) = match tokens {
            [dashes @ .., cell]
                if cell.is_cell() && !is_dash(cell) && dashes.iter().all(is_dash) =>
            {
                (dashes.len(), cell.span.clone())
            }
            _ => (0, 0..0),
        };
        let is_item = (1..=2).contains(&dashes);
        if self.is_yaml && dashes != 1 {
            self.end_list(1);
        }
        if is_item {
            self.list
                .get_or_insert_default()
                .push(Cell::new(line, cell));
        }
        self.is_yaml = is_item;
        is_item
    }

    /// Takes the fields of a line that are long enough to be whole puzzles, if it has any.
    fn read_puzzles(&mut self, line: &Line, tokens: &[Token]) -> bool {
        let fields = tokens.split(|token| !token.is_word() && token.class != Class::Slash);
        let has_text = is_prose(tokens);
        let is_in_list =
            self.list.is_some() || tokens.iter().any(|token| token.class == Class::Open);
        let mut puzzles = Vec::new();
        for field in fields {
            if let Some(joined) = self.joined_rows(line, field) {
                puzzles.push(joined);
                continue;
            }
            let are_alike = |left: &Token, right: &Token| match (left.is_cell(), right.is_cell()) {
                (false, false) => left.span.len() == right.span.len(),
                (left, right) => left == right,
            };
            for words in field.chunk_by(are_alike) {
                let (first, is_text) = (&words[0], |word: &Token| word.class == Class::Text);
                let is_whole = match first.is_cell() {
                    true => words.len() >= self.assembler.fewest_cells() && !is_in_list,
                    // Four short words are as likely to be years or ratings.
                    false => {
                        words.len() == first.span.len()
                            && words.len().pow(2) >= self.assembler.fewest_beside_text()
                            && !words.iter().any(is_text)
                    }
                };
                if is_whole {
                    puzzles.push(words);
                } else {
                    puzzles.extend(
                        words
                            .chunks(1)
                            .filter(|word| self.is_long(line, &word[0], tokens, has_text)),
                    );
                }
            }
        }
        // Beside a puzzle, a much shorter field or a hash is only its id. Beside a finished grid it is
        // what is left of the puzzle.
        let text = |tokens: &[Token]| line.bytes(&span_of(tokens));
        let Some(longest) = puzzles
            .iter()
            .map(|tokens| text(tokens))
            .max_by_key(|text| text.len())
        else {
            return false;
        };
        let is_whole = longest.len() > LONGEST_ROW && puzzles.len() > 1;
        let is_finished = longest
            .iter()
            .all(|byte| !is_cell(*byte) || (b'1'..=b'9').contains(byte));
        puzzles.retain(|tokens| {
            let own = text(tokens);
            own.len() == longest.len()
                || is_finished && tokens[0].class == Class::Digits
                || 2 * own.len() > longest.len() && count(own, is_letter) <= 1
        });
        self.end_list(MIN_SIDE);
        let id = name(
            line,
            tokens,
            span_of(puzzles[0]).start..span_of(puzzles[puzzles.len() - 1]).end,
        );
        for tokens in puzzles {
            let parts = tokens.split(|token| token.class == Class::Slash);
            let rows = parts.map(|part| Row {
                id: id.clone(),
                ..Row::of_tokens(line, part)
            });
            let rows: Vec<_> = rows.filter(|row| row.width() > 0).collect();
            match <[Row; 1]>::try_from(rows) {
                Ok([row]) => self.push(row, line, false),
                Err(rows) => self.assembler.push_grid(rows),
            }
        }
        if is_whole && !is_in_list {
            self.assembler.end();
        }
        true
    }

    /// The tokens of rows joined by `/`, less any words before the first row and after the last.
    fn joined_rows<'t>(&self, line: &Line, field: &'t [Token]) -> Option<&'t [Token]> {
        let slashes: Vec<_> = field
            .iter()
            .positions(|token| token.class == Class::Slash)
            .collect();
        let [first, second, .., last] = slashes[..] else {
            return None;
        };
        let words = second - first - 1;
        let rows = field.get(first.checked_sub(words)?..last + 1 + words)?;

        let parts = || rows.split(|token| token.class == Class::Slash);
        let widths: Vec<_> = parts()
            .map(|part| Row::of_tokens(line, part).width())
            .collect();
        let is_square = widths.iter().all(|&width| width == widths.len());
        let is_row =
            |word: &Token| word.class != Class::Text && (is_square || word.class != Class::Letters);
        let is_long = widths.iter().sum::<usize>() >= self.assembler.fewest_cells();
        (is_long && rows.iter().all(is_row)).then_some(rows)
    }

    /// Whether a word is a puzzle, sound or damaged, or a row of a large grid.
    fn is_long(&self, line: &Line, word: &Token, tokens: &[Token], has_text: bool) -> bool {
        let (text, length) = (line.bytes(&word.span), word.span.len());
        let is_quoted = line.plain[..word.span.start].ends_with(b"\"")
            || line.plain[..word.span.start].ends_with(b"'");
        let is_decimal = count(text, |byte| !byte.is_ascii_digit()) == 1 && text.contains(&b'.');
        let is_rule = text.iter().all(|byte| b"-_*+".contains(byte));
        let is_map = || {
            tokens.len() < MAX_SIDE
                && tokens
                    .iter()
                    .any(|other| other.class == Class::Digits && other.span.len() == length)
        };
        length >= self.assembler.fewest_cells()
            && match word.class {
                Class::Digits => !(has_text && (is_rule || is_decimal && length < LONGEST_ROW)),
                Class::Letters => {
                    length >= 81
                        || length <= LONGEST_ROW && is_quoted
                        || (length <= LONGEST_ROW || length.isqrt().pow(2) == length)
                            && (!has_text || is_map())
                }
                _ => false,
            }
    }

    /// Takes each stretch between brackets, quotes and slashes that is a row. False if none is.
    fn read_rows(&mut self, line: &Line, tokens: &[Token], has_text: bool) -> bool {
        // A colon after text ends a label, and among cells it is a bar.
        let ends_row = |token: &Token| match token.class {
            Class::Open | Class::Close | Class::Quote | Class::Slash => true,
            class => class == Class::Colon && has_text,
        };
        let (mut has_rows, mut start) = (false, None);
        for stretch in tokens.split_inclusive(ends_row) {
            let end = stretch
                .last()
                .filter(|token| ends_row(token))
                .map(|token| token.class);
            let words = || stretch.iter().filter(|token| token.is_word());
            let row = Row::of_pencil_marks(line, stretch).unwrap_or_else(|| {
                Row::of_tokens(line, &stretch[..stretch.len() - usize::from(end.is_some())])
            });
            let is_quoted = start == Some(Class::Quote) && end == start;
            let is_labelled = start == Some(Class::Colon)
                && line.bytes(&tokens[0].span).eq_ignore_ascii_case(b"row");
            let is_row = row.width() >= self.assembler.narrowest()
                && (row.is_spaced
                    || (!has_text || is_quoted || is_labelled)
                        && words().all(|word| word.class != Class::Text));
            match &mut self.list {
                Some(list)
                    if (is_row && row.is_spaced || words().all(Token::is_cell))
                        && list.len() <= MAX_SIDE.pow(2) =>
                {
                    has_rows |= is_row;
                    list.extend(words().map(|word| Cell::new(line, word.span.clone())));
                }
                _ => {
                    has_rows |= self.end_list(self.assembler.narrowest()) || is_row;
                    if is_row {
                        self.push(row, line, has_text);
                    }
                }
            }
            if end.is_some() {
                let ends_list = self.end_list(self.assembler.narrowest());
                // A second bracket in a row begins or ends a grid.
                let is_second = if end == Some(Class::Open) {
                    start == end
                } else {
                    end == Some(Class::Close) && self.after_row
                };
                if is_second && !ends_list && !is_row {
                    self.assembler.end();
                }
                has_rows |= ends_list;
                self.after_row = end == Some(Class::Close) && (ends_list || is_row);
                self.list = (end == Some(Class::Open)).then(Vec::new);
            }
            start = end;
        }
        has_rows
    }

    /// Closes the open list, and takes it as a row if it has `fewest` cells.
    fn end_list(&mut self, fewest: usize) -> bool {
        let cells = self
            .list
            .take()
            .filter(|cells| cells.len() >= fewest.max(1));
        cells
            .map(|cells| self.assembler.push(Row::spaced(cells)))
            .is_some()
    }

    fn push(&mut self, mut row: Row, line: &Line, is_beside_text: bool) {
        let foreign =
            |cell: &&Cell| cell.letter().is_some() || matches!(cell.symbol, Symbol::Bad(_));
        let letters = row.cells.iter().filter(foreign).count();
        let is_wordy = letters > 0 && (row.width() < MIN_SIDE.pow(2) || 2 * letters >= row.width());
        if row.cells[0].value() != Some(1) && counts_up(row.cells.iter()) && row.width() >= MIN_SIDE
        {
            // The labels of columns may head a grid, but do not name it.
            row.title = Some(String::new());
        } else if (is_beside_text || is_wordy || is_numeric_title(&line.plain)) && row.width() < 81
        {
            row.title = Some(line.name(line.all(), AROUND_TITLE));
        }
        self.assembler.push(row);
    }
}

fn span_of(tokens: &[Token]) -> Span {
    tokens[0].span.start..tokens[tokens.len() - 1].span.end
}

/// Whether there are words that cannot be the cells of one row, lettered or not.
fn is_prose(tokens: &[Token]) -> bool {
    let has = |class| tokens.iter().any(|token| token.class == class);
    let lengths = tokens
        .iter()
        .filter(|token| token.is_word())
        .map(|word| word.span.len());
    let is_punctuated = tokens
        .iter()
        .any(|token| !token.is_word() && !matches!(token.class, Class::Bar | Class::Slash));
    has(Class::Text) || has(Class::Letters) && (lengths.dedup().count() > 1 || is_punctuated)
}

/// Whether a line is a number, a size, a date or a time.
fn is_numeric_title(line: &[u8]) -> bool {
    let line = line.trim_ascii();
    let numbers = line
        .strip_suffix(b".")
        .unwrap_or(line)
        .split(|byte| b" \t.-/:x".contains(byte));
    let is_number =
        |digits: &[u8]| (1..=7).contains(&digits.len()) && digits.iter().all(u8::is_ascii_digit);
    numbers.clone().all(is_number) && numbers.count() <= if line.contains(&b':') { 6 } else { 3 }
}

/// Whether a word ends like `4.3E+78`.
fn is_rounded(word: &[u8]) -> bool {
    matches!(word, [b'0'..=b'9', .., b'e' | b'E', b'+', b'2'..=b'9', b'0'..=b'9'] if word.len() < LONGEST_ROW)
}

/// The field before a line's puzzles, or else the words after them.
fn name(line: &Line, tokens: &[Token], puzzles: Span) -> Option<String> {
    let before = line.trim(0..puzzles.start, AROUND_ID);
    let span = if before.is_empty() {
        // What stands around a `=` is a rating.
        let is_named = |word: &&Token| {
            count(line.bytes(&word.span), is_letter) > 0
                && line.plain.get(word.span.end) != Some(&b'=')
        };
        let first = tokens
            .iter()
            .filter(|token| token.span.start >= puzzles.end)
            .find(is_named)?;
        first.span.start..line.plain.len()
    } else {
        let is_end =
            |token: &&Token| token.class == Class::Comma && before.contains(&token.span.start);
        before.start
            ..tokens
                .iter()
                .find(is_end)
                .map_or(before.end, |comma| comma.span.start)
    };
    let is_in_list = line.plain[..puzzles.start]
        .iter()
        .any(|byte| b"[{".contains(byte));
    (!is_in_list).then(|| line.name(span, AROUND_ID))
}
