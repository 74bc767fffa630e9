//! Puzzles that an experiment makes for itself, so that it runs with no data files.

use std::cmp::Reverse;

use itertools::{Itertools, iproduct};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::fault::{Fault, must_be, require};
use crate::budget::{Budget, Meter};
use crate::exact::generate::{self, GenerateError, Series};
use crate::formats::NamedPuzzle;
use crate::puzzle::{BoxShape, Kind, Puzzle};

pub(crate) const MAX_GENERATED: u64 = 1_000_000;
const MAX_BATCHES: usize = 10_000;
/// Puzzles that take more nodes than this count as equally hard.
const HARDNESS_NODES: u64 = 100_000;

/// A `[[generate]]` table. It makes a batch of puzzles for each combination of its lists.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Generate {
    /// Their kinds. They are classic by default.
    pub kind: Option<Vec<Kind>>,
    /// Their sides.
    pub size: Option<Vec<usize>>,
    /// The shapes of their boxes, in place of `size`.
    #[serde(rename = "box")]
    pub box_shape: Option<Vec<String>>,
    /// How many cells are given.
    pub givens: Option<Vec<usize>>,
    /// What percentage of the cells is given, in place of `givens`.
    pub percent: Option<Vec<f64>>,
    /// Whether each must have exactly one solution.
    pub unique: Option<bool>,
    /// Whether singles alone must solve each.
    pub singles: Option<bool>,
    /// The puzzles in a batch. It defaults to 1.
    pub count: Option<u64>,
    /// How many to make, of which the `count` hardest for exact search are kept.
    pub pool: Option<u64>,
    /// It defaults to the experiment's seed.
    pub seed: Option<u64>,
}

/// The first `count` puzzles of a series, or the `count` of its first `pool` that cost exact
/// search the most nodes.
#[derive(Serialize)]
pub(crate) struct Batch {
    #[serde(flatten)]
    series: Series,
    pub count: u64,
    pub pool: u64,
    seed: u64,
}

/// Each value of a list, or one `None` if the key is not there.
fn each<T: Clone>(key: &str, values: &Option<Vec<T>>) -> Result<Vec<Option<T>>, Fault> {
    let Some(values) = values else {
        return Ok(vec![None]);
    };
    let empty = format!("{key} is an empty list; give it at least one value");
    require(!values.is_empty(), key, empty)?;
    Ok(values.iter().cloned().map(Some).collect())
}

impl Generate {
    /// The last list varies fastest.
    pub(crate) fn batches(&self, default_seed: u64) -> Result<Vec<Batch>, Fault> {
        let is_one_size = self.size.is_none() || self.box_shape.is_none();
        require(is_one_size, "box", "give size or box, not both")?;
        let count = self.count.unwrap_or(1);
        let pool = self.pool.unwrap_or(count);
        for (key, value, least) in [("count", count, 1), ("pool", pool, count)] {
            let range = format!("a whole number from {least} to {MAX_GENERATED}");
            must_be((least..=MAX_GENERATED).contains(&value), key, range)?;
        }
        let mut batches = Vec::new();
        for (kind, size, shape, givens, percent) in iproduct!(
            each("kind", &self.kind)?,
            each("size", &self.size)?,
            each("box", &self.box_shape)?,
            each("givens", &self.givens)?,
            each("percent", &self.percent)?
        ) {
            let kind = kind.unwrap_or_default();
            let is_share = percent.is_none_or(|percent| (0.0..=100.0).contains(&percent));
            must_be(is_share, "percent", "a number from 0 to 100")?;
            let shape = shape.map(|text| text.parse()).transpose();
            let mut box_shape = shape.map_err(|error| Fault::at("box", error))?;
            if box_shape.is_none() && kind == Kind::Sudoku {
                let squarest = BoxShape::for_side(size.unwrap_or(9));
                box_shape = Some(squarest.map_err(|error| Fault::at("size", error))?);
            }
            let series = Series {
                kind,
                size: size.filter(|_| box_shape.is_none()),
                box_shape,
                givens,
                percent,
                unique: self.unique.unwrap_or(false),
                singles: self.singles.unwrap_or(false),
            };
            series.blank().map_err(Fault::new)?;
            batches.push(Batch {
                series,
                count,
                pool,
                seed: self.seed.unwrap_or(default_seed),
            });
            if batches.len() > MAX_BATCHES {
                return Err(Fault::new(format!(
                    "these lists make more than {MAX_BATCHES} batches of puzzles; shorten them"
                )));
            }
        }
        Ok(batches)
    }
}

impl Batch {
    /// What the names of its puzzles share, and the puzzles.
    pub fn puzzles(&self) -> Result<(String, Vec<NamedPuzzle>), GenerateError> {
        let stem = self.stem(&self.series.blank()?);
        let make = |index| self.series.puzzle(self.seed, index);
        let mut kept: Vec<u64> = (0..self.pool).collect();
        if self.pool > self.count {
            let cost = |&index: &u64| make(index).map(|puzzle| hardness(&puzzle));
            let nodes: Vec<_> = kept.par_iter().map(cost).collect::<Result<_, _>>()?;
            kept.sort_by_key(|&index| Reverse(nodes[index as usize]));
            kept.truncate(self.count as usize);
        }
        let named = |&index: &u64| {
            make(index).map(|puzzle| NamedPuzzle::new(format!("{stem}-{}", index + 1), puzzle))
        };
        let puzzles = kept.par_iter().map(named).collect::<Result<_, _>>()?;
        Ok((stem, puzzles))
    }

    /// Such as `side25-percent45-seed1`.
    fn stem(&self, blank: &Puzzle) -> String {
        let (series, side) = (self.series, blank.givens().width());
        let parts = [
            (series.kind != Kind::Sudoku).then(|| series.kind.to_string()),
            Some(match blank.box_shape() {
                Some(shape) if BoxShape::for_side(side) != Ok(shape) => format!("box{shape}"),
                _ => format!("side{side}"),
            }),
            series.givens.map(|givens| format!("givens{givens}")),
            series.percent.map(|percent| format!("percent{percent}")),
            series.singles.then(|| "singles".to_owned()),
            (series.unique && !series.singles).then(|| "unique".to_owned()),
            Some(format!("seed{}", self.seed)),
        ];
        parts.into_iter().flatten().join("-")
    }
}

fn hardness(puzzle: &Puzzle) -> u64 {
    let mut meter = Meter::new(Budget::UNLIMITED.with_evaluations(HARDNESS_NODES));
    generate::count(puzzle, 2, &mut meter).map_or(HARDNESS_NODES, |_| meter.used())
}
