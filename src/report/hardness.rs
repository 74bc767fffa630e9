//! Which puzzles are hard for which solver: by group, and by simple features.

use itertools::{Itertools, iproduct};

use super::table::Level::{Csv, Page};
use super::table::{Rows, Table, csv};
use super::unit::Unit::{Number, Share};
use super::unit::{counted, listed, only_if};
use crate::analysis::{Analysis, Group, Standing, groups};
use crate::results::Measure;

/// The key and heading of each feature.
const FEATURES: [(&str, &str); 4] = [
    ("givens", "Givens"),
    ("left_by_singles", "Left by singles"),
    ("search_space", "Search space"),
    ("exact_nodes", "Exact nodes"),
];

pub(super) fn by_group(analysis: &Analysis) -> Option<Table> {
    let (key, cost) = (analysis.results.design().group_by.as_ref()?, analysis.cost);
    let side = |(group, it): &(&Group, &Standing)| analysis.side(&[it.setting], &group.1);
    let groups = groups(analysis.results);
    let rows = iproduct!(&groups, analysis.in_file_order());
    let rows = Rows::of(rows.filter(|row| !side(row).trials.is_empty()));
    let totals = Rows::of(rows.0.iter().map(|row| side(row).totals()));
    let mut columns = vec![
        (rows.text("group", "Group", |((name, _), _)| name)).grouping(),
        rows.text("solver", "Solver", |(_, it)| it.label),
        totals.count("trials", "Trials", |it| it.trials).at(Page),
        totals.count("solved", "Solved", |it| it.solved).at(Csv),
        (totals.value("success_rate", "Success", Share, |it| it.success_rate())).best(f64::max),
    ];
    for measure in Measure::ALL {
        let described = Rows::of(rows.0.iter().map(|row| side(row).description(measure)));
        for (at, word) in ["mean", "SD", "median", "least", "most"].iter().enumerate() {
            let key = format!("{}_{}", word.to_lowercase(), measure.key());
            let heading = format!("{word} of solved, {}", measure.key());
            columns.push((described.value(&key, &heading, measure.unit(), |it| it[at])).at(Csv));
        }
    }
    let typical = |((_, puzzles), it): &(&Group, &Standing)| {
        let puzzles = analysis.without_copies(puzzles);
        analysis.side(&[it.setting], &puzzles).typical(cost)
    };
    columns.push((totals.value("ert", "Pooled ERT", cost.unit(), |it| it.ert(cost))).at(Csv));
    columns.push(rows.typical(cost, typical).best(f64::min));
    Some(Table {
        name: "by-group",
        title: format!("Results by {key}"),
        note: "by-group.csv also has the mean, SD, median, least and most of the solved trials, as most papers give them.".to_owned(),
        columns,
    })
}

pub(super) fn by_puzzle(analysis: &Analysis) -> Table {
    let (cost, puzzles) = (analysis.cost, analysis.puzzles_by_difficulty());
    let best = Rows::of(puzzles.iter().map(|(puzzle, _)| {
        let erts = (analysis.ranking.iter()).map(|it| (it.label, it.by_puzzle[puzzle].ert(cost)));
        let finite = erts.filter(|(_, ert)| ert.is_finite());
        finite.min_set_by(|(_, a), (_, b)| a.total_cmp(b))
    }));
    let records = analysis.results.puzzles();
    let records = Rows::of(puzzles.iter().map(|&(at, _)| &records[at]));
    let totals = Rows::of(puzzles.iter().map(|&(_, totals)| totals));
    let fitnesses_differ = !totals.0.iter().map(|it| it.mean_fitness()).all_equal();
    let order = match totals.0.iter().any(|it| it.solved > 0) {
        true => ", hardest first",
        false => only_if(fitnesses_differ, ", furthest from solved first"),
    };
    let heading = format!("Its ERT in {}", cost.noun());
    Table {
        name: "by-puzzle",
        title: format!("The puzzles{order}"),
        note: "Success and the order are over all solvers together; summary.csv has each solver on each puzzle.".to_owned(),
        columns: vec![
            records.text("puzzle", "Puzzle", |it| &it.name),
            records.count("size", "Side", |it| it.size as u64).at(Page),
            records.count("givens", "Givens", |it| it.givens as u64).at(Page),
            records.text("solutions", "Solutions", |it| &it.solutions).at(Page),
            totals.value("success_rate", "Success", Share, |it| it.success_rate()),
            best.text("best_solver", "Best solver", |it| listed(it.iter().map(|it| it.0)).unwrap_or("none".into())),
            best.value("best_ert", &heading, cost.unit(), |it| it.first().map_or(f64::INFINITY, |it| it.1)),
        ],
    }
}

/// It has no row for a setting for which no feature's correlation can be found.
pub(super) fn predictors(analysis: &Analysis) -> Table {
    let rows = (analysis.ranking.iter()).map(|it| (it.label, analysis.correlations(it)));
    let rows = Rows::of(rows.filter(|(_, found)| found.iter().any(|it| !it.value.is_nan())));
    let mut columns = vec![rows.text("solver", "Solver", |(label, _)| label)];
    for (at, (key, heading)) in FEATURES.into_iter().enumerate() {
        columns.push(rows.estimate(key, heading, Number, |(_, found)| found[at]));
    }
    Table {
        name: "features",
        title: "How well simple features predict each solver's cost".to_owned(),
        note: format!(
            "Spearman's rank correlation between a feature and a solver's ERT in {}, over {}, with a 95% interval. At 1 the cost always rises with the \
             feature, at −1 it always falls, and near 0 the feature says little. A dash means that the feature is the same for all these puzzles, or does not apply. \
             puzzle-features.csv has the features.",
            analysis.cost.noun(),
            counted(analysis.features().len(), "puzzle"),
        ),
        columns,
    }
}

pub(super) fn features_csv(analysis: &Analysis) -> Vec<u8> {
    let header = format!("puzzle,{}", FEATURES.map(|(key, _)| key).join(","));
    let row = |&(at, features): &(usize, _)| (&analysis.results.puzzles()[at].name, features);
    csv(&header, analysis.features().iter().map(row))
}
