//! Charts, laid out once and rendered by plotters as SVG and PNG. Nothing here knows of trials.

mod axis;
mod canvas;
mod heat_map;
mod lines;
mod palette;
mod ranks;
mod rows;
mod sudoku;

pub(super) use axis::Axis;
pub(super) use canvas::Canvas;
pub(super) use heat_map::HeatMap;
pub(super) use lines::{LineChart, Mark, Series, Spread};
pub(super) use palette::STYLES;
pub(super) use ranks::critical_difference;
pub(super) use rows::{Row, RowChart};
pub(super) use sudoku::sudoku;

/// The width of every figure, in points.
const WIDTH: f64 = 760.0;
const MARGIN: f64 = 16.0;
/// Where a figure's content begins, under its title.
const TOP: f64 = 44.0;
