//! Two results folders side by side: what was changed, and whether it helped.

use itertools::Itertools;

use super::contrasts::{ratio_cell, ratio_note, word_for};
use super::error::ReportError;
use super::table::{Column, Screen, Table};
use super::unit::{Unit, counted};
use super::verdict::listed;
use crate::analysis::{Change, Measure, Versions};
use crate::results::{Cost, Results, Setting};

/// The same code can take this much longer in one run than in another, as the machine's load and
/// clock change. No interval from within the runs can see that.
const TIME_DRIFT: f64 = 1.1;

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
        let is_fair = |change: &Change| {
            Cost::fair_to(&settings(change.settings).map(Setting::clone)) == Cost::Evaluations
        };
        let needs_time =
            [old.rank_by, new.rank_by].contains(&Cost::Seconds) || !changes.iter().all(is_fair);
        let cost = cost.unwrap_or(if needs_time {
            Cost::Seconds
        } else {
            Cost::Evaluations
        });

        let mut differences = differing("", folders.map(plan));
        differences.extend(unshared(&versions, &matched));
        for pair in matched.into_iter().map(settings) {
            differences.extend(differing(
                &format!("{}: ", pair[1].label),
                [describe(pair[0], pair[1]), describe(pair[1], pair[0])],
            ));
        }
        let has_same_cpu = folders[0].machines == folders[1].machines;
        let warnings = [
            (!has_same_cpu)
                .then_some("The runs were on different CPU models, so their times do not compare."),
            (old.budget != new.budget)
                .then_some("The budgets differ, which by itself changes success rates and ERTs."),
            (cost == Cost::Evaluations && !changes.iter().all(is_fair)).then_some(
                "An evaluation is not the same work in the two folders; compare them by time.",
            ),
        ];
        let verdict = |change: &Change| match cost {
            Cost::Evaluations if change.is_same => "same",
            Cost::Evaluations if is_fair(change) => {
                word_for(change.ratio(cost).direction(changes.len(), 1.0))
            }
            Cost::Seconds if has_same_cpu => {
                word_for(change.ratio(cost).direction(changes.len(), TIME_DRIFT))
            }
            _ => "undecided",
        };
        Ok(Self {
            differences,
            table: table(&versions, &changes, cost, verdict),
            warnings: warnings.into_iter().flatten().map(str::to_owned).collect(),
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
    let names = old
        .iter()
        .chain(&new)
        .map(|&(name, _)| name)
        .sorted()
        .dedup()
        .collect_vec();
    names.into_iter().filter_map(line).collect()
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
            .map(|puzzle| puzzle.content())
            .sorted()
            .dedup()
            .collect_vec();
        if let puzzles @ 1.. = contents.len() - versions.puzzles.len() {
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

fn table(
    versions: &Versions,
    changes: &[Change],
    cost: Cost,
    verdict: impl Fn(&Change) -> &'static str,
) -> Table {
    let other = if cost == Cost::Seconds {
        Cost::Evaluations
    } else {
        Cost::Seconds
    };
    let row = |change: &Change| {
        let ([old, new], [new_ert, old_ert]) = (change.totals, change.ratio(cost).erts());
        vec![
            versions.folders[1].label(change.settings[1]).into(),
            old.trials.into(),
            new.trials.into(),
            old.success_rate().into(),
            new.success_rate().into(),
            old_ert.into(),
            new_ert.into(),
            ratio_cell(change.ratio(cost)),
            verdict(change).into(),
            ratio_cell(change.ratio(other)),
        ]
    };
    let pairing = match versions.share_seeds() {
        true => {
            "Each trial is paired with the one that has its seed, and trials without a partner are left out."
        }
        false => "The seeds differ, so trials are paired only by puzzle.",
    };
    let drift = match cost {
        Cost::Seconds => format!(
            " Times drift between runs, so a change counts only if it is shown to exceed a factor of {TIME_DRIFT}."
        ),
        Cost::Evaluations => String::new(),
    };
    let (ert, puzzles) = (format!("ERT in {}", cost.noun()), versions.puzzles.len());
    let other_key = format!("ert_ratio_{}", Measure::from(other).key());
    Table {
        name: "compare",
        title: format!(
            "New against old, on the {} that they share",
            counted(puzzles, "puzzle")
        ),
        note: format!(
            "A ratio is the new ERT over the old, so below 1 is better. {pairing} {}{drift}",
            ratio_note(puzzles, changes.len())
        ),
        columns: vec![
            Column::text("solver", "Solver"),
            Column::value("old_trials", "old", Unit::Count).csv_only(),
            Column::value("new_trials", "new", Unit::Count).csv_only(),
            Column::value("old_success_rate", "old", Unit::Share).under("Success"),
            Column::value("new_success_rate", "new", Unit::Share).under("Success"),
            Column::value("old_ert", "old", cost.unit()).under(&ert),
            Column::value("new_ert", "new", cost.unit()).under(&ert),
            Column::estimate("ert_ratio", "ratio", Unit::Number).under(&ert),
            Column::text("verdict", "verdict").under(&ert),
            Column::estimate(
                &other_key,
                &format!("Ratio in {}", other.noun()),
                Unit::Number,
            ),
        ],
        rows: changes.iter().map(row).collect(),
    }
}
