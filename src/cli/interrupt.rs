//! Ctrl-C.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::{Status, note};
use crate::budget::Cancel;

/// How long work gets to remove its temporary files. Stored results are sound at every moment.
const GRACE: Duration = Duration::from_secs(1);

/// The work in progress, and what to say if it is interrupted.
static WORK: Mutex<Option<(Cancel, &str)>> = Mutex::new(None);

pub(super) fn handle() {
    // Without the handler Ctrl-C still ends the process, so a failure to set it does no harm.
    let _ = ctrlc::set_handler(|| {
        if let Some((cancel, farewell)) = replace_work(None) {
            note(format_args!("\nInterrupted. {farewell}"));
            cancel.request();
            std::thread::sleep(GRACE);
        }
        std::process::exit(Status::Interrupted as i32);
    });
}

/// Does work that Ctrl-C asks to stop through `cancel`.
pub(super) fn while_cancellable<T>(
    cancel: &Cancel,
    farewell: &'static str,
    work: impl FnOnce() -> T,
) -> T {
    replace_work(Some((cancel.clone(), farewell)));
    let done = work();
    replace_work(None);
    done
}

fn replace_work(work: Option<(Cancel, &'static str)>) -> Option<(Cancel, &'static str)> {
    std::mem::replace(
        &mut WORK.lock().unwrap_or_else(PoisonError::into_inner),
        work,
    )
}
