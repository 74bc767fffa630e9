//! Some trials against others: each setting against the baseline, and each value of a swept
//! parameter against its first.

use super::interval::Interval;
use super::ranking::Analysis;
use super::ratio::{Attempt, ErtRatio};
use super::summary::Totals;
use crate::results::{Setting, TrialRecord};

/// Some trials, set against those of a reference.
pub(crate) struct Contrast {
    pub totals: Totals,
    pub reference: Totals,
    /// Their ERT over the reference's.
    pub ratio: ErtRatio,
}

impl Contrast {
    /// Their success rate less the reference's.
    pub fn success_gain(&self) -> (f64, Interval) {
        let sides = [self.totals, self.reference];
        let sides = sides.map(|totals| (totals.success_rate(), totals.trials as f64));
        (sides[0].0 - sides[1].0, Interval::difference(sides))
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
    fn contrast(&self, sides: [&[TrialRecord]; 2]) -> Contrast {
        let attempt = |trial| Attempt::of(trial, self.cost.of(trial));
        Contrast {
            totals: Totals::of(sides[0]),
            reference: Totals::of(sides[1]),
            ratio: ErtRatio::new(sides.map(|trials| trials.iter().map(attempt).collect())),
        }
    }

    /// Each other setting against the baseline, best first. There are none if it has no trials.
    pub fn against_baseline(&self) -> Vec<(usize, Contrast)> {
        let Some(label) = &self.results.design().baseline else {
            return Vec::new();
        };
        let puzzles = self.puzzles_named(None, None);
        let baseline = self.trials_named(label, &puzzles);
        let is_other = |&setting: &usize| !baseline.iter().any(|trial| trial.setting() == setting);
        let contrast = |setting| {
            let trials = self.trials_among(&[setting], &puzzles);
            let has_both = !trials.is_empty() && !baseline.is_empty();
            has_both.then(|| (setting, self.contrast([&trials, &baseline])))
        };
        let settings = self.ranking.iter().map(|standing| standing.setting);
        settings.filter(is_other).filter_map(contrast).collect()
    }

    /// The main effects of each sweep that varies several parameters.
    pub fn effects(&self) -> Vec<Effect<'a>> {
        let settings: Vec<_> = self.results.design().settings.iter().enumerate().collect();
        let puzzles = self.puzzles_named(None, None);
        let mut effects = Vec::new();
        for sweep in
            settings.chunk_by(|(_, a), (_, b)| (&a.group, &a.swept) == (&b.group, &b.swept))
        {
            let Setting { group, swept, .. } = sweep[0].1;
            let factors = swept
                .iter()
                .map(|parameter| (parameter, levels(sweep, parameter)));
            let factors: Vec<_> = factors.filter(|(_, levels)| levels.len() > 1).collect();
            // With a setting missing, one parameter's effect would pass for another's.
            let is_whole = sweep
                .iter()
                .all(|&(index, _)| !self.results.trials_of(index).is_empty());
            if factors.len() < 2 || !is_whole {
                continue;
            }
            for (parameter, levels) in factors {
                let reference = self.trials_among(&levels[0].1, &puzzles);
                effects.extend(levels.iter().enumerate().map(|(place, (value, settings))| {
                    Effect {
                        sweep: group,
                        parameter,
                        value,
                        is_reference: place == 0,
                        contrast: self
                            .contrast([&self.trials_among(settings, &puzzles), &reference]),
                    }
                }));
            }
        }
        effects
    }
}

/// Each value of a parameter, in the file's order, and the settings that have it.
fn levels<'a>(sweep: &[(usize, &'a Setting)], parameter: &str) -> Vec<(&'a str, Vec<usize>)> {
    let mut levels: Vec<(&str, Vec<usize>)> = Vec::new();
    for &(index, setting) in sweep {
        let value = &setting.parameters[parameter];
        match levels.iter_mut().find(|(known, _)| known == value) {
            Some((_, settings)) => settings.push(index),
            None => levels.push((value, vec![index])),
        }
    }
    levels
}
