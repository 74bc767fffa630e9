//! Writing a results folder's report.

use std::fmt;
use std::path::{Path, PathBuf};

use super::error::ReportError;
use super::figures;
use super::findings::Findings;
use super::hardness::features_csv;
use super::page::page;
use super::progress::Progress;
use super::summary::{write_comparisons, write_summary};
use super::table::Screen;
use super::tables::Tables;
use crate::analysis::Analysis;
use crate::results::{Cost, Folder, Results};

/// What a report is fitted to when it is displayed as a string.
const PLAIN_SCREEN: Screen = Screen { width: 100 };

/// What a user may choose about a report.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Choices {
    /// What to rank by, in place of the experiment's choice.
    pub cost: Option<Cost>,
    /// The puzzles that get a convergence plot of their own, and whose failures are shown in place
    /// of all.
    pub puzzles: Vec<String>,
}

/// A report that has been written. It displays as one table and the answer.
pub struct Report {
    findings: Findings,
    page: PathBuf,
}

impl Report {
    /// Writes `report/` in a results folder, from the trials stored there.
    pub fn write(folder: impl AsRef<Path>, choices: &Choices) -> Result<Self, ReportError> {
        let folder = &Folder::open(folder.as_ref())?;
        let mut results = Results::open(folder.path())?;
        let progress = Progress::keep_common(&mut results);
        let analysis = Analysis::new(&results, choices.cost);
        let tables = Tables::new(&analysis);
        let mut findings = Findings::new(&tables, &progress)?;
        let source = figures::Source::new(&analysis, &choices.puzzles)?;

        folder.clear_report()?;
        folder.add_to_report("summary.csv", |file| write_summary(file, &analysis))?;
        folder.add_to_report("comparisons.csv", |file| write_comparisons(file, &analysis))?;
        if findings.has_features {
            let csv = features_csv(&analysis, tables.features());
            folder.add_to_report("puzzle-features.csv", |file| file.write_all(&csv))?;
        }
        for table in &findings.tables {
            let forms = [
                ("csv", table.csv()),
                ("md", table.markdown().into()),
                ("tex", table.latex().into()),
            ];
            for (ending, bytes) in forms {
                folder.add_to_report(&format!("{}.{ending}", table.name), |file| {
                    file.write_all(&bytes)
                })?;
            }
        }
        let drawn = figures::write_all(
            folder,
            source,
            tables.convergence()?,
            &mut findings.warnings,
        )?;
        let page = page(&analysis, &findings, &drawn);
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
            .unwrap_or(&self.findings.answer)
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
    write_summary(&mut csv, &Analysis::new(&results, None)).expect("memory takes any write");
    Ok(String::from_utf8_lossy(&csv).into_owned())
}
