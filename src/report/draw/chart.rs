//! Any chart, not yet laid out.

use super::bars::BarChart;
use super::canvas::{Canvas, MARGIN, Pen};
use super::grid::GridChart;
use super::heat_map::HeatMap;
use super::lines::LineChart;
use super::ranks::RankChart;
use super::width::Width;

const TITLE_SIZE: f64 = 9.0;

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
