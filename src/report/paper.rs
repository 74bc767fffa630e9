//! Our results beside Perez and Marwala's.

use super::Unit;
use super::table::{Cell, Column, Table};
use crate::analysis::{Analysis, Claim, Finding, PAPER, Reading, Runs, Standing};
use crate::results::{Cost, TrialRecord};

/// What a reader must know before trusting the comparison.
pub(super) const CAVEATS: [&str; 3] = [
    "The paper's own puzzle was not available to us: these puzzles are stand-ins.",
    "The parameters that the paper leaves open were calibrated to match its table, so agreement shows compatibility, not confirmation.",
    "Seconds from 2008 do not compare with today's: only their order can be tested.",
];

/// The tables of the comparison. An experiment with several readings of a method gets one
/// more, which says how far the verdicts survive them.
pub(super) fn tables(analysis: &Analysis) -> Vec<Table> {
    let reading = Reading::first(analysis);
    [
        Some(side_by_side(analysis, &reading)),
        Some(costs(analysis, &reading)),
        Some(claims(&reading)),
        readings(analysis, &reading),
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// The first setting of each method, with the paper's row if it has one.
fn methods<'a>(
    analysis: &'a Analysis,
    reading: &Reading,
) -> impl Iterator<Item = (&'a Standing, Option<usize>)> {
    let name = |standing: &Standing| {
        analysis.results.design().settings[standing.setting]
            .name
            .as_str()
    };
    let firsts = analysis
        .in_file_order()
        .into_iter()
        .filter(move |standing| {
            reading
                .of(name(standing))
                .is_some_and(|first| first.setting == standing.setting)
        });
    firsts.map(move |standing| {
        (
            standing,
            PAPER.iter().position(|row| row.solver == name(standing)),
        )
    })
}

fn runs(analysis: &Analysis, standing: &Standing, measure: fn(&TrialRecord) -> f64) -> [Cell; 2] {
    let runs = Runs::of(analysis.results.trials_of(standing.setting), measure);
    [
        Cell::Value(runs.map(|runs| runs.best)),
        Cell::Value(runs.map(|runs| runs.median)),
    ]
}

fn side_by_side(analysis: &Analysis, reading: &Reading) -> Table {
    let row = |(standing, reported): (&Standing, Option<usize>)| {
        let (reported, totals) = (reported.map(|row| &PAPER[row]), standing.overall.totals);
        let [best_iterations, median_iterations] =
            runs(analysis, standing, |trial| trial.iterations as f64);
        let [best_time, median_time] = runs(analysis, standing, |trial| trial.cpu_seconds);
        let seconds = reported
            .and_then(|row| row.seconds)
            .map_or("–".to_owned(), |seconds| format!("{seconds} s"));
        vec![
            analysis.label(standing).into(),
            Cell::Text(reported.map_or("not run".to_owned(), |row| {
                format!("{} of 20", row.solved_of_20)
            })),
            Cell::Text(format!("{} of {}", totals.solved, totals.trials)),
            Cell::Value(reported.and_then(|row| row.iterations)),
            best_iterations,
            median_iterations,
            Cell::Text(seconds),
            best_time,
            median_time,
        ]
    };
    let trials = analysis.results.design().trials;
    Table {
        name: "paper",
        title: "The paper's results beside ours".to_owned(),
        note: format!(
            "The paper gives its best run of 20 (for QSA, one run). Best is our best of {trials} on each puzzle, and then the median over puzzles. \
             Best and median are of solved trials only, and our times are CPU time."
        ),
        columns: vec![
            Column::text("solver", "Solver"),
            Column::text("paper_solved", "Solved: paper"),
            Column::text("solved", "ours"),
            Column::value("paper_iterations", "Iterations: paper", Unit::Count),
            Column::value("best_iterations", "our best", Unit::Count),
            Column::value("median_iterations", "our median", Unit::Count),
            Column::text("paper_time", "Time: paper"),
            Column::value("best_seconds", "our best", Unit::Seconds),
            Column::value("median_seconds", "our median", Unit::Seconds),
        ],
        rows: methods(analysis, reading).map(row).collect(),
    }
}

fn costs(analysis: &Analysis, reading: &Reading) -> Table {
    let row = |(standing, reported): (&Standing, Option<usize>)| {
        let [best, median] = runs(analysis, standing, |trial| trial.evaluations as f64);
        let solved = analysis
            .results
            .trials_of(standing.setting)
            .iter()
            .filter(|trial| trial.solved());
        vec![
            analysis.label(standing).into(),
            best,
            median,
            standing.overall.totals.ert(Cost::Evaluations).into(),
            Cell::Value(reported.and_then(|row| PAPER[row].slowest_seconds)),
            Cell::Value(solved.map(|trial| trial.cpu_seconds).reduce(f64::max)),
            standing.overall.totals.ert(Cost::Seconds).into(),
        ]
    };
    Table {
        name: "paper-costs",
        title: "Evaluations, and the price of failure".to_owned(),
        note: "The paper does not count evaluations. Best, median and slowest are of solved trials only; ERT is what all trials spent for each success.".to_owned(),
        columns: vec![
            Column::text("solver", "Solver"),
            Column::value("best_evaluations", "Evaluations: best", Unit::Number),
            Column::value("median_evaluations", "median", Unit::Number),
            Column::value("ert_evaluations", "ERT", Unit::Number),
            Column::value("paper_slowest_seconds", "Slowest run: paper", Unit::Seconds),
            Column::value("slowest_seconds", "ours", Unit::Seconds),
            Column::value("ert_seconds", "ERT in time", Unit::Seconds),
        ],
        rows: methods(analysis, reading).map(row).collect(),
    }
}

fn verdict(claim: &Claim) -> &'static str {
    if claim.holds {
        "holds"
    } else {
        "does not hold"
    }
}

fn evidence(finding: &Finding) -> String {
    match finding {
        Finding::Solved(totals) => format!("{} of {}", totals.solved, totals.trials),
        Finding::Order {
            measure,
            cost,
            figures,
        } => {
            let finite = figures.iter().filter(|(_, figure)| figure.is_finite());
            let figures: Vec<_> = finite
                .map(|&(method, figure)| format!("{method} {}", cost.unit().show(figure)))
                .collect();
            if figures.is_empty() {
                "nothing solved".to_owned()
            } else {
                format!("{measure}: {}", figures.join(", "))
            }
        }
    }
}

fn claims(reading: &Reading) -> Table {
    let row = |claim: &Claim| {
        [
            claim.statement,
            verdict(claim),
            &claim.criterion,
            &evidence(&claim.finding),
        ]
        .map(Cell::from)
        .into()
    };
    Table {
        name: "claims",
        title: "The paper's claims".to_owned(),
        note: "Verdicts on time depend on the machine and on the code, which is tuned for every method.".to_owned(),
        columns: vec![Column::text("claim", "Claim"), Column::text("verdict", "Verdict"), Column::text("criterion", "Test"), Column::text("evidence", "Found")],
        rows: reading.claims().iter().map(row).collect(),
    }
}

fn readings(analysis: &Analysis, first: &Reading) -> Option<Table> {
    let baseline = first.claims();
    let row = |(standing, reading): (&Standing, Reading)| {
        let claims = reading.claims();
        let changed = claims
            .iter()
            .zip(&baseline)
            .filter(|(now, was)| now.holds != was.holds);
        let changed: Vec<_> = changed
            .map(|(claim, _)| format!("“{}” {}", claim.statement, verdict(claim)))
            .collect();
        let totals = standing.overall.totals;
        let changed = if changed.is_empty() {
            "none".to_owned()
        } else {
            changed.join("; ")
        };
        vec![
            analysis.label(standing).into(),
            totals.success_rate().into(),
            totals.ert(Cost::Evaluations).into(),
            Cell::Text(changed),
        ]
    };
    let rows: Vec<_> = first.alternatives().map(row).collect();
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
