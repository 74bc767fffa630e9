//! Who is faster: expected running times, time distributions, run lengths and ranks.

use super::{Figure, Section, Shown};
use crate::analysis::{Analysis, Friedman, Standing, quantile, sorted};
use crate::report::draw::{self, Axis, LineChart, Mark, Row, RowChart, Spread};
use crate::report::table::csv;
use crate::report::{Unit, counted, tables};
use crate::results::Cost;

/// The most settings in a chart that gives each a row.
const MAX_ROWS: usize = 40;
/// The most steps in a run-length curve.
const MAX_STEPS: usize = 200;

pub(super) fn figures(
    analysis: &Analysis,
    shown: &Shown,
    friedman: Option<&Friedman>,
) -> Vec<Figure> {
    let figures = [
        ert(analysis),
        run_lengths(analysis, shown, Cost::Evaluations),
        run_lengths(analysis, shown, Cost::Seconds),
        times(analysis),
        friedman.map(|test| ranks(analysis, test)),
    ];
    figures.into_iter().flatten().collect()
}

fn cut_note(analysis: &Analysis) -> String {
    let total = analysis.ranking.len();
    if total > MAX_ROWS {
        format!(" It shows the best {MAX_ROWS} of {total} settings.")
    } else {
        String::new()
    }
}

fn row(analysis: &Analysis, standing: &Standing, middle: f64) -> Row {
    let note = format!(
        "{} solved",
        Unit::Share.show(standing.overall.totals.success_rate())
    );
    Row {
        label: analysis.label(standing).to_owned(),
        middle,
        quartiles: None,
        whiskers: None,
        note,
    }
}

fn ert(analysis: &Analysis) -> Option<Figure> {
    analysis
        .ranking
        .first()
        .filter(|leader| leader.overall.totals.solved > 0)?;
    let cost = analysis.cost;
    let row = |standing| Row {
        whiskers: tables::ert_interval(standing, cost)
            .map(|interval| (interval.low, interval.high)),
        ..row(analysis, standing, standing.overall.totals.ert(cost))
    };
    let mut rows: Vec<_> = analysis.ranking.iter().map(row).collect();
    let data = csv(
        "solver,ert,ert_low,ert_high",
        rows.iter()
            .map(|row| (&row.label, row.middle, row.whiskers.unzip())),
    );
    rows.truncate(MAX_ROWS);
    let chart = RowChart {
        title: "Expected cost of a solution".to_owned(),
        x: Axis::log(format!("ERT in {}", cost.noun()), cost.unit()),
        rows,
    };
    let caption = format!(
        "Further left is better: each point is what one solution costs, failed trials included, with a 95% interval {}.{}",
        tables::interval_method(analysis),
        cut_note(analysis)
    );
    Some(Figure {
        name: "ert".to_owned(),
        section: Section::Speed,
        caption,
        canvas: chart.draw(),
        data,
    })
}

fn times(analysis: &Analysis) -> Option<Figure> {
    analysis.ranking.first()?;
    let row = |standing: &Standing| {
        let times = sorted(
            analysis
                .results
                .trials_of(standing.setting)
                .iter()
                .map(|trial| trial.cpu_seconds),
        );
        let [least, lower, median, upper, most] =
            [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| quantile(&times, share));
        Row {
            quartiles: Some((lower, upper)),
            whiskers: Some((least, most)),
            ..row(analysis, standing, median)
        }
    };
    let mut rows: Vec<_> = analysis.ranking.iter().map(row).collect();
    let data = csv(
        "solver,median_seconds,lower_quartile,upper_quartile,least,most",
        rows.iter()
            .map(|row| (&row.label, row.middle, row.quartiles, row.whiskers)),
    );
    rows.truncate(MAX_ROWS);
    let chart = RowChart {
        title: "Time taken by a trial".to_owned(),
        x: Axis::log("CPU time", Unit::Seconds),
        rows,
    };
    let caption = format!(
        "Each box spans the quartiles of all trials, with the median marked and whiskers to the extremes; a failed trial counts with the time at which it stopped.{}",
        cut_note(analysis)
    );
    Some(Figure {
        name: "times".to_owned(),
        section: Section::Speed,
        caption,
        canvas: chart.draw(),
        data,
    })
}

fn run_lengths(analysis: &Analysis, shown: &Shown, cost: Cost) -> Option<Figure> {
    let results = analysis.results;
    let trials = || {
        shown
            .settings
            .iter()
            .flat_map(|&setting| results.trials_of(setting))
    };
    let first = trials()
        .filter(|trial| trial.solved())
        .map(|trial| cost.of(trial))
        .reduce(f64::min)?;
    let last = trials().map(|trial| cost.of(trial)).fold(first, f64::max);
    let marks = |setting: usize| {
        if cost == Cost::Evaluations && !results.design().settings[setting].counts_evaluations {
            return Vec::new();
        }
        let trials = results.trials_of(setting);
        let costs = sorted(
            trials
                .iter()
                .filter(|trial| trial.solved())
                .map(|trial| cost.of(trial)),
        );
        let kept = costs
            .chunks(costs.len().div_ceil(MAX_STEPS).max(1))
            .filter_map(|chunk| chunk.last().copied());
        let mut marks = vec![Mark::at(first, 0.0)];
        for spent in costs.first().copied().into_iter().chain(kept).chain([last]) {
            let share = costs.partition_point(|&other| other <= spent) as f64 / trials.len() as f64;
            marks.extend([
                Mark::at(spent, marks[marks.len() - 1].y),
                Mark::at(spent, share),
            ]);
        }
        marks.dedup_by_key(|mark| (mark.x, mark.y));
        marks
    };
    let (key, axis) = if cost == Cost::Seconds {
        ("seconds", "CPU time")
    } else {
        ("evaluations", "Evaluations")
    };
    let chart = LineChart {
        title: format!("Run lengths in {}", cost.noun()),
        x: Axis::log(axis, cost.unit()),
        y: Axis::linear("Trials solved", Unit::Share),
        spread: Spread::Bands,
        series: shown.series(analysis, marks),
    };
    let caption = format!(
        "The share of all trials that were solved within the {} shown; higher and further left is better.{}",
        cost.noun(),
        shown.note
    );
    Figure::of_lines(
        format!("ecdf-{key}"),
        Section::Speed,
        caption,
        &format!("solver,{key},share_solved"),
        &chart,
    )
}

fn ranks(analysis: &Analysis, test: &Friedman) -> Figure {
    let mut ranks: Vec<_> = analysis
        .ranking
        .iter()
        .map(|standing| analysis.label(standing))
        .zip(test.mean_ranks.iter().copied())
        .collect();
    ranks.sort_by(|(_, a), (_, b)| a.total_cmp(b));
    ranks.truncate(MAX_ROWS);
    let title = format!(
        "Mean rank by ERT in {} over {}",
        analysis.cost.noun(),
        counted(test.puzzles, "puzzle")
    );
    Figure {
        name: "critical-difference".to_owned(),
        section: Section::Speed,
        caption: format!(
            "Rank 1 is best, and solvers joined by a bar cannot be told apart by Nemenyi's test at 5% (Friedman's χ² is {}; p: {}).{}",
            Unit::Number.show(test.statistic),
            Unit::Probability.show(test.p),
            cut_note(analysis)
        ),
        canvas: draw::critical_difference(&title, &ranks, test.critical_difference),
        data: tables::friedman_csv(analysis, test),
    }
}
