//! A puzzle and its grids as results store them.

use crate::puzzle::error::{VariantError, refuse};
use crate::puzzle::{BoxShape, Extent, Grid, GridError, Puzzle, Sudoku};

impl Puzzle {
    /// A variant's plain form on one line, givens and all; empty for a classic puzzle.
    /// It is stored in results and hashed into seeds, so it must never change.
    pub(crate) fn rules_text(&self) -> String {
        match self {
            Self::Sudoku(_) => String::new(),
            Self::Variant(variant) => variant.to_string(),
        }
    }

    /// A grid of this puzzle as results store it: rows joined by `/`.
    pub fn grid_text(&self, grid: &Grid) -> String {
        self.extent().text(grid)
    }

    /// A grid of this puzzle in the one-line form. Beyond side 9 its numbers have spaces between them.
    pub fn grid_line(&self, grid: &Grid) -> String {
        self.grid_text(grid)
            .replace('/', if grid.width() > 9 { " " } else { "" })
    }

    /// The puzzle on one line: a classic one's givens, or a variant's plain form.
    pub fn line(&self) -> String {
        match self {
            Self::Sudoku(_) => self.grid_line(self.givens()),
            Self::Variant(variant) => variant.to_string(),
        }
    }

    /// Reads what [`Puzzle::grid_text`] writes.
    pub(crate) fn parse_grid(&self, text: &str) -> Result<Grid, GridError> {
        self.extent().parse(text)
    }

    /// The puzzle that results store in the columns `kind`, `box`, `grid` and `rules`.
    pub(crate) fn from_stored(
        kind: &str,
        boxes: &str,
        grid: &str,
        rules: &str,
    ) -> Result<Self, VariantError> {
        let puzzle = if rules.is_empty() {
            let shape: BoxShape = boxes.parse()?;
            let givens = Extent::square(shape.side()).parse(grid)?;
            Self::Sudoku(Sudoku::new(shape, givens.cells())?)
        } else {
            Self::Variant(rules.parse()?)
        };
        if puzzle.kind() != kind || puzzle.parse_grid(grid)? != *puzzle.givens() {
            refuse!("the kind {kind:?}, the grid and the rules are not those of one puzzle");
        }
        Ok(puzzle)
    }
}
