//! The colour and marker of each setting. They follow from names, and never from results.
//!
//! A solver has one style in every experiment. If an experiment has several settings of it, the
//! plain one gets that style, and the others get whichever colours are least used.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use sha2::{Digest, Sha256};

use crate::report::draw::{COLOURS, Dash, MARKERS, Style};
use crate::results::Setting;

/// The solvers of each colour, dealt so that those usually compared differ in colour. Each has
/// another marker and dash. Published figures depend on this: only add to it.
const BUILT_IN: [&[&str]; COLOURS] = [
    &["sa", "ilp"],
    &["hgasa", "harmony", "ensemble"],
    &["qsa", "backtrack", "auto"],
    &["cga", "aco"],
    &["rpso", "exact"],
    &["sqa", "abc"],
    &["cga-vector", "ga"],
    &["rpso-vector", "sat", "swap-tabu"],
    &["tabu", "eda"],
    &["bp", "repair"],
];
const DASHES: [Dash; 3] = [Dash::Solid, Dash::Short, Dash::Dotted];

fn style_of(name: &str) -> Style {
    let style = |colour, marker, dash| Style {
        colour: colour % COLOURS,
        marker: marker % MARKERS,
        dash,
    };
    let place = |colour: usize| BUILT_IN[colour].iter().position(|&other| other == name);
    match (0..COLOURS).find_map(|colour| Some((colour, place(colour)?))) {
        Some((colour, place)) => style(colour, colour + 3 * place, DASHES[place]),
        // The long dashes keep it apart from every built-in solver.
        None => {
            let hash = Sha256::digest(name);
            style(hash[0].into(), hash[1].into(), Dash::Long)
        }
    }
}

/// The style of each label, and of each label that a sweep's settings share.
pub(super) fn styles(settings: &[Setting]) -> HashMap<String, Style> {
    let groups = settings.iter().map(|it| (&*it.name, &*it.group));
    let groups = groups.sorted().dedup().collect_vec();
    let is_plain = |&&(solver, group): &&(&str, &str)| {
        group == solver || groups.iter().filter(|(other, _)| *other == solver).count() == 1
    };
    let (plain, others): (Vec<_>, Vec<_>) = groups.iter().partition(is_plain);

    let (mut taken, mut styles) = (Taken::default(), HashMap::new());
    for (solver, group) in plain {
        styles.insert(group.to_owned(), taken.take(style_of(solver)));
    }
    for (solver, group) in others {
        let mut wanted = style_of(group);
        (wanted.colour, wanted.dash) = (taken.rare_colour(wanted), style_of(solver).dash);
        styles.insert(group.to_owned(), taken.take(wanted));
    }
    // A sweep's first setting stands for its group, unless an unswept one does.
    let (unswept, swept): (Vec<_>, Vec<_>) = settings.iter().partition(|it| it.label == it.group);
    let mut represented: HashSet<_> = unswept.iter().map(|setting| &setting.group).collect();
    for setting in swept {
        let mut style = styles[&setting.group];
        if !represented.insert(&setting.group) {
            let colour = taken.rare_colour(style);
            style.marker = (style.marker + COLOURS + colour - style.colour) % MARKERS;
            style = taken.take(Style { colour, ..style });
        }
        styles.insert(setting.label.clone(), style);
    }
    styles
}

/// For each colour, how often each marker has been given out.
#[derive(Default)]
struct Taken([[usize; MARKERS]; COLOURS]);

impl Taken {
    /// This style or, if its colour and marker are taken, one with the next marker that is not.
    fn take(&mut self, wanted: Style) -> Style {
        let uses = &mut self.0[wanted.colour];
        let marker = rarest(wanted.marker, MARKERS, |marker| uses[marker]);
        uses[marker] += 1;
        Style { marker, ..wanted }
    }

    fn rare_colour(&self, style: Style) -> usize {
        rarest(style.colour, COLOURS, |colour| self.0[colour].iter().sum())
    }
}

/// The least used of `count` things, trying them in a ring from `first`.
fn rarest(first: usize, count: usize, uses: impl Fn(usize) -> usize) -> usize {
    let ring = (first..count).chain(0..first);
    ring.min_by_key(|&thing| uses(thing)).unwrap_or(first)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::harness::Registry;

    #[test]
    fn every_built_in_solver_has_a_style_of_its_own() {
        let registry = Registry::standard();
        let mut styles = registry
            .methods()
            .iter()
            .map(|method| style_of(method.name()));
        assert!(styles.clone().all(|style| style.dash != Dash::Long));
        assert!(styles.all_unique());
    }
}
