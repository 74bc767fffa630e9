//! Each setting against the baseline, and each value of a swept parameter against its first.

use itertools::Itertools;

use super::contrast::Contrast;
use super::groups::settings_named;
use super::ranking::{Analysis, Standing};
use crate::results::Setting;

/// The settings of one `[[solver]]` table that has several.
pub(crate) struct Sweep<'a> {
    /// The label that they share.
    pub label: &'a str,
    pub parameters: &'a [String],
    /// With their places in the design.
    pub settings: Vec<(usize, &'a Setting)>,
}

impl<'a> Sweep<'a> {
    /// Each value of a parameter, in the file's order, and the settings that have it.
    pub fn levels(&self, parameter: &str) -> Vec<(&'a str, Vec<usize>)> {
        let values = (self.settings.iter()).map(|&(at, it)| (&*it.parameters[parameter], at));
        let mut settings = values.clone().into_group_map();
        Vec::from_iter(values.filter_map(|(value, _)| settings.remove_entry(value)))
    }
}

/// One value of a swept parameter, pooled over the values of the others.
pub(crate) struct Effect<'a> {
    pub sweep: &'a str,
    pub parameter: &'a str,
    pub value: &'a str,
    /// Whether this is the first value, against which the others are set.
    pub is_reference: bool,
    pub contrast: Contrast,
}

impl<'a> Analysis<'a> {
    pub fn sweeps(&self) -> Vec<Sweep<'a>> {
        let settings = Vec::from_iter(self.results.design().settings.iter().enumerate());
        let tables = settings.chunk_by(|(_, a), (_, b)| a.group == b.group && a.swept == b.swept);
        let sweep = |settings: &[(usize, &'a Setting)]| Sweep {
            label: &settings[0].1.group,
            parameters: &settings[0].1.swept,
            settings: settings.to_vec(),
        };
        tables.filter(|table| table.len() > 1).map(sweep).collect()
    }

    /// Each other setting against the baseline, best first. There are none if it has no trials.
    pub fn against(&self, baseline: &str) -> Vec<(&Standing<'a>, Contrast)> {
        let own = settings_named(self.results, baseline);
        let baseline = self.side(&own, &self.puzzles);
        let is_rival = |it: &&Standing| !baseline.trials.is_empty() && !own.contains(&it.setting);
        let rivals = self.ranking.iter().filter(is_rival);
        let tests = rivals.clone().count();
        Vec::from_iter(
            rivals.map(|it| (it, Contrast::new([&it.side, &baseline], self.cost, tests))),
        )
    }

    /// The main effects of each sweep.
    pub fn effects(&self) -> Vec<Effect<'a>> {
        let (mut sweeps, mut factors, mut effects) = (self.sweeps(), Vec::new(), Vec::new());
        // With a setting missing, one parameter's effect would pass for another's.
        let has_trials = |&(at, _): &(usize, _)| !self.results.trials_of(at).is_empty();
        sweeps.retain(|sweep| sweep.settings.iter().all(has_trials));
        for sweep in sweeps {
            factors
                .extend((sweep.parameters.iter()).map(|key| (sweep.label, key, sweep.levels(key))));
        }
        factors.retain(|(.., levels)| levels.len() > 1);
        let tests = factors.iter().map(|(.., levels)| levels.len() - 1).sum();
        for (sweep, parameter, levels) in factors {
            let reference = self.side(&levels[0].1, &self.puzzles);
            for (place, (value, settings)) in levels.iter().enumerate() {
                let sides = [&self.side(settings, &self.puzzles), &reference];
                effects.push(Effect {
                    sweep,
                    parameter,
                    value,
                    is_reference: place == 0,
                    contrast: Contrast::new(sides, self.cost, tests),
                });
            }
        }
        effects
    }
}
