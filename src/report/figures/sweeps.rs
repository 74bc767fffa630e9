//! Success and cost against the parameters of each sweep.

use std::collections::HashMap;

use itertools::Itertools;

use super::figure::{Figure, Section};
use super::shown::Shown;
use crate::analysis::{Analysis, Standing, Totals};
use crate::report::draw::{Axis, COLOURS, Chart, HeatMap, LineChart, Mark, Trace};
use crate::report::table::csv;
use crate::report::unit::Unit;
use crate::results::Setting;

/// Past this many figures the tables serve better.
const MAX_PLOTS: usize = 24;

/// The settings of one `[[solver]]` table.
struct Sweep<'a> {
    group: &'a str,
    keys: &'a [String],
    /// Those that have a standing. Sweeps with none are still counted, so that choosing some
    /// settings renames no figure.
    members: Vec<(&'a Setting, &'a Standing)>,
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
        let mut texts = Vec::new();
        for (setting, _) in sweeps.iter().flat_map(|sweep| &sweep.members) {
            if !texts.contains(&setting.parameters[key]) {
                texts.push(setting.parameters[key].clone());
            }
        }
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

pub(super) fn figures(analysis: &Analysis, shown: &Shown) -> Vec<Figure> {
    let standings: HashMap<_, _> = (analysis.ranking.iter())
        .map(|standing| (analysis.label(standing), standing))
        .collect();
    let tables = (analysis.results.design().settings)
        .chunk_by(|a, b| (&a.group, &a.swept) == (&b.group, &b.swept));
    let sweeps = tables
        .filter(|settings| settings.len() > 1)
        .map(|settings| Sweep {
            group: &settings[0].group,
            keys: &settings[0].swept,
            members: (settings.iter())
                .filter_map(|setting| Some((setting, *standings.get(&*setting.label)?)))
                .collect(),
        });
    let sweeps: Vec<_> = sweeps.collect();

    // Solvers that sweep the same single parameter share a plot.
    let (mut singles, mut pairs) = (Vec::new(), Vec::new());
    for sweep in &sweeps {
        match sweep.keys {
            [key] => singles.push((key.as_str(), sweep)),
            keys => pairs.extend((0..keys.len()).flat_map(|first| {
                (first + 1..keys.len()).map(move |second| (sweep, [&keys[first], &keys[second]]))
            })),
        }
    }
    let by_key = singles
        .into_iter()
        .into_group_map()
        .into_iter()
        .sorted_by_key(|group| group.0)
        .collect_vec();
    let shared = (by_key.iter())
        .flat_map(|(key, sweeps)| sweeps.chunks(COLOURS).map(move |sweeps| (*key, sweeps)));
    let curves = shared
        .zip(1..)
        .flat_map(|((key, sweeps), number)| curves(analysis, shown, number, key, sweeps));
    let heat_maps = (pairs.into_iter().zip(1..))
        .filter_map(|((sweep, keys), number)| heat_map(shown, number, sweep, keys));
    curves
        .flatten()
        .take(MAX_PLOTS)
        .chain(heat_maps.take(MAX_PLOTS))
        .collect()
}

fn curves(
    analysis: &Analysis,
    shown: &Shown,
    number: usize,
    key: &str,
    sweeps: &[&Sweep],
) -> [Option<Figure>; 2] {
    let (values, cost) = (Values::new(sweeps, key), analysis.cost);
    let figure =
        |name, title: &str, y, caption, measure: &str, mark: &dyn Fn(f64, &Standing) -> Mark| {
            let (mut series, mut rows) = (Vec::new(), Vec::new());
            for sweep in sweeps.iter().filter(|sweep| !sweep.members.is_empty()) {
                let mut marks = Vec::new();
                for &(setting, standing) in &sweep.members {
                    let mark = mark(values.place_of(setting), standing);
                    rows.push((
                        sweep.group,
                        key,
                        &setting.parameters[key],
                        mark.y,
                        mark.range.unzip(),
                    ));
                    marks.push(mark);
                }
                marks.sort_by(|a, b| a.x.total_cmp(&b.x));
                series.push(shown.one_series(sweep.group, marks));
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
                section: Section::Sweeps,
                title: format!("{title} against {key}"),
                caption,
                chart: Chart::Lines(chart),
                data: csv(&format!("solver,parameter,value,{measure},low,high"), rows),
            })
        };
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
                let totals = standing.totals;
                Mark::within(x, totals.success_rate(), Some(totals.success_interval()))
            },
        ),
        figure(
            format!("sweep-{number}-ert"),
            "Expected cost",
            Axis::log(format!("ERT in {}", cost.noun()), cost.unit()),
            format!(
                "The cost of a solution at each value of {key}, with a 95% interval {}; a missing point solved nothing.",
                "over puzzles"
            ),
            "ert",
            &|x, standing| {
                Mark::within(
                    x,
                    standing.totals.ert(cost),
                    standing.typical(cost).interval,
                )
            },
        ),
    ]
}

fn heat_map(shown: &Shown, number: usize, sweep: &Sweep, keys: [&String; 2]) -> Option<Figure> {
    sweep.members.first()?;
    let [across, mut down] = keys.map(|key| Values::new(&[sweep], key));
    // As on any axis, values grow upwards.
    down.texts.reverse();
    let cell = |setting| [across.index_of(setting), down.index_of(setting)];
    let members =
        (sweep.members.iter()).map(|&(setting, standing)| (cell(setting), standing.totals));
    let cells: Vec<(_, Totals)> = (members
        .into_group_map()
        .into_iter()
        .sorted_by_key(|group| group.0)
        .collect_vec()
        .into_iter())
    .map(|(cell, totals)| (cell, totals.into_iter().sum()))
    .collect();
    let rows = cells.iter().map(|&([column, row], totals)| {
        let (x, y) = (
            (across.key, &across.texts[column]),
            (down.key, &down.texts[row]),
        );
        (sweep.group, x, y, totals.trials, totals.success_rate())
    });
    let pooled = if sweep.keys.len() > 2 {
        ", pooled over the other swept parameters"
    } else {
        ""
    };
    Some(Figure {
        name: format!("heat-map-{number}"),
        section: Section::Sweeps,
        title: format!("Trials solved by {}", shown.name(sweep.group)),
        caption: format!(
            "The share of trials solved for each {} and {}{pooled}; darker is better.",
            keys[0], keys[1]
        ),
        data: csv(
            "solver,x_parameter,x,y_parameter,y,trials,success_rate",
            rows,
        ),
        chart: Chart::HeatMap(HeatMap {
            axes: [across, down].map(|values| (values.key.to_owned(), values.texts)),
            shading: Axis::linear("Trials solved", Unit::Share),
            cells: cells
                .iter()
                .map(|&(cell, totals)| (cell, totals.success_rate()))
                .collect(),
        }),
    })
}
