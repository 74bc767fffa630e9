//! What the figures show, and under which names and styles.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::styles::styles;
use crate::analysis::Analysis;
use crate::report::draw::{COLOURS, Mark, Series, Style};
use crate::report::error::{ReportError, find_puzzle};
use crate::results::Results;

/// The puzzles that get a convergence plot of their own, unless the user names some.
const MAX_PUZZLE_PLOTS: usize = 10;

pub(crate) struct Shown {
    /// Those of the line charts, best first.
    pub settings: Vec<usize>,
    /// Those that get a convergence plot of their own.
    pub puzzles: Vec<usize>,
    /// Those that the user named. If there are any, failures on other puzzles are left out.
    pub named_puzzles: Vec<usize>,
    /// What to print in place of a label or a puzzle's name.
    pub renamed: HashMap<String, String>,
    styles: HashMap<String, Style>,
}

impl Shown {
    pub fn new(analysis: &Analysis, named: &[String]) -> Result<Self, ReportError> {
        let results = analysis.results;
        // The best of each sweep comes before the second best of any.
        let mut groups = HashSet::new();
        let mut places: Vec<_> = (0..analysis.ranking.len()).collect();
        let repeats: Vec<_> = analysis
            .ranking
            .iter()
            .map(|standing| !groups.insert(&results.design().settings[standing.setting].group))
            .collect();
        places.sort_by_key(|&place| repeats[place]);
        places.truncate(COLOURS);
        places.sort_unstable();

        let named_puzzles = named.iter().map(|name| find_puzzle(results, name));
        let named_puzzles = named_puzzles.collect::<Result<Vec<_>, _>>()?;
        let (mut puzzles, by_difficulty) =
            (named_puzzles.clone(), analysis.puzzles_by_difficulty());
        if named.is_empty() && by_difficulty.len() > 1 {
            puzzles.extend(spread(&by_difficulty, MAX_PUZZLE_PLOTS).map(|&(puzzle, _)| puzzle));
        }
        puzzles.sort_unstable();
        puzzles.dedup();
        Ok(Self {
            settings: places
                .into_iter()
                .map(|place| analysis.ranking[place].setting)
                .collect(),
            puzzles,
            named_puzzles,
            renamed: HashMap::new(),
            styles: styles(&results.design().settings),
        })
    }

    /// A label or a puzzle's name, as it is to be printed.
    pub(super) fn name(&self, stored: &str) -> String {
        if let Some(name) = self.renamed.get(stored) {
            return name.clone();
        }
        // A sweep's settings follow the label that they share.
        let swept = stored
            .rsplit_once('[')
            .and_then(|(group, values)| Some((self.renamed.get(group)?, values)));
        swept.map_or(stored.to_owned(), |(group, values)| {
            format!("{group}[{values}")
        })
    }

    /// A warning for each name that renaming has given to several of the settings.
    pub fn namesakes(&self, results: &Results) -> Vec<String> {
        let settings = &results.design().settings;
        let labels = self.settings.iter().map(|&at| settings[at].label.as_str());
        labels
            .map(|label| (self.name(label), label))
            .into_group_map()
            .into_iter()
            .sorted()
            .filter(|(_, labels)| labels.len() > 1)
            .map(|(name, labels)| {
                let labels = labels.join(" and ");
                format!("{labels} are printed alike, as {name:?}; rename them so that they differ")
            })
            .collect()
    }

    /// Of a setting's label, or of the label that a sweep shares.
    pub(super) fn style(&self, label: &str) -> Style {
        self.styles[label]
    }

    pub(super) fn one_series(&self, label: &str, marks: Vec<Mark>) -> Series {
        Series {
            label: self.name(label),
            style: self.style(label),
            marks,
        }
    }

    /// A series for each shown setting that has any marks.
    pub(super) fn series(
        &self,
        analysis: &Analysis,
        marks: impl Fn(usize) -> Vec<Mark>,
    ) -> Vec<Series> {
        let series = (self.settings.iter())
            .map(|&setting| self.one_series(analysis.results.label(setting), marks(setting)));
        series.filter(|series| !series.marks.is_empty()).collect()
    }

    /// What the caption of a line chart must add if some settings are left out.
    pub(super) fn note(&self, analysis: &Analysis) -> String {
        let (shown, total) = (self.settings.len(), analysis.ranking.len());
        if shown == total {
            return String::new();
        }
        format!(
            " It shows {shown} of the {total} settings: the best of each solver, then the next best."
        )
    }
}

/// At most `most` of the items, evenly spaced from the first to the last.
pub(super) fn spread<T>(items: &[T], most: usize) -> impl Iterator<Item = &T> {
    let count = items.len().min(most);
    (0..count).map(move |step| &items[step * (items.len() - 1) / (count - 1).max(1)])
}
