//! Values in a grid of shaded cells.

use plotters::style::RGBColor;

use super::Chart;
use super::axis::{Axis, Scale};
use super::canvas::{Canvas, FIXED_BLACK, FIXED_WHITE, LINE, MARGIN, MUTED, Pen};
use super::labels::{self, Label, Labels};
use crate::report::unit::{Unit, only_if};

/// More rows than this are made thinner than their labels, and only some are labelled.
const MAX_LABELLED: usize = 60;
const KEY_STEPS: u8 = 48;
/// Darker than any shade.
const NEVER: RGBColor = RGBColor(2, 16, 48);

/// Darker is always harder.
pub(crate) struct HeatMap {
    /// The title of each direction, and its labels.
    pub across: (String, Vec<String>),
    pub down: (String, Vec<Label>),
    /// What the values are: costs, or shares of trials solved.
    pub shading: Axis,
    /// The column and row of each cell, and its value. An infinite one was never solved.
    pub cells: Vec<([usize; 2], f64)>,
}

impl Chart for HeatMap {
    fn draw(&self, canvas: &mut Canvas) {
        let ((x_title, columns), (y_title, rows)) = (&self.across, &self.down);
        let labels = Labels::fit(rows.iter(), 0.38 * canvas.room());
        let stride = rows.len().div_ceil(MAX_LABELLED);
        // A map of few rows gets taller ones.
        let count = rows.len() as f64;
        let least = f64::max((110.0 / count).min(22.0), Pen::LEFT.width(y_title) / count);
        let height = |row| (labels.height(row) / stride as f64 + 1.0).max(least);
        let (top, heights) = (canvas.bottom, (0..rows.len()).map(height));
        let bands = Vec::from_iter(heights.map(|height| (canvas.grow(height), height)));
        let length = canvas.bottom - top;
        let y_title = Pen::CENTRE.wrap(y_title, length.max(LINE));
        let title_width = only_if(!y_title[0].is_empty(), LINE * y_title.len() as f64 + 3.0);
        let (left, right) = (MARGIN + title_width + labels.width() + 4.0, canvas.right());
        let width = (right - left) / columns.len() as f64;

        let middle = (MARGIN + title_width / 2.0 - 1.5, top + length / 2.0);
        canvas.lines(middle, &y_title, Pen::CENTRE.upright());
        for (&(y, height), label) in bands.iter().zip(&labels.each).step_by(stride) {
            canvas.lines((left - 4.0, y + height / 2.0), label, Pen::RIGHT);
        }
        let scale = self.shading.fit(self.cells.iter().map(|&(_, value)| value));
        let texts = (self.cells.iter()).map(|&(_, value)| self.shading.show(value));
        let has_values = stride == 1 && Pen::CENTRE.widest(texts) + 3.0 <= width;
        let gap = (width / 12.0).min(0.6);
        let (from, to) = ((left - gap, top - gap), (right, top + length));
        canvas.rectangle(from, to, FIXED_WHITE, 1.0);
        for &([column, row], value) in &self.cells {
            let (x, (y, height)) = (left + width * column as f64, bands[row]);
            let middle = (x + width / 2.0, y + height / 2.0);
            let ((colour, ink), spelt) = match value.is_infinite() {
                true => ((NEVER, FIXED_WHITE), "never solved".to_owned()),
                false => (self.shade(scale.place(value)), self.shading.spell(value)),
            };
            canvas.rectangle((x, y), (x + width - gap, y + height - gap), colour, 1.0);
            if value.is_infinite() {
                cross(canvas, middle, (width / 3.0).min(2.5));
            } else if has_values {
                canvas.text(middle, &self.shading.show(value), Pen::CENTRE.coloured(ink));
            }
            let tip = format!("{}, {}: {spelt}", rows[row].text, columns[column]);
            canvas.tip([(x, y), (x + width, y + height)], tip);
        }
        canvas.grow(1.0);
        let places = (0..).map(|column| left + width * (f64::from(column) + 0.5));
        labels::draw_under(canvas, &Vec::from_iter(places.zip(columns.clone())), false);
        canvas.grow(2.0);
        canvas.paragraph(f64::midpoint(left, right), x_title, Pen::CENTRE);

        let key = scale.between(left, right.min(left + 200.0));
        if self.cells.iter().any(|(_, value)| value.is_finite()) {
            self.draw_key(canvas, key);
        }
        if self.cells.iter().any(|(_, value)| value.is_infinite()) {
            canvas.paragraph(key.middle(), "× never solved", Pen::CENTRE.coloured(MUTED));
        }
        labels.draw_key(canvas);
    }
}

impl HeatMap {
    /// The colour of a place along the scale, and that of text on it. It goes from pale to dark in
    /// one hue, which reads the same to every eye and in grey.
    fn shade(&self, place: f64) -> (RGBColor, RGBColor) {
        let is_success = self.shading.unit == Unit::Share;
        let dark = if is_success { 1.0 - place } else { place };
        let mix = |from: f64, to: f64| (from + (to - from) * dark) as u8;
        let colour = RGBColor(mix(240.0, 8.0), mix(246.0, 69.0), mix(252.0, 148.0));
        let inks = [FIXED_BLACK, FIXED_WHITE];
        (colour, inks[usize::from(dark > 0.55)])
    }

    fn draw_key(&self, canvas: &mut Canvas, key: Scale) {
        let key_top = canvas.grow(12.0) + 6.0;
        let step = (key.end - key.start) / f64::from(KEY_STEPS);
        for index in (0..KEY_STEPS).map(f64::from) {
            // Each reaches to the end, under those that follow, so that no seams show.
            let (colour, _) = self.shade((index + 0.5) / f64::from(KEY_STEPS));
            let from = (key.start + step * index, key_top);
            canvas.rectangle(from, (key.end, canvas.bottom), colour, 1.0);
        }
        key.draw_across(canvas, canvas.bottom);
    }
}

fn cross(canvas: &mut Canvas, (x, y): (f64, f64), arm: f64) {
    for slope in [-arm, arm] {
        let ends = [(x - arm, y - slope), (x + arm, y + slope)];
        canvas.line(ends, FIXED_WHITE, 0.6);
    }
}
