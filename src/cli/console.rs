//! What every command shows the shell: text, a spinner and an exit status.

use std::io::{self, Write};

use anyhow::Context;

/// How a command ended, as the shell sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
    Done = 0,
    /// Some puzzle ran out of budget, or some stored row is wrong.
    Unsolved = 1,
    /// Bad input or usage, or a failed write.
    Failed = 2,
    /// What a shell expects of a program that Ctrl-C has ended.
    Interrupted = 130,
}

/// A spinner with this message, if there is a terminal to show it. Dropping it clears it.
pub(crate) fn spinner(message: &'static str) -> indicatif::ProgressBar {
    let spinner = indicatif::ProgressBar::new_spinner().with_message(message);
    if !spinner.is_hidden() {
        spinner.enable_steady_tick(std::time::Duration::from_millis(100));
    }
    spinner.with_finish(indicatif::ProgressFinish::AndClear)
}

/// Does slow work under a spinner.
pub(crate) fn while_showing<T>(message: &'static str, work: impl FnOnce() -> T) -> T {
    let _spinner = spinner(message);
    work()
}

/// Writes to standard output. Unlike `print!`, it does not panic when that is closed or full.
pub(crate) fn print(text: impl AsRef<[u8]>) -> anyhow::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout
        .write_all(text.as_ref())
        .and_then(|()| stdout.flush())
        .context("cannot write to standard output")
}

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic when that is closed.
pub(crate) fn note(message: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

pub(crate) fn warn(warnings: &[String]) {
    for warning in warnings {
        note(format_args!("warning: {warning}"));
    }
}
