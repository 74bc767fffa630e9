//! What a reader must know before trusting a report.

use super::answer::{listed, settings_that};
use super::table::{Cell, Column, Table};
use super::unit::{Unit, counted};
use crate::analysis::{Analysis, Convergence, Flaw, Standing, quantile, sorted};
use crate::results::StoreError;
use crate::search::Stop;

/// A start that takes this share of a typical trial is enough to change a ranking.
const DEAR_START: f64 = 0.2;
/// An outside program may have printed pages before it failed.
const MAX_MESSAGE: usize = 200;

pub(super) fn warnings(analysis: &Analysis, convergence: &Convergence) -> Vec<String> {
    let (results, design) = (analysis.results, analysis.results.design());
    let mut warnings = Vec::new();
    if let Some(names) = settings_that(analysis, |each| each.flaw == Some(Flaw::DoesNotRepeat)) {
        warnings.push(format!(
            "A trial of {names} does not repeat from its seed, so no verdict rests on it. Draw every random number from the trial's seed, and keep nothing between trials."
        ));
    }
    if let Some(names) = settings_that(analysis, |each| {
        each.flaw == Some(Flaw::IdenticalReplicates)
    }) {
        warnings.push(format!(
            "The replicates of {names} are identical, as if it ignored its seed, so no verdict rests on it. If it is meant to be deterministic, give it a family other than sampling."
        ));
    }
    if design.log.traces && convergence.untraced > 0 {
        warnings.push(format!(
            "traces.csv is missing or damaged for {}, which the convergence plots and fixed budgets leave out.",
            counted(convergence.untraced, "trial")
        ));
    }
    if let copies @ 1.. = analysis
        .ranking
        .first()
        .map_or(0, |any| any.by_puzzle.len() - analysis.puzzles.len())
    {
        warnings.push(format!(
            "There are copies among the puzzles ({copies}), with the same trials as their originals. Verdicts and typical ERTs count them once, but the intervals of success are too narrow."
        ));
    }
    if let models @ 2.. = results.machines.len() {
        warnings.push(format!("The trials ran on {models} different CPU models, so their times do not compare. Evaluations still do."));
    }
    if let Some((trials, whose)) = stopped_by(analysis, Stop::Error) {
        warnings.push(format!(
            "{trials} ended in an error of the solver's, and counted as failed at the cost of a whole budget: {whose}."
        ));
    }
    if let Some((trials, _)) = stopped_by(analysis, Stop::Seconds) {
        warnings.push(format!(
            "{trials} met the time limit, and may end otherwise on another machine."
        ));
    }
    if !analysis.is_fair(analysis.cost) {
        warnings.push("An evaluation is not known to be the same work for all of these methods; rank them by time for a fair race.".to_owned());
    }
    let starting = programs(analysis).filter(|program| {
        program.has_solved
            && program
                .start
                .is_some_and(|start| start >= DEAR_START * program.median)
    });
    let starting: Vec<_> = starting.map(|program| program.label).collect();
    if !starting.is_empty() {
        warnings.push(format!(
            "Starting a process is a large part of a trial of {}, and built-in solvers do not pay it. Use harder puzzles to compare the searches themselves.",
            listed(&starting)
        ));
    }
    warnings
}

/// How many trials ended so, and how many of each setting's, unless there are none.
pub(super) fn stopped_by(analysis: &Analysis, stop: Stop) -> Option<(String, String)> {
    let counts = analysis
        .ranking
        .iter()
        .map(|standing| (count(analysis, standing, stop), standing));
    let counts: Vec<_> = counts.filter(|&(count, _)| count > 0).collect();
    let part =
        |&(count, standing): &(u64, &Standing)| format!("{count} by {}", analysis.label(standing));
    let total: u64 = counts.iter().map(|&(count, _)| count).sum();
    (total > 0).then(|| {
        (
            counted(total, "trial"),
            listed(&counts.iter().map(part).collect::<Vec<_>>()),
        )
    })
}

fn count(analysis: &Analysis, standing: &Standing, stop: Stop) -> u64 {
    let trials = analysis.results.trials_of(standing.setting);
    trials.iter().filter(|trial| trial.stop == stop).count() as u64
}

/// Why each setting's trials ended, if any solver stopped by itself.
pub(super) fn stops(analysis: &Analysis) -> Option<Table> {
    const STOPS: [(Stop, &str); 6] = [
        (Stop::Solved, "Solved"),
        (Stop::Evaluations, "Out of evaluations"),
        (Stop::Seconds, "Out of time"),
        (Stop::Finished, "Stopped by itself"),
        (Stop::Infeasible, "No solution"),
        (Stop::Error, "Error"),
    ];
    stopped_by(analysis, Stop::Finished)?;
    let row = |standing: &Standing| {
        let counts = STOPS.map(|(stop, _)| count(analysis, standing, stop).into());
        [analysis.label(standing).into()]
            .into_iter()
            .chain(counts)
            .collect()
    };
    let columns = STOPS.map(|(stop, heading)| {
        let column = Column::value(&stop.to_string(), heading, Unit::Count);
        if stopped_by(analysis, stop).is_some() {
            column
        } else {
            column.csv_only()
        }
    });
    Some(Table {
        name: "stops",
        title: "Why the trials ended".to_owned(),
        note: "A solver stops by itself when its own schedule or stopping rule ends the search on a wrong grid. A larger budget would not change those trials.".to_owned(),
        columns: [Column::text("solver", "Solver")].into_iter().chain(columns).collect(),
        rows: analysis.ranking.iter().map(row).collect(),
    })
}

/// A setting that is an outside program.
struct Program<'a> {
    label: &'a str,
    command: &'a [String],
    start: Option<f64>,
    has_solved: bool,
    /// The median CPU time of all its trials.
    median: f64,
}

fn programs<'a>(analysis: &'a Analysis) -> impl Iterator<Item = Program<'a>> {
    analysis.ranking.iter().filter_map(|standing| {
        let setting = &analysis.results.design().settings[standing.setting];
        let trials = analysis.results.trials_of(standing.setting).iter();
        Some(Program {
            label: &setting.label,
            command: setting.command.as_ref()?,
            start: setting.start_seconds,
            has_solved: standing.totals.solved > 0,
            median: quantile(&sorted(trials.map(|trial| trial.cpu_seconds)), 0.5),
        })
    })
}

pub(super) fn outside_programs(analysis: &Analysis) -> Option<Table> {
    let row = |program: Program| {
        vec![
            program.label.into(),
            Cell::Text(program.command.join(" ")),
            Cell::Value(program.start),
            program.median.into(),
        ]
    };
    let rows: Vec<_> = programs(analysis).map(row).collect();
    (!rows.is_empty()).then(|| Table {
        name: "programs",
        title: "Outside programs".to_owned(),
        note: "The bench cannot check a program's count of evaluations, so programs are ranked by time unless you choose otherwise. Each trial starts a process, and its \
               time includes that. The start cost is that of a process that does nothing; an interpreter takes longer."
            .to_owned(),
        columns: vec![
            Column::text("solver", "Solver"),
            Column::text("command", "Command"),
            Column::value("start_seconds", "Start cost", Unit::Seconds),
            Column::value("median_seconds", "Median trial", Unit::Seconds),
        ],
        rows,
    })
}

pub(super) fn errors(analysis: &Analysis) -> Result<Option<Table>, StoreError> {
    if stopped_by(analysis, Stop::Error).is_none() {
        return Ok(None);
    }
    let mut messages = vec![None; analysis.results.design().settings.len()];
    analysis.results.for_each_error(|trial, lines| {
        let message = || {
            lines
                .join(" ")
                .chars()
                .take(MAX_MESSAGE)
                .collect::<String>()
        };
        messages[trial.setting()].get_or_insert_with(message);
    })?;
    let row = |standing: &Standing| {
        let errors = count(analysis, standing, Stop::Error);
        (errors > 0).then(|| {
            vec![
                analysis.label(standing).into(),
                errors.into(),
                standing.totals.trials.into(),
                messages[standing.setting].as_deref().unwrap_or("–").into(),
            ]
        })
    };
    Ok(Some(Table {
        name: "errors",
        title: "Trials that ended in an error".to_owned(),
        note: "An error counts as a failure, and costs a whole budget however early it came."
            .to_owned(),
        columns: vec![
            Column::text("solver", "Solver"),
            Column::value("errors", "Errors", Unit::Count),
            Column::value("trials", "Trials", Unit::Count),
            Column::text("message", "The first of them"),
        ],
        rows: analysis.ranking.iter().filter_map(row).collect(),
    }))
}
