//! The two times of a trial.

use std::time::{Duration, Instant};

use cpu_time::{ProcessTime, ThreadTime};

#[cfg(unix)]
use super::proc;
use crate::budget::CpuClock;

/// How often a thread's CPU clock advances, where that is too seldom to ignore.
const TICK: Duration = Duration::from_micros(if cfg!(windows) { 15_625 } else { 0 });
/// A trial must last this many ticks for one of them to be a small error.
const ENOUGH_TICKS: u32 = 32;

pub(super) struct Clocks {
    pub cpu: CpuClock,
    pub started: Instant,
}

impl Clocks {
    /// A trial that `has_process` to itself is charged for all of it, and for all that it starts.
    pub fn start(has_process: bool) -> Self {
        Self {
            cpu: CpuClock::start(if has_process { of_process } else { of_thread }),
            started: Instant::now(),
        }
    }

    /// The wall time and the CPU time so far, in seconds.
    pub fn stop(&self) -> (f64, f64) {
        let wall = self.started.elapsed();
        let cpu = best_cpu_time(self.cpu.elapsed(), wall, TICK);
        (wall.as_secs_f64(), cpu.as_secs_f64())
    }
}

fn of_thread() -> Duration {
    ThreadTime::now().as_duration()
}

/// The CPU time of this process and of its children, as far as the system shows it.
pub(super) fn of_process() -> Duration {
    ProcessTime::now().as_duration() + of_children()
}

#[cfg(unix)]
fn of_children() -> Duration {
    use nix::sys::resource::{UsageWho, getrusage};
    use nix::sys::time::TimeValLike;
    use rustix::process::{WaitId, WaitIdOptions, waitid};

    let ended = getrusage(UsageWho::RUSAGE_CHILDREN).map_or(0, |used| {
        (used.user_time() + used.system_time()).num_microseconds()
    });
    // This takes nothing from whoever waits for a child, and is far quicker than `/proc`.
    let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    let children = waitid(WaitId::All, peek).map(|_| proc::children(std::process::id()));
    let running = proc::with_descendants(children.unwrap_or_default());
    Duration::from_micros(ended as u64) + running.values().map(|child| child.cpu).sum::<Duration>()
}

#[cfg(not(unix))]
fn of_children() -> Duration {
    Duration::ZERO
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
