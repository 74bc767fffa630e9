//! A grid of any kind of puzzle, with its givens, clashes and wrong cells told apart.

use plotters::style::RGBColor;

use super::Chart;
use super::canvas::{
    Canvas, FAINT, FIXED_BLACK, FIXED_WHITE, INK, LINE, MARGIN, MUTED, Pen, Point, SOLID,
    TEXT_SIZE, WHITE,
};
use super::palette::{BLUE, GREEN, VERMILION, polygon};
use super::ruling::{Disc, Ruling, Stroke};

const WRONG: RGBColor = RGBColor(255, 221, 160);
const WRONG_CORNER: RGBColor = RGBColor(170, 105, 0);
/// Darker than a given's cell, and light enough to lie under a digit.
const BAND: RGBColor = RGBColor(190, 200, 210);
const MAX_PITCH: f64 = 26.0;
/// A smaller cell has no room for a cage's clue above its digit.
const CLUED_PITCH: f64 = 21.0;

pub(crate) struct GridChart {
    pub width: usize,
    pub ruling: Ruling,
    pub squares: Vec<Square>,
    /// Whether there is one solution to compare with.
    pub knows_solution: bool,
}

pub(crate) struct Square {
    /// As people write it; `None` for a blank.
    pub digit: Option<u8>,
    pub is_given: bool,
    pub clashes: bool,
    pub is_wrong: bool,
}

impl Chart for GridChart {
    fn draw(&self, canvas: &mut Canvas) {
        let pitch = (canvas.room() / self.width as f64).min(MAX_PITCH);
        let left = (canvas.width - pitch * self.width as f64) / 2.0;
        let top = canvas.grow(pitch * (self.squares.len() / self.width) as f64 + 5.0) + 1.0;
        let place = |(x, y): Point| (left + pitch * x, top + pitch * y);
        let within = |cell: usize, (x, y): Point| {
            let (column, row) = (cell % self.width, cell / self.width);
            place((column as f64 + x, row as f64 + y))
        };

        for (cell, square) in self.squares.iter().enumerate() {
            shade(canvas, within(cell, (0.0, 0.0)), pitch, square.paper());
        }
        let weight = (pitch / 16.0).min(1.0);
        for &(stroke, ends) in &self.ruling.strokes {
            let (pattern, colour, width) = match stroke {
                Stroke::Band => (SOLID, BAND, 0.2 * pitch / weight),
                Stroke::Thin => (SOLID, MUTED, 0.25),
                Stroke::Extra => (SOLID, GREEN, 0.8),
                Stroke::Dashed => ([1.6, 1.2], INK, 0.5),
                Stroke::Thick => (SOLID, INK, 1.7),
            };
            canvas.dashed(&ends.map(place), pattern, colour, width * weight);
        }
        for &(disc, at) in &self.ruling.discs {
            let rim = circle(place(at), disc.radius() * pitch);
            let (fill, edge) = match disc {
                Disc::Bulb => (Some(BAND), BAND),
                Disc::Ring => (None, GREEN),
                Disc::White => (Some(FIXED_WHITE), INK),
                Disc::Black => (Some(FIXED_BLACK), INK),
            };
            fill.inspect(|&fill| canvas.fill(rim.clone(), fill, 1.0));
            canvas.line(rim, edge, 0.8 * weight);
        }
        let clues = Vec::from_iter(self.ruling.clues.iter().filter(|_| pitch >= CLUED_PITCH));
        for &(cell, clue) in &clues {
            let (x, y) = within(*cell, (0.0, 0.0));
            let end = (x + 2.0 + Pen::LEFT.width(clue), y + TEXT_SIZE + 0.5);
            canvas.rectangle((x + 1.0, y + 1.0), end, self.squares[*cell].paper(), 1.0);
            canvas.text((x + 1.5, y + 5.0), clue, Pen::LEFT);
        }

        let (middle, radius) = match clues.is_empty() {
            true => ((0.5, 0.5), 0.42),
            false => ((0.55, 0.62), 0.27),
        };
        let pen = Pen::CENTRE.sized((1.35 * radius * pitch).max(TEXT_SIZE));
        let text = |square: &Square| square.digit.map(|it| it.to_string()).unwrap_or_default();
        let texts: Vec<_> = self.squares.iter().map(text).collect();
        // In the largest grids digits would be too small to read.
        let has_digits = pen.widest(&texts) + 1.0 <= pitch && pen.size < pitch;
        for (cell, (square, text)) in self.squares.iter().zip(&texts).enumerate() {
            if square.clashes {
                ring(canvas, within(cell, middle), radius * pitch, weight);
            }
            if has_digits {
                let ink = if square.is_given { INK } else { BLUE };
                canvas.text(within(cell, middle), text, pen.coloured(ink));
            }
        }
        self.draw_key(canvas);
        if !self.ruling.legend.is_empty() {
            canvas.paragraph(MARGIN, &self.ruling.legend, Pen::LEFT);
        }
    }
}

impl GridChart {
    fn draw_key(&self, canvas: &mut Canvas) {
        const SWATCH: f64 = 12.0;
        const BETWEEN: f64 = 9.0;
        let has_givens = self.squares.iter().any(|square| square.is_given);
        let mut entries = Vec::from_iter(has_givens.then_some((Some(FAINT), "given")));
        entries.extend(self.knows_solution.then_some((Some(WRONG), "wrong")));
        entries.push((None, "clashes"));
        let width = |meaning| SWATCH + Pen::LEFT.width(meaning) + BETWEEN;
        let total: f64 = entries.iter().map(|&(_, meaning)| width(meaning)).sum();
        let (mut x, y) = ((canvas.width - (total - BETWEEN)) / 2.0, canvas.row(LINE));
        for (paper, meaning) in entries {
            match paper {
                Some(paper) => shade(canvas, (x, y - 4.5), 9.0, paper),
                None => ring(canvas, (x + 4.5, y), 4.0, 1.0),
            }
            canvas.text((x + SWATCH, y), meaning, Pen::LEFT);
            x += width(meaning);
        }
    }
}

impl Square {
    fn paper(&self) -> RGBColor {
        match (self.is_given, self.is_wrong) {
            (true, _) => FAINT,
            (false, true) => WRONG,
            (false, false) => WHITE,
        }
    }
}

/// A wrong cell also gets a dark corner, since in grey print its shade is like a given's.
fn shade(canvas: &mut Canvas, (x, y): Point, side: f64, paper: RGBColor) {
    canvas.rectangle((x, y), (x + side, y + side), paper, 1.0);
    if paper == WRONG {
        let (right, length) = (x + side, (0.26 * side).max(side.min(8.0) / 2.0));
        let corner = vec![(right - length, y), (right, y), (right, y + length)];
        canvas.fill(corner, WRONG_CORNER, 1.0);
    }
}

fn ring(canvas: &mut Canvas, at: Point, radius: f64, weight: f64) {
    canvas.line(circle(at, radius), VERMILION, 1.2 * weight);
}

fn circle(at: Point, radius: f64) -> Vec<Point> {
    let mut points = polygon(at, radius, 24, 0.0);
    points.push(points[0]);
    points
}
