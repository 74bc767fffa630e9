//! One table of the studies in several results folders.

use std::path::PathBuf;

use super::error::ReportError;
use super::progress::Progress;
use super::study::Assessment;
use super::table::{Column, Table};
use crate::analysis::Analysis;
use crate::results::Results;

pub(crate) struct Overview {
    pub table: Table,
    pub warnings: Vec<String>,
}

impl Overview {
    pub fn of(folders: &[PathBuf]) -> Result<Self, ReportError> {
        let (mut rows, mut warnings) = (Vec::new(), Vec::new());
        for folder in folders {
            let mut results = Results::open(folder)?;
            let progress = Progress::keep_common(&mut results);
            let analysis = Analysis::new(&results, None);
            let own = Assessment::new(&analysis, &analysis.study())
                .overview_rows(&results.design().title);
            if own.is_empty() {
                return Err(ReportError::NoStudy(folder.clone()));
            }
            rows.extend(own);
            let warning = progress.warning(&results);
            warnings.extend(warning.map(|warning| format!("{}: {warning}", folder.display())));
        }
        let table = Table {
            name: "verdicts",
            title: "Each study's claims, and our verdicts".to_owned(),
            note: "Undecided means that the trials leave room both for a statement and for its opposite. Each study's report gives the test behind every verdict."
                .to_owned(),
            columns: vec![
                Column::text("study", "Study").grouping(),
                Column::text("claim", "Claim"),
                Column::text("source", "Whose claim"),
                Column::text("verdict", "Verdict"),
                Column::text("evidence", "Found"),
            ],
            rows,
        };
        Ok(Self { table, warnings })
    }
}
