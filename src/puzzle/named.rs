//! The table of named rules. Each row gives a word, what follows it in the plain form, how it is
//! drawn, and the primitives that it stands for.

use std::iter::{once, repeat_n};
use std::sync::Arc;

use itertools::{Itertools, iproduct};

use super::{Condition, Constraint, Kind, Structure};

/// The primitives for a rule's numbers and cells.
type Expand = fn(&Structure, &[u128], &[usize]) -> Vec<Constraint>;

pub(crate) struct Definition {
    /// For a cage, the sign after its target.
    pub word: &'static str,
    pub numbers: Numbers,
    pub cells: Cells,
    #[cfg_attr(not(feature = "report"), expect(dead_code))]
    pub mark: Mark,
    pub expand: Expand,
}

/// The numbers that a rule takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Numbers {
    None,
    One,
    /// One, which comes before the word.
    Target,
    Digits,
    /// Digits, two by two.
    Pairs,
}

/// The cells that a rule takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cells {
    /// None: it is a flag, which speaks of the whole grid.
    Grid,
    /// One or more, in any order.
    Set,
    /// Two, in either order.
    Two,
    /// Two or more, in order.
    List,
    /// A list that may come back to a cell.
    Path,
}

/// How a rule is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    None,
    Diagonals,
    /// An outline around each of its units.
    Windows,
    /// An outline, with the clue in its corner.
    Cage,
    /// A line through its cells, with the clue at its start.
    Line,
    Thermometer,
    Arrow,
    /// A dot between each cell and the next.
    Dot {
        filled: bool,
    },
    /// The clue in each of its cells.
    Digits,
}

#[rustfmt::skip]
pub(crate) static RULES: &[Definition] = &[
    flag("diagonal", Mark::Diagonals, |grid, _, _| diagonals(grid.width)),
    flag("hyper", Mark::Windows, |grid, _, _| windows(grid.width)),
    flag("disjoint", Mark::None, |grid, _, _| same_places(&grid.regions)),
    flag("nonconsecutive", Mark::None, |grid, _, _| {
        pairs(grid, moves(grid, &[(0, 1), (1, 0)]), |a, b| a.abs_diff(b) != 1)
    }),
    flag("antiking", Mark::None, |grid, _, _| differing(grid, &[(1, -1), (1, 1)])),
    flag("antiknight", Mark::None, |grid, _, _| differing(grid, &[(1, -2), (1, 2), (2, -1), (2, 1)])),

    rule("", Numbers::Target, Cells::Set, Mark::Cage, |grid, target, cells| {
        sum(grid, cells, repeat_n(1, cells.len()), target[0], true)
    }),
    rule("+", Numbers::Target, Cells::Set, Mark::Cage, plain_sum),
    rule("x", Numbers::Target, Cells::Set, Mark::Cage, |_, target, cells| {
        vec![Condition::Product(target[0]).on(cells)]
    }),
    rule("-", Numbers::Target, Cells::Two, Mark::Cage, |grid, target, cells| {
        pairs(grid, steps(cells), |a, b| a.abs_diff(b) == target[0])
    }),
    rule("/", Numbers::Target, Cells::Two, Mark::Cage, |grid, target, cells| {
        pairs(grid, steps(cells), |a, b| a.min(b).checked_mul(target[0]) == Some(a.max(b)))
    }),

    rule("distinct", Numbers::None, Cells::Set, Mark::Cage, |_, _, cells| vec![Condition::Distinct.on(cells)]),
    rule("sum", Numbers::One, Cells::Set, Mark::Line, plain_sum),
    rule("arrow", Numbers::None, Cells::List, Mark::Arrow, |grid, _, cells| {
        sum(grid, cells, once(-1).chain(repeat_n(1, cells.len() - 1)), 0, false)
    }),
    rule("thermo", Numbers::None, Cells::Path, Mark::Thermometer, |grid, _, cells| {
        pairs(grid, steps(cells), |a, b| a < b)
    }),
    rule("white", Numbers::None, Cells::Path, Mark::Dot { filled: false }, |grid, _, cells| {
        pairs(grid, steps(cells), |a, b| a.abs_diff(b) == 1)
    }),
    rule("black", Numbers::None, Cells::Path, Mark::Dot { filled: true }, |grid, _, cells| {
        pairs(grid, steps(cells), |a, b| a == 2 * b || b == 2 * a)
    }),
    rule("whisper", Numbers::One, Cells::Path, Mark::Line, |grid, gap, cells| {
        pairs(grid, steps(cells), |a, b| a.abs_diff(b) >= gap[0])
    }),
    rule("renban", Numbers::None, Cells::List, Mark::Line, |_, _, cells| vec![Condition::Run.on(cells)]),
    rule("palindrome", Numbers::None, Cells::Path, Mark::Line, |grid, _, cells| {
        pairs(grid, mirrored(cells), |a, b| a == b)
    }),
    rule("allow", Numbers::Digits, Cells::Set, Mark::Digits, |grid, digits, cells| {
        let allowed = Condition::Allowed(digits_that(grid, |digit| digits.contains(&digit)));
        cells.iter().map(|&cell| allowed.clone().on([cell])).collect()
    }),
    rule("pairs", Numbers::Pairs, Cells::Path, Mark::None, |grid, listed, cells| {
        pairs(grid, steps(cells), |a, b| listed.as_chunks().0.binary_search(&[a, b]).is_ok())
    }),
];

const fn rule(
    word: &'static str,
    numbers: Numbers,
    cells: Cells,
    mark: Mark,
    expand: Expand,
) -> Definition {
    Definition {
        word,
        numbers,
        cells,
        mark,
        expand,
    }
}

const fn flag(word: &'static str, mark: Mark, expand: Expand) -> Definition {
    rule(word, Numbers::None, Cells::Grid, mark, expand)
}

impl Definition {
    pub fn is_flag(&self) -> bool {
        self.cells == Cells::Grid
    }

    pub fn is_cage(&self) -> bool {
        self.numbers == Numbers::Target
    }

    /// The kind that this rule makes of a puzzle that began as `kind`.
    pub fn kind(&self, kind: Kind) -> Kind {
        match self.word {
            "" => Kind::Killer,
            _ if self.is_cage() && kind == Kind::Calcudoku => kind,
            word => Kind::named(word).unwrap_or(Kind::Composed),
        }
    }
}

/// The set of the digits that pass `test`, which sees them as people write them.
fn digits_that(grid: &Structure, test: impl Fn(u128) -> bool) -> u128 {
    let passing = (1..=grid.digits).filter(|&digit| test(grid.extent().label(digit).into()));
    passing.map(|digit| 1 << (digit - 1)).sum()
}

/// Each of these pairs of cells holds digits that pass `test`.
fn pairs(
    grid: &Structure,
    cells: impl IntoIterator<Item = [usize; 2]>,
    test: impl Fn(u128, u128) -> bool,
) -> Vec<Constraint> {
    let labels = (1..=grid.digits).map(|digit| u128::from(grid.extent().label(digit)));
    let table: Arc<[u128]> = labels.map(|a| digits_that(grid, |b| test(a, b))).collect();
    let pair = |cells| Condition::Pair(table.clone()).on(cells);
    cells.into_iter().map(pair).collect()
}

fn sum(
    grid: &Structure,
    cells: &[usize],
    weights: impl Iterator<Item = i64>,
    total: u128,
    distinct: bool,
) -> Vec<Constraint> {
    /// No grid reaches this, so a larger total can be cut down to it.
    const BEYOND_ANY_SUM: u128 = 1 << 24;
    let weights: Vec<_> = weights.collect();
    // A Takuzu's digits are held as one more than they are written.
    let surplus = i64::from(1 - grid.extent().lowest) * weights.iter().sum::<i64>();
    let condition = Condition::Sum {
        total: total.min(BEYOND_ANY_SUM) as i64 + surplus,
        weights,
        distinct,
    };
    vec![condition.on(cells)]
}

fn plain_sum(grid: &Structure, total: &[u128], cells: &[usize]) -> Vec<Constraint> {
    sum(grid, cells, repeat_n(1, cells.len()), total[0], false)
}

/// Each cell with the next.
fn steps(cells: &[usize]) -> impl Iterator<Item = [usize; 2]> {
    cells.array_windows().copied()
}

/// Each cell with the one that is as far from the other end.
fn mirrored(cells: &[usize]) -> impl Iterator<Item = [usize; 2]> {
    let facing = cells.iter().zip(cells.iter().rev()).take(cells.len() / 2);
    facing.map(|(&a, &b)| [a, b]).filter(|[a, b]| a != b)
}

/// The cells that are one of these moves apart, each some rows down and some columns across.
fn moves(grid: &Structure, moves: &[(usize, isize)]) -> Vec<[usize; 2]> {
    let (width, height) = (grid.width, grid.height);
    let target = |(row, column, &(down, across)): (usize, usize, &(usize, isize))| {
        let (to_row, to_column) = (row + down, column.checked_add_signed(across)?);
        (to_row < height && to_column < width)
            .then_some([row * width + column, to_row * width + to_column])
    };
    let starts = iproduct!(0..height, 0..width, moves);
    starts.filter_map(target).collect()
}

fn differing(grid: &Structure, apart: &[(usize, isize)]) -> Vec<Constraint> {
    let pairs = moves(grid, apart).into_iter();
    pairs.map(|cells| Condition::Distinct.on(cells)).collect()
}

fn unit(cells: impl Iterator<Item = usize>) -> Constraint {
    Condition::Distinct.on(cells.collect_vec())
}

fn diagonals(side: usize) -> Vec<Constraint> {
    let falling = (0..side).map(|row| row * side + row);
    let rising = (0..side).map(|row| row * side + side - 1 - row);
    vec![unit(falling), unit(rising)]
}

/// Squares of `side` cells, one line apart from each other and from the edge.
fn windows(side: usize) -> Vec<Constraint> {
    let width = side.isqrt();
    let starts = (1..side).step_by(width + 1);
    let window = |(top, left)| {
        let places = iproduct!(top..top + width, left..left + width);
        unit(places.map(|(row, column)| row * side + column))
    };
    iproduct!(starts.clone(), starts).map(window).collect()
}

/// The first cells of all the boxes, then their second cells, and so on.
fn same_places(boxes: &[Vec<usize>]) -> Vec<Constraint> {
    let group = |place| unit(boxes.iter().map(|cells| cells[place]));
    (0..boxes.len()).map(group).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::{Puzzle, Variant};

    /// For each row of the table, a use that `GRID` obeys and one that it breaks.
    #[test]
    fn each_rule_means_what_it_says() {
        const GRID: &str = "1234/3412/2143/4321";
        let cases = [
            ("5: r1c1 r2c2", "2: r1c1 r2c3"),
            ("2+: r1c1 r2c3", "3+: r1c1 r2c3"),
            ("12x: r1c3 r1c4 r2c3", "6x: r1c3 r1c4 r2c3"),
            ("2-: r1c1 r2c1", "1-: r1c1 r2c1"),
            ("2/: r1c2 r2c2", "2/: r1c2 r1c3"),
            ("distinct: r1c1 r2c2", "distinct: r1c1 r2c3"),
            ("sum 6: r1c1 r2c3 r3c3", "sum 5: r1c1 r2c3 r3c3"),
            ("arrow: r1c2 r1c1 r2c3", "arrow: r1c1 r1c2 r2c3"),
            ("thermo: r1c1 r1c2 r2c2", "thermo: r1c1 r2c3 r2c2"),
            ("white: r1c3 r1c2 r2c1", "white: r1c3 r1c2 r2c2"),
            ("black: r1c1 r1c2 r2c2 r3c1", "black: r1c1 r1c2 r1c3"),
            ("whisper 2: r1c1 r2c1 r3c2", "whisper 2: r1c1 r2c1 r3c1"),
            ("renban: r2c2 r1c2 r1c3", "renban: r1c1 r1c2 r2c2"),
            (
                "palindrome: r1c1 r1c2 r2c3",
                "palindrome: r1c1 r1c2 r2c4 r2c2",
            ),
            ("allow 1 3: r1c1 r2c1", "allow 1 3: r1c1 r1c2"),
            (
                "pairs 1-2 2-4: r1c1 r1c2 r2c2",
                "pairs 2-1 2-4: r1c1 r1c2 r2c2",
            ),
        ];
        for (kept, broken) in cases {
            let obeys = |rule| solves(&format!("sudoku 4; {rule}"), GRID);
            assert!(obeys(kept) && !obeys(broken), "{kept}");
        }
        assert_eq!(
            cases.len(),
            RULES.iter().filter(|rule| !rule.is_flag()).count()
        );
    }

    #[test]
    fn each_flag_means_what_it_says() {
        const KINGS: &str = "123456/456123/214365/365214/541632/632541";
        const GAPS: &str = "135246/462513/246351/513624/351462/624135";
        let cases = [
            ("4 diagonal", "1234/3412/4321/2143", "1234/3412/2143/4321"),
            ("4 hyper", "1234/3412/4321/2143", "1234/3412/2143/4321"),
            ("4 disjoint", "1234/3412/2143/4321", "1234/4321/3142/2413"),
            ("6 nonconsecutive", GAPS, KINGS),
            (
                "6 antiking",
                KINGS,
                "123456/456123/231564/564231/312645/645312",
            ),
            ("4 antiknight", "1234/4321/3412/2143", "1234/3412/2143/4321"),
        ];
        for (heading, kept, broken) in cases {
            let obeys = |grid| solves(&format!("sudoku {heading}"), grid);
            assert!(obeys(kept) && !obeys(broken), "{heading}");
        }
        assert_eq!(
            cases.len(),
            RULES.iter().filter(|rule| rule.is_flag()).count()
        );
    }

    fn solves(text: &str, grid: &str) -> bool {
        Puzzle::from(text.parse::<Variant>().unwrap()).is_solved_by(&grid.parse().unwrap())
    }
}
