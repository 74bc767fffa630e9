//! An axis: its range, its ticks, and where a value lies along it.

use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;

use super::canvas::{Canvas, Pen};
use super::palette::{GRID, INK};
use crate::report::Unit;

/// The space under a plot for the ticks and title of its horizontal axis.
pub(super) const AXIS_HEIGHT: f64 = 52.0;

#[derive(Clone)]
pub(crate) struct Axis {
    pub(super) title: String,
    unit: Unit,
    is_log: bool,
    from_zero: bool,
    /// Ticks that the caller chose.
    marks: Option<Vec<(f64, String)>>,
}

impl Axis {
    /// A linear axis that starts at zero; for a share, it ends at 100%.
    pub fn linear(title: impl Into<String>, unit: Unit) -> Self {
        Self {
            title: title.into(),
            unit,
            is_log: false,
            from_zero: true,
            marks: None,
        }
    }

    pub fn log(title: impl Into<String>, unit: Unit) -> Self {
        Self {
            is_log: true,
            from_zero: false,
            ..Self::linear(title, unit)
        }
    }

    /// An axis with a tick at each of these values, logarithmic if they span a wide range.
    pub fn marked(title: impl Into<String>, marks: Vec<(f64, String)>) -> Self {
        let (least, most) = extent(marks.iter().map(|&(value, _)| value)).unwrap_or_default();
        Self {
            is_log: least > 0.0 && most / least >= 16.0,
            from_zero: false,
            marks: Some(marks),
            ..Self::linear(title, Unit::Number)
        }
    }

    fn transform(&self, value: f64) -> f64 {
        if self.is_log {
            libm::log10(value)
        } else {
            value
        }
    }

    /// The axis stretched over those of the values that it can show.
    pub(super) fn fit(&self, values: impl Iterator<Item = f64>) -> Scale<'_> {
        let marks = self.marks.iter().flatten().map(|&(value, _)| value);
        let (mut low, mut high) =
            extent(values.chain(marks).map(|value| self.transform(value))).unwrap_or((0.0, 1.0));
        if self.from_zero {
            low = low.min(0.0);
        }
        if self.unit == Unit::Share {
            high = 1.0;
        }
        // A log axis needs a few round numbers within it.
        let least_span = if self.is_log && self.marks.is_none() {
            0.8
        } else {
            1e-9 * high.abs().max(1.0)
        };
        if high - low < least_span {
            let widening = if self.is_log {
                (least_span - (high - low)).max(0.1) / 2.0
            } else {
                high.abs().max(1.0) / 2.0
            };
            (low, high) = (
                if self.from_zero { low } else { low - widening },
                high + widening,
            );
        }
        let padding = 0.03 * (high - low);
        Scale {
            axis: self,
            low: low - padding,
            high: high + padding,
            start: 0.0,
            end: 1.0,
        }
    }
}

fn extent(values: impl Iterator<Item = f64>) -> Option<(f64, f64)> {
    let finite = values.filter(|value| value.is_finite());
    finite
        .map(|value| (value, value))
        .reduce(|(low, high), (value, _)| (low.min(value), high.max(value)))
}

/// An axis fitted to its data and laid on the canvas.
pub(super) struct Scale<'a> {
    axis: &'a Axis,
    low: f64,
    high: f64,
    pub start: f64,
    pub end: f64,
}

impl Scale<'_> {
    pub fn between(self, start: f64, end: f64) -> Self {
        Self { start, end, ..self }
    }

    pub fn shows(&self, value: f64) -> bool {
        self.axis.transform(value).is_finite()
    }

    /// Where a value lies. One that the axis cannot show lies at the nearer end.
    pub fn place(&self, value: f64) -> f64 {
        let share = (self.axis.transform(value) - self.low) / (self.high - self.low);
        self.start
            + (self.end - self.start)
                * if share.is_nan() {
                    0.0
                } else {
                    share.clamp(0.0, 1.0)
                }
    }

    pub fn ticks(&self) -> Vec<(f64, String)> {
        if let Some(marks) = &self.axis.marks {
            return marks.clone();
        }
        let mut values = if self.axis.is_log {
            let steps = if self.high - self.low < 2.5 {
                &[1.0, 2.0, 5.0][..]
            } else {
                &[1.0]
            };
            let decades = self.low.floor() as i32..=self.high.ceil() as i32;
            decades
                .flat_map(|power| {
                    steps
                        .iter()
                        .map(move |step| step * libm::exp10(power.into()))
                })
                .collect()
        } else {
            RangedCoordf64::from(self.low..self.high).key_points(7)
        };
        values.retain(|&value| (self.low..=self.high).contains(&self.axis.transform(value)));
        values
            .into_iter()
            .map(|value| (value, self.axis.unit.show(value + 0.0)))
            .collect()
    }

    /// Draws it as the horizontal axis of a plot that reaches from `top` to `bottom`.
    pub fn draw_across(&self, canvas: &mut Canvas, top: f64, bottom: f64) {
        let mut taken = f64::MIN;
        for (value, label) in self.ticks() {
            let (x, label) = (self.place(value), Pen::CENTRE.fit(&label, 130.0));
            let half = Pen::CENTRE.width(&label) / 2.0;
            canvas.line([(x, top), (x, bottom)], GRID, 1.0);
            canvas.line([(x, bottom), (x, bottom + 4.0)], INK, 1.0);
            if x - half > taken + 8.0 {
                canvas.text(
                    (x.min(super::WIDTH - half - 2.0), bottom + 16.0),
                    &label,
                    Pen::CENTRE,
                );
                taken = x + half;
            }
        }
        canvas.line([(self.start, bottom), (self.end, bottom)], INK, 1.0);
        canvas.text(
            (f64::midpoint(self.start, self.end), bottom + 38.0),
            &self.title(),
            Pen::CENTRE,
        );
    }

    /// Draws it as the vertical axis of a plot that reaches from `left` to `right`.
    pub fn draw_up(&self, canvas: &mut Canvas, left: f64, right: f64) {
        for (value, label) in self.ticks() {
            let y = self.place(value);
            canvas.line([(left, y), (right, y)], GRID, 1.0);
            canvas.line([(left - 4.0, y), (left, y)], INK, 1.0);
            canvas.text((left - 8.0, y), &label, Pen::RIGHT);
        }
        canvas.line([(left, self.start), (left, self.end)], INK, 1.0);
        canvas.text(
            (super::MARGIN + 6.0, f64::midpoint(self.start, self.end)),
            &self.title(),
            Pen {
                upright: true,
                ..Pen::CENTRE
            },
        );
    }

    fn title(&self) -> String {
        format!(
            "{}{}",
            self.axis.title,
            if self.axis.is_log { " (log scale)" } else { "" }
        )
    }
}
