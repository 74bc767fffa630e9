//! Who is faster: expected running times, time distributions, run lengths and ranks.

use itertools::Itertools;

use super::paired::success_axis;
use super::source::{Source, cost_axis, spread};
use super::{Figure, data};
use crate::analysis::{Estimate, Standing, quantile, sorted};
use crate::report::draw::{Axis, Bar, BarChart, LineChart, Mark, RankChart, Trace};
use crate::report::table::csv;
use crate::report::unit::{Unit, counted};
use crate::results::Measure;

/// The most steps in a run-length curve.
const MAX_STEPS: usize = 200;

fn bar(source: &Source, it: &Standing, middle: Estimate, quartiles: Option<(f64, f64)>) -> Bar {
    Bar {
        label: source.label(it.setting),
        style: source.styles[it.label],
        middle,
        quartiles,
        solved: it.totals.success_rate(),
    }
}

/// The axis of what a trial has spent, and what a caption must add to it.
pub(super) fn spent_axis(source: &Source, cost: Measure) -> (Axis, String) {
    let provenance = &source.analysis.provenance;
    let (shown, others): (Vec<usize>, Vec<usize>) =
        (source.settings.iter()).partition(|&&at| provenance[at].has(cost));
    let mut families = shown.iter().map(|&at| &provenance[at].setting.family);
    let mut note = String::new();
    if cost == Measure::Evaluations && !families.all_equal() {
        note += " These methods do very different amounts of work for one evaluation, so only CPU time compares them fairly.";
    }
    if !others.is_empty() {
        let labels = others.iter().map(|&at| source.label(at).text).join(", ");
        note += &format!(" There is no record of the {} of {labels}.", cost.noun());
    }
    let title = cost.noun()[..1].to_uppercase() + &cost.noun()[1..];
    (Axis::log(title, cost.unit()), note + &source.note())
}

/// In the cost that ranks, and also in time.
pub(super) fn erts(source: &Source) -> Vec<Figure> {
    let (standings, note) = source.rows();
    let figure = |(cost, name): (Measure, &str)| {
        let typical = |it: &Standing| source.typical(&[it.setting], &source.analysis.tried, cost);
        let bar = |it: &Standing| bar(source, it, typical(it), None);
        let bars = standings.iter().map(bar).collect_vec();
        bars.iter().find(|bar| bar.middle.value.is_finite())?;
        let rows = bars.iter().map(|it| (&it.label.text, it.middle.fields()));
        Some(Figure {
            name: name.to_owned(),
            title: format!("What a solution costs in {}", cost.noun()),
            caption: format!(
                "Further left is better: each point is what one solution of a typical puzzle costs, failed trials included, with its 95% interval.{note}"
            ),
            data: csv("solver,typical_ert,low,high", rows),
            chart: Box::new(BarChart {
                x: cost_axis(cost),
                reference: None,
                bars,
            }),
        })
    };
    let costs = [source.analysis.cost, Measure::Seconds].into_iter().dedup();
    Vec::from_iter(costs.zip(["ert", "ert-seconds"]).filter_map(figure))
}

pub(super) fn times(source: &Source) -> Option<Figure> {
    let ((standings, note), mut bars, mut rows) = (source.rows(), Vec::new(), Vec::new());
    for it in (standings.iter()).filter(|it| it.provenance.has(Measure::Seconds)) {
        let trials = source.results.trials_of(it.setting);
        let times = sorted(trials.iter().map(|trial| trial.cpu_seconds));
        let quantiles = [0.5, 0.25, 0.75, 0.0, 1.0].map(|share| quantile(&times, share));
        let [median, lower, upper, least, most] = quantiles;
        let middle = Estimate::within(median, least, most);
        bars.push(bar(source, it, middle, Some((lower, upper))));
        rows.push((source.label(it.setting).text, quantiles));
    }
    (!bars.is_empty()).then(|| Figure {
        name: "times".to_owned(),
        title: "Time taken by a trial".to_owned(),
        caption: format!(
            "Each box spans the quartiles of all trials, with the median marked and whiskers to the extremes; a failed trial counts with the time at which it stopped.{note}"
        ),
        data: csv("solver,median_seconds,lower_quartile,upper_quartile,least,most", rows),
        chart: Box::new(BarChart { x: Axis::log("CPU time", Unit::Seconds), reference: None, bars }),
    })
}

pub(super) fn run_lengths(source: &Source) -> Vec<Figure> {
    let costs = [Measure::Evaluations, Measure::Seconds].into_iter();
    costs.filter_map(|cost| ecdf(source, cost)).collect()
}

fn ecdf(source: &Source, cost: Measure) -> Option<Figure> {
    let trials_of = |setting: usize| match source.analysis.provenance[setting].has(cost) {
        true => source.results.trials_of(setting),
        false => &[],
    };
    let trials = source.settings.iter().flat_map(|&at| trials_of(at));
    let solved = trials.clone().filter(|trial| trial.solved());
    let first = solved.map(|trial| cost.of(trial)).reduce(f64::min)?;
    let last = trials.map(|trial| cost.of(trial)).fold(first, f64::max);
    let series = source.series(|setting| {
        let trials = trials_of(setting);
        let solved = trials.iter().filter(|trial| trial.solved());
        let costs = sorted(solved.map(|trial| cost.of(trial)));
        let (mut marks, mut share) = (vec![Mark::at(first, 0.0)], 0.0);
        for &spent in spread(&costs, MAX_STEPS).chain([&last]) {
            marks.push(Mark::at(spent, share));
            share = costs.partition_point(|&other| other <= spent) as f64 / trials.len() as f64;
            marks.push(Mark::at(spent, share));
        }
        marks.dedup_by_key(|mark| (mark.x, mark.y));
        if trials.is_empty() { Vec::new() } else { marks }
    });
    let (key, noun, (x, note)) = (cost.key(), cost.noun(), spent_axis(source, cost));
    let chart = LineChart::new(Trace::Bands, [x, success_axis()], series);
    Some(Figure {
        name: format!("ecdf-{key}"),
        title: format!("Run lengths in {noun}"),
        caption: format!(
            "The share of all trials that were solved within the {noun} shown; higher and further left is better.{note}",
        ),
        data: data(&format!("solver,{key},share_solved"), &chart)?,
        chart: Box::new(chart),
    })
}

pub(super) fn ranks(source: &Source) -> Option<Figure> {
    let (analysis, (standings, note)) = (source.analysis, source.rows());
    standings.iter().find(|each| each.totals.solved > 0)?;
    let (test, puzzles) = (analysis.friedman()?, analysis.puzzles.len());
    let ranked = analysis.ranking.iter().zip(&test.mean_ranks);
    let summary = (puzzles, test.statistic, test.p, test.critical_difference);
    let rows = ranked.clone().map(|(it, rank)| (it.label, rank, summary));
    let ranks = (ranked.sorted_by(|a, b| a.1.total_cmp(b.1)))
        .map(|(it, &rank)| (source.label(it.setting), source.styles[it.label], rank));
    let p = match test.p {
        ..0.001 => "<0.001".to_owned(),
        p => format!("{p:.3}"),
    };
    Some(Figure {
        name: "critical-difference".to_owned(),
        title: format!(
            "Mean rank by ERT in {} over {}",
            analysis.cost.noun(),
            counted(puzzles, "puzzle")
        ),
        caption: format!(
            "Rank 1 is best, and solvers joined by a bar cannot be told apart by Nemenyi's test at 5% (Friedman's χ² is {}; p: {p}). \
             The test uses only the ranks, so it can join solvers whose costs clearly differ.{note}",
            Unit::Number.show(test.statistic),
        ),
        data: csv(
            "solver,mean_rank,puzzles,chi_squared,p,critical_difference",
            rows,
        ),
        chart: Box::new(RankChart {
            ranks: ranks.take(standings.len()).collect(),
            critical: test.critical_difference,
        }),
    })
}
