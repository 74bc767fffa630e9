//! The part of a meter that watches the time.

use std::cell::Cell;
use std::time::{Duration, Instant};

use super::{Cancel, CpuClock, Exhausted, Timer};

/// Reading the time costs several moves, so the readings are spaced to suit the search's pace.
#[derive(Clone, Debug)]
pub(super) struct Clock {
    pub limit: Option<Limit>,
    pub cancel: Option<Cancel>,
    /// The count at which the time is up, for a trial that must end where it did before.
    pub cutoff: u64,
    pub last_read: Instant,
    pub stride: u64,
}

#[derive(Clone, Debug)]
pub(super) enum Limit {
    Wall(Instant),
    Cpu(Cell<Timer>, CpuClock),
    /// CPU time since the count was last seen to have changed.
    Stall(Cell<(Timer, CpuClock, u64)>),
}

impl Limit {
    fn is_up(&self, now: Instant, used: u64) -> bool {
        match self {
            Self::Wall(deadline) => now >= *deadline,
            Self::Cpu(shared, cpu) => {
                let mut timer = shared.get();
                let is_up = now >= timer.due() && timer.is_up(now, cpu.elapsed());
                shared.set(timer);
                is_up
            }
            Self::Stall(shared) => {
                let (mut timer, mut cpu, seen) = shared.get();
                if now < timer.due() {
                    return false;
                } else if used != seen {
                    (timer, cpu) = (Timer::new(timer.limit(), now), cpu.restarted());
                }
                let is_up = timer.is_up(now, cpu.elapsed());
                shared.set((timer, cpu, used));
                is_up
            }
        }
    }
}

impl Clock {
    const SPACING: Duration = Duration::from_micros(100);
    pub const MAX_STRIDE: u64 = 4096;
    /// With no time to keep, the shortest searches need never read the clock.
    const UNTIMED_STRIDE: u64 = 32;

    pub fn new(limit: Option<Limit>, now: Instant) -> Self {
        Self {
            stride: if limit.is_some() {
                1
            } else {
                Self::UNTIMED_STRIDE
            },
            limit,
            cancel: None,
            cutoff: u64::MAX,
            last_read: now,
        }
    }

    pub fn read(&mut self, used: u64) -> Result<(), Exhausted> {
        let now = Instant::now();
        let stride = if now - self.last_read < Self::SPACING {
            self.stride * 2
        } else {
            self.stride / 2
        };
        self.stride = stride.clamp(1, Self::MAX_STRIDE);
        self.last_read = now;
        self.check(now, used)
    }

    pub fn check(&self, now: Instant, used: u64) -> Result<(), Exhausted> {
        let is_cancelled = self.cancel.as_ref().is_some_and(Cancel::is_requested);
        let is_up = |limit: &Limit| limit.is_up(now, used);
        if is_cancelled || used >= self.cutoff || self.limit.as_ref().is_some_and(is_up) {
            Err(Exhausted::Seconds)
        } else {
            Ok(())
        }
    }
}
