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
use crate::formats::{Entry, Reader, Record, Sources};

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

type Answerer<'a> = dyn Fn(&Record, &mut Answer) + Sync + 'a;

/// Prints what `answer` says of each record, and `invalid` for each bad one. Without `threads`
/// it uses every core.
pub(super) fn answer_all(
    input: &InputArgs,
    threads: Option<NonZeroUsize>,
    answer: &Answerer,
) -> anyhow::Result<Status> {
    let (sources, options) = (Sources::find(&input.inputs())?, input.options());
    let threads = threads.or_else(|| thread::available_parallelism().ok());
    let threads = threads.map_or(1, usize::from).min(MAX_THREADS);
    let stream = &Stream {
        sources: &sources,
        answer,
        threads,
        state: Mutex::new(State {
            reader: Some(Reader::new(&sources, &options)),
            ended: false,
            read: 0,
            waiting: BTreeMap::new(),
            finished: BTreeMap::new(),
            held: 0,
            printed: 0,
            status: Status::Done,
            notes: Vec::new(),
        }),
        changed: Condvar::new(),
        ticks: AtomicU32::new(0),
    };
    thread::scope(|scope| {
        let is_alone = io::stdout().is_terminal() && stream.has_one_record(scope);
        let (running, stopped) = mpsc::channel::<()>();
        // Should the system refuse a thread, the others do the work.
        let _ = thread::Builder::new().spawn_scoped(scope, move || {
            while stopped.recv_timeout(TICK) == Err(mpsc::RecvTimeoutError::Timeout) {
                stream.ticks.fetch_add(1, Ordering::Relaxed);
            }
        });
        for _ in 1..threads {
            let worker = thread::Builder::new().stack_size(STACK);
            let _ = worker.spawn_scoped(scope, move || stream.work(is_alone));
        }
        stream.work(is_alone);
        drop(running);
    });
    let state = stream.lock();
    state.notes.iter().for_each(note);
    Ok(state.status)
}

struct Stream<'a> {
    sources: &'a Sources,
    answer: &'a Answerer<'a>,
    threads: usize,
    state: Mutex<State<'a>>,
    changed: Condvar,
    /// A clock cheap enough to read after every puzzle.
    ticks: AtomicU32,
}

/// Entries are numbered from 0, and a run of them goes by the number of its first.
struct State<'a> {
    /// Absent while a thread is reading, and after the end.
    reader: Option<Reader<'a>>,
    ended: bool,
    read: usize,
    /// Read, but no thread's to answer.
    waiting: BTreeMap<usize, VecDeque<Entry>>,
    /// Answered out of turn, each with the number of the entry after it.
    finished: BTreeMap<usize, (usize, Printout)>,
    held: usize,
    printed: usize,
    status: Status,
    /// What the reader had to say, once it has ended.
    notes: Vec<String>,
}

impl<'a> Stream<'a> {
    fn lock(&self) -> MutexGuard<'_, State<'a>> {
        self.state.lock().expect("a panic ends the process")
    }

    /// Reads ahead on another thread, since a slow pipe may not say for a long time.
    fn has_one_record<'scope>(&'scope self, scope: &'scope thread::Scope<'scope, '_>) -> bool {
        let read_ahead = || {
            let mut entries = Vec::new();
            let first = self.read(self.lock(), &mut entries, 2);
            self.lock().put_back(first, entries);
            self.changed.notify_all();
        };
        read_ahead();
        if self.lock().read != 1 {
            return false;
        }
        let _ = thread::Builder::new().spawn_scoped(scope, read_ahead);
        let is_unsure = |state: &mut State| state.read == 1 && !state.ended;
        let waited = self
            .changed
            .wait_timeout_while(self.lock(), PATIENCE, is_unsure);
        waited.is_ok_and(|(state, _)| state.read == 1 && state.ended)
    }

    fn work(&self, is_alone_on_terminal: bool) {
        let _guard = ExitOnPanic;
        let (mut batch, mut size) = (Vec::new(), 1);
        while let Some(first) = self.take(&mut batch, size) {
            let (began, tick) = (Instant::now(), self.ticks.load(Ordering::Relaxed));
            let (mut printout, mut answered) = (Printout::new(), 0);
            for entry in &batch {
                match entry {
                    Ok(record) => {
                        let mut answer = Answer {
                            printout: &mut printout,
                            sources: self.sources,
                            record,
                            is_alone_on_terminal,
                        };
                        (self.answer)(record, &mut answer);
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
            batch.clear();
        }
    }

    /// Fills `batch` with at most `size` entries and gives the number of the first, or `None`
    /// when all is printed.
    fn take(&self, batch: &mut Vec<Entry>, size: usize) -> Option<usize> {
        let mut state = self.lock();
        loop {
            if let Some((first, mut entries)) = state.waiting.pop_first() {
                // These may be slower than the last that this thread saw, so all get a share.
                let share = size.min(entries.len().div_ceil(self.threads));
                batch.extend(entries.drain(..share));
                state.put_back(first + batch.len(), entries);
                return Some(first);
            } else if state.reader.is_some() && state.held < MAX_HELD {
                let first = self.read(state, batch, size);
                if (1..=size).contains(&batch.len()) {
                    return Some(first);
                }
                state = self.lock();
                state.put_back(first, std::mem::take(batch));
                self.changed.notify_all();
            } else if state.ended && state.printed == state.read {
                return None;
            } else {
                state = self.changed.wait(state).ok()?;
            }
        }
    }

    /// Reads without the lock, so that others can print while this thread waits for input.
    fn read(&self, mut state: MutexGuard<State<'a>>, batch: &mut Vec<Entry>, size: usize) -> usize {
        let first = state.read;
        if let Some(mut reader) = state.reader.take() {
            drop(state);
            let goes_on = reader.read(batch, size);
            let mut state = self.lock();
            state.read += batch.len();
            state.ended = !goes_on;
            if !goes_on {
                let notes = reader.notes.iter();
                state
                    .notes
                    .extend(notes.map(|note| format!("{}: {note}", note.level)));
            }
            state.reader = goes_on.then_some(reader);
            self.changed.notify_all();
        }
        first
    }
}

impl State<'_> {
    fn put_back(&mut self, first: usize, entries: impl Into<VecDeque<Entry>>) {
        let entries = entries.into();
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
