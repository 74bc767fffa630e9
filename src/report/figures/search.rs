//! How the search goes: convergence, and the periodic samples.

use itertools::Itertools;

use super::source::Source;
use super::speed::spent_axis;
use super::{Figure, data};
use crate::analysis::{Convergence, mean_samples};
use crate::report::draw::{Axis, LineChart, Mark, Series, Trace};
use crate::report::unit::{Unit, only_if};
use crate::results::{Measure, Setting, StoreError};

/// A control parameter gets a log axis if its largest value is this many times its least.
const WIDE_RANGE: f64 = 30.0;
/// The quantities that are sampled, and their meanings.
const KEYS: [&str; 3] = ["fitness", "diversity", "control"];
const MEANINGS: [&str; 3] = [
    "The fitness of the current grid, or the mean of a population",
    "The share of free cells in which two members of a population differ",
    "The control parameter that steers the search",
];
const CONTROL: usize = 2;

pub(super) fn convergence(source: &Source) -> Result<Vec<Figure>, StoreError> {
    let (all, scope) = (
        source.analysis.convergence()?,
        source.scope(&source.analysis.tried),
    );
    let in_evaluations = curves(source, &all, Measure::Evaluations, "", &scope);
    let in_seconds = curves(source, &all, Measure::Seconds, "-seconds", &scope);
    Ok(in_evaluations.into_iter().chain(in_seconds).collect())
}

/// For each puzzle that the user named.
pub(super) fn convergence_by_puzzle(source: &Source) -> Result<Vec<Figure>, StoreError> {
    let figure = |&puzzle: &usize| {
        let own = Convergence::gather(source.results, Some(puzzle))?;
        let (ending, scope) = (
            format!("-puzzle-{}", puzzle + 1),
            source.puzzle_name(puzzle),
        );
        Ok(curves(source, &own, Measure::Evaluations, &ending, scope))
    };
    source.puzzles.iter().map(figure).flatten_ok().collect()
}

/// `ending` is that of its name.
fn curves(
    source: &Source,
    of: &Convergence,
    cost: Measure,
    ending: &str,
    scope: &str,
) -> Option<Figure> {
    let (curves, in_one) = match cost {
        Measure::Seconds => (&of.nanoseconds, 1e9),
        _ => (&of.evaluations, 1.0),
    };
    let series = source.series(|setting| {
        let mark = |(index, &budget): (usize, &u64)| {
            let mut median = curves.median(setting, index)?;
            median.interval = median.interval.filter(|band| band.high.is_finite());
            let has_cost = source.analysis.provenance[setting].has(cost);
            has_cost.then(|| Mark::new(budget as f64 / in_one, median))
        };
        curves.budgets.iter().enumerate().filter_map(mark).collect()
    });
    let ((x, note), y) = (
        spent_axis(source, cost),
        Axis::fitness("Best fitness (0 is solved)"),
    );
    let chart = LineChart::new(Trace::Bands, [x, y], series);
    let header = format!("solver,{},median,lower_quartile,upper_quartile", cost.key());
    Some(Figure {
        name: format!("convergence{ending}"),
        title: format!("Convergence in {} on {scope}", cost.noun()),
        caption: format!(
            "The median best fitness so far on {scope}, with a band between the quartiles; a trial that has ended keeps its last value.{note}"
        ),
        data: data(&header, &chart)?,
        chart: Box::new(chart),
    })
}

pub(super) fn samples(source: &Source) -> Result<Vec<Figure>, StoreError> {
    let (curves, settings) = (
        mean_samples(source.results)?,
        &source.results.design().settings,
    );
    let series = |quantity: usize, is_wanted: &dyn Fn(usize) -> bool| {
        source.series(|setting| {
            let points = curves[setting][quantity]
                .iter()
                .filter(|_| is_wanted(setting));
            points.map(|&(x, y)| Mark::at(x, y)).collect()
        })
    };
    let figure = |quantity: usize, ending: &str, y: Axis, series| {
        let (key, meaning, note) = (KEYS[quantity], MEANINGS[quantity], source.note());
        let title = format!("{} during the search", y.title);
        let x = Axis::linear("Evaluations", Unit::Number);
        let chart = LineChart::new(Trace::Bands, [x, y], series);
        Some(Figure {
            name: format!("samples-{key}{ending}"),
            title,
            caption: format!("{meaning}, averaged over the trials that are still running.{note}"),
            data: data(&format!("solver,evaluations,mean_{key}"), &chart)?,
            chart: Box::new(chart),
        })
    };
    let (fitness, diversity) = (series(0, &|_| true), series(1, &|_| true));
    let mut figures = vec![
        figure(0, "", Axis::fitness("Current fitness"), fitness),
        figure(1, "", Axis::linear("Diversity", Unit::Share), diversity),
    ];

    // A temperature and a count of swaps cannot share an axis, so each kind of control gets a
    // figure. They are numbered over all settings, so that choosing some renames none.
    let sampled = curves.iter().positions(|own| !own[CONTROL].is_empty());
    for (kind, number) in sampled.map(|at| control(&settings[at])).unique().zip(1..) {
        let own = series(CONTROL, &|setting| control(&settings[setting]) == kind);
        let ending = only_if(number > 1, format!("-{number}"));
        figures.push(figure(CONTROL, &ending, control_axis(&kind, &own), own));
    }
    Ok(figures.into_iter().flatten().collect())
}

/// What its control parameter is, with a capital. One with no name is like no other solver's.
fn control(setting: &Setting) -> String {
    match (setting.control.as_deref()).and_then(|name| name.split_at_checked(1)) {
        Some((first, rest)) => first.to_uppercase() + rest,
        None => format!("Control parameter of {}", setting.name),
    }
}

fn control_axis(title: &str, series: &[Series]) -> Axis {
    let marks = series.iter().flat_map(|series| &series.marks);
    let range = marks.map(|mark| mark.y.value).minmax().into_option();
    match range.is_some_and(|(least, most)| least > 0.0 && most > WIDE_RANGE * least) {
        true => Axis::log(title, Unit::Number),
        false => Axis::linear(title, Unit::Number),
    }
}
