//! Success and cost against the parameters of each sweep.

use itertools::Itertools;

use super::Figure;
use super::paired::{Cell, Curves, Maps, axis_of};
use super::source::{Source, cost_axis};
use crate::report::draw::{Axis, Bar, BarChart, COLOURS, Chart, Series};
use crate::report::table::csv;
use crate::report::unit::Unit;
use crate::results::Setting;

/// Past this many figures of a kind the tables serve better.
const MAX_PLOTS: usize = 24;
/// The most rows in the figure of effects.
const MAX_EFFECTS: usize = 60;

/// The settings of one `[[solver]]` table.
struct Sweep<'a> {
    group: &'a str,
    keys: &'a [String],
    /// Those that are ranked, with their places in the design. Sweeps with none are still counted,
    /// so that choosing some settings renames no figure.
    members: Vec<(usize, &'a Setting)>,
}

fn sweeps<'a>(source: &Source<'a>) -> Vec<Sweep<'a>> {
    let ranked = source.analysis.ranking.iter().map(|each| each.setting);
    let ranked = ranked.sorted().collect_vec();
    let settings = source.results.design().settings.iter().enumerate();
    let settings = settings.collect_vec();
    let tables = settings.chunk_by(|(_, a), (_, b)| (&a.group, &a.swept) == (&b.group, &b.swept));
    let sweep = |settings: &[(usize, &'a Setting)]| Sweep {
        group: &settings[0].1.group,
        keys: &settings[0].1.swept,
        members: (settings.iter().copied())
            .filter(|(at, _)| ranked.binary_search(at).is_ok())
            .collect(),
    };
    tables.filter(|table| table.len() > 1).map(sweep).collect()
}

/// Solvers that sweep the same single parameter share a plot.
pub(super) fn curves(source: &Source) -> Vec<Figure> {
    let (mut sweeps, puzzles) = (sweeps(source), source.tried());
    sweeps.retain(|sweep| sweep.keys.len() == 1);
    sweeps.sort_by_key(|sweep| sweep.keys);
    let figures = |(sweeps, number): (&[Sweep], usize)| {
        let key = &sweeps[0].keys[0];
        let lines = sweeps
            .iter()
            .filter(|sweep| !sweep.members.is_empty())
            .map(|sweep| {
                let label = source.name(sweep.group).to_owned().into();
                let members = sweep.members.iter();
                let points =
                    members.map(|&(at, setting)| (&*setting.parameters[key], at, &*puzzles));
                (
                    Series::new(label, source.style(sweep.group), Vec::new()),
                    points.collect(),
                )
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
    let by_key = sweeps.chunk_by(|a, b| a.keys == b.keys);
    let plots = by_key.flat_map(|sweeps| sweeps.chunks(COLOURS)).zip(1..);
    plots.flat_map(figures).take(MAX_PLOTS).collect()
}

/// For each pair of parameters that one sweep varies.
pub(super) fn heat_maps(source: &Source) -> Vec<Figure> {
    let (sweeps, mut pairs) = (sweeps(source), Vec::new());
    for sweep in &sweeps {
        pairs.extend(
            sweep
                .keys
                .iter()
                .array_combinations()
                .map(|keys| (sweep, keys)),
        );
    }
    let numbered = pairs.into_iter().zip(1..);
    let shown = numbered.filter(|((sweep, _), _)| !sweep.members.is_empty());
    let maps = shown.flat_map(|((sweep, keys), number)| maps(source, sweep, keys, number));
    maps.take(MAX_PLOTS).collect()
}

fn maps(source: &Source, sweep: &Sweep, [x, y]: [&String; 2], number: usize) -> Vec<Figure> {
    let (label, cost) = (source.name(sweep.group), source.analysis.cost);
    let [across, mut down] = [x, y].map(|key| {
        let values = sweep.members.iter().map(|(_, each)| &*each.parameters[key]);
        Vec::from_iter(axis_of(key, values).1.into_iter().map(|(_, name)| name))
    });
    // As on any axis, values grow upwards.
    down.reverse();
    let puzzles = source.tried();
    let cell = |(column, row): (usize, usize)| {
        let is_here = |each: &Setting| {
            each.parameters[x] == across[column] && each.parameters[y] == down[row]
        };
        let members = sweep.members.iter().filter(|(_, setting)| is_here(setting));
        let settings = members.map(|&(at, _)| at).collect_vec();
        (!settings.is_empty()).then(|| Cell {
            place: [column, row],
            fields: vec![label, x, &across[column], y, &down[row]],
            totals: source.totals(&settings, &puzzles),
            cost: source.typical(&settings, &puzzles, cost).0,
        })
    };
    let places = (0..across.len()).cartesian_product(0..down.len());
    let maps = Maps {
        name: format!("heat-map-{number}"),
        subject: format!("of {label} by {x} and {y}"),
        note: match sweep.keys.len() {
            2 => String::new(),
            _ => " Each cell pools the values of the other swept parameters.".to_owned(),
        },
        keys: ["solver,x_parameter,x,y_parameter,y", "typical_ert"],
        across: (x.clone(), across.clone()),
        down: (y.clone(), down.iter().cloned().map_into().collect()),
        cost_axis: cost_axis(cost),
        cells: places.filter_map(cell).collect(),
    };
    maps.figures()
}

pub(super) fn effects(source: &Source) -> Option<Figure> {
    let sweeps = sweeps(source);
    let is_shown =
        |group| (sweeps.iter()).any(|each| each.group == group && !each.members.is_empty());
    let mut effects = source.analysis.effects();
    effects.retain(|effect| is_shown(effect.sweep));
    effects
        .iter()
        .find(|effect| effect.contrast.totals[0].solved > 0)?;
    let only = effects.iter().map(|effect| effect.sweep).all_equal_value();
    let (mut bars, mut rows) = (Vec::new(), Vec::new());
    for effect in &effects {
        let (sweep, ratio) = (source.name(effect.sweep), &effect.contrast.ratio);
        let (middle, interval) = match effect.is_reference {
            true => (1.0, None),
            false => (ratio.value, ratio.interval),
        };
        let whiskers = interval.map(|interval| (interval.low, interval.high));
        let whose = only.map_or(format!("{sweep}: "), |_| String::new());
        rows.push((
            sweep,
            effect.parameter,
            effect.value,
            middle,
            whiskers.unzip(),
        ));
        bars.push(Bar {
            label: format!("{whose}{} = {}", effect.parameter, effect.value).into(),
            style: source.style(effect.sweep),
            middle,
            quartiles: None,
            whiskers,
            solved: effect.contrast.totals[0].success_rate(),
        });
    }
    let note = match bars.len() {
        ..=MAX_EFFECTS => String::new(),
        all => format!(" It shows the first {MAX_EFFECTS} of {all} values."),
    };
    bars.truncate(MAX_EFFECTS);
    let whose = only.map_or(String::new(), |sweep| format!(" of {}", source.name(sweep)));
    let noun = source.analysis.cost.noun();
    Some(Figure {
        name: "effects".to_owned(),
        title: format!("The effect of each parameter{whose}"),
        caption: format!(
            "Each row takes all the settings with that value, and sets their cost against that of the parameter's first value, with a 95% \
             interval. Left of the line is better.{note}"
        ),
        data: csv("solver,parameter,value,ratio,low,high", rows),
        chart: Chart::Bars(BarChart {
            x: Axis::log(format!("Ratio of typical ERTs in {noun}"), Unit::Number).tight(),
            reference: Some(1.0),
            bars,
        }),
    })
}
