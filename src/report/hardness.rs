//! Which puzzles are hard for which solver: by group, and by simple features.

use super::table::{Cell, Column, Table, csv};
use super::unit::{Unit, counted};
use crate::analysis::{Analysis, Description, Features, Measure, Standing, Totals};

/// The key and heading of each of the [`Features`].
const FEATURES: [(&str, &str); 4] = [
    ("givens", "Givens"),
    ("left_by_singles", "Left by singles"),
    ("search_space", "Search space"),
    ("exact_nodes", "Exact nodes"),
];

pub(super) fn by_group(analysis: &Analysis) -> Option<Table> {
    const MEASURES: [Measure; 3] = [Measure::Evaluations, Measure::Iterations, Measure::Seconds];
    const STATISTICS: [&str; 5] = ["mean", "SD", "median", "least", "most"];
    let (key, cost) = (analysis.results.design().group_by.as_ref()?, analysis.cost);
    let (standings, mut rows) = (analysis.in_file_order(), Vec::new());
    for group in analysis.groups() {
        for standing in &standings {
            let trials = analysis.trials_among(&[standing.setting], &group.puzzles);
            let totals = Totals::of(&trials);
            let described = MEASURES.into_iter().flat_map(|measure| {
                Description::of(&trials, measure).map_or([None; 5], |runs| {
                    [
                        Some(runs.mean),
                        runs.sd,
                        Some(runs.median),
                        Some(runs.least),
                        Some(runs.most),
                    ]
                })
            });
            let mut row: Vec<Cell> = vec![
                group.name.as_str().into(),
                analysis.label(standing).into(),
                totals.trials.into(),
                totals.solved.into(),
                totals.success_rate().into(),
            ];
            row.extend(described.map(Cell::Value).chain([totals.ert(cost).into()]));
            rows.extend((totals.trials > 0).then_some(row));
        }
    }
    let heading = format!("Solved trials, in {}", cost.noun());
    let described = MEASURES.into_iter().flat_map(|measure| {
        STATISTICS.map(|statistic| {
            let key = format!("{}_{}", statistic.to_lowercase(), measure.key());
            let column = Column::value(&key, statistic, measure.unit());
            if measure == cost.into() {
                column.under(&heading)
            } else {
                column.csv_only()
            }
        })
    });
    let mut columns = vec![
        Column::text("group", "Group").grouping(),
        Column::text("solver", "Solver"),
        Column::value("trials", "Trials", Unit::Count),
        Column::value("solved", "Solved", Unit::Count).highest_is_best(),
        Column::value("success_rate", "Success", Unit::Share).csv_only(),
    ];
    columns.extend(described.chain([Column::value("ert", "ERT", cost.unit()).lowest_is_best()]));
    Some(Table {
        name: "by-group",
        title: format!("Results by {key}"),
        note: "The mean, SD, median, least and most are of solved trials only, as in most papers, so they flatter a solver that often fails. \
               ERT counts the failures too. by-group.csv has evaluations, iterations and seconds."
            .to_owned(),
        columns,
        rows,
    })
}

/// `None` if no feature's correlation can be found for any setting.
pub(super) fn predictors(analysis: &Analysis, features: &[(usize, Features)]) -> Option<Table> {
    let row = |standing: &Standing| {
        let correlations = analysis.correlations(standing, features);
        let cells = correlations.map(|found| {
            Cell::Estimate(
                found.map(|found| found.rho),
                found.map(|found| found.interval),
            )
        });
        let row = [analysis.label(standing).into()].into_iter().chain(cells);
        correlations
            .iter()
            .any(Option::is_some)
            .then(|| row.collect())
    };
    let rows: Vec<_> = analysis.ranking.iter().filter_map(row).collect();
    let columns = FEATURES.map(|(key, heading)| Column::estimate(key, heading, Unit::Number));
    (!rows.is_empty()).then(|| Table {
        name: "features",
        title: "How well simple features predict each solver's cost".to_owned(),
        note: format!(
            "Spearman's rank correlation between a feature and a solver's ERT in {}, over {}, with a 95% interval. At 1 the cost always rises with the \
             feature, at −1 it always falls, and near 0 the feature says little. A dash means that the feature is the same for all these puzzles, or does not apply. \
             puzzle-features.csv has the features.",
            analysis.cost.noun(),
            counted(features.len(), "puzzle"),
        ),
        columns: [Column::text("solver", "Solver")].into_iter().chain(columns).collect(),
        rows,
    })
}

pub(super) fn features_csv(analysis: &Analysis, features: &[(usize, Features)]) -> Vec<u8> {
    let row = |(puzzle, features): &(usize, Features)| {
        (&analysis.results.puzzles()[*puzzle].name, *features)
    };
    let header = format!("puzzle,{}", FEATURES.map(|(key, _)| key).join(","));
    csv(&header, features.iter().map(row))
}
