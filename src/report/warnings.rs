//! What a reader must know before trusting a report.

use super::answer::settings_that;
use super::unit::{counted, listed};
use crate::analysis::{Analysis, Flaw, Standing, quantile, sorted};
use crate::search::Stop;

/// A start that takes this share of a typical trial is enough to change a ranking.
const DEAR_START: f64 = 0.2;

/// `untraced` counts the trials that lack a whole trace.
pub(super) fn warnings(analysis: &Analysis, untraced: usize) -> Vec<String> {
    let (results, ranking, mut warnings) = (analysis.results, &analysis.ranking, Vec::new());
    let flawed = |flaw| settings_that(analysis, |each| each.flaw == Some(flaw));
    let total = |stop| -> u64 { ranking.iter().map(|it| stopped(analysis, it, stop)).sum() };
    if let Some(names) = flawed(Flaw::DoesNotRepeat) {
        warnings.push(format!(
            "A trial of {names} does not repeat from its seed, so no verdict rests on it. Draw every random number from the trial's seed, and keep nothing between trials."
        ));
    }
    if let Some(names) = flawed(Flaw::IdenticalReplicates) {
        warnings.push(format!(
            "The replicates of {names} are identical, as if it ignored its seed, so no verdict rests on it. If it is meant to be deterministic, give it a family other than sampling."
        ));
    }
    if results.design().log.traces && untraced > 0 {
        warnings.push(format!(
            "traces.csv is missing or damaged for {}, which the convergence plots and fixed budgets leave out.",
            counted(untraced, "trial")
        ));
    }
    if let copies @ 1.. = analysis.tried.len() - analysis.puzzles.len() {
        warnings.push(format!(
            "There are copies among the puzzles ({copies}), with the same trials as their originals. Verdicts and typical ERTs count them once, but the intervals of success are too narrow."
        ));
    }
    if let models @ 2.. = results.machines.len() {
        warnings.push(format!("The trials ran on {models} different CPU models, so their times do not compare. Evaluations still do."));
    }
    let broken = ranking.iter().filter(|it| it.totals.errors > 0);
    if let Some(whose) = listed(broken.map(|it| format!("{} by {}", it.totals.errors, it.label))) {
        warnings.push(format!(
            "{} ended in an error of the solver's, and counted as failed at the cost of a whole budget: {whose}.",
            counted(total(Stop::Error), "trial")
        ));
    }
    if let trials @ 1.. = total(Stop::Seconds) {
        warnings.push(format!(
            "{} met the time limit, and may end otherwise on another machine.",
            counted(trials, "trial")
        ));
    }
    if !analysis.is_fair(analysis.cost) {
        warnings.push("An evaluation is not known to be the same work for all of these methods; rank them by time for a fair race.".to_owned());
    }
    let starts_dearly = |it: &&Standing| {
        let start = it.provenance.setting.start_seconds;
        it.totals.solved > 0
            && start.is_some_and(|start| start >= DEAR_START * median_seconds(analysis, it))
    };
    if let Some(names) = listed(ranking.iter().filter(starts_dearly).map(|it| it.label)) {
        warnings.push(format!(
            "Starting a process is a large part of a trial of {names}, and built-in solvers do not pay it. Use harder puzzles to compare the searches themselves."
        ));
    }
    warnings
}

/// How many of a setting's trials ended so.
pub(super) fn stopped(analysis: &Analysis, standing: &Standing, stop: Stop) -> u64 {
    let trials = analysis.results.trials_of(standing.setting);
    trials.iter().filter(|trial| trial.stop == stop).count() as u64
}

/// Of all a setting's trials, solved or not.
pub(super) fn median_seconds(analysis: &Analysis, standing: &Standing) -> f64 {
    let trials = analysis.results.trials_of(standing.setting).iter();
    quantile(&sorted(trials.map(|trial| trial.cpu_seconds)), 0.5)
}
