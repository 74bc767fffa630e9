//! A study's claims and published figures, with our verdicts.

use itertools::Itertools;

use super::answer::{Finding, listed};
use super::table::{Cell, Column, Table, Tone};
use super::unit::{Unit, counted};
use crate::analysis::{
    Analysis, COST_MARGIN, Evidence, Judgement, Measure, Objection, RATE_MARGIN, Replication,
    Statistic, Verdict,
};
use crate::spec::study::{Claim, Merit, Study};

/// Whose a claim is if it names no source.
const OWN: &str = "this experiment";
/// The differing figures that the summary spells out.
const MAX_NAMED: usize = 3;

/// A study, and what the trials say of each part of it.
pub(super) struct Assessment<'a> {
    judgements: Vec<Judgement<'a>>,
    replications: Vec<Replication<'a>>,
}

impl<'a> Assessment<'a> {
    pub fn new(analysis: &Analysis<'a>, study: &'a Study) -> Self {
        Self {
            judgements: study
                .claims
                .iter()
                .map(|claim| analysis.judge(claim))
                .collect(),
            replications: analysis.replications(&study.published),
        }
    }

    fn sources_of_claims(&self) -> Vec<&str> {
        self.judgements
            .iter()
            .map(|each| source(each.claim))
            .unique()
            .collect()
    }

    fn sources_of_figures(&self) -> Vec<&str> {
        self.replications
            .iter()
            .map(|each| &*each.row.source)
            .unique()
            .collect()
    }

    /// `None` if there is nothing to judge.
    pub fn finding(&self) -> Option<Finding> {
        let sources = self.sources_of_claims();
        let claims = sources.iter().map(|&whose| {
            let own = self
                .judgements
                .iter()
                .filter(|each| source(each.claim) == whose);
            let words = [["holds", "hold"], ["does not hold", "do not hold"]];
            format!(
                "Claims of {whose}: {}.",
                tally(own.map(|each| each.verdict), words)
            )
        });
        let figures = self
            .tally_of_figures()
            .map(|tally| format!("Published figures: {tally}."));
        let mut sentences = claims.chain(figures).chain(self.differences());
        Some(Finding {
            headline: sentences.next()?,
            detail: sentences.collect::<Vec<_>>().join(" "),
        })
    }

    /// Times are left out, since they are never judged.
    fn tally_of_figures(&self) -> Option<String> {
        let judged = self.replications.iter();
        let judged = judged.filter(|each| each.statistic.measure() != Some(Measure::Seconds));
        let words = [["agrees", "agree"], ["differs", "differ"]];
        Some(tally(judged.map(|each| each.verdict), words)).filter(|tally| !tally.is_empty())
    }

    fn differences(&self) -> Option<String> {
        let differing = self
            .replications
            .iter()
            .filter(|each| each.verdict == Verdict::Refuted);
        let describe = |each: &Replication| {
            let show = |value| unit(each.statistic).show(value);
            let place = each.row.puzzle.as_ref().or(each.row.group.as_ref());
            format!(
                "For {}{}, our {} of {} differs from the published {}.",
                each.row.solver,
                place
                    .map(|place| format!(" on {place}"))
                    .unwrap_or_default(),
                each.statistic.key().replace('_', " "),
                show(each.ours.unwrap_or(f64::NAN)),
                show(each.published),
            )
        };
        let mut sentences: Vec<_> = differing.map(describe).collect();
        if sentences.len() > MAX_NAMED {
            let others = counted(sentences.split_off(MAX_NAMED).len(), "more difference");
            sentences.push(format!("published.csv has {others}."));
        }
        Some(sentences.join(" ")).filter(|text| !text.is_empty())
    }

    pub fn claims(&self) -> Option<Table> {
        let row = |each: &Judgement| {
            vec![
                each.claim.statement.as_str().into(),
                each.verdict.badge(each.verdict.on_claim()),
                Cell::Text(criterion(each.claim)),
                Cell::Text(found(&each.evidence)),
                Cell::Text(format!(
                    "{}; {}",
                    found(&each.evidence),
                    grounds(&each.evidence)
                )),
                source(each.claim).into(),
            ]
        };
        let whose = Column::text("source", "Whose claim");
        let (title, whose) = match self.sources_of_claims()[..] {
            [only] => (format!("The claims of {only}"), whose.csv_only()),
            _ => ("The claims".to_owned(), whose.detail()),
        };
        let note = "A claim about success holds if the whole 95% interval of our rate bears it out, and an order holds if each solver is shown to beat \
                    every later one. A claim does not hold if its opposite is shown in the same way. Otherwise it is undecided, and more trials may settle it.";
        (!self.judgements.is_empty()).then(|| Table {
            name: "claims",
            title,
            note: note.to_owned(),
            columns: vec![
                Column::text("claim", "Claim"),
                Column::text("verdict", "Verdict"),
                Column::text("criterion", "Test").detail(),
                Column::text("evidence", "Found").csv_only(),
                Column::text("grounds", "Found"),
                whose,
            ],
            rows: self.judgements.iter().map(row).collect(),
        })
    }

    pub fn published(&self) -> Option<Table> {
        let row = |each: &Replication| {
            let number = |value| Cell::In(unit(each.statistic), Box::new(Cell::Value(value)));
            let puzzles = each.row.puzzle.as_ref().or(each.row.group.as_ref());
            vec![
                each.row.source.as_str().into(),
                each.row.solver.as_str().into(),
                puzzles.map_or("all", String::as_str).into(),
                Cell::Text(each.statistic.key()),
                number(Some(each.published)),
                number(each.ours),
                number(each.expected.map(|range| range.low)),
                number(each.expected.map(|range| range.high)),
                each.verdict.badge(each.verdict.on_figure()),
            ]
        };

        let source = Column::text("source", "Source");
        let (title, source) = match self.sources_of_figures()[..] {
            [""] => (
                "Published figures beside ours".to_owned(),
                source.csv_only(),
            ),
            [only] => (
                format!("The figures of {only} beside ours"),
                source.csv_only(),
            ),
            _ => ("Published figures beside ours".to_owned(), source.detail()),
        };
        let value = |key, heading| Column::value(key, heading, Unit::Number);
        let has_parts = (self.replications.iter())
            .any(|each| each.row.puzzle.is_some() || each.row.group.is_some());
        let puzzles = Column::text("puzzle", "Puzzles");
        (!self.replications.is_empty()).then(|| Table {
            name: "published",
            title,
            note: format!(
                "Had the paper run our solver, its figure would fall in the expected range 19 times in 20, given the sizes of both samples. A figure outside \
                 it differs. One inside it agrees if the trials also rule out a gap of {} points in a success rate, or a factor of {COST_MARGIN} in a cost. \
                 Our best or slowest is the typical one of as many runs as the paper made. Times come from another machine, and are not judged.",
                100.0 * RATE_MARGIN
            ),
            columns: vec![
                source,
                Column::text("solver", "Solver"),
                if has_parts { puzzles } else { puzzles.csv_only() },
                Column::text("statistic", "Statistic"),
                value("published", "Published"),
                value("ours", "Ours"),
                value("low", "Expected from").detail(),
                value("high", "Expected to").detail(),
                Column::text("verdict", "Verdict"),
            ],
            rows: self.replications.iter().map(row).collect(),
        })
    }

    /// Its rows of a table of several studies: each claim, and then all the figures together.
    pub fn overview_rows(&self, title: &str) -> Vec<Vec<Cell>> {
        let claims = self.judgements.iter().map(|each| {
            let (claim, found) = (each.claim, found(&each.evidence));
            [
                title,
                &claim.statement,
                source(claim),
                each.verdict.on_claim(),
                &found,
            ]
            .map(Cell::from)
        });
        let figures = self.tally_of_figures().map(|tally| {
            let differences = self.differences().unwrap_or_default();

            [
                title,
                "The published figures",
                &listed(&self.sources_of_figures()),
                &tally,
                &differences,
            ]
            .map(Cell::from)
        });
        claims.chain(figures).map(Vec::from).collect()
    }
}

/// Such as "2 hold and 1 is undecided". `words` are for one and for several, confirmed and refuted.
fn tally(
    verdicts: impl Iterator<Item = Verdict> + Clone,
    [confirmed, refuted]: [[&str; 2]; 2],
) -> String {
    let words = [confirmed, refuted, ["is undecided", "are undecided"]];
    let part = |(verdict, [one, several]): (Verdict, [&str; 2])| match verdicts
        .clone()
        .filter(|&other| other == verdict)
        .count()
    {
        0 => None,
        1 => Some(format!("1 {one}")),
        count => Some(format!("{count} {several}")),
    };
    listed(
        &[Verdict::Confirmed, Verdict::Refuted, Verdict::Undecided]
            .into_iter()
            .zip(words)
            .filter_map(part)
            .collect::<Vec<_>>(),
    )
}

fn source(claim: &Claim) -> &str {
    if claim.source.is_empty() {
        OWN
    } else {
        &claim.source
    }
}

fn unit(statistic: Statistic) -> Unit {
    statistic.measure().map_or(Unit::Share, Measure::unit)
}

impl Verdict {
    pub(super) fn on_claim(self) -> &'static str {
        match self {
            Self::Confirmed => "holds",
            Self::Refuted => "does not hold",
            Self::Undecided => "undecided",
        }
    }

    fn on_figure(self) -> &'static str {
        match self {
            Self::Confirmed => "agrees",
            Self::Refuted => "differs",
            Self::Undecided => "undecided",
        }
    }

    fn badge(self, words: &str) -> Cell {
        let tone = match self {
            Self::Confirmed => Tone::Good,
            Self::Refuted => Tone::Bad,
            Self::Undecided => Tone::Neutral,
        };
        Cell::Badge(tone, words.to_owned())
    }
}

impl Measure {
    pub(super) fn unit(self) -> Unit {
        match self {
            Self::Seconds => Unit::Seconds,
            Self::Evaluations | Self::Iterations => Unit::Number,
        }
    }
}

impl Merit {
    fn noun_and_unit(self) -> (&'static str, Unit) {
        match self {
            Self::Success => ("success", Unit::Share),
            Self::Evaluations => ("typical ERT in evaluations", Unit::Number),
            Self::Iterations => ("typical ERT in iterations", Unit::Number),
            Self::Seconds => ("typical ERT in CPU time", Unit::Seconds),
            Self::BestSeconds => ("the best run's mean place in time", Unit::Number),
        }
    }
}

fn criterion(claim: &Claim) -> String {
    let percent = |share| Unit::Share.show(share);
    let test = match (&claim.solver, claim.claimed_rates()) {
        (Some(solver), [least, 1.0]) => format!("{solver} solves at least {}", percent(least)),
        (Some(solver), [0.0, most]) => format!("{solver} solves at most {}", percent(most)),
        (Some(solver), [least, most]) => {
            format!("{solver} solves {} to {}", percent(least), percent(most))
        }
        (None, _) => {
            let places: Vec<_> = claim
                .order
                .iter()
                .map(|place| listed(place.solvers()))
                .collect();
            let (noun, _) = claim.by.unwrap_or(Merit::Success).noun_and_unit();
            format!("by {noun}: {}", places.join(", then "))
        }
    };
    match claim.puzzle.as_ref().or(claim.group.as_ref()) {
        Some(puzzles) => format!("{test}, on {puzzles}"),
        None => test,
    }
}

fn found(evidence: &Evidence) -> String {
    match evidence {
        Evidence::Solved { totals, .. } => format!("{} of {}", totals.solved, totals.trials),
        Evidence::Flawed(_) => "nothing".to_owned(),
        Evidence::Order { by, figures, .. } => {
            let (_, unit) = by.noun_and_unit();
            let show = |&(solver, figure): &(&str, f64)| format!("{solver} {}", unit.show(figure));
            figures.iter().map(show).collect::<Vec<_>>().join(", ")
        }
    }
}

fn grounds(evidence: &Evidence) -> String {
    match *evidence {
        Evidence::Solved { interval: None, .. } => "no trials".to_owned(),
        Evidence::Solved {
            interval: Some(rate),
            ..
        } => {
            let [low, high] = [rate.low, rate.high].map(|end| Unit::Share.show(end));
            format!("interval {low}–{high}")
        }
        Evidence::Flawed(solver) => {
            format!("the trials of {solver} do not follow from their seeds")
        }
        Evidence::Order { objection, .. } => match objection {
            None => "each gap is significant".to_owned(),
            Some(Objection::Reversed([better, worse])) => format!("{worse} beats {better}"),
            Some(Objection::Unproved([better, worse], doubt)) => {
                let reason = doubt.reason().map(|reason| format!(", since {reason}"));
                format!(
                    "{better} is not shown to beat {worse}{}",
                    reason.unwrap_or_default()
                )
            }
        },
    }
}
