//! The state of belief propagation, and a sweep over it.
//!
//! Each digit of each box is one variable, whose value is the cell that takes it. A candidate's
//! *weight* is the product of its bias and of three messages: from its band, its stack and its
//! cell. Cells are sorted by their number of candidates and taken eight at a time, so that a
//! *group* has a cell in each lane and a candidate of each in a vector.

use fearless_simd::{Level, dispatch, f32x8, i32x8, prelude::*};

use super::bands::{Arrangement, Bands};
use super::favourites::Favourites;
use super::lanes::{LANES, Lanes, Slots, gather, load, rough_exp, rough_log, scatter};
use super::schedule::Controls;
use crate::puzzle::MAX_SIDE;
use crate::rng::Rng;
use crate::solvers::large::candidates::{Candidates, UnitKind};

pub(super) struct Beliefs<'a> {
    level: Level,
    bands: Bands,
    stacks: Bands,
    /// The vectors in each group of cells.
    groups: Vec<usize>,
    /// Each candidate's slots in the bands, in the stacks and in the stacks' totals.
    band_slots: Vec<Slots>,
    stack_slots: Vec<Slots>,
    box_slots: Vec<Slots>,
    /// Random factors near 1, which every bias keeps for a whole round.
    tilts: Vec<Lanes>,
    biases: Vec<Lanes>,
    /// The bias times the cell's message.
    priors: Vec<Lanes>,
    /// The weights without the message of the next pass, be it the bands' or the stacks'.
    outgoing: Vec<Lanes>,
    band_messages: Vec<Lanes>,
    claims: [Lanes; MAX_SIDE],
    /// For each cell, in the lanes of its group, the vector with its strongest candidate.
    strongest: Vec<[i32; LANES]>,
    favourites: Favourites<'a>,
}

impl<'a> Beliefs<'a> {
    /// Beliefs that are ready to sweep once they have been [`reset`](Self::reset).
    pub fn new(candidates: &'a Candidates, level: Level) -> Self {
        let sizes = candidates.sizes();
        let [bands, stacks] = [UnitKind::Row, UnitKind::Column]
            .map(|lines| Arrangement::new(candidates, &sizes, lines));
        let mut cells = candidates.open.clone();
        cells.sort_by_key(|&cell| std::cmp::Reverse(candidates.of_cell(cell).len()));
        let (mut groups, mut slots, mut vectors) = (Vec::new(), vec![0; candidates.all.len()], 0);
        for group in cells.chunks(LANES) {
            for (lane, &cell) in group.iter().enumerate() {
                for (vector, candidate) in (vectors..).zip(candidates.of_cell(cell)) {
                    slots[candidate] = vector * LANES + lane;
                }
            }
            let size = candidates.of_cell(group[0]).len();
            groups.push(size);
            vectors += size;
        }
        let arrange = |targets: &[u32]| {
            let mut arranged = vec![[0; LANES]; vectors];
            for (&slot, &target) in slots.iter().zip(targets) {
                arranged.as_flattened_mut()[slot] = target;
            }
            arranged
        };
        let table = || vec![[0.0; LANES]; vectors];
        Self {
            level,
            bands: Bands::new(&bands),
            stacks: Bands::new(&stacks),
            band_slots: arrange(&bands.segments),
            stack_slots: arrange(&stacks.segments),
            box_slots: arrange(&stacks.boxes),
            tilts: table(),
            biases: table(),
            priors: table(),
            outgoing: table(),
            band_messages: table(),
            claims: [[0.0; LANES]; MAX_SIDE],
            strongest: vec![[0; LANES]; groups.len()],
            favourites: Favourites::new(candidates, &slots, vectors, groups.len()),
            groups,
        }
    }

    /// Forgets everything, and draws small random biases, and lasting ones of up to `tilt`.
    pub fn reset(&mut self, rng: &mut Rng, tilt: f32) {
        self.bands.reset();
        self.stacks.reset();
        for (biases, tilts) in self.biases.iter_mut().zip(&mut self.tilts) {
            let draws = rng
                .next_u64()
                .to_le_bytes()
                .map(|byte| f32::from(byte) / 256.0);
            *biases = draws.map(|draw| 1.0 + 0.25 * draw);
            *tilts = draws.map(|draw| 1.0 + tilt * draw);
        }
        self.priors.copy_from_slice(&self.biases);
        self.outgoing.copy_from_slice(&self.biases);
    }

    /// Updates every message once, and returns the fitness of the new [`grid`](Self::grid).
    pub fn sweep(&mut self, controls: &Controls) -> u32 {
        scatter(&mut self.bands.weights, &self.band_slots, &self.outgoing);
        pass_bands(self.level, &mut self.bands, controls);
        dispatch!(self.level, simd => self.hear_bands(simd));
        scatter(&mut self.stacks.weights, &self.stack_slots, &self.outgoing);
        pass_bands(self.level, &mut self.stacks, controls);
        dispatch!(self.level, simd => self.pass_cells(simd, controls));
        self.favourites.update(&self.strongest)
    }

    /// The grid with each cell's strongest candidate.
    pub fn grid(&self) -> &[u8] {
        self.favourites.cells()
    }

    #[cfg(test)]
    pub fn priors(&self) -> &[f32] {
        self.priors.as_flattened()
    }

    #[inline(always)]
    fn hear_bands<S: Simd>(&mut self, simd: S) {
        let inputs = self.band_slots.iter().zip(&self.priors);
        let outputs = self.band_messages.iter_mut().zip(&mut self.outgoing);
        let messages = &self.bands.messages[..];
        for ((slots, prior), (heard, outgoing)) in inputs.zip(outputs) {
            let message = gather(simd, messages, slots);
            (*heard, *outgoing) = (message.into(), (message * load(simd, prior)).into());
        }
    }

    /// Renews the cells' messages and the biases, and finds the strongest candidates.
    #[inline(always)]
    fn pass_cells<S: Simd>(&mut self, simd: S, controls: &Controls) {
        let Controls {
            tempering,
            slack,
            floor,
            reinforcement,
            ..
        } = *controls;
        let (messages, totals) = (&self.stacks.messages[..], &self.stacks.totals[..]);
        let mut first = 0;
        for (&size, strongest) in self.groups.iter().zip(&mut self.strongest) {
            let stack_slots = &self.stack_slots[first..][..size];
            let box_slots = &self.box_slots[first..][..size];
            let band_messages = &self.band_messages[first..][..size];
            let tilts = &self.tilts[first..][..size];
            let biases = &mut self.biases[first..][..size];
            let priors = &mut self.priors[first..][..size];
            let outgoing = &mut self.outgoing[first..][..size];
            let claims = &mut self.claims[..size];

            // A claim is a candidate's odds within its box, leaving out its cell's message.
            let mut sum = f32x8::splat(simd, slack);
            for at in 0..size {
                let from_stack = gather(simd, messages, &stack_slots[at]);
                let from_lines = from_stack * load(simd, &band_messages[at]);
                let weight = from_lines * load(simd, &priors[at]);
                let others = gather(simd, totals, &box_slots[at]) - weight * tempering;
                let claim = from_lines * load(simd, &biases[at]) / others;
                sum += claim;
                (claims[at], outgoing[at]) = (claim.into(), from_stack.into());
            }

            let mut top_claim = f32x8::splat(simd, 0.0);
            let mut top_vector = i32x8::splat(simd, first as i32);
            for at in 0..size {
                let claim = load(simd, &claims[at]);
                let vector = i32x8::splat(simd, (first + at) as i32);
                top_vector = claim.simd_gt(top_claim).select(vector, top_vector);
                top_claim = top_claim.max(claim);

                let message = f32x8::splat(simd, 1.0) / (sum - claim * tempering);
                let bias = rough_exp(
                    simd,
                    rough_log(simd, claim * message + floor) * reinforcement,
                );
                let bias = bias * load(simd, &tilts[at]);
                let prior = bias * message;
                (biases[at], priors[at]) = (bias.into(), prior.into());
                outgoing[at] = (load(simd, &outgoing[at]) * prior).into();
            }
            *strongest = top_vector.into();
            first += size;
        }
    }
}

/// It is not inlined, so that this long code is compiled once for both bands and stacks.
#[inline(never)]
fn pass_bands(level: Level, bands: &mut Bands, controls: &Controls) {
    dispatch!(level, simd => bands.pass(simd, controls));
}
