//! A deadline for work that is slow to notice its own.

use std::fs;
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

use crate::budget::{Exhausted, Meter};

/// Each holds a model's memory and competes for a core until it stops.
const MAX_STRAGGLERS: usize = 8;

/// The threads that were left to stop by themselves.
static STRAGGLERS: Mutex<Vec<JoinHandle<()>>> = Mutex::new(Vec::new());

/// Runs `work`, but returns when the meter's time is up even if `work` has not. It must then stop
/// by itself before long, and can ask how much CPU time it has left. The meter is told of the CPU
/// time that this thread's clock misses.
pub(super) fn enforce<T: Send + 'static>(
    meter: &mut Meter,
    work: impl FnOnce(&dyn Fn() -> Option<Duration>) -> T + Send + 'static,
) -> Result<T, Exhausted> {
    let Some(allowed) = meter.time_left() else {
        return Ok(work(&|| None));
    };
    let ((sender, receiver), (tell_folder, folder)) = (mpsc::channel(), mpsc::channel());
    let (started, before) = (Instant::now(), meter.cpu_elsewhere);
    let worker = thread::spawn(move || {
        let _ = tell_folder.send(fs::canonicalize("/proc/thread-self"));
        let cpu = ThreadTime::now();
        let result = work(&|| Some(allowed.saturating_sub(cpu.elapsed())));
        // Nobody listens after the deadline.
        let _ = sender.send((result, cpu.elapsed()));
    });
    let folder = folder.recv().ok().and_then(Result::ok);
    while let Some(left) = meter.time_left().filter(|left| !left.is_zero()) {
        match receiver.recv_timeout(left) {
            Ok((result, cpu)) => {
                meter.cpu_elsewhere = before + cpu;
                return Ok(result);
            }
            Err(RecvTimeoutError::Timeout) => {
                // Only Linux shows the time of a thread that still runs.
                let cpu = folder.as_deref().and_then(cpu_time_of);
                meter.cpu_elsewhere = before + cpu.unwrap_or(started.elapsed());
            }
            Err(RecvTimeoutError::Disconnected) => {
                std::panic::resume_unwind(worker.join().expect_err("only a panic sends nothing"))
            }
        }
    }
    abandon(worker);
    Err(Exhausted::Seconds)
}

/// The CPU time of the thread that has this folder in `/proc`.
fn cpu_time_of(folder: &Path) -> Option<Duration> {
    let line = fs::read_to_string(folder.join("schedstat")).ok()?;
    Some(Duration::from_nanos(line.split(' ').next()?.parse().ok()?))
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
    use super::*;
    use crate::budget::{Budget, CpuClock};

    #[test]
    fn work_that_ignores_the_deadline_is_left_behind_and_charged_for() {
        let (release, blocked) = mpsc::channel::<()>();
        let mut meter = Meter::new(Budget::UNLIMITED.with_seconds(0.05));
        let result = enforce(&mut meter, move |_| blocked.recv());
        assert_eq!(result, Err(Exhausted::Seconds));
        assert!(meter.cpu_elsewhere > Duration::ZERO);
        drop(release);

        let mut meter = Meter::new(Budget::UNLIMITED.with_seconds(1e3));
        assert_eq!(enforce(&mut meter, |_| 7), Ok(7));
    }

    #[test]
    fn waiting_for_a_core_does_not_use_up_a_trials_time() {
        if cpu_time_of(Path::new("/proc/thread-self")).is_none() {
            return;
        }
        let limit = Duration::from_millis(50);
        let clock = CpuClock::start(|| Duration::ZERO);
        let meter = Meter::unlimited().timed(limit, false, clock, Instant::now());
        let waiting = move |_: &dyn Fn() -> _| thread::sleep(3 * limit);
        assert_eq!(enforce(&mut meter.clone(), waiting), Ok(()));

        let (mut meter, (release, released)) = (meter, mpsc::channel::<()>());
        let working = enforce(&mut meter, move |_| while released.try_recv().is_err() {});
        release.send(()).unwrap();
        assert!(working == Err(Exhausted::Seconds) && meter.cpu_elsewhere >= limit);
    }
}
