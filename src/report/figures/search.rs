//! How the search goes: convergence, and the periodic samples.

use super::figure::{Figure, Section};
use super::shown::Shown;
use super::speed::unlike_note;
use crate::analysis::{Analysis, Convergence, FitnessCurves, MeanSample, mean_samples};
use crate::report::draw::{Axis, LineChart, Mark, Series, Trace};
use crate::report::unit::Unit;
use crate::results::{Setting, StoreError};
use crate::solvers::Registry;

/// A control parameter gets a log axis if its largest value is this many times its least.
const WIDE_RANGE: f64 = 30.0;
/// Its place in [`MeanSample::means`].
const CONTROL: usize = 2;

pub(super) fn convergence(
    analysis: &Analysis,
    shown: &Shown,
    convergence: &Convergence,
) -> Vec<Figure> {
    let marks = |curves: &FitnessCurves| {
        let mark = |(index, &budget): (usize, &u64)| {
            curves.quartiles(index).map(|[low, y, high]| Mark {
                x: budget as f64,
                y,
                range: Some((low, high)),
                count: 1,
            })
        };
        convergence
            .budgets
            .iter()
            .enumerate()
            .filter_map(mark)
            .collect()
    };
    let figure = |name: String, section, scope: &str, series| {
        let chart = LineChart {
            x: Axis::log("Evaluations", Unit::Number),
            y: Axis::linear("Best fitness (0 is solved)", Unit::Number),
            trace: Trace::Bands,
            series,
        };
        let caption = format!(
            "The median best fitness so far on {scope}, with a band between the quartiles; a trial that has ended keeps its last value.{}{}",
            unlike_note(analysis, shown),
            shown.note(analysis)
        );
        Figure::of_lines(
            name,
            section,
            format!("Convergence on {scope}"),
            caption,
            "solver,evaluations,median,lower_quartile,upper_quartile",
            chart,
        )
    };
    let puzzles = analysis.results.puzzles();
    let scope = if let [only] = puzzles {
        &shown.name(&only.name)
    } else {
        "all puzzles"
    };
    let overall = figure(
        "convergence".to_owned(),
        Section::Search,
        scope,
        shown.series(analysis, |setting| marks(&convergence.overall[setting])),
    );
    let each = shown.puzzles.iter().filter_map(|&puzzle| {
        let series = shown.series(analysis, |setting| {
            marks(&convergence.by_puzzle[&(setting, puzzle)])
        });
        figure(
            format!("convergence-puzzle-{}", puzzle + 1),
            Section::EachPuzzle,
            &shown.name(&puzzles[puzzle].name),
            series,
        )
    });
    overall.into_iter().chain(each).collect()
}

pub(super) fn samples(analysis: &Analysis, shown: &Shown) -> Result<Vec<Figure>, StoreError> {
    if analysis.results.design().log.sample_every.is_none() {
        return Ok(Vec::new());
    }
    let curves = mean_samples(analysis.results)?;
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
            Section::Search,
            format!("{title} during the search"),
            format!(
                "{meaning}, averaged over the trials that are still running.{}",
                shown.note(analysis)
            ),
            &format!("solver,evaluations,mean_{key}"),
            chart,
        )
    };
    let quantities = [
        (
            "fitness",
            "Current fitness",
            Unit::Number,
            "The fitness of the current grid, or the mean of a population",
        ),
        (
            "diversity",
            "Diversity",
            Unit::Share,
            "The share of free cells in which two members of a population differ",
        ),
    ];
    let mut figures = Vec::new();
    for (quantity, (key, title, unit, meaning)) in quantities.into_iter().enumerate() {
        let series = shown.series(analysis, |setting| marks(setting, quantity));
        figures.extend(figure(
            format!("samples-{key}"),
            key,
            (title, meaning),
            Axis::linear(title, unit),
            series,
        ));
    }

    // A temperature and a count of swaps cannot share an axis, so each kind of control gets a
    // figure. They are numbered over all settings, so that choosing some renames none.
    let (settings, registry) = (&analysis.results.design().settings, Registry::standard());
    let controls: Vec<_> = settings
        .iter()
        .map(|setting| control(setting, &registry))
        .collect();
    let mut kinds = Vec::new();
    for setting in (0..settings.len()).filter(|&setting| !marks(setting, CONTROL).is_empty()) {
        if !kinds.contains(&&controls[setting]) {
            kinds.push(&controls[setting]);
        }
    }
    for (kind, number) in kinds.into_iter().zip(1..) {
        let series = shown.series(analysis, |setting| match controls[setting] == *kind {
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
    let values = || {
        series
            .iter()
            .flat_map(|series| &series.marks)
            .map(|mark| mark.y)
    };
    let (least, most) = (
        values().fold(f64::INFINITY, f64::min),
        values().fold(0.0, f64::max),
    );
    if least > 0.0 && most > WIDE_RANGE * least {
        Axis::log(title, Unit::Number)
    } else {
        Axis::linear(title, Unit::Number)
    }
}
