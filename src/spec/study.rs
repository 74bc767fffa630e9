//! A published study as data: its figures and its claims.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::fault::{Fault, must_be, require};
use crate::search::nearest;

/// More runs than any paper has. Judging a figure takes time in proportion to them.
const MAX_PUBLISHED_TRIALS: u32 = 1_000_000;
/// A paper's 20 of 20 is read as at least this success rate.
const ALWAYS: f64 = 0.9;
/// A paper's 0 of 20 is read as at most this success rate.
const NEVER: f64 = 0.02;

/// What a paper reports, to be set beside an experiment's results.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Study {
    /// What a reader should know of how the paper was followed.
    pub notes: Vec<String>,
    /// The paper's figures.
    pub published: Vec<Published>,
    /// Statements to test.
    pub claims: Vec<Claim>,
}

/// A `[[published]]` table: what somebody reports of one solver on some puzzles.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Published {
    /// Who reports it.
    #[serde(default)]
    pub source: String,
    /// A setting's label, or a sweep's label for all of its settings together.
    pub solver: String,
    /// The puzzle that it is about. With no puzzle and no group, it is about them all.
    pub puzzle: Option<String>,
    /// The group of puzzles that it is about, under the experiment's `group_by`.
    pub group: Option<String>,
    /// The runs behind the figures. One is assumed if it is not given.
    pub trials: Option<u32>,
    /// How many puzzles those runs were spread over, if ours are other puzzles of the same class.
    pub instances: Option<u32>,
    /// How many of the runs found a solution.
    pub solved: Option<u32>,
    /// The same as a share from 0 to 1, for a paper that gives no count.
    pub success_rate: Option<f64>,
    /// The iterations after which the paper stopped a run.
    pub limit_iterations: Option<f64>,
    /// The evaluations after which the paper stopped a run.
    pub limit_evaluations: Option<f64>,
    /// Which runs the means and medians are of.
    #[serde(default)]
    pub failures: Failures,
    /// The mean iterations of a run.
    pub mean_iterations: Option<f64>,
    /// Their standard deviation.
    pub sd_iterations: Option<f64>,
    /// Their median.
    pub median_iterations: Option<f64>,
    /// The fewest iterations in which any run found a solution.
    pub best_iterations: Option<f64>,
    /// The mean evaluations of a run.
    pub mean_evaluations: Option<f64>,
    /// Their standard deviation.
    pub sd_evaluations: Option<f64>,
    /// Their median.
    pub median_evaluations: Option<f64>,
    /// The fewest evaluations in which any run found a solution.
    pub best_evaluations: Option<f64>,
    /// The mean time of a run. Times come from another machine, so they are shown but not judged.
    pub mean_seconds: Option<f64>,
    /// The median time of a run.
    pub median_seconds: Option<f64>,
    /// The time of the fastest run that found a solution.
    pub best_seconds: Option<f64>,
    /// The time of the slowest run that found a solution.
    pub slowest_seconds: Option<f64>,
}

/// What a paper's means and medians do with the runs that failed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Failures {
    /// They are of solved runs only.
    #[default]
    LeftOut,
    /// A failed run counts with what it spent, which is the limit unless it stopped by itself.
    Counted,
}

/// A `[[claim]]` table: either how often one solver succeeds, or an order among several.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Claim {
    /// The claim in words.
    pub statement: String,
    /// Who makes it. Without a source it is the experiment's own.
    #[serde(default)]
    pub source: String,
    /// The puzzle that it is about. With no puzzle and no group, it is about them all.
    pub puzzle: Option<String>,
    /// The group of puzzles that it is about, under the experiment's `group_by`.
    pub group: Option<String>,
    /// The setting or sweep whose success rate is claimed.
    pub solver: Option<String>,
    /// That success rate in a word.
    pub solves: Option<Solves>,
    /// The least success rate that is claimed, from 0 to 1.
    pub at_least: Option<f64>,
    /// The greatest success rate that is claimed, from 0 to 1.
    pub at_most: Option<f64>,
    /// Settings or sweeps, best first.
    #[serde(default)]
    pub order: Vec<Place>,
    /// What the order is in.
    pub by: Option<Merit>,
}

/// A success rate in a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Solves {
    /// At most 2%.
    Never,
    /// Between 2% and 90%.
    Sometimes,
    /// At least 90%.
    Always,
}

/// One place in an order.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "a label, or a list of labels that share a place"
)]
pub enum Place {
    /// A setting or sweep.
    One(String),
    /// Several, among which no order is claimed.
    Shared(Vec<String>),
}

/// What makes one solver better than another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Merit {
    /// A higher success rate.
    Success,
    /// A lower ERT in evaluations.
    Evaluations,
    /// A lower ERT in iterations.
    Iterations,
    /// A lower ERT in CPU time.
    Seconds,
    /// A faster best run, puzzle by puzzle.
    BestSeconds,
}

/// What an experiment has, to which its other keys may refer.
pub(crate) struct Names<'a> {
    /// The labels of its settings and of its sweeps.
    pub solvers: Vec<&'a str>,
    pub puzzles: Vec<&'a str>,
    /// Empty without `group_by`.
    pub groups: Vec<&'a str>,
}

impl Names<'_> {
    fn check_puzzles(&self, puzzle: Option<&str>, group: Option<&str>) -> Result<(), Fault> {
        match (puzzle, group) {
            (None, None) => Ok(()),
            (Some(puzzle), None) => check_name("puzzle", "puzzle", puzzle, &self.puzzles),
            (None, Some(_)) if self.groups.is_empty() => Err(Fault::at(
                "group",
                "the experiment has no groups; set group_by",
            )),
            (None, Some(group)) => check_name("group", "group", group, &self.groups),
            (Some(_), Some(_)) => Err(Fault::at("group", "give a puzzle or a group, not both")),
        }
    }
}

/// Refuses a key that names something which is not among the `known`.
pub(crate) fn check_name(key: &str, noun: &str, name: &str, known: &[&str]) -> Result<(), Fault> {
    if known.contains(&name) {
        return Ok(());
    }
    let advice = format!(
        "the experiment has no {noun} {name:?}; {}",
        nearest(name, known)
    );
    Err(Fault::at(key, advice))
}

fn check_share(key: &str, share: Option<f64>) -> Result<(), Fault> {
    let is_share = share.is_none_or(|share| (0.0..=1.0).contains(&share));
    must_be(is_share, key, "a share from 0 to 1, such as 0.75 for 75%")
}

impl Study {
    /// Finds the first table that makes no sense, or names what the experiment does not have.
    pub(crate) fn check(&self, names: &Names) -> Result<(), Fault> {
        Fault::in_each("published", &self.published, |table| table.check(names))?;
        Fault::in_each("claim", &self.claims, |table| table.check(names)).map(drop)
    }
}

impl Published {
    fn check(&self, names: &Names) -> Result<(), Fault> {
        check_name("solver", "solver", &self.solver, &names.solvers)?;
        names.check_puzzles(self.puzzle.as_deref(), self.group.as_deref())?;
        self.check_counts()?;
        let given = toml::Table::try_from(self).map_err(Fault::new)?;
        let mut has_figure = self.rate().is_some();
        for (key, value) in given.iter().filter(|(_, value)| value.is_float()) {
            let is_sound = matches!(value.as_float(), Some(0.0..f64::INFINITY));
            must_be(is_sound, key, "a number, 0 or more")?;
            match key.split_once('_') {
                Some(("limit", _)) => {}
                Some(("sd", unit)) => {
                    let has_mean = given.contains_key(&format!("mean_{unit}"));
                    require(has_mean, key, format!("{key} needs mean_{unit}"))?;
                }
                _ => has_figure = true,
            }
        }
        require(
            self.limit_iterations.is_none() || self.limit_evaluations.is_none(),
            "limit_evaluations",
            "give the limit in iterations or in evaluations, not both",
        )?;
        let advice = "this table has no figure; give one, such as solved or mean_iterations";
        require(has_figure, "solver", advice)
    }

    fn check_counts(&self) -> Result<(), Fault> {
        let trials = self.runs();
        let range = format!("from 1 to {MAX_PUBLISHED_TRIALS}");
        must_be(
            (1..=MAX_PUBLISHED_TRIALS).contains(&trials),
            "trials",
            range,
        )?;
        check_share("success_rate", self.success_rate)?;
        let key = self.solved.map_or("success_rate", |_| "solved");
        let advice = format!("{key} needs trials, the number of runs that it is out of");
        require(self.rate().is_none() || self.trials.is_some(), key, advice)?;
        let is_one = self.solved.is_none() || self.success_rate.is_none();
        require(is_one, key, "give solved or success_rate, not both")?;
        must_be(self.solved <= Some(trials), "solved", "no more than trials")?;
        let range = "from 1 to trials, which counts the runs on all of them";
        let instances = self.instances.unwrap_or(1);
        must_be((1..=trials).contains(&instances), "instances", range)
    }

    /// The runs behind the figures.
    pub(crate) fn runs(&self) -> u32 {
        self.trials.unwrap_or(1)
    }

    /// The success rate, however it is given.
    pub(crate) fn rate(&self) -> Option<f64> {
        let share = |solved| f64::from(solved) / f64::from(self.runs());
        self.solved.map(share).or(self.success_rate)
    }
}

impl Claim {
    fn check(&self, names: &Names) -> Result<(), Fault> {
        names.check_puzzles(self.puzzle.as_deref(), self.group.as_deref())?;
        let has_bound = self.at_least.is_some() || self.at_most.is_some();
        let Some(solver) = &self.solver else {
            require(
                !self.order.is_empty() && !has_bound && self.solves.is_none(),
                "statement",
                "a claim needs either solver with solves, at_least or at_most, or order with by",
            )?;
            return self.check_order(names);
        };
        check_name("solver", "solver", solver, &names.solvers)?;
        require(
            self.order.is_empty() && self.by.is_none(),
            "solver",
            "a claim is about one solver or about an order, not both",
        )?;
        require(
            self.solves.is_some() != has_bound,
            "solver",
            "say how often it solves, either by solves or by at_least and at_most",
        )?;
        check_share("at_least", self.at_least)?;
        check_share("at_most", self.at_most)?;
        let [least, most] = self.claimed_rates();
        let advice = "trials can never show one exact rate; claim a range, or use solves";
        let key = self.at_least.map_or("at_most", |_| "at_least");
        require(least < most, key, advice)
    }

    fn check_order(&self, names: &Names) -> Result<(), Fault> {
        let solvers = || self.order.iter().flat_map(Place::solvers);
        solvers().try_for_each(|solver| check_name("order", "solver", solver, &names.solvers))?;
        require(
            self.order.len() > 1
                && self.order.iter().all(|place| !place.solvers().is_empty())
                && solvers().all_unique(),
            "order",
            "an order needs two or more places, none empty, and no solver twice",
        )?;
        require(
            self.by.is_some(),
            "order",
            "say what the order is in: by = \"success\", \"evaluations\", \"iterations\", \"seconds\" or \"best-seconds\"",
        )
    }

    /// The least and the greatest success rate under which the claim is true.
    pub(crate) fn claimed_rates(&self) -> [f64; 2] {
        match self.solves {
            Some(Solves::Never) => [0.0, NEVER],
            Some(Solves::Sometimes) => [NEVER, ALWAYS],
            Some(Solves::Always) => [ALWAYS, 1.0],
            None => [self.at_least.unwrap_or(0.0), self.at_most.unwrap_or(1.0)],
        }
    }
}

impl Place {
    /// The labels in this place.
    pub fn solvers(&self) -> &[String] {
        match self {
            Self::One(solver) => std::slice::from_ref(solver),
            Self::Shared(solvers) => solvers,
        }
    }
}
