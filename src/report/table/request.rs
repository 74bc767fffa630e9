//! One table of the report, with chosen columns and rows.

use std::path::Path;
use std::{fs, io};

use itertools::Itertools;

use super::{Cell, Column, Level, Table};
use crate::analysis::Analysis;
use crate::report::error::{ReportError, ending, unknown};
use crate::report::{selection, tables};
use crate::results::{Cost, Folder, Results};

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
        let encode: fn(&Table) -> _ = match &*ending(out) {
            "tex" => |table| table.latex().into_bytes(),
            "md" => |table| table.markdown().into_bytes(),
            "csv" => Table::csv,
            _ => return Err(ReportError::Ending(out.to_owned(), ".tex, .md or .csv")),
        };
        let failed = |cause| ReportError::Write(out.to_owned(), cause);
        if Folder::is_stored_file(out) {
            return Err(failed(io::Error::other("it holds stored results")));
        }
        let (table, mut warnings) = self.table(folder.as_ref())?;
        warnings.extend(table.latex_warning().filter(|_| ending(out) == "tex"));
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
            table.keep_columns(&[naming, chosen].concat());
        }
        Ok((table, warnings))
    }
}

impl Table {
    /// The keys of the fewest first columns of text that tell its rows apart, and at least one.
    fn naming_columns(&self) -> Vec<String> {
        let is_text = |column: &&Column| !matches!(column.cells[0], Cell::Number(..));
        let mut naming = Vec::new();
        for column in self.shown(Level::Page).take_while(is_text) {
            naming.push(column);
            let name = |row: usize| naming.iter().map(|it| it.cells[row].text()).collect_vec();
            if !column.is_grouping && (0..self.rows()).map(name).all_unique() {
                break;
            }
        }
        naming.iter().map(|column| column.key.clone()).collect()
    }

    /// Its key. The end of an interval stands for its whole column.
    fn find_column(&self, key: &str) -> Result<String, ReportError> {
        let keys = self.shown(Level::Csv).map(|column| &*column.key);
        let found = (self.shown(Level::Csv)).find(|it| it.keys().iter().any(|own| own == key));
        let found = found.ok_or_else(|| unknown("column", key, keys))?;
        Ok(found.key.clone())
    }

    fn keep_columns(&mut self, keys: &[String]) {
        let place = |column: &Column| keys.iter().position(|key| *key == column.key);
        (self.columns).sort_by_key(|column| place(column).unwrap_or(usize::MAX));
        for column in &mut self.columns {
            column.level = place(column).map_or(Level::Hidden, |_| Level::Main);
        }
    }

    /// A row may be about a setting, or about a whole sweep.
    fn keep_solvers(&mut self, results: &Results, labels: &[String]) -> Result<(), ReportError> {
        let settings = selection::settings(results, labels)?;
        let is_chosen = |cell: &Cell| {
            labels.iter().any(|label| label == cell.text())
                || settings.iter().any(|&at| results.label(at) == cell.text())
        };
        let solvers = (self.columns.iter()).find(|column| SOLVER_KEYS.contains(&&*column.key));
        let solvers = solvers.ok_or(ReportError::NoSolverRows(self.name))?;
        let kept = solvers.cells.iter().positions(is_chosen).collect_vec();
        for column in &mut self.columns {
            column.cells = kept.iter().map(|&row| column.cells[row].clone()).collect();
        }
        Ok(())
    }
}
