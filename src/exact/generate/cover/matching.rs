//! Finds the dead ends that come down to counting, such as five cells that share four digits.
//!
//! Guessing would refute those only by trying every order. But a solution pairs off the open needs
//! of any two kinds (cells with the digits that rows lack, say), so it is enough to look for such
//! a pairing, by augmenting paths.

use super::matrix::{Candidate, Conflict, Matrix, Need};

/// The six pairs of kinds, as places in a candidate's needs.
const KINDS: [(usize, usize); 6] = [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)];

/// A pairing for each two kinds of need. They are kept between checks, which then only mend them.
#[derive(Default)]
pub(super) struct Matchings {
    /// For each pair of kinds, the candidate that pairs off each need.
    pairings: [Vec<Option<Candidate>>; 6],
    /// The number of the last path that reached each need.
    seen: Vec<u64>,
    path: u64,
}

impl Matchings {
    /// Fails with a need that cannot be paired off, if there is one.
    pub fn check(&mut self, matrix: &Matrix) -> Result<(), Conflict> {
        self.seen.resize(matrix.need_count(), 0);
        for (index, &(kind, _)) in KINDS.iter().enumerate() {
            self.pairings[index].resize(matrix.need_count(), None);
            for &need in matrix.open_needs() {
                if matrix.kind(need) == kind && self.partner(matrix, index, need).is_none() {
                    self.path += 1;
                    if !self.augment(matrix, index, need) {
                        return Err(Conflict(need));
                    }
                }
            }
        }
        Ok(())
    }

    /// The two needs of the candidate that pairs off `need`, if it lives and both still name it.
    fn partner(&self, matrix: &Matrix, index: usize, need: Need) -> Option<Need> {
        let (pairing, (left, right)) = (&self.pairings[index], KINDS[index]);
        let candidate = pairing[need as usize].filter(|&candidate| matrix.is_alive(candidate))?;
        let needs = matrix.needs_of(candidate);
        let partner = needs[left] ^ needs[right] ^ need;
        (pairing[partner as usize] == Some(candidate)).then_some(partner)
    }

    /// Pairs off `need`, moving others if it must. A path stays within one unit or one digit, so
    /// the recursion is no deeper than the side.
    fn augment(&mut self, matrix: &Matrix, index: usize, need: Need) -> bool {
        let other = |candidate| matrix.needs_of(candidate)[KINDS[index].1];
        let free = matrix
            .candidates(need)
            .find(|&candidate| self.partner(matrix, index, other(candidate)).is_none());
        let found = free.or_else(|| {
            matrix.candidates(need).find(|&candidate| {
                let taken = other(candidate);
                std::mem::replace(&mut self.seen[taken as usize], self.path) != self.path
                    && self
                        .partner(matrix, index, taken)
                        .is_some_and(|holder| self.augment(matrix, index, holder))
            })
        });
        if let Some(candidate) = found {
            self.pairings[index][need as usize] = found;
            self.pairings[index][other(candidate) as usize] = found;
        }
        found.is_some()
    }
}
