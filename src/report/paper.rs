//! The tables that `paper = true` adds to Perez and Marwala's study: theirs in its own layout, and
//! the verdicts under other readings of it.

use super::table::{Cell, Column, Table};
use super::unit::Unit;
use crate::analysis::{
    Analysis, Description, Interpretation, Measure, Standing, Verdict, best_run,
};
use crate::results::study::{Claim, Published};
use crate::results::{Cost, Setting, TrialRecord};

/// The first setting of a method, and what the paper reports of that method.
struct Method<'a> {
    label: &'a str,
    standing: &'a Standing,
    trials: &'a [TrialRecord],
    reported: Vec<&'a Published>,
}

impl Method<'_> {
    fn figure(&self, pick: fn(&Published) -> Option<f64>) -> Option<f64> {
        self.reported.iter().copied().find_map(pick)
    }

    fn best(&self, measure: Measure) -> Cell {
        Cell::Value(best_run(self.trials, measure))
    }

    fn solved(&self, measure: Measure, pick: fn(Description) -> f64) -> Cell {
        Cell::Value(Description::of(self.trials, measure).map(pick))
    }
}

pub(super) fn tables(analysis: &Analysis) -> Vec<Table> {
    let Some(first) = analysis.interpretation() else {
        return Vec::new();
    };
    let (study, settings) = (first.study(), &analysis.results.design().settings);
    let is_first = |standing: &&Standing| {
        let setting = &settings[standing.setting];
        first.setting_for(&setting.name) == Some(setting)
    };
    let (firsts, others): (Vec<_>, Vec<_>) =
        analysis.in_file_order().into_iter().partition(is_first);
    let methods = firsts.into_iter().map(|standing| {
        let label = analysis.label(standing);
        Method {
            label,
            standing,
            trials: analysis.results.trials_of(standing.setting),
            reported: study
                .published
                .iter()
                .filter(|row| row.solver == label)
                .collect(),
        }
    });
    let methods: Vec<_> = methods.collect();
    let is_reported = |setting: &Setting| {
        let of_method = |method: &&Method| settings[method.standing.setting].name == setting.name;
        methods
            .iter()
            .find(of_method)
            .is_some_and(|method| !method.reported.is_empty())
    };
    let others = others
        .into_iter()
        .filter(|other| is_reported(&settings[other.setting]));
    let mut tables = vec![
        side_by_side(&methods, analysis.results.design().trials),
        costs(&methods),
    ];
    tables.extend(readings(analysis, &first, others));
    tables
}

fn side_by_side(methods: &[Method], trials: u32) -> Table {
    let row = |method: &Method| {
        let totals = method.standing.overall.totals;
        let solved = method
            .reported
            .iter()
            .find_map(|row| Some(format!("{} of {}", row.solved?, row.trials?)));
        // For QSA the paper describes one run, which is its own mean.
        let seconds = method.figure(|row| row.best_seconds.or(row.mean_seconds));
        vec![
            method.label.into(),
            Cell::Text(solved.unwrap_or_else(|| "not run".to_owned())),
            Cell::Text(format!("{} of {}", totals.solved, totals.trials)),
            Cell::Value(method.figure(|row| row.best_iterations.or(row.mean_iterations))),
            method.best(Measure::Iterations),
            method.solved(Measure::Iterations, |runs| runs.median),
            Cell::Text(seconds.map_or("–".to_owned(), |seconds| format!("{seconds} s"))),
            method.best(Measure::Seconds),
            method.solved(Measure::Seconds, |runs| runs.median),
        ]
    };
    Table {
        name: "paper",
        title: "The paper's results beside ours".to_owned(),
        note: format!(
            "The paper gives its best run of 20 (for QSA, one run). Our best is the best of {trials} on each puzzle, and then the median over puzzles. \
             Best and median are of solved trials only, and our times are CPU time."
        ),
        columns: vec![
            Column::text("solver", "Solver"),
            Column::text("paper_solved", "paper").under("Solved"),
            Column::text("solved", "ours").under("Solved"),
            Column::value("paper_iterations", "paper", Unit::Count).under("Iterations"),
            Column::value("best_iterations", "our best", Unit::Count).under("Iterations"),
            Column::value("median_iterations", "our median", Unit::Count).under("Iterations"),
            Column::text("paper_time", "paper").under("Time"),
            Column::value("best_seconds", "our best", Unit::Seconds).under("Time"),
            Column::value("median_seconds", "our median", Unit::Seconds).under("Time"),
        ],
        rows: methods.iter().map(row).collect(),
    }
}

fn costs(methods: &[Method]) -> Table {
    let row = |method: &Method| {
        let totals = method.standing.overall.totals;
        vec![
            method.label.into(),
            method.best(Measure::Evaluations),
            method.solved(Measure::Evaluations, |runs| runs.median),
            totals.ert(Cost::Evaluations).into(),
            Cell::Value(method.figure(|row| row.slowest_seconds)),
            method.solved(Measure::Seconds, |runs| runs.most),
            totals.ert(Cost::Seconds).into(),
        ]
    };
    let evaluations = |key, heading| {
        Column::value(key, heading, Unit::Number)
            .under("Evaluations")
            .lowest_is_best()
    };
    Table {
        name: "paper-costs",
        title: "Evaluations, and the price of failure".to_owned(),
        note: "The paper does not count evaluations. Best, median and slowest are of solved trials only. \
               ERT (expected running time) is the cost of all trials, failures included, divided by the number solved."
            .to_owned(),
        columns: vec![
            Column::text("solver", "Solver"),
            evaluations("best_evaluations", "best"),
            evaluations("median_evaluations", "median"),
            evaluations("ert_evaluations", "ERT"),
            Column::value("paper_slowest_seconds", "paper", Unit::Seconds).under("Slowest run"),
            Column::value("slowest_seconds", "ours", Unit::Seconds).under("Slowest run"),
            Column::value("ert_seconds", "ERT in time", Unit::Seconds).lowest_is_best(),
        ],
        rows: methods.iter().map(row).collect(),
    }
}

fn readings<'a>(
    analysis: &Analysis<'a>,
    first: &Interpretation<'a>,
    others: impl Iterator<Item = &'a Standing>,
) -> Option<Table> {
    let verdict = |claim: &Claim| analysis.judge(claim).verdict;
    let before: Vec<(Claim, Verdict)> = first
        .study()
        .claims
        .into_iter()
        .map(|claim| (claim.clone(), verdict(&claim)))
        .collect();
    let row = |standing: &Standing| {
        let claims = first
            .with(&analysis.results.design().settings[standing.setting])
            .study()
            .claims;
        let change = |(claim, (old, was)): (&Claim, &(Claim, Verdict))| {
            let now = if claim == old { *was } else { verdict(claim) };
            (now != *was).then(|| format!("“{}”: {}", claim.statement, now.on_claim()))
        };
        let changed: Vec<_> = claims.iter().zip(&before).filter_map(change).collect();
        let totals = standing.overall.totals;
        vec![
            analysis.label(standing).into(),
            totals.success_rate().into(),
            totals.ert(Cost::Evaluations).into(),
            Cell::Text(if changed.is_empty() {
                "none".to_owned()
            } else {
                changed.join("; ")
            }),
        ]
    };
    let rows: Vec<_> = others.map(row).collect();
    (!rows.is_empty()).then(|| Table {
        name: "readings",
        title: "The verdicts under other readings of the paper".to_owned(),
        note: "Each row puts one setting in place of the first setting of its method, and tests every claim again.".to_owned(),
        columns: vec![
            Column::text("solver", "Reading"),
            Column::value("success_rate", "Success", Unit::Share),
            Column::value("ert_evaluations", "ERT, evaluations", Unit::Number),
            Column::text("changed", "Verdicts that change"),
        ],
        rows,
    })
}
