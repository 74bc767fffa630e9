use std::collections::BTreeMap;
use std::ops::ControlFlow;

use super::*;
use crate::budget::Meter;
use crate::exact;
use crate::puzzle::{BoxShape, Sudoku};
use crate::rng::Rng;

fn request(boxes: &str, givens: usize) -> Request {
    Request::new(boxes.parse().unwrap(), Clues::Givens(givens))
}

fn full(boxes: &str, index: u64) -> Sudoku {
    let request = Request::new(boxes.parse().unwrap(), Clues::Percent(100.0));
    request.puzzle(1, index).unwrap()
}

/// The rectangles whose corners read `a b / b a`. Their number survives every shuffle of rows,
/// columns and digits, so it tells a mixed grid from a disguised pattern.
fn rectangles(cells: &[u8]) -> usize {
    let side = cells.len().isqrt();
    let (rows, mut found): (Vec<_>, _) = (cells.chunks(side).collect(), 0);
    for (index, upper) in rows.iter().enumerate() {
        for lower in &rows[..index] {
            let mut below = [0; 101];
            for (&top, &bottom) in upper.iter().zip(*lower) {
                below[usize::from(top)] = usize::from(bottom);
            }
            found += (1..=side)
                .filter(|&digit| below[below[digit]] == digit)
                .count()
                / 2;
        }
    }
    found
}

#[test]
fn full_grids_are_solved_in_every_shape() {
    for boxes in [
        "2x2", "2x3", "3x2", "1x7", "7x1", "3x3", "3x4", "2x50", "9x9", "10x10",
    ] {
        let sudoku = full(boxes, 0);
        assert!(sudoku.is_solved_by(sudoku.givens()), "{boxes}");
    }
}

#[test]
fn every_4x4_grid_is_about_equally_likely() {
    let mut seen = BTreeMap::new();
    for index in 0..288 * 40 {
        *seen
            .entry(full("2x2", index).givens().clone())
            .or_insert(0.0) += 1.0;
    }
    assert_eq!(seen.len(), 288);
    let chi_square: f64 = seen.values().map(|n: &f64| (n - 40.0).powi(2) / 40.0).sum();
    // Four standard deviations above the mean for 287 degrees of freedom.
    assert!(chi_square < 383.0, "{chi_square}");
}

#[test]
fn grids_of_side_6_have_as_many_rectangles_as_the_average_of_all() {
    let first_row: Sudoku = "123456/....../....../....../....../......".parse().unwrap();
    let (mut grids, mut total) = (0.0, 0.0);
    let add = |grid: &crate::puzzle::Grid| {
        (grids, total) = (grids + 1.0, total + rectangles(grid.cells()) as f64);
        ControlFlow::Continue(())
    };
    exact::for_each_solution(&first_row.into(), &mut Meter::unlimited(), add).unwrap();
    let sample = (0..4000).map(|index| rectangles(full("2x3", index).givens().cells()));
    let (sampled, expected) = (sample.sum::<usize>() as f64 / 4000.0, total / grids);
    assert!(
        (sampled / expected - 1.0).abs() < 0.025,
        "{sampled} for {expected}"
    );
}

#[test]
fn large_grids_keep_nothing_of_the_pattern() {
    // A random Latin square has about a quarter of a rectangle for each cell, and boxes add a
    // few. The pattern has none at an odd side.
    for (boxes, cells) in [("1x47", 2209.0), ("7x7", 2401.0), ("9x9", 6561.0)] {
        let share = rectangles(full(boxes, 0).givens().cells()) as f64 / cells;
        assert!((0.2..0.33).contains(&share), "{share} for {boxes}");
    }
}

#[test]
fn unique_puzzles_have_the_givens_asked_for_and_one_solution() {
    for (boxes, givens) in [
        ("2x2", 4),
        ("2x3", 10),
        ("1x5", 8),
        ("3x3", 23),
        ("3x3", 81),
        ("4x4", 110),
    ] {
        for singles in [false, true] {
            let request = request(boxes, givens)
                .with_unique(!singles)
                .with_singles(singles);
            let sudoku = request.puzzle(7, 3).unwrap();
            assert_eq!(sudoku.givens().filled(), givens);
            assert!(!singles || sudoku.is_solved_by(sudoku.with_singles().unwrap().givens()));
            assert_eq!(
                exact::count(&sudoku.into(), 2, &mut Meter::unlimited()),
                Ok(1)
            );
        }
    }
}

#[test]
fn a_puzzle_depends_on_its_seed_and_index() {
    let puzzle = |seed, index| {
        request("3x3", 30)
            .with_unique(true)
            .puzzle(seed, index)
            .unwrap()
    };
    assert_eq!(puzzle(1, 2), puzzle(1, 2));
    assert_ne!(puzzle(1, 2), puzzle(2, 1));
    assert_ne!(puzzle(1, 2), puzzle(1, 3));
}

#[test]
fn a_percentage_is_rounded_up() {
    for (boxes, percent, givens) in [
        ("4x4", 45.0, 116),
        ("5x5", 45.0, 282),
        ("2x5", 7.0, 7),
        ("3x3", 0.0, 0),
    ] {
        let request = Request::new(boxes.parse().unwrap(), Clues::Percent(percent));
        assert_eq!(request.puzzle(1, 0).unwrap().givens().filled(), givens);
    }
}

#[test]
fn impossible_requests_are_refused() {
    let refusal = |request: Request| request.puzzle(1, 0).unwrap_err();
    assert_eq!(
        refusal(request("3x3", 82)),
        GenerateError::TooMany {
            givens: 82,
            cells: 81
        }
    );
    for (boxes, least) in [("2x2", 4), ("3x2", 8), ("3x3", 17), ("5x5", 24)] {
        let givens = least - 1;
        assert_eq!(
            refusal(request(boxes, givens).with_unique(true)),
            GenerateError::Impossible { givens, least }
        );
    }
    for percent in [-1.0, 100.5, f64::NAN] {
        let request = Request::new(BoxShape::CLASSIC, Clues::Percent(percent));
        assert!(matches!(refusal(request), GenerateError::Percent(_)));
    }
}

#[test]
fn a_search_out_of_reach_gives_up_and_names_a_number_within_reach() {
    let dig = |givens| {
        let mut rng = Rng::new(1);
        dig::Digger::new(BoxShape::CLASSIC, givens, false, &mut rng).dig(1_000_000)
    };
    let fewest = dig(17).unwrap_err();
    assert!((18..30).contains(&fewest), "{fewest}");
    assert_eq!(dig(fewest).unwrap().givens().filled(), fewest);
}
