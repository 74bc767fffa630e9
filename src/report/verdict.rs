//! Who won and how sure that is, in words.

use std::borrow::Borrow;

use super::unit::{Unit, counted};
use crate::analysis::{Analysis, FEWEST_PUZZLES, Friedman, Lead};
use crate::results::Cost;

/// The names that a sentence gives before it counts the rest.
const MAX_LISTED: usize = 6;

/// A conclusion in a sentence, and what it rests on.
pub(super) struct Finding {
    pub headline: String,
    pub detail: String,
}

/// Such as "a, b and c".
pub(super) fn listed(items: &[impl Borrow<str>]) -> String {
    match items {
        [] => String::new(),
        [only] => only.borrow().to_owned(),
        _ if items.len() > MAX_LISTED + 1 => {
            format!(
                "{} and {} others",
                items[..MAX_LISTED].join(", "),
                items.len() - MAX_LISTED
            )
        }
        [first @ .., last] => format!("{} and {}", first.join(", "), last.borrow()),
    }
}

/// The tests of the leader.
pub(super) struct Tests<'a> {
    pub leads: &'a [Lead],
    pub friedman: Option<&'a Friedman>,
    /// The trials that a test on one puzzle needs, if there are fewer.
    pub trials_lacking: Option<u64>,
}

pub(super) fn winner(analysis: &Analysis, tests: &Tests, left_out: usize) -> Finding {
    let say = |headline: &str, detail: &str| Finding {
        headline: headline.to_owned(),
        detail: detail.to_owned(),
    };
    let Some(leader) = analysis.ranking.first() else {
        let headline = match left_out {
            0 => "No trial has finished.",
            _ => "No trial has finished for all of the settings, so nothing is compared.",
        };
        return say(headline, "Run the experiment to get results.");
    };
    let (cost, totals, name) = (analysis.cost, leader.overall.totals, analysis.label(leader));
    if totals.solved == 0 {
        let fitness = Unit::Number.show(totals.mean_fitness());
        return say(
            "Nothing was solved, so there is no winner.",
            &format!("{name} came nearest, with a mean best fitness of {fitness}; 0 is solved."),
        );
    }
    let record = format!(
        "solved {} of {}, at an expected {} for each solution",
        Unit::Count.show(totals.solved as f64),
        counted(totals.trials, "trial"),
        cost.amount(totals.ert(cost))
    );
    let (Some(second), Some(lead)) = (analysis.ranking.get(1), tests.leads.first()) else {
        return say(
            &format!("{name} {record}."),
            "It is the only solver here, so nothing is compared.",
        );
    };
    let (rival, ratio) = (
        analysis.label(second),
        second.overall.totals.ert(cost) / totals.ert(cost),
    );
    if second.overall.totals.ert(cost) == totals.ert(cost) {
        return say(
            &format!("{name} and {rival} tie on {}.", cost.noun()),
            &format!("The first {record}."),
        );
    }
    let margin = match second.overall.totals.solved {
        0 => "solved nothing".to_owned(),
        _ => format!("needed {} times as much", Unit::Number.show(ratio)),
    };
    let sentences = [
        Some(format!("It {record}. The runner-up, {rival}, {margin}.")),
        Some(across_puzzles(lead)),
        Some(on_each_puzzle(lead, tests.trials_lacking)),
        joined_by_a_bar(analysis, tests),
    ];
    Finding {
        headline: headline(analysis, tests.leads),
        detail: sentences
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(" "),
    }
}

/// Whether the settings are ranked by evaluations that are not the same work for all of them.
pub(super) fn is_unfair(analysis: &Analysis) -> bool {
    analysis.cost == Cost::Evaluations
        && Cost::fair_to(&analysis.results.design().settings) != Cost::Evaluations
}

fn headline(analysis: &Analysis, leads: &[Lead]) -> String {
    let (name, noun) = (analysis.label(&analysis.ranking[0]), analysis.cost.noun());
    let rivals = analysis.ranking[1..].iter().zip(leads);
    let doubtful = rivals.filter(|(_, lead)| !lead.is_firm());
    let doubtful: Vec<_> = doubtful.map(|(rival, _)| analysis.label(rival)).collect();
    let doubt = match doubtful[..] {
        _ if is_unfair(analysis) => {
            "an evaluation is not the same work for all of these settings".to_owned()
        }
        [] => return format!("{name} wins on {noun}, with a significant lead over every rival."),
        [rival] => format!("these trials do not show that it beats {rival}"),
        [rival, ref others @ ..] => {
            format!(
                "these trials do not show that it beats {rival} or {}",
                counted(others.len(), "other")
            )
        }
    };
    format!("{name} leads on {noun}, but {doubt}.")
}

fn across_puzzles(lead: &Lead) -> String {
    let p = Unit::Probability.show(lead.p_sign);
    let test = match p.strip_prefix('<') {
        _ if lead.puzzles < FEWEST_PUZZLES => {
            format!("too few puzzles for the sign test, which needs {FEWEST_PUZZLES}")
        }
        Some(bound) => format!("sign test, p < {bound}"),
        None => format!("sign test, p = {p}"),
    };
    let puzzles = counted(lead.puzzles, "puzzle");
    format!(
        "Of {puzzles}, the leader is ahead on {} and behind on {} ({test}).",
        lead.ahead, lead.behind
    )
}

fn on_each_puzzle(lead: &Lead, trials_lacking: Option<u64>) -> String {
    match trials_lacking {
        Some(needed) => too_few_trials(needed),
        None => format!(
            "Taking each puzzle alone, it is significantly better on {} and worse on {}.",
            lead.wins, lead.losses
        ),
    }
}

pub(super) fn too_few_trials(needed: u64) -> String {
    format!(
        "There are too few trials for a test on one puzzle ever to be significant: with this many settings, it takes {needed} of each."
    )
}

/// Why the critical-difference diagram may seem to contradict a lead that is significant.
fn joined_by_a_bar(analysis: &Analysis, tests: &Tests) -> Option<String> {
    let friedman = tests.friedman?;
    let (own, others) = friedman.mean_ranks.split_first()?;
    let rivals = analysis.ranking[1..].iter().zip(tests.leads).zip(others);
    let joined = rivals.filter(|((_, lead), rank)| {
        lead.is_firm() && (*rank - own).abs() < friedman.critical_difference
    });
    let joined: Vec<_> = joined
        .map(|((rival, _), _)| analysis.label(rival))
        .collect();
    (!joined.is_empty()).then(|| {
        format!(
            "The critical-difference diagram still joins the leader to {}. Its test is a weaker one: it sees only each puzzle's ranks, and allows for every pair of settings at once.",
            listed(&joined)
        )
    })
}
