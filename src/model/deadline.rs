//! A deadline for work that is slow to notice its own.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Instant;

use cpu_time::ThreadTime;

use crate::budget::{Exhausted, Meter};

/// Each holds a model's memory and competes for a core until it stops.
const MAX_STRAGGLERS: usize = 8;

/// The threads that were left to stop by themselves.
static STRAGGLERS: Mutex<Vec<JoinHandle<()>>> = Mutex::new(Vec::new());

/// Runs `work`, but returns when the meter's time is up even if `work` has not. It must then stop
/// by itself before long. The meter is told of the CPU time that this thread's clock misses.
pub(super) fn enforce<T: Send + 'static>(
    meter: &mut Meter,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Exhausted> {
    let Some(time_left) = meter.time_left() else {
        return Ok(work());
    };
    let (sender, receiver) = mpsc::channel();
    let started = Instant::now();
    let worker = thread::spawn(move || {
        let cpu = ThreadTime::now();
        // Nobody listens after the deadline.
        let _ = sender.send((work(), cpu.elapsed()));
    });
    match receiver.recv_timeout(time_left) {
        Ok((result, cpu)) => {
            meter.cpu_elsewhere += cpu;
            Ok(result)
        }
        Err(RecvTimeoutError::Timeout) => {
            abandon(worker);
            // Another thread's clock cannot be read, but the work never waits.
            meter.cpu_elsewhere += started.elapsed();
            Err(Exhausted::Seconds)
        }
        Err(RecvTimeoutError::Disconnected) => {
            std::panic::resume_unwind(worker.join().expect_err("only a panic sends nothing"))
        }
    }
}

/// Leaves `worker` running, or waits for it if too many already are.
fn abandon(worker: JoinHandle<()>) {
    let mut stragglers = STRAGGLERS.lock().unwrap_or_else(PoisonError::into_inner);
    stragglers.retain(|straggler| !straggler.is_finished());
    if stragglers.len() < MAX_STRAGGLERS {
        stragglers.push(worker);
    } else {
        drop(stragglers);
        let _ = worker.join();
    }
}

/// Waits for the threads that were left running, so that they take no time from what comes next.
pub(crate) fn wait_for_stragglers() {
    let stragglers =
        std::mem::take(&mut *STRAGGLERS.lock().unwrap_or_else(PoisonError::into_inner));
    for straggler in stragglers {
        let _ = straggler.join();
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::budget::Budget;

    #[test]
    fn work_that_ignores_the_deadline_is_left_behind_and_charged_for() {
        let (release, blocked) = mpsc::channel::<()>();
        let mut meter = Meter::new(Budget::UNLIMITED.with_seconds(0.05));
        let result = enforce(&mut meter, move || blocked.recv());
        assert_eq!(result, Err(Exhausted::Seconds));
        assert!(meter.cpu_elsewhere > Duration::ZERO);
        drop(release);

        let mut meter = Meter::new(Budget::UNLIMITED.with_seconds(1e3));
        assert_eq!(enforce(&mut meter, || 7), Ok(7));
    }
}
