//! One figure of the report, drawn for print.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use super::draw::{Canvas, Width, font_warning};
use super::error::{ReportError, find_puzzle, find_settings};
use super::figures::{self, Figure, Section, Shown};
use crate::analysis::{Analysis, Convergence};
use crate::results::{Cost, Results};
use crate::search::nearest;

/// What journals ask of a picture that mixes lines and shading.
const PRINT_PIXELS_PER_INCH: f64 = 600.0;
const EACH_PUZZLE: &str = "convergence-puzzle-";

/// A request for one figure of a results folder's report.
///
/// ```no_run
/// use sudoku_bench::report::Plot;
///
/// let mut plot = Plot::new("convergence");
/// plot.solvers = vec!["sa".to_owned(), "cga".to_owned()];
/// plot.width = "120mm".parse()?;
/// let drawn = plot.write("results/reproduce", "convergence.pdf")?;
/// println!("{}", drawn.caption);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Plot {
    /// The stem of the figure's files in the report, such as `ert`.
    pub figure: String,
    /// The labels to show, or none for those that the report shows. The label that a sweep's
    /// settings share stands for them all.
    pub solvers: Vec<String>,
    /// The puzzles to show, in a figure of convergence or of failures; or none for all.
    pub puzzles: Vec<String>,
    /// Labels and puzzles' names, each with what to print in its place.
    pub renamed: HashMap<String, String>,
    /// What to rank by, in place of the experiment's choice.
    pub rank_by: Option<Cost>,
    /// One column of a journal, unless it is changed.
    pub width: Width,
    /// Whether to write a title above it.
    pub has_title: bool,
}

/// What goes with a figure that has been written.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Plotted {
    /// The sentences that explain it in the report.
    pub caption: String,
    /// What the user should know, such as that the font lacks some character.
    pub warnings: Vec<String>,
}

impl Plot {
    /// The figure as the report has it, but 85 mm wide.
    pub fn new(figure: impl Into<String>) -> Self {
        Self {
            figure: figure.into(),
            solvers: Vec::new(),
            puzzles: Vec::new(),
            renamed: HashMap::new(),
            rank_by: None,
            width: Width::COLUMN,
            has_title: true,
        }
    }

    /// Draws it from the results in `folder`, as PDF, SVG or PNG by the ending of `out`.
    pub fn write(
        &self,
        folder: impl AsRef<Path>,
        out: impl AsRef<Path>,
    ) -> Result<Plotted, ReportError> {
        let out = out.as_ref();
        let ending = out.extension().unwrap_or_default().to_ascii_lowercase();
        let encode: fn(&Canvas) -> _ = match ending.to_str() {
            Some("pdf") => Canvas::pdf,
            Some("svg") => |canvas| canvas.svg().map(String::into_bytes),
            Some("png") => |canvas| canvas.png(PRINT_PIXELS_PER_INCH),
            _ => return Err(ReportError::Ending(out.to_owned(), ".pdf, .svg or .png")),
        };
        let mut results = Results::open(folder.as_ref())?;
        let left_out = results.keep_common();
        let (figure, shown) = self.figure(&results)?;
        let canvas = figure
            .chart
            .draw(self.width, self.has_title.then_some(&figure.title));
        let written = encode(&canvas).and_then(|bytes| fs::write(out, bytes));
        written.map_err(|cause| ReportError::Write(out.to_owned(), cause))?;

        let stored = (results.trials().len() + left_out) as u64;
        let unfinished = (stored < results.planned()).then(|| {
            format!(
                "the folder holds {stored} of {} trials, and the figure shows only those that every setting has run",
                results.planned()
            )
        });
        let warnings = unfinished
            .into_iter()
            .chain(shown.namesakes(&results))
            .chain(font_warning(canvas.missing_characters()));
        Ok(Plotted {
            caption: figure.caption,
            warnings: warnings.collect(),
        })
    }

    fn figure(&self, results: &Results) -> Result<(Figure, Shown), ReportError> {
        let mut analysis = Analysis::new(results, self.rank_by);
        let chosen = self
            .solvers
            .iter()
            .map(|label| find_settings(results, label));
        let chosen = chosen.collect::<Result<Vec<_>, _>>()?.concat();
        analysis
            .ranking
            .retain(|standing| chosen.is_empty() || chosen.contains(&standing.setting));
        let mut shown = Shown::new(&analysis, &self.puzzles)?;
        if !chosen.is_empty() {
            shown.settings = analysis
                .ranking
                .iter()
                .map(|standing| standing.setting)
                .collect();
        }
        for stored in self.renamed.keys() {
            find_puzzle(results, stored)
                .map(drop)
                .or_else(|_| find_settings(results, stored).map(drop))?;
        }
        shown.renamed.clone_from(&self.renamed);

        let name = match (&*self.figure, &shown.named_puzzles[..]) {
            ("convergence", [puzzle]) => format!("{EACH_PUZZLE}{}", puzzle + 1),
            (name, _) => name.to_owned(),
        };
        // The report has a plot for only some puzzles, but any may be asked for.
        let row = name
            .strip_prefix(EACH_PUZZLE)
            .and_then(|row| row.parse::<usize>().ok());
        if let Some(row) = row.filter(|row| (1..=results.puzzles().len()).contains(row)) {
            shown.puzzles = vec![row - 1];
        }
        let convergence = Convergence::gather(results, &shown.settings, &shown.puzzles)?;
        let mut figures = figures::all(
            &analysis,
            &shown,
            &convergence,
            analysis.friedman().as_ref(),
        )?;
        let Some(place) = figures.iter().position(|figure| figure.name == name) else {
            let names: Vec<_> = figures.iter().map(|figure| figure.name.as_str()).collect();
            let mut advice = nearest(&self.figure, &names);
            if self.figure.starts_with("failed-grid") || self.figure == "fitness-distance" {
                advice = format!("it needs failed trials to show; {advice}");
            }
            return Err(ReportError::Unknown {
                kind: match chosen.is_empty() && self.puzzles.is_empty() {
                    true => "figure",
                    false => "figure, for the chosen solvers and puzzles, named",
                },
                name: self.figure.clone(),
                advice,
            });
        };
        let figure = figures.swap_remove(place);
        if !self.puzzles.is_empty()
            && ![Section::Failures, Section::EachPuzzle].contains(&figure.section)
        {
            return Err(ReportError::OfAllPuzzles(name));
        }
        Ok((figure, shown))
    }
}
