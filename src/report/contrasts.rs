//! Each rival against the leader, each setting against the baseline, and the effects in a sweep.

use itertools::Itertools;

use super::table::{Cell, Column, Table, Tone};
use super::tables::{known, typical_cell};
use super::unit::Unit;
use crate::analysis::{Analysis, Contrast, Direction, Doubt, Ratio, Standing};
use crate::results::Cost;

/// How the verdicts of a table follow from its ratios.
pub(super) fn verdict_note(tests: usize) -> String {
    let correction = match tests {
        0 | 1 => String::new(),
        _ => format!(
            " The verdicts allow for {tests} comparisons, so they are stricter than the intervals."
        ),
    };
    format!(
        "Ratios are paired by puzzle, with 95% intervals. A verdict needs a gap that is shown across the puzzles, or on every one of them, and the cheaper \
         side must not be shown to solve fewer.{correction}"
    )
}

pub(super) fn ratio_cell(ratio: Ratio) -> Cell {
    Cell::Estimate(known(ratio.value), ratio.interval)
}

/// The verdict, and why it is undecided if that is more than chance.
pub(super) fn verdict_cells(verdict: Result<Direction, Doubt>) -> [Cell; 2] {
    let (tone, word) = match verdict {
        Ok(Direction::Better) => (Tone::Good, "better"),
        Ok(Direction::Worse) => (Tone::Bad, "worse"),
        Err(_) => (Tone::Neutral, "undecided"),
    };
    let reason = verdict.err().and_then(Doubt::reason);
    [
        Cell::Badge(tone, word.to_owned()),
        reason.unwrap_or_default().into(),
    ]
}

/// For [`verdict_cells`]. The reasons take room only if there are any.
pub(super) fn verdict_columns<'a>(
    mut contrasts: impl Iterator<Item = &'a Contrast>,
) -> [Column; 2] {
    let has_reason = contrasts.any(|each| each.verdict.err().and_then(Doubt::reason).is_some());
    let reason = Column::text("reason", "Why undecided");
    [
        Column::text("verdict", "Verdict"),
        if has_reason {
            reason.detail()
        } else {
            reason.csv_only()
        },
    ]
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

fn columns<'a>(
    cost: Cost,
    contrasts: impl Iterator<Item = &'a Contrast>,
) -> impl Iterator<Item = Column> {
    let own = [
        Column::value("trials", "Trials", Unit::Count).csv_only(),
        Column::value("solved", "Solved", Unit::Count).csv_only(),
        Column::value("success_rate", "Success", Unit::Share),
        Column::estimate("success_gain", "Gain in success", Unit::Share).detail(),
        Column::estimate("ert", &format!("Typical {}", cost.noun()), cost.unit())
            .lowest_is_best()
            .detail(),
        Column::estimate("ert_ratio", "Ratio", Unit::Number),
    ];
    own.into_iter().chain(verdict_columns(contrasts))
}

fn cells(contrast: &Contrast, is_reference: bool) -> impl Iterator<Item = Cell> + use<> {
    let (totals, (gain, interval)) = (contrast.totals[0], contrast.success_gain());
    let blank = || Cell::Estimate(None, None);
    let (gain, ratio, verdict) = match is_reference {
        true => (blank(), blank(), ["reference".into(), "".into()]),
        false => (
            Cell::Estimate(Some(gain), Some(interval)),
            ratio_cell(contrast.ratio),
            verdict_cells(contrast.verdict),
        ),
    };
    let own = [
        totals.trials.into(),
        totals.solved.into(),
        totals.success_rate().into(),
        gain,
        typical_cell(contrast.typical[0]),
        ratio,
    ];
    own.into_iter().chain(verdict)
}

pub(super) fn leader(analysis: &Analysis) -> Option<Table> {
    let (leader, rivals) = analysis.lead(analysis.cost)?;
    let row = |(rival, contrast): &(&Standing, Contrast)| {
        let [behind, ahead] = contrast.ahead.map(Cell::from);
        let own = [
            analysis.label(rival).into(),
            ratio_cell(contrast.ratio),
            ahead,
            behind,
        ];
        own.into_iter()
            .chain(verdict_cells(contrast.verdict))
            .collect()
    };
    let columns = [
        Column::text("rival", "Rival"),
        Column::estimate("ert_ratio", "Ratio", Unit::Number),
        Column::value("ahead", "Puzzles to the leader", Unit::Count).detail(),
        Column::value("behind", "Puzzles to the rival", Unit::Count).detail(),
    ];
    let verdicts = verdict_columns(rivals.iter().map(|(_, contrast)| contrast));
    (!rivals.is_empty() && leader.totals.solved > 0).then(|| Table {
        name: "leader",
        title: format!("Each rival against the leader, {}", analysis.label(leader)),
        note: format!(
            "The ratio is the rival's typical ERT in {} over the leader's, and a puzzle goes to the one with the lower ERT on it. {}",
            analysis.cost.noun(),
            verdict_note(1),
        ),
        columns: columns.into_iter().chain(verdicts).collect(),
        rows: rivals.iter().map(row).collect(),
    })
}

pub(super) fn baseline(analysis: &Analysis) -> Option<Table> {
    let (label, cost) = (analysis.results.design().baseline.as_ref()?, analysis.cost);
    let contrasts = analysis.against_baseline();
    let (_, any) = contrasts.first()?;
    let row = |(setting, contrast): &(usize, Contrast)| {
        let names = [analysis.results.label(*setting), label].map(Cell::from);
        names.into_iter().chain(cells(contrast, false)).collect()
    };
    let names = [
        Column::text("solver", "Solver"),
        Column::text("baseline", "Baseline").csv_only(),
    ];
    Some(Table {
        name: "baseline",
        title: format!("Each setting against the baseline, {label}"),
        note: format!(
            "The baseline solved {} with a typical ERT of {}. The ratio is a setting's typical ERT over that, so below 1 is better. {}",
            Unit::Share.show(any.totals[1].success_rate()),
            cost.amount(any.typical[1].value),
            verdict_note(contrasts.len()),
        ),
        columns: (names.into_iter().chain(columns(
            cost,
            contrasts.iter().map(|(_, contrast)| contrast),
        )))
        .collect(),
        rows: contrasts.iter().map(row).collect(),
    })
}

pub(super) fn effects(analysis: &Analysis) -> Option<Table> {
    let effects = analysis.effects();
    // Where no sweep varies two parameters, each row would repeat one of the ranking.
    (effects.iter().tuple_windows())
        .find(|(a, b)| a.sweep == b.sweep && a.parameter != b.parameter)?;
    let rows = effects.iter().map(|effect| {
        let names = [effect.sweep, effect.parameter, effect.value].map(Cell::from);
        names
            .into_iter()
            .chain(cells(&effect.contrast, effect.is_reference))
            .collect()
    });
    let (sweep, parameter) = (
        Column::text("solver", "Solver"),
        Column::text("parameter", "Parameter"),
    );
    let (title, names) = match effects.iter().map(|effect| effect.sweep).all_equal_value() {
        Ok(only) => (
            format!("The effect of each parameter of {only}"),
            [sweep.csv_only(), parameter.grouping()],
        ),
        Err(_) => (
            "The effect of each swept parameter".to_owned(),
            [sweep.grouping(), parameter],
        ),
    };
    let names = names.into_iter().chain([Column::text("value", "Value")]);
    Some(Table {
        name: "effects",
        title,
        note: format!(
            "Each row pools all settings with that value. The ratio is their typical ERT in {} over that of the parameter's first value, so below 1 is \
             better. A parameter may act otherwise at one value of another. {}",
            analysis.cost.noun(),
            verdict_note(effects.iter().filter(|effect| !effect.is_reference).count()),
        ),
        columns: names
            .chain(columns(
                analysis.cost,
                effects.iter().map(|effect| &effect.contrast),
            ))
            .collect(),
        rows: rows.collect(),
    })
}
