//! One figure: a chart, its words and its data.

use crate::analysis::Interval;
use crate::report::draw::{Chart, LineChart, Mark};
use crate::report::table::csv;

pub(crate) struct Figure {
    /// The stem of its files. It never holds a user's text.
    pub name: String,
    pub section: Section,
    pub title: String,
    pub caption: String,
    pub chart: Chart,
    /// The CSV behind it.
    pub data: Vec<u8>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Section {
    Speed,
    Puzzles,
    Sweeps,
    Scaling,
    Search,
    EachPuzzle,
    Failures,
}

impl Mark {
    pub(super) fn at(x: f64, y: f64) -> Self {
        Self::within(x, y, None)
    }

    pub(super) fn within(x: f64, y: f64, interval: Option<Interval>) -> Self {
        Self {
            x,
            y,
            range: interval.map(|interval| (interval.low, interval.high)),
            count: 1,
        }
    }
}

impl Figure {
    /// The figure of a chart, unless it would be empty. `header` names the columns of its data:
    /// the series, x, y and, if it has five, the ends of the range.
    pub(super) fn of_lines(
        name: impl Into<String>,
        section: Section,
        title: String,
        caption: String,
        header: &str,
        chart: LineChart,
    ) -> Option<Self> {
        chart.marks().find(|(_, mark)| mark.y.is_finite())?;
        let columns = header.split(',').count() - 1;
        let rows = chart.marks().map(|(series, mark)| {
            let (low, high) = mark.range.unzip();
            (
                &series.label,
                [Some(mark.x), Some(mark.y), low, high][..columns].to_vec(),
            )
        });
        Some(Self {
            name: name.into(),
            section,
            title,
            caption,
            data: csv(header, rows),
            chart: Chart::Lines(chart),
        })
    }
}
