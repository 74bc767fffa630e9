//! Success and cost against the parameters of each sweep.

use itertools::Itertools;

use super::Figure;
use super::source::{Source, cost_axis};
use crate::report::draw::{
    Axis, Bar, BarChart, COLOURS, Chart, HeatMap, LineChart, Mark, Series, Trace,
};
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

/// The values that some settings give one parameter.
struct Values<'a> {
    key: &'a str,
    /// In order of size if all are numbers.
    texts: Vec<String>,
    numbers: Option<Vec<f64>>,
}

impl<'a> Values<'a> {
    fn new(sweeps: &[&Sweep], key: &'a str) -> Self {
        let members = sweeps.iter().flat_map(|sweep| &sweep.members);
        let texts = members.map(|(_, setting)| &setting.parameters[key]);
        let mut texts = texts.unique().cloned().collect_vec();
        let number = |text: &String| text.parse().ok().filter(|number: &f64| number.is_finite());
        if texts.iter().all(|text| number(text).is_some()) {
            texts.sort_by(|a, b| number(a).partial_cmp(&number(b)).expect("they are finite"));
        }
        let numbers = texts.iter().map(number).collect();
        Self {
            key,
            texts,
            numbers,
        }
    }

    fn index_of(&self, setting: &Setting) -> usize {
        let own = &setting.parameters[self.key];
        self.texts.iter().position(|text| text == own).unwrap_or(0)
    }

    fn place_of(&self, setting: &Setting) -> f64 {
        let index = self.index_of(setting);
        self.numbers
            .as_ref()
            .map_or(index as f64, |numbers| numbers[index])
    }

    fn axis(&self) -> Axis {
        match &self.numbers {
            Some(numbers) => Axis::marked(
                self.key,
                numbers.iter().copied().zip(self.texts.clone()).collect(),
            ),
            None => Axis::named(self.key, self.texts.clone()),
        }
    }
}

/// Solvers that sweep the same single parameter share a plot.
pub(super) fn curves(source: &Source) -> Vec<Figure> {
    let sweeps = sweeps(source);
    let singles = sweeps.iter().filter(|sweep| sweep.keys.len() == 1);
    let singles = singles.sorted_by_key(|sweep| sweep.keys).collect_vec();
    let by_key = singles.chunk_by(|a, b| a.keys == b.keys);
    let plots = by_key.flat_map(|sweeps| sweeps.chunks(COLOURS)).zip(1..);
    let figures = plots.flat_map(|(sweeps, number)| curves_of(source, sweeps, number));
    figures.flatten().take(MAX_PLOTS).collect()
}

fn curves_of(source: &Source, sweeps: &[&Sweep], number: usize) -> [Option<Figure>; 2] {
    let (key, cost, puzzles) = (&sweeps[0].keys[0], source.analysis.cost, source.tried());
    let values = Values::new(sweeps, key);
    let figure = |name, title, caption, measure, y, mark: &dyn Fn(f64, usize) -> Mark| {
        let (mut series, mut rows) = (Vec::new(), Vec::new());
        for sweep in sweeps.iter().filter(|sweep| !sweep.members.is_empty()) {
            let (label, mut marks) = (source.name(sweep.group), Vec::new());
            for &(at, setting) in &sweep.members {
                let (mark, value) = (mark(values.place_of(setting), at), &setting.parameters[key]);
                rows.push((label, key, value, mark.y, mark.range.unzip()));
                marks.push(mark);
            }
            marks.sort_by(|a, b| a.x.total_cmp(&b.x));
            series.push(Series {
                label: label.to_owned().into(),
                style: source.style(sweep.group),
                marks,
                highlight: None,
            });
        }
        let chart = LineChart {
            x: values.axis(),
            y,
            trace: Trace::ErrorBars,
            series,
        };
        chart.marks().find(|(_, mark)| mark.y.is_finite())?;
        Some(Figure {
            name,
            title: format!("{title} against {key}"),
            caption,
            chart: Chart::Lines(chart),
            data: csv(&format!("solver,parameter,value,{measure},low,high"), rows),
        })
    };
    [
        figure(
            format!("sweep-{number}-ert"),
            "Expected cost",
            format!(
                "What a solution of a typical puzzle costs at each value of {key}, with its 95% interval."
            ),
            "typical_ert",
            cost_axis(cost),
            &|x, setting| source.typical(x, &[setting], &puzzles, cost),
        ),
        figure(
            format!("sweep-{number}"),
            "Success",
            format!("The share of trials solved at each value of {key}, with its 95% interval."),
            "success_rate",
            Axis::linear("Trials solved", Unit::Share),
            &|x, setting| source.success(x, &[setting], &puzzles),
        ),
    ]
}

/// For each pair of parameters that one sweep varies.
pub(super) fn heat_maps(source: &Source) -> Vec<Figure> {
    let sweeps = sweeps(source);
    let pairs = (sweeps.iter()).flat_map(|sweep| {
        sweep
            .keys
            .iter()
            .tuple_combinations()
            .map(move |keys| (sweep, keys))
    });
    let pairs = pairs
        .zip(1..)
        .filter(|((sweep, _), _)| !sweep.members.is_empty());
    let maps = pairs.flat_map(|((sweep, keys), number)| maps_of(source, sweep, keys, number));
    maps.take(MAX_PLOTS).collect()
}

/// The map of cost and, if its cells would differ, the map of success.
fn maps_of(
    source: &Source,
    sweep: &Sweep,
    (x, y): (&String, &String),
    number: usize,
) -> Vec<Figure> {
    let (label, cost, puzzles) = (
        source.name(sweep.group),
        source.analysis.cost,
        source.tried(),
    );
    let [across, mut down] = [x, y].map(|key| Values::new(&[sweep], key));
    // As on any axis, values grow upwards.
    down.texts.reverse();
    let place = |&(at, setting)| ([across.index_of(setting), down.index_of(setting)], at);
    let cells = sweep.members.iter().map(place).into_group_map().into_iter();
    let cells = cells.sorted().map(|(place, settings)| {
        let totals = source.totals(&settings, &puzzles);
        let ert = source.typical(0.0, &settings, &puzzles, cost).y;
        (place, totals.trials, [ert, totals.success_rate()])
    });
    let cells = cells.collect_vec();
    let rows = cells
        .iter()
        .map(|&([column, row], trials, [ert, success])| {
            let values = (x, &across.texts[column], y, &down.texts[row]);
            (label, values, trials, success, ert)
        });
    let header = "solver,x_parameter,x,y_parameter,y,trials,success_rate,typical_ert";
    let pooled = match sweep.keys.len() {
        2 => "",
        _ => ", pooled over the other swept parameters",
    };
    let figure = |ending, title, meaning, shading: Axis, is_success: bool| Figure {
        name: format!("heat-map-{number}{ending}"),
        title: format!("{title} of {label} by {x} and {y}"),
        caption: format!("{meaning} for each {x} and {y}{pooled}; darker is worse."),
        data: csv(header, rows.clone()),
        chart: Chart::HeatMap(HeatMap {
            across: (x.clone(), across.texts.clone()),
            down: (y.clone(), down.texts.iter().cloned().map_into().collect()),
            shading: shading.tight(),
            cells: (cells.iter())
                .map(|&(place, _, values)| (place, values[usize::from(is_success)]))
                .collect(),
        }),
    };
    let meaning = "What a solution of a typical puzzle costs";
    let mut figures = vec![figure("", "Expected cost", meaning, cost_axis(cost), false)];
    if !cells.iter().map(|(.., [_, success])| success).all_equal() {
        let (meaning, axis) = ("The share of trials solved", "Trials solved");
        let axis = Axis::linear(axis, Unit::Share);
        figures.push(figure("-success", "Success", meaning, axis, true));
    }
    figures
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
