//! Supervising a program or a worker: its lines of output, its time and its end.

use std::io::{self, Read};
use std::ops::Range;
use std::process::{ChildStdin, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use wait4::{ResUse, Wait4};

use super::group::ProcessGroup;
use crate::budget::{Cancel, Timer};

/// A process that is stopped from outside this often in one trial is taken to cause that itself,
/// as by using up the memory.
pub(super) const MAX_ATTEMPTS: usize = 4;
/// Enough of standard error for a traceback.
const KEPT_ERROR_BYTES: usize = 2000;
/// How soon a cancelled run is noticed.
const POLL: Duration = Duration::from_millis(20);
/// How long a killed process may take to be gone, and its last words to arrive.
const GRACE: Duration = Duration::from_secs(1);

/// Why a process has no more lines.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ending {
    Exited(ExitStatus),
    /// Its time was up, or the run was cancelled.
    OutOfTime,
    /// It printed more than it may.
    Flooded,
}

impl Ending {
    /// Whether a user or a scheduler ended it. A shell reports that of its child as 128 more.
    pub fn is_accident(self) -> bool {
        const HANGUP_INTERRUPT_QUIT_KILL_TERMINATE: [i32; 5] = [1, 2, 3, 9, 15];
        let Self::Exited(status) = self else {
            return false;
        };
        #[cfg(unix)]
        let signal = std::os::unix::process::ExitStatusExt::signal(&status);
        #[cfg(not(unix))]
        let signal = None;
        let signal = signal.or(status.code().map(|code| code.wrapping_sub(128)));
        signal.is_some_and(|signal| HANGUP_INTERRUPT_QUIT_KILL_TERMINATE.contains(&signal))
    }
}

enum Event {
    Output(Vec<u8>),
    Errors(Vec<u8>),
    Exit(io::Result<ResUse>),
}

/// A running process. Dropping it kills it, with all that it started.
pub(super) struct Process {
    group: ProcessGroup,
    id: u32,
    pub input: Option<ChildStdin>,
    events: Receiver<Event>,
    /// What it has printed, how much of that has been handed out, and how much has been searched.
    output: Vec<u8>,
    read: Range<usize>,
    /// The end of its standard error, if that is piped.
    errors: Vec<u8>,
    /// How much more it may print.
    allowance: Option<usize>,
    exit: Option<ResUse>,
    ending: Option<Ending>,
    /// The CPU time of it and of all that it started, as last seen.
    pub cpu: Duration,
    /// The CPU time that does not count against the timer.
    pub uncharged: Duration,
    pub timer: Option<Timer>,
    /// When it last printed, or when it ended.
    pub last_heard: Instant,
}

impl Process {
    pub fn start(command: &mut Command, max_bytes: usize) -> io::Result<Self> {
        let (group, mut child) = ProcessGroup::start(command.stdout(Stdio::piped()))?;
        let (id, input, started) = (child.id(), child.stdin.take(), Instant::now());
        let (sender, events) = sync_channel(16);
        if let Some(output) = child.stdout.take() {
            forward(output, sender.clone(), Event::Output)?;
        }
        if let Some(errors) = child.stderr.take() {
            forward(errors, sender.clone(), Event::Errors)?;
        }
        thread::Builder::new().spawn(move || drop(sender.send(Event::Exit(child.wait4()))))?;
        Ok(Self {
            group,
            id,
            input,
            events,
            output: Vec::new(),
            read: 0..0,
            errors: Vec::new(),
            allowance: Some(max_bytes),
            exit: None,
            ending: None,
            cpu: Duration::ZERO,
            uncharged: Duration::ZERO,
            timer: None,
            last_heard: started,
        })
    }

    /// Waits for its next line. What it printed before it ended is still handed out.
    pub fn next_line(&mut self, cancel: Option<&Cancel>) -> Result<&[u8], Ending> {
        let end = loop {
            if let Some(length) = memchr::memchr(b'\n', &self.output[self.read.end..]) {
                break self.read.end + length + 1;
            }
            self.output.drain(..self.read.start);
            self.read = 0..self.output.len();
            match self.ending {
                Some(ending) if self.output.is_empty() => return Err(ending),
                Some(_) => break self.output.len(),
                None => self.wait(cancel),
            }
        };
        let line = std::mem::replace(&mut self.read, end..end).start..end;
        Ok(&self.output[line])
    }

    /// Takes the next event, or looks at the clocks.
    fn wait(&mut self, cancel: Option<&Cancel>) {
        if cancel.is_some_and(Cancel::is_requested) || self.is_out_of_time() {
            return self.end(Ending::OutOfTime);
        }
        let until_due = |timer: Timer| timer.due().saturating_duration_since(Instant::now());
        let pause = self.timer.map_or(POLL, until_due).min(POLL);
        if let Ok(event) = self.events.recv_timeout(pause) {
            self.last_heard = Instant::now();
            if let Some(ending) = self.take(event) {
                self.end(ending);
            }
        }
    }

    fn is_out_of_time(&mut self) -> bool {
        let now = Instant::now();
        let Some(timer) = self.timer.as_mut().filter(|timer| now >= timer.due()) else {
            return false;
        };
        let members = self.group.members();
        if members.values().any(|member| member.is_stopped) {
            timer.wake();
        }
        self.cpu = match cfg!(target_os = "linux") {
            true => self
                .cpu
                .max(members.values().map(|member| member.cpu).sum()),
            // Only Linux shows the time of a process that still runs.
            false => self.uncharged + (now - timer.started()),
        };
        timer.is_up(now, self.cpu.saturating_sub(self.uncharged))
    }

    /// Gives how the process ends, if this event shows that.
    fn take(&mut self, event: Event) -> Option<Ending> {
        let (kept, bytes) = match event {
            Event::Exit(used) => {
                self.exit = used.ok();
                let status = self.exit.as_ref().map(|used| used.status);
                return Some(Ending::Exited(status.unwrap_or_default()));
            }
            Event::Output(bytes) => (&mut self.output, bytes),
            Event::Errors(bytes) => (&mut self.errors, bytes),
        };
        kept.extend(&bytes);
        let surplus = self.errors.len().saturating_sub(KEPT_ERROR_BYTES);
        self.errors.drain(..surplus);
        self.allowance = self
            .allowance
            .and_then(|left| left.checked_sub(bytes.len()));
        self.allowance.is_none().then_some(Ending::Flooded)
    }

    /// Kills whatever still runs, unless it has been ended already.
    pub fn end(&mut self, ending: Ending) {
        if self.ending.is_some() {
            return;
        }
        (self.ending, self.last_heard) = (Some(ending), Instant::now());
        let has_exited = matches!(ending, Ending::Exited(_));
        let mut others = self.group.end((!has_exited).then_some(self.id));
        others.remove(&self.id);
        let deadline = Instant::now() + GRACE;
        while let Some(left) = deadline.checked_duration_since(Instant::now())
            && let Ok(event) = self.events.recv_timeout(left)
        {
            self.take(event);
        }
        // The system adds a child's time to its parent's only when the parent waits for it.
        let own = (self.exit.as_ref()).map(|used| used.rusage.utime + used.rusage.stime);
        let total = others
            .values()
            .map(|other| other.cpu)
            .chain(own)
            .sum::<Duration>();
        // Elsewhere the time that was last seen is only a guess.
        if total > self.cpu || !cfg!(target_os = "linux") {
            self.cpu = total;
        }
    }

    /// The end of its standard error, without the escape codes that would reach a terminal.
    pub fn errors(&self) -> String {
        let is_code = |c: char| c.is_control() && c != '\n';
        let errors = String::from_utf8_lossy(&self.errors).replace(is_code, " ");
        errors.trim().to_owned()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end(Ending::OutOfTime);
    }
}

/// Sends what comes from a pipe as events, until it closes or nobody listens.
fn forward(
    mut pipe: impl Read + Send + 'static,
    sender: SyncSender<Event>,
    event: fn(Vec<u8>) -> Event,
) -> io::Result<()> {
    let read = move || {
        let mut buffer = vec![0; 1 << 16];
        loop {
            match pipe.read(&mut buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Ok(length @ 1..) if sender.send(event(buffer[..length].to_vec())).is_ok() => {}
                _ => return,
            }
        }
    };
    thread::Builder::new().spawn(read).map(drop)
}
