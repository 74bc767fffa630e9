//! Which of some sets of digits a group's open cells can hold, one digit each.

use std::array::from_fn;

use super::domains::{Cell, Conflict, Domains, Filtered};
use super::groups::Group;
use crate::puzzle::{MAX_SIDE, Word};

/// Sets are tried this many at a time and without a branch, so that the compiler can use vectors.
const LANES: usize = 8;

/// A trial of sets on one group's open cells. It is kept between trials only for its memory.
pub(super) struct Fitting<W> {
    /// The open cells. Only the first `count` of these three are in use.
    cells: [Cell; MAX_SIDE],
    own: [W; MAX_SIDE],
    /// In each lane, the digits of each cell that some set has allowed.
    allowed: [[W; LANES]; MAX_SIDE],
    count: usize,
    /// The digits that any of them can hold.
    digits: W,
    /// The sets that wait for their lanes to fill, and a tag for each.
    sets: [W; LANES],
    tags: [W; LANES],
    waiting: usize,
    /// The digits that some set that fits does without, and the tags of those sets.
    spared: W,
    fitting: W,
}

impl<W: Word> Fitting<W> {
    pub fn new() -> Self {
        Self {
            cells: [0; MAX_SIDE],
            own: [W::EMPTY; MAX_SIDE],
            allowed: [[W::EMPTY; LANES]; MAX_SIDE],
            count: 0,
            digits: W::EMPTY,
            sets: [W::EMPTY; LANES],
            tags: [W::EMPTY; LANES],
            waiting: 0,
            spared: W::EMPTY,
            fitting: W::EMPTY,
        }
    }

    /// Begins a trial. It gives how many cells are open, their digits, and those of the other cells.
    #[inline(always)]
    pub fn start(&mut self, group: &Group, domains: &Domains<W>) -> (usize, W, W) {
        let (mut count, mut digits, mut held) = (0, W::EMPTY, W::EMPTY);
        for &cell in &group.cells {
            let own = domains.of(cell);
            (self.cells[count], self.own[count]) = (cell, own);
            self.allowed[count] = [W::EMPTY; LANES];
            count += usize::from(!own.is_single());
            digits |= own;
            held |= own.if_single();
        }
        (self.count, self.digits, self.waiting) = (count, digits & !held, 0);
        (self.spared, self.fitting) = (W::EMPTY, W::EMPTY);
        (count, self.digits, held)
    }

    /// Offers a set with a digit for each open cell.
    #[inline(always)]
    pub fn offer(&mut self, set: W, tag: W) {
        let lane = self.waiting % LANES;
        (self.sets[lane], self.tags[lane]) = (set, tag);
        self.waiting += usize::from((set & !self.digits).is_empty());
        if self.waiting == LANES {
            self.try_waiting();
        }
    }

    /// Keeps only the digits of the sets that fit, and gives the union of their tags.
    #[inline(always)]
    pub fn finish(&mut self, group: &Group, domains: &mut Domains<W>) -> Filtered<W> {
        self.try_waiting();
        for (&cell, &allowed) in self.cells[..self.count].iter().zip(&self.allowed) {
            domains.keep(cell, union(allowed))?;
        }
        group.confine(self.digits & !self.spared, domains)?;
        Ok(self.fitting)
    }

    /// Applies one round of singles to each set on its own.
    fn try_waiting(&mut self) {
        let (sets, own) = (self.sets, &self.own[..self.count]);
        let [mut once, mut twice, mut naked] = [[W::EMPTY; LANES]; 3];
        let mut faults: [W; LANES] = from_fn(|lane| W::all_if(lane >= self.waiting));
        for &own in own {
            for lane in 0..LANES {
                let own = own & sets[lane];
                faults[lane] |= naked[lane] & own.if_single();
                naked[lane] |= own.if_single();
                twice[lane] |= once[lane] & own;
                once[lane] |= own;
            }
        }
        let narrowed = |own: W, lane: usize| {
            let own = own & sets[lane];
            let forced = own & !twice[lane] | own.if_single();
            forced.if_single() | own & !naked[lane] & W::all_if(forced.is_empty())
        };
        for &own in own {
            for (lane, faults) in faults.iter_mut().enumerate() {
                *faults |= W::all_if(narrowed(own, lane).is_empty());
            }
        }
        let fits: [W; LANES] =
            from_fn(|lane| W::all_if((faults[lane] | sets[lane] & !once[lane]).is_empty()));
        for (allowed, &own) in self.allowed.iter_mut().zip(own) {
            *allowed = from_fn(|lane| allowed[lane] | narrowed(own, lane) & fits[lane]);
        }
        self.spared |= union(from_fn(|lane| !sets[lane] & fits[lane]));
        self.fitting |= union(from_fn(|lane| self.tags[lane] & fits[lane]));
        self.waiting = 0;
    }
}

#[inline(always)]
fn union<W: Word>(lanes: [W; LANES]) -> W {
    lanes.into_iter().fold(W::EMPTY, |all, set| all | set)
}

/// Filters cells that hold consecutive digits.
pub(super) fn filter_run<W: Word>(
    group: &Group,
    fitting: &mut Fitting<W>,
    domains: &mut Domains<W>,
) -> Filtered {
    let (_, digits, held) = fitting.start(group, domains);
    let (all, length) = (digits | held, group.cells.len());
    for end in length..=all.last() + 1 {
        let run = W::below(end) & !W::below(end - length);
        if run & held == held {
            fitting.offer(run & !held, !W::EMPTY);
        }
    }
    match fitting.finish(group, domains)?.is_empty() {
        true => Err(Conflict),
        false => Ok(()),
    }
}
