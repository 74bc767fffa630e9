//! An axis: its range, its ticks, and where a value lies along it.

use itertools::Itertools;
use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;

use super::canvas::{Canvas, FAINT, INK, LINE, MARGIN, Pen};
use super::labels;
use crate::analysis::Estimate;
use crate::report::unit::Unit;

const TICK: f64 = 2.5;
const THIN: f64 = 0.5;
/// Chosen ticks get a log axis if the largest is this many times the least.
const WIDE_RANGE: f64 = 16.0;
/// A log axis of fewer decades than this has ticks at 2 and 5 as well.
const FEW_DECADES: f64 = 2.5;

/// A log axis makes room for a range up to this factor from its value.
const REACH: f64 = 30.0;
/// A log axis spans at least this many decades, so that it holds a few round numbers.
const LEAST_DECADES: f64 = 0.8;

#[derive(Clone, Copy, PartialEq)]
enum Spacing {
    Linear,
    Log,
    /// The logarithm of one more than the value, which opens up the range near 0.
    Stretched,
}

#[derive(Clone)]
pub(crate) struct Axis {
    pub title: String,
    pub(super) unit: Unit,
    spacing: Spacing,
    /// Whether it spans only its data, and not 0 or a least range.
    is_tight: bool,
    /// Ticks that the caller chose, if any, in order.
    pub marks: Vec<(f64, String)>,
    /// Whether they are names, with nothing in between.
    pub(super) is_named: bool,
}

impl Axis {
    /// A linear axis that starts at zero; for a share, it ends at 100%.
    pub fn linear(title: impl Into<String>, unit: Unit) -> Self {
        Self {
            title: title.into(),
            unit,
            spacing: Spacing::Linear,
            is_tight: false,
            marks: Vec::new(),
            is_named: false,
        }
    }

    pub fn log(title: impl Into<String>, unit: Unit) -> Self {
        Self::linear(title, unit).spaced(Spacing::Log)
    }

    /// An axis from zero with room for the last few faults, where results are decided.
    pub fn fitness(title: impl Into<String>) -> Self {
        Self::linear(title, Unit::Count).spaced(Spacing::Stretched)
    }

    fn spaced(self, spacing: Spacing) -> Self {
        Self { spacing, ..self }
    }

    /// Makes it span only its data.
    pub fn tight(mut self) -> Self {
        self.is_tight = true;
        self
    }

    /// An axis with a tick for each of these values of a parameter. If all are numbers, they lie at
    /// their sizes, on a log scale if they span a wide range. Otherwise they lie at 0, 1, 2 and so on.
    pub fn marked<'a>(title: &str, values: impl Iterator<Item = &'a str>) -> Self {
        let names = values.unique().map(str::to_owned).collect_vec();
        let number = |name: &String| name.parse().ok().filter(|it: &f64| it.is_finite());
        let numbers: Option<Vec<f64>> = names.iter().map(number).collect();
        let mut axis = Self::linear(title, Unit::Number).tight();
        axis.is_named = numbers.is_none();
        let places = numbers.unwrap_or_else(|| (0..names.len()).map(|at| at as f64).collect());
        let (least, most) = extent(places.iter().copied()).unwrap_or_default();
        if least > 0.0 && most / least >= WIDE_RANGE {
            axis.spacing = Spacing::Log;
        }
        axis.marks = places.into_iter().zip(names).collect();
        axis.marks.sort_by(|a, b| a.0.total_cmp(&b.0));
        axis
    }

    /// A value in few characters, such as 20k.
    pub(super) fn show(&self, value: f64) -> String {
        let prefixes = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")];
        let reaches = |&(size, _): &(f64, _)| value.is_finite() && value >= size * 0.9995;
        match prefixes.into_iter().find(reaches) {
            Some((size, prefix)) if matches!(self.unit, Unit::Number | Unit::Count) => {
                Unit::Number.show(value / size) + prefix
            }
            // Adding 0 turns -0 into 0.
            _ => self.unit.show(value + 0.0),
        }
    }

    /// A value as a table has it, or its name.
    pub(super) fn spell(&self, value: f64) -> String {
        let mark = self.marks.iter().find(|mark| mark.0 == value);
        mark.map_or(self.unit.show(value), |(_, name)| name.clone())
    }

    fn transform(&self, value: f64) -> f64 {
        match self.spacing {
            Spacing::Linear => value,
            Spacing::Log => libm::log10(value),
            Spacing::Stretched => libm::log10(1.0 + value),
        }
    }

    /// What to fit the axis to, for a value with a range. The interval of a very few puzzles can
    /// span many decades, and would leave no room for the values.
    pub(super) fn reach(&self, Estimate { value, interval }: Estimate) -> [f64; 3] {
        let (low, high) = interval.map_or((value, value), |it| (it.low, it.high));
        match self.spacing {
            Spacing::Log => [low.max(value / REACH), value, high.min(value * REACH)],
            _ => [low, value, high],
        }
    }

    /// The axis stretched over those of the values that it can show.
    pub(super) fn fit(&self, values: impl Iterator<Item = f64>) -> Scale<'_> {
        let marks = self.marks.iter().map(|&(value, _)| value);
        let (mut low, mut high) =
            extent(values.chain(marks).map(|value| self.transform(value))).unwrap_or((0.0, 1.0));
        let is_flat = high - low < 1e-9 * high.abs().max(1.0);
        match (self.spacing, self.unit) {
            _ if self.is_tight && !is_flat => (),
            (Spacing::Log, _) => {
                let widening = (LEAST_DECADES - (high - low)).max(0.0) / 2.0;
                (low, high) = (low - widening, high + widening);
            }
            (_, Unit::Share) => (low, high) = (0.0, 1.0),
            _ if self.is_tight => (low, high) = (low - 0.5, high + 0.5),
            _ if is_flat && high == 0.0 => high = 1.0,
            _ => (low, high) = (low.min(0.0), high.max(0.0)),
        }
        let padding = match self.is_named {
            true => 0.5,
            false => 0.03 * (high - low),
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
    finite.minmax().into_option()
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

    /// With this many points to spare at each end.
    pub fn padded(self, points: f64) -> Self {
        let more = (self.high - self.low) * points / (self.end - self.start - 2.0 * points);
        let (low, high) = (self.low - more, self.high + more);
        Self { low, high, ..self }
    }

    pub fn shows(&self, value: f64) -> bool {
        (self.low..=self.high).contains(&self.axis.transform(value))
    }

    /// Where a value lies. One that the axis cannot show lies at the nearer end.
    pub fn place(&self, value: f64) -> f64 {
        let share = (self.axis.transform(value) - self.low) / (self.high - self.low);
        let share = if share.is_nan() { 0.0 } else { share };
        self.start + (self.end - self.start) * share.clamp(0.0, 1.0)
    }

    /// At most `most` of them, unless the caller chose them.
    fn ticks(&self, most: usize) -> Vec<(f64, String)> {
        if !self.axis.marks.is_empty() {
            return self.axis.marks.clone();
        }
        let (decades, most) = (self.high - self.low, most.max(3));
        let round = |low, high| RangedCoordf64::from(low..high).key_points(most.min(7));
        let powers = |stride: i32, steps: &[f64]| {
            let powers = self.low.floor() as i32..=self.high.ceil() as i32;
            (powers.filter(|power| power % stride == 0))
                .cartesian_product(steps)
                .map(|(power, step)| step * libm::exp10(power.into()))
                .collect_vec()
        };
        let stride = (decades / most as f64).ceil() as i32;
        let mut values = match self.axis.spacing {
            Spacing::Linear => round(self.low, self.high),
            Spacing::Log if decades < LEAST_DECADES => {
                round(libm::exp10(self.low), libm::exp10(self.high))
            }
            Spacing::Log if decades < (most as f64 / 3.0).clamp(2.0, FEW_DECADES) => {
                powers(1, &[1.0, 2.0, 5.0])
            }
            Spacing::Log => powers(stride, &[1.0]),
            Spacing::Stretched => {
                let mut values = [vec![0.0], powers(1, &[1.0, 2.0, 4.0])].concat();
                // A grid is seldom one fault from a solution, so 1 is the first to go.
                values.retain(|&value| value.fract() == 0.0 && (value != 1.0 || decades < 1.0));
                let least_gap = decades / (1.5 * most as f64);
                values.dedup_by(|next, last| {
                    self.axis.transform(*next) - self.axis.transform(*last) < least_gap
                });
                values
            }
        };
        values.retain(|&value| self.shows(value));
        values.retain(|value| self.axis.unit != Unit::Count || value.fract() == 0.0);
        Vec::from_iter(values.into_iter().map(|it| (it, self.axis.show(it))))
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
        canvas.paragraph(self.middle(), &self.title(), Pen::CENTRE);
    }

    /// Draws it at the left of a plot that reaches to `right`, and gives the plot's left.
    pub fn draw_up(&self, canvas: &mut Canvas, right: f64) -> f64 {
        let length = self.start - self.end;
        let title = Pen::CENTRE.wrap(&self.title(), length);
        let ticks = self.ticks((length / LINE / 1.6) as usize);
        let title_width = LINE * title.len() as f64;
        let middle = (MARGIN + title_width / 2.0, self.middle());
        canvas.lines(middle, &title, Pen::CENTRE.upright());
        let label_width = Pen::RIGHT.widest(ticks.iter().map(|(_, label)| label));
        let left = MARGIN + title_width + label_width + 3.0 * TICK;
        for (value, label) in ticks {
            let y = self.place(value);
            canvas.line([(left, y), (right, y)], FAINT, THIN);
            canvas.line([(left - TICK, y), (left, y)], INK, THIN);
            canvas.text((left - TICK - 2.0, y), &label, Pen::RIGHT);
        }
        canvas.line([(left, self.start), (left, self.end)], INK, THIN);
        left
    }

    pub fn middle(&self) -> f64 {
        f64::midpoint(self.start, self.end)
    }

    fn title(&self) -> String {
        match self.axis.spacing {
            Spacing::Log => format!("{} (log scale)", self.axis.title),
            _ => self.axis.title.clone(),
        }
    }
}
