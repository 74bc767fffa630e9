//! Which puzzles are hard for which solver: by group, and by simple features.

use itertools::Itertools;

use super::answer::listed;
use super::table::{Cell, Column, Table, csv};
use super::tables::{known, typical_cell, typical_column};
use super::unit::{Unit, counted};
use crate::analysis::{Analysis, Features, Measure, Standing, Totals, groups};

/// The key and heading of each of the [`Features`].
const FEATURES: [(&str, &str); 4] = [
    ("givens", "Givens"),
    ("left_by_singles", "Left by singles"),
    ("search_space", "Search space"),
    ("exact_nodes", "Exact nodes"),
];

pub(super) fn by_group(analysis: &Analysis) -> Option<Table> {
    const STATISTICS: [&str; 5] = ["mean", "SD", "median", "least", "most"];
    let (key, cost) = (analysis.results.design().group_by.as_ref()?, analysis.cost);
    let (standings, mut rows) = (analysis.in_file_order(), Vec::new());
    for group in groups(analysis.results) {
        for standing in &standings {
            let Some(typical) = analysis.typical(&[standing.setting], &group.puzzles, cost) else {
                continue;
            };
            let side = analysis.side(&[standing.setting], &group.puzzles);
            let totals = side.totals();
            let mut row: Vec<Cell> = vec![
                group.name.as_str().into(),
                analysis.label(standing).into(),
                totals.trials.into(),
                totals.solved.into(),
                totals.success_rate().into(),
            ];
            let described = Measure::ALL
                .into_iter()
                .flat_map(|measure| side.description(measure));
            row.extend(described.chain([known(totals.ert(cost))]).map(Cell::Value));
            row.push(typical_cell(typical));
            rows.push(row);
        }
    }
    let described = Measure::ALL.into_iter().flat_map(|measure| {
        STATISTICS.map(|statistic| {
            let key = format!("{}_{}", statistic.to_lowercase(), measure.key());
            let heading = format!("{statistic} of solved, {}", measure.key());
            Column::value(&key, &heading, measure.unit()).csv_only()
        })
    });
    let mut columns = vec![
        Column::text("group", "Group").grouping(),
        Column::text("solver", "Solver"),
        Column::value("trials", "Trials", Unit::Count).detail(),
        Column::value("solved", "Solved", Unit::Count).csv_only(),
        Column::value("success_rate", "Success", Unit::Share).highest_is_best(),
    ];
    columns.extend(described);
    columns.push(Column::value("ert", "Pooled ERT", cost.unit()).csv_only());
    columns.push(typical_column(cost).lowest_is_best());
    (!rows.is_empty()).then(|| Table {
        name: "by-group",
        title: format!("Results by {key}"),
        note: "by-group.csv also has the mean, SD, median, least and most of the solved trials, as most papers give them.".to_owned(),
        columns,
        rows,
    })
}

pub(super) fn by_puzzle(analysis: &Analysis) -> Option<Table> {
    let (cost, puzzles) = (analysis.cost, analysis.puzzles_by_difficulty());
    let row = |&(puzzle, totals): &(usize, Totals)| {
        let record = &analysis.results.puzzles()[puzzle];
        let erts = (analysis.ranking.iter())
            .filter_map(|standing| Some((standing, standing.on(puzzle)?.ert(cost))));
        let best = erts
            .filter(|(_, ert)| ert.is_finite())
            .min_set_by(|(_, a), (_, b)| a.total_cmp(b));
        let names = best
            .iter()
            .map(|(standing, _)| analysis.label(standing))
            .collect_vec();
        vec![
            record.name.as_str().into(),
            (record.size as u64).into(),
            (record.givens as u64).into(),
            record.solutions.as_str().into(),
            totals.success_rate().into(),
            Cell::Text(if best.is_empty() {
                "none".to_owned()
            } else {
                listed(&names)
            }),
            best.first().map_or(f64::INFINITY, |&(_, ert)| ert).into(),
        ]
    };
    let order = match puzzles.iter().any(|(_, totals)| totals.solved > 0) {
        true => ", hardest first",
        false
            if puzzles
                .iter()
                .map(|(_, totals)| totals.mean_fitness())
                .all_equal() =>
        {
            ""
        }
        false => ", furthest from solved first",
    };
    (!puzzles.is_empty()).then(|| Table {
        name: "by-puzzle",
        title: format!("The puzzles{order}"),
        note: "Success and the order are over all solvers together; summary.csv has each solver on each puzzle.".to_owned(),
        columns: vec![
            Column::text("puzzle", "Puzzle"),
            Column::value("size", "Side", Unit::Count).detail(),
            Column::value("givens", "Givens", Unit::Count).detail(),
            Column::text("solutions", "Solutions").detail(),
            Column::value("success_rate", "Success", Unit::Share),
            Column::text("best_solver", "Best solver"),
            Column::value("best_ert", &format!("Its ERT in {}", cost.noun()), cost.unit()),
        ],
        rows: puzzles.iter().map(row).collect(),
    })
}

/// `None` if no feature's correlation can be found for any setting.
pub(super) fn predictors(analysis: &Analysis) -> Option<Table> {
    let features = analysis.features();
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

pub(super) fn features_csv(analysis: &Analysis) -> Vec<u8> {
    let row = |(puzzle, features): &(usize, Features)| {
        (&analysis.results.puzzles()[*puzzle].name, *features)
    };
    let header = format!("puzzle,{}", FEATURES.map(|(key, _)| key).join(","));
    csv(&header, analysis.features().iter().map(row))
}
