//! The rules of any puzzle as data.

use super::{BoxShape, Condition, Constraint, Extent, Rule};

/// A puzzle's rules, apart from its givens: those of its lines and regions, and any named ones.
/// Cells are numbered from 0 in reading order.
///
/// ```
/// use sudoku_bench::puzzle::{Puzzle, Variant};
///
/// let variant: Variant = "diagonal 4; thermo: r1c1 r1c2 r1c3".parse()?;
/// let structure = Puzzle::from(variant).structure();
/// assert_eq!(structure.rules[1].to_string(), "thermo");
/// assert_eq!(structure.units().len(), 4 + 4 + 4 + 2);
/// assert_eq!(structure.constraints().last().unwrap().cells(), [1, 2]);
/// # Ok::<(), sudoku_bench::puzzle::PuzzleError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Structure {
    /// The cells in a row.
    pub width: usize,
    /// The number of rows.
    pub height: usize,
    /// A grid holds 1 up to this. Takuzu's 0 and 1 are held as 1 and 2.
    pub digits: u8,
    /// What each row and column holds.
    pub lines: Lines,
    /// The shape of the regions, if they are boxes.
    pub boxes: Option<BoxShape>,
    /// The boxes or a jigsaw's regions, in the order of their first cells. They cover the grid,
    /// unless there are none.
    pub regions: Vec<Vec<usize>>,
    /// Its flags, then its cages in the order of their first cells, and then its other rules.
    pub rules: Vec<Rule>,
}

/// What the rows and columns of a puzzle hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lines {
    /// Each digit once.
    EachOnce,
    /// As many of one digit as of the other, and never three alike in a row.
    Balanced {
        /// Whether no two rows may be the same, and no two columns.
        distinct: bool,
    },
}

impl Structure {
    /// A square with no rule but those of its rows and columns.
    pub(super) fn latin(side: usize) -> Self {
        Self {
            width: side,
            height: side,
            digits: side as u8,
            lines: Lines::EachOnce,
            boxes: None,
            regions: Vec::new(),
            rules: Vec::new(),
        }
    }

    /// The classic rules.
    pub(crate) fn boxed(shape: BoxShape) -> Self {
        let side = shape.side();
        let boxes = (2 * side..3 * side).map(|unit| shape.unit_cells(unit).collect());
        Self {
            boxes: Some(shape),
            regions: boxes.collect(),
            ..Self::latin(side)
        }
    }

    /// The cells of each row.
    pub fn rows(&self) -> Vec<Vec<usize>> {
        let row = |row| (row * self.width..(row + 1) * self.width).collect();
        (0..self.height).map(row).collect()
    }

    /// The cells of each column.
    pub fn columns(&self) -> Vec<Vec<usize>> {
        let cells = self.extent().cells();
        let column = |column| (column..cells).step_by(self.width).collect();
        (0..self.width).map(column).collect()
    }

    /// Every group that holds each digit once: the rows, columns and regions, and then those of
    /// the rules, such as diagonals and windows. A Takuzu's lines are not units.
    pub fn units(&self) -> Vec<Vec<usize>> {
        let constraints = self.constraints().into_iter();
        let units = constraints.filter(|unit| unit.is_unit(self.digits));
        units.map(|unit| unit.cells).collect()
    }

    /// Its cages, in the order of their first cells.
    pub fn cages(&self) -> impl Iterator<Item = &Rule> {
        self.rules.iter().filter(|rule| rule.is_cage())
    }

    /// All its rules as primitives: those of the rows, columns and regions, and then of each named rule.
    pub fn constraints(&self) -> Vec<Constraint> {
        let mut constraints = self.grid_constraints();
        constraints.extend(self.rules.iter().flat_map(|rule| rule.constraints(self)));
        constraints
    }

    /// The same, without boxes that are whole lines and so say nothing new.
    pub(crate) fn needed_constraints(&self) -> Vec<Constraint> {
        let mut constraints = self.constraints();
        if (self.boxes).is_some_and(|shape| shape.rows().min(shape.columns()) == 1) {
            constraints.drain(2 * self.width..3 * self.width);
        }
        constraints
    }

    /// Those of the rows, columns and regions.
    pub(crate) fn grid_constraints(&self) -> Vec<Constraint> {
        let families = [self.rows(), self.columns(), self.regions.clone()];
        let Lines::Balanced { distinct } = self.lines else {
            let units = families.into_iter().flatten();
            return units.map(|cells| Condition::Distinct.on(cells)).collect();
        };
        let mut constraints = Vec::new();
        for lines in &families {
            for (index, line) in lines.iter().enumerate() {
                constraints.push(Condition::Balanced.on(&line[..]));
                let earlier = lines[..index].iter().filter(|_| distinct);
                let differ = |other: &Vec<_>| Condition::Differ.on([&other[..], line].concat());
                constraints.extend(earlier.map(differ));
            }
        }
        constraints
    }

    pub(crate) fn extent(&self) -> Extent {
        Extent {
            width: self.width,
            height: self.height,
            digits: self.digits,
            lowest: (self.lines == Lines::EachOnce).into(),
        }
    }

    /// For each blank, the digits that it is allowed and that no given excludes.
    pub(super) fn candidates(&self, givens: &[u8]) -> Vec<u128> {
        let any = (1 << self.digits) - 1;
        let open = |&given: &u8| if given == 0 { any } else { 0 };
        let mut candidates: Vec<u128> = givens.iter().map(open).collect();
        for constraint in self.constraints() {
            let cells = constraint.cells.iter();
            let bits = cells.clone().map(|&cell| (1u128 << givens[cell]) >> 1);
            let kept = match constraint.condition {
                Condition::Allowed(digits) => digits,
                _ if constraint.is_distinct() => !bits.fold(0, |taken, bit| taken | bit),
                _ => continue,
            };
            cells.for_each(|&cell| candidates[cell] &= kept);
        }
        candidates
    }
}
