//! Who won and how sure that is, in words.

use std::borrow::Borrow;

use itertools::Itertools;

use super::progress::Progress;
use super::unit::{Unit, counted};
use crate::analysis::{Analysis, Contrast, Direction, Doubt, Provenance, Standing};
use crate::harness::Origin;
use crate::results::{Cost, Measure};
use crate::search::Counted;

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

impl Cost {
    pub(super) fn other(self) -> Self {
        match self {
            Self::Evaluations => Self::Seconds,
            Self::Seconds => Self::Evaluations,
        }
    }
}

pub(super) fn answer(analysis: &Analysis, progress: &Progress) -> Finding {
    let has_solved = |standing: &Standing| standing.totals.solved > 0;
    let (headline, detail) = match Race::on(analysis, analysis.cost) {
        Some(race) if has_solved(race.leader) => {
            let prefix = if progress.is_finished() {
                ""
            } else {
                "So far, "
            };
            (format!("{prefix}{}", race.headline()), race.detail())
        }
        Some(_) if progress.is_finished() => (
            "Nothing was solved, so there is no winner.".to_owned(),
            nearest(analysis),
        ),
        _ if progress.stored().trials == 0 => (
            "No trial has finished.".to_owned(),
            "Run the experiment to get results.".to_owned(),
        ),
        _ => (
            "The run is unfinished, and it is too early to compare the settings.".to_owned(),
            format!(
                "Of the {} so far, {} found a solution.",
                counted(progress.stored().trials, "trial"),
                Unit::Count.show(progress.stored().solved as f64)
            ),
        ),
    };
    Finding { headline, detail }
}

/// Of settings that solved nothing, whose order is therefore by fitness.
fn nearest(analysis: &Analysis) -> String {
    let fitness = |standing: &Standing| Unit::Number.show(standing.totals.mean_fitness());
    let (first, best) = (&analysis.ranking[0], fitness(&analysis.ranking[0]));
    let level = analysis
        .ranking
        .iter()
        .take_while(|standing| fitness(standing) == best);
    let names = level.map(|standing| analysis.label(standing)).collect_vec();
    let sound = analysis
        .ranking
        .iter()
        .filter(|standing| standing.totals.errors < standing.totals.trials);
    let place = match (names.len(), sound.count()) {
        _ if first.totals.errors == first.totals.trials => {
            return "Every trial ended in an error.".to_owned();
        }
        (_, 1) => "ended",
        (1, _) => "came nearest,",
        _ => "came equally near,",
    };
    format!(
        "{} {place} with a mean best fitness of {best}; 0 is solved.",
        listed(&names)
    )
}

/// The settings in order of one cost.
struct Race<'a> {
    analysis: &'a Analysis<'a>,
    cost: Cost,
    leader: &'a Standing,
    /// Each against the leader.
    rivals: Vec<(&'a Standing, Contrast)>,
}

impl<'a> Race<'a> {
    fn on(analysis: &'a Analysis<'a>, cost: Cost) -> Option<Self> {
        let (leader, rivals) = analysis.lead(cost)?;
        Some(Self {
            analysis,
            cost,
            leader,
            rivals,
        })
    }

    fn is_measured(&self) -> bool {
        self.analysis.has(self.leader.setting, self.cost)
    }

    fn headline(&self) -> String {
        let name = self.analysis.label(self.leader);
        let noun = if self.is_measured() {
            self.cost.noun()
        } else {
            "success"
        };
        match (self.rivals.first(), self.doubt()) {
            (None, _) => format!("{name} {}.", self.record()),
            (Some((second, contrast)), Some((Doubt::TooClose, _)))
                if contrast.ratio.value == 1.0 =>
            {
                format!("{name} and {} tie on {noun}.", self.analysis.label(second))
            }
            (_, Some((_, doubt))) => format!("{name} leads on {noun}, but {doubt}."),
            (_, None) => {
                format!("{name} wins on {noun}, with a significant lead over every rival.")
            }
        }
    }

    /// The gravest reason why the leader is not the winner, if there is any.
    fn doubt(&self) -> Option<(Doubt, String)> {
        let doubts = self
            .rivals
            .iter()
            .filter_map(|(rival, contrast)| match contrast.verdict {
                Ok(Direction::Worse) => None,
                // A rival that lacks the cost is judged on success.
                Ok(Direction::Better) => Some((Doubt::SolvesFewer, *rival)),
                Err(doubt) => Some((doubt, *rival)),
            });
        let gravest = doubts.min_set_by_key(|&(doubt, _)| doubt);
        let &(doubt, first) = gravest.first()?;
        let name = self.analysis.label(first);
        let rivals = match gravest.len() - 1 {
            0 => name.to_owned(),
            others => format!("{name} or {}", counted(others, "other")),
        };
        let success = |standing: &Standing| Unit::Share.show(standing.totals.success_rate());
        let words = match doubt {
            Doubt::Flawed => {
                let flawed = settings_that(self.analysis, |each| each.flaw.is_some());
                format!(
                    "no verdict can rest on {}, whose trials do not follow from their seeds",
                    flawed.unwrap_or_default()
                )
            }
            Doubt::UnlikeCounts => why_unlike(self.analysis),
            Doubt::SolvesFewer => format!(
                "it solves fewer puzzles than {name}: {} of its trials, against {}",
                success(self.leader),
                success(first)
            ),
            Doubt::UnequalBudgets => {
                format!("it could search on where the budget of evaluations stopped {name}")
            }
            Doubt::TimedApart => format!(
                "{name} was timed in another run, and times drift between runs by as much as the gap; run them together with --fresh"
            ),
            Doubt::Unmeasured if self.is_measured() => {
                format!("the {} of {name} went unmeasured", self.cost.noun())
            }
            Doubt::Unmeasured | Doubt::TooClose => {
                format!("these trials do not show that it beats {rivals}")
            }
        };
        Some((doubt, words))
    }

    fn typical(&self) -> String {
        self.cost.amount(self.leader.typical(self.cost).value)
    }

    fn record(&self) -> String {
        let (totals, typical) = (self.leader.totals, self.leader.typical(self.cost));
        let mut record = format!(
            "solved {} of {}",
            Unit::Count.show(totals.solved as f64),
            counted(totals.trials, "trial")
        );
        if self.is_measured() {
            record += &format!(", at a typical {} for each solution", self.typical());
        }
        if typical.capped > 0 {
            record += &format!(
                " ({} of {} met the cap)",
                typical.capped,
                counted(typical.puzzles, "puzzle")
            );
        }
        record
    }

    /// How far behind the runner-up is.
    fn margin(&self) -> Option<String> {
        let (second, Contrast { ratio, .. }) = self.rivals.first()?;
        let show = |value| Unit::Number.show(value);
        let interval = ratio
            .interval
            .map(|it| format!(" (95% interval {}–{})", show(it.low), show(it.high)));
        let more = if self.cost == Cost::Seconds {
            "long"
        } else {
            "many"
        };
        let margin = match second.totals.solved {
            0 => "solved nothing".to_owned(),
            solved if ratio.value.is_nan() => format!("solved {}", Unit::Count.show(solved as f64)),
            _ => format!(
                "needs {} times as {more}{}",
                show(ratio.value),
                interval.unwrap_or_default()
            ),
        };
        Some(format!(
            "the runner-up, {}, {margin}",
            self.analysis.label(second)
        ))
    }

    fn detail(&self) -> String {
        let own = match self.margin() {
            Some(margin) => format!(
                "{} {}; {margin}.",
                self.analysis.label(self.leader),
                self.record()
            ),
            None => "No other setting has trials here, so nothing is compared.".to_owned(),
        };
        let vouched = settings_that(self.analysis, |each| each.counted == Counted::Solver)
            .filter(|_| self.analysis.is_fair(Cost::Evaluations))
            .map(|names| {
                format!(
                    "The count of {names} is the solver's own word, for which its author vouches."
                )
            });
        let is_stated = |each: &Provenance| {
            each.setting.origin == Origin::Answers && each.has(Measure::Seconds)
        };
        let stated = settings_that(self.analysis, is_stated).map(|names| {
            format!("The times of {names} are a file's own word, and were not measured here.")
        });
        [Some(own), self.on_other_cost(), vouched, stated]
            .into_iter()
            .flatten()
            .join(" ")
    }

    fn on_other_cost(&self) -> Option<String> {
        if !self.analysis.is_fair(self.cost.other()) {
            return Some(format!(
                "Evaluations get no verdict, since {}.",
                why_unlike(self.analysis)
            ));
        }
        let other = Self::on(self.analysis, self.cost.other()).filter(Self::is_measured)?;
        let (name, noun) = (self.analysis.label(other.leader), other.cost.noun());
        let also = if other.leader.setting == self.leader.setting {
            " also"
        } else {
            ""
        };
        let (typical, margin) = (other.typical(), other.margin()?);
        Some(match other.doubt() {
            None => format!("{name}{also} wins on {noun}, at a typical {typical}; {margin}."),
            Some((_, doubt)) => {
                format!("{name}{also} leads on {noun}, at a typical {typical}, but {doubt}.")
            }
        })
    }
}

/// The labels of the ranked settings that pass a test, unless there are none.
pub(super) fn settings_that(
    analysis: &Analysis,
    test: impl Fn(&Provenance) -> bool,
) -> Option<String> {
    let passing = analysis
        .ranking
        .iter()
        .filter(|standing| test(&analysis.provenance[standing.setting]));
    let labels = passing
        .map(|standing| analysis.label(standing))
        .collect_vec();
    (!labels.is_empty()).then(|| listed(&labels))
}

/// Why the evaluations of these settings do not compare.
fn why_unlike(analysis: &Analysis) -> String {
    let uncounted = settings_that(analysis, |each| each.counted == Counted::None);
    match (
        uncounted,
        settings_that(analysis, |each| !each.is_trusted()),
    ) {
        (Some(names), _) => format!("there is no count for {names}"),
        (_, Some(names)) => format!("the count of {names} is the solver's own word"),
        _ => "an evaluation is not the same work for all of these settings".to_owned(),
    }
}
