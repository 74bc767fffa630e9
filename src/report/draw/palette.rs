//! Colours that colour-blind readers can tell apart, and markers and dashes for grey print.

use plotters::style::RGBColor;

use super::canvas::{Canvas, Point, SOLID, WHITE};

pub(super) const BLUE: RGBColor = RGBColor(0, 114, 178);
pub(super) const VERMILION: RGBColor = RGBColor(213, 94, 0);
pub(super) const GREEN: RGBColor = RGBColor(0, 158, 115);

/// Okabe and Ito's palette without its faint yellow, and then three of Paul Tol's.
const PALETTE: [RGBColor; COLOURS] = [
    BLUE,
    VERMILION,
    GREEN,
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(0, 0, 0),
    RGBColor(86, 180, 233),
    RGBColor(136, 34, 85),
    RGBColor(153, 153, 51),
    RGBColor(51, 34, 136),
];
pub(crate) const COLOURS: usize = 10;

/// The corners, the turn in corners and the radius of a circle, a square, a triangle, a diamond
/// and a triangle on its point.
const OUTLINES: [(u8, f64, f64); 5] = [
    (16, 0.0, 2.3),
    (4, 0.5, 2.9),
    (3, 0.0, 3.2),
    (4, 0.0, 3.0),
    (3, 0.5, 3.2),
];
/// Each outline solid, and then each hollow.
pub(crate) const MARKERS: usize = 2 * OUTLINES.len();

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Dash {
    Solid,
    Short,
    Long,
    Dotted,
}

/// How a series looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Style {
    /// Below [`COLOURS`].
    pub colour: usize,
    /// Below [`MARKERS`].
    pub marker: usize,
    pub dash: Dash,
}

impl Style {
    pub(super) fn colour(self) -> RGBColor {
        PALETTE[self.colour]
    }

    pub(super) fn draw_line(self, canvas: &mut Canvas, points: &[Point]) {
        let pattern = match self.dash {
            Dash::Solid => SOLID,
            Dash::Short => [3.0, 1.5],
            Dash::Long => [7.0, 1.8],
            Dash::Dotted => [1.1, 1.1],
        };
        canvas.dashed(points, pattern, self.colour(), 1.1);
    }

    /// `size` is 1 for the usual size.
    pub(super) fn draw_marker(self, canvas: &mut Canvas, at: Point, size: f64) {
        let (corners, turn, radius) = OUTLINES[self.marker % OUTLINES.len()];
        let outline = |share| polygon(at, radius * size * share, corners, turn);
        canvas.fill(outline(1.0), self.colour(), 1.0);
        if self.marker >= OUTLINES.len() {
            canvas.fill(outline(0.55), WHITE, 1.0);
        }
    }
}

/// A regular one, with a corner at the top unless it is turned.
pub(super) fn polygon((x, y): Point, radius: f64, corners: u8, turn: f64) -> Vec<Point> {
    let corner = |corner: u8| {
        let angle = std::f64::consts::TAU * (f64::from(corner) + turn) / f64::from(corners);
        (x + radius * libm::sin(angle), y - radius * libm::cos(angle))
    };
    (0..corners).map(corner).collect()
}
