//! Puzzles with other rules than the classic ones.
//!
//! A variant is one file here, which implements [`Rules`], and its entry in [`KINDS`].

mod cages;
mod calcudoku;
mod killer;
mod takuzu;
mod tatham;
#[cfg(test)]
mod tests;
mod text;

use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

pub(crate) use text::{import, is_heading, read};

use super::{Board, BoxShape, Grid, Puzzle, Rule};
use crate::rng::Rng;

/// Every variant.
pub(crate) const KINDS: &[Kind] = &[killer::KIND, calcudoku::KIND, takuzu::KIND];

/// A family of puzzles, and the ways to come by one.
pub(crate) struct Kind {
    pub name: &'static str,
    /// Other words that may open its plain form.
    aliases: &'static [&'static str],
    /// The side that is generated unless another is asked for, and the largest that can be.
    pub usual_side: usize,
    pub largest_generated: usize,
    /// The rules before any clue, from the words that follow the name in the plain form.
    blank: fn(&[&str]) -> Parsed<Arc<dyn Rules>>,
    /// Reads other programs' one-line forms; `None` if the text is not one of them.
    import: fn(&str) -> Option<Parsed<Puzzle>>,
}

/// One puzzle's rules and clues, without its givens. `Display` writes the plain form's first
/// statement and its clues, in one canonical way: results store that text and hash it into seeds.
trait Rules: fmt::Display + Send + Sync + RefUnwindSafe {
    fn board(&self) -> Board;

    fn box_shape(&self) -> Option<BoxShape> {
        None
    }

    /// These rules with the clues that the plain form's statements give.
    fn with_clues(&self, statements: &[&str]) -> Parsed<Arc<dyn Rules>>;

    /// Whether a full grid of the board's size and digits obeys them. This checks the model's
    /// answers, so it must not be built on [`Rules::rules`].
    fn allow(&self, grid: &Grid) -> bool;

    /// What the model is built from.
    fn rules(&self) -> Vec<Rule>;

    /// For the generator: these rules with new random clues that `solution` satisfies, everywhere
    /// or only around one cell. `None` if givens are the only clues.
    fn redrawn(
        &self,
        _solution: &Grid,
        _around: Option<usize>,
        _: &mut Rng,
    ) -> Option<Arc<dyn Rules>> {
        None
    }
}

/// A killer Sudoku, calcudoku or Takuzu.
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
#[derive(Clone)]
pub struct Variant(Box<Parts>);

/// Boxed, so that variants do not make every [`Puzzle`] larger.
#[derive(Clone)]
struct Parts {
    kind: &'static str,
    rules: Arc<dyn Rules>,
    givens: Grid,
}

/// What is wrong with the text of a variant.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct VariantError(String);

type Parsed<T> = Result<T, VariantError>;

/// Returns a [`VariantError`] with this message.
macro_rules! refuse {
    ($($message:tt)+) => {
        return Err($crate::puzzle::variants::VariantError(format!($($message)+)))
    };
}
use refuse;

impl Kind {
    /// The kind that goes by this name or alias, in any letter case.
    pub fn named(word: &str) -> Option<&'static Self> {
        KINDS.iter().find(|kind| {
            let mut names = std::iter::once(&kind.name).chain(kind.aliases);
            names.any(|name| name.eq_ignore_ascii_case(word))
        })
    }

    /// The puzzle with no clue and no given, of a size written as in the plain form.
    pub fn blank(&self, size: &str) -> Parsed<Variant> {
        let rules = (self.blank)(&[size])?;
        let givens = vec![0; rules.board().cells()];
        Ok(self.variant(rules, &givens))
    }

    /// `givens` must fill the board and be among its digits.
    fn variant(&self, rules: Arc<dyn Rules>, givens: &[u8]) -> Variant {
        Variant(Box::new(Parts {
            kind: self.name,
            givens: Grid::new(rules.board().width, givens).expect("the givens fill the board"),
            rules,
        }))
    }
}

impl Variant {
    pub(super) fn kind(&self) -> &'static str {
        self.0.kind
    }

    pub(crate) fn givens(&self) -> &Grid {
        &self.0.givens
    }

    pub(super) fn board(&self) -> Board {
        self.0.rules.board()
    }

    pub(crate) fn box_shape(&self) -> Option<BoxShape> {
        self.0.rules.box_shape()
    }

    pub(super) fn rules(&self) -> Vec<Rule> {
        self.0.rules.rules()
    }

    pub(super) fn is_solved_by(&self, grid: &Grid) -> bool {
        let digits = 1..=self.board().digits;
        grid.extends(self.givens())
            && grid.cells().iter().all(|digit| digits.contains(digit))
            && self.0.rules.allow(grid)
    }

    /// See [`Rules::redrawn`].
    pub(crate) fn redrawn(
        &self,
        solution: &Grid,
        around: Option<usize>,
        rng: &mut Rng,
    ) -> Option<Self> {
        let mut variant = self.clone();
        variant.0.rules = self.0.rules.redrawn(solution, around, rng)?;
        Some(variant)
    }

    /// The same puzzle with these cells of a solution given too.
    pub(crate) fn revealing(mut self, solution: &Grid, cells: &[usize]) -> Self {
        for &cell in cells {
            self.0.givens.cells_mut()[cell] = solution.cells()[cell];
        }
        self
    }
}

impl fmt::Debug for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl PartialEq for Variant {
    fn eq(&self, other: &Self) -> bool {
        self.to_string() == other.to_string()
    }
}

impl Eq for Variant {}

/// For the rule checkers: whether no digit comes twice.
fn all_differ(digits: impl IntoIterator<Item = u8>) -> bool {
    let mut seen = [false; 256];
    let mut digits = digits.into_iter();
    digits.all(|digit| !std::mem::replace(&mut seen[usize::from(digit)], true))
}

/// For the rule checkers: the digits of each column.
fn columns_of(grid: &Grid) -> impl Iterator<Item = Vec<u8>> {
    (0..grid.width()).map(|column| grid.rows().map(|row| row[column]).collect())
}
