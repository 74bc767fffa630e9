//! Random puzzles through every form.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::forms::{BY_POSITION, Form, MANY_LINES, ONE_LINE, Sample};
use super::{entries_with, read, read_slowly};
use crate::formats::alphabet::Notation;
use crate::formats::{Layout, ReadOptions, write_grid};
use crate::puzzle::{BoxShape, Sudoku};
use crate::rng::Rng;

/// A sound puzzle with about `percent` of its cells given, and above 0 the largest digit in
/// every row.
fn sample(shape: BoxShape, percent: usize, rng: &mut Rng) -> Sample {
    let side = shape.side();
    let mut digits: Vec<_> = (1..=side as u8).collect();
    rng.shuffle(&mut digits);
    let digit = |cell: usize| {
        let (row, column) = (cell / side, cell % side);
        digits[(row % shape.rows() * shape.columns() + row / shape.rows() + column) % side]
    };
    let mut cells: Vec<_> = (0..shape.cells()).map(digit).collect();
    let solution = Sudoku::new(shape, &cells).unwrap();
    for (index, cell) in cells.iter_mut().enumerate() {
        let is_given = match usize::from(*cell) {
            _ if percent.is_multiple_of(100) => percent > 0,
            1 => index / side == 1,
            digit => digit == side || rng.below(100) < percent,
        };
        *cell *= u8::from(is_given);
    }
    let puzzle = solution.with_givens(&cells);
    Sample { puzzle, solution }
}

fn puzzles(side: usize, count: usize, percent: usize, seed: u64) -> Vec<Sample> {
    let (shape, mut rng) = (BoxShape::for_side(side).unwrap(), Rng::new(seed));
    (0..count)
        .map(|_| sample(shape, percent, &mut rng))
        .collect()
}

fn stored(puzzles: &[Sample]) -> Vec<String> {
    puzzles
        .iter()
        .map(|puzzle| puzzle.givens().to_string())
        .collect()
}

/// Spoils the cell of a record that is about `place` percent of the way through its puzzle.
fn spoil_cell(record: &str, intact: &str, place: usize, change: &str) -> String {
    let givens = record
        .char_indices()
        .filter(|&(_, own)| ('1'..='9').contains(&own));
    let start = record.find(intact).unwrap_or(0);
    let places: Vec<_> = givens
        .map(|(index, _)| index)
        .filter(|&index| index >= start && !record[..index].ends_with('-'))
        .take(20)
        .collect();
    let index = places[place * places.len() / 100];
    format!(
        "{}{}{}",
        &record[..index],
        change.replace('#', &record[index..=index]),
        &record[index + 1..]
    )
}

/// Every answer is one of the sound puzzles, in order, and the damage is reported.
fn assert_refused(form: &Form, records: &[String], puzzles: &[Sample], damaged: usize) {
    let text = form.file(records);
    let found = read(&text);
    let mut sound = stored(puzzles);
    sound.remove(damaged);
    let (errors, answers): (Vec<_>, Vec<_>) =
        found.iter().partition(|entry| entry.starts_with("in:"));
    let mut rest = sound.iter();
    let is_sound = answers
        .iter()
        .all(|answer| rest.any(|puzzle| puzzle == *answer));
    assert!(
        is_sound && !errors.is_empty(),
        "{}:\n{text}\n{found:#?}",
        form.name
    );
    assert_eq!(
        found.len(),
        puzzles.len(),
        "{}:\n{text}\n{found:#?}",
        form.name
    );
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_form_round_trips(
        side in prop::sample::select(&[4, 6, 8, 9, 9, 9, 10, 12, 16][..]),
        count in 1..4_usize,
        percent in 55..90_usize,
        seed: u64,
    ) {
        let percent = if side > 9 { percent } else { 2 * (percent - 50) };
        let puzzles = puzzles(side, count, percent, seed);
        // At other sides, the room for a box could as well hold another number of cells.
        let is_clear = |form: &&Form| match form.name {
            "tight spaces" => side <= 9,
            "wide spaces" => side >= 9,
            _ => true,
        };
        for form in ONE_LINE.iter().chain(MANY_LINES).chain(BY_POSITION).filter(is_clear) {
            let text = form.file(&form.records(&puzzles));
            assert_eq!(read(&text), stored(&puzzles), "{}:\n{text}", form.name);
            assert_eq!(read_slowly(&text), stored(&puzzles), "{}:\n{text}", form.name);
        }
    }

    #[test]
    fn what_is_written_reads_back(
        (rows, columns) in (2..=5_usize, 2..=5_usize),
        percent in prop::sample::select(&[0, 40, 100][..]),
        first in prop::sample::select(&[0, 1, 10][..]),
        seed: u64,
    ) {
        let shape = BoxShape::new(rows, columns).unwrap();
        let puzzle = sample(shape, percent, &mut Rng::new(seed)).puzzle;
        let alphabet = crate::formats::Alphabet::counting_from(first, shape.side()).unwrap();
        let large = [Notation::Characters(alphabet), Notation::NumbersFromZero];
        let notations = large.into_iter().filter(|_| shape.side() > 9).chain([Notation::Numbers]);
        for notation in notations {
            for layout in [Layout::Line, Layout::Grid, Layout::Order] {
                let mut text = Vec::new();
                let written = (0..2).try_for_each(|_| write_grid(&mut text, puzzle.givens(), Some(shape), &notation, layout));
                prop_assert_eq!(written.is_err(), layout == Layout::Order && rows != columns);
                let text = String::from_utf8(text).unwrap();
                // Only a drawing shows its boxes.
                let box_shape = (layout == Layout::Line).then_some(shape).filter(|_| rows > columns || (rows, columns) == (2, 4));
                let entries = entries_with(&text, &ReadOptions { box_shape, alphabet: None, kind: None });
                if written.is_ok() {
                    let read: Vec<_> = entries.into_iter().map(|entry| entry.map(|record| record.puzzle)).collect();
                    assert_eq!(read, vec![Ok(puzzle.clone().into()); 2], "\n{text}");
                }
            }
        }
    }

    #[test]
    fn a_spoiled_cell_spoils_its_own_record(
        damaged in 0..3_usize,
        place in 10..100_usize,
        change in prop::sample::select(&["", "##", "Z", "é", "#.#", "\u{0}"][..]),
        seed: u64,
    ) {
        let puzzles = puzzles(9, 3, 35, seed);
        for form in ONE_LINE.iter().chain(MANY_LINES) {
            // An empty field is a blank.
            if change.is_empty() && ["sheet", "tabs"].contains(&form.name) {
                continue;
            }
            let mut records = form.records(&puzzles);
            let start = stored(&puzzles)[damaged].replace('/', "");
            let start = [start.replace('.', "0"), start].into_iter().find(|start| records[damaged].contains(start));
            records[damaged] = spoil_cell(&records[damaged], &start.unwrap_or_default(), place + 10 * usize::from(place < 30), change);
            assert_refused(form, &records, &puzzles, damaged);
        }
    }

    #[test]
    fn a_lost_or_repeated_row_spoils_its_own_grid(
        damaged in 0..3_usize,
        row in 1..8_usize,
        copies in prop::sample::select(&[0, 2][..]),
        seed: u64,
    ) {
        let puzzles = puzzles(9, 3, 45, seed);
        for form in MANY_LINES.iter().chain(BY_POSITION) {
            let mut records = form.records(&puzzles);
            let mut lines: Vec<_> = records[damaged].lines().collect();
            let rows = (1..lines.len()).filter(|&index| lines[index].contains('9'));
            let index = rows.clone().nth(row - 1).unwrap();
            lines.splice(index..=index, vec![lines[index]; copies]);
            records[damaged] = lines.join("\n");
            assert_refused(form, &records, &puzzles, damaged);
        }
    }

    #[test]
    fn a_line_cut_short_is_no_title(damaged in 0..3_usize, length in 8..81_usize, seed: u64) {
        let puzzles = puzzles(9, 3, 35, seed);
        for name in ["dots", "zeros", "titled", "Kaggle", "solution first", "id first", "counted"] {
            let form = ONE_LINE.iter().find(|form| form.name == name).unwrap();
            let mut records = form.records(&puzzles);
            let cells = stored(&puzzles)[damaged].replace('/', "");
            for blank in [".", "0", "_"] {
                let cells = cells.replace('.', blank);
                records[damaged] = records[damaged].replace(&cells, &cells[..length]);
            }
            assert_refused(form, &records, &puzzles, damaged);
        }
    }
}

#[test]
fn a_run_longer_than_is_held_is_never_misaligned() {
    let puzzles = puzzles(9, 7_000, 30, 1);
    let form = &MANY_LINES[0];
    let mut records = form.records(&puzzles);
    assert!(read(&form.file(&records)) == stored(&puzzles));
    records[7].drain(..10);
    let found = read(&form.file(&records));
    assert!(found.iter().all(|entry| entry.starts_with("in:")));
}
