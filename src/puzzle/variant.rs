//! A variant, and the steps that build one. Each step refuses what would make no sense.

use std::ops::RangeInclusive;

use super::error::{Parsed, refuse};
use super::grid::Grid;
use super::kind::Kind;
use super::rule::{Rule, cell_name};
use super::shape::BoxShape;
use super::structure::{Lines, Structure};

/// The largest side of a jigsaw or a calcudoku.
const MAX_SIDE_WITHOUT_BOXES: usize = 36;
/// A Takuzu's model grows with the cube of the side.
pub(super) const MAX_TAKUZU_SIDE: usize = 50;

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
pub struct Variant(Box<Parts>);

/// Boxed, so that variants do not make every puzzle larger.
#[derive(Clone, PartialEq, Eq)]
struct Parts {
    kind: Kind,
    structure: Structure,
    givens: Grid,
}

/// The size of a grid.
#[derive(Clone, Copy)]
pub(crate) enum Size {
    /// If its kind has boxes, they are the squarest.
    Side(usize),
    Boxes(BoxShape),
    /// A Takuzu's width and height.
    Rectangle(usize, usize),
}

impl From<usize> for Size {
    fn from(side: usize) -> Self {
        Self::Side(side)
    }
}

impl From<BoxShape> for Size {
    fn from(shape: BoxShape) -> Self {
        Self::Boxes(shape)
    }
}

impl Variant {
    /// The puzzle with no givens, cages or jigsaw regions yet, which combines the rules of `kinds`.
    /// A calcudoku that is given boxes is a Sudoku, for which its cages are rules like any others.
    pub(crate) fn blank(kinds: &[Kind], size: impl Into<Size>) -> Parsed<Self> {
        let (size, has) = (size.into(), |kind| kinds.contains(&kind));
        let mut kind = kinds.iter().copied().max().unwrap_or_default();
        let excludes = |other| match kind {
            Kind::Takuzu => other != kind,
            Kind::Calcudoku => matches!(other, Kind::Jigsaw | Kind::Killer),
            _ => false,
        };
        if let Some(other) = kinds.iter().find(|&&other| excludes(other)) {
            refuse!("a {kind} cannot also be a {other} puzzle");
        }
        let (width, height) = match size {
            Size::Side(side) => (side, side),
            Size::Boxes(shape) => (shape.side(), shape.side()),
            Size::Rectangle(width, height) => (width, height),
        };
        let structure = match size {
            _ if kind == Kind::Takuzu => takuzu(width, height)?,
            _ if width != height => refuse!("a {kind} is square, so give just its side"),
            Size::Boxes(shape) if !has(Kind::Jigsaw) => {
                kind = if has(Kind::Calcudoku) {
                    Kind::Sudoku
                } else {
                    kind
                };
                Structure::boxed(shape)
            }
            _ if has(Kind::Jigsaw) || has(Kind::Calcudoku) => {
                Structure::latin(side(width, kind, 2..=MAX_SIDE_WITHOUT_BOXES)?)
            }
            _ => Structure::boxed(BoxShape::for_side(width)?),
        };
        let flags = [Kind::Diagonal, Kind::Hyper]
            .into_iter()
            .filter(|&kind| has(kind));
        let flags = flags.map(|kind| Rule::new(&structure, kind.name(), Vec::new(), Vec::new()));
        let flags = flags.collect::<Parsed<_>>()?;
        let mut blank = Self(Box::new(Parts {
            kind,
            givens: Grid::new(width, &vec![0; width * height])?,
            structure,
        }));
        blank.add(flags);
        Ok(blank)
    }

    pub(crate) fn kind(&self) -> Kind {
        self.0.kind
    }

    pub(crate) fn structure(&self) -> &Structure {
        &self.0.structure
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

    /// A named rule for this puzzle, on cells that are in its grid.
    pub(crate) fn rule(&self, word: &str, numbers: Vec<u128>, cells: Vec<usize>) -> Parsed<Rule> {
        // One digit is its own sum and its own product, and such a cage has one spelling.
        let word = if word == "x" && cells.len() == 1 {
            "+"
        } else {
            word
        };
        Rule::new(&self.0.structure, word, numbers, cells)
    }

    /// The puzzle with these rules too, which must bring any cages that its kind needs.
    pub(crate) fn with_rules(mut self, rules: Vec<Rule>) -> Parsed<Self> {
        let declared = self.0.kind;
        self.add(rules);
        match declared {
            Kind::Killer if self.0.structure.cages().next().is_none() => {
                refuse!("a killer needs cages, such as `7: r1c1 r1c2`")
            }
            Kind::Calcudoku => self.check_cover().map(|()| self),
            _ => Ok(self),
        }
    }

    fn add(&mut self, rules: Vec<Rule>) {
        let Parts {
            kind, structure, ..
        } = &mut *self.0;
        let kinds = rules.iter().map(|rule| rule.definition().kind(*kind));
        *kind = kinds.fold(*kind, Kind::max);
        structure.rules.extend(rules);
        // One order, so that one puzzle has one text, and so one seed.
        structure.rules.sort_by_cached_key(Rule::sort_key);
        structure.rules.dedup();
    }

    /// A calcudoku has nothing but its cages, so a cell in none or in two is a slip.
    fn check_cover(&self) -> Parsed<()> {
        let side = self.0.structure.width;
        let mut holders = vec![None; side * side];
        for cage in self.0.structure.cages() {
            for &cell in cage.cells() {
                if let Some(first) = holders[cell].replace(cage) {
                    let cell = cell_name(cell, side);
                    refuse!("cages overlap: {cell} is in those with the clues {first} and {cage}");
                }
            }
        }
        let mut missing = (0..side * side).filter(|&cell| holders[cell].is_none());
        let Some(cell) = missing.next().map(|cell| cell_name(cell, side)) else {
            return Ok(());
        };
        match missing.count() {
            0 => refuse!("a cage is missing: {cell} is in no cage"),
            more => {
                refuse!("a cage is missing: {cell} is in no cage, and so are {more} more cells")
            }
        }
    }
}

fn takuzu(width: usize, height: usize) -> Parsed<Structure> {
    let even = |length| match side(length, Kind::Takuzu, 1..=MAX_TAKUZU_SIDE)? {
        even if even % 2 == 0 => Ok(even),
        odd => refuse!("the side {odd} is odd; a Takuzu line needs as many 0s as 1s"),
    };
    Ok(Structure {
        height: even(height)?,
        digits: 2,
        lines: Lines::Balanced { distinct: true },
        ..Structure::latin(even(width)?)
    })
}

/// A side of a grid of this kind.
fn side(side: usize, kind: Kind, sides: RangeInclusive<usize>) -> Parsed<usize> {
    if !sides.contains(&side) {
        let (least, most) = sides.into_inner();
        refuse!("the side of a {kind} puzzle must be from {least} to {most}, not {side}");
    }
    Ok(side)
}
