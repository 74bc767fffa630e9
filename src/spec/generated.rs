//! Puzzles that an experiment makes for itself, so that it runs with no data files.

use std::cmp::Reverse;
use std::error::Error;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::design::Batch;
use super::fault::Fault;
use crate::budget::{Budget, Meter};
use crate::exact::{self, generate::Clues, generate::Series};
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

/// Each value of a list, or one `None` if the key is not there.
fn each<T, U>(
    key: &str,
    values: &Option<Vec<T>>,
    read: impl Fn(&T) -> Result<U, String>,
) -> Result<Vec<Option<U>>, Fault> {
    let read = |(index, value)| {
        read(value)
            .map(Some)
            .map_err(|message| Fault::at(index, message).within(key))
    };
    match values.as_deref() {
        None => Ok(vec![None]),
        Some([]) => Err(Fault::at(
            key,
            format!("{key} is an empty list; give it at least one value"),
        )),
        Some(values) => values.iter().enumerate().map(read).collect(),
    }
}

impl Generate {
    pub(crate) fn batches(&self, default_seed: u64) -> Result<Vec<Batch>, Fault> {
        let kinds = each("kind", &self.kind, |&kind| Ok(kind))?;
        let sizes = each("size", &self.size, |&size| Ok(size))?;
        let shapes = each("box", &self.box_shape, |text| {
            text.parse::<BoxShape>().map_err(|error| error.to_string())
        })?;
        let givens = each("givens", &self.givens, |&givens| Ok(givens))?;
        let percents = each("percent", &self.percent, |&percent| match percent {
            0.0..=100.0 => Ok(percent),
            _ => Err("percent must be a number from 0 to 100".to_owned()),
        })?;
        let count = self.count.unwrap_or(1);
        let pool = self.pool.unwrap_or(count);
        let has_classic = kinds
            .iter()
            .any(|kind| kind.unwrap_or_default() == Kind::Sudoku);
        let clue_keys = usize::from(self.givens.is_some()) + usize::from(self.percent.is_some());
        let lengths = [
            kinds.len(),
            sizes.len(),
            shapes.len(),
            givens.len(),
            percents.len(),
        ];
        let total = lengths.into_iter().fold(1, usize::saturating_mul);
        if self.size.is_some() && self.box_shape.is_some() {
            return Err(Fault::at("box", "give size or box, not both"));
        } else if clue_keys > 1 || (clue_keys == 0 && has_classic) {
            return Err(Fault::new("[[generate]] needs one of givens and percent"));
        } else if total > MAX_BATCHES {
            return Err(Fault::new(format!(
                "these lists make more than {MAX_BATCHES} batches of puzzles; shorten them"
            )));
        }
        for (key, value, least) in [("count", count, 1), ("pool", pool, count)] {
            if !(least..=MAX_GENERATED).contains(&value) {
                return Err(Fault::at(
                    key,
                    format!("{key} must be a whole number from {least} to {MAX_GENERATED}"),
                ));
            }
        }
        let batch = |mut index: usize| {
            // The last list varies fastest.
            let mut places = [0; 5];
            for (place, length) in places.iter_mut().zip(lengths).rev() {
                (*place, index) = (index % length, index / length);
            }
            let (kind, size) = (kinds[places[0]].unwrap_or_default(), sizes[places[1]]);
            let shape = match (shapes[places[2]], kind) {
                (None, Kind::Sudoku) => Some(
                    BoxShape::for_side(size.unwrap_or(9))
                        .map_err(|error| Fault::at(places[1], error).within("size"))?,
                ),
                (shape, _) => shape,
            };
            Ok(Batch {
                kind,
                size: size.filter(|_| shape.is_none()),
                shape: shape.map(|shape| shape.to_string()).unwrap_or_default(),
                givens: givens[places[3]],
                percent: percents[places[4]],
                unique: self.unique.unwrap_or(false),
                singles: self.singles.unwrap_or(false),
                count,
                pool,
                seed: self.seed.unwrap_or(default_seed),
            })
        };
        (0..total).map(batch).collect()
    }
}

impl Batch {
    /// What the names of its puzzles share, and the puzzles.
    pub(crate) fn puzzles(&self) -> Result<(String, Vec<NamedPuzzle>), Box<dyn Error>> {
        let mut series = Series::new(self.kind);
        series.size = self.size;
        series.box_shape = (!self.shape.is_empty())
            .then(|| self.shape.parse())
            .transpose()?;
        series.clues = self
            .givens
            .map(Clues::Givens)
            .or(self.percent.map(Clues::Percent));
        (series.unique, series.singles) = (self.unique, self.singles);
        let stem = self.stem(&series.blank()?);
        let make = |index| series.puzzle(self.seed, index);
        let mut kept: Vec<u64> = (0..self.pool).collect();
        if self.pool > self.count {
            let nodes: Vec<_> = (kept.par_iter())
                .map(|&index| make(index).map(|puzzle| hardness(&puzzle)))
                .collect::<Result<_, _>>()?;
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
        let side = blank.givens().width();
        let parts = [
            (self.kind != Kind::Sudoku).then(|| self.kind.to_string()),
            Some(match blank.box_shape() {
                Some(shape) if BoxShape::for_side(side) != Ok(shape) => format!("box{shape}"),
                _ => format!("side{side}"),
            }),
            self.givens.map(|givens| format!("givens{givens}")),
            self.percent.map(|percent| format!("percent{percent}")),
            (self.singles || self.unique)
                .then(|| if self.singles { "singles" } else { "unique" }.to_owned()),
            Some(format!("seed{}", self.seed)),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join("-")
    }
}

fn hardness(puzzle: &Puzzle) -> u64 {
    let mut meter = Meter::new(Budget::UNLIMITED.with_evaluations(HARDNESS_NODES));
    exact::generate::count(puzzle, 2, &mut meter).map_or(HARDNESS_NODES, |_| meter.used())
}
