//! Limits on a search, and the meter that enforces them.

mod timer;

use std::cell::Cell;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use timer::Limit;
pub(crate) use timer::{CpuClock, Timer};

/// How much work a search may do. Whichever limit comes first ends it.
///
/// ```
/// use sudoku_bench::budget::Budget;
///
/// let budget = Budget::UNLIMITED.with_evaluations(500_000).with_seconds(10.0);
/// assert_eq!(budget.evaluations, Some(500_000));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Budget {
    /// The most candidates scored, or nodes visited by an exact search.
    pub evaluations: Option<u64>,
    /// The most seconds: of CPU time for a trial, and of wall time for [`Meter::new`].
    pub seconds: Option<f64>,
}

impl Budget {
    /// No limit of either kind.
    pub const UNLIMITED: Self = Self {
        evaluations: None,
        seconds: None,
    };

    /// The same budget with a limit on evaluations.
    #[must_use]
    pub const fn with_evaluations(mut self, evaluations: u64) -> Self {
        self.evaluations = Some(evaluations);
        self
    }

    /// The same budget with a limit on time.
    #[must_use]
    pub const fn with_seconds(mut self, seconds: f64) -> Self {
        self.seconds = Some(seconds);
        self
    }
}

/// The limit that ended a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Exhausted {
    /// Every allowed evaluation or node was used.
    #[error("the limit on evaluations was reached")]
    Evaluations,
    /// The time was up.
    #[error("the time limit was reached")]
    Seconds,
}

/// A request to stop, which any thread can make. Its clones share it.
#[derive(Clone, Debug, Default)]
pub struct Cancel {
    /// Once it is made, the reason, if there is one.
    request: Arc<OnceLock<Option<String>>>,
    poll: Option<fn() -> bool>,
}

impl Cancel {
    /// One that is also requested once `poll` returns true, for a search with no thread to watch it.
    pub fn polling(poll: fn() -> bool) -> Self {
        Self {
            poll: Some(poll),
            ..Self::default()
        }
    }

    /// Asks whatever watches this to stop soon.
    pub fn request(&self) {
        let _ = self.request.set(None);
    }

    /// The same, because the work cannot go on.
    pub(crate) fn abort(&self, reason: &str) {
        let _ = self.request.set(Some(reason.to_owned()));
    }

    /// Whether that has been asked.
    pub fn is_requested(&self) -> bool {
        if self.poll.is_some_and(|poll| poll()) {
            self.request();
        }
        self.request.get().is_some()
    }

    pub(crate) fn reason(&self) -> Option<&str> {
        self.request.get()?.as_deref()
    }
}

/// Reading the time costs several moves, so the meter spaces its readings about this far apart.
const SPACING: Duration = Duration::from_micros(100);
const MAX_STRIDE: u64 = 4096;
/// With no time to keep, the shortest searches need never read the clock.
const UNTIMED_STRIDE: u64 = 32;

/// Counts a search's evaluations against a [`Budget`].
#[derive(Clone, Debug)]
pub struct Meter {
    used: u64,
    /// The limit on evaluations; `u64::MAX` if there is none.
    allowed: u64,
    /// The count at which the clock is next read.
    checkpoint: u64,
    /// The evaluations from one reading to the next.
    stride: u64,
    last_read: Option<Instant>,
    limit: Option<Limit>,
    pub(crate) cancel: Option<Cancel>,
    /// The count at which the time is up, for a trial that must end where it did before.
    cutoff: u64,
    /// CPU time that other threads spent on this search.
    pub(crate) cpu_elsewhere: Duration,
}

impl Meter {
    /// Starts counting, and starts the wall clock if the budget limits time.
    #[inline]
    pub fn new(budget: Budget) -> Self {
        // A limit too distant to represent is no limit.
        let deadline = budget.seconds.and_then(|seconds| {
            Instant::now().checked_add(Duration::try_from_secs_f64(seconds.max(0.0)).ok()?)
        });
        let allowed = budget.evaluations.unwrap_or(u64::MAX);
        let stride = deadline.map_or(UNTIMED_STRIDE, |_| 1);
        Self {
            used: 0,
            allowed,
            checkpoint: allowed.min(stride),
            stride,
            last_read: None,
            limit: deadline.map(Limit::Wall),
            cancel: None,
            cutoff: u64::MAX,
            cpu_elsewhere: Duration::ZERO,
        }
    }

    /// The same meter with a limit on CPU time: in all, or `between` one evaluation and the next.
    pub(crate) fn timed(self, limit: Duration, between: bool, cpu: CpuClock, now: Instant) -> Self {
        let limit = (Timer::new(limit, now), cpu, between.then_some(0));
        Self {
            checkpoint: self.checkpoint.min(1),
            stride: 1,
            limit: Some(Limit::Cpu(Cell::new(limit))),
            ..self
        }
    }

    /// The same meter, whose time is also up on `cancel` or after `cutoff` evaluations.
    pub(crate) fn watching(self, cancel: Option<&Cancel>, cutoff: Option<u64>) -> Self {
        let cutoff = cutoff.unwrap_or(u64::MAX);
        Self {
            checkpoint: self.checkpoint.min(cutoff),
            cancel: cancel.cloned(),
            cutoff,
            ..self
        }
    }

    /// The same meter, whose time is also up once `cancel` is requested.
    #[must_use]
    pub fn until(mut self, cancel: &Cancel) -> Self {
        self.cancel = Some(cancel.clone());
        self
    }

    /// A meter that counts and never runs out.
    #[inline]
    pub fn unlimited() -> Self {
        Self::new(Budget::UNLIMITED)
    }

    /// The evaluations counted so far.
    #[inline]
    pub fn used(&self) -> u64 {
        self.used
    }

    /// Pays for one evaluation before it is made.
    #[inline(always)]
    pub(crate) fn tick(&mut self) -> Result<(), Exhausted> {
        self.credit()?;
        self.used += 1;
        Ok(())
    }

    /// How many evaluations, one or more, may now be made and then paid for with [`Meter::spend`].
    #[inline(always)]
    pub(crate) fn credit(&mut self) -> Result<u64, Exhausted> {
        if self.used >= self.checkpoint {
            self.pass_checkpoint()?;
        }
        Ok(self.checkpoint - self.used)
    }

    /// Pays for evaluations made on [`Meter::credit`].
    #[inline]
    pub(crate) fn spend(&mut self, evaluations: u64) {
        self.used += evaluations;
    }

    #[cold]
    fn pass_checkpoint(&mut self) -> Result<(), Exhausted> {
        if self.used >= self.allowed {
            return Err(Exhausted::Evaluations);
        }
        let now = Instant::now();
        self.stride = match self.last_read.replace(now) {
            Some(last) if now - last < SPACING => MAX_STRIDE.min(2 * self.stride),
            _ => self.stride.div_ceil(2),
        };
        self.check(now)?;
        self.checkpoint = (self.used + self.stride).min(self.allowed).min(self.cutoff);
        Ok(())
    }

    /// The limit on evaluations; `u64::MAX` if there is none.
    pub(crate) fn allowed(&self) -> u64 {
        self.allowed
    }

    /// Moves the limit on evaluations.
    pub(crate) fn allow(&mut self, allowed: u64) {
        self.allowed = allowed;
        self.checkpoint = self.checkpoint.min(allowed);
    }

    /// Runs `search` for at most `evaluations` more; `None` if they did not suffice.
    pub(crate) fn within<T>(
        &mut self,
        evaluations: u64,
        search: impl FnOnce(&mut Self) -> Result<T, Exhausted>,
    ) -> Result<Option<T>, Exhausted> {
        let allowed = self.allowed;
        self.allow(allowed.min(self.used.saturating_add(evaluations)));
        let result = search(self);
        self.allow(allowed);
        match result {
            Err(Exhausted::Evaluations) if self.used < allowed => Ok(None),
            result => result.map(Some),
        }
    }

    /// The time that is left, if that is limited.
    #[cfg(feature = "ilp")]
    pub(crate) fn time_left(&self) -> Option<Duration> {
        Some(self.limit.as_ref()?.left(self.cpu_elsewhere))
    }

    /// Reads the clock now, for work that is slow between evaluations.
    pub(crate) fn check_clock(&self) -> Result<(), Exhausted> {
        self.check(Instant::now())
    }

    fn check(&self, now: Instant) -> Result<(), Exhausted> {
        let is_cancelled = self.cancel.as_ref().is_some_and(Cancel::is_requested);
        let is_up = |limit: &Limit| limit.is_up(self.used, now);
        if is_cancelled || self.used >= self.cutoff || self.limit.as_ref().is_some_and(is_up) {
            return Err(Exhausted::Seconds);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drain(budget: Budget) -> (Exhausted, u64) {
        let mut meter = Meter::new(budget);
        loop {
            if let Err(limit) = meter.tick() {
                return (limit, meter.used());
            }
        }
    }

    #[test]
    fn allows_exactly_the_budget() {
        for evaluations in [0, 1, 2, 10_000] {
            let budget = Budget::UNLIMITED.with_evaluations(evaluations);
            for budget in [budget, budget.with_seconds(1e3), budget.with_seconds(1e300)] {
                assert_eq!(drain(budget), (Exhausted::Evaluations, evaluations));
            }
        }
    }

    #[test]
    fn a_share_of_the_budget_ends_without_ending_the_rest() {
        let spend = |meter: &mut Meter| (0..100).try_for_each(|_| meter.tick());
        let mut meter = Meter::new(Budget::UNLIMITED.with_evaluations(150));
        assert_eq!((meter.within(10, spend), meter.used()), (Ok(None), 10));
        assert_eq!(meter.within(100, spend), Ok(Some(())));
        assert_eq!(meter.within(100, spend), Err(Exhausted::Evaluations));
        assert_eq!(meter.used(), 150);
    }

    #[test]
    fn a_cancelled_search_stops_within_a_stride() {
        let cancel = Cancel::default();
        let mut meter = Meter::unlimited().until(&cancel);
        assert!((0..100_000).all(|_| meter.tick().is_ok()) && meter.time_left().is_none());
        cancel.request();
        assert!((0..=MAX_STRIDE).any(|_| meter.tick().is_err()));
    }

    #[test]
    fn a_cutoff_ends_the_time_at_exactly_that_count() {
        for cutoff in [1, 31, 100_000] {
            let mut meter = Meter::unlimited().watching(None, Some(cutoff));
            let end = std::iter::repeat_with(|| meter.tick()).find_map(Result::err);
            assert_eq!((end, meter.used()), (Some(Exhausted::Seconds), cutoff));
        }
    }

    #[test]
    fn a_deadline_still_allows_the_first_evaluation() {
        assert_eq!(
            drain(Budget::UNLIMITED.with_seconds(0.0)),
            (Exhausted::Seconds, 1)
        );
    }
}
