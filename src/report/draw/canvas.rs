//! A list of shapes. Lengths are in points, from the top left.

use std::collections::BTreeSet;

use plotters::style::RGBColor;
use plotters::style::text_anchor::HPos;

use super::font;
use super::width::Width;
use crate::report::wrap::wrap;

pub(crate) type Point = (f64, f64);

/// The pattern of a line without gaps.
pub(super) const SOLID: [f64; 2] = [f64::INFINITY, 0.0];
/// The smallest text that journals accept. No text is smaller.
pub(super) const TEXT_SIZE: f64 = 8.0;
const TITLE_SIZE: f64 = 9.0;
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

#[derive(Clone, Copy)]
pub(super) struct Pen {
    pub size: f64,
    pub colour: RGBColor,
    pub align: HPos,
    /// Whether the text reads upwards.
    pub upright: bool,
}

impl Pen {
    pub const LEFT: Self = Self::new(HPos::Left);
    pub const CENTRE: Self = Self::new(HPos::Center);
    pub const RIGHT: Self = Self::new(HPos::Right);

    const fn new(align: HPos) -> Self {
        Self {
            size: TEXT_SIZE,
            colour: INK,
            align,
            upright: false,
        }
    }

    pub fn coloured(self, colour: RGBColor) -> Self {
        Self { colour, ..self }
    }

    pub fn sized(self, size: f64) -> Self {
        Self { size, ..self }
    }

    pub fn upright(mut self) -> Self {
        self.upright = true;
        self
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
            HPos::Left => 0.0,
            HPos::Center => self.width(text) / 2.0,
            HPos::Right => self.width(text),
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
    pub fn new(on_paper: Width, title: Option<&str>) -> Self {
        let mut canvas = Self {
            on_paper,
            width: on_paper.points().min(WIDEST_LAYOUT),
            bottom: MARGIN,
            shapes: Vec::new(),
            tips: Vec::new(),
        };
        if let Some(title) = title {
            canvas.paragraph(MARGIN, title, Pen::LEFT.sized(TITLE_SIZE));
            canvas.grow(4.0);
        }
        canvas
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

    /// Takes this much more height, and gives the middle of it.
    pub(super) fn row(&mut self, height: f64) -> f64 {
        self.grow(height) + height / 2.0
    }

    pub(super) fn line(&mut self, points: impl Into<Vec<Point>>, colour: RGBColor, width: f64) {
        self.shapes.push(Shape::Line(points.into(), colour, width));
    }

    /// `pattern` has the lengths of a dash and of a gap.
    pub(super) fn dashed(
        &mut self,
        points: &[Point],
        pattern: [f64; 2],
        ink: RGBColor,
        width: f64,
    ) {
        // The path is cut into pieces, of which every other one is drawn.
        let (mut pieces, mut piece, mut left) = (Vec::new(), points[..1].to_vec(), pattern[0]);
        for &[mut from, to] in points.array_windows() {
            while distance(from, to) > left {
                from = towards(from, to, left);
                piece.push(from);
                pieces.push(std::mem::replace(&mut piece, vec![from]));
                left = pattern[pieces.len() % 2];
            }
            piece.push(to);
            left -= distance(from, to);
        }
        pieces.extend((piece.len() > 1).then_some(piece));
        for dash in pieces.into_iter().step_by(2) {
            self.line(dash, ink, width);
        }
    }

    pub(super) fn fill(&mut self, corners: Vec<Point>, colour: RGBColor, opacity: f64) {
        self.shapes.push(Shape::Fill(corners, colour, opacity));
    }

    pub(super) fn rectangle(&mut self, from: Point, to: Point, colour: RGBColor, opacity: f64) {
        let corners = vec![from, (to.0, from.1), to, (from.0, to.1)];
        self.fill(corners, colour, opacity);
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
            match pen.upright {
                true => self.text((x + offset, y), line, pen),
                false => self.text((x, y + offset), line, pen),
            }
        }
    }

    /// Adds text at the bottom, as near to `x` as it can be kept within the margins.
    pub(super) fn paragraph(&mut self, x: f64, text: &str, pen: Pen) {
        for line in pen.wrap(text, self.room()) {
            let y = self.row(LINE * pen.size / TEXT_SIZE);
            self.text((self.within(x, &line, pen), y), &line, pen);
        }
    }

    /// The nearest place to `x` at which a text stays within the margins.
    pub(super) fn within(&self, x: f64, text: &str, pen: Pen) -> f64 {
        let (start, _) = pen.baseline((x, 0.0), text, 0.0);
        x + (start.min(self.right() - pen.width(text)).max(MARGIN) - start)
    }

    pub fn characters(&self) -> BTreeSet<char> {
        let texts = self.shapes.iter().map(|shape| match shape {
            Shape::Text(_, text, _) => text,
            _ => "",
        });
        texts.flat_map(str::chars).collect()
    }
}

fn distance(from: Point, to: Point) -> f64 {
    libm::hypot(to.0 - from.0, to.1 - from.1)
}

/// The point at this distance from one point towards another.
pub(super) fn towards(from @ (x, y): Point, to: Point, length: f64) -> Point {
    let share = length / distance(from, to);
    (x + share * (to.0 - x), y + share * (to.1 - y))
}

/// Without the characters that XML has no way to write.
fn printable(text: &str) -> String {
    let is_unwritable = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    text.replace(is_unwritable, " ")
}
