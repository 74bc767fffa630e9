//! A bar for each of many labels: a point with whiskers, or a box plot.

use super::axis::{Axis, Scale};
use super::canvas::{Canvas, INK, LINE, MARGIN, MUTED, Pen, WHITE};
use super::labels::Labels;
use super::palette::Style;

/// Between the plot and the text at its sides.
const GAP: f64 = 5.0;

pub(crate) struct Bar {
    pub label: String,
    pub style: Style,
    /// If the axis cannot show it, the row has only its label and note.
    pub middle: f64,
    pub quartiles: Option<(f64, f64)>,
    pub whiskers: Option<(f64, f64)>,
    /// Written at the right.
    pub note: String,
}

pub(crate) struct BarChart {
    pub x: Axis,
    pub note_heading: &'static str,
    pub bars: Vec<Bar>,
}

impl BarChart {
    pub(super) fn draw(&self, canvas: &mut Canvas) {
        let note_pen = Pen::RIGHT.coloured(MUTED);
        let labels = Labels::fit(
            self.bars.iter().map(|bar| bar.label.as_str()),
            0.42 * canvas.room(),
        );
        let note_room = note_pen.widest(self.bars.iter().map(|bar| &bar.note));
        let values = self.bars.iter().flat_map(|bar| {
            [bar.middle]
                .into_iter()
                .chain(bar.whiskers.into_iter().flat_map(<[f64; 2]>::from))
        });
        let right = canvas.right();
        let x = self
            .x
            .fit(&mut { values })
            .between(MARGIN + labels.width() + GAP, right - note_room - GAP);

        canvas.paragraph(right, self.note_heading, note_pen);
        // Many rows are packed closer, so that forty still fit on a page.
        let padding = (40.0 / self.bars.len() as f64).clamp(1.5, LINE / 2.0);
        let top = canvas.bottom;
        let heights = (0..self.bars.len()).map(|index| labels.height(index) + padding);
        let middles: Vec<_> = heights
            .map(|height| canvas.grow(height) + height / 2.0)
            .collect();
        x.draw_across(canvas, top);
        for ((bar, label), y) in self.bars.iter().zip(&labels.each).zip(middles) {
            canvas.lines((x.start - GAP, y), label, Pen::RIGHT);
            canvas.text((right, y), &bar.note, note_pen);
            if x.shows(bar.middle) {
                bar.draw(canvas, &x, y);
            } else if bar.middle.is_infinite() {
                canvas.text((x.end, y), "∞", note_pen);
            }
        }
        labels.draw_key(canvas);
    }
}

impl Bar {
    fn draw(&self, canvas: &mut Canvas, x: &Scale, y: f64) {
        let colour = self.style.colour();
        if let Some((low, high)) = self.whiskers {
            canvas.line([(x.place(low), y), (x.place(high), y)], colour, 0.8);
            // An end with no cap runs off the axis.
            for end in [low, high].into_iter().filter(|&end| x.shows(end)) {
                canvas.line(
                    [(x.place(end), y - 2.0), (x.place(end), y + 2.0)],
                    colour,
                    0.8,
                );
            }
        }
        let middle = x.place(self.middle);
        let Some((low, high)) = self.quartiles else {
            return self.style.draw_marker(canvas, (middle, y), 1.0);
        };
        for (colour, opacity) in [(WHITE, 1.0), (colour, 0.45)] {
            canvas.rectangle(
                (x.place(low), y - 4.0),
                (x.place(high), y + 4.0),
                colour,
                opacity,
            );
        }
        canvas.line([(middle, y - 4.0), (middle, y + 4.0)], INK, 1.1);
    }
}
