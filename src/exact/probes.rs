//! The smallest completion from any engine that can find some completion: witness and probes.

use crate::budget::{Exhausted, Meter};
use crate::puzzle::Grid;

/// A complete search over one puzzle, to which digits can be added.
pub(crate) trait Engine {
    /// Some completion of the givens and the fixed digits, or `None` if there is none.
    fn witness(&mut self, meter: &mut Meter) -> Result<Option<Grid>, Exhausted>;

    /// Some completion that also has `digit` in `cell`. Most probes ask for a digit that is
    /// plainly excluded, so refusing those should be cheap.
    fn probe(
        &mut self,
        cell: usize,
        digit: u8,
        meter: &mut Meter,
    ) -> Result<Option<Grid>, Exhausted>;

    /// Keeps `digit` in `cell` from now on. Some completion is known to have it there.
    fn fix(&mut self, cell: usize, digit: u8);
}

/// The least completion of `givens`, the grid that `engine` was built from.
pub(crate) fn smallest(
    engine: &mut impl Engine,
    givens: &Grid,
    meter: &mut Meter,
) -> Result<Option<Grid>, Exhausted> {
    let witness = engine.witness(meter)?;
    witness
        .map(|witness| lower(engine, givens, witness, meter))
        .transpose()
}

/// Turns any completion into the least one. Only digits below the witness's need a probe, and
/// a probe that succeeds is the next witness.
pub(crate) fn lower(
    engine: &mut impl Engine,
    givens: &Grid,
    mut witness: Grid,
    meter: &mut Meter,
) -> Result<Grid, Exhausted> {
    for cell in (0..givens.cells().len()).filter(|&cell| givens.cells()[cell] == 0) {
        for digit in 1..witness.cells()[cell] {
            if let Some(smaller) = engine.probe(cell, digit, meter)? {
                witness = smaller;
                break;
            }
        }
        engine.fix(cell, witness.cells()[cell]);
    }
    Ok(witness)
}
