//! Success and time against the side of the grid, and against the percentage given.

use itertools::Itertools;

use super::figure::{Figure, Section};
use super::shown::Shown;
use crate::analysis::{Analysis, Totals};
use crate::report::draw::{Axis, LineChart, Mark, Trace};
use crate::report::unit::Unit;
use crate::results::{Cost, PuzzleRecord};

/// The most sides that get plots against the percentage given.
const MAX_SIDES: usize = 4;

/// Puzzles, grouped by where they lie on an axis.
type Classes = Vec<(usize, Vec<usize>)>;

fn classes(
    analysis: &Analysis,
    puzzles: impl Iterator<Item = usize>,
    key: impl Fn(&PuzzleRecord) -> usize,
) -> Classes {
    puzzles
        .map(|puzzle| (key(&analysis.results.puzzles()[puzzle]), puzzle))
        .into_group_map()
        .into_iter()
        .sorted_by_key(|group| group.0)
        .collect_vec()
}

pub(super) fn figures(analysis: &Analysis, shown: &Shown) -> Vec<Figure> {
    // A Takuzu's side and a Sudoku's do not belong on one axis, so of mixed kinds only the classic are shown.
    let puzzles = analysis.results.puzzles();
    let is_mixed = puzzles.iter().any(|puzzle| puzzle.kind != puzzles[0].kind);
    let alike = (0..puzzles.len())
        .filter(|&puzzle| !is_mixed || puzzles[puzzle].puzzle().as_sudoku().is_some());
    let scope = if is_mixed { ", on classic puzzles" } else { "" };
    let by_side = classes(analysis, alike, |puzzle| puzzle.size);
    let mut figures = Vec::new();
    if by_side.len() > 1 {
        figures.extend(pair(
            analysis,
            shown,
            &by_side,
            "side",
            ("side", "Side of the grid", ""),
            &format!("the side of the grid{scope}"),
        ));
    }
    // Rounded down, because a percentage is rounded up to make a count of givens.
    let percent = |puzzle: &PuzzleRecord| 100 * puzzle.givens / puzzle.cells();
    let by_percent = by_side
        .iter()
        .map(|(side, puzzles)| (side, classes(analysis, puzzles.iter().copied(), percent)));
    for (side, classes) in by_percent
        .filter(|(_, classes)| classes.len() > 1)
        .take(MAX_SIDES)
    {
        let against = format!("the percentage given, at side {side}{scope}");
        figures.extend(pair(
            analysis,
            shown,
            &classes,
            &format!("givens-side-{side}"),
            ("percent_given", "Cells given", "%"),
            &against,
        ));
    }
    figures
}

fn pair(
    analysis: &Analysis,
    shown: &Shown,
    classes: &Classes,
    stem: &str,
    (key, axis, sign): (&str, &str, &str),
    against: &str,
) -> Vec<Figure> {
    let chart = |y: Axis, mark: fn(f64, Totals) -> Mark| {
        let marks = |setting| {
            let standing = analysis
                .ranking
                .iter()
                .find(|standing| standing.setting == setting);
            let totals = |puzzles: &[usize]| {
                puzzles
                    .iter()
                    .filter_map(|&puzzle| Some(standing?.on(puzzle)?))
                    .sum::<Totals>()
            };
            let totals = classes
                .iter()
                .map(|(x, puzzles)| (*x as f64, totals(puzzles)));
            totals
                .filter(|(_, totals)| totals.trials > 0)
                .map(|(x, totals)| mark(x, totals))
                .collect()
        };
        let x = Axis::marked(
            axis,
            classes
                .iter()
                .map(|&(x, _)| (x as f64, format!("{x}{sign}")))
                .collect(),
        );
        LineChart {
            x,
            y,
            trace: Trace::ErrorBars,
            series: shown.series(analysis, marks),
        }
    };
    let success = Figure::of_lines(
        format!("{stem}-success"),
        Section::Scaling,
        format!("Success against {against}"),
        format!(
            "The share of trials solved against {against}, with Wilson's 95% interval.{}",
            shown.note(analysis)
        ),
        &format!("solver,{key},success_rate,success_low,success_high"),
        chart(Axis::linear("Trials solved", Unit::Share), |x, totals| {
            Mark::within(x, totals.success_rate(), Some(totals.success_interval()))
        }),
    );
    let time = Figure::of_lines(
        format!("{stem}-time"),
        Section::Scaling,
        format!("Expected time against {against}"),
        format!(
            "The time that a solution costs, failed trials included, against {against}; a missing point solved nothing.{}",
            shown.note(analysis)
        ),
        &format!("solver,{key},ert_seconds"),
        chart(Axis::log("ERT in CPU time", Unit::Seconds), |x, totals| {
            Mark::at(x, totals.ert(Cost::Seconds))
        }),
    );
    success.into_iter().chain(time).collect()
}
