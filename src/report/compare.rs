//! Two results folders side by side: what was changed, and whether it helped.

use itertools::Itertools;

use super::contrasts::verdict_note;
use super::error::ReportError;
use super::table::Level::Csv;
use super::table::{Cell, Rows, Screen, Table};
use super::unit::Unit::{Number, Share};
use super::unit::{counted, listed};
use crate::analysis::{Contrast, DRIFT_BETWEEN_RUNS, Doubt, Versions, count_alike};
use crate::results::{Cost, Measure, Results, Setting};

/// What differs between an old results folder and a new one.
pub(crate) struct FolderComparison {
    differences: Vec<String>,
    pub table: Table,
    pub warnings: Vec<String>,
}

/// One setting, new against old.
struct Change<'a> {
    label: &'a str,
    /// In the cost that decides, and in the other.
    own: Contrast,
    other: Contrast,
    is_same: bool,
}

impl FolderComparison {
    /// Without a `cost`, verdicts are on the one by which the experiments rank.
    pub fn new(folders: [&Results; 2], cost: Option<Cost>) -> Result<Self, ReportError> {
        let (versions, [old, new]) = (Versions::new(folders), folders.map(Results::design));
        let (mut differences, mut compared) = (differing("", folders.map(plan)), Vec::new());
        differences.extend([0, 1].into_iter().filter_map(|it| unshared(&versions, it)));
        for &pair in &versions.settings {
            let (was, now) = (&old.settings[pair[0]], &new.settings[pair[1]]);
            let facts = [describe(was, now), describe(now, was)];
            differences.extend(differing(&format!("{}: ", now.label), facts));
            compared.push((&*now.label, versions.sides(pair)));
        }
        compared.retain(|(_, [side, _])| !side.trials.is_empty());
        if compared.is_empty() {
            let missing = match (&versions.puzzles[..], &versions.settings[..]) {
                ([], _) => "puzzle; run both on the same puzzles",
                (_, []) => "label; give the settings that are to be compared the same label",
                _ => "finished trial of a setting on a puzzle; let both runs finish",
            };
            return Err(ReportError::NothingShared(missing));
        }
        let is_fair = (compared.iter())
            .all(|(_, [old, new])| count_alike(old.settings.iter().chain(&new.settings)));
        let given = [new, old].into_iter().find(|it| it.rank_by_is_given);
        let cost = match cost.or(given.map(|design| design.rank_by)) {
            Some(cost) => cost.into(),
            None if is_fair => Measure::Evaluations,
            None => Measure::Seconds,
        };
        let rows = Rows::of(compared.iter().map(|(label, [old, new])| Change {
            label,
            own: Contrast::new([new, old], cost, compared.len()),
            other: Contrast::new([new, old], cost.other(), compared.len()),
            is_same: new.repeats(old),
        }));

        let mut warnings = Vec::new();
        if folders[0].machines != folders[1].machines {
            let text = "The runs were on different CPU models, so their times do not compare.";
            warnings.push(text.to_owned());
        }
        if old.budget != new.budget {
            let text = "The budgets differ, which by itself changes success rates and ERTs.";
            warnings.push(text.to_owned());
        }
        for Change { label, own, .. } in &rows.0 {
            warnings.extend((own.reason()).map(|it| format!("{label} is undecided, since {it}.")));
        }
        Ok(Self {
            differences,
            table: table(&rows, cost, versions.puzzles.len()),
            warnings,
        })
    }

    pub fn text(&self, screen: Screen) -> String {
        let heading = match self.differences.is_empty() {
            true => "The two folders have the same settings, puzzles, seed and budget.",
            false => "What differs, from old to new:",
        };
        let table = self.table.terminal(usize::MAX, screen);
        format!("{heading}\n{}\n{table}", screen.list(&self.differences))
    }
}

/// Named values, which may be unset.
type Facts<'a> = Vec<(&'a str, Option<String>)>;

fn plan(results: &Results) -> Facts<'_> {
    let (design, manifest) = (results.design(), results.manifest());
    let (evaluations, seconds) = (design.budget.evaluations, design.budget.seconds);
    let (program, run) = (manifest.programs.last(), manifest.runs.last());
    vec![
        ("seed", Some(design.seed.to_string())),
        ("trials", Some(design.trials.to_string())),
        ("budget evaluations", evaluations.map(|it| it.to_string())),
        ("budget seconds", seconds.map(|it| it.to_string())),
        ("version", program.map(|program| program.version.clone())),
        ("commit", run.and_then(|run| run.commit.clone())),
    ]
}

/// A parameter that `other` lacks is left out while it has its default, since it changes nothing.
fn describe<'a>(setting: &'a Setting, other: &Setting) -> Facts<'a> {
    let hashes = Some(setting.hashes.values().join(" ")).filter(|all| !all.is_empty());
    let mut facts = vec![
        ("label", Some(setting.label.clone())),
        ("method", Some(setting.name.clone())),
        ("revision", Some(setting.revision.to_string())),
        ("command", setting.command.as_ref().map(|it| it.join(" "))),
        ("input", setting.input.clone()),
        ("hash of its code", hashes),
    ];
    for (key, value) in &setting.parameters {
        if other.parameters.contains_key(key) || !setting.defaults.contains(key) {
            facts.push((key, Some(value.clone())));
        }
    }
    facts
}

fn differing(prefix: &str, [old, new]: [Facts; 2]) -> Vec<String> {
    let line = |name: &str| {
        let [was, now] = [&old, &new].map(|facts| {
            let fact = facts.iter().rfind(|(own, _)| *own == name);
            fact.and_then(|it| it.1.as_deref()).unwrap_or("unset")
        });
        (was != now).then(|| format!("{prefix}{name} {was} → {now}"))
    };
    let names = old.iter().chain(&new).map(|&(name, _)| name);
    names.unique().filter_map(line).collect()
}

/// The settings and puzzles that only the old folder has, which is side 0, or only the new.
fn unshared(versions: &Versions, side: usize) -> Option<String> {
    let (results, name) = (versions.folders[side], ["old", "new"][side]);
    let is_unshared = |&at: &usize| versions.settings.iter().all(|pair| pair[side] != at);
    let settings = (0..results.labels().count()).filter(is_unshared);
    let mut only = Vec::from_iter(settings.map(|at| results.label(at).to_owned()));
    let contents = results.puzzles().iter().unique_by(|it| it.content());
    if let puzzles @ 1.. = contents.count() - versions.puzzles.len() {
        only.push(counted(puzzles, "puzzle"));
    }
    listed(only).map(|only| format!("only in the {name} folder, and not compared: {only}"))
}

fn table(rows: &Rows<Change>, cost: Measure, puzzles: usize) -> Table {
    let (noun, key) = (cost.other().noun(), cost.other().key());
    let verdict = |it: &Contrast, is_same: bool, cost| match (it.verdict, cost) {
        (Err(Doubt::TooClose), Measure::Evaluations) if is_same => Cell::Text("same".to_owned()),
        _ => it.badge(),
    };
    Table {
        name: "compare",
        title: format!(
            "New against old in {}, on the {} that they share",
            cost.noun(),
            counted(puzzles, "puzzle")
        ),
        note: format!(
            "A ratio is the new typical ERT over the old, so below 1 is better. Both sides get as many trials of each puzzle. {} Time drifts between runs, which no interval here can see, so \
             it gets a verdict only beyond a factor of {DRIFT_BETWEEN_RUNS}. For a finer test, run both versions in one experiment.",
            verdict_note(rows.0.len())
        ),
        columns: vec![
            rows.text("solver", "Solver", |it| it.label),
            rows.count("old_trials", "Old trials", |it| it.own.totals[1].trials)
                .at(Csv),
            rows.count("new_trials", "New trials", |it| it.own.totals[0].trials)
                .at(Csv),
            rows.value("old_success_rate", "Old success", Share, |it| {
                it.own.totals[1].success_rate()
            }),
            rows.value("new_success_rate", "New success", Share, |it| {
                it.own.totals[0].success_rate()
            }),
            rows.value("old_ert", "Old ERT", cost.unit(), |it| {
                it.own.typical[1].value
            }),
            rows.value("new_ert", "New ERT", cost.unit(), |it| {
                it.own.typical[0].value
            }),
            rows.estimate("ert_ratio", "Ratio", Number, |it| it.own.ratio),
            rows.cells("verdict", "Verdict", |it| {
                verdict(&it.own, it.is_same, cost)
            }),
            rows.estimate(
                &format!("ert_ratio_{key}"),
                &format!("Ratio in {noun}"),
                Number,
                |it| it.other.ratio,
            ),
            rows.cells(
                &format!("verdict_{key}"),
                &format!("Verdict on {noun}"),
                |it| verdict(&it.other, it.is_same, cost.other()),
            ),
            rows.reasons(|it| it.own.reason()),
        ],
    }
}
