//! Shares from 0 to 1 in a grid of shaded cells.

use plotters::style::RGBColor;

use super::axis::AXIS_HEIGHT;
use super::canvas::{Canvas, Pen, TEXT_SIZE};
use super::palette::{INK, WHITE};
use super::{MARGIN, TOP, WIDTH};
use crate::report::Unit;

const KEY_WIDTH: f64 = 84.0;

pub(crate) struct HeatMap {
    pub title: String,
    /// The title of each direction, and its labels: across, and then upwards.
    pub axes: [(String, Vec<String>); 2],
    /// The column and row of each cell, and its share.
    pub cells: Vec<([usize; 2], f64)>,
}

/// From pale to dark in one hue, which reads the same to every eye and in grey.
fn shade(share: f64) -> RGBColor {
    let mix = |pale: f64, dark: f64| (pale + (dark - pale) * share) as u8;
    RGBColor(mix(240.0, 8.0), mix(246.0, 69.0), mix(252.0, 148.0))
}

impl HeatMap {
    pub fn draw(&self) -> Canvas {
        let [(x_title, columns), (y_title, rows)] = &self.axes;
        let left = MARGIN
            + 32.0
            + Pen::RIGHT
                .widest(rows.iter().map(String::as_str))
                .min(160.0);
        let (right, bottom) = (
            WIDTH - MARGIN - KEY_WIDTH,
            TOP + (44.0 * rows.len() as f64).clamp(160.0, 480.0),
        );
        let (width, height) = (
            (right - left) / columns.len() as f64,
            (bottom - TOP) / rows.len() as f64,
        );
        let mut canvas = Canvas::new(&self.title, bottom + AXIS_HEIGHT + 4.0);
        for &([column, row], share) in &self.cells {
            let (x, y) = (
                left + width * column as f64,
                bottom - height * (row + 1) as f64,
            );
            canvas.rectangle(
                (x, y),
                (x + width - 1.0, y + height - 1.0),
                shade(share),
                1.0,
            );
            if width > 48.0 && height > TEXT_SIZE {
                let pen = Pen {
                    colour: if share > 0.55 { WHITE } else { INK },
                    ..Pen::CENTRE
                };
                canvas.text(
                    (x + width / 2.0, y + height / 2.0),
                    &Unit::Share.show(share),
                    pen,
                );
            }
        }
        let label_width = Pen::CENTRE
            .widest(columns.iter().map(String::as_str))
            .min(160.0);
        for (column, label) in columns
            .iter()
            .enumerate()
            .step_by(((label_width + 8.0) / width).ceil() as usize)
        {
            canvas.text(
                (left + width * (column as f64 + 0.5), bottom + 14.0),
                &Pen::CENTRE.fit(label, 160.0),
                Pen::CENTRE,
            );
        }
        for (row, label) in rows
            .iter()
            .enumerate()
            .step_by((TEXT_SIZE / height).ceil() as usize)
        {
            canvas.text(
                (left - 8.0, bottom - height * (row as f64 + 0.5)),
                &Pen::RIGHT.fit(label, 160.0),
                Pen::RIGHT,
            );
        }
        canvas.text(
            (f64::midpoint(left, right), bottom + 38.0),
            x_title,
            Pen::CENTRE,
        );
        canvas.text(
            (MARGIN + 6.0, f64::midpoint(TOP, bottom)),
            y_title,
            Pen {
                upright: true,
                ..Pen::CENTRE
            },
        );

        let level = |share: f64| bottom - 8.0 - share * (bottom - TOP - 16.0);
        for step in 0..50 {
            let share = f64::from(step) / 50.0;
            canvas.rectangle(
                (right + 16.0, level(share + 0.02) - 0.5),
                (right + 32.0, level(share)),
                shade(share + 0.01),
                1.0,
            );
        }
        for share in [0.0, 0.5, 1.0] {
            canvas.text(
                (right + 38.0, level(share)),
                &Unit::Share.show(share),
                Pen::LEFT,
            );
        }
        canvas
    }
}
