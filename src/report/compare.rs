//! Two results folders side by side: what was changed, and whether it helped.

use itertools::Itertools;

use super::answer::listed;
use super::contrasts::{ratio_cell, verdict_cells, verdict_columns, verdict_note};
use super::error::ReportError;
use super::table::{Cell, Column, Screen, Table};
use super::tables::known;
use super::unit::{Unit, counted};
use crate::analysis::{Change, Contrast, DRIFT_BETWEEN_RUNS, Doubt, Measure, Versions};
use crate::results::{Cost, Results, Setting};

/// What differs between an old results folder and a new one.
pub(crate) struct FolderComparison {
    differences: Vec<String>,
    table: Table,
    pub warnings: Vec<String>,
}

impl FolderComparison {
    /// Without a `cost`, verdicts are on the one by which the experiments rank.
    pub fn new(folders: [&Results; 2], cost: Option<Cost>) -> Result<Self, ReportError> {
        let (versions, [old, new]) = (Versions::new(folders), folders.map(Results::design));
        let matched = versions.matched_settings();
        let changes: Vec<_> = matched
            .iter()
            .filter_map(|&pair| versions.change(pair))
            .collect();
        if changes.is_empty() {
            return Err(ReportError::NothingShared(
                match (&versions.puzzles[..], &matched[..]) {
                    ([], _) => "puzzle; run both on the same puzzles",
                    (_, []) => "label; give the settings that are to be compared the same label",
                    _ => "finished trial of a setting on a puzzle; let both runs finish",
                },
            ));
        }
        let settings = |[was, now]: [usize; 2]| [&old.settings[was], &new.settings[now]];
        let is_fair = changes.iter().all(Change::counts_alike);
        let given = [new, old]
            .into_iter()
            .find(|design| design.rank_by_is_given);
        let cost = match cost.or(given.map(|design| design.rank_by)) {
            Some(cost) => cost,
            None if is_fair => Cost::Evaluations,
            None => Cost::Seconds,
        };

        let mut differences = differing("", folders.map(plan));
        differences.extend(unshared(&versions, &matched));
        for pair in matched.into_iter().map(settings) {
            differences.extend(differing(
                &format!("{}: ", pair[1].label),
                [describe(pair[0], pair[1]), describe(pair[1], pair[0])],
            ));
        }
        let general = [
            (folders[0].machines != folders[1].machines)
                .then_some("The runs were on different CPU models, so their times do not compare."),
            (old.budget != new.budget)
                .then_some("The budgets differ, which by itself changes success rates and ERTs."),
        ];
        let rows = changes
            .iter()
            .map(|change| Row::new(&versions, change, cost, changes.len()));
        let rows = rows.collect_vec();
        let undecided = rows.iter().filter_map(|row| {
            let reason = row.contrasts[0].verdict.err()?.reason()?;
            Some(format!("{} is undecided, since {reason}.", row.label))
        });
        Ok(Self {
            differences,
            warnings: (general
                .into_iter()
                .flatten()
                .map(str::to_owned)
                .chain(undecided))
            .collect(),
            table: table(&versions, &rows, cost),
        })
    }

    pub fn text(&self, screen: Screen) -> String {
        let heading = match self.differences.is_empty() {
            true => "The two folders have the same settings, puzzles, seed and budget.",
            false => "What differs, from old to new:",
        };
        let lines = self
            .differences
            .iter()
            .map(|line| screen.wrap(&format!("- {line}")));
        let table = self.table.terminal(usize::MAX, screen);
        format!("{heading}\n{}\n{table}", lines.collect::<String>())
    }

    pub fn csv(&self) -> Vec<u8> {
        self.table.csv()
    }
}

/// Named values, of which those that are not set are left out.
type Facts<'a> = Vec<(&'a str, String)>;

fn facts<'a>(pairs: impl IntoIterator<Item = (&'a str, Option<String>)>) -> Facts<'a> {
    pairs
        .into_iter()
        .filter_map(|(name, value)| Some((name, value?)))
        .collect()
}

fn plan(results: &Results) -> Facts<'_> {
    let (design, manifest) = (results.design(), results.manifest());
    facts([
        ("seed", Some(design.seed.to_string())),
        ("trials", Some(design.trials.to_string())),
        (
            "budget evaluations",
            design.budget.evaluations.map(|limit| limit.to_string()),
        ),
        (
            "budget seconds",
            design.budget.seconds.map(|limit| limit.to_string()),
        ),
        (
            "version",
            manifest
                .programs
                .last()
                .map(|program| program.version.clone()),
        ),
        (
            "commit",
            manifest.runs.last().and_then(|run| run.commit.clone()),
        ),
    ])
}

/// A parameter that `other` lacks is left out while it has its default, since it changes nothing.
fn describe<'a>(setting: &'a Setting, other: &Setting) -> Facts<'a> {
    let own = [
        ("label", Some(setting.label.clone())),
        ("method", Some(setting.name.clone())),
        ("revision", Some(setting.revision.to_string())),
        (
            "command",
            setting.command.as_ref().map(|words| words.join(" ")),
        ),
        ("input", setting.input.clone()),
        (
            "hash of its code",
            setting
                .hashes
                .values()
                .cloned()
                .reduce(|all, next| all + " " + &next),
        ),
    ];
    let parameters = setting
        .parameters
        .iter()
        .filter(|(key, _)| other.parameters.contains_key(*key) || !setting.defaults.contains(key))
        .map(|(key, value)| (key.as_str(), Some(value.clone())));
    facts(own.into_iter().chain(parameters))
}

fn differing(prefix: &str, [old, new]: [Facts; 2]) -> Vec<String> {
    let line = |name: &str| {
        let [was, now] = [&old, &new].map(|facts| {
            let fact = facts.iter().rfind(|(own, _)| *own == name);
            fact.map_or("unset", |(_, value)| value)
        });
        (was != now).then(|| format!("{prefix}{name} {was} → {now}"))
    };
    let names = old.iter().chain(&new).map(|&(name, _)| name);
    names.unique().filter_map(line).collect()
}

/// The settings and puzzles that only one of the folders has.
fn unshared(versions: &Versions, matched: &[[usize; 2]]) -> Vec<String> {
    let mut lines = Vec::new();
    for (side, name) in ["old", "new"].into_iter().enumerate() {
        let results = versions.folders[side];
        let kept: Vec<_> = matched.iter().map(|pair| pair[side]).collect();
        let settings =
            (0..results.design().settings.len()).filter(|setting| !kept.contains(setting));
        let mut only: Vec<_> = settings
            .map(|setting| results.label(setting).to_owned())
            .collect();
        let contents = results
            .puzzles()
            .iter()
            .unique_by(|puzzle| puzzle.content());
        if let puzzles @ 1.. = contents.count() - versions.puzzles.len() {
            only.push(counted(puzzles, "puzzle"));
        }
        if !only.is_empty() {
            lines.push(format!(
                "only in the {name} folder, and not compared: {}",
                listed(&only)
            ));
        }
    }
    lines
}

/// One setting's change, in the cost that decides and in the other.
struct Row<'a> {
    label: &'a str,
    contrasts: [Contrast; 2],
    is_same: bool,
}

impl<'a> Row<'a> {
    fn new(versions: &Versions<'a>, change: &Change, cost: Cost, tests: usize) -> Self {
        Self {
            label: versions.folders[1].label(change.settings[1]),
            contrasts: [cost, cost.other()].map(|cost| change.contrast(cost, tests)),
            is_same: change.is_same(),
        }
    }

    fn cells(&self, cost: Cost) -> Vec<Cell> {
        let verdict = |contrast: &Contrast, cost| match contrast.verdict {
            Err(Doubt::TooClose) if self.is_same && cost == Cost::Evaluations => {
                ["same".into(), "".into()]
            }
            verdict => verdict_cells(verdict),
        };
        let [own, other] = &self.contrasts;
        let ([new, old], [new_ert, old_ert]) = (own.totals, own.typical);
        let ([word, reason], [other_word, _]) = (verdict(own, cost), verdict(other, cost.other()));
        vec![
            self.label.into(),
            old.trials.into(),
            new.trials.into(),
            old.success_rate().into(),
            new.success_rate().into(),
            Cell::Value(known(old_ert.value)),
            Cell::Value(known(new_ert.value)),
            ratio_cell(own.ratio),
            word,
            ratio_cell(other.ratio),
            other_word,
            reason,
        ]
    }
}

fn table(versions: &Versions, rows: &[Row], cost: Cost) -> Table {
    let (other, other_key) = (cost.other().noun(), Measure::from(cost.other()).key());
    let [verdict, reason] = verdict_columns(rows.iter().map(|row| &row.contrasts[0]));
    Table {
        name: "compare",
        title: format!(
            "New against old in {}, on the {} that they share",
            cost.noun(),
            counted(versions.puzzles.len(), "puzzle")
        ),
        note: format!(
            "A ratio is the new typical ERT over the old, so below 1 is better. Both sides get as many trials of each puzzle. {} Time drifts between runs, which no interval here can see, so \
             it gets a verdict only beyond a factor of {DRIFT_BETWEEN_RUNS}. For a finer test, run both versions in one experiment.",
            verdict_note(rows.len())
        ),
        columns: vec![
            Column::text("solver", "Solver"),
            Column::value("old_trials", "Old trials", Unit::Count).csv_only(),
            Column::value("new_trials", "New trials", Unit::Count).csv_only(),
            Column::value("old_success_rate", "Old success", Unit::Share),
            Column::value("new_success_rate", "New success", Unit::Share),
            Column::value("old_ert", "Old ERT", cost.unit()),
            Column::value("new_ert", "New ERT", cost.unit()),
            Column::estimate("ert_ratio", "Ratio", Unit::Number),
            verdict,
            Column::estimate(
                &format!("ert_ratio_{other_key}"),
                &format!("Ratio in {other}"),
                Unit::Number,
            ),
            Column::text(
                &format!("verdict_{other_key}"),
                &format!("Verdict on {other}"),
            ),
            reason,
        ],
        rows: rows.iter().map(|row| row.cells(cost)).collect(),
    }
}
