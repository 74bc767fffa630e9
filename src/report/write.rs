//! Writing a results folder's report.

use std::fmt;
use std::path::{Path, PathBuf};

use super::error::ReportError;
use super::figures;
use super::findings::Findings;
use super::table::Screen;
use super::verdict::Tests;
use super::{hardness, page, tables};
use crate::analysis::{Analysis, Convergence};
use crate::results::{Cost, Folder, Results, StoreError};

/// What a report is fitted to when it is displayed as a string.
const PLAIN_SCREEN: Screen = Screen { width: 100 };

/// What a user may choose about a report.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Choices {
    /// What to rank by, in place of the experiment's choice.
    pub cost: Option<Cost>,
    /// The puzzles that get a convergence plot of their own, in place of an even spread, and
    /// whose failures are shown, in place of all.
    pub puzzles: Vec<String>,
}

/// A report that has been written. It displays as its main tables and conclusions.
pub struct Report {
    findings: Findings,
    page: PathBuf,
}

impl Report {
    /// Writes `report/` in a results folder, from the trials stored there.
    pub fn write(folder: impl AsRef<Path>, choices: &Choices) -> Result<Self, ReportError> {
        let folder = &Folder::open(folder.as_ref())?;
        let mut results = Results::open(folder.path())?;
        let left_out = results.keep_common();
        let analysis = Analysis::new(&results, choices.cost.unwrap_or(results.design().rank_by));
        let (comparisons, friedman) = (analysis.comparisons(), analysis.friedman());
        let tests = Tests {
            leads: &analysis.leads(&comparisons),
            friedman: friedman.as_ref(),
            trials_lacking: analysis.trials_lacking(&comparisons),
        };
        let shown = figures::Shown::new(&analysis, &choices.puzzles)?;
        let convergence = Convergence::gather(&results, &shown.settings, &shown.puzzles)?;
        let features = analysis.features();
        let mut findings = Findings::new(&analysis, &tests, &convergence, &features, left_out)?;
        let figures = figures::all(&analysis, &shown, &convergence, friedman.as_ref())?;

        folder.clear_report()?;
        folder.add_to_report("summary.csv", |file| tables::write_summary(file, &analysis))?;
        folder.add_to_report("comparisons.csv", |file| {
            tables::write_comparisons(file, &analysis, &comparisons)
        })?;
        drop(comparisons);
        if !features.is_empty() {
            let csv = hardness::features_csv(&analysis, &features);
            folder.add_to_report("puzzle-features.csv", |file| file.write_all(&csv))?;
        }
        for table in findings.tables() {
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
        let drawn = figures::write_all(folder, &figures, &mut findings.warnings)?;
        let page = page::page(&results, &findings, &drawn);
        let page = folder.add_to_report("index.html", |file| file.write_all(page.0.as_bytes()))?;
        Ok(Self { findings, page })
    }

    /// The path of its page, which holds the whole report and needs no other file.
    pub fn page(&self) -> &Path {
        &self.page
    }

    /// Its first sentence: how a study's claims fared, or else who won.
    pub fn headline(&self) -> &str {
        &self
            .findings
            .study
            .as_ref()
            .unwrap_or(&self.findings.winner)
            .headline
    }

    /// What a reader must know before trusting it.
    pub fn warnings(&self) -> &[String] {
        &self.findings.warnings
    }

    pub(crate) fn text(&self, screen: Screen) -> String {
        self.findings.text(screen)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text(PLAIN_SCREEN))
    }
}

/// The text of a folder's `report/summary.csv`, without writing anything or locking the folder.
pub fn summary_csv(folder: impl AsRef<Path>) -> Result<String, ReportError> {
    let mut results = Results::open(folder)?;
    results.keep_common();
    let mut csv = Vec::new();
    tables::write_summary(&mut csv, &Analysis::new(&results, results.design().rank_by))
        .expect("memory takes any write");
    Ok(String::from_utf8_lossy(&csv).into_owned())
}

/// Writes one thing as several files, each given by its extension and content.
fn add_forms(folder: &Folder, stem: &str, forms: [(&str, &[u8]); 3]) -> Result<(), StoreError> {
    for (extension, bytes) in forms {
        folder.add_to_report(&format!("{stem}.{extension}"), |file| file.write_all(bytes))?;
    }
    Ok(())
}
