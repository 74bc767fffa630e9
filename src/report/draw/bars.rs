//! A bar for each of many labels: a point with whiskers, or a box plot.

use super::Chart;
use super::axis::{Axis, Scale};
use super::canvas::{Canvas, INK, LINE, MARGIN, MUTED, Pen, WHITE};
use super::labels::{Label, Labels};
use super::palette::Style;
use crate::analysis::{Estimate, Interval};
use crate::report::unit::Unit;

/// Between the plot and the text at its sides.
const GAP: f64 = 5.0;

pub(crate) struct Bar {
    pub label: Label,
    pub style: Style,
    /// Its interval is drawn as whiskers. If the axis cannot show it, the row has no mark.
    pub middle: Estimate,
    pub quartiles: Option<(f64, f64)>,
    /// The share of its trials that were solved, which is written at the right.
    pub solved: f64,
}

pub(crate) struct BarChart {
    pub x: Axis,
    /// A value at which to draw a line through all the rows.
    pub reference: Option<f64>,
    pub bars: Vec<Bar>,
}

impl Chart for BarChart {
    fn draw(&self, canvas: &mut Canvas) {
        let note_pen = Pen::RIGHT.coloured(MUTED);
        let labels = Labels::fit(self.bars.iter().map(|bar| &bar.label), 0.42 * canvas.room());
        let note = |bar: &Bar| Unit::Share.show(bar.solved);
        let note_room = note_pen.widest(self.bars.iter().map(note));
        let values = (self.bars.iter()).flat_map(|bar| self.x.reach(bar.middle));
        let right = canvas.right();
        let x = (self.x.fit(values.chain(self.reference)))
            .between(MARGIN + labels.width() + GAP, right - note_room - GAP);

        canvas.paragraph(right, "Solved", note_pen);
        // Many rows are packed closer, so that forty still fit on a page.
        let padding = (60.0 / self.bars.len() as f64).clamp(1.5, LINE);
        let top = canvas.bottom;
        let heights = (0..self.bars.len()).map(|index| labels.height(index) + padding);
        let middles: Vec<_> = heights.map(|height| canvas.row(height)).collect();
        let bottom = canvas.bottom;
        x.draw_across(canvas, top);
        if let Some(at) = self.reference.map(|value| x.place(value)) {
            canvas.line([(at, top), (at, bottom)], MUTED, 0.6);
        }
        for ((bar, label), y) in self.bars.iter().zip(&labels.each).zip(middles) {
            canvas.lines((x.start - GAP, y), label, Pen::RIGHT);
            canvas.text((right, y), &note(bar), note_pen);
            if x.shows(bar.middle.value) {
                bar.draw(canvas, &x, y);
                let value = self.x.spell(bar.middle.value);
                let corners = [(x.start, y - LINE / 2.0), (x.end, y + LINE / 2.0)];
                canvas.tip(corners, format!("{}: {value}", bar.label.text));
            } else if bar.solved == 0.0 {
                canvas.text((x.end, y), "never solved", note_pen);
            } else {
                canvas.text((x.end, y), "not measured", note_pen);
            }
        }
        labels.draw_key(canvas);
    }
}

impl Bar {
    fn draw(&self, canvas: &mut Canvas, x: &Scale, y: f64) {
        let colour = self.style.colour();
        if let Some(Interval { low, high }) = self.middle.interval {
            canvas.line([(x.place(low), y), (x.place(high), y)], colour, 0.8);
            // An end with no cap runs off the axis.
            for end in [low, high].into_iter().filter(|&end| x.shows(end)) {
                let cap = [y - 2.0, y + 2.0].map(|y| (x.place(end), y));
                canvas.line(cap, colour, 0.8);
            }
        }
        let middle = x.place(self.middle.value);
        let Some((low, high)) = self.quartiles else {
            return self.style.draw_marker(canvas, (middle, y), 1.0);
        };
        let (from, to) = ((x.place(low), y - 4.0), (x.place(high), y + 4.0));
        canvas.rectangle(from, to, WHITE, 1.0);
        canvas.rectangle(from, to, colour, 0.45);
        canvas.line([(middle, y - 4.0), (middle, y + 4.0)], INK, 1.1);
    }
}
