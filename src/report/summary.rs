//! `summary.csv` and `comparisons.csv`, which are for scripts.

use std::io::{self, Write};

use itertools::Itertools;
use rayon::prelude::*;

use super::tables::known;
use crate::analysis::{Analysis, Interval, Measure, Standing};
use crate::results::{Cost, write_csv};

const COSTS: [Cost; 2] = [Cost::Evaluations, Cost::Seconds];
/// The rows that are worked out at once, on all threads.
const BATCH: usize = 4096;

pub(super) fn write_summary(file: &mut dyn Write, analysis: &Analysis) -> io::Result<()> {
    const HEADER: &str = "solver,puzzle,trials,solved,success_rate,success_low,success_high,ert_evaluations,ert_seconds,\
        ert_evaluations_low,ert_evaluations_high,ert_seconds_low,ert_seconds_high,\
        median_evaluations,median_iterations,median_seconds,median_best_fitness,smallest,\
        success_puzzles_low,success_puzzles_high,ert_evaluations_puzzles_low,ert_evaluations_puzzles_high,ert_seconds_puzzles_low,ert_seconds_puzzles_high,\
        typical_evaluations,typical_evaluations_low,typical_evaluations_high,typical_evaluations_capped,\
        typical_seconds,typical_seconds_low,typical_seconds_high,typical_seconds_capped,tts99_evaluations,tts99_seconds";
    let ends = |interval: Option<Interval>| (interval.map(|i| i.low), interval.map(|i| i.high));
    let row = |(standing, puzzle): (&Standing, Option<usize>)| {
        let summary = analysis.summary(standing, puzzle);
        let (totals, name) = (
            summary.totals,
            puzzle.map(|puzzle| &*analysis.results.puzzles()[puzzle].name),
        );
        let typical = |cost| {
            let typical =
                Some(standing.typical(cost)).filter(|it| puzzle.is_none() && !it.value.is_nan());
            (
                typical.map(|it| it.value),
                ends(typical.and_then(|it| it.interval)),
                typical.map(|it| it.capped),
            )
        };
        (
            (
                analysis.label(standing),
                name.unwrap_or("all"),
                totals.trials,
                totals.solved,
            ),
            (totals.success_rate(), ends(Some(totals.success_interval()))),
            COSTS.map(|cost| known(totals.ert(cost))),
            COSTS.map(|cost| ends(summary.ert_interval(cost))),
            Measure::ALL.map(|measure| known(summary.median(measure))),
            (summary.median_fitness(), summary.smallest()),
            ends(summary.success_over_puzzles()),
            COSTS.map(|cost| ends(summary.ert_over_puzzles(cost))),
            COSTS.map(typical),
            COSTS.map(|cost| known(summary.time_to_solution(cost))),
        )
    };
    let keys = analysis.in_file_order().into_iter().flat_map(|standing| {
        let puzzles = standing.by_puzzle.iter().map(|&(puzzle, _)| Some(puzzle));
        puzzles.chain([None]).map(move |puzzle| (standing, puzzle))
    });
    write_rows(file, HEADER, keys, |key| [row(key)])
}

pub(super) fn write_comparisons(file: &mut dyn Write, analysis: &Analysis) -> io::Result<()> {
    const HEADER: &str = "puzzle,solver_a,solver_b,cost,u,a12,p,p_holm";
    let puzzles = analysis.results.puzzles().iter().enumerate();
    write_rows(file, HEADER, puzzles, |(index, puzzle)| {
        analysis.comparisons(index).into_iter().map(|each| {
            let test = (each.test.u, each.test.a12, each.test.p, each.p_holm);
            (&puzzle.name, each.labels, analysis.cost, test)
        })
    })
}

/// Writes the rows of each key, in order.
fn write_rows<K: Send, R: IntoIterator<Item: serde::Serialize> + Send>(
    file: &mut dyn Write,
    header: &str,
    keys: impl Iterator<Item = K>,
    rows: impl Fn(K) -> R + Sync,
) -> io::Result<()> {
    let batches = keys.chunks(BATCH);
    let worked_out = |batch: Vec<K>| batch.into_par_iter().map(&rows).collect::<Vec<_>>();
    let all = batches
        .into_iter()
        .flat_map(|batch| worked_out(batch.collect()));
    write_csv(file, header, all.flatten())
}
