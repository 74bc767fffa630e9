//! The figures of a report: what each shows, the sentence that explains it, and its data.

mod failures;
mod scaling;
mod search;
mod speed;
mod sweeps;

use std::collections::HashSet;

use super::draw::{Canvas, LineChart, Mark, STYLES, Series};
use super::error::ReportError;
use super::table::csv;
use crate::analysis::{Analysis, Convergence, Friedman, Interval};

/// The puzzles that get a convergence plot of their own, unless the user names some.
const MAX_PUZZLE_PLOTS: usize = 10;

pub(super) struct Figure {
    /// The stem of its files. It never holds a user's text.
    pub name: String,
    pub section: Section,
    pub caption: String,
    pub canvas: Canvas,
    /// The CSV behind it.
    pub data: Vec<u8>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Section {
    Speed,
    Sweeps,
    Scaling,
    Search,
    EachPuzzle,
    Failures,
}

/// The settings that line charts show, and the puzzles that get a plot of their own.
pub(super) struct Shown {
    /// Best first. Each keeps its style from one figure to the next.
    pub settings: Vec<usize>,
    pub puzzles: Vec<usize>,
    /// What a caption must add if some settings are left out.
    note: String,
}

impl Shown {
    pub fn new(analysis: &Analysis, named: &[String]) -> Result<Self, ReportError> {
        let (results, total) = (analysis.results, analysis.ranking.len());
        // The best of each sweep comes before the second best of any.
        let mut groups = HashSet::new();
        let mut places: Vec<_> = (0..total).collect();
        let repeats: Vec<_> = analysis
            .ranking
            .iter()
            .map(|standing| !groups.insert(&results.design().settings[standing.setting].group))
            .collect();
        places.sort_by_key(|&place| repeats[place]);
        places.truncate(STYLES);
        places.sort_unstable();

        let find = |name: &String| {
            results
                .puzzles()
                .iter()
                .position(|puzzle| puzzle.name == *name)
                .ok_or_else(|| ReportError::UnknownPuzzle(name.clone()))
        };
        let mut puzzles = named.iter().map(find).collect::<Result<Vec<_>, _>>()?;
        let by_difficulty = analysis.puzzles_by_difficulty();
        if named.is_empty() && by_difficulty.len() > 1 {
            let count = by_difficulty.len().min(MAX_PUZZLE_PLOTS);
            puzzles.extend(
                (0..count)
                    .map(|step| by_difficulty[step * (by_difficulty.len() - 1) / (count - 1)].0),
            );
        }
        puzzles.sort_unstable();
        puzzles.dedup();
        Ok(Self {
            settings: places
                .into_iter()
                .map(|place| analysis.ranking[place].setting)
                .collect(),
            puzzles,
            note: if total > STYLES {
                format!(
                    " It shows {STYLES} of the {total} settings: the best of each solver, then the next best."
                )
            } else {
                String::new()
            },
        })
    }

    /// A line for each shown setting that has any marks.
    fn series(&self, analysis: &Analysis, marks: impl Fn(usize) -> Vec<Mark>) -> Vec<Series> {
        let series = self
            .settings
            .iter()
            .enumerate()
            .map(|(style, &setting)| Series {
                label: analysis.results.label(setting).to_owned(),
                style,
                marks: marks(setting),
            });
        series.filter(|series| !series.marks.is_empty()).collect()
    }
}

impl Mark {
    fn at(x: f64, y: f64) -> Self {
        Self { x, y, range: None }
    }

    fn within(x: f64, y: f64, interval: Option<Interval>) -> Self {
        Self {
            x,
            y,
            range: interval.map(|interval| (interval.low, interval.high)),
        }
    }
}

impl Figure {
    /// The figure of a chart, unless it would be empty. `header` names the columns of its data:
    /// the series, x, y and, if it has five, the ends of the range.
    fn of_lines(
        name: impl Into<String>,
        section: Section,
        caption: String,
        header: &str,
        chart: &LineChart,
    ) -> Option<Self> {
        let marks = || {
            chart
                .series
                .iter()
                .flat_map(|series| series.marks.iter().map(move |mark| (&series.label, mark)))
        };
        let numbers = |mark: &Mark| {
            [
                Some(mark.x),
                Some(mark.y),
                mark.range.map(|range| range.0),
                mark.range.map(|range| range.1),
            ]
        };
        let columns = header.split(',').count() - 1;
        marks().any(|(_, mark)| mark.y.is_finite()).then(|| Self {
            name: name.into(),
            section,
            caption,
            canvas: chart.draw(),
            data: csv(
                header,
                marks().map(|(label, mark)| (label, numbers(mark)[..columns].to_vec())),
            ),
        })
    }
}

pub(super) fn all(
    analysis: &Analysis,
    shown: &Shown,
    convergence: &Convergence,
    friedman: Option<&Friedman>,
) -> Result<Vec<Figure>, ReportError> {
    let mut figures = speed::figures(analysis, shown, friedman);
    figures.extend(sweeps::figures(analysis));
    figures.extend(scaling::figures(analysis, shown));
    figures.extend(search::convergence(analysis, shown, convergence));
    figures.extend(search::samples(analysis, shown)?);
    figures.extend(failures::figures(analysis));
    Ok(figures)
}
