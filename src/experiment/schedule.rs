//! The order in which trials run.
//!
//! A processor remembers the branches of what it has just run, so a setting that always followed
//! its rival on the same puzzle and seed would seem the faster. Trials therefore run in a random
//! order, which also spreads any change in the machine's load evenly over the settings. They are
//! shuffled a window at a time, so that an interrupted run leaves whole rounds to compare.

use std::time::{Duration, Instant};

use crate::results::{Plan, TrialId, TrialSet};
use crate::rng::Rng;

/// A window grows until it lasts this long, which is far longer than a processor remembers.
const WINDOW: Duration = Duration::from_millis(500);
const MAX_WINDOW_TRIALS: usize = 1 << 16;

/// The trials of a plan that are not yet stored.
pub(super) struct Schedule<'a> {
    plan: &'a Plan,
    stored: &'a TrialSet,
    rng: Rng,
    next_turn: u64,
    window: Vec<TrialId>,
    /// When the window was filled, and with how many trials.
    filled: (Instant, usize),
}

impl<'a> Schedule<'a> {
    pub fn new(plan: &'a Plan, stored: &'a TrialSet, seed: u64) -> Self {
        Self {
            plan,
            stored,
            rng: Rng::new(seed),
            next_turn: 0,
            window: Vec::new(),
            filled: (Instant::now(), 0),
        }
    }

    fn fill_window(&mut self) {
        let (since, size) = self.filled;
        let is_brief = since.elapsed() < WINDOW;
        let wanted = if is_brief { size * 4 } else { size / 2 }.clamp(1, MAX_WINDOW_TRIALS);
        while self.next_turn < self.plan.total() && self.window.len() < wanted {
            let round = self.next_turn..self.next_turn + self.plan.settings();
            self.next_turn = round.end;
            let trials = round.map(|turn| self.plan.trial(turn));
            self.window
                .extend(trials.filter(|&id| self.plan.includes(id) && !self.stored.contains(id)));
        }
        self.rng.shuffle(&mut self.window);
        self.filled = (Instant::now(), self.window.len());
    }
}

impl Iterator for Schedule<'_> {
    type Item = TrialId;

    fn next(&mut self) -> Option<TrialId> {
        if self.window.is_empty() {
            self.fill_window();
        }
        self.window.pop()
    }
}
