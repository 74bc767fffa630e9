//! How far a grid is from the solution.

use crate::puzzle::Grid;
use crate::results::PuzzleRecord;

/// The solution, if the puzzle is known to have just one. Of several, the stored one need not be
/// the nearest, and a distance to it would overstate how far a search has to go.
pub(super) fn only_solution(record: &PuzzleRecord) -> Option<Grid> {
    (record.solutions == "1").then(|| record.parse_grid(&record.smallest))?
}

/// Why [`only_solution`] gave none.
pub(super) fn why_no_distance(record: &PuzzleRecord) -> &'static str {
    match record.solutions.as_str() {
        "2+" => "The puzzle has several solutions, so no cell can be called wrong.",
        _ => "The puzzle is not known to have just one solution, so no cell can be called wrong.",
    }
}

/// The cells that differ from the solution. A blank does.
pub(super) fn distance(cells: &[u8], solution: &Grid) -> usize {
    let pairs = cells.iter().zip(solution.cells());
    pairs.filter(|(digit, right)| digit != right).count()
}
