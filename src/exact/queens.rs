//! Sudoku grids in which several digits each solve the problem of nine queens.
//!
//! Up to relabelling, a grid is a cut of the 81 cells into nine patterns, each with one cell in
//! every row, column and box. The search picks the patterns of queens first, then fills the rest.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use crate::puzzle::{BoxShape, Grid, Word};

const SIDE: usize = 9;
const FULL: Pattern = (1 << (SIDE * SIDE)) - 1;

/// A set of cells; bit `9 * row + column` stands for each.
type Pattern = u128;

/// What a search found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Census {
    /// The solutions of nine queens.
    pub placements: usize,
    /// Those with one queen in each box.
    pub boxed_placements: usize,
    /// The sets of disjoint boxed placements, one for each queen digit.
    pub sets: u64,
    /// The grids in which the digits from 1 up are the queen digits.
    pub grids: u64,
    pub up_to_relabelling: u64,
    /// Up to the square's symmetries as well. Meaningless if the search was cut short.
    pub classes: u64,
    pub is_complete: bool,
}

/// Shows `visit` each grid whose digits 1 to `digits` solve nine queens, once up to relabelling,
/// until it breaks.
pub(crate) fn search(digits: usize, mut visit: impl FnMut(&Grid) -> ControlFlow<()>) -> Census {
    let placements = patterns(&attack_as_queens);
    let all = patterns(&share_a_box);
    let queens: Vec<Pattern> = all.iter().copied().filter(|&one| is_queens(one)).collect();
    let mut census = Census {
        placements: placements.len(),
        boxed_placements: queens.len(),
        ..Census::default()
    };
    let mut flow = ControlFlow::Continue(());
    disjoint_sets(&queens, digits, &mut Vec::new(), &mut |set| {
        census.sets += 1;
        if flow.is_break() {
            return;
        }
        // A grid with more queen digits than asked for belongs to the set of its first ones.
        let (taken, last) = (union(set), set.last().copied().unwrap_or(0));
        let fits = |&one: &Pattern| one & taken == 0 && (one > last || !is_queens(one));
        let rest: Vec<_> = all.iter().copied().filter(fits).collect();
        flow = complete(&rest, &mut set.to_vec(), &mut |cut| {
            visit(&labelled(cut))?;
            census.up_to_relabelling += 1;
            census.grids += labellings(cut, digits);
            census.classes += u64::from(is_least_of_its_images(cut));
            ControlFlow::Continue(())
        });
    });
    census.is_complete = flow.is_continue();
    census
}

fn attack_as_queens(one: usize, other: usize) -> bool {
    (one / SIDE).abs_diff(other / SIDE) == (one % SIDE).abs_diff(other % SIDE)
}

fn share_a_box(one: usize, other: usize) -> bool {
    BoxShape::CLASSIC.units_of(one)[2] == BoxShape::CLASSIC.units_of(other)[2]
}

/// In ascending order, the patterns with a cell in each row and column and no two that `clash`.
fn patterns(clash: &dyn Fn(usize, usize) -> bool) -> Vec<Pattern> {
    let mut patterns = vec![0];
    for row in 0..SIDE {
        let extensions = |&pattern: &Pattern| {
            let is_free = move |&new: &usize| {
                pattern
                    .members()
                    .all(|old| old % SIDE != new % SIDE && !clash(old, new))
            };
            let free = (row * SIDE..(row + 1) * SIDE).filter(is_free);
            free.map(move |cell| pattern | 1 << cell)
        };
        patterns = patterns.iter().flat_map(extensions).collect();
    }
    patterns.sort_unstable();
    patterns
}

fn union(patterns: &[Pattern]) -> Pattern {
    patterns.iter().fold(0, |union, pattern| union | pattern)
}

/// Whether no two cells share a diagonal.
fn is_queens(pattern: Pattern) -> bool {
    let is_safe =
        |one| (pattern.members()).all(|other| other <= one || !attack_as_queens(one, other));
    pattern.members().all(is_safe)
}

/// Extends `set` to `size` disjoint patterns in every way, keeping the order of `pool`.
fn disjoint_sets(
    pool: &[Pattern],
    size: usize,
    set: &mut Vec<Pattern>,
    visit: &mut impl FnMut(&[Pattern]),
) {
    if set.len() == size {
        return visit(set);
    }
    for (index, &pattern) in pool.iter().enumerate() {
        set.push(pattern);
        disjoint_sets(&apart_from(pattern, &pool[index + 1..]), size, set, visit);
        set.pop();
    }
}

fn apart_from(pattern: Pattern, pool: &[Pattern]) -> Vec<Pattern> {
    let apart = pool.iter().filter(|&other| other & pattern == 0);
    apart.copied().collect()
}

/// Extends `cut` to the whole grid in every way, from patterns that are all disjoint from it.
fn complete(
    pool: &[Pattern],
    cut: &mut Vec<Pattern>,
    visit: &mut impl FnMut(&[Pattern]) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let Some(cell) = (FULL & !union(cut)).members().next() else {
        return visit(cut);
    };
    for &pattern in pool.iter().filter(|&pattern| pattern >> cell & 1 == 1) {
        cut.push(pattern);
        complete(&apart_from(pattern, pool), cut, visit)?;
        cut.pop();
    }
    ControlFlow::Continue(())
}

/// The grid with the queen digits first, and each group numbered along the top row.
fn labelled(cut: &[Pattern]) -> Grid {
    let mut cut = cut.to_vec();
    cut.sort_by_key(|&pattern| (!is_queens(pattern), pattern.trailing_zeros()));
    let mut digits = [0; SIDE * SIDE];
    for (digit, pattern) in (1..).zip(cut) {
        pattern.members().for_each(|cell| digits[cell] = digit);
    }
    Grid::new(SIDE, &digits).expect("81 cells make a 9×9")
}

/// The ways to number a cut so that the first `digits` go to queens.
fn labellings(cut: &[Pattern], digits: usize) -> u64 {
    let queens = cut.iter().filter(|&&pattern| is_queens(pattern)).count();
    let choices = (queens - digits + 1..=queens).chain(1..=SIDE - digits);
    choices.product::<usize>() as u64
}

/// True for one cut of each class under the square's eight symmetries.
fn is_least_of_its_images(cut: &[Pattern]) -> bool {
    let moved = |cell: usize, symmetry: u8| {
        let mut lines = [cell / SIDE, cell % SIDE];
        // Each step turns the square by a quarter, and the last four are mirrored too.
        for _ in 0..symmetry % 4 {
            lines = [lines[1], SIDE - 1 - lines[0]];
        }
        lines.rotate_left(usize::from(symmetry / 4));
        1 << (lines[0] * SIDE + lines[1])
    };
    let image = |symmetry| {
        let image = |pattern: &Pattern| pattern.members().map(|cell| moved(cell, symmetry)).sum();
        cut.iter().map(image).collect::<BTreeSet<Pattern>>()
    };
    let itself = image(0);
    (1..8).all(|symmetry| itself <= image(symmetry))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn disjoint_sets_number_as_in_knuths_exercise() {
        let sets = (1..=9).map(|digits| search(digits, |_| ControlFlow::Break(())).sets);
        let expected = [144, 4_164, 29_092, 49_936, 20_508, 1_820, 24, 0, 0];
        assert_eq!(sets.collect::<Vec<_>>(), expected);
    }
}
