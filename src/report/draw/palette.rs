//! Colours that colour-blind readers can tell apart, each with a marker for those who cannot.

use plotters::style::RGBColor;

use super::canvas::{Canvas, Point};

pub(super) const INK: RGBColor = RGBColor(28, 28, 28);
pub(super) const MUTED: RGBColor = RGBColor(95, 95, 95);
pub(super) const GRID: RGBColor = RGBColor(226, 226, 226);
pub(super) const WHITE: RGBColor = RGBColor(255, 255, 255);
pub(super) const BLUE: RGBColor = RGBColor(0, 114, 178);
pub(super) const VERMILION: RGBColor = RGBColor(213, 94, 0);

/// Okabe and Ito's palette without its faint yellow, and then three of Paul Tol's.
const COLOURS: [RGBColor; 10] = [
    BLUE,
    VERMILION,
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(0, 0, 0),
    RGBColor(86, 180, 233),
    RGBColor(136, 34, 85),
    RGBColor(153, 153, 51),
    RGBColor(51, 34, 136),
];

/// How many series a chart can tell apart.
pub(crate) const STYLES: usize = COLOURS.len();

pub(super) fn colour(style: usize) -> RGBColor {
    COLOURS[style % STYLES]
}

/// Five shapes, solid and then hollow.
pub(super) fn marker(canvas: &mut Canvas, (x, y): Point, style: usize) {
    let (corners, turn, radius) = [
        (16, 0.0, 4.0),
        (4, 0.5, 5.0),
        (3, 0.0, 5.6),
        (4, 0.0, 5.2),
        (3, 0.5, 5.6),
    ][style % 5];
    let outline = |radius: f64| {
        let angle =
            |corner| std::f64::consts::TAU * (f64::from(corner) + turn) / f64::from(corners);
        (0..corners)
            .map(|corner| {
                (
                    x + radius * libm::sin(angle(corner)),
                    y - radius * libm::cos(angle(corner)),
                )
            })
            .collect()
    };
    canvas.fill(outline(radius), colour(style), 1.0);
    if style % STYLES >= 5 {
        canvas.fill(outline(radius * 0.5), WHITE, 1.0);
    }
}
