//! Values in a grid of shaded cells.

use plotters::style::RGBColor;

use super::axis::Axis;
use super::canvas::{Canvas, INK, LINE, MARGIN, MUTED, Pen, WHITE};
use super::labels::{self, Labels};

/// More rows than this are made thinner than their labels, and only some are labelled.
const MAX_LABELLED: usize = 60;
const KEY_STEPS: u8 = 48;

pub(crate) struct HeatMap {
    /// The title of each direction, and its labels: across, and then downwards.
    pub axes: [(String, Vec<String>); 2],
    /// What the values are. Darker is more.
    pub shading: Axis,
    /// The column and row of each cell, and its value. An infinite one is crossed out.
    pub cells: Vec<([usize; 2], f64)>,
}

/// From pale to dark in one hue, which reads the same to every eye and in grey.
fn shade(share: f64) -> RGBColor {
    let mix = |pale: f64, dark: f64| (pale + (dark - pale) * share) as u8;
    RGBColor(mix(240.0, 8.0), mix(246.0, 69.0), mix(252.0, 148.0))
}

impl HeatMap {
    pub(super) fn draw(&self, canvas: &mut Canvas) {
        let [(x_title, columns), (y_title, rows)] = &self.axes;
        let labels = Labels::fit(rows.iter().map(String::as_str), 0.38 * canvas.room());
        let stride = rows.len().div_ceil(MAX_LABELLED);
        // A map of few rows gets taller ones.
        let least = (110.0 / rows.len() as f64).min(22.0);
        let heights =
            (0..rows.len()).map(|row| (labels.height(row) / stride as f64 + 1.0).max(least));
        let top = canvas.bottom;
        let bands: Vec<_> = heights
            .map(|height| (canvas.grow(height), height))
            .collect();
        let length = canvas.bottom - top;
        let y_title = Pen::CENTRE.wrap(y_title, length.max(LINE));
        let title_width = if y_title[0].is_empty() {
            0.0
        } else {
            LINE * y_title.len() as f64 + 3.0
        };
        let (left, right) = (MARGIN + title_width + labels.width() + 4.0, canvas.right());
        let width = (right - left) / columns.len() as f64;

        canvas.lines(
            (MARGIN + title_width / 2.0 - 1.5, top + length / 2.0),
            &y_title,
            Pen::CENTRE.upright(),
        );
        for (&(y, height), label) in bands.iter().zip(&labels.each).step_by(stride) {
            canvas.lines((left - 4.0, y + height / 2.0), label, Pen::RIGHT);
        }
        let scale = self
            .shading
            .fit(&mut self.cells.iter().map(|&(_, value)| value));
        let texts = self
            .cells
            .iter()
            .map(|&(_, value)| self.shading.show(value));
        let has_values = stride == 1 && Pen::CENTRE.widest(texts) + 3.0 <= width;
        let gap = (width / 12.0).min(0.6);
        for &([column, row], value) in &self.cells {
            let (x, (y, height)) = (left + width * column as f64, bands[row]);
            let (middle, share) = ((x + width / 2.0, y + height / 2.0), scale.place(value));
            if value.is_infinite() {
                cross(canvas, middle, (width / 3.0).min(2.5));
                continue;
            }
            canvas.rectangle(
                (x, y),
                (x + width - gap, y + height - gap),
                shade(share),
                1.0,
            );
            if has_values {
                let ink = if share > 0.55 { WHITE } else { INK };
                canvas.text(middle, &self.shading.show(value), Pen::CENTRE.coloured(ink));
            }
        }
        canvas.grow(1.0);
        let places = (0..).map(|column| left + width * (f64::from(column) + 0.5));
        labels::draw_under(
            canvas,
            &places.zip(columns.clone()).collect::<Vec<_>>(),
            false,
        );
        canvas.grow(2.0);
        canvas.paragraph(f64::midpoint(left, right), x_title, Pen::CENTRE);

        let key_top = canvas.grow(12.0) + 6.0;
        let key = scale.between(left, right.min(left + 200.0));
        let step = (key.end - key.start) / f64::from(KEY_STEPS);
        for index in (0..KEY_STEPS).map(f64::from) {
            // Each reaches to the end, under those that follow, so that no seams show.
            let colour = shade((index + 0.5) / f64::from(KEY_STEPS));
            canvas.rectangle(
                (left + step * index, key_top),
                (key.end, canvas.bottom),
                colour,
                1.0,
            );
        }
        key.draw_across(canvas, canvas.bottom);
        if self.cells.iter().any(|(_, value)| value.is_infinite()) {
            canvas.paragraph(
                f64::midpoint(key.start, key.end),
                "× never solved",
                Pen::CENTRE.coloured(MUTED),
            );
        }
        labels.draw_key(canvas);
    }
}

fn cross(canvas: &mut Canvas, (x, y): (f64, f64), arm: f64) {
    for slope in [-arm, arm] {
        canvas.line([(x - arm, y - slope), (x + arm, y + slope)], MUTED, 0.6);
    }
}
