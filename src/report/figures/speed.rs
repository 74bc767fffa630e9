//! Who is faster: expected running times, time distributions, run lengths and ranks.

use itertools::Itertools;

use super::Figure;
use super::source::{Source, cost_axis, spread};
use crate::analysis::{Standing, quantile, sorted};
use crate::report::draw::{Axis, Bar, BarChart, Chart, LineChart, Mark, RankChart, Trace};
use crate::report::table::csv;
use crate::report::unit::{Unit, counted};
use crate::results::{Cost, Measure};

/// The most steps in a run-length curve.
const MAX_STEPS: usize = 200;

fn bar(source: &Source, standing: &Standing, middle: f64, whiskers: Option<(f64, f64)>) -> Bar {
    Bar {
        label: source.label(standing.setting),
        style: source.style(source.analysis.label(standing)),
        middle,
        quartiles: None,
        whiskers,
        solved: standing.totals.success_rate(),
    }
}

/// The axis of what a trial has spent, and what a caption must add to it.
pub(super) fn spent_axis(source: &Source, cost: Cost) -> (Axis, String) {
    let has_cost = |&&setting: &&usize| source.analysis.has(setting, cost);
    let (shown, others): (Vec<_>, Vec<_>) = source.settings.iter().partition(has_cost);
    let mut families =
        (shown.iter()).map(|&at: &usize| &source.results.design().settings[at].family);
    let mut note = String::new();
    if cost == Cost::Evaluations && !families.all_equal() {
        note += " These methods do very different amounts of work for one evaluation, so only CPU time compares them fairly.";
    }
    if !others.is_empty() {
        let labels = others.iter().map(|&at| source.label(at).text).join(", ");
        note += &format!(" There is no record of the {} of {labels}.", cost.noun());
    }
    let title = match cost {
        Cost::Evaluations => "Evaluations",
        Cost::Seconds => "CPU time",
    };
    (Axis::log(title, cost.unit()), note + &source.note())
}

/// In the cost that ranks, and also in time.
pub(super) fn erts(source: &Source) -> Vec<Figure> {
    let ((standings, note), puzzles) = (source.rows(), source.tried());
    let figure = |(name, cost): (&str, Cost)| {
        let bar = |standing: &Standing| {
            let (middle, whiskers) = source.typical(&[standing.setting], &puzzles, cost);
            bar(source, standing, middle, whiskers)
        };
        let bars = standings.iter().map(bar).collect_vec();
        bars.iter().find(|bar| bar.middle.is_finite())?;
        let row = |bar: &Bar| (bar.label.text.clone(), bar.middle, bar.whiskers.unzip());
        Some(Figure {
            name: name.to_owned(),
            title: format!("What a solution costs in {}", cost.noun()),
            caption: format!(
                "Further left is better: each point is what one solution of a typical puzzle costs, failed trials included, with its 95% interval.{note}"
            ),
            data: csv("solver,typical_ert,low,high", bars.iter().map(row)),
            chart: Chart::Bars(BarChart {
                x: cost_axis(cost),
                reference: None,
                bars,
            }),
        })
    };
    let costs = [
        ("ert", source.analysis.cost),
        ("ert-seconds", Cost::Seconds),
    ];
    let costs = costs.into_iter().dedup_by(|a, b| a.1 == b.1);
    costs.filter_map(figure).collect()
}

pub(super) fn times(source: &Source) -> Option<Figure> {
    let (standings, note) = source.rows();
    let bar = |standing: &Standing| {
        let trials = source.results.trials_of(standing.setting);
        let times = sorted(trials.iter().map(|trial| trial.cpu_seconds));
        let [least, lower, median, upper, most] =
            [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| quantile(&times, share));
        Bar {
            quartiles: Some((lower, upper)),
            ..bar(source, standing, median, Some((least, most)))
        }
    };
    let is_timed = |each: &&Standing| source.analysis.has(each.setting, Cost::Seconds);
    let bars = standings.iter().filter(is_timed).map(bar).collect_vec();
    let data = csv(
        "solver,median_seconds,lower_quartile,upper_quartile,least,most",
        (bars.iter()).map(|bar| (&bar.label.text, bar.middle, bar.quartiles, bar.whiskers)),
    );
    (!bars.is_empty()).then(|| Figure {
        name: "times".to_owned(),
        title: "Time taken by a trial".to_owned(),
        caption: format!(
            "Each box spans the quartiles of all trials, with the median marked and whiskers to the extremes; a failed trial counts with the time at which it stopped.{note}"
        ),
        chart: Chart::Bars(BarChart {
            x: Axis::log("CPU time", Unit::Seconds),
            reference: None,
            bars,
        }),
        data,
    })
}

pub(super) fn run_lengths(source: &Source) -> Vec<Figure> {
    let costs = [Cost::Evaluations, Cost::Seconds].into_iter();
    costs.filter_map(|cost| ecdf(source, cost)).collect()
}

fn ecdf(source: &Source, cost: Cost) -> Option<Figure> {
    let trials_of = |setting| match source.analysis.has(setting, cost) {
        true => source.results.trials_of(setting),
        false => &[],
    };
    let trials = source.settings.iter().flat_map(|&at| trials_of(at));
    let solved = trials.clone().filter(|trial| trial.solved());
    let first = solved
        .map(|trial| Measure::from(cost).of(trial))
        .reduce(f64::min)?;
    let last = trials
        .map(|trial| Measure::from(cost).of(trial))
        .fold(first, f64::max);
    let marks = |setting: usize| {
        let trials = trials_of(setting);
        let solved = trials.iter().filter(|trial| trial.solved());
        let costs = sorted(solved.map(|trial| Measure::from(cost).of(trial)));
        let (mut marks, mut share) = (vec![Mark::at(first, 0.0)], 0.0);
        for &spent in spread(&costs, MAX_STEPS).chain([&last]) {
            marks.push(Mark::at(spent, share));
            share = costs.partition_point(|&other| other <= spent) as f64 / trials.len() as f64;
            marks.push(Mark::at(spent, share));
        }
        marks.dedup_by_key(|mark| (mark.x, mark.y));
        if trials.is_empty() { Vec::new() } else { marks }
    };
    let (key, (x, note)) = (Measure::from(cost).key(), spent_axis(source, cost));
    Figure::of_lines(
        format!("ecdf-{key}"),
        format!("Run lengths in {}", cost.noun()),
        format!(
            "The share of all trials that were solved within the {} shown; higher and further left is better.{note}",
            cost.noun(),
        ),
        &format!("solver,{key},share_solved"),
        LineChart {
            x,
            y: Axis::linear("Trials solved", Unit::Share),
            trace: Trace::Bands,
            series: source.series(marks),
        },
    )
}

pub(super) fn ranks(source: &Source) -> Option<Figure> {
    let (analysis, (standings, note)) = (source.analysis, source.rows());
    standings.iter().find(|each| each.totals.solved > 0)?;
    let test = analysis.friedman()?;
    let ranked = analysis.ranking.iter().zip(&test.mean_ranks);
    let summary = (
        test.puzzles,
        test.statistic,
        test.p,
        test.critical_difference,
    );
    let ranks = (ranked.clone().sorted_by(|a, b| a.1.total_cmp(b.1))).map(|(standing, &rank)| {
        let style = source.style(analysis.label(standing));
        (source.label(standing.setting), style, rank)
    });
    Some(Figure {
        name: "critical-difference".to_owned(),
        title: format!(
            "Mean rank by ERT in {} over {}",
            analysis.cost.noun(),
            counted(test.puzzles, "puzzle")
        ),
        caption: format!(
            "Rank 1 is best, and solvers joined by a bar cannot be told apart by Nemenyi's test at 5% (Friedman's χ² is {}; p: {}). \
             The test uses only the ranks, so it can join solvers whose costs clearly differ.{note}",
            Unit::Number.show(test.statistic),
            Unit::Probability.show(test.p),
        ),
        chart: Chart::Ranks(RankChart {
            ranks: ranks.take(standings.len()).collect(),
            critical: test.critical_difference,
        }),
        data: csv(
            "solver,mean_rank,puzzles,chi_squared,p,critical_difference",
            ranked.map(|(standing, rank)| (analysis.label(standing), rank, summary)),
        ),
    })
}
