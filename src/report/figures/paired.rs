//! Figures that come in pairs, one of cost and one of success: as curves, or as heat maps.

use super::Figure;
use super::source::{Source, cost_axis};
use crate::report::draw::{Axis, HeatMap, Label, LineChart, Mark, Series, Style, Trace};
use crate::report::table::csv;
use crate::report::unit::{Unit, only_if};
use crate::results::{Measure, Totals};

const SHARE_SOLVED: &str = "The share of trials solved";

pub(super) fn success_axis() -> Axis {
    Axis::linear("Trials solved", Unit::Share)
}

/// One setting on some puzzles, at a value of the parameter.
pub(super) type Point<'a> = (&'a str, usize, &'a [usize]);

pub(super) struct Curves<'a> {
    /// Of the figure of cost, and of the figure of success.
    pub names: [String; 2],
    pub parameter: &'a str,
    /// The words that end their titles.
    pub against: String,
    pub cost: Measure,
    /// What their captions must add.
    pub note: String,
    pub lines: Vec<(Label, Style, Vec<Point<'a>>)>,
}

impl Curves<'_> {
    pub fn figures(&self, source: &Source) -> Vec<Figure> {
        Vec::from_iter(
            [false, true]
                .into_iter()
                .filter_map(|it| self.figure(source, it)),
        )
    }

    fn figure(&self, source: &Source, of_success: bool) -> Option<Figure> {
        let points = self.lines.iter().flat_map(|(.., points)| points);
        let x = Axis::marked(self.parameter, points.map(|point| point.0));
        let (mut series, mut rows) = (Vec::new(), Vec::new());
        for (label, style, points) in &self.lines {
            let mut marks = Vec::new();
            for (x, value) in &x.marks {
                for &(value, setting, puzzles) in points.iter().filter(|point| point.0 == value) {
                    let y = match of_success {
                        true => source.analysis.side(&[setting], puzzles).totals().success(),
                        false => source.typical(&[setting], puzzles, self.cost),
                    };
                    rows.push((&label.text, self.parameter, value, y.fields()));
                    marks.push(Mark::new(*x, y));
                }
            }
            series.push(Series {
                label: label.clone(),
                style: *style,
                marks,
                highlight: None,
            });
        }
        (rows.iter()).find(|(.., [y, ..])| y.is_some_and(f64::is_finite))?;
        let typical = "What a solution of a typical puzzle costs, failed trials included";
        let (title, key, meaning, y) = match of_success {
            true => ("Success", "success_rate", SHARE_SOLVED, success_axis()),
            false => (
                "Expected cost",
                "typical_ert",
                typical,
                cost_axis(self.cost),
            ),
        };
        let dodged = only_if(series.len() > 1, " Points at one value stand side by side.");
        Some(Figure {
            name: self.names[usize::from(of_success)].clone(),
            title: format!("{title} against {}", self.against),
            caption: format!("{meaning}, with its 95% interval.{dodged}{}", self.note),
            data: csv(&format!("solver,parameter,value,{key},low,high"), rows),
            chart: Box::new(LineChart::new(Trace::ErrorBars, [x, y], series)),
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
    /// Of the data: a cell's fields, its trials, solved trials and success rate, and its cost.
    pub header: &'a str,
    pub across: (String, Vec<String>),
    pub down: (String, Vec<Label>),
    pub cost_axis: Axis,
    pub cells: Vec<Cell<'a>>,
}

impl Maps<'_> {
    pub fn figures(&self) -> Vec<Figure> {
        // Where every cell is all or nothing, the crosses on the map of cost say as much.
        let is_mixed = |cell: &Cell| (1..cell.totals.trials).contains(&cell.totals.solved);
        let success = (self.cells.iter().any(is_mixed)).then(|| self.figure(true));
        [self.figure(false)].into_iter().chain(success).collect()
    }

    fn figure(&self, of_success: bool) -> Figure {
        let (mut rows, mut cells) = (Vec::new(), Vec::new());
        for cell in &self.cells {
            let (totals, rate) = (cell.totals, cell.totals.success_rate());
            rows.push((&cell.fields, totals.trials, totals.solved, rate, cell.cost));
            cells.push((cell.place, if of_success { rate } else { cell.cost }));
        }
        let cost = "What one solution costs, failed trials included";
        let (ending, title, meaning, axis) = match of_success {
            true => ("-success", "Success", SHARE_SOLVED, success_axis()),
            false => ("", "Expected cost", cost, self.cost_axis.clone()),
        };
        Figure {
            name: format!("{}{ending}", self.name),
            title: format!("{title} {}", self.subject),
            caption: format!("{meaning}; darker is harder.{}", self.note),
            data: csv(self.header, rows),
            chart: Box::new(HeatMap {
                across: self.across.clone(),
                down: self.down.clone(),
                shading: axis.tight(),
                cells,
            }),
        }
    }
}
