//! Scoring a whole grid of any kind of puzzle.

use itertools::Itertools;

use super::fitness::fitness;
use super::parameters::Parameters;
use crate::puzzle::{Condition, Constraint, Puzzle, Structure, Word};

/// The fitness of a whole grid of a puzzle, which may have blanks. To score many, make a [`Scoring`].
pub(crate) fn fitness_of(puzzle: &Puzzle, grid: &[u8]) -> u32 {
    match puzzle.as_sudoku() {
        Some(sudoku) => fitness(sudoku.shape(), grid),
        None => Scoring::new(puzzle).fitness(grid),
    }
}

/// How much a sum that is missed adds to the fitness: the value of `sum_step`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grading {
    /// One, however it is missed. Trials are always recorded in this way.
    Flat,
    /// One for each step of this size by which it is missed, and one for each repeated digit.
    Steps(u8),
}

impl Grading {
    pub(crate) fn configure(parameters: &mut Parameters) -> Self {
        let help = "Guide the search by how far each sum is missed, in steps of this size";
        let size = parameters.whole_or_word("sum_step", &["none"], 1..=100, help);
        size.either(|_| Self::Flat, |size| Self::Steps(size as u8))
    }
}

/// One puzzle's rules, laid out for scoring whole grids.
pub(crate) struct Scoring {
    structure: Structure,
    constraints: Vec<Constraint>,
}

impl Scoring {
    pub fn new(puzzle: &Puzzle) -> Self {
        let structure = puzzle.structure();
        Self {
            constraints: structure.constraints(),
            structure,
        }
    }

    /// The digits missing from the units, plus the broken rules.
    pub fn fitness(&self, grid: &[u8]) -> u32 {
        self.graded(grid, Grading::Flat)
    }

    /// The same, where a missed sum may count for more than one.
    pub fn graded(&self, grid: &[u8], grading: Grading) -> u32 {
        let cells = self.structure.width * self.structure.height;
        assert_eq!(grid.len(), cells, "the grid must be whole");
        // The classic fitness scores the rows, columns and boxes much faster.
        let classic = self.structure.boxes.map_or(0, |boxes| fitness(boxes, grid));
        let others = self.beyond_classic().iter();
        let faults = others.map(|other| self.faults_of(other, grid, grading));
        classic + faults.sum::<u32>()
    }

    /// The part of the fitness that does not come from units.
    pub fn broken_rules(&self, grid: &[u8]) -> u32 {
        let is_rule = |other: &&Constraint| !other.is_unit(self.structure.digits);
        let faults = |rule| self.faults_of(rule, grid, Grading::Flat);
        self.beyond_classic()
            .iter()
            .filter(is_rule)
            .map(faults)
            .sum()
    }

    /// The constraints but for the rows, columns and boxes of a grid that has all three.
    fn beyond_classic(&self) -> &[Constraint] {
        &self.constraints[self.structure.boxes.map_or(0, |boxes| 3 * boxes.side())..]
    }

    /// What each constraint adds to the fitness.
    pub fn faults(&self, grid: &[u8], grading: Grading) -> Vec<u32> {
        let faults = |constraint| self.faults_of(constraint, grid, grading);
        self.constraints.iter().map(faults).collect()
    }

    /// For each cell, whether it repeats a digit in a unit or lies in a broken rule. A rule that
    /// still has a blank is not marked.
    pub fn clashes(&self, grid: &[u8]) -> Vec<bool> {
        let mut clashes = vec![false; grid.len()];
        for constraint in &self.constraints {
            self.mark_clashes(constraint, grid, |cell, clash| clashes[cell] |= clash);
        }
        clashes
    }

    /// The name of each rule, line and region in which cells clash, such as `thermo at r1c1`.
    #[cfg(feature = "report")]
    pub fn broken_names(&self, grid: &[u8]) -> Vec<String> {
        let Structure { width, boxes, .. } = self.structure;
        let is_broken = |constraint: &Constraint| {
            let mut is_broken = false;
            self.mark_clashes(constraint, grid, |_, clash| is_broken |= clash);
            is_broken
        };
        let region = if boxes.is_some() { "box" } else { "region" };
        let families = [
            ("row", self.structure.rows()),
            ("column", self.structure.columns()),
            (region, self.structure.regions.clone()),
        ];
        let name = |cells: &[usize]| {
            families.iter().find_map(|(noun, family)| {
                let index = family.iter().position(|other| cells.ends_with(other))?;
                Some(format!("{noun} {}", index + 1))
            })
        };
        let lines = self
            .structure
            .grid_constraints()
            .into_iter()
            .filter(is_broken);
        let rules = self.structure.rules.iter();
        let rules = rules.filter(|rule| rule.constraints(&self.structure).iter().any(is_broken));
        let lines = lines.filter_map(|line| name(line.cells()));
        let names = rules.map(|rule| rule.title(width)).chain(lines);
        names.unique().collect()
    }

    #[inline(always)]
    fn faults_of(&self, constraint: &Constraint, grid: &[u8], grading: Grading) -> u32 {
        faults(constraint, self.structure.digits, grading, |cell| {
            grid[cell]
        })
    }

    #[inline(always)]
    fn mark_clashes(
        &self,
        constraint: &Constraint,
        grid: &[u8],
        mut mark: impl FnMut(usize, bool),
    ) {
        let cells = constraint.cells();
        let is_full = || cells.iter().all(|&cell| grid[cell] != 0);
        match constraint.condition() {
            Condition::Distinct => {
                let (mut once, mut twice) = (0, 0);
                for &cell in cells {
                    twice |= once & bit(grid[cell]);
                    once |= bit(grid[cell]);
                }
                if twice != 0 {
                    (cells.iter()).for_each(|&cell| mark(cell, twice & bit(grid[cell]) != 0));
                }
            }
            Condition::Balanced => {
                let [zeros, ones] = places(cells, |cell| grid[cell]);
                let runs = threes(zeros) | threes(ones);
                let is_uneven = is_full() && zeros.len() != ones.len();
                for (place, &cell) in cells.iter().enumerate() {
                    mark(cell, is_uneven || (runs | runs << 1 | runs << 2).has(place));
                }
            }
            _ if self.faults_of(constraint, grid, Grading::Flat) > 0 && is_full() => {
                cells.iter().for_each(|&cell| mark(cell, true));
            }
            _ => {}
        }
    }
}

/// What a constraint adds to the fitness when its cells hold these digits. A unit or a Takuzu's line
/// counts each fault. Any other counts once if it is broken or has a blank, unless it is a sum and is graded.
#[inline(always)]
pub(super) fn faults(
    constraint: &Constraint,
    digits: u8,
    grading: Grading,
    digit_of: impl Fn(usize) -> u8,
) -> u32 {
    let cells = constraint.cells();
    let held = || cells.iter().map(|&cell| digit_of(cell));
    let present = || held().fold(0, |set, digit| set | bit(digit));
    let is_met = match constraint.condition() {
        Condition::Distinct if constraint.is_unit(digits) => {
            return (u128::below(digits.into()) & !present()).count_ones();
        }
        Condition::Balanced => {
            let lacking = |bits: u64| (cells.len() as u32 / 2).saturating_sub(bits.count_ones());
            let [zeros, ones] = places(cells, &digit_of);
            return lacking(zeros) + lacking(ones) + (threes(zeros) | threes(ones)).count_ones();
        }
        Condition::Allowed(allowed) => allowed & present() != 0,
        Condition::Distinct => present().len() == cells.len(),
        Condition::Run => {
            present().unbounded_shr(present().trailing_zeros()) == u128::below(cells.len())
        }
        Condition::Sum {
            weights,
            total,
            distinct,
        } => {
            let terms = held()
                .zip(weights)
                .map(|(digit, weight)| i64::from(digit) * weight);
            let miss = terms.sum::<i64>().abs_diff(*total);
            let repeats = || match distinct {
                true => cells.len() - present().len(),
                false => 0,
            };
            let is_full = || held().all(|digit| digit != 0);
            if let Grading::Steps(size) = grading {
                // An absurd total must not make the fitness overflow.
                let steps = miss.min(10_000).div_ceil(size.into()) as u32;
                return (steps + repeats() as u32).max(u32::from(!is_full()));
            }
            miss == 0 && is_full() && repeats() == 0
        }
        Condition::Product(target) => {
            held().map(u128::from).try_fold(1, u128::checked_mul) == Some(*target)
        }
        Condition::Pair(table) => {
            let partners = table.get(usize::from(digit_of(cells[0])).wrapping_sub(1));
            partners.is_some_and(|partners| partners & bit(digit_of(cells[1])) != 0)
        }
        // A blank already counts in its line.
        Condition::Differ => {
            let mut pairs = cells.iter().zip(&cells[cells.len() / 2..]);
            pairs.any(|(&one, &other)| digit_of(one) != digit_of(other) || digit_of(one) == 0)
        }
    };
    u32::from(!is_met)
}

/// The set of just this digit. A blank has none.
#[inline(always)]
fn bit(digit: u8) -> u128 {
    1u128.unbounded_shl(u32::from(digit).wrapping_sub(1))
}

/// The places in a Takuzu's line with a 0, and those with a 1.
#[inline(always)]
fn places(line: &[usize], digit_of: impl Fn(usize) -> u8) -> [u64; 2] {
    [1, 2].map(|digit| {
        (line.iter()).rfold(0, |bits, &cell| {
            bits << 1 | u64::from(digit_of(cell) == digit)
        })
    })
}

/// The first place of each run of three.
#[inline(always)]
pub(super) fn threes(places: u64) -> u64 {
    places & places >> 1 & places >> 2
}
