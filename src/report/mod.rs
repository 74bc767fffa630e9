//! Tables, figures, the HTML page and exports. A report reads only the results folder.

mod draw;
mod figures;
mod ioh;
mod page;
mod paper;
mod table;
mod tables;
mod unit;
mod verdict;
mod wrap;

use std::path::PathBuf;

use rayon::prelude::*;

use figures::Figure;
pub(crate) use ioh::export_ioh;
pub(crate) use table::Screen;
use table::Table;
pub(crate) use unit::{Unit, counted};
use verdict::Verdict;

use crate::analysis::{Analysis, Convergence};
use crate::results::{Cost, Folder, Results, StoreError};

/// A figure takes about 20 MB while it is drawn, so only this many are drawn at once.
const DRAWN_AT_ONCE: usize = 2;
/// The rows of a table that a terminal gets.
const MAX_PRINTED_ROWS: usize = 40;

#[derive(Debug, thiserror::Error)]
pub(crate) enum ReportError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("these results have no puzzle {0:?}; their names are in puzzles.csv")]
    UnknownPuzzle(String),
    #[error("cannot draw {0}: {1}")]
    Drawing(String, String),
}

/// What a user may choose about a report.
#[derive(Default)]
pub(crate) struct Choices {
    /// What to rank by, in place of the experiment's choice.
    pub cost: Option<Cost>,
    /// The puzzles that get a convergence plot of their own, in place of an even spread.
    pub puzzles: Vec<String>,
}

/// What a report leads with.
pub(crate) struct Report {
    verdict: Verdict,
    pub warnings: Vec<String>,
    ranking: Table,
    /// The comparison with the paper, if the experiment asks for it.
    paper: Vec<Table>,
}

impl Report {
    /// Writes the folder's report, and gives the path of its page.
    pub fn write(folder: &Folder, choices: &Choices) -> Result<(Self, PathBuf), ReportError> {
        let results = Results::open(folder.path())?;
        let analysis = Analysis::new(&results, choices.cost.unwrap_or(results.design().rank_by));
        let (comparisons, friedman) = (analysis.comparisons(), analysis.friedman());
        let leads = analysis.leads(&comparisons);
        let shown = figures::Shown::new(&analysis, &choices.puzzles)?;
        let convergence = Convergence::gather(&results, &shown.settings, &shown.puzzles)?;
        let mut report = Self {
            verdict: verdict::verdict(&analysis, &leads),
            warnings: verdict::warnings(&analysis, &convergence),
            ranking: tables::ranking(&analysis),
            paper: if results.design().paper {
                paper::tables(&analysis)
            } else {
                Vec::new()
            },
        };
        let details = [
            tables::leads(&analysis, &leads),
            tables::fixed_budgets(&analysis, &convergence),
            Some(tables::puzzles(&analysis)),
        ];
        let details: Vec<_> = details.into_iter().flatten().collect();

        let tables = [&report.ranking]
            .into_iter()
            .chain(&report.paper)
            .chain(&details);
        let lacking = tables.filter_map(Table::latex_warning).next();
        report.warnings.extend(lacking);

        let figures = figures::all(&analysis, &shown, &convergence, friedman.as_ref())?;

        folder.clear_report()?;
        folder.add_to_report("summary.csv", |file| tables::write_summary(file, &analysis))?;
        folder.add_to_report("comparisons.csv", |file| {
            tables::write_comparisons(file, &analysis, &comparisons)
        })?;
        drop(comparisons);
        for table in [&report.ranking]
            .into_iter()
            .chain(&report.paper)
            .chain(&details)
        {
            add_forms(
                folder,
                table.name,
                [
                    ("csv", &table.csv()),
                    ("md", table.markdown().as_bytes()),
                    ("tex", table.latex().as_bytes()),
                ],
            )?;
        }
        let in_turn = figures
            .par_iter()
            .with_min_len(figures.len().div_ceil(DRAWN_AT_ONCE).max(1));
        let drawn: Vec<_> = in_turn
            .map(|figure| Ok((figure, add_figure(folder, figure)?)))
            .collect::<Result<_, ReportError>>()?;
        let page = page::page(&results, &report, &details, &drawn);
        Ok((
            report,
            folder.add_to_report("index.html", |file| file.write_all(page.0.as_bytes()))?,
        ))
    }

    /// The findings, for a terminal.
    pub fn text(&self, screen: Screen) -> String {
        let wrap = |text: &str| screen.wrap(text);
        let table = |table: &Table| table.terminal(MAX_PRINTED_ROWS, screen);
        let verdict = wrap(&self.verdict.headline) + &wrap(&self.verdict.detail);
        if self.paper.is_empty() {
            return table(&self.ranking) + &verdict;
        }
        let caveats = paper::CAVEATS
            .map(|caveat| wrap(&format!("- {caveat}")))
            .concat();
        format!(
            "{}Read these with care:\n{caveats}\n{verdict}",
            self.paper.iter().map(table).collect::<String>()
        )
    }
}

/// Writes one thing as several files, each given by its extension and content.
fn add_forms(folder: &Folder, stem: &str, forms: [(&str, &[u8]); 3]) -> Result<(), StoreError> {
    for (extension, bytes) in forms {
        folder.add_to_report(&format!("{stem}.{extension}"), |file| file.write_all(bytes))?;
    }
    Ok(())
}

/// Draws and writes a figure, and returns its SVG.
fn add_figure(folder: &Folder, figure: &Figure) -> Result<String, ReportError> {
    let image = figure
        .canvas
        .render()
        .map_err(|error| ReportError::Drawing(figure.name.clone(), error.to_string()))?;
    add_forms(
        folder,
        &figure.name,
        [
            ("svg", image.svg.as_bytes()),
            ("png", &image.png),
            ("csv", &figure.data),
        ],
    )?;
    Ok(image.svg)
}
