//! Simple features of a puzzle, and how well each predicts what a solver spends on it.

use rayon::prelude::*;
use statrs::function::factorial::ln_factorial;

use super::interval::{Estimate, MIN_SAMPLE, Z, ranks};
use super::ranking::{Analysis, Standing};
use crate::budget::{Budget, Meter};
use crate::exact;
use crate::puzzle::{Puzzle, Sudoku};

/// Enough puzzles to know a correlation to about 0.14.
const MAX_PUZZLES: usize = 200;
/// Setting up an exact search takes time for each cell, so fewer large grids are measured.
const MAX_CELLS: usize = 50_000;
/// Nodes times cells that exact search may spend on all the puzzles together: about a second.
const SEARCH_WORK: usize = 20_000_000;
/// A node of a variant costs about this many of a classic puzzle's.
const VARIANT_NODE_COST: usize = 7;

/// A puzzle's givens, the cells that singles leave empty, the base-10 logarithm of the size of its
/// search space, and the nodes of an exact search. A variant has only the first and the last.
pub(crate) type Features = [Option<f64>; 4];

/// Spearman's rank correlation. It is NaN if there are too few pairs, or one side never varies.
fn correlation((x, y): (Vec<f64>, Vec<f64>)) -> Estimate {
    let count = x.len() as f64;
    let centred = |rank: f64| rank - (count + 1.0) / 2.0;
    let [x, y] = [x, y].map(|values| Vec::from_iter(ranks(&values).into_iter().map(centred)));
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let rho = dot(&x, &y) / (dot(&x, &x) * dot(&y, &y)).sqrt();
    if x.len() < MIN_SAMPLE || !rho.is_finite() {
        return Estimate::NONE;
    }
    // Fisher's transformation, with Bonett and Wright's variance. It is infinite for a
    // perfect order, which is therefore given the low end of one with a pair exchanged.
    let all_but_perfect = 1.0 - 12.0 / (count * (count * count - 1.0));
    let centre = rho.clamp(-all_but_perfect, all_but_perfect).atanh();
    let reach = Z * ((1.0 + rho * rho / 2.0) / (count - 3.0)).sqrt();
    let [low, high] = [centre - reach, centre + reach].map(f64::tanh);
    Estimate::within(rho, low.min(rho), high.max(rho))
}

impl Analysis<'_> {
    /// The features of the puzzles that have trials or, if those are many, of an even spread.
    /// There are none for too few puzzles to show a correlation.
    pub fn features(&self) -> &[(usize, Features)] {
        let (records, puzzles) = (self.results.puzzles(), &self.puzzles);
        if puzzles.len() < MIN_SAMPLE {
            return &[];
        }
        self.features.get_or_init(|| {
            let cells = |some: &[usize]| some.iter().map(|&at| records[at].cells()).sum::<usize>();
            let affordable = MAX_CELLS * puzzles.len() / cells(puzzles);
            let count = affordable.clamp(MIN_SAMPLE, MAX_PUZZLES).min(puzzles.len());
            let spread = Vec::from_iter((0..count).map(|at| puzzles[at * puzzles.len() / count]));
            let nodes = SEARCH_WORK / cells(&spread);
            let measure = |puzzle: usize| (puzzle, features(records[puzzle].puzzle(), nodes));
            spread.into_par_iter().map(measure).collect()
        })
    }

    /// For each feature, its correlation with a setting's ERT. Unsolved puzzles tie for hardest.
    pub fn correlations(&self, standing: &Standing) -> [Estimate; 4] {
        std::array::from_fn(|feature| {
            let pair = |(puzzle, features): &(usize, Features)| {
                let ert = standing.by_puzzle[puzzle].ert(self.cost);
                Some((features[feature]?, ert))
            };
            correlation(self.features().iter().filter_map(pair).unzip())
        })
    }
}

/// Puzzles that need more than `nodes` count as equally hard.
fn features(puzzle: &Puzzle, nodes: usize) -> Features {
    let sudoku = puzzle.as_sudoku();
    let nodes = nodes / sudoku.map_or(VARIANT_NODE_COST, |_| 1);
    let mut meter = Meter::new(Budget::UNLIMITED.with_evaluations(nodes.max(1) as u64));
    let searched = exact::count(puzzle, 1, &mut meter).map_or(nodes as u64, |_| meter.used());
    let empty = |sudoku: Sudoku| (sudoku.shape().cells() - sudoku.givens().filled()) as f64;
    [
        Some(puzzle.givens().filled() as f64),
        sudoku.and_then(Sudoku::with_singles).map(empty),
        sudoku.map(log_box_arrangements),
        Some(searched as f64),
    ]
}

/// The base-10 logarithm of the number of ways to fill each box with its missing digits.
fn log_box_arrangements(sudoku: &Sudoku) -> f64 {
    let (shape, cells) = (sudoku.shape(), sudoku.givens().cells());
    let free = |unit| shape.unit_cells(unit).filter(|&at| cells[at] == 0).count() as u64;
    let mut free: Vec<_> = (2 * shape.side()..3 * shape.side()).map(free).collect();
    // Puzzles with the same counts in other boxes must tie, to the last bit.
    free.sort_unstable();
    free.into_iter().map(ln_factorial).sum::<f64>() / std::f64::consts::LN_10
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spearman_agrees_with_scipy_and_needs_variation() {
        let costs = [3.0, 1.0, f64::INFINITY, 4.0, f64::INFINITY, 2.0];
        let with = |x: [f64; 6]| correlation((x.into(), costs.into())).value;
        // spearmanr([1, 1, 3, 2, 5, 4], costs)
        assert!((with([1.0, 1.0, 3.0, 2.0, 5.0, 4.0]) - 0.558_823_529).abs() < 1e-8);
        assert!(with([7.0; 6]).is_nan());
    }

    #[test]
    fn features_of_a_worked_example() {
        // Its boxes have 2, 4, 3 and 2 empty cells, and singles leave a rectangle of 3s and 4s.
        let puzzle = Puzzle::from("12../..../.1.3/..2.".parse::<Sudoku>().unwrap());
        let [givens, left, space, _] = features(&puzzle, 100).map(Option::unwrap);
        assert_eq!([givens, left], [5.0, 4.0]);
        assert!((10_f64.powf(space) - 576.0).abs() < 1e-9);
    }
}
