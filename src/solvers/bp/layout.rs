//! Candidates arranged so that vector code can update eight constraints at once.
//!
//! The constraints of one family share no candidate. Sorted by size and taken eight at a time,
//! they make *groups*: a constraint to a lane, and a candidate of each to a vector. Every family
//! has its own arrangement, and a [`Route`] fetches values from one into another.

use fearless_simd::{f32x8, prelude::*};

use crate::solvers::candidates::{Candidates, Family};

/// Fixed whatever the CPU offers, so that every CPU makes the same sums in the same order.
pub(super) const LANES: usize = 8;

/// A value for each lane.
pub(super) type Lanes = [f32; LANES];

/// For each slot of one arrangement, the slot of the same candidate in another.
pub(super) type Route<I> = Vec<[I; LANES]>;

/// Slot 0 holds zero in every arrangement, and padding is fetched from it. So the candidates
/// begin at this vector.
pub(super) const FIRST: usize = 1;

/// The type in which a route stores slots.
pub(super) trait Slot: Copy + Default {
    /// The fewest vectors that a table of values must have.
    const ROOM: usize;

    fn new(slot: u32) -> Self;

    fn gather<S: Simd>(simd: S, values: &[f32], slots: &[Self; LANES]) -> f32x8<S>;
}

/// With a value for every possible slot, a gather needs no bounds checks.
impl Slot for u16 {
    const ROOM: usize = (1 << 16) / LANES;

    fn new(slot: u32) -> Self {
        Self::try_from(slot).expect("narrow routes are for layouts that fit them")
    }

    #[inline(always)]
    fn gather<S: Simd>(simd: S, values: &[f32], slots: &[Self; LANES]) -> f32x8<S> {
        let values = &values[..1 << 16];
        f32x8::from_fn(
            simd,
            #[inline(always)]
            |lane| values[usize::from(slots[lane])],
        )
    }
}

impl Slot for u32 {
    const ROOM: usize = 0;

    fn new(slot: u32) -> Self {
        slot
    }

    #[inline(always)]
    fn gather<S: Simd>(simd: S, values: &[f32], slots: &[Self; LANES]) -> f32x8<S> {
        f32x8::from_fn(
            simd,
            #[inline(always)]
            |lane| values[slots[lane] as usize],
        )
    }
}

/// One family's arrangement.
pub(super) struct Layout {
    /// The vectors in each group.
    pub groups: Vec<u8>,
    /// The slot of each candidate: its vector times [`LANES`], plus its lane. A constraint's
    /// candidates follow each other down a lane in reading order.
    pub slots: Vec<u32>,
    /// The vectors in all, counting the one before [`FIRST`].
    pub vectors: usize,
}

impl Layout {
    /// `sizes` is [`Candidates::sizes`].
    pub fn new(candidates: &Candidates, sizes: &[u8], family: Family) -> Self {
        let count = candidates.shape.cells();
        let first = family as usize * count;
        let sizes = &sizes[first..first + count];
        let mut unmet: Vec<_> = (0..count).filter(|&at| sizes[at] > 0).collect();
        unmet.sort_by_key(|&at| std::cmp::Reverse(sizes[at]));

        let (mut groups, mut vectors, mut next) = (Vec::new(), FIRST, vec![0; count]);
        for group in unmet.chunks(LANES) {
            for (lane, &at) in group.iter().enumerate() {
                next[at] = (vectors * LANES + lane) as u32;
            }
            groups.push(sizes[group[0]]);
            vectors += usize::from(sizes[group[0]]);
        }
        let slots = candidates.all.iter().map(|candidate| {
            let next = &mut next[candidate.constraint(family) - first];
            std::mem::replace(next, *next + LANES as u32)
        });
        Self {
            slots: slots.collect(),
            groups,
            vectors,
        }
    }

    /// The route that fetches values into this arrangement from `source`.
    pub fn route_from<I: Slot>(&self, source: &Self) -> Route<I> {
        let mut route = vec![[I::default(); LANES]; self.vectors];
        for (&to, &from) in self.slots.iter().zip(&source.slots) {
            route.as_flattened_mut()[to as usize] = I::new(from);
        }
        route
    }
}

/// The arrangements of all four families.
pub(super) struct Layouts {
    pub rows: Layout,
    pub columns: Layout,
    pub boxes: Layout,
    pub cells: Layout,
}

impl Layouts {
    pub fn new(candidates: &Candidates) -> Self {
        let sizes = candidates.sizes();
        let layout = |family| Layout::new(candidates, &sizes, family);
        Self {
            rows: layout(Family::Row),
            columns: layout(Family::Column),
            boxes: layout(Family::Box),
            cells: layout(Family::Cell),
        }
    }

    /// The vectors in the longest arrangement.
    pub fn vectors(&self) -> usize {
        let all = [&self.rows, &self.columns, &self.boxes, &self.cells];
        all.iter().fold(0, |most, layout| layout.vectors.max(most))
    }
}
