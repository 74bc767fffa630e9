//! One table of the report, with chosen columns and rows.

use std::collections::HashSet;
use std::path::Path;
use std::{fs, io};

use itertools::Itertools;

use super::{Cell, Column, Level, Table};
use crate::analysis::Analysis;
use crate::report::error::ReportError;
use crate::report::{selection, tables};
use crate::results::{Cost, Folder, Results};
use crate::search::nearest;

/// The keys of the columns that say which setting a row is about.
const SOLVER_KEYS: [&str; 2] = ["solver", "rival"];

/// A request for one table of a results folder's report.
///
/// ```no_run
/// use sudoku_bench::report::TableRequest;
///
/// let mut table = TableRequest::new("ranking");
/// table.columns = vec!["typical_seconds".to_owned()];
/// table.write("results/reproduce", "ranking.tex")?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TableRequest {
    /// The stem of the table's files in the report, such as `ranking`.
    pub name: String,
    /// The columns to show after those that name a row, as its CSV file calls them; or none for the
    /// usual ones.
    pub columns: Vec<String>,
    /// The labels whose rows to show, or none for all. The label that a sweep's settings share
    /// stands for them all.
    pub solvers: Vec<String>,
    /// The one group of the experiment's `group_by` to show.
    pub group: Option<String>,
    /// What to rank by, in place of the experiment's choice.
    pub rank_by: Option<Cost>,
}

impl TableRequest {
    /// The table as the report has it.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            ..Self::default()
        }
    }

    /// Makes it from the results in `folder`, as LaTeX, Markdown or CSV by the ending of `out`.
    /// Returns what the user should know, such as that pdflatex lacks some character.
    pub fn write(
        &self,
        folder: impl AsRef<Path>,
        out: impl AsRef<Path>,
    ) -> Result<Vec<String>, ReportError> {
        let out = out.as_ref();
        let ending = out.extension().unwrap_or_default().to_ascii_lowercase();
        let encode: fn(&Table) -> _ = match ending.to_str() {
            Some("tex") => |table| table.latex().into_bytes(),
            Some("md") => |table| table.markdown().into_bytes(),
            Some("csv") => Table::csv,
            _ => return Err(ReportError::Ending(out.to_owned(), ".tex, .md or .csv")),
        };
        let failed = |cause| ReportError::Write(out.to_owned(), cause);
        if Folder::is_stored_file(out) {
            return Err(failed(io::Error::other("it holds stored results")));
        }
        let (table, mut warnings) = self.table(folder.as_ref())?;
        warnings.extend(table.latex_warning().filter(|_| ending == "tex"));
        fs::write(out, encode(&table)).map_err(failed)?;
        Ok(warnings)
    }

    /// With its warnings.
    pub(crate) fn table(&self, folder: &Path) -> Result<(Table, Vec<String>), ReportError> {
        let (results, warnings) = selection::open(folder, self.group.as_deref(), &[])?;
        let analysis = Analysis::new(&results, self.rank_by);
        let mut table = tables::named(&analysis, &self.name)?;
        table.note += &selection::note(self.group.as_deref());
        let naming = table.naming_columns();
        if !self.solvers.is_empty() {
            table.keep_solvers(&results, &self.solvers)?;
        }
        if !self.columns.is_empty() {
            let chosen = self.columns.iter().map(|key| table.find_column(key));
            let chosen: Vec<_> = chosen.try_collect()?;
            table.keep_columns(&naming.into_iter().chain(chosen).unique().collect_vec());
        }
        Ok((table, warnings))
    }
}

impl Table {
    /// The fewest first columns of text that tell its rows apart, and at least one.
    fn naming_columns(&self) -> Vec<usize> {
        let shown = (0..self.columns.len()).filter(|&at| self.columns[at].level < Level::Csv);
        let mut naming = Vec::new();
        for at in shown.take_while(|&at| self.columns[at].unit.is_none()) {
            naming.push(at);
            let name = |row: &Vec<Cell>| naming.iter().map(|&at| row[at].fields()).collect_vec();
            if !self.columns[at].is_grouping && self.rows.iter().map(name).all_unique() {
                break;
            }
        }
        naming
    }

    /// The end of an interval stands for its whole column.
    fn find_column(&self, key: &str) -> Result<usize, ReportError> {
        let has_key = |column: &Column| column.keys().iter().any(|own| own == key);
        self.columns.iter().position(has_key).ok_or_else(|| {
            let keys = self.columns.iter().map(|column| &*column.key);
            ReportError::Unknown {
                kind: "column",
                name: key.to_owned(),
                advice: nearest(key, &keys.collect_vec()),
            }
        })
    }

    fn keep_columns(&mut self, kept: &[usize]) {
        let column = |&at: &usize| Column {
            level: Level::Main,
            ..self.columns[at].clone()
        };
        self.columns = kept.iter().map(column).collect();
        for row in &mut self.rows {
            *row = kept.iter().map(|&at| row[at].clone()).collect();
        }
    }

    /// A row may be about a setting, or about a whole sweep.
    fn keep_solvers(&mut self, results: &Results, labels: &[String]) -> Result<(), ReportError> {
        let settings = selection::settings(results, labels)?.into_iter();
        let labels: HashSet<_> = (settings.map(|setting| results.label(setting)))
            .chain(labels.iter().map(String::as_str))
            .collect();
        let is_solver = |column: &Column| SOLVER_KEYS.contains(&&*column.key);
        let at = self.columns.iter().position(is_solver);
        let at = at.ok_or(ReportError::NoSolverRows(self.name))?;
        (self.rows)
            .retain(|row| matches!(&row[at], Cell::Text(label) if labels.contains(&**label)));
        Ok(())
    }
}
