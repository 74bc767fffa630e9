//! Writing a results folder's report.

use std::fmt;
use std::path::{Path, PathBuf};

use super::answer::{Finding, answer};
use super::draw::font_warning;
use super::error::ReportError;
use super::hardness::features_csv;
use super::page::page;
use super::progress::Progress;
use super::study::Assessment;
use super::summary::{write_comparisons, write_summary};
use super::table::{Screen, Table};
use super::warnings::warnings;
use super::{figures, tables};
use crate::analysis::Analysis;
use crate::results::{Cost, Folder, Results, StoreError};

/// The rows of a table that a terminal gets.
const MAX_PRINTED_ROWS: usize = 40;
/// A terminal gets the first of these tables that the report has.
const PRINTED: [&str; 3] = ["progress", "claims", "ranking"];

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
    pub(super) answer: Finding,
    /// How the claims and published figures fared, if there are any.
    pub(super) study: Option<Finding>,
    pub(super) notes: Vec<String>,
    warnings: Vec<String>,
    tables: Vec<Table>,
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
        let (report, drawn) = rayon::join(
            || Self::write_tables(folder, &analysis, &progress),
            || figures::write_all(folder, &source),
        );
        let (mut report, drawn) = (report?, drawn?);
        let characters = drawn.iter().flat_map(|it| &it.characters).copied();
        report.warnings.extend(font_warning(characters.collect()));
        let html = page(&analysis, &report, &drawn).0;
        report.page = folder.add_to_report("index.html", |file| file.write_all(html.as_bytes()))?;
        Ok(report)
    }

    fn write_tables(to: &Folder, analysis: &Analysis, run: &Progress) -> Result<Self, StoreError> {
        let add = |name: &str, bytes: Vec<u8>| to.add_to_report(name, |it| it.write_all(&bytes));
        let mut tables = tables::build(analysis, None)?;
        tables.extend(run.table(analysis.results));
        for table in &tables {
            add(&format!("{}.csv", table.name), table.csv())?;
            add(&format!("{}.md", table.name), table.markdown().into())?;
            add(&format!("{}.tex", table.name), table.latex().into())?;
        }
        if !analysis.features().is_empty() {
            add("puzzle-features.csv", features_csv(analysis))?;
        }
        to.add_to_report("summary.csv", |file| write_summary(file, analysis))?;
        to.add_to_report("comparisons.csv", |file| write_comparisons(file, analysis))?;

        let mut all_warnings = Vec::from_iter(run.warning(analysis.results));
        all_warnings.extend(warnings(analysis, analysis.convergence()?.untraced));
        all_warnings.extend(tables.iter().find_map(Table::latex_warning));
        let study = analysis.study();
        Ok(Self {
            answer: answer(analysis, run),
            study: Assessment::new(analysis, &study).finding(),
            notes: study.notes,
            warnings: all_warnings,
            tables,
            page: PathBuf::new(),
        })
    }

    /// The path of its page, which holds the whole report and needs no other file.
    pub fn page(&self) -> &Path {
        &self.page
    }

    /// Its first sentence: how a study's claims fared, or else who won.
    pub fn headline(&self) -> &str {
        &self.study.as_ref().unwrap_or(&self.answer).headline
    }

    /// What a reader must know before trusting it.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    pub(super) fn table(&self, name: &str) -> Option<&Table> {
        self.tables.iter().find(|table| table.name == name)
    }

    /// The answer comes last, where it stays in view.
    pub(crate) fn text(&self, screen: Screen) -> String {
        let table = PRINTED.into_iter().find_map(|name| self.table(name));
        let mut text = table.map_or(String::new(), |it| it.terminal(MAX_PRINTED_ROWS, screen));
        if !self.notes.is_empty() {
            text += &format!("Read these with care:\n{}\n", screen.list(&self.notes));
        }
        if let Some(Finding { headline, detail }) = &self.study {
            text += &(screen.wrap(format!("{headline} {detail}").trim_end()) + "\n");
        }
        text + &screen.wrap(&self.answer.headline) + &screen.wrap(&self.answer.detail)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text(Screen::USUAL))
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
