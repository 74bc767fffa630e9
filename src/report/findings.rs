//! All that a report says in words and tables.

use super::answer::{Finding, answer};
use super::progress::Progress;
use super::study::Assessment;
use super::table::{Screen, Table};
use super::tables;
use super::warnings::warnings;
use crate::analysis::Analysis;
use crate::results::StoreError;

/// The rows of a table that a terminal gets.
const MAX_PRINTED_ROWS: usize = 40;
/// A terminal gets the first of these tables that the report has.
const PRINTED: [&str; 3] = ["progress", "claims", "ranking"];

pub(super) struct Findings {
    pub answer: Finding,
    /// How the claims and published figures fared, if there are any.
    pub study: Option<Finding>,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
    pub tables: Vec<Table>,
}

impl Findings {
    pub fn new(analysis: &Analysis, progress: &Progress) -> Result<Self, StoreError> {
        let mut tables = tables::all(analysis)?;
        tables.extend(progress.table(analysis.results));
        let mut all_warnings = Vec::from_iter(progress.warning(analysis.results));
        all_warnings.extend(warnings(analysis, &*analysis.convergence()?));
        all_warnings.extend(tables.iter().find_map(Table::latex_warning));
        let study = analysis.study();
        Ok(Self {
            answer: answer(analysis, progress),
            study: Assessment::new(analysis, &study).finding(),
            notes: study.notes,
            warnings: all_warnings,
            tables,
        })
    }

    pub fn table(&self, name: &str) -> Option<&Table> {
        self.tables.iter().find(|table| table.name == name)
    }

    /// The answer comes last, where it stays in view.
    pub fn text(&self, screen: Screen) -> String {
        let table = PRINTED.into_iter().find_map(|name| self.table(name));
        let mut text = table.map_or(String::new(), |table| {
            table.terminal(MAX_PRINTED_ROWS, screen)
        });
        if !self.notes.is_empty() {
            let notes = self
                .notes
                .iter()
                .map(|note| screen.wrap(&format!("- {note}")));
            text += &format!("Read these with care:\n{}\n", notes.collect::<String>());
        }
        if let Some(Finding { headline, detail }) = &self.study {
            text += &screen.wrap(format!("{headline} {detail}").trim_end());
            text += "\n";
        }
        text + &screen.wrap(&self.answer.headline) + &screen.wrap(&self.answer.detail)
    }
}
