//! `paper = true`: Perez and Marwala's study, applied to whatever settings an experiment has.

use super::interval::{quantile, sorted};
use super::ranking::Analysis;
use super::summary::Measure;
use crate::experiment::Specification;
use crate::results::study::{Claim, Place, Published, Study};
use crate::results::{Setting, TrialRecord};

/// The reproduction labels each setting with the name of its method.
const REPRODUCTION: &str = include_str!("../../experiments/reproduce.toml");

/// One way of filling in what the paper leaves open: the first of these settings stands for its
/// method, and so does the first of each other method.
pub(crate) struct Interpretation<'a> {
    settings: Vec<&'a Setting>,
}

impl<'a> Interpretation<'a> {
    pub fn setting_for(&self, method: &str) -> Option<&'a Setting> {
        self.settings
            .iter()
            .copied()
            .find(|setting| setting.name == method)
    }

    /// This with another setting for one method.
    pub fn with(&self, setting: &'a Setting) -> Self {
        Self {
            settings: [&[setting], &self.settings[..]].concat(),
        }
    }

    /// The paper's study in terms of these settings, without what they cannot test.
    pub fn study(&self) -> Study {
        let paper = Specification::from_keys(REPRODUCTION);
        let paper = paper.expect("every reproduction reads this file").study();
        let label = |method: &String| Some(self.setting_for(method)?.label.clone());
        let published = paper.published.into_iter().filter_map(|row| {
            let solver = label(&row.solver)?;
            Some(Published { solver, ..row })
        });
        let place = |place: &Place| match place {
            Place::One(method) => label(method).map(Place::One),
            Place::Shared(methods) => methods
                .iter()
                .map(label)
                .collect::<Option<_>>()
                .map(Place::Shared),
        };
        let claims = paper.claims.into_iter().filter_map(|claim| {
            let solver = match &claim.solver {
                Some(method) => Some(label(method)?),
                None => None,
            };
            let order = claim.order.iter().map(place).collect::<Option<_>>()?;
            Some(Claim {
                solver,
                order,
                ..claim
            })
        });
        Study {
            notes: paper.notes,
            published: published.collect(),
            claims: claims.collect(),
        }
    }
}

impl<'a> Analysis<'a> {
    /// The first setting of each method in the experiment, if it asks for the paper.
    pub fn interpretation(&self) -> Option<Interpretation<'a>> {
        let design = self.results.design();
        design.paper.then(|| Interpretation {
            settings: design.settings.iter().collect(),
        })
    }

    /// The experiment's own study, and with `paper = true` whatever of the paper's it lacks.
    pub fn study(&self) -> Study {
        fn add<T: PartialEq>(own: &mut Vec<T>, mut more: Vec<T>) {
            more.retain(|item| !own.contains(item));
            own.append(&mut more);
        }
        let mut study = self.results.design().study.clone();
        if let Some(paper) = self.interpretation().map(|first| first.study()) {
            add(&mut study.notes, paper.notes);
            add(&mut study.published, paper.published);
            add(&mut study.claims, paper.claims);
        }
        study
    }
}

/// The paper has one puzzle and gives its best run, so ours is each puzzle's best trial, and the
/// median of those. `None` if nothing was solved.
pub(crate) fn best_run(trials: &[TrialRecord], measure: Measure) -> Option<f64> {
    let best = |trials: &[TrialRecord]| {
        let solved = trials.iter().filter(|trial| trial.solved());
        solved.map(|trial| measure.of(trial)).reduce(f64::min)
    };
    let bests = sorted(
        trials
            .chunk_by(|a, b| a.puzzle() == b.puzzle())
            .filter_map(best),
    );
    (!bests.is_empty()).then(|| quantile(&bests, 0.5))
}
