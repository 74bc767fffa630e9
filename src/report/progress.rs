//! How far a run has got: all that is stored, before it is cut down to what can be compared.

use itertools::Itertools;

use super::answer::listed;
use super::table::{Cell, Column, Table};
use super::unit::{Unit, counted};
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
        let settings = 0..results.design().settings.len();
        let totals = settings
            .map(|setting| limits.totals(results.trials_of(setting)))
            .collect();
        results.keep_common();
        Self {
            totals,
            planned: results.planned(),
        }
    }

    pub fn stored(&self) -> Totals {
        self.totals.iter().copied().sum()
    }

    pub fn is_finished(&self) -> bool {
        self.stored().trials >= self.planned
    }

    pub fn warning(&self, results: &Results) -> Option<String> {
        let (used, stored) = (results.trials().len() as u64, self.stored().trials);
        let count = |trials: u64| Unit::Count.show(trials as f64);
        let mut sentences = vec![format!(
            "This folder holds {} of the experiment's {}.",
            count(stored),
            counted(self.planned, "trial")
        )];
        if used < stored {
            sentences.push(format!(
                "So that the settings are compared on the same puzzles and seeds, the report uses only the {} that all of them have run.", count(used)
            ));
        }
        let absent = self
            .totals
            .iter()
            .positions(|totals| stored > 0 && totals.trials == 0);
        let absent = absent.map(|setting| results.label(setting)).collect_vec();
        if !absent.is_empty() {
            sentences.push(format!("There are none of {}.", listed(&absent)));
        }
        sentences.push(match results.manifest().shard {
            Some(_) => "It is one shard: merge them all.".to_owned(),
            None => "If the run has stopped, the same command finishes it.".to_owned(),
        });
        (!self.is_finished()).then(|| sentences.join(" "))
    }

    pub fn table(&self, results: &Results) -> Option<Table> {
        let row = |(label, totals): (&str, &Totals)| {
            let fitness = Some(totals.mean_fitness()).filter(|fitness| fitness.is_finite());
            vec![
                label.into(),
                totals.trials.into(),
                (self.planned / self.totals.len() as u64).into(),
                totals.solved.into(),
                totals.errors.into(),
                Cell::Value(fitness),
                totals.spent(Measure::Seconds).into(),
            ]
        };
        (!self.is_finished()).then(|| Table {
            name: "progress",
            title: "What each setting has done so far".to_owned(),
            note: "These are all the stored trials. The settings may have met different puzzles, so the rows are no ranking.".to_owned(),
            columns: vec![
                Column::text("solver", "Solver"),
                Column::value("trials", "Trials", Unit::Count),
                Column::value("planned", "Planned", Unit::Count),
                Column::value("solved", "Solved", Unit::Count),
                Column::value("errors", "Errors", Unit::Count).detail(),
                Column::value("mean_best_fitness", "Mean best fitness", Unit::Number).detail(),
                Column::value("seconds", "CPU time charged", Unit::Seconds).detail(),
            ],
            rows: results.labels().zip(&self.totals).map(row).collect(),
        })
    }
}
