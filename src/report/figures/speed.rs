//! Who is faster: expected running times, time distributions, run lengths and ranks.

use std::collections::HashSet;

use super::figure::{Figure, Section};
use super::shown::Shown;
use crate::analysis::{Analysis, Friedman, Standing, quantile, sorted};
use crate::report::draw::{Axis, Bar, BarChart, Chart, LineChart, Mark, RankChart, Trace};
use crate::report::table::csv;
use crate::report::unit::{Unit, counted};
use crate::results::Cost;

/// The most settings in a chart that gives each a row.
pub(super) const MAX_ROWS: usize = 40;
/// The most steps in a run-length curve.
const MAX_STEPS: usize = 200;

pub(super) fn figures(
    analysis: &Analysis,
    shown: &Shown,
    friedman: Option<&Friedman>,
) -> Vec<Figure> {
    let figures = [
        ert(analysis, shown),
        run_lengths(analysis, shown, Cost::Evaluations),
        run_lengths(analysis, shown, Cost::Seconds),
        times(analysis, shown),
        friedman.map(|test| ranks(analysis, shown, test)),
    ];
    figures.into_iter().flatten().collect()
}

pub(super) fn cut_note(analysis: &Analysis) -> String {
    let total = analysis.ranking.len();
    if total > MAX_ROWS {
        format!(" It shows the best {MAX_ROWS} of {total} settings.")
    } else {
        String::new()
    }
}

fn bar(analysis: &Analysis, shown: &Shown, standing: &Standing, middle: f64) -> Bar {
    Bar {
        label: shown.name(analysis.label(standing)),
        style: shown.style(analysis.label(standing)),
        middle,
        quartiles: None,
        whiskers: None,
        note: Unit::Share.show(standing.totals.success_rate()),
    }
}

fn bar_chart(x: Axis, mut bars: Vec<Bar>) -> Chart {
    bars.truncate(MAX_ROWS);
    Chart::Bars(BarChart {
        x,
        note_heading: "Solved",
        bars,
    })
}

/// What a caption must add if the shown settings count different things as an evaluation.
pub(super) fn unlike_note(analysis: &Analysis, shown: &Shown) -> &'static str {
    let settings = shown
        .settings
        .iter()
        .map(|&setting| &analysis.results.design().settings[setting]);
    let families: HashSet<_> = settings
        .filter(|setting| setting.counts_evaluations)
        .map(|setting| &setting.family)
        .collect();
    if families.len() > 1 {
        " These methods do very different amounts of work for one evaluation, so only CPU time compares them fairly."
    } else {
        ""
    }
}

fn ert(analysis: &Analysis, shown: &Shown) -> Option<Figure> {
    analysis
        .ranking
        .first()
        .filter(|leader| leader.totals.solved > 0)?;
    let cost = analysis.cost;
    let bar = |standing: &Standing| Bar {
        whiskers: standing
            .typical(cost)
            .interval
            .map(|interval| (interval.low, interval.high)),
        ..bar(analysis, shown, standing, standing.totals.ert(cost))
    };
    let bars: Vec<_> = analysis.ranking.iter().map(bar).collect();
    let data = csv(
        "solver,ert,ert_low,ert_high",
        bars.iter()
            .map(|bar| (&bar.label, bar.middle, bar.whiskers.unzip())),
    );
    let caption = format!(
        "Further left is better: each point is what one solution costs, failed trials included, with a 95% interval {}.{}",
        "over puzzles",
        cut_note(analysis)
    );
    Some(Figure {
        name: "ert".to_owned(),
        section: Section::Speed,
        title: "Expected cost of a solution".to_owned(),
        caption,
        chart: bar_chart(
            Axis::log(format!("ERT in {}", cost.noun()), cost.unit()),
            bars,
        ),
        data,
    })
}

fn times(analysis: &Analysis, shown: &Shown) -> Option<Figure> {
    analysis.ranking.first()?;
    let bar = |standing: &Standing| {
        let times = sorted(
            analysis
                .results
                .trials_of(standing.setting)
                .iter()
                .map(|trial| trial.cpu_seconds),
        );
        let [least, lower, median, upper, most] =
            [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| quantile(&times, share));
        Bar {
            quartiles: Some((lower, upper)),
            whiskers: Some((least, most)),
            ..bar(analysis, shown, standing, median)
        }
    };
    let bars: Vec<_> = analysis.ranking.iter().map(bar).collect();
    let data = csv(
        "solver,median_seconds,lower_quartile,upper_quartile,least,most",
        bars.iter()
            .map(|bar| (&bar.label, bar.middle, bar.quartiles, bar.whiskers)),
    );
    let caption = format!(
        "Each box spans the quartiles of all trials, with the median marked and whiskers to the extremes; a failed trial counts with the time at which it stopped.{}",
        cut_note(analysis)
    );
    Some(Figure {
        name: "times".to_owned(),
        section: Section::Speed,
        title: "Time taken by a trial".to_owned(),
        caption,
        chart: bar_chart(Axis::log("CPU time", Unit::Seconds), bars),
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
        x: Axis::log(axis, cost.unit()),
        y: Axis::linear("Trials solved", Unit::Share),
        trace: Trace::Bands,
        series: shown.series(analysis, marks),
    };
    let caption = format!(
        "The share of all trials that were solved within the {} shown; higher and further left is better.{}{}",
        cost.noun(),
        if cost == Cost::Evaluations {
            unlike_note(analysis, shown)
        } else {
            ""
        },
        shown.note(analysis)
    );
    Figure::of_lines(
        format!("ecdf-{key}"),
        Section::Speed,
        format!("Run lengths in {}", cost.noun()),
        caption,
        &format!("solver,{key},share_solved"),
        chart,
    )
}

fn ranks(analysis: &Analysis, shown: &Shown, test: &Friedman) -> Figure {
    let mut ranks: Vec<_> = analysis
        .ranking
        .iter()
        .map(|standing| analysis.label(standing))
        .zip(&test.mean_ranks)
        .map(|(label, &rank)| (shown.name(label), shown.style(label), rank))
        .collect();
    ranks.sort_by(|(.., a), (.., b)| a.total_cmp(b));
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
            "Rank 1 is best, and solvers joined by a bar cannot be told apart by Nemenyi's test at 5% (Friedman's χ² is {}; p: {}). \
             The test uses only the ranks, so it can join solvers that the sign test tells apart.{}",
            Unit::Number.show(test.statistic),
            Unit::Probability.show(test.p),
            cut_note(analysis)
        ),
        title,
        chart: Chart::Ranks(RankChart {
            ranks,
            critical: test.critical_difference,
        }),
        data: csv(
            "solver,mean_rank",
            analysis
                .ranking
                .iter()
                .map(|it| analysis.label(it))
                .zip(&test.mean_ranks),
        ),
    }
}
