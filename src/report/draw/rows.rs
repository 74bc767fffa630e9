//! A row for each of many labels: a point with whiskers, or a box plot.

use super::axis::{AXIS_HEIGHT, Axis};
use super::canvas::{Canvas, Pen};
use super::palette::{BLUE, INK, MUTED, marker};
use super::{MARGIN, TOP, WIDTH};

const ROW_HEIGHT: f64 = 26.0;

pub(crate) struct Row {
    pub label: String,
    /// If the axis cannot show it, the row has only its label and note.
    pub middle: f64,
    pub quartiles: Option<(f64, f64)>,
    pub whiskers: Option<(f64, f64)>,
    /// Written at the right.
    pub note: String,
}

pub(crate) struct RowChart {
    pub title: String,
    pub x: Axis,
    pub rows: Vec<Row>,
}

impl RowChart {
    pub fn draw(&self) -> Canvas {
        let note_pen = Pen {
            colour: MUTED,
            ..Pen::RIGHT
        };
        let label_room = Pen::RIGHT
            .widest(self.rows.iter().map(|row| row.label.as_str()))
            .min(330.0);
        let note_room = note_pen.widest(self.rows.iter().map(|row| row.note.as_str()));
        let values = self.rows.iter().flat_map(|row| {
            [row.middle]
                .into_iter()
                .chain(row.whiskers.into_iter().flat_map(<[f64; 2]>::from))
        });
        let x = self.x.fit(values).between(
            MARGIN + label_room + 12.0,
            WIDTH - MARGIN - note_room - 12.0,
        );
        let bottom = TOP + ROW_HEIGHT * self.rows.len() as f64;
        let mut canvas = Canvas::new(&self.title, bottom + AXIS_HEIGHT + 4.0);
        x.draw_across(&mut canvas, TOP, bottom);
        for (index, row) in self.rows.iter().enumerate() {
            let y = TOP + ROW_HEIGHT * (index as f64 + 0.5);
            canvas.text(
                (x.start - 12.0, y),
                &Pen::RIGHT.fit(&row.label, label_room),
                Pen::RIGHT,
            );
            canvas.text((WIDTH - MARGIN, y), &row.note, note_pen);
            if !x.shows(row.middle) {
                continue;
            }
            if let Some((low, high)) = row.whiskers {
                canvas.line([(x.place(low), y), (x.place(high), y)], BLUE, 1.5);
                // An end with no cap runs off the axis.
                for end in [low, high].into_iter().filter(|&end| x.shows(end)) {
                    canvas.line(
                        [(x.place(end), y - 4.0), (x.place(end), y + 4.0)],
                        BLUE,
                        1.5,
                    );
                }
            }
            let middle = x.place(row.middle);
            match row.quartiles {
                Some((low, high)) => {
                    canvas.rectangle(
                        (x.place(low), y - 8.0),
                        (x.place(high), y + 8.0),
                        plotters::style::RGBColor(153, 199, 224),
                        1.0,
                    );
                    canvas.line([(middle, y - 8.0), (middle, y + 8.0)], INK, 2.0);
                }
                None => marker(&mut canvas, (middle, y), 0),
            }
        }
        canvas
    }
}
