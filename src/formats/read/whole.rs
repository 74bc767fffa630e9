//! The whole puzzles on one line, among fields that hold ids, ratings, names and solutions.

use itertools::Itertools;

use super::expected::{Expected, LONGEST_WORD};
use super::line::{Class, Line, Span, Token, count, is_cell, is_letter, is_prose};
use super::row::Row;

const AROUND_ID: &[u8] = b" \t\"',;:|=#()[]{}`";

/// The rows of each stretch of the line that is long enough to be a puzzle. A list of cells is
/// left to the tokeniser if it `may_go_on` in the next line.
pub(super) fn find(
    line: &Line,
    tokens: &[Token],
    expected: Expected,
    may_go_on: bool,
) -> Vec<Vec<Row>> {
    let has_text = is_prose(tokens);
    let mut found = Vec::new();
    for field in tokens.split(|token| !token.is_word() && token.class != Class::Slash) {
        if let Some(joined) = joined_rows(line, field, expected) {
            found.push(joined);
            continue;
        }
        let length = |token: &Token| (!token.is_cell()).then_some(token.span.len());
        for words in field.chunk_by(|left, right| length(left) == length(right)) {
            // Four or five short words are as likely to be years or ratings.
            let are_rows = words.len() > 5 || expected.width() == Some(words.len());
            let are_rows = are_rows && words.iter().all(|word| word.class != Class::Text);
            match length(&words[0]) {
                None if words.len() >= expected.fewest_cells() && !may_go_on => found.push(words),
                Some(length) if length == words.len() && are_rows => found.push(words),
                Some(length) if length >= expected.fewest_cells() => {
                    let words = words.chunks(1);
                    found.extend(words.filter(|word| is_grid(line, &word[0], has_text)));
                }
                _ => {}
            }
        }
    }
    drop_ids(line, &mut found);
    let (Some(first), Some(last)) = (found.first(), found.last()) else {
        return Vec::new();
    };
    let id = name(line, tokens, span(first).start..span(last).end);
    let row = |tokens| Row {
        id: id.clone(),
        ..Row::of_tokens(line, tokens)
    };
    let rows = |tokens| parts(tokens).map(row).filter(|row| row.width() > 0);
    found.iter().map(|tokens| rows(tokens).collect()).collect()
}

fn span(tokens: &[Token]) -> Span {
    tokens[0].span.start..tokens[tokens.len() - 1].span.end
}

fn parts(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    tokens.split(|token| token.class == Class::Slash)
}

/// The tokens of rows joined by `/`, less any words before the first row and after the last.
fn joined_rows<'t>(line: &Line, field: &'t [Token], expected: Expected) -> Option<&'t [Token]> {
    let slashes = field.iter().positions(|token| token.class == Class::Slash);
    let [first, second, .., last] = slashes.collect_vec()[..] else {
        return None;
    };
    let words = second - first - 1;
    let rows = field.get(first.checked_sub(words)?..last + 1 + words)?;
    let width = |part| Row::of_tokens(line, part).width();
    let widths = parts(rows).map(width).collect_vec();
    let has = |class| rows.iter().any(|token| token.class == class);
    let is_square = widths.iter().all(|&width| width == widths.len());
    let is_path = has(Class::Text) || has(Class::Letters) && !is_square;
    (widths.iter().sum::<usize>() >= expected.fewest_cells() && !is_path).then_some(rows)
}

/// Whether a long word is a puzzle or a row of a large one, and not a rule, a figure or a name.
fn is_grid(line: &Line, word: &Token, has_text: bool) -> bool {
    let (text, length) = (line.bytes(&word.span), word.span.len());
    let is_rule = text.iter().all(|byte| b"-_*+".contains(byte));
    let is_decimal = text.contains(&b'.') && count(text, |byte| !byte.is_ascii_digit()) == 1;
    let is_quoted = matches!(line.plain[..word.span.start], [.., b'"' | b'\'']);
    let is_short = length <= LONGEST_WORD;
    match word.class {
        Class::Digits => !(has_text && (is_rule || is_decimal && is_short)),
        Class::Letters if is_short => is_quoted || !has_text,
        Class::Letters => length >= 81 || !has_text && length.isqrt().pow(2) == length,
        _ => false,
    }
}

/// Beside a puzzle, a hash or a much shorter field is only its id. Beside a finished grid it is what
/// is left of the puzzle.
fn drop_ids(line: &Line, found: &mut Vec<&[Token]>) {
    let texts = found.iter().map(|tokens| line.bytes(&span(tokens)));
    let longest = texts.max_by_key(|text| text.len()).unwrap_or_default();
    let is_finished = count(longest, |byte| {
        is_cell(byte) && !matches!(byte, b'1'..=b'9')
    }) == 0;
    found.retain(|tokens| {
        let own = line.bytes(&span(tokens));
        own.len() == longest.len()
            || is_finished && tokens[0].class == Class::Digits
            || 2 * own.len() > longest.len() && count(own, is_letter) <= 1
    });
}

/// The field before a line's puzzles, or else the words after them. The items of a list have none.
fn name(line: &Line, tokens: &[Token], puzzles: Span) -> Option<String> {
    if count(&line.plain[..puzzles.start], |byte| b"[{".contains(&byte)) > 0 {
        return None;
    }
    let before = line.trim(0..puzzles.start, AROUND_ID);
    let from = |start| tokens.iter().filter(move |token| token.span.start >= start);
    let span = if before.is_empty() {
        // A word before a `=` begins a rating.
        let is_name = |span: &Span| {
            count(line.bytes(span), is_letter) > 0 && line.plain.get(span.end) != Some(&b'=')
        };
        let first = from(puzzles.end).find(|word| is_name(&word.span))?;
        first.span.start..line.plain.len()
    } else {
        let comma = from(before.start).find(|token| token.class == Class::Comma);
        before.start..comma.map_or(before.end, |comma| comma.span.start.min(before.end))
    };
    Some(line.name(span, AROUND_ID))
}
