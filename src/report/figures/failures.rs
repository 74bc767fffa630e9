//! How a search fails: how far the failed trials end from the solution, and the nearest misses.

use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;

use super::Figure;
use super::source::Source;
use crate::puzzle::Grid;
use crate::report::distance::{distance, only_solution, why_no_distance, wrong_cells};
use crate::report::draw::{Axis, Chart, GridChart, LineChart, Mark, Ruling, Square, Trace};
use crate::report::table::csv;
use crate::report::unit::{Unit, counted};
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
    let mut solutions = HashMap::new();
    results.for_each_grid(|trial, text| {
        if trial.solved() || !(puzzles.is_empty() || puzzles.contains(&trial.puzzle())) {
            return;
        }
        let record = &results.puzzles()[trial.puzzle()];
        let givens = record.puzzle().givens();
        // An exact method that gives up has only the givens to show.
        let Some(grid) = record
            .parse_grid(text)
            .filter(|grid| grid.extends(givens) && grid != givens)
        else {
            return;
        };
        let failures = &mut all[trial.setting()];
        match solutions
            .entry(trial.puzzle())
            .or_insert_with(|| only_solution(record))
        {
            Some(solution) => {
                *failures
                    .ends
                    .entry((distance(grid.cells(), solution), trial.best_fitness))
                    .or_default() += 1
            }
            None => failures.unmeasured += 1,
        }
        let order = |trial: &TrialRecord| (trial.best_fitness, trial.puzzle(), trial.replicate());
        if failures
            .nearest
            .as_ref()
            .is_none_or(|(other, _)| order(trial) < order(other))
        {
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
    let chart = LineChart {
        x: Axis::linear("Cells that differ from the solution", Unit::Count),
        y: Axis::fitness("Best fitness (0 is solved)"),
        trace: Trace::Cloud,
        series: source.series(|setting| failures[setting].ends.iter().map(mark).collect()),
    };
    let lowest = chart.marks().map(|(_, mark)| mark.y).reduce(f64::min)?;
    let lowest_marks = chart.marks().filter(|(_, mark)| mark.y == lowest);
    let (least, most) = (lowest_marks.map(|(_, mark)| mark.x).minmax()).into_option()?;
    let range = if least == most {
        least.to_string()
    } else {
        format!("{least} to {most}")
    };
    let left_out = match source
        .settings
        .iter()
        .map(|&setting| failures[setting].unmeasured)
        .sum::<u64>()
    {
        0 => String::new(),
        trials => format!(
            " It leaves out {} on puzzles not known to have just one solution.",
            counted(trials, "failed trial")
        ),
    };
    let scope = match &source.puzzles[..] {
        [] => String::new(),
        named => format!(" on {}", source.scope(named)),
    };
    let rows = chart
        .marks()
        .map(|(series, mark)| (&series.label.text, mark.x as u64, mark.y as u64, mark.count));
    Some(Figure {
        name: "fitness-distance".to_owned(),
        title: format!("Where failed trials end{scope}"),
        caption: format!(
            "The best grid of each failed trial{scope}; a larger marker stands for more trials. A point low down and far to the right looks nearly \
             solved but is not: at fitness {lowest}, {range} cells differ from the solution.{left_out}{}",
            source.note()
        ),
        data: csv("solver,distance,fitness,trials", rows),
        chart: Chart::Lines(chart),
    })
}

fn nearest_miss(source: &Source, trial: &TrialRecord, grid: &Grid, number: usize) -> Figure {
    let record = &source.results.puzzles()[trial.puzzle()];
    let (puzzle, solution, cells) = (record.puzzle(), only_solution(record), grid.cells());
    let clashes = Scoring::new(puzzle).clashes(cells);
    let wrong: Option<Vec<_>> = solution
        .as_ref()
        .map(|solution| wrong_cells(cells, solution).collect());
    let square = |cell: usize| Square {
        digit: (cells[cell] != 0).then(|| puzzle.extent().label(cells[cell])),
        is_given: puzzle.givens().cells()[cell] != 0,
        clashes: clashes[cell],
        is_wrong: wrong.as_ref().is_some_and(|wrong| wrong[cell]),
    };
    let squares: Vec<_> = (0..cells.len()).map(square).collect();

    let clashing = counted(clashes.iter().filter(|&&clashes| clashes).count(), "cell");
    let finding = match &solution {
        Some(solution) => format!(
            "It has {clashing} in a clash, and differs from the solution in {}.",
            distance(cells, solution)
        ),
        None => format!("It has {clashing} in a clash. {}", why_no_distance(record)),
    };
    let rows = squares.iter().enumerate().map(|(cell, square)| {
        let place = (cell / grid.width() + 1, cell % grid.width() + 1);
        // In Takuzu 0 is a digit, so there a blank must be an empty field.
        let digit = square
            .digit
            .or((puzzle.extent().label(1) != 0).then_some(0));
        (
            place,
            digit,
            square.is_given,
            square.clashes,
            solution.as_ref().map(|_| square.is_wrong),
        )
    });
    let label = source.label(trial.setting()).text;
    Figure {
        name: format!("failed-grid-{number}"),
        title: format!("Nearest miss of {label}"),
        caption: format!(
            "The failed trial of {label} with the lowest fitness, {} (replicate {} on {}). {finding}",
            trial.best_fitness,
            trial.replicate(),
            source.name(&record.name),
        ),
        data: csv("row,column,digit,given,conflict,wrong", rows),
        chart: Chart::Grid(GridChart {
            width: grid.width(),
            ruling: Ruling::new(&puzzle.structure()),
            squares,
            knows_solution: solution.is_some(),
        }),
    }
}
