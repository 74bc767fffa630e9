//! How far a run has got: all that is stored, before it is cut down to what can be compared.

use itertools::Itertools;

use super::table::Level::Page;
use super::table::{Rows, Table};
use super::unit::{Unit, counted, grouped, listed};
use crate::results::{Limits, Measure, Results, Totals};

pub(super) struct Progress {
    /// For each setting.
    totals: Vec<Totals>,
    planned: u64,
}

impl Progress {
    /// Takes stock, and then leaves in `results` only the trials that every setting has matched.
    pub fn keep_common(results: &mut Results) -> Self {
        let limits = Limits::new(results.design().budget, results.trials().iter());
        let totals = (0..results.labels().count()).map(|at| limits.totals(results.trials_of(at)));
        let (totals, planned) = (totals.collect(), results.planned());
        results.keep_common();
        Self { totals, planned }
    }

    pub fn stored(&self) -> Totals {
        self.totals.iter().copied().sum()
    }

    pub fn is_finished(&self) -> bool {
        self.stored().trials >= self.planned
    }

    pub fn warning(&self, results: &Results) -> Option<String> {
        let (used, stored) = (results.trials().len() as f64, self.stored().trials as f64);
        let (held, planned) = (grouped(stored), counted(self.planned, "trial"));
        let mut text = format!("This folder holds {held} of the experiment's {planned}.");
        if used < stored {
            text += &format!(
                " So that the settings are compared on the same puzzles and seeds, the report uses only the {} that all of them have run.",
                grouped(used)
            );
        }
        let absent = (self.totals.iter()).positions(|totals| stored > 0.0 && totals.trials == 0);
        if let Some(labels) = listed(absent.map(|setting| results.label(setting))) {
            text += &format!(" There are none of {labels}.");
        }
        text += match results.manifest().shard {
            Some(_) => " It is one shard: merge them all.",
            None => " If the run has stopped, the same command finishes it.",
        };
        (!self.is_finished()).then_some(text)
    }

    pub fn table(&self, results: &Results) -> Option<Table> {
        let rows = Rows(self.totals.clone());
        let fitness = |it: &Totals| Some(it.mean_fitness()).filter(|mean| mean.is_finite());
        (!self.is_finished()).then(|| Table {
            name: "progress",
            title: "What each setting has done so far".to_owned(),
            note: "These are all the stored trials. The settings may have met different puzzles, so the rows are no ranking.".to_owned(),
            columns: vec![
                Rows::of(results.labels()).text("solver", "Solver", |label| label),
                rows.count("trials", "Trials", |it| it.trials),
                rows.count("planned", "Planned", |_| self.planned / self.totals.len() as u64),
                rows.count("solved", "Solved", |it| it.solved),
                rows.count("errors", "Errors", |it| it.errors).at(Page),
                rows.value("mean_best_fitness", "Mean best fitness", Unit::Number, |it| fitness(it).unwrap_or(f64::NAN)).at(Page),
                rows.value("seconds", "CPU time charged", Unit::Seconds, |it| it.spent(Measure::Seconds)).at(Page),
            ],
        })
    }
}
