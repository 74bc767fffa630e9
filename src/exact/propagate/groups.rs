//! Cells that hold no digit twice, and how they overlap.

use smallvec::SmallVec;

use super::domains::{Cell, Domains, Filtered};
use crate::puzzle::Word;

/// For each cell, the others that must differ from it.
pub(super) struct Peers {
    lists: Vec<Vec<Cell>>,
    /// For each cell, the places that it sees in the group being made.
    seen: Vec<u128>,
}

impl Peers {
    pub fn new(cells: usize, groups: &[Vec<Cell>]) -> Self {
        let mut groups_of = vec![SmallVec::<[&[Cell]; 4]>::new(); cells];
        for group in groups {
            (group.iter()).for_each(|&cell| groups_of[usize::from(cell)].push(group));
        }
        let mut listed_for = vec![Cell::MAX; cells];
        let list = |(cell, groups): (Cell, SmallVec<[&[Cell]; 4]>)| {
            listed_for[usize::from(cell)] = cell;
            let mut peers = groups.concat();
            peers.retain(|&peer| {
                std::mem::replace(&mut listed_for[usize::from(peer)], cell) != cell
            });
            peers
        };
        Self {
            lists: (0..).zip(groups_of).map(list).collect(),
            seen: vec![0; cells],
        }
    }

    #[inline(always)]
    pub fn of(&self, cell: Cell) -> &[Cell] {
        &self.lists[usize::from(cell)]
    }

    pub fn must_differ(&self, one: Cell, other: Cell) -> bool {
        self.of(one).contains(&other)
    }

    /// These distinct cells, with the cells outside that must differ from two or more of them.
    pub fn group(&mut self, cells: Vec<Cell>) -> Group {
        let mut outside = Vec::new();
        for (place, &cell) in cells.iter().enumerate() {
            for &peer in &self.lists[usize::from(cell)] {
                let seen = &mut self.seen[usize::from(peer)];
                if *seen == 0 {
                    outside.push(peer);
                }
                *seen |= 1 << place;
            }
        }
        (cells.iter()).for_each(|&cell| self.seen[usize::from(cell)] = 0);
        let seeing = outside
            .into_iter()
            .map(|cell| (std::mem::take(&mut self.seen[usize::from(cell)]), cell));
        let mut seeing: Vec<_> = seeing.filter(|(places, _)| !places.is_single()).collect();
        seeing.sort_unstable();
        let overlap = |alike: &[(u128, Cell)]| Overlap {
            apart: (u128::below(cells.len()) & !alike[0].0)
                .members()
                .map(|place| cells[place])
                .collect(),
            beyond: alike.iter().map(|&(_, cell)| cell).collect(),
        };
        Group {
            overlaps: seeing
                .chunk_by(|one, next| one.0 == next.0)
                .map(overlap)
                .collect(),
            cells,
        }
    }
}

/// Cells that hold no digit twice.
pub(super) struct Group {
    pub cells: Vec<Cell>,
    overlaps: Vec<Overlap>,
}

/// Cells outside a group that see the same part of it, as the rest of a line sees part of a box.
struct Overlap {
    /// The cells of the group that they do not see.
    apart: Vec<Cell>,
    beyond: Vec<Cell>,
}

impl Group {
    /// Given digits that the group must hold and has not yet placed: a cell that sees every place
    /// of such a digit cannot hold it.
    #[inline(always)]
    pub fn confine<W: Word>(&self, needed: W, domains: &mut Domains<W>) -> Filtered {
        if needed.is_empty() {
            return Ok(());
        }
        for overlap in &self.overlaps {
            let apart = overlap.apart.iter();
            let confined = apart.fold(needed, |digits, &cell| digits & !domains.of(cell));
            if !confined.is_empty() {
                domains.remove(&overlap.beyond, confined)?;
            }
        }
        Ok(())
    }
}
