//! The list of tables, and those about each setting by itself.

use itertools::Itertools;

use super::error::{ReportError, unknown};
use super::study::Assessment;
use super::table::Level::{Csv, Hidden, Page};
use super::table::{Column, Rows, Table};
use super::unit::Unit::{Number, Seconds, Share};
use super::unit::grouped;
use super::warnings::{median_seconds, stopped};
use super::{contrasts, hardness, study};
use crate::analysis::{Analysis, Estimate, Standing};
use crate::results::{Measure, StoreError};
use crate::search::{Counted, Stop};

/// An outside program may have printed pages before it failed.
const MAX_MESSAGE: usize = 200;

/// Gives no table, or one without rows, if the results do not call for it.
type Build = fn(&Analysis) -> Result<Option<Table>, StoreError>;

const TABLES: [(&str, Build); 14] = [
    ("ranking", |it| Ok(Some(ranking(it)))),
    ("leader", |it| Ok(contrasts::leader(it))),
    ("baseline", |it| Ok(contrasts::baseline(it))),
    ("effects", |it| Ok(contrasts::effects(it))),
    ("claims", |it| {
        Ok(Some(Assessment::new(it, &it.study()).claims()))
    }),
    ("published", |it| {
        Ok(Some(Assessment::new(it, &it.study()).published()))
    }),
    ("readings", |it| Ok(study::readings(it))),
    ("by-group", |it| Ok(hardness::by_group(it))),
    ("by-puzzle", |it| Ok(Some(hardness::by_puzzle(it)))),
    ("features", |it| Ok(Some(hardness::predictors(it)))),
    ("fixed-budgets", |it| fixed_budgets(it).map(Some)),
    ("stops", |it| Ok(stops(it))),
    ("programs", |it| Ok(Some(programs(it)))),
    ("errors", |it| errors(it).map(Some)),
];

/// The table of this name or, given none, all that the results call for.
pub(super) fn build(analysis: &Analysis, name: Option<&str>) -> Result<Vec<Table>, StoreError> {
    let wanted = (TABLES.iter()).filter(|(own, _)| name.is_none_or(|name| name == *own));
    let built = wanted.map(|(_, build)| build(analysis)).flatten_ok();
    built.filter_ok(|table| table.rows() > 0).collect()
}

pub(super) fn named(analysis: &Analysis, name: &str) -> Result<Table, ReportError> {
    match build(analysis, Some(name))?.pop() {
        Some(table) => Ok(table),
        None => {
            let all = build(analysis, None)?;
            Err(unknown("table", name, all.iter().map(|table| table.name)))
        }
    }
}

impl<T> Rows<T> {
    pub(super) fn typical(&self, cost: Measure, of: impl Fn(&T) -> Estimate) -> Column {
        let heading = format!("Typical {}", cost.noun());
        self.estimate(
            &format!("typical_{}", cost.key()),
            &heading,
            cost.unit(),
            of,
        )
    }
}

fn ranking(analysis: &Analysis) -> Table {
    let (cost, rows) = (analysis.cost, Rows::of(&analysis.ranking));
    let all = |it: &Standing| analysis.side(&[it.setting], &analysis.tried);
    let pooled = |cost: Measure| {
        let (key, noun) = (format!("ert_{}", cost.key()), cost.noun());
        let ert = |it: &&Standing| all(it).pooled(cost);
        rows.estimate(&key, &format!("Pooled ERT in {noun}"), cost.unit(), ert)
    };
    let key = format!("median_{}", cost.key());
    let heading = format!("Median {}", cost.noun());
    Table {
        name: "ranking",
        title: format!("Ranking by typical ERT in {}", cost.noun()),
        note: format!(
            "A puzzle's ERT (expected running time) is the cost of all its trials, failures included, for each success, capped at {}. \
             The typical ERT is the geometric mean over puzzles. Intervals are 95%: for success on these puzzles, and for ERT on {}.",
            cost.amount(analysis.limits.cap(cost)),
            if analysis.puzzles.len() > 1 {
                "others like them"
            } else {
                "this one"
            },
        ),
        columns: vec![
            rows.text("solver", "Solver", |it| it.label),
            rows.count("solved", "Solved", |it| it.totals.solved)
                .at(Csv),
            rows.count("trials", "Trials", |it| it.totals.trials)
                .at(Csv),
            rows.estimate("success", "Success", Share, |it| it.totals.success())
                .best(f64::max),
            // The other cost may not be a fair one, so only this one has a best.
            rows.typical(cost, |it| it.typical(cost)).best(f64::min),
            rows.typical(cost.other(), |it| it.typical(cost.other())),
            rows.count("capped", "Puzzles at the cap", |it| {
                it.side.capped(cost) as u64
            })
            .at(Page)
            .shown_if(rows.0.iter().any(|it| it.side.capped(cost) > 0))
            .remarked("Puzzles that met the cap"),
            rows.text("counted", "Counted by", |it| it.provenance.counted)
                .at(Page)
                .shown_if(
                    rows.0
                        .iter()
                        .any(|it| it.provenance.counted != Counted::Bench),
                ),
            pooled(Measure::Evaluations).at(Csv),
            pooled(Measure::Seconds).at(Csv),
            rows.value(&key, &heading, cost.unit(), |it| all(it).median(cost))
                .at(Csv),
            rows.count("finished", "Stopped by itself", |it| {
                stopped(analysis, it, Stop::Finished)
            })
            .at(Hidden)
            .remarked("Some trials failed because the solver stopped by itself, with budget left"),
        ],
    }
}

fn fixed_budgets(analysis: &Analysis) -> Result<Table, StoreError> {
    let curves = &analysis.convergence()?.evaluations;
    let is_shown = |&budget: &u64| {
        Some(&budget) == curves.budgets.last() || 10u64.pow(budget.ilog10()) == budget
    };
    let shown = curves.budgets.iter().positions(is_shown).tail(6);
    let median = |it: &Standing, at| curves.median(it.setting, at);
    let has_all = |it: &&Standing| shown.clone().all(|at| median(it, at).is_some());
    let rows = Rows::of(analysis.ranking.iter().filter(has_all));
    let mut columns = vec![rows.text("solver", "Solver", |it| it.label)];
    for (at, budget) in shown.map(|at| (at, curves.budgets[at])) {
        let (key, heading) = (format!("fitness_at_{budget}"), grouped(budget as f64));
        let median = |it: &&Standing| median(it, at).unwrap_or(Estimate::NONE);
        columns.push(rows.estimate(&key, &heading, Number, median).best(f64::min));
    }
    Ok(Table {
        name: "fixed-budgets",
        title: "Best fitness after a fixed number of evaluations".to_owned(),
        note: "Each column is a number of evaluations, and gives the median of all trials, with the quartiles in brackets; 0 is solved. A trial that has ended keeps its last value.".to_owned(),
        columns,
    })
}

/// Why each setting's trials ended, if any solver stopped by itself.
fn stops(analysis: &Analysis) -> Option<Table> {
    let rows = Rows::of(&analysis.ranking);
    let any = |stop| rows.0.iter().any(|it| stopped(analysis, it, stop) > 0);
    let column = |stop: Stop, heading| {
        let count = |it: &&Standing| stopped(analysis, it, stop);
        (rows.count(&stop.to_string(), heading, count)).shown_if(any(stop))
    };
    any(Stop::Finished).then(|| Table {
        name: "stops",
        title: "Why the trials ended".to_owned(),
        note: "A solver stops by itself when its own schedule or stopping rule ends the search on a wrong grid. A larger budget would not change those trials.".to_owned(),
        columns: vec![
            rows.text("solver", "Solver", |it| it.label),
            column(Stop::Solved, "Solved"),
            column(Stop::Evaluations, "Out of evaluations"),
            column(Stop::Seconds, "Out of time"),
            column(Stop::Finished, "Stopped by itself"),
            column(Stop::Infeasible, "No solution"),
            column(Stop::Error, "Error"),
        ],
    })
}

fn programs(analysis: &Analysis) -> Table {
    let ranking = analysis.ranking.iter();
    let rows = Rows::of(ranking.filter(|it| it.provenance.setting.command.is_some()));
    let start = |it: &&Standing| it.provenance.setting.start_seconds.unwrap_or(f64::NAN);
    Table {
        name: "programs",
        title: "Outside programs".to_owned(),
        note: "The bench cannot check a program's count of evaluations, so programs are ranked by time unless you choose otherwise. Each trial starts a process, and its \
               time includes that. The start cost is that of a process that does nothing; an interpreter takes longer."
            .to_owned(),
        columns: vec![
            rows.text("solver", "Solver", |it| it.label),
            rows.text("command", "Command", |it| it.provenance.setting.command.iter().flatten().join(" ")),
            rows.value("start_seconds", "Start cost", Seconds, start),
            rows.value("median_seconds", "Median trial", Seconds, |it| median_seconds(analysis, it)),
        ],
    }
}

fn errors(analysis: &Analysis) -> Result<Table, StoreError> {
    let rows = Rows::of(analysis.ranking.iter().filter(|it| it.totals.errors > 0));
    let mut messages = vec![None; analysis.provenance.len()];
    if !rows.0.is_empty() {
        analysis.results.for_each_error(|trial, lines| {
            let message = || String::from_iter(lines.join(" ").chars().take(MAX_MESSAGE));
            messages[trial.setting()].get_or_insert_with(message);
        })?;
    }
    let message = |it: &&Standing| messages[it.setting].as_deref().unwrap_or("–");
    Ok(Table {
        name: "errors",
        title: "Trials that ended in an error".to_owned(),
        note: "An error counts as a failure, and costs a whole budget however early it came."
            .to_owned(),
        columns: vec![
            rows.text("solver", "Solver", |it| it.label),
            rows.count("errors", "Errors", |it| it.totals.errors),
            rows.count("trials", "Trials", |it| it.totals.trials),
            rows.text("message", "The first of them", message),
        ],
    })
}
