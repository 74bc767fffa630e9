//! Cells that hold each digit once: hidden singles, and all that a matching can tell.

use smallvec::SmallVec;

use super::domains::{Cell, Conflict, Domains, Filtered};
use super::groups::Group;
use crate::puzzle::Word;

/// Places each digit that has one cell left. The cells must hold `digits` between them.
#[inline(always)]
pub(super) fn place_hidden_singles<W: Word>(
    cells: &[Cell],
    digits: W,
    domains: &mut Domains<W>,
) -> Filtered {
    let (mut once, mut twice, mut placed) = (W::EMPTY, W::EMPTY, W::EMPTY);
    for &cell in cells {
        let own = domains.of(cell);
        twice |= once & own;
        once |= own;
        placed |= own.if_single();
    }
    let hidden = once & !twice & !placed;
    if once != digits {
        return Err(Conflict);
    } else if hidden.is_empty() {
        return Ok(());
    }
    for &cell in cells {
        let forced = domains.of(cell) & hidden;
        if !forced.is_empty() {
            domains.keep(cell, forced.if_single())?;
        }
    }
    Ok(())
}

/// A unit with a pairing of its cells and digits, which each use only has to mend.
///
/// Régin, "A filtering algorithm for constraints of difference in CSPs", AAAI 1994.
pub(super) struct Matching {
    group: Group,
    /// The cell of each digit. It may be out of date.
    holders: Vec<Cell>,
    /// The digit of each of the group's cells.
    held: Vec<u8>,
}

impl Matching {
    pub fn new(group: Group, digits: u8) -> Self {
        Self {
            holders: vec![0; digits.into()],
            held: vec![0; group.cells.len()],
            group,
        }
    }

    /// Removes every digit that no way to fill the unit has in its cell, and applies the overlaps.
    pub fn filter<W: Word>(&mut self, domains: &mut Domains<W>) -> Filtered {
        let open = self.mend(domains)?;
        self.split(open, domains)?;
        self.group.confine(open, domains)
    }

    /// Pairs off the open cells, and gives their digits.
    fn mend<W: Word>(&mut self, domains: &Domains<W>) -> Filtered<W> {
        let (mut taken, mut unpaired) = (W::EMPTY, W::EMPTY);
        for (place, (&cell, &digit)) in self.group.cells.iter().zip(&self.held).enumerate() {
            let own = domains.of(cell);
            if own.is_single() {
                continue;
            } else if (own & !taken).has(digit.into()) {
                taken |= W::only(digit.into());
                self.holders[usize::from(digit)] = place as Cell;
            } else {
                unpaired |= W::only(place);
            }
        }
        for place in unpaired.members() {
            if !self.augment(place, &mut taken, &mut { W::EMPTY }, domains) {
                return Err(Conflict);
            }
        }
        Ok(taken)
    }

    /// Finds a digit for a cell, moving others on if it must.
    fn augment<W: Word>(
        &mut self,
        place: usize,
        taken: &mut W,
        seen: &mut W,
        domains: &Domains<W>,
    ) -> bool {
        let own = domains.of(self.group.cells[place]);
        let untried = own & !*seen;
        *seen |= own;
        let digit = (own & !*taken).members().next().or_else(|| {
            (untried.members())
                .find(|&digit| self.augment(self.holders[digit].into(), taken, seen, domains))
        });
        if let Some(digit) = digit {
            *taken |= W::only(digit);
            (self.holders[digit], self.held[place]) = (place as Cell, digit as u8);
        }
        digit.is_some()
    }

    /// A digit leads to the others that its cell can hold. Cells can trade digits only within a
    /// strongly connected component of that graph, and Gabow's search finds those on whole sets.
    fn split<W: Word>(&self, mut unseen: W, domains: &mut Domains<W>) -> Filtered {
        let cell_of = |digit: usize| self.group.cells[usize::from(self.holders[digit])];
        // The components on the path, each with its digits and those that they lead to.
        let mut path: SmallVec<[(W, W); 16]> = SmallVec::new();
        let (mut top, mut leads, mut below) = (W::EMPTY, unseen, W::EMPTY);
        loop {
            if !(leads & below).is_empty() {
                let (digits, more) = path.pop().expect("there are digits below");
                (top, leads, below) = (top | digits, leads | more, below & !digits);
            } else if let Some(digit) = (leads & unseen).members().next() {
                path.push((top, leads));
                below |= top;
                (top, leads) = (W::only(digit), domains.of(cell_of(digit)));
                unseen ^= top;
            } else if let Some(previous) = path.pop() {
                if leads != top {
                    (top.members()).try_for_each(|digit| domains.keep(cell_of(digit), top))?;
                }
                (top, leads) = previous;
                below &= !top;
            } else {
                return Ok(());
            }
        }
    }
}
