//! An axis: its range, its ticks, and where a value lies along it.

use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;

use super::canvas::{Canvas, FAINT, INK, LINE, MARGIN, Pen};
use super::labels;
use crate::report::unit::Unit;

const TICK: f64 = 2.5;
const THIN: f64 = 0.5;
/// Chosen ticks get a log axis if the largest is this many times the least.
const WIDE_RANGE: f64 = 16.0;
/// A log axis of fewer decades than this has ticks at 2 and 5 as well.
const FEW_DECADES: f64 = 2.5;

#[derive(Clone)]
pub(crate) struct Axis {
    title: String,
    unit: Unit,
    is_log: bool,
    from_zero: bool,
    /// Ticks that the caller chose.
    marks: Option<Vec<(f64, String)>>,
    /// Whether they are names, with nothing in between.
    is_named: bool,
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
            is_named: false,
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
            is_log: least > 0.0 && most / least >= WIDE_RANGE,
            from_zero: false,
            marks: Some(marks),
            ..Self::linear(title, Unit::Number)
        }
    }

    /// An axis with these names at 0, 1, 2 and so on.
    pub fn named(title: impl Into<String>, names: impl IntoIterator<Item = String>) -> Self {
        Self {
            is_named: true,
            ..Self::marked(title, (0..).map(f64::from).zip(names).collect())
        }
    }

    pub(super) fn is_named(&self) -> bool {
        self.is_named
    }

    /// A value in few characters, such as 20k.
    pub(super) fn show(&self, value: f64) -> String {
        let prefixes = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")];
        match prefixes
            .iter()
            .find(|(size, _)| value.is_finite() && value >= size * 0.9995)
        {
            Some((size, prefix)) if matches!(self.unit, Unit::Number | Unit::Count) => {
                Unit::Number.show(value / size) + prefix
            }
            // Adding 0 turns -0 into 0.
            _ => self.unit.show(value + 0.0),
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
    pub(super) fn fit(&self, values: &mut dyn Iterator<Item = f64>) -> Scale<'_> {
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
        let padding = if self.is_named {
            0.5
        } else {
            0.03 * (high - low)
        };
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
#[derive(Clone, Copy)]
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

    /// At most `most` of them, unless the caller chose them.
    fn ticks(&self, most: usize) -> Vec<(f64, String)> {
        if let Some(marks) = &self.axis.marks {
            return marks.clone();
        }
        let (decades, most) = (self.high - self.low, most.max(3));
        let mut values = if self.axis.is_log {
            let is_fine = decades < FEW_DECADES && (3.0 * decades <= most as f64 || decades < 2.0);
            let steps = if is_fine {
                &[1.0, 2.0, 5.0][..]
            } else {
                &[1.0]
            };
            let stride = (decades / most as f64).ceil() as i32;
            let powers = (self.low.floor() as i32..=self.high.ceil() as i32)
                .filter(|power| power % stride == 0);
            powers
                .flat_map(|power| {
                    steps
                        .iter()
                        .map(move |step| step * libm::exp10(power.into()))
                })
                .collect()
        } else {
            RangedCoordf64::from(self.low..self.high).key_points(most.min(7))
        };
        values.retain(|&value| (self.low..=self.high).contains(&self.axis.transform(value)));
        values.retain(|value| self.axis.unit != Unit::Count || value.fract() == 0.0);
        values
            .into_iter()
            .map(|value| (value, self.axis.show(value)))
            .collect()
    }

    /// Adds it at the bottom, under a plot that reaches up to `top`.
    pub fn draw_across(&self, canvas: &mut Canvas, top: f64) {
        let label_room = Pen::CENTRE.widest(self.ticks(7).iter().map(|(_, label)| label)) + 6.0;
        let mut ticks = self.ticks(((self.end - self.start) / label_room) as usize);
        let bottom = canvas.grow(TICK + 1.0);
        for (x, _) in &mut ticks {
            *x = self.place(*x);
            canvas.line([(*x, top), (*x, bottom)], FAINT, THIN);
            canvas.line([(*x, bottom), (*x, bottom + TICK)], INK, THIN);
        }
        canvas.line([(self.start, bottom), (self.end, bottom)], INK, THIN);
        labels::draw_under(canvas, &ticks, !self.axis.is_named);
        canvas.grow(2.0);
        canvas.paragraph(
            f64::midpoint(self.start, self.end),
            &self.title(),
            Pen::CENTRE,
        );
    }

    /// Draws it at the left of a plot that reaches to `right`, and gives the plot's left.
    pub fn draw_up(&self, canvas: &mut Canvas, right: f64) -> f64 {
        let length = self.start - self.end;
        let (title, ticks) = (
            Pen::CENTRE.wrap(&self.title(), length),
            self.ticks((length / LINE / 1.6) as usize),
        );
        let title_width = LINE * title.len() as f64;
        let middle = (
            MARGIN + title_width / 2.0,
            f64::midpoint(self.start, self.end),
        );
        canvas.lines(middle, &title, Pen::CENTRE.upright());
        let left = MARGIN
            + title_width
            + Pen::RIGHT.widest(ticks.iter().map(|(_, label)| label))
            + 3.0 * TICK;
        for (value, label) in ticks {
            let y = self.place(value);
            canvas.line([(left, y), (right, y)], FAINT, THIN);
            canvas.line([(left - TICK, y), (left, y)], INK, THIN);
            canvas.text((left - TICK - 2.0, y), &label, Pen::RIGHT);
        }
        canvas.line([(left, self.start), (left, self.end)], INK, THIN);
        left
    }

    fn title(&self) -> String {
        format!(
            "{}{}",
            self.axis.title,
            if self.axis.is_log { " (log scale)" } else { "" }
        )
    }
}
