//! The list of tables, and those that every report has.

use itertools::Itertools;

use super::answer::listed;
use super::error::{ReportError, unknown};
use super::study::Assessment;
use super::table::{Cell, Column, Table};
use super::unit::Unit;
use super::{contrasts, hardness, readings, warnings};
use crate::analysis::{Analysis, Convergence, Interval, Measure, Standing, Typical};
use crate::harness::{Origin, Registry};
use crate::results::{Cost, Setting, StoreError};
use crate::search::{Counted, Stop};

/// Gives no table if the results do not call for it.
type Build = fn(&Analysis) -> Result<Option<Table>, StoreError>;

const TABLES: [(&str, Build); 14] = [
    ("ranking", |it| Ok(ranking(it))),
    ("leader", |it| Ok(contrasts::leader(it))),
    ("baseline", |it| Ok(contrasts::baseline(it))),
    ("effects", |it| Ok(contrasts::effects(it))),
    ("claims", |it| Ok(Assessment::new(it, &it.study()).claims())),
    ("published", |it| {
        Ok(Assessment::new(it, &it.study()).published())
    }),
    ("readings", |it| Ok(readings::readings(it))),
    ("by-group", |it| Ok(hardness::by_group(it))),
    ("by-puzzle", |it| Ok(hardness::by_puzzle(it))),
    ("features", |it| Ok(hardness::predictors(it))),
    ("fixed-budgets", |it| {
        Ok(fixed_budgets(it, &*it.convergence()?))
    }),
    ("stops", |it| Ok(warnings::stops(it))),
    ("programs", |it| Ok(warnings::outside_programs(it))),
    ("errors", warnings::errors),
];

pub(super) fn all(analysis: &Analysis) -> Result<Vec<Table>, StoreError> {
    TABLES
        .iter()
        .map(|(_, build)| build(analysis))
        .flatten_ok()
        .collect()
}

/// Builds one table, and no other unless it must say which there are.
pub(super) fn named(analysis: &Analysis, name: &str) -> Result<Table, ReportError> {
    let built = TABLES
        .iter()
        .find(|(own, _)| *own == name)
        .map(|(_, build)| build(analysis));
    match built.transpose()?.flatten() {
        Some(table) => Ok(table),
        None => Err(unknown(
            "table",
            name,
            all(analysis)?.iter().map(|table| table.name),
        )),
    }
}

/// `None` for what was not measured.
pub(super) fn known(value: f64) -> Option<f64> {
    (!value.is_nan()).then_some(value)
}

pub(super) fn typical_cell(typical: Typical) -> Cell {
    Cell::Estimate(known(typical.value), typical.interval)
}

pub(super) fn typical_column(cost: Cost) -> Column {
    let key = format!("typical_{}", Measure::from(cost).key());
    Column::estimate(&key, &format!("Typical {}", cost.noun()), cost.unit())
}

/// What a setting's method is, in words.
pub(super) fn about(setting: &Setting, registry: &Registry) -> String {
    match (setting.origin, registry.find(&setting.name)) {
        (Origin::Compiled, Ok(method)) => method.about().to_owned(),
        (Origin::Compiled, Err(_)) => format!("The Rust solver {}", setting.name),
        (Origin::Function, _) => format!("The function {}", setting.name),
        (Origin::Program, _) => "An outside program".to_owned(),
        (Origin::Answers, _) => "Answers that were made elsewhere".to_owned(),
    }
}

fn ranking(analysis: &Analysis) -> Option<Table> {
    let (cost, other) = (analysis.cost, analysis.cost.other());
    let counter = |standing: &Standing| analysis.provenance[standing.setting].counted;
    let row = |standing: &Standing| {
        let (summary, totals) = (analysis.summary(standing, None), standing.totals);
        let ert = |cost| Cell::Estimate(known(totals.ert(cost)), summary.ert_interval(cost));
        vec![
            analysis.label(standing).into(),
            totals.solved.into(),
            totals.trials.into(),
            Cell::Estimate(Some(totals.success_rate()), Some(totals.success_interval())),
            typical_cell(standing.typical(cost)),
            typical_cell(standing.typical(other)),
            (standing.typical(cost).capped as u64).into(),
            Cell::from(match counter(standing) {
                Counted::Bench => "bench",
                Counted::Solver => "solver",
                Counted::None => "none",
            }),
            ert(Cost::Evaluations),
            ert(Cost::Seconds),
            Cell::Value(known(summary.median(cost.into()))),
        ]
    };
    let shown_if = |column: Column, test: &dyn Fn(&Standing) -> bool| match analysis
        .ranking
        .iter()
        .any(test)
    {
        true => column.detail(),
        false => column.csv_only(),
    };
    let key = |stem: &str, cost: Cost| format!("{stem}_{}", Measure::from(cost).key());
    let pooled = |cost: Cost| {
        Column::estimate(
            &key("ert", cost),
            &format!("Pooled ERT in {}", cost.noun()),
            cost.unit(),
        )
        .csv_only()
    };
    let capped = analysis
        .ranking
        .iter()
        .filter(|standing| standing.typical(cost).capped > 0);
    let capped = capped
        .map(|standing| {
            format!(
                "{} for {}",
                standing.typical(cost).capped,
                analysis.label(standing)
            )
        })
        .collect_vec();
    let at_cap =
        (!capped.is_empty()).then(|| format!(" Puzzles that met the cap: {}.", listed(&capped)));
    let self_stopped = warnings::stopped_by(analysis, Stop::Finished).map(|(_, whose)| {
        format!(
            " Some trials failed because the solver stopped by itself, with budget left: {whose}."
        )
    });
    (!analysis.ranking.is_empty()).then(|| Table {
        name: "ranking",
        title: format!("Ranking by typical ERT in {}", cost.noun()),
        note: format!(
            "A puzzle's ERT (expected running time) is the cost of all its trials, failures included, for each success, capped at {}. \
             The typical ERT is the geometric mean over puzzles. Intervals are 95%: for success on these puzzles, and for ERT on {}.{}{}",
            cost.amount(analysis.cap(cost)),
            if analysis.puzzles.len() > 1 { "others like them" } else { "this one" },
            at_cap.unwrap_or_default(),
            self_stopped.unwrap_or_default(),
        ),
        columns: vec![
            Column::text("solver", "Solver"),
            Column::value("solved", "Solved", Unit::Count).csv_only(),
            Column::value("trials", "Trials", Unit::Count).csv_only(),
            Column::estimate("success", "Success", Unit::Share).highest_is_best(),
            // The other cost may not be a fair one, so only this one has a best.
            typical_column(cost).lowest_is_best(),
            typical_column(other),
            shown_if(Column::value("capped", "Puzzles at the cap", Unit::Count), &|it| it.typical(cost).capped > 0),
            shown_if(Column::text("counted", "Counted by"), &|it| counter(it) != Counted::Bench),
            pooled(Cost::Evaluations),
            pooled(Cost::Seconds),
            Column::value(&key("median", cost), &format!("Median {}", cost.noun()), cost.unit()).csv_only(),
        ],
        rows: analysis.ranking.iter().map(row).collect(),
    })
}

fn fixed_budgets(analysis: &Analysis, convergence: &Convergence) -> Option<Table> {
    let last = convergence.budgets.len() - 1;
    let is_shown = |&index: &usize| {
        index == last
            || 10u64.pow(convergence.budgets[index].ilog10()) == convergence.budgets[index]
    };
    let shown: Vec<_> = (0..=last).filter(is_shown).collect();
    let shown = &shown[shown.len().saturating_sub(6)..];
    let row = |standing: &Standing| {
        let curves = &convergence.overall[standing.setting];
        let cell = |&index| {
            curves.quartiles(index).map(|[low, median, high]| {
                Cell::Estimate(Some(median), Some(Interval { low, high }))
            })
        };
        std::iter::once(Some(analysis.label(standing).into()))
            .chain(shown.iter().map(cell))
            .collect::<Option<Vec<_>>>()
    };
    let column = |&index: &usize| {
        let budget = convergence.budgets[index];
        Column::estimate(
            &format!("fitness_at_{budget}"),
            &Unit::Count.show(budget as f64),
            Unit::Number,
        )
        .lowest_is_best()
    };
    let rows: Vec<_> = analysis.ranking.iter().filter_map(row).collect();
    (!rows.is_empty()).then(|| Table {
        name: "fixed-budgets",
        title: "Best fitness after a fixed number of evaluations".to_owned(),
        note: "Each column is a number of evaluations, and gives the median of all trials, with the quartiles in brackets; 0 is solved. A trial that has ended keeps its last value.".to_owned(),
        columns: std::iter::once(Column::text("solver", "Solver")).chain(shown.iter().map(column)).collect(),
        rows,
    })
}
