//! How the search goes: convergence, and the periodic samples.

use super::{Figure, Section, Shown};
use crate::analysis::{Analysis, Convergence, FitnessCurves, MeanSample, mean_samples};
use crate::report::Unit;
use crate::report::draw::{Axis, LineChart, Mark, Spread};
use crate::results::StoreError;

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
            title: format!("Convergence on {scope}"),
            x: Axis::log("Evaluations", Unit::Number),
            y: Axis::linear("Best fitness (0 is solved)", Unit::Number),
            spread: Spread::Bands,
            series,
        };
        let caption = format!(
            "The median best fitness so far on {scope}, with a band between the quartiles; a trial that has ended keeps its last value.{}",
            shown.note
        );
        Figure::of_lines(
            name,
            section,
            caption,
            "solver,evaluations,median,lower_quartile,upper_quartile",
            &chart,
        )
    };
    let puzzles = analysis.results.puzzles();
    let scope = if let [only] = puzzles {
        &only.name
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
            &puzzles[puzzle].name,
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
        (
            "control",
            "Control parameter",
            Unit::Number,
            "Each method's own control parameter, such as its temperature or strength",
        ),
    ];
    let figure = |(index, (key, title, unit, meaning)): (usize, (&str, &str, Unit, &str))| {
        let mark = |sample: &MeanSample| {
            sample.means[index].map(|mean| Mark::at(sample.evaluations as f64, mean))
        };
        let series = shown.series(analysis, |setting| {
            curves[setting].iter().filter_map(mark).collect()
        });
        // Different methods' controls can be orders of magnitude apart.
        let values = || {
            series
                .iter()
                .flat_map(|series| &series.marks)
                .map(|mark| mark.y)
        };
        let (least, most) = (values().reduce(f64::min)?, values().reduce(f64::max)?);
        let y = if key == "control" && least > 0.0 && most > 30.0 * least {
            Axis::log(title, unit)
        } else {
            Axis::linear(title, unit)
        };
        let chart = LineChart {
            title: format!("{title} during the search"),
            x: Axis::linear("Evaluations", Unit::Number),
            y,
            spread: Spread::Bands,
            series,
        };
        let caption = format!(
            "{meaning}, averaged over the trials that are still running.{}",
            shown.note
        );
        Figure::of_lines(
            format!("samples-{key}"),
            Section::Search,
            caption,
            &format!("solver,evaluations,mean_{key}"),
            &chart,
        )
    };
    Ok(quantities
        .into_iter()
        .enumerate()
        .filter_map(figure)
        .collect())
}
