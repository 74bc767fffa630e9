//! A grid with its givens and its conflicts marked.

use super::canvas::{Canvas, Pen};
use super::palette::{BLUE, GRID, INK, MUTED, VERMILION, WHITE};
use super::{MARGIN, TOP, WIDTH};
use crate::puzzle::{Grid, Sudoku};

/// `conflicts` says of each cell whether its digit is repeated in a row, column or box.
pub(crate) fn sudoku(title: &str, puzzle: &Sudoku, grid: &Grid, conflicts: &[bool]) -> Canvas {
    let (shape, side) = (puzzle.shape(), puzzle.shape().side());
    let pitch = ((WIDTH - 2.0 * MARGIN) / side as f64).min(36.0);
    let (left, length) = ((WIDTH - pitch * side as f64) / 2.0, pitch * side as f64);
    let mut canvas = Canvas::new(title, TOP + length + 44.0);
    for (cell, (&digit, &given)) in grid.cells().iter().zip(puzzle.givens().cells()).enumerate() {
        let (x, y) = (
            left + pitch * (cell % side) as f64,
            TOP + pitch * (cell / side) as f64,
        );
        let (paper, ink) = match (conflicts[cell], given != 0) {
            (true, true) => (Some(VERMILION), INK),
            (true, false) => (Some(VERMILION), WHITE),
            (false, true) => (Some(GRID), INK),
            (false, false) => (None, BLUE),
        };
        if let Some(paper) = paper {
            canvas.rectangle((x, y), (x + pitch, y + pitch), paper, 1.0);
        }
        // In the largest grids digits would be too small to read.
        if digit != 0 && pitch >= 14.0 {
            canvas.text(
                (x + pitch / 2.0, y + pitch / 2.0),
                &digit.to_string(),
                Pen {
                    size: 0.62 * pitch,
                    colour: ink,
                    ..Pen::CENTRE
                },
            );
        }
    }
    for line in 0..=side {
        let at = pitch * line as f64;
        let style = |box_side: usize| {
            if line % box_side == 0 {
                (INK, 1.5)
            } else {
                (MUTED, 0.5)
            }
        };
        let ((across, across_width), (down, down_width)) =
            (style(shape.rows()), style(shape.columns()));
        canvas.line(
            [(left, TOP + at), (left + length, TOP + at)],
            across,
            across_width,
        );
        canvas.line(
            [(left + at, TOP), (left + at, TOP + length)],
            down,
            down_width,
        );
    }
    for (x, colour, meaning) in [
        (WIDTH / 2.0 - 160.0, GRID, "given"),
        (WIDTH / 2.0 - 50.0, VERMILION, "repeated in a line or box"),
    ] {
        let y = TOP + length + 22.0;
        canvas.rectangle((x, y - 8.0), (x + 16.0, y + 8.0), colour, 1.0);
        canvas.text((x + 24.0, y), meaning, Pen::LEFT);
    }
    canvas
}
