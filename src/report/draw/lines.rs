//! Lines with bands, points with error bars, or a cloud of points; and a legend under the plot.

use super::axis::{Axis, Scale};
use super::canvas::{Canvas, LINE, MARGIN, MUTED, Pen, Point};
use super::labels::{Label, Labels};
use super::palette::{MARKERS, Style};

/// The width of a legend's sample of a line, with the space after it.
const SWATCH: f64 = 24.0;
/// A curve has markers on only a few of its points, this far apart.
const MARKER_SPACING: f64 = 50.0;
/// Points that would hide one another are set side by side, this far apart.
const DODGE: f64 = 5.0;

pub(crate) struct Mark {
    pub x: f64,
    pub y: f64,
    /// The ends of its band or error bar.
    pub range: Option<(f64, f64)>,
    /// How many things it stands for, in a cloud.
    pub count: u64,
    /// What to call it, if not by its series' label.
    pub name: Option<String>,
}

impl Mark {
    pub fn at(x: f64, y: f64) -> Self {
        Self::within(x, y, None)
    }

    pub fn within(x: f64, y: f64, range: Option<(f64, f64)>) -> Self {
        Self {
            x,
            y,
            range,
            count: 1,
            name: None,
        }
    }
}

pub(crate) struct Series {
    pub label: Label,
    pub style: Style,
    pub marks: Vec<Mark>,
    /// A point that gets a large marker. The line then has no others.
    pub highlight: Option<Mark>,
}

impl Series {
    pub fn new(label: Label, style: Style, marks: Vec<Mark>) -> Self {
        Self {
            label,
            style,
            marks,
            highlight: None,
        }
    }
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
    pub x: Axis,
    pub y: Axis,
    pub trace: Trace,
    pub series: Vec<Series>,
}

impl LineChart {
    pub fn marks(&self) -> impl Iterator<Item = (&Series, &Mark)> {
        (self.series.iter()).flat_map(|series| series.marks.iter().map(move |mark| (series, mark)))
    }

    /// Nothing lies between two names, so a line between them would mislead.
    fn is_joined(&self) -> bool {
        matches!(self.trace, Trace::Bands | Trace::ErrorBars) && !self.x.is_named()
    }

    pub(super) fn draw(&self, canvas: &mut Canvas) {
        let highlights = self.series.iter().flat_map(|series| &series.highlight);
        let (mut across, mut up) = (Vec::new(), Vec::new());
        for mark in self.marks().map(|(_, mark)| mark).chain(highlights) {
            across.push(mark.x);
            up.extend(self.y.reach(mark.y, mark.range));
        }
        if self.trace == Trace::Pairs {
            up.append(&mut across);
            across.clone_from(&up);
        }
        let height = 70.0 + 0.27 * canvas.width;
        let mut unsolved = self.marks().filter(|(_, mark)| mark.y.is_infinite());
        let never = unsolved.next().map(|_| canvas.grow(LINE) + LINE / 2.0);
        let top = canvas.grow(height + 2.0) + 2.0;
        let y = self.y.fit(up.into_iter()).between(top + height, top);
        let left = y.draw_up(canvas, canvas.right());
        let x = self.x.fit(across.into_iter()).between(left, canvas.right());
        x.draw_across(canvas, top);
        if self.trace == Trace::Pairs {
            canvas.line([(x.start, y.start), (x.end, y.end)], MUTED, 0.6);
        }

        // Together they take up at most two thirds of the way to the next whole number.
        let spread = (x.place(1.0) - x.place(0.0)) / 1.5;
        let dodge = if self.is_joined() || self.trace == Trace::Pairs {
            0.0
        } else {
            DODGE.min(spread / self.series.len() as f64)
        };
        let shifted = |index: usize| {
            let shift = dodge * (index as f64 - (self.series.len() - 1) as f64 / 2.0);
            x.between(x.start + shift, x.end + shift)
        };
        // The first series, which is the best, ends up on top.
        for (index, series) in self.series.iter().enumerate().rev() {
            self.draw_ranges(canvas, series, &shifted(index), &y);
        }
        for (index, series) in self.series.iter().enumerate().rev() {
            self.draw_marks(canvas, series, &shifted(index), &y);
        }
        // What was never solved gets a row of its own above the plot.
        if let Some(never) = never {
            canvas.text((left - 4.0, never), "never", Pen::RIGHT.coloured(MUTED));
            for (index, series) in self.series.iter().enumerate() {
                for mark in series.marks.iter().filter(|mark| mark.y.is_infinite()) {
                    let at = (shifted(index).place(mark.x), never);
                    self.draw_point(canvas, series, mark, at, 1.0);
                }
            }
        }
        self.draw_legend(canvas, left);
    }

    fn draw_ranges(&self, canvas: &mut Canvas, series: &Series, x: &Scale, y: &Scale) {
        let shown = series
            .marks
            .iter()
            .filter(|mark| x.shows(mark.x) && y.shows(mark.y));
        let ends = shown.filter_map(|mark| {
            mark.range
                .map(|(low, high)| [low, high].map(|end| (x.place(mark.x), y.place(end))))
        });
        let (ends, colour): (Vec<_>, _) = (ends.collect(), series.style.colour());
        if self.trace == Trace::ErrorBars {
            ends.into_iter()
                .for_each(|ends| canvas.line(ends, colour, 0.6));
        } else if ends.len() > 1 {
            let outline =
                (ends.iter().map(|[low, _]| *low)).chain(ends.iter().rev().map(|[_, high]| *high));
            canvas.fill(outline.collect(), colour, 0.14);
        }
    }

    /// A value that an axis cannot show leaves a gap.
    fn draw_marks(&self, canvas: &mut Canvas, series: &Series, x: &Scale, y: &Scale) {
        let most = self.marks().map(|(_, mark)| mark.count).max().unwrap_or(1);
        let size = |mark: &Mark| match most {
            _ if self.trace == Trace::Pairs => 0.7,
            1 => 1.0,
            _ => 0.6 + (mark.count as f64 / most as f64).sqrt(),
        };
        let spacing = if self.trace == Trace::Bands {
            MARKER_SPACING
        } else {
            0.0
        };
        let runs = series
            .marks
            .split(|mark| !x.shows(mark.x) || !y.shows(mark.y));
        for run in runs.filter(|run| !run.is_empty()) {
            let points: Vec<Point> = run
                .iter()
                .map(|mark| (x.place(mark.x), y.place(mark.y)))
                .collect();
            if self.is_joined() {
                series.style.draw_line(canvas, &points);
            }
            // Staggered, so that lines that coincide can each be seen.
            let stagger = spacing * (series.style.marker + 1) as f64 / MARKERS as f64;
            let mut next = (points[0].0 + stagger).min(points[points.len() - 1].0);
            for (point, mark) in points.into_iter().zip(run) {
                if spacing == 0.0 {
                    self.draw_point(canvas, series, mark, point, size(mark));
                } else if point.0 >= next && series.highlight.is_none() {
                    series.style.draw_marker(canvas, point, 1.0);
                    next = point.0 + spacing;
                }
            }
        }
        if let Some(mark) = &series.highlight {
            let point = (x.place(mark.x), y.place(mark.y));
            self.draw_point(canvas, series, mark, point, 1.4);
        }
    }

    /// A marker that tells its numbers.
    fn draw_point(&self, canvas: &mut Canvas, series: &Series, mark: &Mark, at: Point, size: f64) {
        const REACH: f64 = 4.0;
        series.style.draw_marker(canvas, at, size);
        let name = mark.name.as_ref().unwrap_or(&series.label.text);
        let (x, y) = (self.x.spell(mark.x), self.y.spell(mark.y));
        let corners = [-REACH, REACH].map(|reach| (at.0 + reach, at.1 + reach));
        canvas.tip(corners, format!("{name}: {x}, {y}"));
    }

    /// Under the plot if that takes no more rows, and otherwise across the whole figure.
    fn draw_legend(&self, canvas: &mut Canvas, plot_left: f64) {
        const BETWEEN: f64 = 8.0;
        let names = self.series.iter().map(|series| &series.label);
        let labels = Labels::fit(names, canvas.room() - SWATCH);
        let (entry, count) = (SWATCH + labels.width() + BETWEEN, self.series.len());
        let fitting = |left: f64| (((canvas.right() + BETWEEN - left) / entry) as usize).min(count);
        let columns = count
            .div_ceil(count.div_ceil(fitting(MARGIN).max(1)).max(1))
            .max(1);
        let left = if fitting(plot_left) >= columns {
            plot_left
        } else {
            MARGIN
        };
        canvas.grow(3.0);
        for first in (0..count).step_by(columns) {
            let row = first..count.min(first + columns);
            let height = row
                .clone()
                .map(|index| labels.height(index))
                .fold(0.0, f64::max)
                + 0.5;
            let y = canvas.grow(height) + height / 2.0;
            for index in row {
                let (x, style) = (
                    left + entry * (index - first) as f64,
                    self.series[index].style,
                );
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
