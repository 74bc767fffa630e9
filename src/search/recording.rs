//! Making the frames of a replay.

use super::outcome::{Frame, Recording};

/// Decides when a frame is due, and finds a grid for a solver that shows none.
///
/// A search changes fastest at its start, so half the frames are spaced by a constant factor and
/// the other half evenly.
pub(super) struct Recorder {
    frames: Vec<Frame>,
    /// How many may be made before the last one, which shows the trial's end.
    room: usize,
    growth: f64,
    widest_gap: u64,
    /// The evaluations at which the next frame is due.
    due: u64,
    hooks: Hooks,
    /// The grid to fall back on, and its fitness.
    scored: Option<(Vec<u8>, u32)>,
}

/// The most that a solver has been seen to tell of itself.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Hooks {
    None,
    Observations,
    Grids,
}

impl Recorder {
    pub fn new(recording: Recording) -> Self {
        let half = (recording.frames.saturating_sub(2) / 2).max(1) as u64;
        Self {
            frames: Vec::new(),
            room: recording.frames.saturating_sub(1),
            growth: libm::pow(recording.evaluations.max(1) as f64, 1.0 / half as f64) - 1.0,
            widest_gap: recording.evaluations.div_ceil(half).max(1),
            due: 1,
            hooks: Hooks::None,
            scored: None,
        }
    }

    /// Takes what the solver reports, and gives the evaluations at which to look again. Unless the
    /// solver has `shown` the frame's grid, a lately scored one takes its place.
    pub fn observed(&mut self, mut frame: Frame, shown: bool) -> u64 {
        let hooks = if shown {
            Hooks::Grids
        } else {
            Hooks::Observations
        };
        self.hooks = self.hooks.max(hooks);
        if frame.evaluations >= self.due {
            if let Some(scored) = self.scored.take().filter(|_| !shown) {
                (frame.grid, frame.fitness) = scored;
            }
            self.push(frame);
        }
        self.due
    }

    /// Notes a scored grid: the current grid of a walk, or a candidate that is no worse than the
    /// last noted. If no hook seems to be coming, the noted grid makes a frame.
    pub fn scored(&mut self, mut frame: Frame, grid: &[u8], fitness: u32, is_current: bool) {
        if is_current || (self.scored.as_ref()).is_none_or(|noted| fitness <= noted.1) {
            self.scored = Some((grid.to_vec(), fitness));
        }
        let wait = match self.hooks {
            Hooks::None => self.due,
            Hooks::Observations => self.after(self.due),
            Hooks::Grids => u64::MAX,
        };
        if let Some(scored) = self.scored.take_if(|_| frame.evaluations >= wait) {
            (frame.grid, frame.fitness) = scored;
            self.push(frame);
        }
    }

    fn push(&mut self, frame: Frame) {
        self.due = self.after(frame.evaluations);
        if self.frames.len() < self.room {
            self.frames.push(frame);
        }
    }

    pub fn finish(mut self, last: Frame) -> Vec<Frame> {
        self.frames
            .pop_if(|frame| frame.evaluations == last.evaluations);
        self.frames.push(last);
        self.frames
    }

    fn after(&self, evaluations: u64) -> u64 {
        let gap = (evaluations as f64 * self.growth).ceil() as u64;
        evaluations.saturating_add(gap.clamp(1, self.widest_gap))
    }
}
