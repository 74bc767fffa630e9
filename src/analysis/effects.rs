//! Each setting against the baseline, and each value of a swept parameter against its first.

use itertools::Itertools;

use super::contrast::Contrast;
use super::ranking::Analysis;
use crate::results::Setting;

/// One value of a swept parameter, pooled over the values of the others.
pub(crate) struct Effect<'a> {
    pub sweep: &'a str,
    pub parameter: &'a str,
    pub value: &'a str,
    /// Whether this is the first value, against which the others are set.
    pub is_reference: bool,
    pub contrast: Contrast,
}

/// A swept parameter: each of its values, in the file's order, and the settings that have it.
struct Factor<'a> {
    sweep: &'a str,
    parameter: &'a str,
    levels: Vec<(&'a str, Vec<usize>)>,
}

impl<'a> Analysis<'a> {
    /// Each other setting against the baseline, best first. There are none if it has no trials.
    pub fn against_baseline(&self) -> Vec<(usize, Contrast)> {
        let label = self.results.design().baseline.as_deref();
        let own = label.map_or(Vec::new(), |label| self.settings_named(label));
        let baseline = self.side(&own, &self.puzzles);
        let settings = self.ranking.iter().map(|standing| standing.setting);
        let others: Vec<_> = settings
            .filter(|setting| !baseline.trials.is_empty() && !own.contains(setting))
            .collect();
        let tests = others.len();
        let contrast = |setting| {
            let side = self.side(&[setting], &self.puzzles);
            (
                setting,
                Contrast::new([&side, &baseline], self.cost.into(), tests),
            )
        };
        others.into_iter().map(contrast).collect()
    }

    /// The main effects of each sweep.
    pub fn effects(&self) -> Vec<Effect<'a>> {
        let factors = self.factors();
        let tests = factors.iter().map(|factor| factor.levels.len() - 1).sum();
        let mut effects = Vec::new();
        for factor in factors {
            let reference = self.side(&factor.levels[0].1, &self.puzzles);
            for (place, (value, settings)) in factor.levels.iter().enumerate() {
                let sides = [&self.side(settings, &self.puzzles), &reference];
                effects.push(Effect {
                    sweep: factor.sweep,
                    parameter: factor.parameter,
                    value,
                    is_reference: place == 0,
                    contrast: Contrast::new(sides, self.cost.into(), tests),
                });
            }
        }
        effects
    }

    fn factors(&self) -> Vec<Factor<'a>> {
        let settings: Vec<_> = self.results.design().settings.iter().enumerate().collect();
        let sweeps =
            settings.chunk_by(|(_, a), (_, b)| (&a.group, &a.swept) == (&b.group, &b.swept));
        // With a setting missing, one parameter's effect would pass for another's.
        let has_trials =
            |&(index, _): &(usize, &Setting)| !self.results.trials_of(index).is_empty();
        sweeps
            .filter(|sweep| sweep.iter().all(has_trials))
            .flat_map(factors_of)
            .collect()
    }
}

fn factors_of<'a>(sweep: &[(usize, &'a Setting)]) -> Vec<Factor<'a>> {
    let factor = |parameter: &'a String| {
        let values =
            (sweep.iter()).map(|&(index, setting)| (&*setting.parameters[parameter], index));
        let mut settings = values.clone().into_group_map();
        Factor {
            sweep: &sweep[0].1.group,
            parameter,
            levels: values
                .filter_map(|(value, _)| settings.remove_entry(value))
                .collect(),
        }
    };
    let factors = sweep[0].1.swept.iter().map(factor);
    factors.filter(|factor| factor.levels.len() > 1).collect()
}
