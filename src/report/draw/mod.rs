//! Charts. Nothing here knows of trials.
//!
//! A chart is laid out for a real width, as a list of shapes on a [`Canvas`]. Its text has a
//! fixed size, so a narrow figure wraps its labels and thins its ticks and is never shrunk.

mod axis;
mod bars;
mod canvas;
mod font;
mod grid;
mod heat_map;
mod labels;
mod lines;
mod paint;
mod palette;
mod pdf;
mod ranks;
mod ruling;
mod width;

pub(super) use axis::Axis;
pub(super) use bars::{Bar, BarChart};
pub(super) use canvas::Canvas;
pub(super) use font::font_warning;
pub(super) use grid::{GridChart, Square};
pub(super) use heat_map::HeatMap;
pub(super) use labels::Label;
pub(super) use lines::{LineChart, Mark, Series, Trace};
pub(super) use palette::{COLOURS, Dash, MARKERS, Style};
pub(super) use ranks::RankChart;
pub(super) use ruling::{Disc, Ruling, Stroke};
pub use width::Width;

use canvas::{MARGIN, Pen};

const TITLE_SIZE: f64 = 9.0;

/// Any chart, not yet laid out.
pub(crate) enum Chart {
    Lines(LineChart),
    Bars(BarChart),
    Ranks(RankChart),
    HeatMap(HeatMap),
    Grid(GridChart),
}

impl Chart {
    pub fn draw(&self, width: Width, title: Option<&str>) -> Canvas {
        let mut canvas = Canvas::new(width);
        if let Some(title) = title {
            canvas.paragraph(MARGIN, title, Pen::LEFT.sized(TITLE_SIZE));
            canvas.grow(4.0);
        }
        match self {
            Self::Lines(chart) => chart.draw(&mut canvas),
            Self::Bars(chart) => chart.draw(&mut canvas),
            Self::Ranks(chart) => chart.draw(&mut canvas),
            Self::HeatMap(chart) => chart.draw(&mut canvas),
            Self::Grid(chart) => chart.draw(&mut canvas),
        }
        canvas
    }
}
