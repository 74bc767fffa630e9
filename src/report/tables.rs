//! The tables of every report.

use std::io::{self, Write};

use super::table::{Cell, Column, Table, csv};
use super::unit::Unit;
use super::verdict::{Tests, too_few_trials};
use super::warnings::stopped_by;
use crate::analysis::{
    Analysis, Comparison, Convergence, Friedman, Interval, Lead, Measure, Spread, Standing,
    Summary, Totals,
};
use crate::results::{Cost, write_csv};
use crate::search::Stop;

/// How the intervals of a whole setting's ERT were made.
pub(super) fn interval_method(analysis: &Analysis) -> &'static str {
    if analysis.results.puzzles().len() > 1 {
        "bootstrapped over puzzles"
    } else {
        "bootstrapped over trials"
    }
}

/// The interval that speaks for puzzles like these, or failing that for this puzzle.
pub(super) fn ert_interval(standing: &Standing, cost: Cost) -> Option<Interval> {
    standing
        .over_puzzles
        .or(standing.overall.over_trials)
        .map(|spread| spread.ert(cost))
}

pub(super) fn ranking(analysis: &Analysis) -> Table {
    let row = |standing: &Standing| {
        let (summary, totals) = (&standing.overall, standing.overall.totals);
        let counts = analysis.results.design().settings[standing.setting].counts_evaluations;
        let ert = |cost| match cost {
            Cost::Evaluations if !counts => Cell::Estimate(None, None),
            _ => Cell::Estimate(Some(totals.ert(cost)), ert_interval(standing, cost)),
        };
        let median = match analysis.cost {
            Cost::Evaluations => summary.median_evaluations,
            Cost::Seconds => summary.median_seconds,
        };
        vec![
            analysis.label(standing).into(),
            totals.solved.into(),
            totals.trials.into(),
            Cell::Estimate(Some(totals.success_rate()), Some(totals.success_interval())),
            ert(Cost::Evaluations),
            ert(Cost::Seconds),
            median.into(),
        ]
    };
    let median_key = format!("median_{}", Measure::from(analysis.cost).key());
    let self_stopped = stopped_by(analysis, Stop::Finished).map(|(_, whose)| {
        format!(
            " Some trials failed because the solver stopped by itself, with budget left: {whose}."
        )
    });
    let ert_column = |cost: Cost| {
        let key = format!("ert_{}", Measure::from(cost).key());
        let column = Column::estimate(&key, cost.noun(), cost.unit()).under("ERT");
        // The other cost may not be a fair one, so only this one has a best.
        if cost == analysis.cost {
            column.lowest_is_best()
        } else {
            column
        }
    };
    Table {
        name: "ranking",
        title: format!("Ranking by ERT in {}", analysis.cost.noun()),
        note: format!(
            "ERT (expected running time) is the cost of all trials, failures included, divided by the number solved. In the median a failure counts as ∞. \
             Intervals are 95%: Wilson's for success, and {} for ERT.{}",
            interval_method(analysis),
            self_stopped.unwrap_or_default(),
        ),
        columns: vec![
            Column::text("solver", "Solver"),
            Column::value("solved", "Solved", Unit::Count),
            Column::value("trials", "Trials", Unit::Count),
            Column::estimate("success", "Success", Unit::Share).highest_is_best(),
            ert_column(Cost::Evaluations),
            ert_column(Cost::Seconds),
            Column::value(
                &median_key,
                &format!("Median {}", analysis.cost.noun()),
                analysis.cost.unit(),
            ),
        ],
        rows: analysis.ranking.iter().map(row).collect(),
    }
}

pub(super) fn leads(analysis: &Analysis, tests: &Tests) -> Option<Table> {
    let [leader, rivals @ ..] = &analysis.ranking[..] else {
        return None;
    };
    let row = |(rival, lead): (&Standing, &Lead)| {
        let ratio =
            rival.overall.totals.ert(analysis.cost) / leader.overall.totals.ert(analysis.cost);
        vec![
            analysis.label(rival).into(),
            ratio.into(),
            lead.ahead.into(),
            lead.behind.into(),
            lead.p_sign.into(),
            lead.wins.into(),
            lead.losses.into(),
        ]
    };
    let family = if analysis.compares_every_pair() {
        "every pair of settings"
    } else {
        "the comparisons with the leader"
    };
    (!rivals.is_empty() && leader.overall.totals.solved > 0).then(|| Table {
        name: "leader",
        title: format!("The leader, {}, against each rival", analysis.label(leader)),
        note: format!(
            "Each count is of puzzles. The sign test asks whether the two counts of lower ERT could differ by chance. A side is significantly better on a puzzle if \
             a Mann–Whitney test of the {} to solve it says so at 5%, after Holm's correction for {family} on that puzzle.{}",
            analysis.cost.noun(),
            tests.trials_lacking.map(|needed| format!(" {}", too_few_trials(needed))).unwrap_or_default(),
        ),
        columns: vec![
            Column::text("rival", "Rival"),
            Column::value("ert_ratio", "Rival's ERT / leader's", Unit::Number),
            Column::value("ahead", "leader", Unit::Count).under("Has the lower ERT"),
            Column::value("behind", "rival", Unit::Count).under("Has the lower ERT"),
            Column::value("p_sign", "sign test p", Unit::Probability).under("Has the lower ERT"),
            Column::value("wins", "leader", Unit::Count).under("Significantly better"),
            Column::value("losses", "rival", Unit::Count).under("Significantly better"),
        ],
        rows: rivals.iter().zip(tests.leads).map(row).collect(),
    })
}

pub(super) fn fixed_budgets(analysis: &Analysis, convergence: &Convergence) -> Option<Table> {
    let last = convergence.budgets.len() - 1;
    let is_shown = |&index: &usize| {
        index == last
            || 10u64.pow(convergence.budgets[index].ilog10()) == convergence.budgets[index]
    };
    let shown: Vec<_> = (0..=last).filter(is_shown).collect();
    let shown = &shown[shown.len().saturating_sub(6)..];
    let row = |standing: &Standing| {
        let curves = &convergence.overall[standing.setting];
        let cell = |&index| {
            curves.quartiles(index).map(|[low, median, high]| {
                Cell::Estimate(Some(median), Some(Interval { low, high }))
            })
        };
        std::iter::once(Some(analysis.label(standing).into()))
            .chain(shown.iter().map(cell))
            .collect::<Option<Vec<_>>>()
    };
    let column = |&index: &usize| {
        let budget = convergence.budgets[index];
        Column::estimate(
            &format!("fitness_at_{budget}"),
            &Unit::Count.show(budget as f64),
            Unit::Number,
        )
        .under("Evaluations")
        .lowest_is_best()
    };
    let rows: Vec<_> = analysis.ranking.iter().filter_map(row).collect();
    (!rows.is_empty()).then(|| Table {
        name: "fixed-budgets",
        title: "Best fitness after a fixed number of evaluations".to_owned(),
        note: "The median of all trials, with the quartiles in brackets; 0 is solved. A trial that has ended keeps its last value.".to_owned(),
        columns: std::iter::once(Column::text("solver", "Solver")).chain(shown.iter().map(column)).collect(),
        rows,
    })
}

pub(super) fn puzzles(analysis: &Analysis) -> Table {
    let row = |(puzzle, totals): (usize, Totals)| {
        let record = &analysis.results.puzzles()[puzzle];
        let erts = analysis.ranking.iter().filter_map(|standing| {
            Some((standing, standing.on(puzzle)?.totals.ert(analysis.cost)))
        });
        let best = erts
            .filter(|(_, ert)| ert.is_finite())
            .min_by(|(_, a), (_, b)| a.total_cmp(b));
        vec![
            record.name.as_str().into(),
            (record.size as u64).into(),
            (record.givens as u64).into(),
            record.solutions.as_str().into(),
            totals.success_rate().into(),
            best.map_or("none", |(standing, _)| analysis.label(standing))
                .into(),
            best.map_or(f64::INFINITY, |(_, ert)| ert).into(),
        ]
    };
    Table {
        name: "by-puzzle",
        title: "The puzzles, hardest first".to_owned(),
        note: "Success and the order are over all solvers together; summary.csv has each solver on each puzzle.".to_owned(),
        columns: vec![
            Column::text("puzzle", "Puzzle"),
            Column::value("size", "Side", Unit::Count),
            Column::value("givens", "Givens", Unit::Count),
            Column::text("solutions", "Solutions"),
            Column::value("success_rate", "Success", Unit::Share),
            Column::text("best_solver", "Best solver"),
            Column::value("best_ert", &format!("Its ERT, {}", analysis.cost.noun()), analysis.cost.unit()),
        ],
        rows: analysis.puzzles_by_difficulty().into_iter().map(row).collect(),
    }
}

pub(super) fn write_summary(file: &mut dyn Write, analysis: &Analysis) -> io::Result<()> {
    const HEADER: &str = "solver,puzzle,trials,solved,success_rate,success_low,success_high,ert_evaluations,ert_seconds,\
        ert_evaluations_low,ert_evaluations_high,ert_seconds_low,ert_seconds_high,\
        median_evaluations,median_iterations,median_seconds,median_best_fitness,smallest,\
        success_puzzles_low,success_puzzles_high,ert_evaluations_puzzles_low,ert_evaluations_puzzles_high,ert_seconds_puzzles_low,ert_seconds_puzzles_high";
    let ends = |interval: Option<Interval>| (interval.map(|i| i.low), interval.map(|i| i.high));
    let erts = move |spread: Option<Spread>| {
        [Cost::Evaluations, Cost::Seconds].map(|cost| ends(spread.map(|spread| spread.ert(cost))))
    };
    let numbers = move |summary: &Summary, over_puzzles: Option<Spread>| {
        let totals = summary.totals;
        (
            (
                totals.trials,
                totals.solved,
                totals.success_rate(),
                ends(Some(totals.success_interval())),
            ),
            (
                totals.ert(Cost::Evaluations),
                totals.ert(Cost::Seconds),
                erts(summary.over_trials),
            ),
            (
                summary.median_evaluations,
                summary.median_iterations,
                summary.median_seconds,
                summary.median_fitness,
                summary.smallest,
            ),
            (
                ends(over_puzzles.map(|spread| spread.success)),
                erts(over_puzzles),
            ),
        )
    };
    let rows = analysis.in_file_order().into_iter().flat_map(|standing| {
        let (label, puzzles) = (analysis.label(standing), analysis.results.puzzles());
        let each = standing.by_puzzle.iter().map(move |(puzzle, summary)| {
            (
                label,
                puzzles[*puzzle].name.as_str(),
                numbers(summary, None),
            )
        });
        each.chain([(
            label,
            "all",
            numbers(&standing.overall, standing.over_puzzles),
        )])
    });
    write_csv(file, HEADER, rows)
}

pub(super) fn write_comparisons(
    file: &mut dyn Write,
    analysis: &Analysis,
    comparisons: &[Comparison],
) -> io::Result<()> {
    let row = |&Comparison {
                   puzzle,
                   places,
                   test,
                   p_holm,
               }: &Comparison| {
        let labels = places.map(|place| analysis.label(&analysis.ranking[place]));
        (
            &analysis.results.puzzles()[puzzle].name,
            labels,
            analysis.cost,
            test.u,
            test.a12,
            test.p,
            p_holm,
        )
    };
    write_csv(
        file,
        "puzzle,solver_a,solver_b,cost,u,a12,p,p_holm",
        comparisons.iter().map(row),
    )
}

pub(super) fn friedman_csv(analysis: &Analysis, test: &Friedman) -> Vec<u8> {
    let row = |(standing, rank)| {
        (
            analysis.label(standing),
            rank,
            test.puzzles,
            test.statistic,
            test.p,
            test.critical_difference,
        )
    };
    csv(
        "solver,mean_rank,puzzles,chi_squared,p,critical_difference",
        analysis.ranking.iter().zip(&test.mean_ranks).map(row),
    )
}
