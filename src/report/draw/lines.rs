//! Lines with bands, points with error bars, or a cloud of points; and a legend under the plot.

use itertools::Itertools;

use super::Chart;
use super::axis::{Axis, Scale};
use super::canvas::{Canvas, LINE, MARGIN, MUTED, Pen, Point};
use super::labels::{Label, Labels};
use super::palette::{MARKERS, Style};
use crate::analysis::{Estimate, sorted};
use crate::report::unit::only_if;

/// The width of a legend's sample of a line, with the space after it.
const SWATCH: f64 = 24.0;
/// A curve has markers on only a few of its points, this far apart.
const MARKER_SPACING: f64 = 50.0;
/// Points that would hide one another are set side by side, this far apart if there is room.
const DODGE: f64 = 5.0;

pub(crate) struct Mark {
    pub x: f64,
    /// Its interval is drawn as a band or an error bar.
    pub y: Estimate,
    /// How many things it stands for, in a cloud.
    pub count: u64,
    /// What to call it, if not by its series' label.
    pub name: Option<String>,
}

impl Mark {
    pub fn at(x: f64, y: f64) -> Self {
        Self::new(x, Estimate::new(y, None))
    }

    pub fn new(x: f64, y: Estimate) -> Self {
        let (count, name) = (1, None);
        Self { x, y, count, name }
    }
}

pub(crate) struct Series {
    pub label: Label,
    pub style: Style,
    pub marks: Vec<Mark>,
    /// A point that gets a large marker. The line then has no others.
    pub highlight: Option<Mark>,
}

/// How the marks of a series are drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Trace {
    Bands,
    ErrorBars,
    /// Unjoined, and larger for a larger count.
    Cloud,
    /// A cloud whose axes are alike, with the line on which x equals y.
    Pairs,
}

pub(crate) struct LineChart {
    /// Across, and up.
    pub axes: [Axis; 2],
    pub trace: Trace,
    pub series: Vec<Series>,
}

impl Chart for LineChart {
    fn draw(&self, canvas: &mut Canvas) {
        let highlights = self.series.iter().flat_map(|series| &series.highlight);
        let (mut across, mut up) = (Vec::new(), Vec::new());
        for mark in self.marks().map(|(_, mark)| mark).chain(highlights) {
            across.push(mark.x);
            up.extend(self.axes[1].reach(mark.y));
        }
        if self.trace == Trace::Pairs {
            up.append(&mut across);
            across.clone_from(&up);
        }
        let height = 70.0 + 0.27 * canvas.width;
        let is_unsolved = |mark: &Mark| mark.y.value.is_infinite();
        let never = (self.marks().any(|(_, mark)| is_unsolved(mark))).then(|| canvas.row(LINE));
        let top = canvas.grow(height + 2.0) + 2.0;
        let y = self.axes[1].fit(up.into_iter()).between(top + height, top);
        let left = y.draw_up(canvas, canvas.right());
        let x = self.axes[0].fit(across.into_iter());
        let dodging = Dodging::new(self, x.between(left, canvas.right()));
        dodging.x.draw_across(canvas, top);
        if self.trace == Trace::Pairs {
            canvas.line([(left, y.start), (canvas.right(), y.end)], MUTED, 0.6);
        }

        // The first series, which is the best, ends up on top.
        for (index, series) in self.series.iter().enumerate().rev() {
            let shown = (series.marks.iter()).filter(|mark| dodging.shows(mark, &y));
            let ends = shown.filter_map(|mark| {
                let (x, ends) = (dodging.place(index, mark), mark.y.interval?);
                Some([ends.low, ends.high].map(|end| (x, y.place(end))))
            });
            self.draw_ranges(canvas, series, ends.collect());
        }
        for index in (0..self.series.len()).rev() {
            self.draw_marks(canvas, index, &dodging, &y);
        }
        // What was never solved gets a row of its own above the plot.
        if let Some(never) = never {
            canvas.text((left - 4.0, never), "never", Pen::RIGHT.coloured(MUTED));
            for (index, series) in self.series.iter().enumerate() {
                for mark in series.marks.iter().filter(|mark| is_unsolved(mark)) {
                    let at = (dodging.place(index, mark), never);
                    self.draw_point(canvas, series, mark, at, dodging.marker_size);
                }
            }
        }
        self.draw_legend(canvas, left);
    }
}

/// Sets side by side the points that several series have at one x, in the order of the legend.
struct Dodging<'a> {
    x: Scale<'a>,
    /// The index that a series in the middle would have.
    middle: f64,
    /// Each x that has points, in order, and the step there from one series to the next.
    steps: Vec<(f64, f64)>,
    /// Markers shrink to fit the narrowest step, as far as they can still be told apart.
    marker_size: f64,
}

impl<'a> Dodging<'a> {
    fn new(chart: &LineChart, x: Scale<'a>) -> Self {
        let is_dodged = matches!(chart.trace, Trace::ErrorBars | Trace::Cloud);
        let count = if is_dodged { chart.series.len() } else { 1 } as f64;
        let middle = (count - 1.0) / 2.0;
        let x = x.padded((DODGE * middle).min((x.end - x.start) / 10.0));
        let mut values = sorted(chart.marks().map(|(_, mark)| mark.x));
        values.dedup();
        // Together the series take three quarters of the way to a neighbour, which in a cloud is
        // the next whole number.
        let step = |(index, &value): (usize, &f64)| {
            let (place, before) = (x.place(value), values[..index].last().copied());
            let after = match chart.trace {
                Trace::Cloud => Some(value + 1.0),
                _ => values.get(index + 1).copied(),
            };
            let gaps = (before.into_iter().chain(after)).map(|it| (x.place(it) - place).abs());
            let edge = 2.0 * (place - x.start).min(x.end - place);
            let room = gaps.map(|gap| 0.75 * gap).fold(edge, f64::min);
            (value, (room / count).min(DODGE))
        };
        let steps = values.iter().enumerate().map(step).collect_vec();
        let least = steps.iter().map(|&(_, step)| step).fold(DODGE, f64::min);
        Self {
            x,
            middle,
            steps,
            marker_size: (least / DODGE).max(if count > 1.0 { 0.65 } else { 1.0 }),
        }
    }

    fn place(&self, series: usize, mark: &Mark) -> f64 {
        let at = self.steps.partition_point(|&(value, _)| value < mark.x);
        let shift = only_if(self.middle > 0.0, series as f64 - self.middle);
        self.x.place(mark.x) + shift * self.steps[at].1
    }

    fn shows(&self, mark: &Mark, y: &Scale) -> bool {
        self.x.shows(mark.x) && y.shows(mark.y.value)
    }
}

impl LineChart {
    pub fn new(trace: Trace, axes: [Axis; 2], series: Vec<Series>) -> Self {
        Self {
            axes,
            trace,
            series,
        }
    }

    pub fn marks(&self) -> impl Iterator<Item = (&Series, &Mark)> {
        (self.series.iter()).flat_map(|series| series.marks.iter().map(move |mark| (series, mark)))
    }

    /// Nothing lies between two names, so a line between them would mislead.
    fn is_joined(&self) -> bool {
        matches!(self.trace, Trace::Bands | Trace::ErrorBars) && !self.axes[0].is_named
    }

    fn draw_ranges(&self, canvas: &mut Canvas, series: &Series, ends: Vec<[Point; 2]>) {
        let colour = series.style.colour();
        if self.trace == Trace::ErrorBars {
            (ends.into_iter()).for_each(|ends| canvas.line(ends, colour, 0.6));
        } else if ends.len() > 1 {
            let (lows, highs) = (ends.iter().map(|it| it[0]), ends.iter().map(|it| it[1]));
            canvas.fill(lows.chain(highs.rev()).collect(), colour, 0.14);
        }
    }

    /// A value that an axis cannot show leaves a gap.
    fn draw_marks(&self, canvas: &mut Canvas, index: usize, x: &Dodging, y: &Scale) {
        let series = &self.series[index];
        let most = self.marks().map(|(_, mark)| mark.count).max().unwrap_or(1);
        let size = |mark: &Mark| match most {
            _ if self.trace == Trace::Pairs => 0.7,
            1 => x.marker_size,
            _ => 0.6 + (mark.count as f64 / most as f64).sqrt(),
        };
        let place = |mark: &Mark| (x.place(index, mark), y.place(mark.y.value));
        let runs = series.marks.split(|mark| !x.shows(mark, y));
        for run in runs.filter(|run| !run.is_empty()) {
            let points = run.iter().map(place).collect_vec();
            if self.is_joined() {
                series.style.draw_line(canvas, &points);
            }
            // Staggered, so that lines that coincide can each be seen.
            let stagger = MARKER_SPACING * (series.style.marker + 1) as f64 / MARKERS as f64;
            let mut next = (points[0].0 + stagger).min(points[points.len() - 1].0);
            for (point, mark) in points.into_iter().zip(run) {
                if self.trace != Trace::Bands {
                    self.draw_point(canvas, series, mark, point, size(mark));
                } else if point.0 >= next && series.highlight.is_none() {
                    series.style.draw_marker(canvas, point, 1.0);
                    next = point.0 + MARKER_SPACING;
                }
            }
        }
        if let Some(mark) = &series.highlight {
            self.draw_point(canvas, series, mark, place(mark), 1.4);
        }
    }

    /// A marker that tells its numbers.
    fn draw_point(&self, canvas: &mut Canvas, series: &Series, mark: &Mark, at: Point, size: f64) {
        series.style.draw_marker(canvas, at, size);
        let name = mark.name.as_ref().unwrap_or(&series.label.text);
        let (x, y) = (self.axes[0].spell(mark.x), self.axes[1].spell(mark.y.value));
        let corners = [-4.0, 4.0].map(|reach| (at.0 + reach, at.1 + reach));
        canvas.tip(corners, format!("{name}: {x}, {y}"));
    }

    /// Under the plot if that takes no more rows, and otherwise across the whole figure.
    fn draw_legend(&self, canvas: &mut Canvas, plot_left: f64) {
        const BETWEEN: f64 = 8.0;
        let names = self.series.iter().map(|series| &series.label);
        let labels = Labels::fit(names, canvas.room() - SWATCH);
        let (entry, count) = (SWATCH + labels.width() + BETWEEN, self.series.len());
        let fitting = |left: f64| ((canvas.right() + BETWEEN - left) / entry) as usize;
        let columns = count.div_ceil(count.div_ceil(fitting(MARGIN).max(1)));
        let is_under_plot = fitting(plot_left) >= columns;
        let left = if is_under_plot { plot_left } else { MARGIN };
        canvas.grow(3.0);
        for row in (0..count).collect_vec().chunks(columns) {
            let heights = row.iter().map(|&index| labels.height(index));
            let y = canvas.row(heights.fold(0.0, f64::max) + 0.5);
            for (column, &index) in row.iter().enumerate() {
                let (x, style) = (left + entry * column as f64, self.series[index].style);
                if self.is_joined() {
                    style.draw_line(canvas, &[(x, y), (x + SWATCH - 4.0, y)]);
                }
                style.draw_marker(canvas, (x + SWATCH / 2.0 - 2.0, y), 1.0);
                canvas.lines((x + SWATCH, y), &labels.each[index], Pen::LEFT);
            }
        }
        labels.draw_key(canvas);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::draw::canvas::Shape;
    use crate::report::draw::{Dash, Width};
    use crate::report::unit::Unit;

    #[test]
    fn the_error_bars_of_equal_series_stand_apart_and_within_the_figure() {
        let values = ["4", "6", "9", "16", "25", "60"];
        let series = |colour| Series {
            label: format!("s{colour}").into(),
            style: Style {
                colour,
                marker: 0,
                dash: Dash::Solid,
            },
            marks: Vec::from(
                values.map(|x| Mark::new(x.parse().unwrap(), Estimate::within(1.0, 0.5, 1.0))),
            ),
            highlight: None,
        };
        let axes = [
            Axis::marked("x", values.into_iter()),
            Axis::linear("y", Unit::Share),
        ];
        for width in [Width::COLUMN, Width::SCREEN] {
            let mut canvas = Canvas::new(width, None);
            LineChart::new(Trace::ErrorBars, axes.clone(), (0..6).map(series).collect())
                .draw(&mut canvas);
            let bars = sorted(canvas.shapes.iter().filter_map(|shape| match shape {
                Shape::Line(ends, _, 0.6) => Some(ends[0].0),
                _ => None,
            }));
            assert_eq!(bars.len(), 36);
            assert!(
                bars.windows(2).all(|pair| pair[1] - pair[0] > 0.6),
                "{bars:?}"
            );
            assert!(bars[35] < canvas.right());
        }
    }
}
