//! How a search fails: how far the failed trials end from the solution, and the nearest misses.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use itertools::Itertools;

use super::Figure;
use super::source::Source;
use crate::puzzle::Grid;
use crate::report::distance::{distance, only_solution, why_no_distance};
use crate::report::draw::{Axis, GridChart, LineChart, Mark, Ruling, Square, Trace};
use crate::report::table::csv;
use crate::report::unit::{Unit, counted, only_if};
use crate::results::{Results, StoreError, TrialRecord};
use crate::search::Scoring;

/// The failed trials of one setting.
#[derive(Clone, Default)]
struct Failures {
    /// The one of lowest fitness, and its grid.
    nearest: Option<(TrialRecord, Grid)>,
    /// How many ended at each distance and fitness.
    ends: BTreeMap<(usize, u32), u64>,
    /// How many were on puzzles that give no distance.
    unmeasured: u64,
}

pub(super) fn figures(source: &Source) -> Result<Vec<Figure>, StoreError> {
    let failures = gather(source.results, &source.puzzles)?;
    let ranking = source.analysis.ranking.iter();
    let mut misses = ranking.filter_map(|standing| failures[standing.setting].nearest.as_ref());
    // The best solver that ever failed, and the worst.
    let misses = [misses.next(), misses.next_back()].into_iter().flatten();
    let grids = (misses.zip(1..)).map(|((trial, grid), at)| nearest_miss(source, trial, grid, at));
    let cloud = fitness_against_distance(source, &failures);
    Ok(cloud.into_iter().chain(grids).collect())
}

/// For each setting: on these puzzles or, given none, on all.
fn gather(results: &Results, puzzles: &[usize]) -> Result<Vec<Failures>, StoreError> {
    let mut all = vec![Failures::default(); results.design().settings.len()];
    if results.trials().iter().all(TrialRecord::solved) {
        return Ok(all);
    }
    let solutions = vec![OnceCell::new(); results.puzzles().len()];
    results.for_each_grid(|trial, text| {
        if trial.solved() || !(puzzles.is_empty() || puzzles.contains(&trial.puzzle())) {
            return;
        }
        let record = &results.puzzles()[trial.puzzle()];
        let givens = record.puzzle().givens();
        // An exact method that gives up has only the givens to show.
        let grid = record.parse_grid(text);
        let Some(grid) = grid.filter(|grid| grid.extends(givens) && grid != givens) else {
            return;
        };
        let failures = &mut all[trial.setting()];
        match solutions[trial.puzzle()].get_or_init(|| only_solution(record)) {
            Some(solution) => {
                let end = (distance(grid.cells(), solution), trial.best_fitness);
                *failures.ends.entry(end).or_default() += 1
            }
            None => failures.unmeasured += 1,
        }
        let order = |trial: &TrialRecord| (trial.best_fitness, trial.puzzle(), trial.replicate());
        if (failures.nearest.as_ref()).is_none_or(|(other, _)| order(trial) < order(other)) {
            failures.nearest = Some((*trial, grid));
        }
    })?;
    Ok(all)
}

fn fitness_against_distance(source: &Source, failures: &[Failures]) -> Option<Figure> {
    let mark = |(&(distance, fitness), &count): (&(usize, u32), &u64)| Mark {
        count,
        ..Mark::at(distance as f64, fitness.into())
    };
    let x = Axis::linear("Cells that differ from the solution", Unit::Count);
    let y = Axis::fitness("Best fitness (0 is solved)");
    let series = source.series(|setting| failures[setting].ends.iter().map(mark).collect());
    let chart = LineChart::new(Trace::Cloud, [x, y], series);
    let rows = Vec::from_iter(chart.marks().map(|(series, mark)| {
        let (distance, fitness) = (mark.x as u64, mark.y.value as u64);
        (&series.label.text, distance, fitness, mark.count)
    }));
    let nearest = rows.iter().min_set_by_key(|&(_, _, fitness, _)| fitness);
    let (least, most) = nearest.iter().map(|row| row.1).minmax().into_option()?;
    let (lowest, range) = (nearest[0].2, [least, most].iter().dedup().join(" to "));
    let unmeasured: u64 = (source.settings.iter())
        .map(|&at| failures[at].unmeasured)
        .sum();
    let trials = counted(unmeasured, "failed trial");
    let left_out =
        format!(" It leaves out {trials} on puzzles not known to have just one solution.");
    let left_out = only_if(unmeasured > 0, left_out);
    let scope = format!(" on {}", source.scope(&source.puzzles));
    let scope = only_if(!source.puzzles.is_empty(), scope);
    Some(Figure {
        name: "fitness-distance".to_owned(),
        title: format!("Where failed trials end{scope}"),
        caption: format!(
            "The best grid of each failed trial{scope}; a larger marker stands for more trials. A point low down and far to the right looks nearly \
             solved but is not: at fitness {lowest}, {range} cells differ from the solution.{left_out}{}",
            source.note()
        ),
        data: csv("solver,distance,fitness,trials", rows),
        chart: Box::new(chart),
    })
}

fn nearest_miss(source: &Source, trial: &TrialRecord, grid: &Grid, number: usize) -> Figure {
    let record = &source.results.puzzles()[trial.puzzle()];
    let (puzzle, solution, cells) = (record.puzzle(), only_solution(record), grid.cells());
    let clashes = Scoring::new(puzzle).clashes(cells);
    let is_wrong = |cell: usize| Some(cells[cell] != solution.as_ref()?.cells()[cell]);
    let square = |cell: usize| Square {
        digit: (cells[cell] != 0).then(|| puzzle.extent().label(cells[cell])),
        is_given: puzzle.givens().cells()[cell] != 0,
        clashes: clashes[cell],
        is_wrong: is_wrong(cell) == Some(true),
    };
    let squares: Vec<_> = (0..cells.len()).map(square).collect();

    let clashing = counted(clashes.iter().filter(|&&clashes| clashes).count(), "cell");
    let finding = match &solution {
        Some(it) => format!(
            ", and differs from the solution in {}.",
            distance(cells, it)
        ),
        None => format!(". {}", why_no_distance(record)),
    };
    let rows = squares.iter().enumerate().map(|(cell, square)| {
        let place = (cell / grid.width() + 1, cell % grid.width() + 1);
        // In Takuzu 0 is a digit, so there a blank must be an empty field.
        let digit = (square.digit).or((puzzle.extent().label(1) != 0).then_some(0));
        let flags = (square.is_given, square.clashes, is_wrong(cell));
        (place, digit, flags)
    });
    let label = source.label(trial.setting()).text;
    Figure {
        name: format!("failed-grid-{number}"),
        title: format!("Nearest miss of {label}"),
        caption: format!(
            "The failed trial of {label} with the lowest fitness, {} (replicate {} on {}). It has {clashing} in a clash{finding}",
            trial.best_fitness,
            trial.replicate(),
            source.name(&record.name),
        ),
        data: csv("row,column,digit,given,conflict,wrong", rows),
        chart: Box::new(GridChart {
            width: grid.width(),
            ruling: Ruling::new(&puzzle.structure()),
            squares,
            knows_solution: solution.is_some(),
        }),
    }
}
