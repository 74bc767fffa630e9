//! `model` and `queens`.

use std::collections::BTreeSet;

use sudoku_bench::puzzle::{BoxShape, Sudoku};

use crate::support::bench;

/// Rows 1 and 3 can trade their first two digits.
const TWO_WAYS: &str = "..34/3412/..43/4321";

fn export(puzzle: &str, format: &str) -> String {
    let ran = bench(&["model", puzzle, "--format", format], "");
    assert_eq!((ran.status, &*ran.stderr), (0, ""));
    ran.stdout
}

#[test]
fn the_cnf_has_the_puzzles_solutions_and_no_excluded_candidate() {
    let cnf = export(TWO_WAYS, "dimacs");
    let names: Vec<_> = cnf
        .lines()
        .filter_map(|line| line.strip_prefix("c "))
        .collect();
    assert_eq!(names[..3], ["x_1_1_1 1", "x_1_1_2 2", "x_1_2_1 3"]);
    let numbers = |line: &str| line.split(' ').map(|word| word.parse().unwrap()).collect();
    let clauses: Vec<Vec<i32>> = cnf.lines().skip(names.len() + 1).map(numbers).collect();
    assert!(cnf.contains(&format!("\np cnf 20 {}\n", clauses.len())));

    let satisfies = |values: &u32| {
        let is_true = |&literal: &i32| {
            literal != 0 && (values >> (literal.abs() - 1) & 1 == 1) == (literal > 0)
        };
        clauses.iter().all(|clause| clause.iter().any(is_true))
    };
    let decode = |values: u32| {
        let placed = (0..20).filter(|index| values >> index & 1 == 1);
        placed.map(|index| &names[index][6..7]).collect()
    };
    let solutions: Vec<String> = (0..1 << 20).filter(satisfies).map(decode).collect();
    assert_eq!(
        BTreeSet::from_iter(solutions),
        ["1234341221434321", "2134341212434321"]
            .map(String::from)
            .into()
    );
}

#[test]
fn givens_are_fixed_and_an_empty_constraint_is_still_written() {
    // Nothing fits row 1, column 3, which is the third constraint.
    let stuck = "12../..3./..4./....";
    let lp = export(stuck, "lp");
    assert!(lp.contains(" c1: x_1_1_1 = 1\n") && lp.contains(" c3: 0 x_1_1_1 = 1\n"));
    let mps = export(stuck, "mps");
    assert!(mps.contains(" E c3\n") && mps.contains(" rhs c3 1\n"));
    assert_eq!(mps.matches(" c3 ").count(), 1);
    assert!(export(stuck, "dimacs").contains("\n1 0\n-1 0\n"));
}

#[test]
fn takuzu_variables_name_the_digits_0_and_1() {
    assert!(export("takuzu 2", "lp").contains(" c1: x_1_1_0 + x_1_1_1 = 1\n"));
}

#[test]
fn an_export_takes_one_puzzle_and_one_task() {
    for (arguments, words) in [
        (
            &["model", TWO_WAYS, TWO_WAYS, "--format", "lp"][..],
            "has 2",
        ),
        (&["model", TWO_WAYS], "--relax"),
        (
            &["model", TWO_WAYS, "--relax", "--format", "lp"],
            "cannot be used",
        ),
    ] {
        let ran = bench(arguments, "");
        assert_eq!((ran.status, &*ran.stdout), (2, ""));
        assert!(ran.stderr.contains(words), "{}", ran.stderr);
    }
}

#[test]
fn the_relaxation_gives_a_verdict_for_each_puzzle() {
    let puzzles = [".234/3.12/21.3/432.", TWO_WAYS, "12../..3./..4./...."];
    let ran = bench(&["model", "--relax"], puzzles.join("\n"));
    assert_eq!(
        ran.stdout,
        "pinned: the LP relaxation alone decides every cell\n1234341221434321\n\
         not pinned: the LP relaxation leaves 4 of 16 cells open\n..343412..434321\n\
         none: the LP relaxation is infeasible, so there is no solution\n"
    );
    assert_eq!(ran.status, 0);
}

fn solves_queens(line: &str, digit: char) -> bool {
    let cells = || {
        line.match_indices(digit)
            .map(|(cell, _)| (cell / 9, cell % 9))
    };
    let rising: BTreeSet<_> = cells().map(|(row, column)| row + column).collect();
    let falling: BTreeSet<_> = cells().map(|(row, column)| 9 + row - column).collect();
    rising.len() == 9 && falling.len() == 9
}

/// The grids printed, each checked, and the totals.
fn queens(digits: u8, limit: &str) -> (BTreeSet<String>, String) {
    let ran = bench(
        &["queens", "--digits", &digits.to_string(), "--limit", limit],
        "",
    );
    assert_eq!(ran.status, 0);
    for line in ran.stdout.lines() {
        let cells: Vec<u8> = line.bytes().map(|byte| byte - b'0').collect();
        let sudoku = Sudoku::new(BoxShape::CLASSIC, &cells).unwrap();
        assert!(sudoku.is_solved_by(sudoku.givens()));
        assert!((1..=digits).all(|digit| solves_queens(line, char::from(b'0' + digit))));
    }
    (ran.stdout.lines().map(String::from).collect(), ran.stderr)
}

#[test]
fn seven_digits_can_be_queens_and_no_more() {
    let (sevens, totals) = queens(7, "8");
    assert_eq!(sevens.len(), 8);
    for words in [
        "352 placements",
        "144 with",
        "80640 grids, 8 up to",
        "2 classes",
    ] {
        assert!(totals.contains(words), "{totals}");
    }
    assert!(queens(6, "10000").0.is_superset(&sevens));
    for digits in [8, 9] {
        let (grids, totals) = queens(digits, "1");
        assert!(grids.is_empty() && totals.contains("\n0 grids"), "{totals}");
    }
}

#[test]
fn a_limit_on_queens_is_reported() {
    let (grids, totals) = queens(2, "5");
    assert_eq!(grids.len(), 5);
    assert!(totals.contains("5+ up to") && !totals.contains("classes"));
}
