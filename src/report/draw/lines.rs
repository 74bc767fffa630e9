//! Lines with bands or error bars, and a legend under the plot.

use super::axis::{AXIS_HEIGHT, Axis, Scale};
use super::canvas::{Canvas, Pen, Point};
use super::{MARGIN, TOP, WIDTH, palette};

const PLOT_HEIGHT: f64 = 320.0;
const LEGEND_ROW: f64 = 21.0;
const SWATCH: f64 = 36.0;
/// A line with more points than this has markers on only a few.
const SPARSE: usize = 24;

#[derive(Clone, Copy)]
pub(crate) struct Mark {
    pub x: f64,
    pub y: f64,
    /// The ends of its band or error bar.
    pub range: Option<(f64, f64)>,
}

pub(crate) struct Series {
    pub label: String,
    pub style: usize,
    pub marks: Vec<Mark>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Spread {
    Bands,
    Bars,
}

pub(crate) struct LineChart {
    pub title: String,
    pub x: Axis,
    pub y: Axis,
    pub spread: Spread,
    pub series: Vec<Series>,
}

impl LineChart {
    pub fn draw(&self) -> Canvas {
        let marks = || self.series.iter().flat_map(|series| &series.marks);
        let heights = marks().flat_map(|mark| {
            [mark.y]
                .into_iter()
                .chain(mark.range.into_iter().flat_map(<[f64; 2]>::from))
        });
        let bottom = TOP + PLOT_HEIGHT;
        let y = self.y.fit(heights).between(bottom, TOP);
        let left =
            MARGIN + 32.0 + Pen::RIGHT.widest(y.ticks().iter().map(|(_, label)| label.as_str()));
        let x = self
            .x
            .fit(marks().map(|mark| mark.x))
            .between(left, WIDTH - MARGIN - 8.0);

        let room = WIDTH - left - MARGIN;
        let entry = (SWATCH
            + 20.0
            + Pen::LEFT.widest(self.series.iter().map(|series| series.label.as_str())))
        .min(room);
        let columns = (room / entry) as usize;
        let legend_top = bottom + AXIS_HEIGHT + 14.0;
        let mut canvas = Canvas::new(
            &self.title,
            legend_top + LEGEND_ROW * self.series.len().div_ceil(columns) as f64,
        );
        y.draw_up(&mut canvas, x.start, x.end);
        x.draw_across(&mut canvas, TOP, bottom);
        for series in self.series.iter().rev() {
            self.draw_spread(&mut canvas, series, &x, &y);
        }
        for (index, series) in self.series.iter().enumerate().rev() {
            draw_line(&mut canvas, series, &x, &y);
            let (x, y) = (
                left + entry * (index % columns) as f64,
                legend_top + LEGEND_ROW * (index / columns) as f64,
            );
            canvas.line(
                [(x, y), (x + SWATCH - 8.0, y)],
                palette::colour(series.style),
                2.0,
            );
            palette::marker(&mut canvas, (x + SWATCH / 2.0 - 4.0, y), series.style);
            canvas.text(
                (x + SWATCH, y),
                &Pen::LEFT.fit(&series.label, entry - SWATCH),
                Pen::LEFT,
            );
        }
        canvas
    }

    fn draw_spread(&self, canvas: &mut Canvas, series: &Series, x: &Scale, y: &Scale) {
        let shown = series
            .marks
            .iter()
            .filter(|mark| x.shows(mark.x) && y.shows(mark.y));
        let ends = shown.filter_map(|mark| {
            mark.range
                .map(|(low, high)| [low, high].map(|end| (x.place(mark.x), y.place(end))))
        });
        let (ends, colour): (Vec<_>, _) = (ends.collect(), palette::colour(series.style));
        match self.spread {
            Spread::Bars => ends
                .into_iter()
                .for_each(|ends| canvas.line(ends, colour, 1.0)),
            Spread::Bands if ends.len() > 1 => {
                let outline = ends
                    .iter()
                    .map(|[low, _]| *low)
                    .chain(ends.iter().rev().map(|[_, high]| *high));
                canvas.fill(outline.collect(), colour, 0.14);
            }
            Spread::Bands => {}
        }
    }
}

/// A value that an axis cannot show leaves a gap.
fn draw_line(canvas: &mut Canvas, series: &Series, x: &Scale, y: &Scale) {
    let runs = series
        .marks
        .split(|mark| !x.shows(mark.x) || !y.shows(mark.y));
    for run in runs.filter(|run| !run.is_empty()) {
        let points: Vec<Point> = run
            .iter()
            .map(|mark| (x.place(mark.x), y.place(mark.y)))
            .collect();
        canvas.line(points.clone(), palette::colour(series.style), 2.0);
        // Staggered, so that lines that coincide can each be seen.
        let spacing = if series.marks.len() > SPARSE {
            120.0
        } else {
            0.0
        };
        let mut next = (points[0].0 + spacing * (series.style + 1) as f64 / palette::STYLES as f64)
            .min(points[points.len() - 1].0);
        for point in points {
            if point.0 >= next || spacing == 0.0 {
                palette::marker(canvas, point, series.style);
                next = point.0 + spacing;
            }
        }
    }
}
