//! Who won and how sure that is, in words.

use itertools::Itertools;

use super::progress::Progress;
use super::unit::{Unit, counted, grouped, listed, only_if};
use crate::analysis::{Analysis, Contrast, Direction, Doubt, Provenance, Standing};
use crate::harness::Origin;
use crate::results::Measure;
use crate::search::Counted;

/// A conclusion in a sentence, and what it rests on.
pub(super) struct Finding {
    pub headline: String,
    pub detail: String,
}

pub(super) fn answer(analysis: &Analysis, progress: &Progress) -> Finding {
    let stored = progress.stored();
    let (headline, detail) = match Race::on(analysis, analysis.cost) {
        Some(race) if race.leader.totals.solved > 0 => {
            let prefix = only_if(!progress.is_finished(), "So far, ");
            (format!("{prefix}{}", race.headline()), race.detail())
        }
        Some(_) if progress.is_finished() => (
            "Nothing was solved, so there is no winner.".to_owned(),
            nearest(&analysis.ranking),
        ),
        _ if stored.trials == 0 => (
            "No trial has finished.".to_owned(),
            "Run the experiment to get results.".to_owned(),
        ),
        _ => (
            "The run is unfinished, and it is too early to compare the settings.".to_owned(),
            format!(
                "Of the {} so far, {} found a solution.",
                counted(stored.trials, "trial"),
                grouped(stored.solved as f64)
            ),
        ),
    };
    Finding { headline, detail }
}

/// Of settings that solved nothing, whose order is therefore by fitness.
fn nearest(ranking: &[Standing]) -> String {
    let fitness = |standing: &Standing| Unit::Number.show(standing.totals.mean_fitness());
    let best = fitness(&ranking[0]);
    let level = ranking.iter().take_while(|each| fitness(each) == best);
    let sound = (ranking.iter()).filter(|each| each.totals.errors < each.totals.trials);
    let place = match (level.clone().count(), sound.count()) {
        (_, 0) => return "Every trial ended in an error.".to_owned(),
        (_, 1) => "ended",
        (1, _) => "came nearest,",
        _ => "came equally near,",
    };
    let names = listed(level.map(|each| each.label)).unwrap_or_default();
    format!("{names} {place} with a mean best fitness of {best}; 0 is solved.")
}

/// The settings in order of one cost.
struct Race<'a> {
    analysis: &'a Analysis<'a>,
    cost: Measure,
    leader: &'a Standing<'a>,
    /// Each against the leader.
    rivals: Vec<(&'a Standing<'a>, Contrast)>,
}

impl<'a> Race<'a> {
    fn on(analysis: &'a Analysis<'a>, cost: Measure) -> Option<Self> {
        analysis.lead(cost).map(|(leader, rivals)| Self {
            analysis,
            cost,
            leader,
            rivals,
        })
    }

    fn is_measured(&self) -> bool {
        self.leader.provenance.has(self.cost)
    }

    fn headline(&self) -> String {
        let (name, noun) = (self.leader.label, self.cost.noun());
        let noun = if self.is_measured() { noun } else { "success" };
        match (self.rivals.first(), self.doubt()) {
            (None, _) => format!("{name} {}.", self.record()),
            (Some((second, gap)), Some((Doubt::TooClose, _))) if gap.ratio.value == 1.0 => {
                format!("{name} and {} tie on {noun}.", second.label)
            }
            (_, Some((_, doubt))) => format!("{name} leads on {noun}, but {doubt}."),
            _ => format!("{name} wins on {noun}, with a significant lead over every rival."),
        }
    }

    /// The gravest reason why the leader is not the winner, if there is any.
    fn doubt(&self) -> Option<(Doubt, String)> {
        let doubts = (self.rivals.iter()).filter_map(|(rival, contrast)| match contrast.verdict {
            Ok(Direction::Worse) => None,
            // A rival that lacks the cost is judged on success.
            Ok(Direction::Better) => Some((Doubt::SolvesFewer, *rival)),
            Err(doubt) => Some((doubt, *rival)),
        });
        let gravest = doubts.min_set_by_key(|&(doubt, _)| doubt);
        let (&(doubt, rival), others) = gravest.split_first()?;
        let name = rival.label;
        let words = match doubt {
            Doubt::Flawed => format!(
                "no verdict can rest on {}, whose trials do not follow from their seeds",
                settings_that(self.analysis, |each| each.flaw.is_some())?
            ),
            Doubt::UnlikeCounts => why_unlike(self.analysis),
            Doubt::SolvesFewer => format!(
                "it solves fewer puzzles than {name}: {} of its trials, against {}",
                Unit::Share.show(self.leader.totals.success_rate()),
                Unit::Share.show(rival.totals.success_rate())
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
                let more = format!(" or {}", counted(others.len(), "other"));
                let more = only_if(!others.is_empty(), more);
                format!("these trials do not show that it beats {name}{more}")
            }
        };
        Some((doubt, words))
    }

    fn typical(&self) -> String {
        self.cost.amount(self.leader.typical(self.cost).value)
    }

    fn record(&self) -> String {
        let (solved, trials) = (self.leader.totals.solved, self.leader.totals.trials);
        let (solved, trials) = (grouped(solved as f64), counted(trials, "trial"));
        let mut record = format!("solved {solved} of {trials}");
        if self.is_measured() {
            record += &format!(", at a typical {} for each solution", self.typical());
        }
        if let capped @ 1.. = self.leader.side.capped(self.cost) {
            let puzzles = counted(self.analysis.puzzles.len(), "puzzle");
            record += &format!(" ({capped} of {puzzles} met the cap)");
        }
        record
    }

    /// How far behind the runner-up is.
    fn margin(&self) -> Option<String> {
        let (second, Contrast { ratio, .. }) = self.rivals.first()?;
        let show = |value| Unit::Number.show(value);
        let mut margin = match (second.totals.solved, self.cost) {
            (0, _) => "solved nothing".to_owned(),
            (solved, _) if ratio.value.is_nan() => format!("solved {}", grouped(solved as f64)),
            (_, Measure::Seconds) => format!("needs {} times as long", show(ratio.value)),
            _ => format!("needs {} times as many", show(ratio.value)),
        };
        if let Some(ends) = ratio.interval.filter(|_| second.totals.solved > 0) {
            margin += &format!(" (95% interval {}–{})", show(ends.low), show(ends.high));
        }
        Some(format!("the runner-up, {}, {margin}", second.label))
    }

    fn detail(&self) -> String {
        let mut text = match self.margin() {
            Some(margin) => format!("{} {}; {margin}.", self.leader.label, self.record()),
            None => "No other setting has trials here, so nothing is compared.".to_owned(),
        };
        text.extend(self.on_other_cost());
        if self.analysis.is_fair(Measure::Evaluations)
            && let Some(names) = settings_that(self.analysis, |it| it.counted == Counted::Solver)
        {
            text += &format!(
                " The count of {names} is the solver's own word, for which its author vouches."
            );
        }
        let is_stated =
            |it: &Provenance| it.setting.origin == Origin::Answers && it.has(Measure::Seconds);
        if let Some(names) = settings_that(self.analysis, is_stated) {
            text += &format!(
                " The times of {names} are a file's own word, and were not measured here."
            );
        }
        text
    }

    fn on_other_cost(&self) -> Option<String> {
        if !self.analysis.is_fair(self.cost.other()) {
            let reason = why_unlike(self.analysis);
            return Some(format!(" Evaluations get no verdict, since {reason}."));
        }
        let other = Self::on(self.analysis, self.cost.other()).filter(Self::is_measured)?;
        let (name, noun) = (other.leader.label, other.cost.noun());
        let also = only_if(name == self.leader.label, " also");
        let (typical, margin) = (other.typical(), other.margin()?);
        Some(match other.doubt() {
            None => format!(" {name}{also} wins on {noun}, at a typical {typical}; {margin}."),
            Some((_, doubt)) => {
                format!(" {name}{also} leads on {noun}, at a typical {typical}, but {doubt}.")
            }
        })
    }
}

/// The labels of the ranked settings that pass a test, unless there are none.
pub(super) fn settings_that(
    analysis: &Analysis,
    test: impl Fn(&Provenance) -> bool,
) -> Option<String> {
    let passing = (analysis.ranking.iter()).filter(|each| test(&each.provenance));
    listed(passing.map(|each| each.label))
}

/// Why the evaluations of these settings do not compare.
fn why_unlike(analysis: &Analysis) -> String {
    let uncounted = settings_that(analysis, |each| each.counted == Counted::None);
    let untrusted = settings_that(analysis, |each| !each.is_trusted());
    match (uncounted, untrusted) {
        (Some(names), _) => format!("there is no count for {names}"),
        (_, Some(names)) => format!("the count of {names} is the solver's own word"),
        _ => "an evaluation is not the same work for all of these settings".to_owned(),
    }
}
