//! Puzzles that an experiment makes for itself, so that it runs with no data files.

use std::cmp::Reverse;
use std::error::Error;

use rayon::prelude::*;

use crate::budget::{Budget, Meter};
use crate::exact::{self, generate::Clues, generate::Request};
use crate::formats::NamedPuzzle;
use crate::puzzle::{BoxShape, Puzzle};
use crate::results::Batch;

/// Puzzles that take more nodes than this count as equally hard.
const HARDNESS_NODES: u64 = 100_000;

impl Batch {
    pub(super) fn puzzles(&self) -> Result<Vec<NamedPuzzle>, Box<dyn Error>> {
        let shape: BoxShape = self.shape.parse()?;
        let clues = self.givens.map_or(
            Clues::Percent(self.percent.unwrap_or_default()),
            Clues::Givens,
        );
        let request = Request::new(shape, clues)
            .with_unique(self.unique)
            .with_singles(self.singles);
        let make = |index| request.puzzle(self.seed, index).map(Puzzle::from);
        let mut kept: Vec<u64> = (0..self.pool).collect();
        if self.pool > self.count {
            let nodes: Vec<_> = kept
                .par_iter()
                .map(|&index| make(index).map(|puzzle| hardness(&puzzle)))
                .collect::<Result<_, _>>()?;
            kept.sort_by_key(|&index| Reverse(nodes[index as usize]));
            kept.truncate(self.count as usize);
        }
        let stem = self.stem(shape);
        let named = kept.par_iter().map(|&index| {
            make(index).map(|puzzle| NamedPuzzle::new(format!("{stem}-{}", index + 1), puzzle))
        });
        Ok(named.collect::<Result<_, _>>()?)
    }

    /// What the names of its puzzles share, such as `side25-percent45-seed1`.
    fn stem(&self, shape: BoxShape) -> String {
        let size = if BoxShape::for_side(shape.side()) == Ok(shape) {
            format!("side{}", shape.side())
        } else {
            format!("box{shape}")
        };
        let clues = self.givens.map_or_else(
            || format!("percent{}", self.percent.unwrap_or_default()),
            |givens| format!("givens{givens}"),
        );
        let condition = match (self.singles, self.unique) {
            (true, _) => "-singles",
            (false, true) => "-unique",
            (false, false) => "",
        };
        format!("{size}-{clues}{condition}-seed{}", self.seed)
    }
}

fn hardness(puzzle: &Puzzle) -> u64 {
    let mut meter = Meter::new(Budget::UNLIMITED.with_evaluations(HARDNESS_NODES));
    exact::count(puzzle, 2, &mut meter).map_or(HARDNESS_NODES, |_| meter.used())
}
