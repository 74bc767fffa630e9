//! What the depth-first searches have in common.

use std::ops::ControlFlow;

/// What an engine shows its solutions to.
pub(super) type Visitor<'a, T> = &'a mut dyn FnMut(&T) -> ControlFlow<()>;

/// How a search picks its next guess.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    /// Where there are the fewest choices.
    Tightest,
    /// The least digit of the first blank, so that the first solution is the smallest.
    Reading,
}

/// How one depth-first search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Run {
    /// It visited every solution, or was told to stop.
    Finished,
    /// It ran out of patience before it found any solution.
    Abandoned,
}

pub(super) fn stop_if(done: bool) -> ControlFlow<()> {
    if done {
        ControlFlow::Break(())
    } else {
        ControlFlow::Continue(())
    }
}
