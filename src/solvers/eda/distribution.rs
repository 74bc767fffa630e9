//! A probability for each digit in each free cell, and the grids drawn from them.

use itertools::Itertools;

use crate::puzzle::Sudoku;
use crate::rng::Rng;
use crate::search::Form;

pub(super) struct Distribution {
    side: usize,
    /// The free cells, box by box.
    cells: Vec<usize>,
    /// `side` probabilities for each of `cells`, from the digit 1 up.
    probabilities: Vec<f64>,
    /// For each box, the digits that its givens leave, less one so as to index the probabilities.
    /// It has as many free cells.
    missing: Vec<Vec<usize>>,
    /// The cells and the digits still open in the box being drawn, kept to spare allocations.
    open: (Vec<usize>, Vec<usize>),
    /// A tree for each box, of the ways in which it has been drawn from these probabilities. The
    /// roots come first. Most grids of a round go the same few ways, so each step is worked out once.
    nodes: Vec<Node>,
}

/// About 25 MB of them. Then the trees are begun again.
const MAX_NODES: usize = 1 << 20;

/// A box that is partly drawn.
#[derive(Clone, Copy, Default)]
struct Node {
    /// The chance of the digit that leads here, added to those of the siblings before it.
    running_total: f64,
    next: Next,
}

#[derive(Clone, Copy, Default)]
enum Next {
    #[default]
    Unknown,
    /// The digits that are left, if any, are dealt at random.
    Deal,
    /// This one of the open cells is drawn. There is a child for each open digit.
    Draw { surest: u8, children: u32 },
}

impl Distribution {
    /// Equal chances for all digits, or with `candidates` for those that the givens allow.
    pub fn uniform(sudoku: &Sudoku, candidates: bool) -> Self {
        let (side, boxes) = (
            sudoku.shape().side(),
            Form::Natural.groups(&sudoku.clone().into()),
        );
        let cells: Vec<_> = boxes.iter().flat_map(|group| group.cells.clone()).collect();
        let index = |&digit: &u8| usize::from(digit) - 1;
        let missing = boxes
            .iter()
            .map(|group| group.digits.iter().map(index).collect());
        let allowed = sudoku.candidates();
        let probabilities = cells.iter().flat_map(|&cell| {
            // A partial restart can leave a cell with no candidate.
            let digits = match allowed[cell] {
                digits @ 1.. if candidates => digits,
                _ => (1 << side) - 1,
            };
            let share = 1.0 / f64::from(digits.count_ones());
            (0..side).map(move |index| if digits >> index & 1 == 1 { share } else { 0.0 })
        });
        Self {
            side,
            probabilities: probabilities.collect(),
            cells,
            missing: missing.collect(),
            open: Default::default(),
            nodes: Vec::new(),
        }
    }

    /// Each free cell with its probabilities.
    fn by_cell(&self) -> impl Iterator<Item = (usize, &[f64])> {
        (self.cells.iter().copied()).zip(self.probabilities.chunks_exact(self.side))
    }

    /// The probability of the likeliest digit, in the cell where that is lowest.
    pub fn certainty(&self) -> f64 {
        self.by_cell()
            .map(|(_, chances)| chances[likeliest(chances)])
            .fold(1.0, f64::min)
    }

    pub fn write_likeliest(&self, grid: &mut [u8]) {
        for (cell, chances) in self.by_cell() {
            grid[cell] = likeliest(chances) as u8 + 1;
        }
    }

    /// Moves the probabilities towards the frequencies of the digits in `elite`.
    pub fn learn<'a>(&mut self, elite: impl ExactSizeIterator<Item = &'a [u8]>, retention: f64) {
        self.nodes.clear();
        let share = (1.0 - retention) / elite.len() as f64;
        for probability in &mut self.probabilities {
            *probability *= retention;
        }
        for grid in elite {
            for (place, &cell) in self.cells.iter().enumerate() {
                self.probabilities[place * self.side + usize::from(grid[cell]) - 1] += share;
            }
        }
    }

    /// Draws each free cell on its own.
    pub fn draw_cells(&self, grid: &mut [u8], rng: &mut Rng) {
        for (cell, chances) in self.by_cell() {
            grid[cell] = draw(running_totals(chances.iter().copied()), rng) as u8 + 1;
        }
    }

    /// Draws each box as a permutation. The cell that is surest of one of the digits still open
    /// goes next, and once no open digit has a chance in some cell the rest are dealt at random.
    pub fn draw_boxes(&mut self, grid: &mut [u8], rng: &mut Rng) {
        if !(1..MAX_NODES).contains(&self.nodes.len()) {
            self.nodes.clear();
            self.nodes.resize(self.missing.len(), Node::default());
        }
        let chances = |place: usize| &self.probabilities[place * self.side..][..self.side];
        let ((places, digits), mut first) = (&mut self.open, 0);
        let nodes = &mut self.nodes;
        for (mut node, missing) in self.missing.iter().enumerate() {
            digits.clone_from(missing);
            places.clear();
            places.extend(first..first + missing.len());
            first += missing.len();
            loop {
                if let Next::Unknown = nodes[node].next {
                    let surest = surest(places.iter().map(|&place| chances(place)), digits);
                    nodes[node].next = surest.map_or(Next::Deal, |surest| {
                        let children = nodes.len() as u32;
                        let weights = digits.iter().map(|&digit| chances(places[surest])[digit]);
                        nodes.extend(running_totals(weights).map(|running_total| Node {
                            running_total,
                            next: Next::Unknown,
                        }));
                        Next::Draw {
                            surest: surest as u8,
                            children,
                        }
                    });
                }
                let Next::Draw { surest, children } = nodes[node].next else {
                    break;
                };
                let totals = &nodes[children as usize..][..digits.len()];
                let drawn = draw(totals.iter().map(|child| child.running_total), rng);
                grid[self.cells[places.swap_remove(surest.into())]] =
                    digits.swap_remove(drawn) as u8 + 1;
                node = children as usize + drawn;
            }
            rng.shuffle(digits);
            for (&place, &digit) in places.iter().zip(&*digits) {
                grid[self.cells[place]] = digit as u8 + 1;
            }
        }
    }
}

/// The first of the highest.
fn likeliest(chances: &[f64]) -> usize {
    let first = chances.iter().position_min_by(|a, b| b.total_cmp(a));
    first.expect("a cell has some digit")
}

/// Which of the cells has the highest probability once only `digits` are left to it; none if
/// there are no cells, or if one of them is left with no chance at all.
#[inline]
fn surest<'a>(cells: impl Iterator<Item = &'a [f64]>, digits: &[usize]) -> Option<usize> {
    let (mut surest, mut highest) = (None, 0.0);
    for (index, chances) in cells.enumerate() {
        let (mut most, mut total) = (0.0, 0.0);
        for chance in digits.iter().map(|&digit| chances[digit]) {
            most = if chance > most { chance } else { most };
            total += chance;
        }
        if total == 0.0 {
            return None;
        }
        if most / total > highest {
            (surest, highest) = (Some(index), most / total);
        }
    }
    surest
}

#[inline]
fn running_totals(weights: impl Iterator<Item = f64> + Clone) -> impl Iterator<Item = f64> + Clone {
    weights.scan(0.0, |total, weight| {
        *total += weight;
        Some(*total)
    })
}

/// An index drawn in proportion to some weights, given their running totals. The last is above 0.
#[inline]
fn draw(totals: impl Iterator<Item = f64> + Clone, rng: &mut Rng) -> usize {
    let whole = totals.clone().last().unwrap_or(0.0);
    // With tiny weights, rounding could put the point at the very end.
    let point = (rng.unit() * whole).min(whole.next_down());
    totals.filter(|&total| total <= point).count()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::testing::{EASY, boxes_are_whole};

    #[test]
    fn learning_mixes_the_old_probabilities_with_the_frequencies() {
        let sudoku: Sudoku = "..34/3412/2143/4321".parse().unwrap();
        let mut distribution = Distribution::uniform(&sudoku, false);
        let elite: [&[u8]; 4] = [&[1, 2], &[1, 2], &[1, 3], &[2, 3]];
        distribution.learn(elite.into_iter(), 0.5);
        assert_eq!(
            distribution.probabilities,
            [0.5, 0.25, 0.125, 0.125, 0.125, 0.375, 0.375, 0.125]
        );
        assert_eq!(distribution.certainty(), 0.375);
    }

    #[test]
    fn draws_follow_the_weights() {
        let (mut rng, mut seen) = (Rng::new(1), [0.0; 5]);
        let weights = [0.0, 1.0, 0.0, 3.0, 0.0];
        (0..40_000).for_each(|_| seen[draw(running_totals(weights.into_iter()), &mut rng)] += 1.0);
        for (count, weight) in seen.into_iter().zip(weights) {
            let expected: f64 = 10_000.0 * weight;
            assert!(
                (count - expected).abs() <= 4.0 * expected.sqrt(),
                "{seen:?}"
            );
        }
    }

    #[test]
    fn the_surest_cell_is_judged_after_striking_out() {
        let cells: [&[f64]; 2] = [&[0.8, 0.1, 0.1], &[0.6, 0.4, 0.0]];
        let surest = |digits: &[usize]| surest(cells.into_iter(), digits);
        assert_eq!(
            [surest(&[0, 1, 2]), surest(&[1, 2]), surest(&[2])],
            [Some(0), Some(1), None]
        );
    }

    #[test]
    fn cells_keep_to_their_candidates_and_boxes_are_permutations() {
        let (sudoku, mut rng) = (EASY.parse::<Sudoku>().unwrap(), Rng::new(1));
        let (mut distribution, allowed) =
            (Distribution::uniform(&sudoku, true), sudoku.candidates());
        let mut grid = sudoku.givens().cells().to_vec();
        for _ in 0..100 {
            distribution.draw_cells(&mut grid, &mut rng);
            let is_allowed = |&cell: &usize| allowed[cell] >> (grid[cell] - 1) & 1 == 1;
            assert!(distribution.cells.iter().all(is_allowed));
            distribution.draw_boxes(&mut grid, &mut rng);
            assert!(boxes_are_whole(sudoku.shape(), &grid));
            assert!(sudoku.givens().with_cells(&grid).extends(sudoku.givens()));
        }
    }
}
