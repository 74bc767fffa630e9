//! What the figures show, and under which names and styles.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::styles::styles;
use crate::analysis::{Analysis, Estimate, Standing};
use crate::report::draw::{Axis, COLOURS, Label, Mark, Series, Style};
use crate::report::error::ReportError;
use crate::report::selection;
use crate::report::unit::{counted, only_if};
use crate::results::{Measure, Results};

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
    renamed: HashMap<String, String>,
    /// Of each setting's label, and of each label that a sweep shares.
    pub(super) styles: HashMap<String, Style>,
}

impl<'a> Source<'a> {
    pub fn new(analysis: &'a Analysis, puzzles: &[String]) -> Result<Self, ReportError> {
        // The best of each sweep comes before the second best of any.
        let (results, mut groups) = (analysis.results, HashSet::new());
        let (firsts, others): (Vec<_>, Vec<_>) = (0..analysis.ranking.len())
            .partition(|&at| groups.insert(&analysis.ranking[at].provenance.setting.group));
        let shown = firsts.into_iter().chain(others).take(COLOURS).sorted();
        Ok(Self {
            analysis,
            results,
            settings: shown.map(|at| analysis.ranking[at].setting).collect(),
            is_chosen: false,
            puzzles: selection::puzzles(results, puzzles)?,
            renamed: HashMap::new(),
            styles: styles(&results.design().settings),
        })
    }

    /// Refuses an unknown name, and a renaming that would print two settings, sweeps or puzzles alike.
    pub fn rename(&mut self, renamed: &HashMap<String, String>) -> Result<(), ReportError> {
        let is_label = |name: &&String| !self.results.puzzle_names().contains(name.as_str());
        let labels = renamed.keys().filter(is_label).cloned().collect_vec();
        selection::settings(self.results, &labels)?;
        self.renamed.clone_from(renamed);
        let ranking = self.analysis.ranking.iter();
        let labels = ranking.clone().map(|it| self.label(it.setting).text);
        let groups = ranking.map(|it| &*it.provenance.setting.group).unique();
        let groups = groups.map(|group| self.name(group)).duplicates();
        let puzzles = self.results.puzzle_names().map(|name| self.name(name));
        let mut namesakes =
            (labels.duplicates()).chain(groups.chain(puzzles.duplicates()).map_into());
        (namesakes.next()).map_or(Ok(()), |name| Err(ReportError::Namesakes(name)))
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
        let (group, keys) = (self.name(&setting.group), &setting.swept);
        // A key could not serve two different sweeps of one solver.
        let mut sweeps = settings.iter().filter(|other| other.group == setting.group);
        let has_key = !keys.is_empty() && sweeps.all(|it| it.swept.is_empty() || it.swept == *keys);
        let swept = keys.iter().map(|key| &setting.parameters[key]).join(", ");
        let brief = [swept, keys.join(", ")].map(|list| format!("{group}[{list}]"));
        Label {
            text: format!("{group}{values}"),
            brief: has_key.then_some(brief.into()),
        }
    }

    /// A series for each shown setting that has any marks.
    pub(super) fn series(&self, marks: impl Fn(usize) -> Vec<Mark>) -> Vec<Series> {
        let series = (self.settings.iter()).map(|&setting| self.series_of(setting, marks(setting)));
        series.filter(|series| !series.marks.is_empty()).collect()
    }

    pub(super) fn series_of(&self, setting: usize, marks: Vec<Mark>) -> Series {
        Series {
            label: self.label(setting),
            style: self.styles[self.results.label(setting)],
            marks,
            highlight: None,
        }
    }

    /// What the caption of a line chart must add if some settings are left out.
    pub(super) fn note(&self) -> String {
        let (shown, total) = (self.settings.len(), self.analysis.ranking.len());
        let order = "the best of each solver, then the next best";
        let note = format!(" It shows {shown} of the {total} settings: {order}.");
        only_if(shown < total, note)
    }

    /// The settings of a chart that gives each a row, and what its caption must add.
    pub(super) fn rows(&self) -> (&'a [Standing<'a>], String) {
        let (ranking, total) = (&self.analysis.ranking, self.analysis.ranking.len());
        let note = format!(" It shows the best {MAX_ROWS} of {total} settings.");
        (
            &ranking[..total.min(MAX_ROWS)],
            only_if(total > MAX_ROWS, note),
        )
    }

    /// Some puzzles, as words that follow "on".
    pub(super) fn scope(&self, puzzles: &[usize]) -> String {
        match *puzzles {
            [only] => self.puzzle_name(only).to_owned(),
            _ if puzzles.len() == self.results.puzzles().len() => "all puzzles".to_owned(),
            _ => counted(puzzles.len(), "puzzle"),
        }
    }

    /// Their typical ERT. If they solved nothing it is infinite, since a point at the cap would pass
    /// for a cost.
    pub(super) fn typical(&self, settings: &[usize], puzzles: &[usize], cost: Measure) -> Estimate {
        let side = (self.analysis).side(settings, &self.analysis.without_copies(puzzles));
        match side.totals().solved {
            0 => Estimate::new(f64::INFINITY, None),
            _ => side.typical(cost),
        }
    }
}

pub(super) fn cost_axis(cost: Measure) -> Axis {
    Axis::log(format!("Typical ERT in {}", cost.noun()), cost.unit())
}

/// At most `most` of the items, evenly spaced from the first to the last.
pub(super) fn spread<T>(items: &[T], most: usize) -> impl Iterator<Item = &T> {
    let count = items.len().min(most);
    (0..count).map(move |step| &items[step * (items.len() - 1) / (count - 1).max(1)])
}
