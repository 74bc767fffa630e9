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
use crate::analysis::Analysis;
use crate::results::{Cost, Folder, Results, StoreError};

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
        let source = figures::Source::new(&analysis, &choices.puzzles)?;

        folder.clear_report()?;
        let mut warnings = Vec::new();
        let (findings, drawn) = rayon::join(
            || write_tables(folder, &analysis, &progress),
            || figures::write_all(folder, &source, &mut warnings),
        );
        let (mut findings, drawn) = (findings?, drawn?);
        findings.warnings.extend(warnings);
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

fn write_tables(
    folder: &Folder,
    analysis: &Analysis,
    progress: &Progress,
) -> Result<Findings, StoreError> {
    let add =
        |name: &str, bytes: Vec<u8>| folder.add_to_report(name, |file| file.write_all(&bytes));
    let findings = Findings::new(analysis, progress)?;
    for table in &findings.tables {
        add(&format!("{}.csv", table.name), table.csv())?;
        add(&format!("{}.md", table.name), table.markdown().into())?;
        add(&format!("{}.tex", table.name), table.latex().into())?;
    }
    if !analysis.features().is_empty() {
        add("puzzle-features.csv", features_csv(analysis))?;
    }
    folder.add_to_report("summary.csv", |file| write_summary(file, analysis))?;
    folder.add_to_report("comparisons.csv", |file| write_comparisons(file, analysis))?;
    Ok(findings)
}

/// The text of a folder's `report/summary.csv`, without writing anything or locking the folder.
pub fn summary_csv(folder: impl AsRef<Path>) -> Result<String, ReportError> {
    let mut results = Results::open(folder)?;
    results.keep_common();
    let mut csv = Vec::new();
    write_summary(&mut csv, &Analysis::new(&results, None)).expect("memory takes any write");
    Ok(String::from_utf8_lossy(&csv).into_owned())
}
