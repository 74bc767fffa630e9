//! Answers every record of the input over several threads, in order and in constant memory.
//!
//! Threads take turns to read a batch, answer it, and print whatever is then next in order.
//! A batch is about a millisecond of work: a thousand easy puzzles, or a single slow one.

use std::collections::{BTreeMap, VecDeque};
use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use super::answer::{Answer, Printout};
use super::input::InputArgs;
use super::{Status, note};
use crate::formats::{Entry, Input, Reader, files_of};
use crate::puzzle::Puzzle;

const BATCH_TIME: Duration = Duration::from_millis(1);
const MAX_BATCH: usize = 1024;
/// How often a batch that has turned out slow is cut short, and the rest of it shared out.
const TICK: Duration = Duration::from_millis(20);
/// The bytes of answers that may wait behind a slow puzzle before reading stops.
const MAX_HELD: usize = 1 << 20;
/// How long the first answer on a terminal waits to learn whether there is a second.
const PATIENCE: Duration = Duration::from_millis(100);
const MAX_THREADS: usize = 1024;
/// As much as the main thread usually has.
const STACK: usize = 8 << 20;

type Answerer<'a> = dyn Fn(&Puzzle, &mut Answer) + Sync + 'a;
type Guard<'s, 'a> = MutexGuard<'s, State<'a>>;

/// Prints what `answer` says of each record, and `invalid` for each bad one. Without `threads`
/// it uses every core.
pub(super) fn answer_all(
    input: &InputArgs,
    threads: Option<NonZeroUsize>,
    answer: &Answerer,
) -> anyhow::Result<Status> {
    let (files, options) = (files_of(&input.inputs())?, input.options());
    let (mut reader, mut state) = (Reader::new(&files, &options, false), State::default());
    state.add(reader.read(2));
    // Starting threads would take longer than many puzzles do.
    let is_single = state.read == 1 && reader.has_ended();
    state.reader = Some(reader);
    let threads = is_single.then_some(NonZeroUsize::MIN).or(threads);
    let threads = threads.or_else(|| thread::available_parallelism().ok());
    let stream = &Stream {
        files: &files,
        answer,
        threads: threads.map_or(1, usize::from).min(MAX_THREADS),
        state: Mutex::new(state),
        changed: Condvar::new(),
        ticks: AtomicU32::new(0),
    };
    thread::scope(|scope| {
        let is_alone = io::stdout().is_terminal() && stream.has_one_record(scope);
        let (_running, stopped) = mpsc::channel::<()>();
        let tick = move || {
            while stopped.recv_timeout(TICK) == Err(mpsc::RecvTimeoutError::Timeout) {
                stream.ticks.fetch_add(1, Ordering::Relaxed);
            }
        };
        // Should the system refuse a thread, the others do the work.
        let _ = (!is_single).then(|| thread::Builder::new().spawn_scoped(scope, tick));
        for _ in 1..stream.threads {
            let worker = thread::Builder::new().stack_size(STACK);
            let _ = worker.spawn_scoped(scope, move || stream.work(is_alone));
        }
        stream.work(is_alone);
    });
    let state = stream.lock();
    for (level, message) in state.reader.iter().flat_map(Reader::notes) {
        note(format_args!("{level}: {message}"));
    }
    Ok(state.status.unwrap_or(Status::Done))
}

struct Stream<'a> {
    files: &'a [Input],
    answer: &'a Answerer<'a>,
    threads: usize,
    state: Mutex<State<'a>>,
    changed: Condvar,
    /// A clock cheap enough to read after every puzzle.
    ticks: AtomicU32,
}

/// Entries are numbered from 0, and a run of them goes by the number of its first.
#[derive(Default)]
struct State<'a> {
    /// Absent while a thread is reading.
    reader: Option<Reader<'a>>,
    read: usize,
    /// Read, but no thread's to answer.
    waiting: BTreeMap<usize, VecDeque<Entry>>,
    /// Answered out of turn, each with the number of the entry after it.
    finished: BTreeMap<usize, (usize, Printout)>,
    held: usize,
    printed: usize,
    /// The worst so far.
    status: Option<Status>,
}

impl<'a> Stream<'a> {
    fn lock(&self) -> Guard<'_, 'a> {
        self.state.lock().expect("a panic ends the process")
    }

    /// Reads ahead on another thread, since a slow pipe may not say for a long time.
    fn has_one_record<'scope>(&'scope self, scope: &'scope thread::Scope<'scope, '_>) -> bool {
        if self.lock().read != 1 {
            return false;
        }
        let _ = thread::Builder::new().spawn_scoped(scope, || drop(self.read(self.lock(), 1)));
        let is_unsure = |state: &mut State| state.read == 1 && !state.has_ended();
        let waited = (self.changed).wait_timeout_while(self.lock(), PATIENCE, is_unsure);
        waited.is_ok_and(|(state, _)| state.read == 1 && state.has_ended())
    }

    fn work(&self, is_alone_on_terminal: bool) {
        let (_guard, mut size) = (ExitOnPanic, 1);
        while let Some((first, mut batch)) = self.take(size) {
            let (began, tick) = (Instant::now(), self.ticks.load(Ordering::Relaxed));
            let (mut printout, mut answered) = (Printout::default(), 0);
            for entry in &batch {
                match entry {
                    Ok(record) => {
                        let mut answer = Answer {
                            printout: &mut printout,
                            file: &self.files[record.file],
                            record,
                            is_alone_on_terminal,
                        };
                        (self.answer)(&record.puzzle, &mut answer);
                    }
                    Err(error) => printout.refuse(error),
                }
                answered += 1;
                if self.ticks.load(Ordering::Relaxed) != tick {
                    break;
                }
            }
            let fitting = answered as f64 * BATCH_TIME.div_duration_f64(began.elapsed());
            size = (fitting as usize).clamp(1, MAX_BATCH.min(4 * size));
            let mut state = self.lock();
            state.put_back(first + answered, batch.split_off(answered));
            state.hand_in(first, first + answered, printout);
            drop(state);
            self.changed.notify_all();
        }
    }

    /// At most `size` entries and the number of the first, or `None` when all is printed.
    fn take(&self, size: usize) -> Option<(usize, VecDeque<Entry>)> {
        let (mut state, mut sharers) = (self.lock(), self.threads);
        loop {
            if let Some((first, mut entries)) = state.waiting.pop_first() {
                // What another thread has left may be slower than what this one saw, so all get a share.
                let share = size.min(entries.len().div_ceil(sharers));
                if share == entries.len() {
                    return Some((first, entries));
                }
                let batch = entries.drain(..share).collect();
                state.put_back(first + share, entries);
                return Some((first, batch));
            } else if state.reader.is_some() && !state.has_ended() && state.held < MAX_HELD {
                (state, sharers) = (self.read(state, size), 1);
            } else if state.has_ended() && state.printed == state.read {
                return None;
            } else {
                (state, sharers) = (self.changed.wait(state).ok()?, self.threads);
            }
        }
    }

    /// Reads without the lock, so that others can print while this thread waits for input.
    fn read<'s>(&'s self, mut state: Guard<'s, 'a>, size: usize) -> Guard<'s, 'a> {
        if let Some(mut reader) = state.reader.take() {
            drop(state);
            let entries = reader.read(size);
            state = self.lock();
            state.add(entries);
            state.reader = Some(reader);
            self.changed.notify_all();
        }
        state
    }
}

impl State<'_> {
    fn has_ended(&self) -> bool {
        self.reader.as_ref().is_some_and(Reader::has_ended)
    }

    fn add(&mut self, entries: Vec<Entry>) {
        self.read += entries.len();
        self.put_back(self.read - entries.len(), entries.into());
    }

    fn put_back(&mut self, first: usize, entries: VecDeque<Entry>) {
        if !entries.is_empty() {
            self.waiting.insert(first, entries);
        }
    }

    fn hand_in(&mut self, first: usize, end: usize, printout: Printout) {
        self.held += printout.weight();
        self.finished.insert(first, (end, printout));
        while let Some((end, printout)) = self.finished.remove(&self.printed) {
            self.held -= printout.weight();
            self.status = self.status.max(printout.status);
            self.printed = end;
            match printout.print() {
                Ok(()) => {}
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => exit(Status::Done),
                Err(error) => {
                    note(format_args!("error: cannot write the answers: {error}"));
                    exit(Status::Failed);
                }
            }
        }
    }
}

/// Ends the process without waiting for threads, which may be deep in a search or in a read.
fn exit(status: Status) -> ! {
    std::process::exit(status as i32)
}

/// The other threads would wait for ever on the batch of one that panicked.
struct ExitOnPanic;

impl Drop for ExitOnPanic {
    fn drop(&mut self) {
        if thread::panicking() {
            exit(Status::Failed);
        }
    }
}
