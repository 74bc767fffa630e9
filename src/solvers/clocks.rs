//! The two times of a trial.

use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

/// How often a thread's CPU clock advances, where that is too seldom to ignore.
const TICK: Duration = Duration::from_micros(if cfg!(windows) { 15_625 } else { 0 });
/// A trial must last this many ticks for one of them to be a small error.
const ENOUGH_TICKS: u32 = 32;

pub(super) struct Clocks {
    cpu_started: ThreadTime,
    pub started: Instant,
    stopped: Option<(f64, f64)>,
}

impl Clocks {
    pub fn start() -> Self {
        Self {
            cpu_started: ThreadTime::now(),
            started: Instant::now(),
            stopped: None,
        }
    }

    /// The wall time and this thread's CPU time, in seconds, when they were first stopped.
    pub fn stop(&mut self) -> (f64, f64) {
        *self.stopped.get_or_insert_with(|| {
            let wall = self.started.elapsed();
            let cpu = best_cpu_time(self.cpu_started.elapsed(), wall, TICK);
            (wall.as_secs_f64(), cpu.as_secs_f64())
        })
    }
}

/// A short trial seldom loses its core, so its wall time is nearer the truth than a coarse clock.
fn best_cpu_time(cpu: Duration, wall: Duration, tick: Duration) -> Duration {
    if wall < tick * ENOUGH_TICKS {
        wall
    } else {
        cpu
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_coarse_clock_is_trusted_only_for_long_trials() {
        let micros = Duration::from_micros;
        let best =
            |cpu, wall, tick| best_cpu_time(micros(cpu), micros(wall), micros(tick)).as_micros();
        assert_eq!(best(0, 300, 15_625), 300);
        assert_eq!(best(15_625, 300, 15_625), 300);
        assert_eq!(best(1_000_000, 2_000_000, 15_625), 1_000_000);
        assert_eq!(best(200, 300, 0), 200);
    }
}
