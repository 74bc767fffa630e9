//! The back ends against known counts, brute force and the rule checkers.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use super::*;
use crate::budget::{Budget, Exhausted, Meter};
use crate::puzzle::{BoxShape, Grid, Puzzle, Sudoku, Variant};
use crate::rng::Rng;

type BackEnd = fn(&Puzzle, &mut Meter) -> Result<Option<Grid>, ModelError>;
const BACK_ENDS: &[BackEnd] = &[
    solve_sat,
    #[cfg(feature = "ilp")]
    solve_ilp,
];

fn classic(text: &str) -> Puzzle {
    text.parse::<Sudoku>().unwrap().into()
}

fn variant(text: &str) -> Puzzle {
    text.parse::<Variant>().unwrap().into()
}

fn model(puzzle: &Puzzle) -> Model {
    Model::new(puzzle, &Meter::unlimited()).unwrap()
}

/// Every solution by the exact engine, each checked by the rules and for coming only once.
fn solutions(puzzle: &Puzzle) -> BTreeSet<Grid> {
    let mut found = BTreeSet::new();
    let mut visit = |grid: &Grid| {
        assert!(puzzle.is_solved_by(grid), "{grid} for {puzzle:?}");
        assert!(found.insert(grid.clone()), "{grid} twice for {puzzle:?}");
        ControlFlow::Continue(())
    };
    let search = crate::exact::for_each_solution(puzzle, &mut Meter::unlimited(), &mut visit);
    search.unwrap();
    found
}

/// The same from the clauses alone.
pub(crate) fn solutions_by_sat(puzzle: &Puzzle) -> BTreeSet<Grid> {
    let mut sat = Sat::new(model(puzzle), &Meter::unlimited()).unwrap();
    let mut found = BTreeSet::new();
    while let Some(grid) = sat.solve(&[], &mut Meter::unlimited()).unwrap() {
        let made = sat
            .model()
            .literals(grid.cells().iter().copied().enumerate());
        sat.require(made.into_iter().map(|literal| !literal));
        found.insert(grid);
    }
    found
}

/// A cage's statement in the plain form.
fn cage(
    clue: impl std::fmt::Display,
    cells: impl IntoIterator<Item = usize>,
    side: usize,
) -> String {
    let name = |cell| format!(" r{}c{}", cell / side + 1, cell % side + 1);
    format!(
        "; {clue}:{}",
        cells.into_iter().map(name).collect::<String>()
    )
}

fn latin_square(side: usize) -> Puzzle {
    let sum = side * side * (side + 1) / 2;
    let whole = cage(format!("{sum}+"), 0..side * side, side);
    variant(&format!("calcudoku {side}{whole}"))
}

#[test]
fn the_known_counts_come_out() {
    for (puzzle, count) in [
        (classic("..../..../..../...."), 288),
        (latin_square(4), 576),
        (latin_square(5), 161_280),
        (variant("takuzu 4"), 72),
        (variant("takuzu 6"), 4_140),
        (variant("takuzu 4 repeats"), 90),
        (variant("takuzu 6 repeats"), 11_222),
    ] {
        let found = solutions(&puzzle);
        assert_eq!(found.len(), count, "{puzzle:?}");
        if count < 1_000 {
            assert_eq!(solutions_by_sat(&puzzle), found, "{puzzle:?}");
        }
    }
}

/// Random cages on a 4×4, often with a false clue, and sometimes a given.
fn random_caged(kind: &str, grid: &Grid, rng: &mut Rng) -> Puzzle {
    let mut cells: Vec<usize> = (0..16).collect();
    rng.shuffle(&mut cells);
    let mut text = format!("{kind} 4");
    let mut rest = &cells[..];
    while !rest.is_empty() {
        let largest = if kind == "killer" { 3 } else { 9 };
        let group;
        (group, rest) = rest.split_at(rest.len().min(1 + rng.below(largest)));
        let digits: Vec<u64> = group
            .iter()
            .map(|&cell| grid.cells()[cell].into())
            .collect();
        let slip = u64::from(rng.chance(0.05));
        let clue = match (kind, &digits[..], rng.below(3)) {
            ("calcudoku", [one, other], 0) => format!("{}-", one.abs_diff(*other).max(1)),
            ("calcudoku", [one, other], 1) => format!("{}/", one.max(other) / one.min(other)),
            ("calcudoku", _, 0) => format!("{}x", digits.iter().product::<u64>() + slip),
            _ => format!("{}+", digits.iter().sum::<u64>() + slip),
        };
        text += &cage(clue, group.iter().copied(), 4);
    }
    if rng.chance(0.3) {
        text += &format!("; ..../.{}../..../....", 1 + rng.below(4));
    }
    variant(&text)
}

#[test]
fn every_back_end_agrees_with_the_rule_checkers() {
    let mut rng = Rng::new(1);
    let squares = Vec::from_iter(solutions(&latin_square(4)));
    let sudokus = Vec::from_iter(solutions(&classic("..../..../..../....")));
    let takuzus = Vec::from_iter(solutions(&variant("takuzu 6x4 repeats")));
    let mut counts = BTreeSet::new();
    for round in 0..300 {
        let (puzzle, all) = match round % 3 {
            0 => (
                random_caged("killer", &sudokus[rng.below(288)], &mut rng),
                &squares,
            ),
            1 => (
                random_caged("calcudoku", &squares[rng.below(576)], &mut rng),
                &squares,
            ),
            _ => {
                let givens: String = (0..24)
                    .map(|_| b"01........"[rng.below(10)] as char)
                    .collect();
                (variant(&format!("takuzu 6x4; {givens}")), &takuzus)
            }
        };
        let solving = all.iter().filter(|grid| puzzle.is_solved_by(grid));
        let expected: BTreeSet<Grid> = solving.cloned().collect();
        assert_eq!(solutions(&puzzle), expected, "{puzzle:?}");
        assert_eq!(solutions_by_sat(&puzzle), expected, "{puzzle:?}");
        #[cfg(feature = "ilp")]
        match solve_ilp(&puzzle, &mut Meter::unlimited()).unwrap() {
            Some(grid) => assert!(expected.contains(&grid), "{puzzle:?}"),
            None => assert!(expected.is_empty(), "{puzzle:?}"),
        }
        counts.insert((round % 3, expected.len().min(2)));
    }
    assert_eq!(counts.len(), 9, "each kind had none, one and several");
}

#[test]
fn cages_too_large_to_list_are_solved_and_counted() {
    let side = 12;
    let digit = |cell: usize| ((cell / side * 5 + cell) % side + 1) as u128;
    let (inside, outside): (Vec<_>, Vec<_>) =
        (0..side * side).partition(|cell| cell / side < 5 && cell % side < 5);
    let sum = |cells: &[usize]| cells.iter().copied().map(digit).sum::<u128>();
    let product: u128 = inside.iter().copied().map(digit).product();
    // Three rows are left open, two of them partly in the first cage.
    let label = |cell: usize| match cell / side {
        3..=5 => ". ".to_owned(),
        _ => format!("{} ", digit(cell)),
    };
    let givens: String = (0..side * side).map(label).collect();
    for clue in [format!("{}+", sum(&inside)), format!("{product}x")] {
        let cages = cage(clue, inside.clone(), side)
            + &cage(format!("{}+", sum(&outside)), outside.clone(), side);
        let puzzle = variant(&format!("calcudoku {side}{cages}; {givens}"));
        let is_weighted = |terms: &[linear::Term]| terms.iter().any(|term| term.1 > 1);
        assert!(
            model(&puzzle)
                .constraints
                .iter()
                .any(|one| is_weighted(&one.terms))
        );

        let open = Sudoku::new(BoxShape::new(1, side).unwrap(), puzzle.givens().cells());
        let mut expected = solutions(&open.unwrap().into());
        let squares = expected.len();
        expected.retain(|grid| puzzle.is_solved_by(grid));
        assert!((1..squares).contains(&expected.len()));
        assert_eq!(solutions(&puzzle), expected);
        assert_eq!(solutions_by_sat(&puzzle), expected);
    }
}

#[test]
fn an_enormous_target_is_merely_unsolvable() {
    for sign in ['+', 'x', '-', '/'] {
        let first = cage(format!("{}{sign}", u128::MAX), 0..2, 2);
        let puzzle = variant(&format!("calcudoku 2{first}{}", cage("3+", 2..4, 2)));
        assert_eq!(solutions(&puzzle).len(), 0);
        assert!(!puzzle.is_solved_by(&"12/21".parse().unwrap()));
    }
}

#[test]
fn a_limit_is_not_taken_for_no_solution() {
    let empty = Puzzle::from(Sudoku::empty(BoxShape::CLASSIC));
    let clashing = classic("11../..../..../....");
    for solve in BACK_ENDS {
        let mut hurried = Meter::new(Budget::UNLIMITED.with_seconds(0.0));
        assert_eq!(solve(&empty, &mut hurried), Err(Exhausted::Seconds.into()));
        assert_eq!(solve(&clashing, &mut Meter::unlimited()), Ok(None));
    }
}

#[test]
fn sat_needs_exactly_the_nodes_that_it_reports() {
    let empty = Puzzle::from(Sudoku::empty(BoxShape::CLASSIC));
    let mut meter = Meter::unlimited();
    let found = solve_sat(&empty, &mut meter);
    let within = |nodes| {
        solve_sat(
            &empty,
            &mut Meter::new(Budget::UNLIMITED.with_evaluations(nodes)),
        )
    };
    assert_eq!(within(meter.used()), found);
    assert_eq!(within(meter.used() - 1), Err(Exhausted::Evaluations.into()));
}

#[test]
fn an_oversized_model_is_refused() {
    let empty = Puzzle::from(Sudoku::empty(BoxShape::for_side(100).unwrap()));
    for solve in BACK_ENDS {
        let refusal = solve(&empty, &mut Meter::unlimited());
        assert!(matches!(refusal, Err(ModelError::TooLarge { .. })));
    }
}

#[cfg(feature = "ilp")]
#[test]
fn the_relaxation_leaves_open_the_cells_that_can_move() {
    let relaxed = |text| relax(&classic(text), &mut Meter::unlimited()).unwrap();
    let decides = |text: &str| Relaxation::Decides(text.parse().unwrap());
    assert_eq!(
        relaxed(".234/3.12/21.3/432."),
        decides("1234/3412/2143/4321")
    );
    assert_eq!(
        relaxed("..34/3412/..43/432."),
        decides("..34/3412/..43/4321")
    );
    assert_eq!(relaxed("12../..3./..4./...."), Relaxation::Infeasible);
}
