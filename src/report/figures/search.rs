//! How the search goes: convergence, and the periodic samples.

use itertools::Itertools;

use super::Figure;
use super::source::Source;
use super::speed::spent_axis;
use crate::analysis::{Convergence, MeanSample, mean_samples};
use crate::report::draw::{Axis, LineChart, Mark, Series, Trace};
use crate::report::unit::Unit;
use crate::results::{Cost, Measure, Setting, StoreError};

/// A control parameter gets a log axis if its largest value is this many times its least.
const WIDE_RANGE: f64 = 30.0;
/// The key and the meaning of each of [`MeanSample::means`].
const QUANTITIES: [(&str, &str); 3] = [
    (
        "fitness",
        "The fitness of the current grid, or the mean of a population",
    ),
    (
        "diversity",
        "The share of free cells in which two members of a population differ",
    ),
    ("control", "The control parameter that steers the search"),
];
const CONTROL: usize = 2;

pub(super) fn convergence(source: &Source) -> Result<Vec<Figure>, StoreError> {
    let gathered = &*source.analysis.convergence()?;
    let scope = source.scope(&source.tried());
    let figures = [
        curves(source, gathered, Cost::Evaluations, "convergence", &scope),
        curves(
            source,
            gathered,
            Cost::Seconds,
            "convergence-seconds",
            &scope,
        ),
    ];
    Ok(figures.into_iter().flatten().collect())
}

/// For each puzzle that the user named.
pub(super) fn convergence_by_puzzle(source: &Source) -> Result<Vec<Figure>, StoreError> {
    let figure = |&puzzle: &usize| {
        let gathered = Convergence::on_puzzle(source.results, Some(puzzle))?;
        let name = format!("convergence-puzzle-{}", puzzle + 1);
        let scope = source.puzzle_name(puzzle);
        Ok(curves(source, &gathered, Cost::Evaluations, &name, scope))
    };
    source.puzzles.iter().map(figure).flatten_ok().collect()
}

fn curves(
    source: &Source,
    convergence: &Convergence,
    cost: Cost,
    name: &str,
    scope: &str,
) -> Option<Figure> {
    let (budgets, curves, in_one) = match cost {
        Cost::Evaluations => (&convergence.budgets, &convergence.overall, 1.0),
        Cost::Seconds => (&convergence.nanoseconds, &convergence.timed, 1e9),
    };
    let marks = |setting: usize| {
        let mark = |(index, &budget): (usize, &u64)| {
            let [low, median, high] = curves[setting].quartiles(index)?;
            let band = high.is_finite().then_some((low, high));
            Some(Mark::within(budget as f64 / in_one, median, band))
        };
        let has_cost = |_: &_| source.analysis.has(setting, cost);
        (budgets.iter().enumerate().filter(has_cost))
            .filter_map(mark)
            .collect()
    };
    let (key, (x, note)) = (Measure::from(cost).key(), spent_axis(source, cost));
    Figure::of_lines(
        name,
        format!("Convergence in {} on {scope}", cost.noun()),
        format!(
            "The median best fitness so far on {scope}, with a band between the quartiles; a trial that has ended keeps its last value.{note}"
        ),
        &format!("solver,{key},median,lower_quartile,upper_quartile"),
        LineChart {
            x,
            y: Axis::fitness("Best fitness (0 is solved)"),
            trace: Trace::Bands,
            series: source.series(marks),
        },
    )
}

pub(super) fn samples(source: &Source) -> Result<Vec<Figure>, StoreError> {
    let (curves, settings) = (
        mean_samples(source.results)?,
        &source.results.design().settings,
    );
    let marks = |setting: usize, quantity: usize| {
        let mark = |sample: &MeanSample| {
            sample.means[quantity].map(|mean| Mark::at(sample.evaluations as f64, mean))
        };
        curves[setting].iter().filter_map(mark).collect_vec()
    };
    let figure = |name: &str, quantity: usize, title: &str, y: Axis, series| {
        let (key, meaning) = QUANTITIES[quantity];
        let (x, trace) = (Axis::linear("Evaluations", Unit::Number), Trace::Bands);
        Figure::of_lines(
            name,
            format!("{title} during the search"),
            format!(
                "{meaning}, averaged over the trials that are still running.{}",
                source.note()
            ),
            &format!("solver,evaluations,mean_{key}"),
            LineChart {
                x,
                y,
                trace,
                series,
            },
        )
    };
    let [fitness, diversity] = [0, 1].map(|at| source.series(|setting| marks(setting, at)));
    let axes = (
        Axis::fitness("Current fitness"),
        Axis::linear("Diversity", Unit::Share),
    );
    let mut figures = vec![
        figure("samples-fitness", 0, "Current fitness", axes.0, fitness),
        figure("samples-diversity", 1, "Diversity", axes.1, diversity),
    ];

    // A temperature and a count of swaps cannot share an axis, so each kind of control gets a
    // figure. They are numbered over all settings, so that choosing some renames none.
    let sampled = (0..settings.len()).filter(|&setting| !marks(setting, CONTROL).is_empty());
    for (kind, number) in sampled.map(|at| control(&settings[at])).unique().zip(1..) {
        let series = source.series(|setting| match control(&settings[setting]) == kind {
            true => marks(setting, CONTROL),
            false => Vec::new(),
        });
        let name = match number {
            1 => "samples-control".to_owned(),
            _ => format!("samples-control-{number}"),
        };
        figures.push(figure(
            &name,
            CONTROL,
            &kind,
            control_axis(&kind, &series),
            series,
        ));
    }
    Ok(figures.into_iter().flatten().collect())
}

/// What its control parameter is, with a capital. One with no name is like no other solver's.
fn control(setting: &Setting) -> String {
    match setting
        .control
        .as_deref()
        .and_then(|name| name.split_at_checked(1))
    {
        Some((first, rest)) => first.to_uppercase() + rest,
        None => format!("Control parameter of {}", setting.name),
    }
}

fn control_axis(title: &str, series: &[Series]) -> Axis {
    let marks = series.iter().flat_map(|series| &series.marks);
    match marks.map(|mark| mark.y).minmax().into_option() {
        Some((least, most)) if least > 0.0 && most > WIDE_RANGE * least => {
            Axis::log(title, Unit::Number)
        }
        _ => Axis::linear(title, Unit::Number),
    }
}
