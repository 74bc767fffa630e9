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

use std::path::PathBuf;

use rayon::prelude::*;

pub(crate) use ioh::export_ioh;
use table::Table;
pub(crate) use unit::{Unit, counted};
use verdict::Verdict;

use crate::analysis::{Analysis, Convergence};
use crate::experiment::{Cost, Folder, Results, StoreError};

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
        let report = Self {
            verdict: verdict::verdict(&analysis, &leads),
            warnings: verdict::warnings(&analysis),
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

        let figures = figures::all(&analysis, &shown, &convergence, friedman.as_ref())?;
        let drawn = figures
            .par_iter()
            .with_min_len(figures.len().div_ceil(DRAWN_AT_ONCE).max(1));
        let images = drawn.map(|figure| {
            figure
                .canvas
                .render()
                .map_err(|error| ReportError::Drawing(figure.name.clone(), error.to_string()))
        });
        let images: Vec<_> = images.collect::<Result<_, _>>()?;
        let inline: Vec<_> = figures
            .iter()
            .zip(&images)
            .map(|(figure, image)| (figure, image.svg.as_str()))
            .collect();

        let mut files = vec![
            (
                "index.html".to_owned(),
                page::page(&results, &report, &details, &inline)
                    .0
                    .into_bytes(),
            ),
            ("summary.csv".to_owned(), tables::summary_csv(&analysis)),
            (
                "comparisons.csv".to_owned(),
                tables::comparisons_csv(&analysis, &comparisons),
            ),
        ];
        let mut add = |stem: &str, forms: [(&str, Vec<u8>); 3]| {
            files.extend(forms.map(|(extension, bytes)| (format!("{stem}.{extension}"), bytes)))
        };
        for table in [&report.ranking]
            .into_iter()
            .chain(&report.paper)
            .chain(&details)
        {
            add(
                table.name,
                [
                    ("csv", table.csv()),
                    ("md", table.markdown().into()),
                    ("tex", table.latex().into()),
                ],
            );
        }
        for (figure, image) in figures.into_iter().zip(images) {
            add(
                &figure.name,
                [
                    ("svg", image.svg.into()),
                    ("png", image.png),
                    ("csv", figure.data),
                ],
            );
        }
        Ok((report, folder.write_report(&files)?.join("index.html")))
    }

    /// The findings, for a terminal.
    pub fn text(&self) -> String {
        let wrap = |text: &str| textwrap::fill(text, 100) + "\n";
        let table = |table: &Table| {
            format!(
                "{}\n\n{}\n{}\n",
                table.title,
                table.plain(MAX_PRINTED_ROWS),
                wrap(&table.note)
            )
        };
        let verdict = wrap(&self.verdict.headline) + &wrap(&self.verdict.detail);
        if self.paper.is_empty() {
            return table(&self.ranking) + &verdict;
        }
        let caveats = paper::CAVEATS
            .map(|caveat| format!("- {caveat}\n"))
            .concat();
        format!(
            "{}Read these with care:\n{caveats}\n{verdict}",
            self.paper.iter().map(table).collect::<String>()
        )
    }
}
