//! What a choice would gain: of a cutoff at which to restart, and of a solver for each puzzle.

use itertools::Itertools;
use rayon::prelude::*;

use super::Figure;
use super::source::{Source, cost_axis, spread};
use crate::analysis::{Cutoffs, Selection};
use crate::report::draw::{Axis, LineChart, Mark, Trace};
use crate::report::table::csv;
use crate::report::unit::{Unit, counted, grouped, only_if};
use crate::results::Measure;

/// Enough puzzles to choose a cutoff by.
const MAX_PUZZLES: usize = 2000;
/// More points than this would only hide one another.
const MAX_POINTS: usize = 400;
/// A restart must bring the cost down to this share for the caption to name it.
const WORTH_NAMING: f64 = 0.9;

pub(super) fn cutoff(source: &Source) -> Option<Figure> {
    let (analysis, cost) = (source.analysis, source.analysis.cost);
    let puzzles = Vec::from_iter(spread(&analysis.puzzles, MAX_PUZZLES).copied());
    let find = |&setting: &usize| Some((setting, Cutoffs::new(analysis, setting, &puzzles)?));
    let found: Vec<_> = source.settings.par_iter().filter_map(find).collect();
    let (mut series, mut rows, mut gains) = (Vec::new(), Vec::new(), Vec::new());
    for (setting, cutoffs) in found {
        let marks = cutoffs.curve.iter().map(|&(x, y)| Mark::at(x, y));
        let mut line = source.series_of(setting, marks.collect());
        line.highlight = Some(Mark::at(cutoffs.best, cutoffs.judged));
        for &(cutoff, ert) in &cutoffs.curve {
            let judged = (cutoff == cutoffs.best).then_some(cutoffs.judged);
            rows.push((line.label.text.clone(), cutoff, ert, judged));
        }
        if cutoffs.judged < WORTH_NAMING * cutoffs.uncut {
            let [uncut, judged] = [cutoffs.uncut, cutoffs.judged].map(|ert| cost.unit().show(ert));
            let (label, best) = (&line.label.text, cost.amount(cutoffs.best));
            let doubt = only_if(!cutoffs.is_gain, ", though that may be chance");
            gains.push(format!(
                "{label} from {uncut} to {judged}, at a cutoff of {best}{doubt}"
            ));
        }
        series.push(line);
    }
    let finding = match gains.is_empty() {
        true => "These trials show no restart that saves a tenth.".to_owned(),
        false => format!("Restarts would bring {}.", gains.join("; ")),
    };
    let x = Axis::log(format!("Cutoff in {}", cost.noun()), cost.unit());
    (!series.is_empty()).then(|| Figure {
        name: "cutoff".to_owned(),
        title: "What restarting would cost".to_owned(),
        caption: format!(
            "The typical ERT on {} if every trial were given up at the cutoff and another begun. A marker is at a setting's best cutoff, and its \
             height is the cost of trials whose cutoff was chosen on the others. {finding}{}",
            source.scope(&puzzles),
            source.note()
        ),
        data: csv("solver,cutoff,typical_ert,cross_validated", rows),
        chart: Box::new(LineChart::new(Trace::Bands, [x, cost_axis(cost)], series)),
    })
}

/// Of the two settings that the user chose, or else of the best two.
pub(super) fn scatter(source: &Source) -> Option<Figure> {
    let (analysis, cost) = (source.analysis, source.analysis.cost);
    let (first, second) = match source.is_chosen {
        true => source.settings.iter().copied().collect_tuple()?,
        false => (analysis.ranking.iter().map(|each| each.setting)).next_tuple()?,
    };
    let (pair, puzzles) = ([first, second], &analysis.puzzles);
    let both = analysis.side(&pair, puzzles);
    if puzzles.len() < 2 || !both.limits.has(cost) || both.totals().solved == 0 {
        return None;
    }
    let selection = Selection::new(analysis, pair, puzzles);
    let labels = pair.map(|setting| source.label(setting).text);
    let points = puzzles.iter().zip(&selection.erts).collect_vec();
    let has_ties = selection.erts.iter().any(|[x, y]| x == y);
    let series = [0, 1].map(|side| {
        // A tie goes with the first.
        let own = spread(&points, MAX_POINTS).filter(|(_, [x, y])| usize::from(y < x) == side);
        let marks = own.map(|&(&puzzle, &[x, y])| Mark {
            name: Some(source.puzzle_name(puzzle).to_owned()),
            ..Mark::at(x, y)
        });
        let mut series = source.series_of(pair[side], marks.collect());
        let ties = only_if(side == 0 && has_ties, ", or they tie");
        series.label = format!("{} is cheaper{ties}", labels[side]).into();
        series
    });

    let [above, below] = [0, 1].map(|side| {
        let ahead = (selection.erts.iter()).filter(|erts| erts[side] < erts[1 - side]);
        let ahead = grouped(ahead.count() as f64);
        format!("{} is cheaper on {ahead}", labels[side])
    });
    let sample = format!(" It shows an even spread of {MAX_POINTS} of them.");
    let sample = only_if(points.len() > MAX_POINTS, sample);
    let rows = (points.iter()).map(|&(&puzzle, erts)| (source.puzzle_name(puzzle), &labels, erts));
    let axes = (labels.each_ref())
        .map(|label| Axis::log(format!("{label}: ERT in {}", cost.noun()), cost.unit()));
    Some(Figure {
        name: "scatter".to_owned(),
        title: format!("{} against {}, puzzle by puzzle", labels[0], labels[1]),
        caption: format!(
            "Each point is one of {}, and no ERT counts for more than {}.{sample} {above}, above the line, and {below}. {}",
            counted(points.len(), "puzzle"),
            cost.amount(analysis.limits.cap(cost)),
            gain(&selection, &labels, cost),
        ),
        data: csv("puzzle,solver_x,solver_y,ert_x,ert_y", rows),
        chart: Box::new(LineChart::new(Trace::Pairs, axes, series.into())),
    })
}

/// What a choice for each puzzle would gain, in words.
fn gain(selection: &Selection, labels: &[String; 2], cost: Measure) -> String {
    let better = usize::from(selection.alone[1] < selection.alone[0]);
    let (label, alone) = (&labels[better], selection.alone[better]);
    if selection.perfect >= alone {
        return format!("A perfect choice for each puzzle would gain nothing over {label} alone.");
    }
    let luck = selection.judged.map_or(String::new(), |judged| {
        let judged = cost.unit().show(judged);
        format!(" Some of that may be luck: if each trial's solver is chosen on the puzzle's other trials, the cost is {judged}.")
    });
    format!(
        "A perfect choice for each puzzle would bring the typical ERT from {}, for {label} alone, to {}, a gain of {}.{luck}",
        cost.amount(alone),
        cost.unit().show(selection.perfect),
        Unit::Share.show(1.0 - selection.perfect / alone),
    )
}
