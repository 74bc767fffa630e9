//! Figures that come in pairs, one of cost and one of success: as curves, or as heat maps.

use itertools::Itertools;

use super::Figure;
use super::source::{Source, cost_axis};
use crate::report::draw::{Axis, Chart, HeatMap, Label, LineChart, Mark, Series, Trace};
use crate::report::table::csv;
use crate::report::unit::Unit;
use crate::results::{Cost, Totals};

const COST: &str = "Expected cost";
const SUCCESS: &str = "Success";

fn success_axis() -> Axis {
    Axis::linear("Trials solved", Unit::Share)
}

/// The distinct values of a parameter, and their places on its axis: their sizes, in order, if all
/// are numbers, and otherwise 0, 1, 2 and so on.
pub(super) fn axis_of<'a>(
    title: &str,
    values: impl Iterator<Item = &'a str>,
) -> (Axis, Vec<(f64, String)>) {
    let names = values.unique().map(str::to_owned).collect_vec();
    let number = |name: &String| name.parse().ok().filter(|number: &f64| number.is_finite());
    match names.iter().map(number).collect::<Option<Vec<_>>>() {
        Some(numbers) => {
            let marks = numbers.into_iter().zip(names);
            let marks = marks.sorted_by(|a, b| a.0.total_cmp(&b.0)).collect_vec();
            (Axis::marked(title, marks.clone()), marks)
        }
        None => {
            let marks = (0..).map(f64::from).zip(names).collect_vec();
            (Axis::named(title, marks.clone()), marks)
        }
    }
}

/// One setting on some puzzles, at a value of the parameter.
pub(super) type Point<'a> = (&'a str, usize, &'a [usize]);

pub(super) struct Curves<'a> {
    /// Of the figure of cost, and of the figure of success.
    pub names: [String; 2],
    pub parameter: &'a str,
    /// The words that end their titles.
    pub against: String,
    pub cost: Cost,
    /// What their captions must add.
    pub note: String,
    /// Each series, as yet without marks, and its points.
    pub lines: Vec<(Series, Vec<Point<'a>>)>,
}

impl Curves<'_> {
    pub fn figures(&self, source: &Source) -> Vec<Figure> {
        let costs = self.figure(0, cost_axis(self.cost), |setting, puzzles| {
            source.typical(&[setting], puzzles, self.cost)
        });
        let success = self.figure(1, success_axis(), |setting, puzzles| {
            let totals = source.totals(&[setting], puzzles);
            let interval = totals.success_interval();
            (totals.success_rate(), Some((interval.low, interval.high)))
        });
        costs.into_iter().chain(success).collect()
    }

    /// The first or the second of the pair. `measure` gives a point's height and its interval.
    fn figure(
        &self,
        which: usize,
        y: Axis,
        measure: impl Fn(usize, &[usize]) -> (f64, Option<(f64, f64)>),
    ) -> Option<Figure> {
        let points = self.lines.iter().flat_map(|(_, points)| points);
        let (x, places) = axis_of(self.parameter, points.map(|point| point.0));
        let (mut series, mut rows) = (Vec::new(), Vec::new());
        for (line, points) in &self.lines {
            let mut marks = Vec::new();
            for (x, value) in &places {
                for &(_, setting, puzzles) in points.iter().filter(|point| point.0 == value) {
                    let (y, range) = measure(setting, puzzles);
                    rows.push((&line.label.text, self.parameter, value, y, range.unzip()));
                    marks.push(Mark::within(*x, y, range));
                }
            }
            series.push(Series::new(line.label.clone(), line.style, marks));
        }
        rows.iter().find(|(.., y, _)| y.is_finite())?;
        let (title, key, meaning) = [
            (
                COST,
                "typical_ert",
                "What a solution of a typical puzzle costs, failed trials included",
            ),
            (SUCCESS, "success_rate", "The share of trials solved"),
        ][which];
        let trace = Trace::ErrorBars;
        Some(Figure {
            name: self.names[which].clone(),
            title: format!("{title} against {}", self.against),
            caption: format!("{meaning}, with its 95% interval.{}", self.note),
            data: csv(&format!("solver,parameter,value,{key},low,high"), rows),
            chart: Chart::Lines(LineChart {
                x,
                y,
                trace,
                series,
            }),
        })
    }
}

pub(super) struct Cell<'a> {
    /// Its column and its row.
    pub place: [usize; 2],
    /// What names it in the data.
    pub fields: Vec<&'a str>,
    pub totals: Totals,
    pub cost: f64,
}

pub(super) struct Maps<'a> {
    /// Of the map of cost.
    pub name: String,
    /// The words that end their titles.
    pub subject: String,
    /// What their captions must add.
    pub note: String,
    /// The columns of a cell's fields, and the column of its cost.
    pub keys: [&'a str; 2],
    pub across: (String, Vec<String>),
    pub down: (String, Vec<Label>),
    pub cost_axis: Axis,
    pub cells: Vec<Cell<'a>>,
}

impl Maps<'_> {
    pub fn figures(&self) -> Vec<Figure> {
        let meaning = "What one solution costs, failed trials included";
        let mut figures = vec![self.figure("", COST, meaning, &self.cost_axis, |cell| cell.cost)];
        // Where every cell is all or nothing, the first map's crosses say as much.
        if (self.cells.iter()).any(|cell| (1..cell.totals.trials).contains(&cell.totals.solved)) {
            let (meaning, rate) = ("The share of trials solved", |cell: &Cell| {
                cell.totals.success_rate()
            });
            figures.push(self.figure("-success", SUCCESS, meaning, &success_axis(), rate));
        }
        figures
    }

    fn figure(
        &self,
        ending: &str,
        title: &str,
        meaning: &str,
        axis: &Axis,
        measure: fn(&Cell) -> f64,
    ) -> Figure {
        let [fields, cost] = self.keys;
        let rows = self.cells.iter().map(|cell| {
            let Totals { trials, solved, .. } = cell.totals;
            (
                &cell.fields,
                trials,
                solved,
                cell.totals.success_rate(),
                cell.cost,
            )
        });
        Figure {
            name: format!("{}{ending}", self.name),
            title: format!("{title} {}", self.subject),
            caption: format!("{meaning}; darker is harder.{}", self.note),
            data: csv(&format!("{fields},trials,solved,success_rate,{cost}"), rows),
            chart: Chart::HeatMap(HeatMap {
                across: self.across.clone(),
                down: self.down.clone(),
                shading: axis.clone().tight(),
                cells: (self.cells.iter().map(|cell| (cell.place, measure(cell)))).collect(),
            }),
        }
    }
}
