//! Limits on time.

use std::cell::Cell;
use std::time::{Duration, Instant};

/// On the busiest machine, whatever can run gets a fiftieth of a window.
const WINDOW: Duration = Duration::from_millis(500);
const ASLEEP_BELOW: Duration = Duration::from_millis(10);

/// A meter's limit on time.
#[derive(Clone, Debug)]
pub(super) enum Limit {
    Wall(Instant),
    /// With a count of evaluations, the time starts again whenever that is seen to have changed.
    Cpu(Cell<(Timer, CpuClock, Option<u64>)>),
}

impl Limit {
    pub fn is_up(&self, used: u64, now: Instant) -> bool {
        let shared = match self {
            Self::Wall(deadline) => return now >= *deadline,
            Self::Cpu(shared) => shared,
        };
        let (mut timer, mut cpu, seen) = shared.get();
        if now < timer.due {
            return false;
        }
        if seen.is_some_and(|seen| seen != used) {
            (timer, cpu) = (Timer::new(timer.limit, now), CpuClock::start(cpu.read));
        }
        let is_up = timer.is_up(now, cpu.elapsed());
        shared.set((timer, cpu, seen.and(Some(used))));
        is_up
    }

    /// The time that is left, if other threads have used `elsewhere` of CPU time.
    #[cfg(feature = "ilp")]
    pub fn left(&self, elsewhere: Duration) -> Duration {
        match self {
            Self::Wall(deadline) => deadline.saturating_duration_since(Instant::now()),
            Self::Cpu(shared) => {
                let (timer, cpu, _) = shared.get();
                timer.limit.saturating_sub(cpu.elapsed() + elsewhere)
            }
        }
    }
}

/// The CPU time since some moment, by a clock of the thread or of the process.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CpuClock {
    read: fn() -> Duration,
    start: Duration,
}

impl CpuClock {
    pub fn start(read: fn() -> Duration) -> Self {
        Self {
            read,
            start: read(),
        }
    }

    pub fn elapsed(self) -> Duration {
        (self.read)().saturating_sub(self.start)
    }
}

/// A limit on CPU time, which a busy machine does not shorten. What sleeps uses none, so time
/// asleep has a limit of the same length.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Timer {
    limit: Duration,
    started: Instant,
    /// The CPU clock is slow to read, so it is read only from this moment on.
    due: Instant,
    /// When this window began, and the CPU time by then.
    window: (Instant, Duration),
    asleep: Duration,
}

impl Timer {
    pub fn new(limit: Duration, now: Instant) -> Self {
        Self {
            limit,
            started: now,
            due: now + Self::pause(limit, Duration::ZERO),
            window: (now, Duration::ZERO),
            asleep: Duration::ZERO,
        }
    }

    pub fn started(&self) -> Instant {
        self.started
    }

    pub fn due(&self) -> Instant {
        self.due
    }

    /// Takes the CPU time used so far, and says whether the time is up.
    pub fn is_up(&mut self, now: Instant, cpu: Duration) -> bool {
        let (opened, cpu_then) = self.window;
        if now - opened >= WINDOW {
            // A window that outlasts its length was suspended, and must not count for more.
            if cpu.saturating_sub(cpu_then) < ASLEEP_BELOW {
                self.asleep += WINDOW;
            }
            self.window = (now, cpu);
        }
        let is_up = cpu >= self.limit || self.asleep > self.limit.max(WINDOW);
        if !is_up {
            self.due = (now + Self::pause(self.limit, cpu)).min(self.window.0 + WINDOW);
        }
        is_up
    }

    /// Forgets the time asleep, for work that someone has stopped on purpose.
    pub fn wake(&mut self) {
        self.asleep = Duration::ZERO;
    }

    /// Several cores use the time up sooner than the wall clock shows.
    fn pause(limit: Duration, cpu: Duration) -> Duration {
        (limit.saturating_sub(cpu) / 4).max(limit / 200).min(WINDOW)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The wall time and the CPU time, in seconds, at which a limit of 2 s ends work whose CPU
    /// time is `cpu` of the wall time, and which is suspended for `gap` after the first look.
    fn end(cpu: impl Fn(f64) -> f64, gap: f64) -> (f64, f64) {
        let start = Instant::now();
        let (mut timer, mut gap) = (Timer::new(Duration::from_secs(2), start), Some(gap));
        let mut suspended = Duration::ZERO;
        loop {
            let wall = (timer.due() - start - suspended).as_secs_f64();
            let late = Duration::from_secs_f64(gap.take().unwrap_or(0.0));
            suspended += late;
            if timer.is_up(timer.due() + late, Duration::from_secs_f64(cpu(wall))) {
                return (wall, cpu(wall));
            }
        }
    }

    #[test]
    fn work_gets_the_same_cpu_time_however_busy_the_machine() {
        for share in [4.0, 1.0, 0.5, 0.03] {
            for gap in [0.0, 3600.0] {
                let (_, cpu) = end(|wall| wall * share, gap);
                assert!((2.0..2.05).contains(&cpu), "{share}, {gap}: {cpu}");
            }
        }
    }

    #[test]
    fn what_sleeps_is_ended_by_the_wall_clock() {
        let (wall, _) = end(|wall| wall.min(0.1), 0.0);
        assert!((2.0..3.1).contains(&wall), "{wall}");
    }
}
