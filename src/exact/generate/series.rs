//! A series of puzzles of any kind.

use serde::{Serialize, Serializer};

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
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(about = None, long_about = None))]
#[non_exhaustive]
pub struct Series {
    /// The rules. A variant always has one solution, and prints in the plain form
    #[cfg_attr(feature = "cli", arg(long, default_value = "sudoku"))]
    pub kind: Kind,
    /// The side of the grid: by default that of the boxes, or else the kind's usual one
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub size: Option<usize>,
    /// Rows and columns of a box, such as 3x2: by default the squarest
    #[cfg_attr(feature = "cli", arg(long = "box", value_name = "RxC"))]
    #[serde(rename = "box", serialize_with = "as_text")]
    pub box_shape: Option<BoxShape>,
    /// Give exactly this many cells. A variant needs no number, and then has no given that a
    /// short proof can do without
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "N", conflicts_with = "percent")
    )]
    pub givens: Option<usize>,
    /// Give this percentage of the cells instead, rounded up
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "P", allow_negative_numbers = true)
    )]
    pub percent: Option<f64>,
    /// Make puzzles that have only one solution
    #[cfg_attr(feature = "cli", arg(long))]
    pub unique: bool,
    /// Make classic puzzles that naked and hidden singles alone solve, and so are unique
    #[cfg_attr(feature = "cli", arg(long))]
    pub singles: bool,
}

fn as_text<S: Serializer>(shape: &Option<BoxShape>, target: S) -> Result<S::Ok, S::Error> {
    target.serialize_str(&shape.map(|shape| shape.to_string()).unwrap_or_default())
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
            Puzzle::Variant(blank) => Ok(variant(&blank, self.clues()?, seed, index)?.into()),
            Puzzle::Sudoku(blank) => Ok(self.request(blank.shape())?.puzzle(seed, index)?.into()),
        }
    }

    /// A puzzle of this kind and size with no clues. It finds what is wrong with the series without
    /// a search.
    pub fn blank(&self) -> Result<Puzzle, GenerateError> {
        let (usual, largest) = sides(self.kind);
        let side = self.box_shape.map(BoxShape::side);
        let side = side.or(self.size).unwrap_or(usual);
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
        self.clues()?
            .map(|clues| clues.of(side * side))
            .transpose()?;
        Ok(blank.into())
    }

    fn clues(&self) -> Result<Option<Clues>, GenerateError> {
        match (self.givens, self.percent) {
            (Some(_), Some(_)) => Err(unfit("give givens or percent, not both")),
            (givens, percent) => Ok(givens.map(Clues::Givens).or(percent.map(Clues::Percent))),
        }
    }

    fn request(&self, shape: BoxShape) -> Result<Request, GenerateError> {
        let clues = self.clues()?;
        let clues = clues.ok_or_else(|| unfit("a classic puzzle needs givens or percent"))?;
        let request = Request::new(shape, clues).with_unique(self.unique);
        Ok(request.with_singles(self.singles))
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
