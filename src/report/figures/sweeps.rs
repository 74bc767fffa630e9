//! Success and cost against the parameters of each sweep.

use std::collections::BTreeMap;

use super::{Figure, Section};
use crate::analysis::{Analysis, Standing, Totals};
use crate::report::draw::{Axis, HeatMap, LineChart, Mark, STYLES, Series, Spread};
use crate::report::table::csv;
use crate::report::{Unit, tables};
use crate::results::Setting;

/// Past this many figures the tables serve better.
const MAX_PLOTS: usize = 24;

/// The settings of one `[[solver]]` table.
struct Sweep<'a> {
    members: Vec<(&'a Setting, &'a Standing)>,
}

impl<'a> Sweep<'a> {
    fn group(&self) -> &'a str {
        &self.members[0].0.group
    }

    fn keys(&self) -> &'a [String] {
        &self.members[0].0.swept
    }
}

/// The values that some settings give one parameter: in order of size if all are numbers.
fn values<'a>(settings: impl Iterator<Item = &'a Setting>, key: &str) -> Vec<(f64, String)> {
    let mut texts: Vec<&String> = Vec::new();
    for text in settings.map(|setting| &setting.parameters[key]) {
        if !texts.contains(&text) {
            texts.push(text);
        }
    }
    let numbers: Option<Vec<f64>> = texts
        .iter()
        .map(|text| text.parse().ok().filter(|number: &f64| number.is_finite()))
        .collect();
    let places = numbers.unwrap_or_else(|| (0..texts.len()).map(|place| place as f64).collect());
    let mut values: Vec<_> = places.into_iter().zip(texts.into_iter().cloned()).collect();
    values.sort_by(|(a, _), (b, _)| a.total_cmp(b));
    values
}

fn index_of(values: &[(f64, String)], setting: &Setting, key: &str) -> usize {
    values
        .iter()
        .position(|(_, text)| *text == setting.parameters[key])
        .unwrap_or(0)
}

pub(super) fn figures(analysis: &Analysis) -> Vec<Figure> {
    let settings = &analysis.results.design().settings;
    let members: Vec<_> = analysis
        .in_file_order()
        .into_iter()
        .map(|standing| (&settings[standing.setting], standing))
        .collect();
    let sweeps = members
        .chunk_by(|(a, _), (b, _)| (&a.group, &a.swept) == (&b.group, &b.swept))
        .filter(|members| members.len() > 1);
    let sweeps: Vec<_> = sweeps
        .map(|members| Sweep {
            members: members.to_vec(),
        })
        .collect();

    // Solvers that sweep the same single parameter share a plot.
    let mut by_key: BTreeMap<&str, Vec<&Sweep>> = BTreeMap::new();
    let mut pairs = Vec::new();
    for sweep in &sweeps {
        match sweep.keys() {
            [key] => by_key.entry(key).or_default().push(sweep),
            keys => pairs.extend((0..keys.len()).flat_map(|first| {
                (first + 1..keys.len()).map(move |second| (sweep, [&keys[first], &keys[second]]))
            })),
        }
    }
    let shared = by_key
        .iter()
        .flat_map(|(&key, sweeps)| sweeps.chunks(STYLES).map(move |sweeps| (key, sweeps)));
    let mut figures: Vec<_> = shared
        .zip(1..)
        .flat_map(|((key, sweeps), number)| curves(analysis, number, key, sweeps))
        .flatten()
        .take(MAX_PLOTS)
        .collect();
    figures.extend(
        pairs
            .into_iter()
            .take(MAX_PLOTS)
            .zip(1..)
            .map(|((sweep, keys), number)| heat_map(number, sweep, keys)),
    );
    figures
}

fn curves(analysis: &Analysis, number: usize, key: &str, sweeps: &[&Sweep]) -> [Option<Figure>; 2] {
    let values = values(
        sweeps
            .iter()
            .flat_map(|sweep| &sweep.members)
            .map(|&(setting, _)| setting),
        key,
    );
    let figure = |name: String,
                  title: &str,
                  y: Axis,
                  caption: String,
                  measure: &str,
                  mark: &dyn Fn(f64, &Standing) -> Mark| {
        let (mut series, mut rows) = (Vec::new(), Vec::new());
        for (style, sweep) in sweeps.iter().enumerate() {
            let mut marks = Vec::new();
            for &(setting, standing) in &sweep.members {
                let (x, value) = &values[index_of(&values, setting, key)];
                let mark = mark(*x, standing);
                rows.push((sweep.group(), key, value, mark.y, mark.range.unzip()));
                marks.push(mark);
            }
            marks.sort_by(|a, b| a.x.total_cmp(&b.x));
            series.push(Series {
                label: sweep.group().to_owned(),
                style,
                marks,
            });
        }
        let chart = LineChart {
            title: format!("{title} against {key}"),
            x: Axis::marked(key, values.clone()),
            y,
            spread: Spread::Bars,
            series,
        };
        let data = csv(&format!("solver,parameter,value,{measure},low,high"), rows);
        Figure::of_lines(name, Section::Sweeps, caption, "solver,x,y", &chart)
            .map(|figure| Figure { data, ..figure })
    };
    let cost = analysis.cost;
    [
        figure(
            format!("sweep-{number}"),
            "Success",
            Axis::linear("Trials solved", Unit::Share),
            format!(
                "The share of trials solved at each value of {key}, with Wilson's 95% interval."
            ),
            "success_rate",
            &|x, standing| {
                Mark::within(
                    x,
                    standing.overall.totals.success_rate(),
                    Some(standing.overall.totals.success_interval()),
                )
            },
        ),
        figure(
            format!("sweep-{number}-ert"),
            "Expected cost",
            Axis::log(format!("ERT in {}", cost.noun()), cost.unit()),
            format!(
                "The cost of a solution at each value of {key}, with a 95% interval {}; a missing point solved nothing.",
                tables::interval_method(analysis)
            ),
            "ert",
            &|x, standing| {
                Mark::within(
                    x,
                    standing.overall.totals.ert(cost),
                    tables::ert_interval(standing, cost),
                )
            },
        ),
    ]
}

fn heat_map(number: usize, sweep: &Sweep, keys: [&String; 2]) -> Figure {
    let axes = keys.map(|key| values(sweep.members.iter().map(|&(setting, _)| setting), key));
    let mut cells: BTreeMap<[usize; 2], Totals> = BTreeMap::new();
    for &(setting, standing) in &sweep.members {
        let cell = cells
            .entry([0, 1].map(|way| index_of(&axes[way], setting, keys[way])))
            .or_default();
        *cell = *cell + standing.overall.totals;
    }
    let rows = cells.iter().map(|(&[column, row], totals)| {
        (
            sweep.group(),
            keys[0],
            &axes[0][column].1,
            keys[1],
            &axes[1][row].1,
            totals.trials,
            totals.success_rate(),
        )
    });
    let chart = HeatMap {
        title: format!("Trials solved by {}", sweep.group()),
        axes: [0, 1].map(|way| {
            (
                keys[way].clone(),
                axes[way].iter().map(|(_, text)| text.clone()).collect(),
            )
        }),
        cells: cells
            .iter()
            .map(|(&cell, totals)| (cell, totals.success_rate()))
            .collect(),
    };
    let pooled = if sweep.keys().len() > 2 {
        ", pooled over the other swept parameters"
    } else {
        ""
    };
    Figure {
        name: format!("heat-map-{number}"),
        section: Section::Sweeps,
        caption: format!(
            "The share of trials solved for each {} and {}{pooled}; darker is better.",
            keys[0], keys[1]
        ),
        canvas: chart.draw(),
        data: csv(
            "solver,x_parameter,x,y_parameter,y,trials,success_rate",
            rows,
        ),
    }
}
