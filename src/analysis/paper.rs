//! `paper = true`: Perez and Marwala's study, applied to whatever settings an experiment has.

use super::ranking::Analysis;
use crate::spec::study::{Place, Study};
use crate::spec::{Setting, Specification};

/// The reproduction labels each setting with the name of its method.
const REPRODUCTION: &str = include_str!("../../experiments/reproduce.toml");

/// The paper's study, in which the first of these settings to have a method stands for it. What
/// is about another method is left out.
pub(crate) fn paper_study<'a>(settings: impl Iterator<Item = &'a Setting> + Clone) -> Study {
    let paper = Specification::from_keys(REPRODUCTION);
    let mut study = paper.expect("every reproduction reads this file").study();
    let relabel = |method: &mut String| {
        let setting = settings.clone().find(|setting| setting.name == *method);
        setting.inspect(|it| method.clone_from(&it.label)).is_some()
    };
    study.published.retain_mut(|row| relabel(&mut row.solver));
    study.claims.retain_mut(|claim| {
        let ordered = claim.order.iter_mut().flat_map(|place| match place {
            Place::One(method) => std::slice::from_mut(method),
            Place::Shared(methods) => methods,
        });
        claim.solver.iter_mut().chain(ordered).all(relabel)
    });
    study
}

impl Analysis<'_> {
    /// The experiment's own study, and with `paper = true` whatever of the paper's it lacks.
    pub fn study(&self) -> Study {
        fn add<T: PartialEq>(own: &mut Vec<T>, mut more: Vec<T>) {
            more.retain(|item| !own.contains(item));
            own.append(&mut more);
        }
        let design = self.results.design();
        let mut study = design.study.clone();
        if design.paper {
            let paper = paper_study(design.settings.iter());
            add(&mut study.notes, paper.notes);
            add(&mut study.published, paper.published);
            add(&mut study.claims, paper.claims);
        }
        study
    }
}
