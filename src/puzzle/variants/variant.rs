//! A variant, and the steps that build one. Each step refuses what would make no sense.

use std::ops::RangeInclusive;
use std::str::FromStr;

use super::error::{Parsed, refuse};
use crate::puzzle::grid::Grid;
use crate::puzzle::kind::Kind;
use crate::puzzle::shape::BoxShape;
use crate::puzzle::structure::{Cage, Lines, Operation, Structure};

/// The largest side of a variant with digits. It bounds the size of the model.
const MAX_SIDE: usize = 36;
/// A Takuzu's model grows with the cube of the side.
pub(crate) const MAX_TAKUZU_SIDE: usize = 50;

/// A puzzle of any [`Kind`] but the classic one.
///
/// It is read from a game ID or from the plain form, and displayed as the plain form: on one line,
/// or with `{:#}` on many.
///
/// A [`Grid`] keeps 0 for a blank, so it holds Takuzu's 0 and 1 as 1 and 2.
///
/// ```
/// use sudoku_bench::puzzle::{Puzzle, Variant};
///
/// let variant: Variant = "3:_aba_3a,s1m3a7m3".parse()?;
/// assert!(variant.to_string().starts_with("calcudoku 3; 1-: r1c1 r2c1; 3x: r1c2 r1c3;"));
/// assert!(Puzzle::from(variant).is_solved_by(&"231/123/312".parse()?));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Variant(pub(crate) Box<Parts>);

/// Boxed, so that variants do not make every puzzle larger.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Parts {
    pub kind: Kind,
    pub structure: Structure,
    pub givens: Grid,
}

impl Variant {
    /// The puzzle with no givens, cages or jigsaw regions yet. `kinds` are the rules that it
    /// combines, and `size` is written as in the plain form.
    pub(crate) fn blank(kinds: &[Kind], size: &str) -> Parsed<Self> {
        let kind = kinds.iter().copied().max().unwrap_or_default();
        let has = |kind| kinds.contains(&kind);
        if let Some(other) = kinds.iter().find(|&&other| other != kind)
            && matches!(kind, Kind::Calcudoku | Kind::Takuzu)
        {
            refuse!("a {kind} cannot also be a {other} puzzle");
        }
        let (width, height) = size.split_once(['x', 'X', '×']).unwrap_or((size, size));
        let mut structure = if kind == Kind::Takuzu {
            takuzu(width, height)?
        } else if kind == Kind::Calcudoku || has(Kind::Jigsaw) {
            let text = if width == height { width } else { size };
            Structure::latin(side(text, kind, 2..=MAX_SIDE)?)
        } else {
            let shape = match number::<usize>(width) {
                // `9x9` can only mean the grid, since such boxes would be too large.
                Some(side) if width == size || width == height && side > MAX_SIDE.isqrt() => {
                    BoxShape::for_side(side)?
                }
                _ => size.parse()?,
            };
            side(&shape.side().to_string(), kind, 4..=MAX_SIDE)?;
            Structure::boxed(shape)
        };
        let side = structure.width;
        if has(Kind::Diagonal) {
            let falling = (0..side).map(|row| row * side + row);
            let rising = (0..side).map(|row| row * side + side - 1 - row);
            structure.diagonals = vec![falling.collect(), rising.collect()];
        }
        if has(Kind::Hyper) {
            structure.windows = windows(side)?;
        }
        let givens = Grid::new(side, &vec![0; side * structure.height])?;
        Ok(Self(Box::new(Parts {
            kind,
            structure,
            givens,
        })))
    }

    pub(crate) fn givens(&self) -> &Grid {
        &self.0.givens
    }

    /// The same rules with other givens, which the caller knows to fit.
    pub(crate) fn with_givens(mut self, cells: &[u8]) -> Self {
        self.0.givens.cells_mut().copy_from_slice(cells);
        self
    }

    /// A Takuzu whose lines may be alike.
    pub(crate) fn with_repeats(mut self) -> Self {
        self.0.structure.lines = Lines::Balanced { distinct: false };
        self
    }

    /// A jigsaw whose regions are the cells that share a label. There is a label for each cell.
    pub(crate) fn with_map<Label: PartialEq>(self, labels: &[Label]) -> Parsed<Self> {
        let mut regions: Vec<Vec<usize>> = Vec::new();
        for (cell, label) in labels.iter().enumerate() {
            match regions
                .iter_mut()
                .find(|region| labels[region[0]] == *label)
            {
                Some(region) => region.push(cell),
                None => regions.push(vec![cell]),
            }
        }
        self.with_regions(regions)
    }

    /// A jigsaw with these regions, which hold each cell once and are in order.
    pub(crate) fn with_regions(mut self, regions: Vec<Vec<usize>>) -> Parsed<Self> {
        let side = self.0.structure.width;
        if let Some(region) = regions.iter().find(|region| region.len() != side) {
            let (first, cells) = (cell_name(region[0], side), region.len());
            refuse!("the jigsaw region at {first} has {cells} cells, but each needs {side}");
        }
        self.0.structure.regions = regions;
        Ok(self)
    }

    /// A cage for this killer or calcudoku. Its cells are in the grid, and there is at least one.
    pub(crate) fn cage(
        &self,
        cells: Vec<usize>,
        target: &str,
        operation: Operation,
    ) -> Parsed<Cage> {
        let first = cell_name(cells[0], self.0.structure.width);
        let distinct = self.0.kind == Kind::Killer;
        let target = match number::<u128>(target) {
            Some(target @ 1..) if !distinct || target <= u32::MAX.into() => target,
            _ if distinct => {
                refuse!("{target:?} is not the sum of a killer cage; write a number such as 12")
            }
            _ => refuse!("the cage at {first} needs a target from 1 to 2^128 - 1, not {target:?}"),
        };
        let operation = match (operation, cells.len()) {
            (Operation::Sum | Operation::Product, 1) => Operation::Sum,
            (Operation::Sum | Operation::Product, _) | (_, 2) => operation,
            (_, cells) => refuse!(
                "a difference or a quotient takes two cells, but the cage at {first} has {cells}"
            ),
        };
        Ok(Cage {
            cells,
            target,
            operation,
            distinct,
        })
    }

    /// The puzzle with these cages. It refuses cages that overlap or leave a cell out.
    pub(crate) fn with_cages(mut self, mut cages: Vec<Cage>) -> Parsed<Self> {
        let side = self.0.structure.width;
        let mut holders = vec![None; side * side];
        for (index, cage) in cages.iter().enumerate() {
            for &cell in &cage.cells {
                let Some(first) = holders[cell].replace(index) else {
                    continue;
                };
                let (cell, one, other) =
                    (cell_name(cell, side), cages[first].label(), cage.label());
                if first == index {
                    refuse!("the cage with the clue {one} lists {cell} twice");
                }
                refuse!("cages overlap: {cell} is in those with the clues {one} and {other}");
            }
        }
        let mut missing = (0..side * side).filter(|&cell| holders[cell].is_none());
        if let Some(cell) = missing.next() {
            let others = match missing.count() {
                0 => String::new(),
                more => format!(", and so are {more} more cells"),
            };
            let cell = cell_name(cell, side);
            refuse!("a cage is missing: {cell} is in no cage{others}");
        }
        cages.iter_mut().for_each(|cage| cage.cells.sort_unstable());
        cages.sort_by_key(|cage| cage.cells[0]);
        self.0.structure.cages = cages;
        Ok(self)
    }
}

fn takuzu(width: &str, height: &str) -> Parsed<Structure> {
    let even = |text| match side(text, Kind::Takuzu, 1..=MAX_TAKUZU_SIDE)? {
        even if even % 2 == 0 => Ok(even),
        odd => refuse!("the side {odd} is odd; a Takuzu line needs as many 0s as 1s"),
    };
    let mut structure = Structure::latin(even(width)?);
    structure.height = even(height)?;
    structure.digits = 2;
    structure.lines = Lines::Balanced { distinct: true };
    Ok(structure)
}

/// Squares of `side` cells, one line apart from each other and from the edge.
fn windows(side: usize) -> Parsed<Vec<Vec<usize>>> {
    let width = side.isqrt();
    if width * width != side {
        refuse!("a hyper Sudoku has square windows, so its side is 4, 9, 16, 25 or 36, not {side}");
    }
    let starts = || (1..side).step_by(width + 1);
    let corners = starts().flat_map(|top| starts().map(move |left| top * side + left));
    let window = |corner| {
        (0..side)
            .map(|place| corner + place / width * side + place % width)
            .collect()
    };
    Ok(corners.map(window).collect())
}

/// A side of a grid of this kind.
fn side(text: &str, kind: Kind, sides: RangeInclusive<usize>) -> Parsed<usize> {
    match number(text) {
        Some(side) if sides.contains(&side) => Ok(side),
        _ => refuse!(
            "the side of a {kind} puzzle must be a number from {} to {}, not {text:?}",
            sides.start(),
            sides.end()
        ),
    }
}

/// A number in plain digits.
pub(crate) fn number<T: FromStr>(text: &str) -> Option<T> {
    let is_plain = text.bytes().all(|byte| byte.is_ascii_digit());
    text.parse().ok().filter(|_| is_plain)
}

/// A cell as the plain form writes it.
pub(crate) fn cell_name(cell: usize, side: usize) -> String {
    format!("r{}c{}", cell / side + 1, cell % side + 1)
}

/// The cells above, below and beside `cell`.
pub(crate) fn neighbours(cell: usize, side: usize) -> impl Iterator<Item = usize> {
    let (row, column) = (cell / side, cell % side);
    let around = [
        (row > 0).then(|| cell - side),
        (column > 0).then(|| cell - 1),
        (column + 1 < side).then_some(cell + 1),
        (row + 1 < side).then_some(cell + side),
    ];
    around.into_iter().flatten()
}
