//! Which puzzle is hard for which method.

use itertools::Itertools;

use super::Figure;
use super::source::{Source, spread};
use crate::analysis::groups;
use crate::report::draw::{Axis, Chart, HeatMap};
use crate::report::table::csv;
use crate::report::unit::{Unit, counted};
use crate::results::Totals;

/// More columns than this would be too thin to follow down the map.
const MAX_COLUMNS: usize = 60;

pub(super) fn heat_maps(source: &Source) -> Vec<Figure> {
    let (results, cost) = (source.results, source.analysis.cost);
    let by_difficulty = source.analysis.puzzles_by_difficulty();
    if by_difficulty.len() < 2 {
        return Vec::new();
    }
    let (standings, mut note) = source.rows();
    if by_difficulty.len() > MAX_COLUMNS {
        let all = counted(by_difficulty.len(), "puzzle");
        note += &format!(" It shows an even spread of {MAX_COLUMNS} of the {all}.");
    }
    let groups = groups(source.results);
    let group_of =
        |puzzle: &usize| (groups.iter()).position(|group| group.puzzles.contains(puzzle));
    let puzzles = spread(&by_difficulty, MAX_COLUMNS).map(|&(puzzle, _)| puzzle);
    let puzzles = puzzles.sorted_by_cached_key(group_of).collect_vec();
    let names = puzzles
        .iter()
        .map(|&at| source.puzzle_name(at))
        .collect_vec();
    let stem = shared_stem(&names);
    let column = |(puzzle, name): (&usize, &&str)| {
        let own = &name[stem.len()..];
        match group_of(puzzle).map(|group| &groups[group].name) {
            Some(group) if !own.starts_with(group) => format!("{group}: {own}"),
            _ => own.to_owned(),
        }
    };
    let columns = puzzles.iter().zip(&names).map(column).collect_vec();
    let mut across = "Puzzles".to_owned();
    if !stem.is_empty() {
        across += &format!(" ({stem}…)");
    }
    if let Some(key) = &results.design().group_by {
        across += &format!(" by {key}");
    }
    let rows = (standings.iter().map(|each| source.label(each.setting))).collect_vec();
    let places = (0..rows.len()).cartesian_product(0..puzzles.len());
    let totals =
        |row: usize, column: usize| source.totals(&[standings[row].setting], &[puzzles[column]]);
    let cells = (places.map(|(row, column)| ([column, row], totals(row, column)))).collect_vec();

    let figure = |ending, title, meaning, key, shading: Axis, measure: &dyn Fn(Totals) -> f64| {
        let row = |&([column, row], totals): &([usize; 2], Totals)| {
            let names = (&rows[row].text, names[column]);
            (names, totals.trials, totals.solved, measure(totals))
        };
        Figure {
            name: format!("heat-map-puzzles{ending}"),
            title: format!("{title} by solver and puzzle"),
            caption: format!("{meaning}; darker is harder.{note}"),
            data: csv(
                &format!("solver,puzzle,trials,solved,{key}"),
                cells.iter().map(row),
            ),
            chart: Chart::HeatMap(HeatMap {
                across: (format!("{across}, hardest first"), columns.clone()),
                down: (String::new(), rows.clone()),
                shading: shading.tight(),
                cells: (cells.iter().map(|&(cell, totals)| (cell, measure(totals)))).collect(),
            }),
        }
    };
    let mut figures = Vec::new();
    if cells.iter().any(|(_, totals)| totals.solved > 0) {
        figures.push(figure(
            "",
            "Expected cost",
            "What one solution of each puzzle costs each solver, failed trials included",
            "ert",
            Axis::log(format!("ERT in {}", cost.noun()), cost.unit()),
            &|totals| totals.ert(cost),
        ));
    }
    // Where every cell is all or nothing, the first map's crosses say as much.
    if (cells.iter()).any(|(_, totals)| (1..totals.trials).contains(&totals.solved)) {
        figures.push(figure(
            "-success",
            "Success",
            "The share of its trials on each puzzle that each solver solved",
            "success_rate",
            Axis::linear("Trials solved", Unit::Share),
            &|totals| totals.success_rate(),
        ));
    }
    figures
}

/// The words with which all these names begin, such as `easy.txt:`, which need be written only once.
fn shared_stem<'a>(names: &[&'a str]) -> &'a str {
    let first = names.first().copied().unwrap_or_default();
    let mut stems = first
        .rmatch_indices([':', '-', '_', '/', ' '])
        .map(|(at, _)| &first[..=at]);
    let is_shared = |stem: &&str| {
        names
            .iter()
            .all(|name| name.len() > stem.len() && name.starts_with(stem))
    };
    stems.find(is_shared).unwrap_or_default()
}
