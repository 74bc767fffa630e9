//! What a line is when no form claims it: a heading, a header, a puzzle, a row or a title.

use super::cells::{Spacing, is_cell, is_delimiter};
use super::digits::Decoder;
use super::line::{Line, Span, count, is_letter};
use super::looks::remnant;
use super::measures::{LONGEST_NUMBER, NEARLY_ALL, USUAL_SIDE, has_row_of_fields};
use super::records::Records;
use super::row::GridRow;
use super::table::Header;
use super::{brackets, fields, looks};
use crate::formats::error::Fault;
use crate::formats::lines::is_control;
use crate::formats::options::ReadOptions;
use crate::formats::variants;

/// Such as `txt` and `ipuz`. A shorter ending is as likely to be the last cells of a lettered grid.
const EXTENSION_LENGTHS: std::ops::RangeInclusive<usize> = 3..=5;
/// A 12×12, the smallest usual puzzle whose last letters may look like an extension.
const SHORTEST_LETTERED: usize = 12 * 12;
/// A row of art is kept until its grid ends, so this bounds the memory that rows take.
const LONGEST_ART: usize = 4096;

/// Whether a command-line argument is meant as a puzzle, sound or damaged, and not as a path.
pub(in crate::formats) fn looks_typed(text: &str) -> bool {
    let (line, options) = (Line::new(1, text.as_bytes()), ReadOptions::default());
    let is_extension = |end: &str| {
        let is_word =
            end.bytes().all(|byte| byte.is_ascii_lowercase()) && !end.bytes().all(is_cell);
        is_word && EXTENSION_LENGTHS.contains(&end.len())
    };
    let has_extension = text
        .rsplit_once('.')
        .is_some_and(|(_, end)| is_extension(end));
    let cells = count(&line.plain, |byte| {
        is_cell(byte) || b" ,;/|".contains(&byte)
    });
    let is_mostly_cells =
        text.len() >= USUAL_SIDE && NEARLY_ALL.is_reached(cells, line.plain.len());
    let decoder = Decoder::new(&options);
    let has_puzzle = !fields::candidates(&line, &fields::tokens(&line), &decoder).is_empty();
    text.contains('\n')
        || brackets::start(&line).is_some()
        || (!has_extension && variants::is_heading(text))
        || fields::read_variant(&line, line.all()).is_some()
        || is_mostly_cells
        || (has_puzzle && (!has_extension || text.len() >= SHORTEST_LETTERED))
}

/// Adds a line to the records as whatever it is. False if it is only text.
pub(super) fn read(
    line: &Line,
    follows_gap: bool,
    table: &mut Option<Header>,
    records: &mut Records,
) -> bool {
    let is_in_table = table
        .as_ref()
        .is_some_and(|table| table.is_confirmed() || table.fits(line));
    if let Some(numbers) = heading_numbers(line).filter(|_| !is_in_table) {
        for number in numbers {
            records.add_number(line.number, number);
        }
    } else if !read_record(line, table, records) {
        read_text(line, follows_gap, records);
        return false;
    }
    true
}

/// One or two small numbers on a line of their own: a side, an order, a count or an index.
fn heading_numbers(line: &Line) -> Option<Vec<i64>> {
    let tokens = line.tokens(line.all(), |byte| b" \t,;\"".contains(&byte));
    let texts: Vec<_> = tokens.iter().map(|token| line.bytes(token)).collect();
    let texts = match texts[..] {
        _ if has_row_of_fields(&line.plain, is_delimiter) => return None,
        [[digits @ .., b'.']] if digits.len() < LONGEST_NUMBER => vec![digits],
        [number] if number.len() <= LONGEST_NUMBER => texts,
        // `12 34` is a row of a 4×4.
        [[_], [_] | [_, _]] | [b"10", [_]] => texts,
        [side @ [first, second], again] if side == again && first != second && *second != b'0' => {
            texts
        }
        _ => return None,
    };
    texts.into_iter().map(looks::integer).collect()
}

/// Takes a header, a puzzle or a row of one, sound or damaged.
fn read_record(line: &Line, table: &mut Option<Header>, records: &mut Records) -> bool {
    let tokens = fields::tokens(line);
    let candidates = fields::candidates(line, &tokens, &records.decoder);
    let variant = fields::read_variant(line, line.all());
    let has_puzzle = !candidates.is_empty()
        || variant.is_some()
        || table
            .as_ref()
            .is_some_and(|table| table.holds_variant(line));
    if !has_puzzle
        && fields::damaged_token(line, &tokens, remnant::IN_HEADER).is_none()
        && let Some(header) = Header::from_header(line)
    {
        records.add_title(None);
        *table = Some(header);
        return true;
    }
    let row = (candidates.len() <= 1)
        .then(|| row_of(line, records))
        .flatten();
    if let Some(open) = table
        && !row.as_ref().is_some_and(GridRow::is_hollow)
    {
        let is_grid_row = row
            .as_ref()
            .is_some_and(|row| open.is_confirmed() || row.spacing != Spacing::Packed);
        if open.claims(line, has_puzzle, is_grid_row) {
            let outcome = open.read(line, &candidates, &mut records.habit, &mut records.decoder);
            records.add_line(outcome);
            return true;
        } else if !open.is_confirmed() && (has_puzzle || row.is_some()) {
            *table = None;
        }
    }
    let content = line.trim(line.all(), b" \t\"',;");
    let is_joined = has_row_of_fields(&line.plain, |byte| byte == b'/');
    // A lone field may yet be a row, unless the line shows that it has or lacks neighbours.
    let is_lone = |only: &Span| {
        only.start <= content.start
            && only.end >= content.end
            && !is_joined
            && !records.habit.has_solutions
            && !line.plain[..content.start].contains(&b',')
    };
    let is_lone = matches!(&candidates[..], [only] if is_lone(only));
    let is_rounded = |token: &&Span| looks::like_rounded_number(line.bytes(token));
    let outcome = if let Some(outcome) = variant {
        outcome
    } else if has_puzzle && !is_lone {
        fields::pick(line, &candidates, &mut records.habit, &mut records.decoder)
    } else if let Some(number) = tokens.iter().find(is_rounded) {
        Err(line.fault(number.start, fields::MADE_A_NUMBER))
    } else if row.is_some() && is_joined {
        fields::read_whole(
            line,
            content,
            None,
            records.habit.side,
            &mut records.decoder,
        )
    } else if let Some(mut row) = row.or_else(|| is_lone.then(|| GridRow::of_line(line))) {
        row.art = row.art.filter(|line| line.plain.len() <= LONGEST_ART);
        records.add_row(row);
        return true;
    } else {
        return false;
    };
    records.add_line(outcome);
    true
}

fn row_of(line: &Line, records: &Records) -> Option<GridRow> {
    let mut line = line.clone();
    line.drop_comment();
    let row = GridRow::of_line(&line);
    let is_row = looks::like_row(&line, &row.cells, row.spacing, &records.decoder)
        || (row.spacing != Spacing::Packed && records.awaits(&row));
    is_row.then_some(row)
}

/// Takes a line as a title, unless it is more likely a ruined record.
fn read_text(line: &Line, follows_gap: bool, records: &mut Records) {
    records.settle(None);
    let is_in_list = records.habit.side.is_some();
    let shortest = if is_in_list {
        remnant::IN_LIST
    } else {
        remnant::ALONE
    };
    let content = line.trim(line.all(), b" \t\"',;:=-*_~+|");
    let words = line.bytes(&content);
    let is_title = !is_in_list
        || follows_gap
        || records.has_titles
        || records.heading.title.is_some()
        || line.trimmed().ends_with(b":")
        || (looks::role(words).is_some() && !words.contains(&b' '));
    let is_note = looks::like_note(line.trimmed());
    let mut tokens = fields::tokens(line);
    tokens.retain(|token| {
        !is_note
            || !looks::like_figure(line.bytes(token))
            || looks::like_rounded_number(line.bytes(token))
    });
    if let Some(fault) = declare(line, records) {
        records.refuse(fault);
    } else if let Some(index) = line.plain.iter().position(|&byte| is_control(byte)) {
        let message = "expected text, found a control character; restore this line";
        records.refuse(line.fault(index, message));
    } else if let Some(fault) = fields::damaged_token(line, &tokens, shortest) {
        records.refuse(fault);
    } else if looks::like_sheet_error(words) {
        let message = "expected a puzzle, found a spreadsheet's error; restore the puzzle";
        records.refuse(line.fault(content.start, message));
    } else if !is_title && (is_note || words.iter().all(|byte| b"[]{}()".contains(byte))) {
        // A tool's remark, or the end of some code.
    } else if !is_title {
        let message = "expected a puzzle like those above, found text; \
                       restore the puzzle, or begin the line with # if it is a title";
        records.refuse(line.fault(content.start, message));
    } else if words
        .iter()
        .any(|&byte| byte.is_ascii_digit() || is_letter(byte))
    {
        records.add_title(Some(line.name(content)));
    }
}

/// Takes up a line such as YAML's `variant: diagonal` for the puzzles below it.
fn declare(line: &Line, records: &mut Records) -> Option<Fault> {
    let text = line.text(line.all());
    let (key, value) = text
        .split_once([':', '='])
        .filter(|(key, _)| !key.to_lowercase().contains("type"))?;
    let is_late = records.total > 0 && records.decoder.kinds.is_none();
    match records.decoder.declare([(key, value.to_owned())]) {
        Err(error) => Some(line.fault(0, error)),
        Ok(true) if is_late && records.decoder.kinds != Some(Vec::new()) => Some(line.fault(
            0,
            "this kind is declared below a puzzle that was read as classic; move the line up, or give --kind",
        )),
        Ok(_) => None,
    }
}
