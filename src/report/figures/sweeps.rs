//! Success and cost against the parameters of each sweep.

use itertools::{Itertools, iproduct};

use super::Figure;
use super::paired::{Cell, Curves, Maps};
use super::source::{Source, cost_axis};
use crate::analysis::{Estimate, Sweep};
use crate::report::draw::{Axis, Bar, BarChart, COLOURS};
use crate::report::table::csv;
use crate::report::unit::{Unit, only_if};

/// Past this many figures of a kind the tables serve better.
const MAX_PLOTS: usize = 24;
/// The most rows in the figure of effects.
const MAX_EFFECTS: usize = 60;

/// With only their settings that are ranked. Sweeps with none are still counted, so that choosing
/// some settings renames no figure.
fn sweeps<'a>(source: &Source<'a>) -> Vec<Sweep<'a>> {
    let (mut sweeps, ranking) = (source.analysis.sweeps(), &source.analysis.ranking);
    for sweep in &mut sweeps {
        (sweep.settings).retain(|&(at, _)| ranking.iter().any(|it| it.setting == at));
    }
    sweeps
}

/// Solvers that sweep the same single parameter share a plot.
pub(super) fn curves(source: &Source) -> Vec<Figure> {
    let (mut sweeps, puzzles) = (sweeps(source), &source.analysis.tried[..]);
    sweeps.retain(|sweep| sweep.parameters.len() == 1);
    sweeps.sort_by_key(|sweep| sweep.parameters);
    let figures = |(sweeps, number): (&[Sweep], usize)| {
        let key = &sweeps[0].parameters[0];
        let shown = sweeps.iter().filter(|sweep| !sweep.settings.is_empty());
        let lines = shown.map(|sweep| {
            let label = source.name(sweep.label).to_owned().into();
            let points =
                (sweep.settings.iter()).map(|(at, it)| (&*it.parameters[key], *at, puzzles));
            (label, source.styles[sweep.label], points.collect())
        });
        let curves = Curves {
            names: [format!("sweep-{number}-ert"), format!("sweep-{number}")],
            parameter: key,
            against: key.clone(),
            cost: source.analysis.cost,
            note: String::new(),
            lines: lines.collect(),
        };
        curves.figures(source)
    };
    let by_key = sweeps.chunk_by(|a, b| a.parameters == b.parameters);
    let plots = by_key.flat_map(|sweeps| sweeps.chunks(COLOURS)).zip(1..);
    plots.flat_map(figures).take(MAX_PLOTS).collect()
}

/// For each pair of parameters that one sweep varies.
pub(super) fn heat_maps(source: &Source) -> Vec<Figure> {
    let sweeps = sweeps(source);
    let pairs =
        (sweeps.iter()).flat_map(|it| iproduct!([it], it.parameters.iter().array_combinations()));
    let shown = (pairs.zip(1..)).filter(|((sweep, _), _)| !sweep.settings.is_empty());
    let maps = shown.flat_map(|((sweep, keys), number)| maps(source, sweep, keys, number));
    maps.take(MAX_PLOTS).collect()
}

fn maps(source: &Source, sweep: &Sweep, [x, y]: [&String; 2], number: usize) -> Vec<Figure> {
    let (analysis, label) = (source.analysis, source.name(sweep.label));
    let [across, mut down] = [x, y].map(|key| {
        let values = sweep.settings.iter().map(|(_, it)| &*it.parameters[key]);
        Vec::from_iter(Axis::marked(key, values).marks.into_iter().map(|it| it.1))
    });
    // As on any axis, values grow upwards.
    down.reverse();
    let cells = iproduct!(0..across.len(), 0..down.len()).filter_map(|(column, row)| {
        let members = (sweep.settings.iter())
            .filter(|(_, it)| it.parameters[x] == across[column] && it.parameters[y] == down[row]);
        let settings = members.map(|&(at, _)| at).collect_vec();
        (!settings.is_empty()).then(|| Cell {
            place: [column, row],
            fields: vec![label, x, &across[column], y, &down[row]],
            totals: analysis.side(&settings, &analysis.tried).totals(),
            cost: (source.typical(&settings, &analysis.tried, analysis.cost)).value,
        })
    });
    let pooled = " Each cell pools the values of the other swept parameters.";
    let maps = Maps {
        name: format!("heat-map-{number}"),
        subject: format!("of {label} by {x} and {y}"),
        note: only_if(sweep.parameters.len() > 2, pooled).to_owned(),
        header: "solver,x_parameter,x,y_parameter,y,trials,solved,success_rate,typical_ert",
        across: (x.clone(), across.clone()),
        down: (y.clone(), down.iter().cloned().map_into().collect()),
        cost_axis: cost_axis(analysis.cost),
        cells: cells.collect(),
    };
    maps.figures()
}

pub(super) fn effects(source: &Source) -> Option<Figure> {
    let (sweeps, mut effects) = (sweeps(source), source.analysis.effects());
    let shown = sweeps.iter().filter(|sweep| !sweep.settings.is_empty());
    effects.retain(|effect| shown.clone().any(|sweep| sweep.label == effect.sweep));
    effects.iter().find(|it| it.contrast.totals[0].solved > 0)?;
    let only = effects.iter().map(|effect| effect.sweep).all_equal_value();
    let (mut bars, mut rows) = (Vec::new(), Vec::new());
    for effect in &effects {
        let sweep = source.name(effect.sweep);
        let middle = match effect.is_reference {
            true => Estimate::new(1.0, None),
            false => effect.contrast.ratio,
        };
        let whose = only_if(only.is_err(), format!("{sweep}: "));
        rows.push((sweep, effect.parameter, effect.value, middle.fields()));
        bars.push(Bar {
            label: format!("{whose}{} = {}", effect.parameter, effect.value).into(),
            style: source.styles[effect.sweep],
            middle,
            quartiles: None,
            solved: effect.contrast.totals[0].success_rate(),
        });
    }
    bars.truncate(MAX_EFFECTS);
    let note = format!(
        " It shows the first {MAX_EFFECTS} of {} values.",
        rows.len()
    );
    let whose = only.map_or(String::new(), |sweep| format!(" of {}", source.name(sweep)));
    let noun = source.analysis.cost.noun();
    Some(Figure {
        name: "effects".to_owned(),
        title: format!("The effect of each parameter{whose}"),
        caption: format!(
            "Each row takes all the settings with that value, and sets their cost against that of the parameter's first value, with a 95% \
             interval. Left of the line is better.{}",
            only_if(rows.len() > MAX_EFFECTS, note)
        ),
        data: csv("solver,parameter,value,ratio,low,high", rows),
        chart: Box::new(BarChart {
            x: Axis::log(format!("Ratio of typical ERTs in {noun}"), Unit::Number).tight(),
            reference: Some(1.0),
            bars,
        }),
    })
}
