//! One figure of the report, drawn for print.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use super::draw::{Canvas, Width, font_warning};
use super::error::{ReportError, ending};
use super::figures::{self, Figure, Source};
use super::selection;
use crate::analysis::Analysis;
use crate::results::{Cost, Results};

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
    /// The puzzles to show, or none for all.
    pub puzzles: Vec<String>,
    /// The one group of the experiment's `group_by` to show.
    pub group: Option<String>,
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
            group: None,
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
        let encode: fn(&Canvas) -> _ = match &*ending(out) {
            "pdf" => Canvas::pdf,
            "svg" => |canvas| Ok(canvas.svg().into_bytes()),
            "png" => |canvas| canvas.png(PRINT_PIXELS_PER_INCH),
            _ => return Err(ReportError::Ending(out.to_owned(), ".pdf, .svg or .png")),
        };
        let group = self.group.as_deref();
        let (results, mut warnings) = selection::open(folder.as_ref(), group, &self.puzzles)?;
        let figure = self.figure(&results)?;
        let canvas = figure.draw(self.width, self.has_title);
        let written = encode(&canvas).and_then(|bytes| fs::write(out, bytes));
        written.map_err(|cause| ReportError::Write(out.to_owned(), cause))?;
        warnings.extend(font_warning(canvas.characters()));
        Ok(Plotted {
            caption: figure.caption + &selection::note(group),
            warnings,
        })
    }

    fn figure(&self, results: &Results) -> Result<Figure, ReportError> {
        let mut chosen = selection::settings(results, &self.solvers)?;
        let mut analysis = Analysis::new(results, self.rank_by);
        (analysis.ranking).retain(|it| chosen.is_empty() || chosen.contains(&it.setting));
        let mut source = Source::new(&analysis, &self.puzzles)?;
        if !chosen.is_empty() {
            chosen.retain(|&setting| !results.trials_of(setting).is_empty());
            (source.settings, source.is_chosen) = (chosen, true);
        }
        source.rename(&self.renamed)?;
        // The report has such a plot only for the puzzles that it is given, but any may be asked for.
        let row = self.figure.strip_prefix(EACH_PUZZLE);
        if let Some(row) = row.and_then(|row| row.parse::<usize>().ok())
            && (1..=results.puzzles().len()).contains(&row)
        {
            source.puzzles = vec![row - 1];
        }
        figures::named(&source, &self.figure)
    }
}
