//! A variant, and the steps that build one. Each step refuses what would make no sense.

use std::ops::RangeInclusive;

use super::{BoxShape, Grid, Kind, Lines, Parsed, Rule, Structure, cell_name, refuse};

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
pub struct Variant {
    kind: Kind,
    // Boxed, so that variants do not make every puzzle larger.
    structure: Box<Structure>,
    givens: Box<Grid>,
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

impl Variant {
    /// The puzzle with no givens, cages or jigsaw regions yet, which combines the rules of `kinds`.
    /// A calcudoku that is given boxes is a Sudoku, for which its cages are rules like any others.
    pub(crate) fn blank(kinds: &[Kind], size: Size) -> Parsed<Self> {
        let has = |kind| kinds.contains(&kind);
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
                if has(Kind::Calcudoku) {
                    kind = Kind::Sudoku;
                }
                Structure::boxed(shape)
            }
            _ if has(Kind::Jigsaw) || has(Kind::Calcudoku) => {
                Structure::latin(side(width, kind, 2..=MAX_SIDE_WITHOUT_BOXES)?)
            }
            _ => Structure::boxed(BoxShape::for_side(width)?),
        };
        let mut blank = Self {
            kind,
            structure: structure.into(),
            givens: Grid::new(width, &vec![0; width * height])?.into(),
        };
        for flag in [Kind::Diagonal, Kind::Hyper]
            .into_iter()
            .filter(|&kind| has(kind))
        {
            blank.add(vec![blank.rule(flag.name(), Vec::new(), Vec::new())?]);
        }
        Ok(blank)
    }

    pub(crate) fn kind(&self) -> Kind {
        self.kind
    }

    pub(crate) fn structure(&self) -> &Structure {
        &self.structure
    }

    pub(crate) fn givens(&self) -> &Grid {
        &self.givens
    }

    /// The same rules with other givens, which the caller knows to fit.
    pub(crate) fn with_givens(mut self, cells: &[u8]) -> Self {
        self.givens.cells_mut().copy_from_slice(cells);
        self
    }

    /// The same, but a Takuzu whose lines may be alike if it `has_repeats`.
    pub(crate) fn with_repeats(mut self, has_repeats: bool) -> Self {
        if has_repeats {
            self.structure.lines = Lines::Balanced { distinct: false };
        }
        self
    }

    /// A jigsaw whose regions are the cells that share a label. There is a label for each cell.
    pub(crate) fn with_map<Label: PartialEq>(self, labels: &[Label]) -> Parsed<Self> {
        let mut regions: Vec<Vec<usize>> = Vec::new();
        for (cell, label) in labels.iter().enumerate() {
            let has_label = |region: &&mut Vec<usize>| labels[region[0]] == *label;
            match regions.iter_mut().find(has_label) {
                Some(region) => region.push(cell),
                None => regions.push(vec![cell]),
            }
        }
        self.with_regions(regions)
    }

    /// A jigsaw with these regions, which hold each cell once and are in order.
    pub(crate) fn with_regions(mut self, regions: Vec<Vec<usize>>) -> Parsed<Self> {
        let side = self.structure.width;
        if let Some(region) = regions.iter().find(|region| region.len() != side) {
            let (first, cells) = (cell_name(region[0], side), region.len());
            refuse!("the jigsaw region at {first} has {cells} cells, but each needs {side}");
        }
        self.structure.regions = regions;
        Ok(self)
    }

    /// The puzzle with these rules too, which must bring any cages that its kind needs.
    pub(crate) fn with_rules(mut self, rules: Vec<Rule>) -> Parsed<Self> {
        let declared = self.kind;
        self.add(rules);
        match declared {
            Kind::Killer if self.structure.cages().next().is_none() => {
                refuse!("a killer needs cages, such as `7: r1c1 r1c2`")
            }
            Kind::Calcudoku => self.check_cover().map(|()| self),
            _ => Ok(self),
        }
    }

    fn add(&mut self, rules: Vec<Rule>) {
        let kinds = rules.iter().map(|rule| rule.definition().kind(self.kind));
        self.kind = kinds.fold(self.kind, Kind::max);
        self.structure.rules.extend(rules);
        // One order, so that one puzzle has one text, and so one seed.
        self.structure.rules.sort_by_cached_key(Rule::sort_key);
        self.structure.rules.dedup();
    }

    /// A calcudoku has nothing but its cages, so a cell in none or in two is a slip.
    fn check_cover(&self) -> Parsed<()> {
        let side = self.structure.width;
        let mut holders = vec![None; side * side];
        for cage in self.structure.cages() {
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
