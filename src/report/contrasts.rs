//! Each setting against the baseline, and the effect of each parameter of a sweep.

use super::table::{Cell, Column, Table};
use super::unit::Unit;
use crate::analysis::{Analysis, Contrast, Direction, ErtRatio, MANY_PUZZLES};
use crate::results::Cost;

/// How a ratio's interval was made, and how its verdict follows.
pub(super) fn ratio_note(puzzles: usize, tests: usize) -> String {
    let scope = match puzzles >= MANY_PUZZLES {
        true => "other puzzles like these",
        false => "these puzzles only",
    };
    let correction = match tests {
        0 | 1 => String::new(),
        _ => format!(
            " The verdicts allow for {tests} comparisons, so they are stricter than the intervals."
        ),
    };
    format!(
        "Intervals are 95%, and a ratio's speaks for {scope}. It takes five trials to give one.{correction}"
    )
}

pub(super) fn ratio_cell(ratio: &ErtRatio) -> Cell {
    Cell::Estimate(ratio.value(), ratio.interval())
}

pub(super) fn word_for(direction: Direction) -> &'static str {
    match direction {
        Direction::Lower => "better",
        Direction::Higher => "worse",
        Direction::Undecided => "undecided",
    }
}

fn columns(cost: Cost) -> [Column; 7] {
    let ert = format!("ERT in {}", cost.noun());
    [
        Column::value("trials", "Trials", Unit::Count).csv_only(),
        Column::value("solved", "Solved", Unit::Count).csv_only(),
        Column::value("success_rate", "rate", Unit::Share).under("Success"),
        Column::estimate("success_gain", "gain", Unit::Share).under("Success"),
        Column::value("ert", "value", cost.unit())
            .under(&ert)
            .lowest_is_best(),
        Column::estimate("ert_ratio", "ratio", Unit::Number).under(&ert),
        Column::text("verdict", "Verdict"),
    ]
}

/// `tests` is `None` for the reference itself.
fn cells(contrast: &Contrast, cost: Cost, tests: Option<usize>) -> [Cell; 7] {
    let (totals, (gain, gain_interval)) = (contrast.totals, contrast.success_gain());
    let blank = || Cell::Estimate(None, None);
    [
        totals.trials.into(),
        totals.solved.into(),
        totals.success_rate().into(),
        tests.map_or_else(blank, |_| Cell::Estimate(Some(gain), Some(gain_interval))),
        totals.ert(cost).into(),
        tests.map_or_else(blank, |_| ratio_cell(&contrast.ratio)),
        tests
            .map_or("reference", |tests| {
                word_for(contrast.ratio.direction(tests, 1.0))
            })
            .into(),
    ]
}

pub(super) fn baseline(analysis: &Analysis) -> Option<Table> {
    let (label, cost) = (analysis.results.design().baseline.as_ref()?, analysis.cost);
    let contrasts = analysis.against_baseline();
    let (reference, tests) = (contrasts.first()?.1.reference, contrasts.len());
    let row = |(setting, contrast): &(usize, Contrast)| {
        let solver = [
            analysis.results.label(*setting).into(),
            label.as_str().into(),
        ];
        solver
            .into_iter()
            .chain(cells(contrast, cost, Some(tests)))
            .collect()
    };
    let names = [
        Column::text("solver", "Solver"),
        Column::text("baseline", "Baseline").csv_only(),
    ];
    Some(Table {
        name: "baseline",
        title: format!("Each setting against the baseline, {label}"),
        note: format!(
            "The baseline solved {} with an ERT of {}. The gain is a setting's success rate less the baseline's. The ratio is its ERT over the \
             baseline's, so below 1 is better. {}",
            Unit::Share.show(reference.success_rate()),
            cost.unit().show(reference.ert(cost)),
            ratio_note(analysis.distinct_puzzles(), tests),
        ),
        columns: names.into_iter().chain(columns(cost)).collect(),
        rows: contrasts.iter().map(row).collect(),
    })
}

pub(super) fn effects(analysis: &Analysis) -> Option<Table> {
    let effects = analysis.effects();
    let tests = effects.iter().filter(|effect| !effect.is_reference).count();
    let first = effects.first()?.sweep;
    let is_one_sweep = effects.iter().all(|effect| effect.sweep == first);
    let rows = effects.iter().map(|effect| {
        let names = [effect.sweep, effect.parameter, effect.value].map(Cell::from);
        let tests = (!effect.is_reference).then_some(tests);
        names
            .into_iter()
            .chain(cells(&effect.contrast, analysis.cost, tests))
            .collect()
    });
    let (sweep, parameter) = (
        Column::text("solver", "Solver"),
        Column::text("parameter", "Parameter"),
    );
    let (title, names) = match is_one_sweep {
        true => (
            format!("The effect of each parameter of {first}"),
            [sweep.csv_only(), parameter.grouping()],
        ),
        false => (
            "The effect of each swept parameter".to_owned(),
            [sweep.grouping(), parameter],
        ),
    };
    let names = names.into_iter().chain([Column::text("value", "Value")]);
    Some(Table {
        name: "effects",
        title,
        note: format!(
            "Each row pools the trials of all settings with that value, and sets them against the parameter's first value. The gain is the difference in \
             success rate, and a ratio of ERTs below 1 is better. A parameter may act otherwise at one value of another, which the heat maps show. {}",
            ratio_note(analysis.distinct_puzzles(), tests),
        ),
        columns: names.chain(columns(analysis.cost)).collect(),
        rows: rows.collect(),
    })
}
