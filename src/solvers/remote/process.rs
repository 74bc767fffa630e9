//! One worker process.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::thread;
use std::time::{Duration, Instant};

use wait4::{ResUse, Wait4};

use super::messages::{Reply, Request, SentOutcome, send};
use crate::budget::Cancel;
use crate::solvers::program::Group;

/// How soon a cancelled run is noticed.
const POLL: Duration = Duration::from_millis(20);
/// How long a killed process may take to be gone, and its last words to arrive.
const GRACE: Duration = Duration::from_secs(1);
/// Enough of what a worker printed for a traceback.
const KEPT_LINES: usize = 40;

enum Event {
    Reply(Reply),
    Printed(String),
    Exit(io::Result<ResUse>),
}

/// A worker that is ready for a trial. Dropping it kills it, with all that it started.
pub(super) struct Process {
    group: Option<Group>,
    id: u32,
    input: ChildStdin,
    events: Receiver<Event>,
    exit: Option<ResUse>,
    printed: Vec<String>,
    /// Its CPU time at its last reply.
    cpu: Duration,
    is_fit: bool,
}

/// A worker that gave no reply.
pub(super) struct Lost {
    /// How it ended, unless it was killed for being late.
    pub ending: Option<String>,
    /// Its CPU time since its last reply.
    pub cpu: Duration,
}

impl Process {
    /// The error says why it did not become ready.
    pub fn start(mut command: Command, greeting: &[u8], cancel: &Cancel) -> Result<Self, String> {
        let mut process = Self::spawn(&mut command).map_err(|error| error.to_string())?;
        // A failed write means that it has ended, which the wait explains.
        let _ = process.input.write_all(greeting);
        match process.wait(None, cancel) {
            Ok(_) => Ok(process),
            Err(lost) => Err(format!(
                "{}\n{}",
                lost.ending.unwrap_or_default(),
                process.printed.join("\n")
            )),
        }
    }

    fn spawn(command: &mut Command) -> io::Result<Self> {
        let (group, mut child) =
            Group::start(command.stdin(Stdio::piped()).stdout(Stdio::piped()))?;
        let (input, output) = child
            .stdin
            .take()
            .zip(child.stdout.take())
            .ok_or(io::ErrorKind::BrokenPipe)?;
        let (id, (sender, events)) = (child.id(), channel());
        let exits = sender.clone();
        thread::Builder::new().spawn(move || drop(exits.send(Event::Exit(child.wait4()))))?;
        thread::Builder::new().spawn(move || {
            for line in BufReader::new(output)
                .split(b'\n')
                .map_while(Result::ok)
                .filter(|line| !line.is_empty())
            {
                let printed = |_| Event::Printed(String::from_utf8_lossy(&line).into_owned());
                let _ =
                    sender.send(serde_json::from_slice(&line).map_or_else(printed, Event::Reply));
            }
        })?;
        let (printed, cpu) = (Vec::new(), Duration::ZERO);
        Ok(Self {
            group: Some(group),
            id,
            input,
            events,
            exit: None,
            printed,
            cpu,
            is_fit: true,
        })
    }

    /// Whether it can take a trial. It may have been killed while it was idle.
    pub fn is_fit(&mut self) -> bool {
        while let Ok(event) = self.events.try_recv() {
            self.take(event);
        }
        self.is_fit
    }

    /// Has it run a trial, and kills it if that is not done by the deadline.
    pub fn run(
        &mut self,
        request: &Request,
        deadline: Option<Instant>,
        cancel: &Cancel,
    ) -> Result<Option<SentOutcome>, Lost> {
        let _ = send(&mut self.input, request);
        self.wait(deadline, cancel).map(|reply| reply.outcome)
    }

    fn wait(&mut self, deadline: Option<Instant>, cancel: &Cancel) -> Result<Reply, Lost> {
        while self.is_fit
            && !cancel.is_requested()
            && deadline.is_none_or(|deadline| Instant::now() < deadline)
        {
            if let Some(reply) = self
                .events
                .recv_timeout(POLL)
                .ok()
                .and_then(|event| self.take(event))
            {
                return Ok(reply);
            }
        }
        let ending = self
            .exit
            .as_ref()
            .map(|used| format!("its worker ended with {}", used.status));
        self.end();
        let cpu = self
            .exit
            .as_ref()
            .map(|used| used.rusage.utime + used.rusage.stime);
        Err(Lost {
            ending,
            cpu: cpu.unwrap_or_default().saturating_sub(self.cpu),
        })
    }

    fn take(&mut self, event: Event) -> Option<Reply> {
        match event {
            Event::Reply(reply) => {
                (self.cpu, self.is_fit) = (reply.cpu, self.is_fit && reply.is_fit);
                return Some(reply);
            }
            Event::Printed(line) => {
                self.printed.push(line);
                self.printed
                    .drain(..self.printed.len().saturating_sub(KEPT_LINES));
            }
            Event::Exit(used) => (self.exit, self.is_fit) = (used.ok(), false),
        }
        None
    }

    fn end(&mut self) {
        self.is_fit = false;
        if let Some(group) = self.group.take() {
            group.end(self.id, self.exit.is_some());
            while let Ok(event) = self.events.recv_timeout(GRACE) {
                self.take(event);
            }
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end();
    }
}
