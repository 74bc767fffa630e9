//! Which puzzle is hard for which method.

use super::figure::{Figure, Section};
use super::shown::{Shown, spread};
use super::speed::{MAX_ROWS, cut_note};
use crate::analysis::{Analysis, Totals};
use crate::report::draw::{Axis, Chart, HeatMap};
use crate::report::table::csv;
use crate::report::unit::Unit;

/// More columns than this would be too thin to follow down the map.
const MAX_COLUMNS: usize = 60;

pub(super) fn figures(analysis: &Analysis, shown: &Shown) -> Vec<Figure> {
    let (results, cost) = (analysis.results, analysis.cost);
    let mut puzzles: Vec<_> = analysis
        .puzzles_by_difficulty()
        .into_iter()
        .map(|(puzzle, _)| puzzle)
        .collect();
    if puzzles.len() < 2 {
        return Vec::new();
    }
    let sample_note = match puzzles.len() {
        ..=MAX_COLUMNS => String::new(),
        all => format!(" It shows an even spread of {MAX_COLUMNS} of the {all} puzzles."),
    };
    puzzles = spread(&puzzles, MAX_COLUMNS).copied().collect();
    let groups = crate::analysis::groups(results);
    let group_of = |puzzle: usize| {
        groups
            .iter()
            .position(|group| group.puzzles.contains(&puzzle))
    };
    puzzles.sort_by_key(|&puzzle| group_of(puzzle));
    let standings = &analysis.ranking[..analysis.ranking.len().min(MAX_ROWS)];
    let names: Vec<_> = puzzles
        .iter()
        .map(|&puzzle| shown.name(&results.puzzles()[puzzle].name))
        .collect();
    let stem = shared_stem(&names);
    let column = |(&puzzle, name): (&usize, &String)| {
        let own = &name[stem.len()..];
        match group_of(puzzle).map(|group| &groups[group].name) {
            Some(group) if !own.starts_with(group) => format!("{group}: {own}"),
            _ => own.to_owned(),
        }
    };
    let columns: Vec<_> = puzzles.iter().zip(&names).map(column).collect();
    let across = format!(
        "Puzzles{}{}, hardest first",
        if stem.is_empty() {
            String::new()
        } else {
            format!(" ({stem}…)")
        },
        results
            .design()
            .group_by
            .as_ref()
            .map_or(String::new(), |key| format!(" by {key}")),
    );
    let rows: Vec<_> = standings
        .iter()
        .map(|standing| shown.name(analysis.label(standing)))
        .collect();
    let cells = standings.iter().enumerate().flat_map(|(row, standing)| {
        let columns = puzzles.iter().enumerate();
        columns.filter_map(move |(column, &puzzle)| Some(([column, row], standing.on(puzzle)?)))
    });
    let cells: Vec<_> = cells.collect();

    let figure = |name: &str,
                  key: &str,
                  title: &str,
                  meaning: &str,
                  shading,
                  measure: &dyn Fn(Totals) -> f64| Figure {
        name: name.to_owned(),
        section: Section::Puzzles,
        title: format!("{title} by solver and puzzle"),
        caption: format!("{meaning}{sample_note}{}", cut_note(analysis)),
        chart: Chart::HeatMap(HeatMap {
            axes: [
                (across.clone(), columns.clone()),
                (String::new(), rows.clone()),
            ],
            shading,
            cells: cells
                .iter()
                .map(|&(cell, totals)| (cell, measure(totals)))
                .collect(),
        }),
        data: csv(
            &format!("solver,puzzle,trials,solved,{key}"),
            cells.iter().map(|&([column, row], totals)| {
                (
                    &rows[row],
                    &names[column],
                    totals.trials,
                    totals.solved,
                    measure(totals),
                )
            }),
        ),
    };
    let mut figures = Vec::new();
    if cells.iter().any(|(_, totals)| totals.solved > 0) {
        figures.push(figure(
            "heat-map-puzzles",
            "ert",
            "Expected cost",
            "What one solution of each puzzle costs each solver, failed trials included; darker is harder.",
            Axis::log(format!("ERT in {}", cost.noun()), cost.unit()),
            &|totals| totals.ert(cost),
        ));
    }
    // Where every cell is all or nothing, the first map's crosses say as much.
    if cells
        .iter()
        .any(|(_, totals)| (1..totals.trials).contains(&totals.solved))
    {
        figures.push(figure(
            "heat-map-puzzles-success",
            "success_rate",
            "Success",
            "The share of its trials on each puzzle that each solver solved; darker is better.",
            Axis::linear("Trials solved", Unit::Share),
            &|totals| totals.success_rate(),
        ));
    }
    figures
}

/// The words with which all these names begin, such as `easy.txt:`, which need be written only once.
fn shared_stem(names: &[String]) -> &str {
    let first = names.first().map_or("", String::as_str);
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
