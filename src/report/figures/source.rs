//! What the figures show, and under which names and styles.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::styles::styles;
use crate::analysis::{Analysis, Standing};
use crate::report::draw::{Axis, COLOURS, Label, Mark, Series, Style};
use crate::report::error::{ReportError, find_puzzle};
use crate::report::unit::counted;
use crate::results::{Cost, Results, Totals};

/// The most settings in a chart that gives each a row.
const MAX_ROWS: usize = 40;

pub(crate) struct Source<'a> {
    pub(super) analysis: &'a Analysis<'a>,
    pub(super) results: &'a Results,
    /// Those of the line charts.
    pub settings: Vec<usize>,
    /// Whether the user named those, and so gave their order. Otherwise the best comes first.
    pub is_chosen: bool,
    /// Those that the user named. If there are any, failures on other puzzles are left out.
    pub puzzles: Vec<usize>,
    /// What to print in place of a label or a puzzle's name.
    pub renamed: HashMap<String, String>,
    styles: HashMap<String, Style>,
}

impl<'a> Source<'a> {
    pub fn new(analysis: &'a Analysis, puzzles: &[String]) -> Result<Self, ReportError> {
        let results = analysis.results;
        // The best of each sweep comes before the second best of any.
        let mut groups = HashSet::new();
        let ranked = analysis.ranking.iter().map(|standing| standing.setting);
        let (firsts, others): (Vec<_>, Vec<_>) = (ranked.enumerate())
            .partition(|&(_, setting)| groups.insert(&results.design().settings[setting].group));
        let shown = firsts.into_iter().chain(others).take(COLOURS).sorted();
        let puzzles = puzzles.iter().map(|name| find_puzzle(results, name));
        Ok(Self {
            analysis,
            results,
            settings: shown.map(|(_, setting)| setting).collect(),
            is_chosen: false,
            puzzles: puzzles.process_results(|found| found.unique().collect())?,
            renamed: HashMap::new(),
            styles: styles(&results.design().settings),
        })
    }

    /// A puzzle's name or a sweep's label, as it is to be printed.
    pub(super) fn name<'b>(&'b self, stored: &'b str) -> &'b str {
        self.renamed.get(stored).map_or(stored, String::as_str)
    }

    pub(super) fn puzzle_name(&self, puzzle: usize) -> &str {
        self.name(&self.results.puzzles()[puzzle].name)
    }

    /// A sweep's settings follow the label that they share, unless they are renamed themselves.
    pub(super) fn label(&self, setting: usize) -> Label {
        let settings = &self.results.design().settings;
        let setting = &settings[setting];
        let values = setting.label.strip_prefix(&setting.group);
        let Some(values) = values.filter(|_| !self.renamed.contains_key(&setting.label)) else {
            return self.name(&setting.label).to_owned().into();
        };
        let group = self.name(&setting.group);
        // A key could not serve two different sweeps of one solver.
        let mut sweeps = settings.iter().filter(|other| other.group == setting.group);
        let has_key = !setting.swept.is_empty()
            && sweeps.all(|other| other.swept.is_empty() || other.swept == setting.swept);
        let mut swept = setting.swept.iter().map(|key| &setting.parameters[key]);
        Label {
            text: format!("{group}{values}"),
            brief: has_key.then(|| {
                let keys = setting.swept.join(", ");
                let values = swept.join(", ");
                (format!("{group}[{values}]"), format!("{group}[{keys}]"))
            }),
        }
    }

    /// Refuses a renaming that would print two settings, sweeps or puzzles alike.
    pub fn check_names(&self) -> Result<(), ReportError> {
        let settings = &self.results.design().settings;
        let ranked = self.analysis.ranking.iter().map(|each| each.setting);
        let groups = ranked.clone().map(|at| &*settings[at].group).unique();
        let labels = ranked.map(|at| self.label(at).text);
        let namesake = (labels.duplicates().next()).or_else(|| {
            let groups = groups.map(|group| self.name(group)).duplicates();
            let puzzles = self.results.puzzle_names().map(|name| self.name(name));
            groups.chain(puzzles.duplicates()).next().map(str::to_owned)
        });
        namesake.map_or(Ok(()), |name| Err(ReportError::Namesakes(name)))
    }

    /// Of a setting's label, or of the label that a sweep shares.
    pub(super) fn style(&self, label: &str) -> Style {
        self.styles[label]
    }

    /// A series for each shown setting that has any marks.
    pub(super) fn series(&self, marks: impl Fn(usize) -> Vec<Mark>) -> Vec<Series> {
        let series = (self.settings.iter()).map(|&setting| self.series_of(setting, marks(setting)));
        series.filter(|series| !series.marks.is_empty()).collect()
    }

    pub(super) fn series_of(&self, setting: usize, marks: Vec<Mark>) -> Series {
        let style = self.style(self.results.label(setting));
        Series::new(self.label(setting), style, marks)
    }

    /// What the caption of a line chart must add if some settings are left out.
    pub(super) fn note(&self) -> String {
        let (shown, total) = (self.settings.len(), self.analysis.ranking.len());
        if shown == total {
            return String::new();
        }
        format!(
            " It shows {shown} of the {total} settings: the best of each solver, then the next best."
        )
    }

    /// The settings of a chart that gives each a row, and what its caption must add.
    pub(super) fn rows(&self) -> (&'a [Standing], String) {
        let ranking = &self.analysis.ranking[..];
        match ranking.len() {
            ..=MAX_ROWS => (ranking, String::new()),
            total => (
                &ranking[..MAX_ROWS],
                format!(" It shows the best {MAX_ROWS} of {total} settings."),
            ),
        }
    }

    /// The puzzles that have trials.
    pub(super) fn tried(&self) -> Vec<usize> {
        let first = self.analysis.ranking.iter().take(1);
        (first.flat_map(|standing| &standing.by_puzzle))
            .map(|&(puzzle, _)| puzzle)
            .collect()
    }

    /// Some puzzles, as words that follow "on".
    pub(super) fn scope(&self, puzzles: &[usize]) -> String {
        match *puzzles {
            [only] => self.puzzle_name(only).to_owned(),
            _ if puzzles.len() == self.results.puzzles().len() => "all puzzles".to_owned(),
            _ => counted(puzzles.len(), "puzzle"),
        }
    }

    pub(super) fn totals(&self, settings: &[usize], puzzles: &[usize]) -> Totals {
        self.analysis.side(settings, puzzles).totals()
    }

    /// Their typical ERT, and its interval. If they solved nothing it is infinite, since a point at
    /// the cap would pass for a cost.
    pub(super) fn typical(
        &self,
        settings: &[usize],
        puzzles: &[usize],
        cost: Cost,
    ) -> (f64, Option<(f64, f64)>) {
        match self.analysis.typical(settings, puzzles, cost) {
            Some(typical) if self.totals(settings, puzzles).solved > 0 => (
                typical.value,
                typical.interval.map(|ends| (ends.low, ends.high)),
            ),
            _ => (f64::INFINITY, None),
        }
    }
}

pub(super) fn cost_axis(cost: Cost) -> Axis {
    Axis::log(format!("Typical ERT in {}", cost.noun()), cost.unit())
}

/// At most `most` of the items, evenly spaced from the first to the last.
pub(super) fn spread<T>(items: &[T], most: usize) -> impl Iterator<Item = &T> {
    let count = items.len().min(most);
    (0..count).map(move |step| &items[step * (items.len() - 1) / (count - 1).max(1)])
}
