//! How the search goes: convergence, and the periodic samples.

use itertools::Itertools;

use super::Figure;
use super::source::Source;
use super::speed::spent_axis;
use crate::analysis::{Convergence, MeanSample, mean_samples};
use crate::harness::Registry;
use crate::report::draw::{Axis, LineChart, Mark, Series, Trace};
use crate::report::unit::Unit;
use crate::results::{Cost, Measure, Setting, StoreError};

/// A control parameter gets a log axis if its largest value is this many times its least.
const WIDE_RANGE: f64 = 30.0;
/// Its place in [`MeanSample::means`].
const CONTROL: usize = 2;

pub(super) fn convergence(source: &Source) -> Result<Vec<Figure>, StoreError> {
    let gathered = match source.convergence {
        Some(gathered) => gathered,
        None => &Convergence::gather(source.results)?,
    };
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
    if source.results.design().log.sample_every.is_none() {
        return Ok(Vec::new());
    }
    let curves = mean_samples(source.results)?;
    let marks = |setting: usize, quantity: usize| {
        let mark = |sample: &MeanSample| {
            sample.means[quantity].map(|mean| Mark::at(sample.evaluations as f64, mean))
        };
        curves[setting].iter().filter_map(mark).collect::<Vec<_>>()
    };
    let figure = |name: String, key: &str, (title, meaning): (&str, &str), y: Axis, series| {
        let chart = LineChart {
            x: Axis::linear("Evaluations", Unit::Number),
            y,
            trace: Trace::Bands,
            series,
        };
        Figure::of_lines(
            name,
            format!("{title} during the search"),
            format!(
                "{meaning}, averaged over the trials that are still running.{}",
                source.note()
            ),
            &format!("solver,evaluations,mean_{key}"),
            chart,
        )
    };
    let quantities = [
        (
            "fitness",
            "Current fitness",
            Axis::fitness("Current fitness"),
            "The fitness of the current grid, or the mean of a population",
        ),
        (
            "diversity",
            "Diversity",
            Axis::linear("Diversity", Unit::Share),
            "The share of free cells in which two members of a population differ",
        ),
    ];
    let mut figures = Vec::new();
    for (quantity, (key, title, axis, meaning)) in quantities.into_iter().enumerate() {
        let series = source.series(|setting| marks(setting, quantity));
        figures.extend(figure(
            format!("samples-{key}"),
            key,
            (title, meaning),
            axis,
            series,
        ));
    }

    // A temperature and a count of swaps cannot share an axis, so each kind of control gets a
    // figure. They are numbered over all settings, so that choosing some renames none.
    let (settings, registry) = (&source.results.design().settings, Registry::standard());
    let controls: Vec<_> = settings
        .iter()
        .map(|setting| control(setting, &registry))
        .collect();
    let sampled = (0..settings.len()).filter(|&setting| !marks(setting, CONTROL).is_empty());
    for (kind, number) in sampled.map(|setting| &controls[setting]).unique().zip(1..) {
        let series = source.series(|setting| match controls[setting] == *kind {
            true => marks(setting, CONTROL),
            false => Vec::new(),
        });
        let name = if number == 1 {
            "samples-control".to_owned()
        } else {
            format!("samples-control-{number}")
        };
        let words = (
            kind.as_str(),
            "The control parameter that steers the search",
        );
        figures.extend(figure(
            name,
            "control",
            words,
            control_axis(kind, &series),
            series,
        ));
    }
    Ok(figures)
}

/// What its control parameter is. One with no name is like no other solver's.
fn control(setting: &Setting, registry: &Registry) -> String {
    let built_in = || {
        registry
            .methods()
            .iter()
            .find(|method| method.name() == setting.name)?
            .control()
    };
    match setting.control.as_deref().or_else(built_in) {
        Some(name) => {
            let mut letters = name.chars();
            letters
                .next()
                .into_iter()
                .flat_map(char::to_uppercase)
                .chain(letters)
                .collect()
        }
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
