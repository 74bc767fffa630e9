//! The figures and claims of Perez and Marwala (arXiv:0805.0697), and whether the data bear them out.

use super::{Analysis, Standing, Totals, quantile, sorted};
use crate::results::{Cost, TrialRecord};

/// The paper's 20 of 20 is read as at least this rate, and its 0 of 20 as at most that one.
const RELIABLY: f64 = 0.9;
const NEVER: f64 = 0.02;

/// A row of the paper's table.
pub(crate) struct Reported {
    pub solver: &'static str,
    pub solved_of_20: u32,
    /// Of its best run or, for QSA, of the one run that it describes.
    pub seconds: Option<f64>,
    pub iterations: Option<f64>,
    pub slowest_seconds: Option<f64>,
}

const fn never(solver: &'static str) -> Reported {
    Reported {
        solver,
        solved_of_20: 0,
        seconds: None,
        iterations: None,
        slowest_seconds: None,
    }
}

pub(crate) const PAPER: [Reported; 5] = [
    Reported {
        solver: "cga",
        solved_of_20: 20,
        seconds: Some(28.0),
        iterations: Some(208.0),
        slowest_seconds: Some(600.0),
    },
    never("cga-vector"),
    never("rpso-vector"),
    Reported {
        solver: "qsa",
        solved_of_20: 15,
        seconds: Some(65.0),
        iterations: Some(42_700.0),
        slowest_seconds: None,
    },
    Reported {
        solver: "hgasa",
        solved_of_20: 20,
        seconds: Some(1.447),
        iterations: Some(435.0),
        slowest_seconds: Some(180.0),
    },
];

/// One measure of a setting's solved trials, in the terms that the paper reports.
#[derive(Clone, Copy)]
pub(crate) struct Runs {
    /// The paper has one puzzle, so this is each puzzle's best trial, and the median of those.
    pub best: f64,
    pub median: f64,
}

impl Runs {
    /// `None` if nothing was solved. The trials are in order of puzzle.
    pub fn of(trials: &[TrialRecord], measure: fn(&TrialRecord) -> f64) -> Option<Self> {
        let solved = |trials: &[TrialRecord]| {
            sorted(trials.iter().filter(|trial| trial.solved()).map(measure))
        };
        let bests = sorted(
            trials
                .chunk_by(|a, b| a.puzzle() == b.puzzle())
                .filter_map(|trials| solved(trials).first().copied()),
        );
        (!bests.is_empty()).then(|| Self {
            best: quantile(&bests, 0.5),
            median: quantile(&solved(trials), 0.5),
        })
    }
}

/// What the data say about a claim.
pub(crate) enum Finding {
    Solved(Totals),
    /// A figure for each of some methods, least first.
    Order {
        measure: &'static str,
        cost: Cost,
        figures: Vec<(&'static str, f64)>,
    },
}

pub(crate) struct Claim {
    pub statement: &'static str,
    /// What it takes for the claim to hold.
    pub criterion: String,
    pub finding: Finding,
    pub holds: bool,
}

/// One setting for each of the paper's methods: a way of filling in what the paper leaves open.
#[derive(Clone)]
pub(crate) struct Reading<'a> {
    analysis: &'a Analysis<'a>,
    standings: Vec<&'a Standing>,
}

impl<'a> Reading<'a> {
    /// The first setting of each method in the experiment.
    pub fn first(analysis: &'a Analysis<'a>) -> Self {
        Self {
            analysis,
            standings: analysis.in_file_order(),
        }
    }

    /// For each other setting of one of the paper's methods, this reading with that in its place.
    pub fn alternatives(&self) -> impl Iterator<Item = (&'a Standing, Self)> {
        self.standings.iter().filter_map(|&other| {
            let method = self.method(other);
            let is_alternative = PAPER.iter().any(|row| row.solver == method)
                && self.of(method)?.setting != other.setting;
            is_alternative.then(|| {
                (
                    other,
                    Self {
                        standings: [&[other], &self.standings[..]].concat(),
                        ..*self
                    },
                )
            })
        })
    }

    fn method(&self, standing: &Standing) -> &'a str {
        &self.analysis.results.design().settings[standing.setting].name
    }

    pub fn of(&self, method: &str) -> Option<&'a Standing> {
        self.standings
            .iter()
            .copied()
            .find(|standing| self.method(standing) == method)
    }

    /// The claims about those methods that have trials.
    pub fn claims(&self) -> Vec<Claim> {
        let (high, low) = (100.0 * RELIABLY, 100.0 * NEVER);
        let reliably = (
            format!("at least {high}% solved"),
            (|rate| rate >= RELIABLY) as fn(f64) -> bool,
        );
        let never = (
            format!("at most {low}% solved"),
            (|rate| rate <= NEVER) as _,
        );
        let sometimes = (
            format!("between {low}% and {high}% solved"),
            (|rate| NEVER < rate && rate < RELIABLY) as _,
        );
        let claims = [
            self.rate("CGA solves on the box form", "cga", &reliably),
            self.rate("HGASA solves", "hgasa", &reliably),
            self.rate("CGA never solves on the vector form", "cga-vector", &never),
            self.rate("RPSO never solves", "rpso-vector", &never),
            self.rate("QSA solves only sometimes", "qsa", &sometimes),
            self.fastest("HGASA needs the fewest evaluations", Cost::Evaluations),
            self.fastest("HGASA is the fastest", Cost::Seconds),
            self.order_of_times(),
        ];
        claims.into_iter().flatten().collect()
    }

    fn rate(
        &self,
        statement: &'static str,
        method: &str,
        (criterion, test): &(String, fn(f64) -> bool),
    ) -> Option<Claim> {
        let totals = self.of(method)?.overall.totals;
        Some(Claim {
            statement,
            criterion: criterion.clone(),
            finding: Finding::Solved(totals),
            holds: test(totals.success_rate()),
        })
    }

    fn fastest(&self, statement: &'static str, cost: Cost) -> Option<Claim> {
        let figures = self.ordered(&PAPER.map(|row| row.solver), |standing| {
            standing.overall.totals.ert(cost)
        })?;
        let holds = figures[0].0 == "hgasa" && figures[0].1 < figures[1].1;
        Some(Claim {
            statement,
            criterion: "lowest ERT of the paper's methods".to_owned(),
            finding: Finding::Order {
                measure: "ERT",
                cost,
                figures,
            },
            holds,
        })
    }

    fn order_of_times(&self) -> Option<Claim> {
        const ORDER: [&str; 3] = ["hgasa", "cga", "qsa"];
        let best_time = |standing: &Standing| {
            let runs = Runs::of(self.analysis.results.trials_of(standing.setting), |trial| {
                trial.cpu_seconds
            });
            runs.map_or(f64::INFINITY, |runs| runs.best)
        };
        let figures = self.ordered(&ORDER, best_time)?;
        Some(Claim {
            statement: "Times run HGASA < CGA < QSA",
            criterion: "that order of best runs".to_owned(),
            holds: figures.iter().map(|&(method, _)| method).eq(ORDER) && figures[2].1.is_finite(),
            finding: Finding::Order {
                measure: "best run",
                cost: Cost::Seconds,
                figures,
            },
        })
    }

    fn ordered(
        &self,
        methods: &[&'static str],
        figure: impl Fn(&Standing) -> f64,
    ) -> Option<Vec<(&'static str, f64)>> {
        let mut figures = methods
            .iter()
            .map(|&method| Some((method, figure(self.of(method)?))))
            .collect::<Option<Vec<_>>>()?;
        figures.sort_by(|(_, a), (_, b)| a.total_cmp(b));
        Some(figures)
    }
}
