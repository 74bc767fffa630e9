//! Each rival against the leader, each setting against the baseline, and the effects in a sweep.

use itertools::Itertools;

use super::table::Level::{Csv, Page};
use super::table::{Cell, Column, Rows, Table};
use super::unit::Unit::{Number, Share};
use super::unit::only_if;
use crate::analysis::{Analysis, Contrast, Direction, Doubt, Estimate};
use crate::results::Measure;

/// How the verdicts of a table follow from its ratios.
pub(super) fn verdict_note(tests: usize) -> String {
    let correction = format!(
        " The verdicts allow for {tests} comparisons, so they are stricter than the intervals."
    );
    format!(
        "Ratios are paired by puzzle, with 95% intervals. A verdict needs a gap that is shown across the puzzles, or on every one of them, and the cheaper \
         side must not be shown to solve fewer.{}",
        only_if(tests > 1, correction)
    )
}

impl Contrast {
    pub(super) fn badge(&self) -> Cell {
        match self.verdict {
            Ok(Direction::Better) => Cell::Badge("better", "badge good"),
            Ok(Direction::Worse) => Cell::Badge("worse", "badge bad"),
            Err(_) => Cell::Badge("undecided", "badge"),
        }
    }

    /// Why it is undecided, if that is more than chance.
    pub(super) fn reason(&self) -> Option<&'static str> {
        self.verdict.err()?.reason()
    }
}

impl Doubt {
    pub(super) fn reason(self) -> Option<&'static str> {
        Some(match self {
            Self::Flawed => "a setting's trials do not follow from their seeds",
            Self::UnlikeCounts => "an evaluation is not known to be the same work for both",
            Self::SolvesFewer => "the cheaper solves fewer puzzles",
            Self::UnequalBudgets => "the budget of evaluations stopped only one of them",
            Self::Unmeasured => "the cost was not measured for both",
            Self::TimedApart => "times drift between runs by as much as the gap",
            Self::TooClose => return None,
        })
    }
}

impl<T> Rows<T> {
    pub(super) fn reasons(&self, of: impl Fn(&T) -> Option<&'static str>) -> Column {
        let column = self.text("reason", "Why undecided", |it| of(it).unwrap_or_default());
        (column.at(Page)).shown_if(self.0.iter().any(|it| of(it).is_some()))
    }
}

/// The columns that follow the names. Each row says whether it is itself the reference.
fn columns(rows: Rows<(&Contrast, bool)>, cost: Measure) -> [Column; 8] {
    let versus = |is_reference, estimate| match is_reference {
        true => Estimate::NONE,
        false => estimate,
    };
    let verdict = |&(it, is_reference): &(&Contrast, bool)| match is_reference {
        true => Cell::Text("reference".to_owned()),
        false => it.badge(),
    };
    let gain = |&(it, is_reference): &(&Contrast, _)| versus(is_reference, it.success_gain());
    let ratio = |&(it, is_reference): &(&Contrast, _)| versus(is_reference, it.ratio);
    let heading = format!("Typical {}", cost.noun());
    let typical = rows.estimate("ert", &heading, cost.unit(), |it| it.0.typical[0]);
    let success = |it: &(&Contrast, _)| it.0.totals[0].success_rate();
    [
        (rows.count("trials", "Trials", |it| it.0.totals[0].trials)).at(Csv),
        (rows.count("solved", "Solved", |it| it.0.totals[0].solved)).at(Csv),
        rows.value("success_rate", "Success", Share, success),
        (rows.estimate("success_gain", "Gain in success", Share, gain)).at(Page),
        typical.best(f64::min).at(Page),
        rows.estimate("ert_ratio", "Ratio", Number, ratio),
        rows.cells("verdict", "Verdict", verdict),
        rows.reasons(|&(it, is_reference)| it.reason().filter(|_| !is_reference)),
    ]
}

pub(super) fn leader(analysis: &Analysis) -> Option<Table> {
    let (leader, rivals) = analysis.lead(analysis.cost)?;
    let rows = Rows(rivals);
    (leader.totals.solved > 0).then(|| Table {
        name: "leader",
        title: format!("Each rival against the leader, {}", leader.label),
        note: format!(
            "The ratio is the rival's typical ERT in {} over the leader's, and a puzzle goes to the one with the lower ERT on it. {}",
            analysis.cost.noun(),
            verdict_note(1),
        ),
        columns: vec![
            rows.text("rival", "Rival", |(rival, _)| rival.label),
            rows.estimate("ert_ratio", "Ratio", Number, |(_, it)| it.ratio),
            rows.count("ahead", "Puzzles to the leader", |(_, it)| it.ahead[1]).at(Page),
            rows.count("behind", "Puzzles to the rival", |(_, it)| it.ahead[0]).at(Page),
            rows.cells("verdict", "Verdict", |(_, it)| it.badge()),
            rows.reasons(|(_, it)| it.reason()),
        ],
    })
}

pub(super) fn baseline(analysis: &Analysis) -> Option<Table> {
    let label = analysis.results.design().baseline.as_ref()?;
    let rows = Rows(analysis.against(label));
    let (_, any) = rows.0.first()?;
    let names = [
        rows.text("solver", "Solver", |(it, _)| it.label),
        rows.text("baseline", "Baseline", |_| label).at(Csv),
    ];
    let contrasts = Rows::of(rows.0.iter().map(|(_, it)| (it, false)));
    Some(Table {
        name: "baseline",
        title: format!("Each setting against the baseline, {label}"),
        note: format!(
            "The baseline solved {} with a typical ERT of {}. The ratio is a setting's typical ERT over that, so below 1 is better. {}",
            Share.show(any.totals[1].success_rate()),
            analysis.cost.amount(any.typical[1].value),
            verdict_note(rows.0.len()),
        ),
        columns: names
            .into_iter()
            .chain(columns(contrasts, analysis.cost))
            .collect(),
    })
}

pub(super) fn effects(analysis: &Analysis) -> Option<Table> {
    let rows = Rows(analysis.effects());
    let effects = rows.0.iter();
    // Where no sweep varies two parameters, each row would repeat one of the ranking.
    (effects.clone().tuple_windows())
        .find(|(a, b)| a.sweep == b.sweep && a.parameter != b.parameter)?;
    let sweep = rows.text("solver", "Solver", |it| it.sweep);
    let parameter = rows.text("parameter", "Parameter", |it| it.parameter);
    let (whose, mut names) = match effects.clone().map(|it| it.sweep).all_equal_value() {
        Ok(only) => (
            format!("parameter of {only}"),
            vec![sweep.at(Csv), parameter.grouping()],
        ),
        Err(_) => ("swept parameter".into(), vec![sweep.grouping(), parameter]),
    };
    names.push(rows.text("value", "Value", |it| it.value));
    let contrasts = Rows::of(effects.clone().map(|it| (&it.contrast, it.is_reference)));
    Some(Table {
        name: "effects",
        title: format!("The effect of each {whose}"),
        note: format!(
            "Each row pools all settings with that value. The ratio is their typical ERT in {} over that of the parameter's first value, so below 1 is \
             better. A parameter may act otherwise at one value of another. {}",
            analysis.cost.noun(),
            verdict_note(effects.filter(|it| !it.is_reference).count()),
        ),
        columns: names
            .into_iter()
            .chain(columns(contrasts, analysis.cost))
            .collect(),
    })
}
