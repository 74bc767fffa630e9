//! Running a program to its end or to the time limit, and keeping what it prints.

use std::io::{self, Read};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use wait4::{ResUse, Wait4};

use super::group::Group;
use crate::budget::Meter;

/// A program that prints more than this is stopped.
pub(super) const MAX_OUTPUT_BYTES: usize = 64 << 20;
/// Enough of standard error for a traceback.
const KEPT_ERROR_BYTES: usize = 2000;
/// How soon a cancelled run is noticed.
const POLL: Duration = Duration::from_millis(20);
/// How long to wait for a process that has left the group and keeps a pipe open.
const GRACE: Duration = Duration::from_secs(1);

pub(super) enum Ending {
    Exited(ExitStatus),
    OutOfTime,
    Flooded,
}

pub(super) struct Transcript {
    pub ending: Ending,
    pub output: Vec<u8>,
    /// How much of the output had come by each of these times.
    arrivals: Vec<(usize, Duration)>,
    /// The end of its standard error.
    pub errors: Vec<u8>,
    pub wall: Duration,
    /// Its own, and that of the processes that it started.
    pub cpu: Duration,
}

enum Event {
    Output(Vec<u8>),
    Errors(Vec<u8>),
    Exit(io::Result<ResUse>),
}

impl Transcript {
    /// When this byte of the output came.
    pub fn time_of(&self, byte: usize) -> Duration {
        let arrival = self.arrivals.partition_point(|&(length, _)| length <= byte);
        self.arrivals
            .get(arrival)
            .map_or(self.wall, |&(_, time)| time.min(self.wall))
    }
}

pub(super) fn run(command: &mut Command, meter: &Meter) -> io::Result<Transcript> {
    let (group, mut child) = Group::start(command.stdout(Stdio::piped()).stderr(Stdio::piped()))?;
    let (started, id) = (Instant::now(), child.id());
    let (sender, events) = sync_channel(16);
    forward(child.stdout.take(), sender.clone(), Event::Output)?;
    forward(child.stderr.take(), sender.clone(), Event::Errors)?;
    thread::Builder::new().spawn(move || sender.send(Event::Exit(child.wait4())))?;

    let (mut output, mut arrivals, mut errors) = (Vec::new(), Vec::new(), Vec::new());
    let (mut usage, mut printed) = (None, 0);
    // Takes one event. It gives how the program ended, if that event shows it.
    let mut take = |event| {
        let length = match event {
            Event::Exit(used) => {
                let status = used
                    .as_ref()
                    .map_or(ExitStatus::default(), |used| used.status);
                usage = Some(used);
                return Some(Ending::Exited(status));
            }
            Event::Output(bytes) => {
                output.extend(&bytes);
                arrivals.push((output.len(), started.elapsed()));
                bytes.len()
            }
            Event::Errors(bytes) => {
                errors.extend(&bytes);
                errors.drain(..errors.len().saturating_sub(KEPT_ERROR_BYTES));
                bytes.len()
            }
        };
        printed += length;
        (printed > MAX_OUTPUT_BYTES).then_some(Ending::Flooded)
    };
    let ending = loop {
        if meter.check_clock().is_err() {
            break Ending::OutOfTime;
        }
        let wait = meter.time_left().map_or(POLL, |left| left.min(POLL));
        if let Some(ending) = events.recv_timeout(wait).ok().and_then(&mut take) {
            break ending;
        }
    };
    let wall = started.elapsed();
    let of_others = group.end(id, matches!(ending, Ending::Exited(_)));
    let deadline = Instant::now() + GRACE;
    while let Some(left) = deadline.checked_duration_since(Instant::now())
        && let Ok(event) = events.recv_timeout(left)
    {
        take(event);
    }
    let own = usage
        .transpose()?
        .map_or(wall, |used| used.rusage.utime + used.rusage.stime);
    Ok(Transcript {
        ending,
        output,
        arrivals,
        errors,
        wall,
        cpu: own + of_others,
    })
}

/// Sends what comes from a pipe as events, until it closes or nobody listens.
fn forward(
    pipe: Option<impl Read + Send + 'static>,
    sender: SyncSender<Event>,
    event: fn(Vec<u8>) -> Event,
) -> io::Result<()> {
    let mut pipe = pipe.ok_or(io::ErrorKind::BrokenPipe)?;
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
