//! Counting that visits one solution for all the relabellings of the digits never given.

use super::dispatch::count_each;
use crate::budget::{Exhausted, Meter};
use crate::puzzle::Puzzle;

/// The number of solutions, up to a limit of at least 1.
///
/// The `k` digits that are never given can be relabelled in `k!` ways, and in just one of them
/// they ascend along a chosen row. So it counts the puzzles that place them there in ascending
/// order, one for each choice of cells, and multiplies.
pub(super) fn count(puzzle: &Puzzle, limit: u64, meter: &mut Meter) -> Result<u64, Exhausted> {
    let Some(sudoku) = puzzle.as_sudoku() else {
        return count_each(puzzle, limit, meter);
    };
    let (side, givens) = (sudoku.shape().side(), sudoku.givens().cells());
    let absent = || (1..=side as u8).filter(|&digit| memchr::memchr(digit, givens).is_none());
    // With two or three digits the many small searches cost more than they save.
    if absent().count() < 4 {
        return count_each(puzzle, limit, meter);
    }
    let absent: Vec<_> = absent().collect();
    let relabellings = (1..=absent.len() as u64).fold(1, u64::saturating_mul);
    // One solution is then enough, and it is easiest to find with nothing placed.
    let any = count_each(puzzle, 1, meter)?;
    if any == 0 || relabellings >= limit {
        return Ok(any * limit);
    }

    let blanks_of = |row: usize| (row * side..(row + 1) * side).filter(|&cell| givens[cell] == 0);
    let fullest = (0..side)
        .min_by_key(|&row| blanks_of(row).count())
        .unwrap_or(0);
    let blanks: Vec<usize> = blanks_of(fullest).collect();
    let mut picks: Vec<usize> = (0..absent.len()).collect();
    let (wanted, mut found) = (limit.div_ceil(relabellings), 0);
    loop {
        let mut cells = givens.to_vec();
        for (&pick, &digit) in picks.iter().zip(&absent) {
            cells[blanks[pick]] = digit;
        }
        found += count_each(&sudoku.with_givens(&cells).into(), wanted - found, meter)?;
        if found == wanted || !next_subset(&mut picks, blanks.len()) {
            return Ok(found.saturating_mul(relabellings).min(limit));
        }
    }
}

/// Steps ascending picks from `0..size` to the next such list, unless this is the last.
fn next_subset(picks: &mut [usize], size: usize) -> bool {
    let slack = size - picks.len();
    let Some(index) = (0..picks.len()).rfind(|&index| picks[index] < index + slack) else {
        return false;
    };
    let first = picks[index] + 1;
    for (pick, value) in picks[index..].iter_mut().zip(first..) {
        *pick = value;
    }
    true
}
