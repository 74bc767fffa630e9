//! A series of puzzles of any kind.

use super::request::{Clues, GenerateError, Request};
use super::variant::variant;
use crate::puzzle::{BoxShape, Kind, Puzzle, Size, Sudoku, Variant};

/// What the puzzles of a series have in common.
///
/// ```
/// use sudoku_bench::exact::generate::Series;
/// use sudoku_bench::puzzle::Kind;
///
/// let mut series = Series::new(Kind::Jigsaw);
/// series.size = Some(6);
/// assert_eq!(series.puzzle(1, 0)?.structure().regions.len(), 6);
/// # Ok::<(), sudoku_bench::exact::generate::GenerateError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Series {
    /// Their rules.
    pub kind: Kind,
    /// Their side. Without it, that of the boxes or the kind's usual one.
    pub size: Option<usize>,
    /// Their boxes. Without it, the squarest.
    pub box_shape: Option<BoxShape>,
    /// How much is given. A classic puzzle needs this. Without it, a variant has no given that a
    /// short proof can do without.
    pub clues: Option<Clues>,
    /// Whether a classic puzzle must have only one solution. A variant always has.
    pub unique: bool,
    /// Whether naked and hidden singles alone must solve it. Only classic puzzles can ask this.
    pub singles: bool,
}

impl Series {
    /// Puzzles of this kind, of its usual size.
    pub fn new(kind: Kind) -> Self {
        Self {
            kind,
            ..Self::default()
        }
    }

    /// Puzzle number `index` of the series that `seed` names. It depends on nothing else, so a
    /// series can be made in any order.
    pub fn puzzle(&self, seed: u64, index: u64) -> Result<Puzzle, GenerateError> {
        match self.blank()? {
            Puzzle::Variant(blank) => Ok(variant(&blank, self.clues, seed, index)?.into()),
            Puzzle::Sudoku(blank) => Ok(self.request(blank.shape())?.puzzle(seed, index)?.into()),
        }
    }

    /// A puzzle of this kind and size with no clues. It finds what is wrong with the series without
    /// a search.
    pub fn blank(&self) -> Result<Puzzle, GenerateError> {
        let (usual, largest) = sides(self.kind);
        let side = self
            .box_shape
            .map_or(self.size.unwrap_or(usual), BoxShape::side);
        if let (Some(shape), Some(size)) = (self.box_shape, self.size)
            && size != side
        {
            return Err(unfit(format!(
                "boxes of {shape} make a side of {side}, not {size}; leave out the size or the box"
            )));
        }
        let kind = self.kind;
        if kind == Kind::Sudoku {
            let shape = self
                .box_shape
                .map_or_else(|| BoxShape::for_side(side).map_err(unfit), Ok)?;
            self.request(shape)?.clues.of(shape.cells())?;
            return Ok(Sudoku::empty(shape).into());
        }
        let has_boxes = matches!(kind, Kind::Diagonal | Kind::Hyper | Kind::Killer);
        if kind == Kind::Composed {
            return Err(unfit("composed puzzles cannot be generated"));
        } else if self.singles {
            return Err(unfit("singles is for classic puzzles; leave it out"));
        } else if self.box_shape.is_some() && !has_boxes {
            return Err(unfit(format!("a {kind} has no boxes; give its size alone")));
        } else if side > largest {
            return Err(unfit(format!(
                "a {kind} puzzle can be generated up to side {largest}, not {side}"
            )));
        }
        let size = self.box_shape.map_or(Size::Side(side), Size::Boxes);
        let blank = Variant::blank(&[kind], size).map_err(unfit)?;
        self.clues.map(|clues| clues.of(side * side)).transpose()?;
        Ok(blank.into())
    }

    fn request(&self, shape: BoxShape) -> Result<Request, GenerateError> {
        let clues = self
            .clues
            .ok_or_else(|| unfit("a classic puzzle needs givens or percent"))?;
        Ok(Request::new(shape, clues)
            .with_unique(self.unique)
            .with_singles(self.singles))
    }
}

/// The side that is made unless another is asked for, and the largest that takes only seconds.
fn sides(kind: Kind) -> (usize, usize) {
    match kind {
        Kind::Sudoku => (9, crate::puzzle::MAX_SIDE),
        Kind::Diagonal | Kind::Hyper | Kind::Killer => (9, 16),
        Kind::Jigsaw => (9, 12),
        Kind::Calcudoku => (6, 16),
        Kind::Takuzu => (10, 20),
        Kind::Composed => (9, 0),
    }
}

fn unfit(reason: impl ToString) -> GenerateError {
    GenerateError::Unfit(reason.to_string())
}
