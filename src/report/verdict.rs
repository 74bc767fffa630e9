//! Who won and how sure that is, and what a reader should be warned of, in words.

use super::{Unit, counted};
use crate::analysis::{Analysis, Convergence, Lead};
use crate::results::Cost;
use crate::search::Stop;

pub(crate) struct Verdict {
    pub headline: String,
    pub detail: String,
}

pub(super) fn verdict(analysis: &Analysis, leads: &[Lead]) -> Verdict {
    let say = |headline: String, detail: String| Verdict { headline, detail };
    let Some(leader) = analysis.ranking.first() else {
        return say(
            "No trial has finished.".to_owned(),
            "Run the experiment to get results.".to_owned(),
        );
    };
    let (cost, totals, name) = (analysis.cost, leader.overall.totals, analysis.label(leader));
    if totals.solved == 0 {
        let fitness = Unit::Number.show(totals.mean_fitness());
        return say(
            "Nothing was solved, so there is no winner.".to_owned(),
            format!("{name} came nearest, with a mean best fitness of {fitness}; 0 is solved."),
        );
    }
    let record = format!(
        "solved {} of {}, at an expected {} for each solution",
        Unit::Count.show(totals.solved as f64),
        counted(totals.trials, "trial"),
        cost.amount(totals.ert(cost))
    );
    let (Some(second), Some(lead)) = (analysis.ranking.get(1), leads.first()) else {
        return say(
            format!("{name} {record}."),
            "It is the only solver here, so nothing is compared.".to_owned(),
        );
    };

    if second.overall.totals.ert(cost) == totals.ert(cost) {
        return say(
            format!(
                "{name} and {} tie on {}.",
                analysis.label(second),
                cost.noun()
            ),
            format!("The first {record}."),
        );
    }

    let doubtful: Vec<_> = analysis.ranking[1..]
        .iter()
        .zip(leads)
        .filter(|(_, lead)| !lead.is_firm())
        .map(|(rival, _)| analysis.label(rival))
        .collect();
    let headline = match doubtful[..] {
        [] => format!(
            "{name} wins on {}, with a significant lead over every rival.",
            cost.noun()
        ),
        [rival] => format!(
            "{name} leads on {}, but these trials do not show that it beats {rival}.",
            cost.noun()
        ),
        [rival, ref others @ ..] => format!(
            "{name} leads on {}, but these trials do not show that it beats {rival} or {}.",
            cost.noun(),
            counted(others.len(), "other")
        ),
    };
    let margin = match second.overall.totals.ert(cost) / totals.ert(cost) {
        _ if second.overall.totals.solved == 0 => "solved nothing".to_owned(),
        ratio => format!("needed {} times as much", Unit::Number.show(ratio)),
    };
    let p = Unit::Probability.show(lead.p_sign).replace('<', "< ");
    let detail = format!(
        "It {record}. The runner-up, {}, {margin}. \
         Of {}, the leader is ahead on {} and behind on {} (sign test, p {}{p}). Taking each puzzle alone, it is significantly better on {} and worse on {}.",
        analysis.label(second),
        counted(lead.puzzles, "puzzle"),
        lead.ahead,
        lead.behind,
        if p.starts_with('<') { "" } else { "= " },
        lead.wins,
        lead.losses,
    );
    say(headline, detail)
}

pub(super) fn warnings(analysis: &Analysis, convergence: &Convergence) -> Vec<String> {
    let (results, design) = (analysis.results, analysis.results.design());
    let stopped_by = |stop| {
        results
            .trials()
            .iter()
            .filter(|trial| trial.stop == stop)
            .count()
    };
    let (done, planned) = (results.trials().len() as u64, results.planned());
    let mut warnings = Vec::new();
    if done < planned {
        let advice = if results.manifest().shard.is_some() {
            "It is one shard: merge them all"
        } else {
            "Run the same command again to finish it"
        };
        warnings.push(format!(
            "This folder holds {done} of the experiment's {planned} trials. {advice}."
        ));
    }
    if design.log.traces && convergence.untraced > 0 {
        warnings.push(format!("traces.csv is missing or damaged for {}, which the convergence plots and fixed budgets leave out.", counted(convergence.untraced, "trial")));
    }
    if let copies @ 1.. = analysis.is_copy.iter().filter(|&&is_copy| is_copy).count() {
        warnings.push(format!("There are copies among the puzzles ({copies}), with the same trials as their originals. Tests count them once, but pooled intervals are too narrow."));
    }
    if results.machines.len() > 1 {
        warnings.push(format!("The trials ran on {} different CPU models, so their times do not compare. Evaluations still do.", results.machines.len()));
    }
    if let errors @ 1.. = stopped_by(Stop::Error) {
        warnings.push(format!(
            "{} ended in an error of the solver's, and counted as failed.",
            counted(errors, "trial")
        ));
    }
    if let timed_out @ 1.. = stopped_by(Stop::Seconds) {
        warnings.push(format!(
            "{} met the time limit, and may end otherwise on another machine.",
            counted(timed_out, "trial")
        ));
    }
    if analysis.cost == Cost::Evaluations && Cost::fair_to(&design.settings) != Cost::Evaluations {
        warnings.push("An evaluation is not the same work for all of these methods; rank them by time for a fair race.".to_owned());
    }
    warnings
}
