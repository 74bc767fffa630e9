//! With `paper = true`: the verdicts when another setting stands for one of the paper's methods.

use itertools::Itertools;

use super::table::{Cell, Column, Table};
use super::tables::{typical_cell, typical_column};
use super::unit::Unit;
use crate::analysis::{Analysis, Standing, paper_study};
use crate::spec::study::Claim;

pub(super) fn readings(analysis: &Analysis) -> Option<Table> {
    let settings = &Some(analysis.results.design())
        .filter(|design| design.paper)?
        .settings;
    let verdict = |claim: &Claim| analysis.judge(claim).verdict;
    let first = paper_study(settings.iter()).claims;
    let verdicts = first.iter().map(verdict).collect_vec();
    let row = |standing: &Standing| {
        let claims = paper_study([&settings[standing.setting]].into_iter().chain(settings)).claims;
        let mut changes =
            itertools::izip!(&claims, &first, &verdicts).filter_map(|(claim, old, &was)| {
                let now = if claim == old { was } else { verdict(claim) };
                (now != was).then(|| format!("“{}”: {}", claim.statement, now.on_claim()))
            });
        let changes = changes.join("; ");
        (claims != first).then(|| {
            vec![
                analysis.label(standing).into(),
                standing.totals.success_rate().into(),
                typical_cell(standing.typical(analysis.cost)),
                Cell::Text(if changes.is_empty() {
                    "none".to_owned()
                } else {
                    changes
                }),
            ]
        })
    };
    let rows = analysis
        .in_file_order()
        .into_iter()
        .filter_map(row)
        .collect_vec();
    (!rows.is_empty()).then(|| Table {
        name: "readings",
        title: "The verdicts under other readings of the paper".to_owned(),
        note: "Each row puts one setting in place of the first setting of its method, and tests every claim again.".to_owned(),
        columns: vec![
            Column::text("solver", "Reading"),
            Column::value("success_rate", "Success", Unit::Share),
            typical_column(analysis.cost).detail(),
            Column::text("changed", "Verdicts that change"),
        ],
        rows,
    })
}
