//! All that a report says in words and tables, in the order in which it is read.

use super::study::Assessment;
use super::table::{Screen, Table};
use super::verdict::{self, Finding, Tests};
use super::{contrasts, hardness, paper, tables, warnings};
use crate::analysis::{Analysis, Convergence, Features};
use crate::results::StoreError;

/// The rows of a table that a terminal gets.
const MAX_PRINTED_ROWS: usize = 40;

pub(super) struct Findings {
    /// How the claims and published figures fared, if there are any.
    pub study: Option<Finding>,
    pub study_tables: Vec<Table>,
    pub notes: Vec<String>,
    pub winner: Finding,
    pub warnings: Vec<String>,
    /// The ranking, and the tables that the experiment's keys and solvers call for.
    pub main_tables: Vec<Table>,
    /// Tables that a terminal does not get.
    pub details: Vec<Table>,
}

impl Findings {
    /// `left_out` counts the stored trials that not every setting has matched.
    pub fn new(
        analysis: &Analysis,
        tests: &Tests,
        convergence: &Convergence,
        features: &[(usize, Features)],
        left_out: usize,
    ) -> Result<Self, StoreError> {
        let study = analysis.study();
        let assessment = Assessment::new(analysis, &study);
        let main_tables = [
            Some(tables::ranking(analysis)),
            warnings::outside_programs(analysis),
            warnings::errors(analysis)?,
            contrasts::baseline(analysis),
            contrasts::effects(analysis),
            hardness::by_group(analysis),
        ];
        let details = [
            tables::leads(analysis, tests),
            warnings::stops(analysis),
            tables::fixed_budgets(analysis, convergence),
            Some(tables::puzzles(analysis)),
            hardness::predictors(analysis, features),
        ];
        let mut findings = Self {
            study: assessment.finding(),
            study_tables: assessment.tables().chain(paper::tables(analysis)).collect(),
            notes: study.notes.clone(),
            winner: verdict::winner(analysis, tests, left_out),
            warnings: warnings::warnings(analysis, convergence, left_out),
            main_tables: main_tables.into_iter().flatten().collect(),
            details: details.into_iter().flatten().collect(),
        };
        let unprintable = findings.tables().find_map(Table::latex_warning);
        findings.warnings.extend(unprintable);
        Ok(findings)
    }

    pub fn tables(&self) -> impl Iterator<Item = &Table> {
        self.study_tables
            .iter()
            .chain(&self.main_tables)
            .chain(&self.details)
    }

    /// The conclusions come last, where they stay in view.
    pub fn text(&self, screen: Screen) -> String {
        let tables = self.study_tables.iter().chain(&self.main_tables);
        let mut text: String = tables
            .map(|table| table.terminal(MAX_PRINTED_ROWS, screen))
            .collect();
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
        text + &screen.wrap(&self.winner.headline) + &screen.wrap(&self.winner.detail)
    }
}
