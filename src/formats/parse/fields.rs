//! A puzzle on one line, among fields that hold ids, ratings, names and solutions.

use super::cells::{self, Cell, Spacing, Symbol, is_delimiter, is_separator};
use super::digits::{Decoder, PENCIL_MARKS};
use super::found::{Found, Outcome};
use super::line::{Line, Span, count, is_letter};
use super::looks::{like_puzzle, like_remnant, like_rounded_number, remnant};
use super::measures::{
    FEWEST_CELLS, HALF, SLIP, Share, USUAL_CELLS, USUAL_SIDE, has_row_of_fields, is_square,
};
use super::variants;
use crate::formats::error::Fault;
use crate::puzzle::{BoxShape, MAX_SIDE, MIN_SIDE};

/// A 9×9 written with nine candidates for each cell. It is far commoner than a 27×27.
const PENCIL_MARK_CELLS: usize = USUAL_CELLS * USUAL_SIDE;
/// A message about a wrong length names one of these sides, if its cells are within `NEAR_PERCENT`.
const COMMON_SIDES: [usize; 6] = [4, 6, 9, 12, 16, 25];
const NEAR_PERCENT: usize = 15;
/// Among other words, fewer words of one length may well be ratings or ids, and not rows.
const FEWEST_ALIKE_ROWS: usize = 7;
/// A bad field this long beside a small puzzle is the real puzzle, and the small one only its id.
const RIVAL_LENGTH: Share = Share(3, 2);
pub(super) const MADE_A_NUMBER: &str = "a spreadsheet has made this puzzle a number, and digits \
     are lost; go back to the original file and import the column as text";
pub(super) const ONLY_SOLUTION: &str =
    "expected a puzzle beside this solution; restore the puzzle or remove the line";

fn ends_field(byte: u8) -> bool {
    is_separator(byte) || b"=(){}".contains(&byte)
}

pub(super) fn tokens(line: &Line) -> Vec<Span> {
    line.tokens(line.all(), ends_field)
}

/// Reads a span that is one whole puzzle. `usual_side` is that of its neighbours, for messages.
pub(super) fn read_whole(
    line: &Line,
    span: Span,
    drawn: Option<BoxShape>,
    usual_side: Option<usize>,
    decoder: &mut Decoder,
) -> Outcome {
    let span = line.trim(span, b" \t\"'=/");
    let text = line.bytes(&span);
    if like_rounded_number(text) {
        return Err(line.fault(span.start, MADE_A_NUMBER));
    }
    if has_row_of_fields(text, |byte| byte == b'/') {
        let (cells, spacing) = joined_rows(line, span)?;
        return decoder.read(&cells, spacing, drawn, true);
    }
    let (cells, spacing) = cells::cut(line, span.clone());
    if cells.is_empty() {
        return Err(line.fault(span.start, "expected a puzzle, found nothing; fill it in"));
    }
    read_cells(&cells, spacing, drawn, usual_side, decoder)
}

/// Reads cells, at least one, that were given in one stretch.
pub(super) fn read_cells(
    cells: &[Cell],
    spacing: Spacing,
    drawn: Option<BoxShape>,
    usual_side: Option<usize>,
    decoder: &mut Decoder,
) -> Outcome {
    let is_digit = |cell: &Cell| {
        cell.number()
            .is_some_and(|number| (1..=9).contains(&number))
    };
    if cells.len() == PENCIL_MARK_CELLS
        && decoder.stated_side() != Some(PENCIL_MARK_CELLS.isqrt())
        && cells
            .iter()
            .all(|cell| is_digit(cell) || cell.is_marked_blank())
        && cells.iter().any(is_digit)
        && spacing == Spacing::Packed
    {
        return Err(cells[0].fault(PENCIL_MARKS));
    }
    let side = cells.len().isqrt();
    let is_whole = is_square(cells.len()) && side >= MIN_SIDE;
    let read = is_whole.then(|| decoder.read(cells, spacing, drawn, false));
    // A 9×9 that has lost cells may by chance have a square number left.
    let is_shortened = side < USUAL_SIDE && cells.iter().any(|cell| cell.number() == Some(9));
    let is_among_usual = usual_side == Some(USUAL_SIDE);
    match read {
        Some(Ok(found)) if side != USUAL_SIDE - 1 || !is_among_usual || !found.clashes() => {
            Ok(found)
        }
        Some(Err(fault)) if !is_shortened || (!is_among_usual && side + SLIP < USUAL_SIDE) => {
            Err(fault)
        }
        _ => Err(wrong_length(
            cells,
            spacing,
            decoder.stated_side().or(usual_side),
        )),
    }
}

fn wrong_length(cells: &[Cell], spacing: Spacing, usual_side: Option<usize>) -> Fault {
    let found = cells.len();
    let distance = |side: &usize| (side * side).abs_diff(found) * 100 / (side * side);
    let near = COMMON_SIDES
        .into_iter()
        .filter(|side| distance(side) <= NEAR_PERCENT);
    let side = usual_side
        .or(near.min_by_key(distance))
        .unwrap_or(USUAL_SIDE);
    let expected = side * side;
    if found > MAX_SIDE * MAX_SIDE {
        return cells[0].fault(format_args!(
            "found {found} cells, past the limit of side {MAX_SIDE}; give each puzzle its own line"
        ));
    }
    let is_number = spacing == Spacing::Packed
        && cells[0].number() != Some(0)
        && cells.iter().all(|cell| cell.number().is_some());
    let advice = if is_number && found < expected && HALF.is_exceeded(found, expected) {
        "if a spreadsheet has made it a number and lost its leading zeros, \
         go back to the original file and import the column as text"
    } else {
        "correct the line, or begin it with # if it is no puzzle"
    };
    let is_bad = |cell: &&Cell| matches!(cell.symbol, Symbol::Bad(_));
    let at = cells.iter().find(is_bad).or(cells.get(expected));
    at.unwrap_or(&cells[found - 1]).fault(format_args!(
        "expected a square number of cells, such as {expected} for a {side}×{side}, \
         found {found}; {advice}"
    ))
}

/// The cells of rows joined by `/`.
fn joined_rows(line: &Line, span: Span) -> Result<(Vec<Cell>, Spacing), Fault> {
    let rows: Vec<_> = line.split(span, |byte| byte == b'/').collect();
    let (mut cells, mut spacing) = (Vec::new(), Spacing::Packed);
    for (row, number) in rows.iter().zip(1..) {
        let (row_cells, row_spacing) = cells::cut(line, row.clone());
        if row_cells.len() != rows.len() {
            let message = format!(
                "{side} rows are joined by /, so each needs {side} cells, but row {number} has {}; \
                 look for a missing cell or row",
                row_cells.len(),
                side = rows.len(),
            );
            return Err(line.fault(row.start, message));
        }
        cells.extend(row_cells);
        spacing = row_spacing;
    }
    Ok((cells, spacing))
}

/// The game ID of a variant, if the span holds one.
pub(super) fn read_variant(line: &Line, span: Span) -> Option<Outcome> {
    line.bytes(&span).contains(&b':').then_some(())?;
    let fields = line.tokens(span, |byte| b" \t\"'".contains(&byte));
    fields.iter().enumerate().find_map(|(index, field)| {
        // An id may come first in a row of a table, and a time or `id:puzzle` is no game.
        let text = line.bytes(field);
        let colon = text.iter().position(|&byte| byte == b':')?;
        let start = text[..colon].iter().rposition(|byte| b",;".contains(byte));
        let start = start.map_or(0, |delimiter| delimiter + 1);
        let body = text[colon + 1..].split(|&byte| ends_field(byte)).next()?;
        if !body.is_empty() && body.iter().all(|byte| b"0123456789.-".contains(byte)) {
            return None;
        }
        let game = field.start + start..field.end;
        let puzzle = variants::game_id(&line.text(game.clone()), line.number, game.start + 1)?;
        let id = (index > 0 || start > 0).then(|| line.trim(0..game.start, b" \t\"',;"));
        Some(puzzle.map(|puzzle| {
            let mut found = Found::new(puzzle, line.number);
            found.label.id = id.map(|id| line.name(id));
            found
        }))
    })
}

/// The spans of a line that look like puzzles.
pub(super) fn candidates(line: &Line, tokens: &[Span], decoder: &Decoder) -> Vec<Span> {
    let mut spans = Vec::new();
    // Cells or rows with spaces between them, which only delimiters or quotes can set apart.
    if tokens.len() >= MIN_SIDE {
        let (fields, _) = line.fields(is_delimiter);
        spans.extend(
            fields
                .into_iter()
                .filter(|field| is_spread_puzzle(line, field)),
        );
    }
    let spread = spans.len();
    let alike = tokens.chunk_by(|left, right| {
        left.len() == right.len() && line.plain[left.end..right.start].iter().all(|&b| b == b' ')
    });
    for group in alike {
        let whole = group[0].start..group[group.len() - 1].end;
        let within = spans[..spread].partition_point(|span| span.end <= whole.start);
        if spans[..spread]
            .get(within)
            .is_some_and(|span| span.start <= whole.start)
        {
            continue;
        }
        if group.len() >= FEWEST_ALIKE_ROWS
            && group.len() == group[0].len()
            && is_spread_puzzle(line, &whole)
        {
            spans.push(whole);
        } else {
            let is_puzzle = |token: &&Span| like_puzzle(line.bytes(token), decoder);
            spans.extend(group.iter().filter(is_puzzle).cloned());
        }
    }
    spans.sort_by_key(|span| span.start);
    spans
}

/// Whether a span is a puzzle in equal rows, or in single cells, and nothing else.
fn is_spread_puzzle(line: &Line, span: &Span) -> bool {
    let tokens = line.tokens(span.clone(), |byte| is_separator(byte) || byte == b'/');
    let text = line.bytes(span);
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || cells::is_mark(byte);
    let are_rows = tokens.iter().all(|token| token.len() == tokens.len())
        && tokens
            .iter()
            .all(|token| line.bytes(token).iter().all(|&byte| is_plain(byte)));
    let is_single = |token: &Span| cells::single(line.bytes(token)).is_some();
    let are_cells = tokens.len() >= FEWEST_CELLS && tokens.iter().all(is_single);
    text.iter().any(|&byte| is_separator(byte))
        && ((tokens.len() >= MIN_SIDE && are_rows) || are_cells)
}

/// What the lines before have shown.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Habit {
    /// The side of the last puzzle, if that was on one line.
    pub side: Option<usize>,
    /// Whether puzzles have had their solutions beside them.
    pub has_solutions: bool,
}

/// Picks the puzzle among the candidates, of which there is at least one. Their order does not
/// tell, and a sound solution must not stand in for a damaged puzzle.
pub(super) fn pick(
    line: &Line,
    spans: &[Span],
    habit: &mut Habit,
    decoder: &mut Decoder,
) -> Outcome {
    let read = |span: &Span| read_whole(line, span.clone(), None, habit.side, decoder);
    let mut readings: Vec<_> = spans.iter().zip(spans.iter().map(read)).collect();
    let is_map = |(_, outcome): &(_, Outcome)| outcome.as_ref().is_ok_and(Found::is_map);
    let map = readings.iter().position(is_map).filter(|_| spans.len() > 1);
    let map = map.map(|index| readings.remove(index).1).transpose()?;
    let open_side = |outcome: &Outcome| {
        let found = outcome.as_ref().ok().filter(|found| found.has_blanks());
        found.map(Found::side)
    };
    let best = (0..readings.len())
        .rev()
        .max_by_key(|&index| open_side(&readings[index].1));
    let (span, chosen) = readings.remove(best.expect("there is a candidate"));
    let mut found = chosen?;
    let givens = found.puzzle.givens();
    for (other_span, other) in readings {
        let is_rival = !found.has_blanks()
            || RIVAL_LENGTH.is_reached(other_span.len(), span.len())
            || (other_span.start < span.start && other_span.len().abs_diff(span.len()) <= 2 * SLIP);
        let other = match other {
            Err(fault) if is_rival => return Err(fault),
            Err(_) => continue,
            Ok(other) => other,
        };
        let others = other.puzzle.givens();
        if other.side() > found.side() {
            let message = format!(
                "expected {} cells like the grid beside it, found {}; restore the puzzle",
                others.cells().len(),
                givens.cells().len()
            );
            return Err(line.fault(span.end - 1, message));
        } else if other.side() == found.side() && other.has_blanks() && !others.extends(givens) {
            let message = "expected one puzzle on this line, found a second; give each its own \
                           line, or add a header that names one column `puzzle`";
            return Err(line.fault(other_span.start.max(span.start), message));
        }
        habit.has_solutions |= found.has_blanks() && !other.has_blanks();
    }
    if !found.has_blanks() {
        check_not_solution(line, span, spans.len(), *habit)?;
    }
    found.label.id = name(line, span, spans);
    Ok(match map.filter(|map| map.side() == found.side()) {
        Some(map) => found.joined(map),
        None => found,
    })
}

/// A full grid is a puzzle too, unless the line shows that its real puzzle is lost.
fn check_not_solution(line: &Line, span: &Span, grids: usize, habit: Habit) -> Result<(), Fault> {
    let mut others = tokens(line);
    others.retain(|token| token.end <= span.start || token.start >= span.end);
    if let Some(fault) =
        damaged_token(line, &others, remnant::BESIDE_SOLUTION).filter(|_| grids == 1)
    {
        return Err(fault);
    }
    let before = line.plain[..span.start].iter().rev();
    let mut before = before.filter(|byte| !b" \"'".contains(byte));
    let follows_empty_field = before.next().is_some_and(|byte| b",;".contains(byte))
        && before.next().is_none_or(|byte| b",;".contains(byte));
    if grids == 1 && (follows_empty_field || habit.has_solutions) {
        return Err(line.fault(span.start, ONLY_SOLUTION));
    }
    Ok(())
}

/// The fault of a token that was once a puzzle.
pub(super) fn damaged_token(line: &Line, tokens: &[Span], shortest: usize) -> Option<Fault> {
    tokens.iter().find_map(|token| {
        let text = line.bytes(token);
        if like_rounded_number(text) {
            return Some(line.fault(token.start, MADE_A_NUMBER));
        }
        let cells = like_remnant(text, shortest).then(|| cells::cut(line, token.clone()).0)?;
        Some(wrong_length(&cells, Spacing::Packed, None))
    })
}

/// What stands before the first grid, or else the words after the last.
fn name(line: &Line, puzzle: &Span, spans: &[Span]) -> Option<String> {
    let bare = |span| line.trim(span, b" \t\"',;:|=#()[]");
    let is_grid = |span: &&Span| span.len() >= puzzle.len();
    let (first, last) = (spans.iter().find(is_grid)?, spans.iter().rfind(is_grid)?);
    let before = bare(0..first.start);
    if !before.is_empty() {
        let first_field = line.split(before, is_delimiter).next()?;
        return Some(line.name(bare(first_field)));
    }
    let is_separator = |byte| byte == b' ' || is_delimiter(byte);
    let mut words = line.tokens(last.end..line.plain.len(), is_separator);
    words.retain(|word| !line.bytes(word).contains(&b'='));
    let first = words
        .iter()
        .find(|word| count(line.bytes(word), is_letter) > 0)?;
    Some(line.name(bare(first.start..words.last()?.end)))
}
