//! A list of shapes. Lengths are in points, from the top left.

use std::collections::BTreeSet;

use itertools::Itertools;
use plotters::style::RGBColor;

use super::font;
use super::width::Width;
use crate::report::wrap::wrap;

pub(crate) type Point = (f64, f64);

/// The smallest text that journals accept. No text is smaller.
pub(super) const TEXT_SIZE: f64 = 8.0;
/// From one line of text to the next.
pub(super) const LINE: f64 = 10.0;
/// Around the figure: only enough that nothing touches the edge, since a page adds its own.
pub(super) const MARGIN: f64 = 3.0;
/// A wider figure, for a screen or a poster, is this one enlarged, text and all.
const WIDEST_LAYOUT: f64 = 430.0;

pub(super) const INK: RGBColor = RGBColor(28, 28, 28);
pub(super) const MUTED: RGBColor = RGBColor(95, 95, 95);
pub(super) const FAINT: RGBColor = RGBColor(226, 226, 226);
pub(super) const WHITE: RGBColor = RGBColor(255, 255, 255);
// A page in the dark turns the colours above round, but leaves these two as they are.
pub(super) const FIXED_BLACK: RGBColor = RGBColor(20, 20, 20);
pub(super) const FIXED_WHITE: RGBColor = RGBColor(254, 254, 254);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Align {
    Left,
    Centre,
    Right,
}

#[derive(Clone, Copy)]
pub(super) struct Pen {
    pub size: f64,
    pub colour: RGBColor,
    pub align: Align,
    /// Whether the text reads upwards.
    pub upright: bool,
}

impl Pen {
    pub const LEFT: Self = Self {
        size: TEXT_SIZE,
        colour: INK,
        align: Align::Left,
        upright: false,
    };
    pub const CENTRE: Self = Self {
        align: Align::Centre,
        ..Self::LEFT
    };
    pub const RIGHT: Self = Self {
        align: Align::Right,
        ..Self::LEFT
    };

    pub fn coloured(self, colour: RGBColor) -> Self {
        Self { colour, ..self }
    }

    pub fn sized(self, size: f64) -> Self {
        Self { size, ..self }
    }

    pub fn upright(self) -> Self {
        Self {
            upright: true,
            ..self
        }
    }

    pub fn width(self, text: &str) -> f64 {
        self.size * text.chars().map(font::advance).sum::<f64>()
    }

    pub fn widest(self, texts: impl IntoIterator<Item: AsRef<str>>) -> f64 {
        let widths = texts.into_iter().map(|text| self.width(text.as_ref()));
        widths.fold(0.0, f64::max)
    }

    pub fn wrap(self, text: &str, room: f64) -> Vec<String> {
        wrap(text, room, |text| self.width(text))
    }

    /// The point on the baseline that lies `along` from the start of a text written at `(x, y)`.
    pub fn baseline(self, (x, y): Point, text: &str, along: f64) -> Point {
        let before = match self.align {
            Align::Left => 0.0,
            Align::Centre => self.width(text) / 2.0,
            Align::Right => self.width(text),
        };
        let drop = font::DROP * self.size;
        match self.upright {
            true => (x + drop, y + before - along),
            false => (x - before + along, y + drop),
        }
    }
}

pub(super) enum Shape {
    /// With its width.
    Line(Vec<Point>, RGBColor, f64),
    /// With its opacity.
    Fill(Vec<Point>, RGBColor, f64),
    Text(Point, String, Pen),
}

/// It is filled from the top down, and grows as it is.
pub(crate) struct Canvas {
    pub(super) on_paper: Width,
    pub(super) width: f64,
    /// The lowest point in use so far.
    pub(super) bottom: f64,
    pub(super) shapes: Vec<Shape>,
    /// Rectangles, by two corners, and what to tell a reader who points at one.
    pub(super) tips: Vec<([Point; 2], String)>,
}

impl Canvas {
    pub(super) fn new(on_paper: Width) -> Self {
        Self {
            on_paper,
            width: on_paper.points().min(WIDEST_LAYOUT),
            bottom: MARGIN,
            shapes: Vec::new(),
            tips: Vec::new(),
        }
    }

    pub(super) fn height(&self) -> f64 {
        self.bottom + MARGIN
    }

    pub(super) fn right(&self) -> f64 {
        self.width - MARGIN
    }

    /// The width between the margins.
    pub(super) fn room(&self) -> f64 {
        self.width - 2.0 * MARGIN
    }

    /// Takes this much more height, and gives the top of it.
    pub(super) fn grow(&mut self, height: f64) -> f64 {
        self.bottom += height;
        self.bottom - height
    }

    pub(super) fn line(&mut self, points: impl Into<Vec<Point>>, colour: RGBColor, width: f64) {
        self.shapes.push(Shape::Line(points.into(), colour, width));
    }

    /// `pattern` has the lengths of dashes and gaps in turn. With none, the line is solid.
    pub(super) fn dashed(
        &mut self,
        points: &[Point],
        pattern: &[f64],
        colour: RGBColor,
        width: f64,
    ) {
        let Some(&(mut from)) = points.first() else {
            return;
        };
        let (mut part, mut dash) = (0, vec![from]);
        let mut left = pattern.first().copied().unwrap_or(f64::INFINITY);
        for &to in &points[1..] {
            let mut length = libm::hypot(to.0 - from.0, to.1 - from.1);
            while length > left {
                let share = left / length;
                from = (
                    from.0 + share * (to.0 - from.0),
                    from.1 + share * (to.1 - from.1),
                );
                dash.push(from);
                let ended = std::mem::replace(&mut dash, vec![from]);
                if part % 2 == 0 {
                    self.line(ended, colour, width);
                }
                part += 1;
                (length, left) = (length - left, pattern[part % pattern.len()]);
            }
            dash.push(to);
            (from, left) = (to, left - length);
        }
        if part % 2 == 0 && dash.len() > 1 {
            self.line(dash, colour, width);
        }
    }

    pub(super) fn fill(&mut self, corners: Vec<Point>, colour: RGBColor, opacity: f64) {
        self.shapes.push(Shape::Fill(corners, colour, opacity));
    }

    pub(super) fn rectangle(
        &mut self,
        (left, top): Point,
        (right, bottom): Point,
        colour: RGBColor,
        opacity: f64,
    ) {
        self.fill(
            vec![(left, top), (right, top), (right, bottom), (left, bottom)],
            colour,
            opacity,
        );
    }

    /// `at` is at the middle of the text's height.
    pub(super) fn text(&mut self, at: Point, text: &str, pen: Pen) {
        debug_assert!(pen.size >= TEXT_SIZE);
        if !text.is_empty() {
            self.shapes.push(Shape::Text(at, printable(text), pen));
        }
    }

    pub(super) fn tip(&mut self, corners: [Point; 2], text: String) {
        self.tips.push((corners, printable(&text)));
    }

    /// Lines of text, with the middle one at `(x, y)`.
    pub(super) fn lines(&mut self, (x, y): Point, lines: &[String], pen: Pen) {
        for (index, line) in lines.iter().enumerate() {
            let offset = LINE * (index as f64 - (lines.len() - 1) as f64 / 2.0);
            self.text(
                if pen.upright {
                    (x + offset, y)
                } else {
                    (x, y + offset)
                },
                line,
                pen,
            );
        }
    }

    /// Adds text at the bottom, as near to `x` as it can be kept within the margins.
    pub(super) fn paragraph(&mut self, x: f64, text: &str, pen: Pen) {
        for line in pen.wrap(text, self.room()) {
            let height = LINE * pen.size / TEXT_SIZE;
            let y = self.grow(height) + height / 2.0;
            self.text((self.within(x, &line, pen), y), &line, pen);
        }
    }

    /// The nearest place to `x` at which a text stays within the margins.
    pub(super) fn within(&self, x: f64, text: &str, pen: Pen) -> f64 {
        let (start, _) = pen.baseline((x, 0.0), text, 0.0);
        x + (start.min(self.right() - pen.width(text)).max(MARGIN) - start)
    }

    pub(super) fn characters(&self) -> Vec<char> {
        let texts = self.shapes.iter().filter_map(|shape| match shape {
            Shape::Text(_, text, _) => Some(text),
            _ => None,
        });
        texts
            .flat_map(|text| text.chars())
            .sorted()
            .dedup()
            .collect_vec()
    }

    /// The characters of its text that the font lacks.
    pub fn missing_characters(&self) -> BTreeSet<char> {
        self.characters()
            .into_iter()
            .filter(|&character| !font::has(character))
            .collect()
    }
}

/// Without the characters that XML has no way to write.
fn printable(text: &str) -> String {
    text.replace(
        |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'),
        " ",
    )
}
