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

pub(crate) trait Chart {
    /// Lays it out under what the canvas already holds.
    fn draw(&self, canvas: &mut Canvas);
}
