//! Weighted sums, by their bounds and by the sets of digits that can make them.

use std::cmp::Reverse;
use std::sync::LazyLock;

use itertools::Itertools;
use smallvec::SmallVec;

use super::domains::{Cell, Conflict, Domains, Filtered};
use super::groups::{Group, Peers};
use super::sets::Fitting;
use crate::puzzle::{MAX_SIDE, Word};

/// Sets of digits up to this are listed. Larger digits have only their bounds.
const LISTED_DIGITS: usize = 16;
const TOTALS: usize = LISTED_DIGITS * (LISTED_DIGITS + 1) / 2 + 1;

/// For each size and total, the sets of digits that have them, in rising order.
static SETS: LazyLock<Vec<Vec<u16>>> = LazyLock::new(|| {
    let mut sets = vec![Vec::new(); (LISTED_DIGITS + 1) * TOTALS];
    // A set's index follows from that of the same set without its first digit.
    let mut indices = vec![0u16; 1 << LISTED_DIGITS];
    for set in 1..=u16::MAX {
        let first = set.trailing_zeros() as u16 + 1;
        let index = indices[usize::from(set & (set - 1))] + TOTALS as u16 + first;
        indices[usize::from(set)] = index;
        sets[usize::from(index)].push(set);
    }
    sets
});

/// A sum, cut into groups of distinct cells that have one weight.
pub(super) struct Sum {
    terms: Vec<(i64, Group)>,
    total: i64,
}

/// The open cells of one term.
#[derive(Clone, Copy)]
struct Open<W> {
    term: usize,
    cells: usize,
    digits: W,
    /// The least and the most that they can add up to, before their weight.
    bounds: [i64; 2],
}

impl Sum {
    pub fn new(mut cells: Vec<(Cell, i64)>, total: i64, peers: &mut Peers) -> Self {
        let mut terms = Vec::new();
        // The fewer the groups, the more their sets tell.
        while let Some((weight, group)) = largest_group(&cells, peers) {
            cells.retain(|(cell, _)| !group.contains(cell));
            terms.push((weight, peers.group(group)));
        }
        Self { terms, total }
    }

    /// Says whether another go could find more.
    #[inline(always)]
    pub fn filter<W: Word>(
        &self,
        fitting: &mut Fitting<W>,
        domains: &mut Domains<W>,
    ) -> Filtered<bool> {
        if let [(1, group)] = &self.terms[..] {
            let (cells, digits, held) = fitting.start(group, domains);
            if cells == 0 {
                return if total(held) == self.total {
                    Ok(false)
                } else {
                    Err(Conflict)
                };
            } else if is_listed(digits) {
                offer_sets(cells, digits, self.total - total(held), W::EMPTY, fitting);
                return fitting.finish(group, domains).map(|_| false);
            }
        }
        let mut open: SmallVec<[Open<W>; 8]> = SmallVec::new();
        // What the open cells must add up to, and the least and the most that they can.
        let (mut rest, mut least, mut most) = (self.total, 0, 0);
        for (term, (weight, group)) in self.terms.iter().enumerate() {
            let (held, part) = Open::of(term, group, domains)?;
            rest -= weight * held;
            if part.cells > 0 {
                let [low, high] = part.bounds.map(|bound| weight * bound);
                (least, most) = (least + low.min(high), most + low.max(high));
                open.push(part);
            }
        }
        if !(least..=most).contains(&rest) {
            return Err(Conflict);
        }
        if let [one, other] = open[..] {
            let [lone, part] = if one.cells == 1 {
                [one, other]
            } else {
                [other, one]
            };
            let is_plain = |part: &Open<W>| self.terms[part.term].0.abs() == 1;
            if lone.cells == 1 && is_plain(&lone) && is_plain(&part) && is_listed(part.digits) {
                return self
                    .filter_beside(part, lone, rest, fitting, domains)
                    .map(|()| true);
            }
        }
        for part in &open {
            let (weight, group) = &self.terms[part.term];
            let (mut rise, mut fall) = (rest - least, most - rest);
            if weight.abs() > 1 {
                (rise, fall) = (rise / weight.abs(), fall / weight.abs());
            }
            let (rise, fall) = if *weight > 0 {
                (rise, fall)
            } else {
                (fall, rise)
            };
            let [low, high] = part.bounds;
            if rise.min(fall) < high - low || open.len() == 1 {
                let bounds = [low.max(high - fall), high.min(low + rise)];
                part.keep_within(bounds, group, fitting, domains)?;
            }
        }
        Ok(true)
    }

    /// With one other cell open, each of its digits asks for one total, so no gap is missed.
    #[inline(always)]
    fn filter_beside<W: Word>(
        &self,
        part: Open<W>,
        lone: Open<W>,
        rest: i64,
        fitting: &mut Fitting<W>,
        domains: &mut Domains<W>,
    ) -> Filtered {
        let ((sign, group), (lone_sign, lone_group)) =
            (&self.terms[part.term], &self.terms[lone.term]);
        let mut cells = lone_group.cells.iter();
        let &cell = cells
            .find(|&&cell| !domains.of(cell).is_single())
            .expect("one cell is open");
        fitting.start(group, domains);
        for digit in lone.digits.members() {
            let total = sign * (rest - lone_sign * (digit as i64 + 1));
            offer_sets(part.cells, part.digits, total, W::only(digit), fitting);
        }
        let kept = fitting.finish(group, domains)?;
        domains.keep(cell, kept)
    }
}

fn is_listed<W: Word>(digits: W) -> bool {
    W::BITS <= LISTED_DIGITS || digits.last() < LISTED_DIGITS
}

#[inline(always)]
fn total<W: Word>(digits: W) -> i64 {
    digits.members().map(|digit| digit as i64 + 1).sum()
}

/// Offers each set of this many of the digits that has this total.
#[inline(always)]
fn offer_sets<W: Word>(size: usize, digits: W, total: i64, tag: W, fitting: &mut Fitting<W>) {
    if size <= LISTED_DIGITS && (0..TOTALS as i64).contains(&total) {
        let sets = SETS[size * TOTALS + total as usize].iter();
        for &set in sets.take_while(|&&set| set <= digits.widen() as u16) {
            fitting.offer(W::narrow(set.into()), tag);
        }
    }
}

/// Some cells of one weight that must all differ, as many as a greedy choice finds.
fn largest_group(cells: &[(Cell, i64)], peers: &Peers) -> Option<(i64, Vec<Cell>)> {
    // A huge sum would take long to cut up well, and gain nothing by it.
    let starts = if cells.len() > 20 { 1 } else { cells.len() };
    let grow = |start: usize| {
        let (first, weight) = cells[start];
        let mut group = vec![first];
        for &(cell, own) in cells[start + 1..].iter().chain(&cells[..start]) {
            if own == weight
                && group.len() < MAX_SIDE
                && group.iter().all(|&other| peers.must_differ(cell, other))
            {
                group.push(cell);
            }
        }
        (weight, group)
    };
    let groups = (0..starts).map(grow);
    let groups = groups.take_while_inclusive(|(_, group)| group.len() < cells.len());
    groups.min_by_key(|(_, group)| Reverse(group.len()))
}

impl<W: Word> Open<W> {
    /// It comes with the total of the group's other cells.
    #[inline(always)]
    fn of(term: usize, group: &Group, domains: &Domains<W>) -> Filtered<(i64, Self)> {
        let (mut held, mut cells, mut digits, mut low, mut high) = (0, 0, W::EMPTY, 0, 0);
        for &cell in &group.cells {
            let own = domains.of(cell);
            let (first, last) = (own.first() as i64 + 1, own.last() as i64 + 1);
            held += first * i64::from(first == last);
            cells += usize::from(first != last);
            digits |= own & !own.if_single();
            (low, high) = (low + first, high + last);
        }
        let mut bounds = [low - held, high - held];
        if cells > 1 {
            let [low, high] = extremes(digits, cells)?;
            bounds = [bounds[0].max(low), bounds[1].min(high)];
        }
        let open = Self {
            term,
            cells,
            digits,
            bounds,
        };
        Ok((held, open))
    }

    /// Keeps the digits with which the cells can add up to something between these two.
    #[inline(always)]
    fn keep_within(
        &self,
        [low, high]: [i64; 2],
        group: &Group,
        fitting: &mut Fitting<W>,
        domains: &mut Domains<W>,
    ) -> Filtered {
        if low == high && self.cells > 1 && is_listed(self.digits) {
            fitting.start(group, domains);
            offer_sets(self.cells, self.digits, low, W::EMPTY, fitting);
            return fitting.finish(group, domains).map(drop);
        }
        let [least, most] = extremes(self.digits, self.cells - 1)?;
        let up_to = |digit: i64| W::below(digit.max(0) as usize);
        let kept = up_to(high - least) & !up_to(low - most - 1);
        for &cell in &group.cells {
            if !domains.of(cell).is_single() {
                domains.keep(cell, kept)?;
            }
        }
        Ok(())
    }
}

/// The total of the least of these digits, and of the greatest.
#[inline(always)]
fn extremes<W: Word>(digits: W, count: usize) -> Filtered<[i64; 2]> {
    let (mut lower, mut upper, mut low, mut high) = (digits, digits, count, count);
    for _ in 0..count {
        if lower.is_empty() {
            return Err(Conflict);
        }
        (low, high) = (low + lower.first(), high + upper.last());
        lower = lower.without_first();
        upper ^= W::only(upper.last());
    }
    Ok([low as i64, high as i64])
}
