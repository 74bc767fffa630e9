//! `summary.csv` and `comparisons.csv`, which are for scripts.

use std::io::{self, Write};

use itertools::{Itertools, iproduct};
use rayon::prelude::*;

use crate::analysis::{Analysis, Interval, Standing};
use crate::results::{Measure, write_csv};

const COSTS: [Measure; 2] = [Measure::Evaluations, Measure::Seconds];
/// The rows that are worked out at once, on all threads.
const BATCH: usize = 4096;

pub(super) fn write_summary(file: &mut dyn Write, analysis: &Analysis) -> io::Result<()> {
    const HEADER: &str = "solver,puzzle,trials,solved,success_rate,success_low,success_high,ert_evaluations,ert_seconds,\
        ert_evaluations_low,ert_evaluations_high,ert_seconds_low,ert_seconds_high,\
        median_evaluations,median_iterations,median_seconds,median_best_fitness,smallest,\
        success_puzzles_low,success_puzzles_high,ert_evaluations_puzzles_low,ert_evaluations_puzzles_high,ert_seconds_puzzles_low,ert_seconds_puzzles_high,\
        typical_evaluations,typical_evaluations_low,typical_evaluations_high,typical_evaluations_capped,\
        typical_seconds,typical_seconds_low,typical_seconds_high,typical_seconds_capped,tts99_evaluations,tts99_seconds";
    let ends = |interval: Option<Interval>| interval.map(|it| (it.low, it.high)).unzip();
    let known = |value: f64| (!value.is_nan()).then_some(value);
    let row = |(standing, puzzle): (&Standing, Option<usize>)| {
        let (name, puzzles) = match &puzzle {
            &Some(at) => (&*analysis.results.puzzles()[at].name, puzzle.as_slice()),
            None => ("all", &analysis.tried[..]),
        };
        let side = analysis.side(&[standing.setting], puzzles);
        let (totals, erts) = (side.totals(), COSTS.map(|cost| side.pooled(cost)));
        let typical = |cost| {
            let all = Some(standing).filter(|_| puzzle.is_none() && side.limits.has(cost));
            let fields = all.map_or([None; 3], |it| it.typical(cost).fields());
            (fields, all.map(|it| it.side.capped(cost)))
        };
        let label = analysis.results.label(standing.setting);
        [(
            (label, name, totals.trials, totals.solved),
            totals.success().fields(),
            erts.map(|ert| known(ert.value)),
            erts.map(|ert| ends(ert.interval)),
            Measure::ALL.map(|measure| known(side.median(measure))),
            (side.median_fitness(), side.smallest()),
            ends(side.success_over_puzzles()),
            COSTS.map(|cost| ends(side.ert_over_puzzles(cost))),
            COSTS.map(typical),
            COSTS.map(|cost| known(side.time_to_solution(cost))),
        )]
    };
    let puzzles = analysis.tried.iter().copied().map(Some).chain([None]);
    let keys = iproduct!(analysis.in_file_order(), puzzles);
    write_rows(file, HEADER, keys, row)
}

pub(super) fn write_comparisons(file: &mut dyn Write, analysis: &Analysis) -> io::Result<()> {
    const HEADER: &str = "puzzle,solver_a,solver_b,cost,u,a12,p,p_holm";
    write_rows(file, HEADER, analysis.tried.iter(), |&puzzle| {
        let name = &analysis.results.puzzles()[puzzle].name;
        let tests = analysis.comparisons(puzzle).into_iter();
        tests.map(move |(labels, test, p_holm)| (name, labels, analysis.cost.key(), test, p_holm))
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
    let all = batches.into_iter().flat_map(|it| worked_out(it.collect()));
    write_csv(file, header, all.flatten())
}
