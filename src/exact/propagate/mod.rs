//! The engine for any rules: depth-first search, with a filter for each primitive at every node.

mod domains;
mod filters;
mod groups;
mod guess;
mod implied;
mod network;
mod oracle;
mod search;
mod sets;
mod sums;
mod units;

use std::ops::ControlFlow;

use self::search::Search;
use super::descent::{Order, Run, Visitor};
use super::probes;
use crate::budget::{Exhausted, Meter};
use crate::puzzle::{Grid, Puzzle, Word};

/// Shows each solution to `visit` until it breaks.
pub(super) fn search(
    puzzle: &Puzzle,
    meter: &mut Meter,
    visit: Visitor<Grid>,
) -> Result<(), Exhausted> {
    run(Wanted::All, puzzle, meter, visit)
}

/// The smallest completion.
pub(super) fn smallest(puzzle: &Puzzle, meter: &mut Meter) -> Result<Option<Grid>, Exhausted> {
    let mut smallest = None;
    run(Wanted::Smallest, puzzle, meter, &mut |grid| {
        smallest = Some(grid.clone());
        ControlFlow::Break(())
    })?;
    Ok(smallest)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Wanted {
    All,
    Smallest,
}

fn run(
    wanted: Wanted,
    puzzle: &Puzzle,
    meter: &mut Meter,
    visit: Visitor<Grid>,
) -> Result<(), Exhausted> {
    meter.tick()?;
    // Singles finish most classic puzzles in less time than the filters take to build.
    let puzzle = match puzzle.as_sudoku().map(|sudoku| sudoku.with_singles()) {
        None => puzzle,
        Some(None) => return Ok(()),
        Some(Some(rest)) if rest.givens().cells().contains(&0) => &rest.into(),
        Some(Some(full)) => {
            let _ = visit(full.givens());
            return Ok(());
        }
    };
    match puzzle.extent().digits {
        ..=16 => run_in::<u16>(wanted, puzzle, meter, visit),
        17..=64 => run_in::<u64>(wanted, puzzle, meter, visit),
        _ => run_in::<u128>(wanted, puzzle, meter, visit),
    }
}

fn run_in<W: Word>(
    wanted: Wanted,
    puzzle: &Puzzle,
    meter: &mut Meter,
    visit: Visitor<Grid>,
) -> Result<(), Exhausted> {
    let Some(mut search) = Search::<W>::new(puzzle) else {
        return Ok(());
    };
    if wanted == Wanted::All {
        return search.explore(Order::Tightest, meter, visit).map(drop);
    }
    // Where reading order meets little resistance, one descent saves a search for every cell.
    let smallest = match search.first(Order::Reading, meter)? {
        (Run::Finished, first) => first,
        (Run::Abandoned, _) => probes::smallest(&mut search, puzzle.givens(), meter)?,
    };
    let _ = smallest.map(|grid| visit(&grid));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::exact::tests::solutions;
    use crate::rng::Rng;
    use crate::search::testing::random_mix;

    /// Small puzzles never need the oracle, probes or wide words, unless they are made to.
    #[test]
    fn every_way_through_the_engine_finds_the_same_solutions() {
        let mut rng = Rng::new(2);
        for side in [4, 6].repeat(100) {
            let (puzzle, meter) = (random_mix(side, &mut rng), &mut Meter::unlimited());
            let expected = solutions(|visit| search(&puzzle, meter, visit));
            let impatient = || {
                let mut search = Search::<u128>::new(&puzzle)?;
                search.oracle.patience = 0;
                Some(search)
            };
            let Some((mut listing, mut probing)) = impatient().zip(impatient()) else {
                assert_eq!(expected, [], "{puzzle:?}");
                continue;
            };
            let listed =
                solutions(|visit| listing.explore(Order::Tightest, meter, visit).map(drop));
            assert_eq!(listed, expected, "{puzzle:?}");
            let probed = probes::smallest(&mut probing, puzzle.givens(), meter).unwrap();
            assert_eq!(probed.as_ref(), expected.first(), "{puzzle:?}");
        }
    }
}
