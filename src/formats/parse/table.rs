//! A table with a header and a puzzle in each row.

use super::digits::Decoder;
use super::fields::{self, Habit, MADE_A_NUMBER, ONLY_SOLUTION};
use super::found::{Found, Outcome};
use super::line::{Line, Span, count};
use super::looks::{Role, like_remnant, like_rounded_number, remnant, role};
use super::measures::{USUAL_CELLS, USUAL_SIDE};
use super::quick::Quick;
use crate::formats::error::Fault;
use crate::formats::variants;
use crate::puzzle::Variant;

/// The most digits that a floating-point number keeps.
const FLOAT_DIGITS: usize = 17;
/// A rounded puzzle keeps at least this many givens. One with fewer was typed that way, as a test.
const FEWEST_KEPT: usize = 3;
/// The most characters in a row whose quoted field runs over several lines.
const MAX_QUOTED: usize = 1 << 14;

pub(super) struct Header {
    delimiter: u8,
    names: Vec<String>,
    roles: Vec<Option<Role>>,
    /// The columns that can declare a kind.
    declaring: Vec<usize>,
    /// The columns in which a results folder keeps a puzzle's boxes and cages.
    boxes: Option<usize>,
    rules: Option<usize>,
    /// Known once a row has been read; until then the header may have been a mere title.
    column: Option<usize>,
    unfinished: Option<Line>,
}

impl Header {
    /// The table that a line heads, if it names a column of puzzles or of solutions.
    pub fn from_header(line: &Line) -> Option<Self> {
        line.plain.iter().find(|byte| byte.is_ascii_alphabetic())?;
        let uses = |&delimiter: &u8| count(&line.plain, |byte| byte == delimiter);
        let delimiter = b"|,;\t".iter().copied().max_by_key(uses)?;
        let (fields, _) = line.fields(|byte| byte == delimiter);
        let roles: Vec<_> = fields.iter().map(|field| role(line.bytes(field))).collect();
        let find = |name: &[u8]| {
            let mut names = fields.iter().map(|field| line.bytes(field));
            names.position(|own| own.eq_ignore_ascii_case(name))
        };
        let names_grids = roles.iter().flatten().any(|&role| role <= Role::Solution);
        let is_named = |field: &&Span| !field.is_empty();
        let names = || fields.iter().map(|field| line.name(field.clone()));
        (names_grids && fields.iter().filter(is_named).count() > 1).then(|| Self {
            delimiter,
            names: names().collect(),
            declaring: names()
                .enumerate()
                .filter(|(_, name)| variants::may_declare(name))
                .map(|(column, _)| column)
                .collect(),
            boxes: find(b"box"),
            rules: find(b"rules").filter(|_| find(b"kind").is_some()),
            roles,
            column: None,
            unfinished: None,
        })
    }

    /// Whether a line is a row of a results folder's variant, whose grid may be too small to notice.
    pub fn holds_variant(&self, line: &Line) -> bool {
        self.rules.is_some_and(|column| {
            let (fields, _) = line.fields(|byte| byte == self.delimiter);
            let rules = fields.get(column);
            rules.is_some_and(|rules| variants::is_heading(&line.text(rules.clone())))
        })
    }

    pub fn is_confirmed(&self) -> bool {
        self.column.is_some()
    }

    /// Whether a line has as many fields as the header.
    pub fn fits(&self, line: &Line) -> bool {
        line.fields(|byte| byte == self.delimiter).0.len() == self.roles.len()
    }

    /// Whether what looks like a comment is a row whose first field, such as `#2`, is its id.
    pub fn is_marked_row(&self, line: &Line, decoder: &Decoder) -> bool {
        let first_field_end = line.plain.iter().position(|&byte| byte == self.delimiter);
        let candidates = fields::candidates(line, &fields::tokens(line), decoder);
        self.fits(line)
            && line.trimmed().get(1) != Some(&b' ')
            && candidates
                .first()
                .is_some_and(|first| Some(first.start) > first_field_end)
    }

    /// Whether a line is one of its rows, sound or damaged, and not a title or another form.
    pub fn claims(&self, line: &Line, has_puzzle: bool, is_grid_row: bool) -> bool {
        let content = line.bytes(&line.trim(line.all(), b" ,;\t"));
        let has_two_fields = content.contains(&self.delimiter);
        let is_delimited = line.plain.contains(&self.delimiter);
        if self.is_confirmed() {
            has_two_fields || (is_delimited && (has_puzzle || is_grid_row))
        } else {
            (is_delimited && has_puzzle) || ((has_two_fields || self.fits(line)) && !is_grid_row)
        }
    }

    pub fn quick(&self) -> Option<Quick> {
        let is_plain = self.boxes.or(self.rules).is_none()
            && self.declaring.is_empty()
            && self.unfinished.is_none();
        self.column.filter(|_| is_plain).map(|index| Quick::Column {
            delimiter: self.delimiter,
            index,
        })
    }

    /// The start of a row that has left a quote open.
    pub fn take_unfinished(&mut self) -> Option<Line> {
        self.unfinished.take()
    }

    /// Keeps a line whose row goes on in the next, or gives it back.
    pub fn keep_if_unfinished(&mut self, line: Line) -> Option<Line> {
        let (_, is_open) = line.fields(|byte| byte == self.delimiter);
        if is_open && line.plain.len() < MAX_QUOTED {
            self.unfinished = Some(line);
            return None;
        }
        Some(line)
    }

    /// Reads a row, in which `candidates` look like puzzles.
    pub fn read(
        &mut self,
        line: &Line,
        candidates: &[Span],
        habit: &mut Habit,
        decoder: &mut Decoder,
    ) -> Outcome {
        let (fields, _) = line.fields(|byte| byte == self.delimiter);
        let field = |column: usize| {
            let end = line.plain.len();
            fields.get(column).cloned().unwrap_or(end..end)
        };
        // The commas of a game ID may not have been quoted, so it is sought in the whole line.
        let game = fields::read_variant(line, line.all()).filter(|_| self.rules.is_none());
        let is_game = |field: &Span| fields::read_variant(line, field.clone()).is_some();
        let has_colon = |field: &Span| line.bytes(field).contains(&b':');
        let game_column = || {
            game.as_ref().and_then(|_| {
                fields
                    .iter()
                    .position(is_game)
                    .or(fields.iter().position(has_colon))
            })
        };
        let column = self.column.or_else(game_column);
        let column = column.or_else(|| self.find_column(line, &fields, candidates));
        let column = column.ok_or_else(|| line.fault(0, ONLY_SOLUTION))?;
        let span = field(column);
        let boxes = self
            .boxes
            .and_then(|column| line.text(field(column)).parse().ok());
        let rules = self
            .rules
            .map(field)
            .filter(|rules: &Span| !rules.is_empty());
        let mut found = match (rules, game) {
            (Some(rules), _) => {
                let variant = line.text(rules.clone()).parse::<Variant>();
                let variant = variant.map_err(|error| line.fault(rules.start, error))?;
                Found::new(variant, line.number)
            }
            (_, Some(outcome)) if has_colon(&span) => outcome?,
            _ => {
                let around = decoder.kinds.clone();
                let pairs = self
                    .declaring
                    .iter()
                    .map(|&column| (&self.names[column], line.text(field(column))));
                let declared = decoder.declare(pairs).map_err(|error| line.fault(0, error));
                let found = declared.and_then(|_| {
                    fields::read_whole(line, span.clone(), boxes, habit.side, decoder)
                });
                decoder.kinds = around;
                found?
            }
        };
        if is_rounded(line.bytes(&span)) {
            return Err(line.fault(span.start, MADE_A_NUMBER));
        }
        if found.puzzle.as_sudoku().is_some() {
            self.check_neighbours(line, &fields, column, &found, candidates)?;
        }
        self.column = Some(column);
        let name = self.name_column(column);
        found.label.id = name.map(|column| line.name(field(column)));
        found.is_declared = true;
        // R leaves the column of row names out of the header.
        let shift = usize::from(
            fields.len() == self.names.len() + 1
                && column > 0
                && self.roles[column - 1].is_some_and(|role| role <= Role::Grid),
        );
        for (own, key) in self.names.iter().enumerate() {
            let other = field(own + shift);
            if own + shift == column || Some(own) == name || other.is_empty() {
                continue;
            }
            let map = (other.len() >= found.puzzle.givens().cells().len() && found.takes_map())
                .then(|| {
                    fields::read_whole(line, other.clone(), None, None, &mut decoder.clone()).ok()
                })
                .flatten();
            if let Some(map) = map.filter(|map| map.is_map() && map.side() == found.side()) {
                found = found.joined(map);
            } else if !key.is_empty()
                && self.roles[own] != Some(Role::Solution)
                && Some(own) != self.rules
            {
                found.label.attributes.push((key.clone(), line.name(other)));
            }
        }
        Ok(found)
    }

    /// The column named as the puzzle's, unless its content says that it holds only a name.
    fn find_column(&self, line: &Line, fields: &[Span], candidates: &[Span]) -> Option<usize> {
        let role = |column: usize| self.roles.get(column).copied().flatten();
        let is_named = |column: usize| role(column).is_some_and(|role| role <= Role::Grid);
        let holds_grid = |column: usize| {
            let (field, text) = (&fields[column], line.bytes(&fields[column]));
            let next = candidates.partition_point(|span| span.start < field.start);
            candidates
                .get(next)
                .is_some_and(|span| span.start < field.end)
                || like_rounded_number(text)
                || (is_named(column) && like_remnant(text, remnant::IN_NAMED_COLUMN))
        };
        // R leaves the column of row names out of the header.
        let is_shifted = fields.len() == self.roles.len() + 1 && !holds_grid(0);
        let solution = |column: usize| role(column) == Some(Role::Solution);
        let mut columns: Vec<_> = (0..fields.len())
            .filter(|&column| holds_grid(column))
            .collect();
        if is_shifted && columns.len() == 2 && solution(columns[1] - 1) && is_named(columns[0] - 1)
        {
            return Some(columns[0]);
        }
        columns.retain(|&column| !solution(column));
        let best = columns.into_iter().min_by_key(|&column| {
            let rank = role(column)
                .filter(|_| is_named(column))
                .unwrap_or(Role::Id);
            (rank, std::cmp::Reverse(fields[column].len()))
        });
        best.or((0..self.roles.len()).find(|&column| is_named(column)))
    }

    /// A shifted row may put the solution in the puzzle's column, and a cut may leave a square.
    fn check_neighbours(
        &self,
        line: &Line,
        fields: &[Span],
        column: usize,
        found: &Found,
        candidates: &[Span],
    ) -> Result<(), Fault> {
        let Some(span) = fields.get(column) else {
            return Ok(());
        };
        let solution = self
            .roles
            .iter()
            .position(|&role| role == Some(Role::Solution));
        let solution = solution.and_then(|column| fields.get(column));
        if found.side() < USUAL_SIDE
            && solution.is_some_and(|solution| solution.len() == USUAL_CELLS)
            && span.len() < USUAL_CELLS
            && !line.bytes(span).contains(&b' ')
        {
            let message = format!(
                "expected 81 cells like the solution, found {}; restore the puzzle",
                span.len()
            );
            return Err(line.fault(span.end - 1, message));
        }
        let is_open =
            |other: &&Span| other.len() == span.len() && like_remnant(line.bytes(other), 0);
        let is_named = self.roles.get(column).copied().flatten().is_some();
        let rival = candidates
            .iter()
            .filter(|other| other.start != span.start)
            .find(is_open);
        match rival {
            Some(rival) if !found.has_blanks() => {
                let message = "this looks like the puzzle, and the puzzle's column holds a full \
                               grid; make the row match the header";
                Err(line.fault(rival.start, message))
            }
            None if !found.has_blanks()
                && !is_named
                && self.column.is_none()
                && solution.is_none() =>
            {
                Err(line.fault(span.start, ONLY_SOLUTION))
            }
            _ => Ok(()),
        }
    }

    fn name_column(&self, puzzle: usize) -> Option<usize> {
        let with = |wanted: Role| {
            let mut columns = (0..self.roles.len()).filter(|&column| column != puzzle);
            columns.find(|&column| self.roles[column] == Some(wanted))
        };
        let last_resort =
            || with(Role::Puzzle).filter(|_| self.roles.get(puzzle) != Some(&Some(Role::Puzzle)));
        with(Role::Id).or(with(Role::Name)).or_else(last_resort)
    }
}

/// Whether a 9×9 has the 15 to 17 digits of a floating-point number, and then only zeros.
fn is_rounded(text: &[u8]) -> bool {
    let is_given = |byte: u8| byte != b'0';
    text.len() == USUAL_CELLS
        && text.iter().all(u8::is_ascii_digit)
        && is_given(text[0])
        && count(&text[..FLOAT_DIGITS], is_given) >= FEWEST_KEPT
        && count(&text[USUAL_SIDE..FLOAT_DIGITS], is_given) > 0
        && count(&text[FLOAT_DIGITS..], is_given) == 0
}
