//! The update of one family of constraints.
//!
//! A candidate's *weight* is its bias divided by a *divisor* from each constraint that it lies
//! in: the inverse of the constraint's message. Its *share* is its part of the weight of its
//! digit in its box. Each pass fetches the weights, swaps its old divisors for new ones and
//! writes the weights out in its own arrangement.
//!
//! Only exactly rounded operations appear here, and none is fused, so that every CPU gives the
//! same bits. No value is ever NaN, on which `min` would differ.

use std::ops::Range;

use fearless_simd::{f32x8, i32x8, prelude::*};

use super::layout::{FIRST, LANES, Lanes, Layout, Layouts, Route, Slot};
use crate::puzzle::MAX_SIDE;
use crate::rng::Rng;
use crate::solvers::candidates::{Candidates, Family};

/// A cap on divisors, which keeps the weights within the range of `f32`.
const MAX_DIVISOR: f32 = 1e6;

/// What a sweep runs under.
#[derive(Clone, Copy, Debug)]
pub(super) struct Settings {
    /// How much of a candidate's own claim a cell discounts: 1 is plain belief propagation and
    /// 0 is Sinkhorn scaling.
    pub cell_tempering: f32,
    /// The same for rows and columns.
    pub line_tempering: f32,
    /// The weight of leaving a constraint unmet.
    pub slack: f32,
    /// The power to which a candidate's odds are fed back as its bias.
    pub reinforcement: f32,
    /// Added to the odds first, so that weak candidates are not pushed further down.
    pub floor: f32,
    /// How much of the old bias is kept, on a logarithmic scale.
    pub inertia: f32,
}

#[inline(always)]
fn load<S: Simd>(simd: S, lanes: &Lanes) -> f32x8<S> {
    f32x8::simd_from(simd, *lanes)
}

/// The vectors of each group.
#[inline(always)]
fn spans(groups: &[u8]) -> impl Iterator<Item = Range<usize>> {
    groups.iter().scan(FIRST, |next, &size| {
        let start = std::mem::replace(next, *next + usize::from(size));
        Some(start..*next)
    })
}

const BITS_OF_ONE: i32 = 1f32.to_bits() as i32;

/// A multiple of the logarithm, roughly: a float's bits are nearly that.
#[inline(always)]
fn rough_log<S: Simd>(simd: S, value: f32x8<S>) -> f32x8<S> {
    simd.cvt_f32_i32x8(value.bitcast::<i32x8<S>>() - BITS_OF_ONE)
}

/// The inverse of [`rough_log`].
#[inline(always)]
fn rough_exp<S: Simd>(simd: S, log: f32x8<S>) -> f32x8<S> {
    (simd.cvt_i32_f32x8(log) + BITS_OF_ONE).bitcast()
}

/// Each digit of each box is one variable, whose value is the cell that takes it.
pub(super) struct Boxes<I> {
    groups: Vec<u8>,
    weights: Route<I>,
    /// For each group, what its weights were last divided by.
    totals: Vec<Lanes>,
}

impl<I: Slot> Boxes<I> {
    pub fn new(layouts: &Layouts) -> Self {
        Self {
            groups: layouts.boxes.groups.clone(),
            weights: layouts.boxes.route_from(&layouts.cells),
            totals: vec![[1.0; LANES]; layouts.boxes.groups.len()],
        }
    }

    pub fn reset(&mut self) {
        self.totals.fill([1.0; LANES]);
    }

    #[inline(always)]
    pub fn pass<S: Simd>(&mut self, simd: S, slack: f32, weights: &[f32], shares: &mut [Lanes]) {
        for (span, total) in spans(&self.groups).zip(&mut self.totals) {
            let shares = &mut shares[span.clone()];
            let mut sum = f32x8::splat(simd, 0.0);
            for (slots, share) in self.weights[span].iter().zip(&mut *shares) {
                let weight = I::gather(simd, weights, slots);
                sum += weight;
                *share = weight.into();
            }
            let old = load(simd, total);
            let new = sum * old + slack;
            let scale = old / new;
            *total = new.into();
            for share in shares {
                *share = (load(simd, share) * scale).into();
            }
        }
    }
}

/// The rows, or the columns. A line hears from each box once, about the whole *segment* of
/// candidates that they have in common. Hearing from each candidate would count the box's
/// evidence several times over.
pub(super) struct Lines<I> {
    groups: Vec<u8>,
    weights: Route<I>,
    shares: Route<I>,
    /// A segment's divisor lies in the slot of its last candidate; every other slot holds zero.
    divisors: Vec<Lanes>,
    claims: Vec<Lanes>,
}

impl<I: Slot> Lines<I> {
    /// `own` arranges `family`, and `before` the pass that comes before it.
    pub fn new(
        candidates: &Candidates,
        family: Family,
        [own, before, boxes]: [&Layout; 3],
    ) -> Self {
        let mut divisors = vec![[0.0; LANES]; own.vectors];
        let flat = divisors.as_flattened_mut();
        let mut last_box = vec![u16::MAX; candidates.constraints()];
        for (candidate, &slot) in candidates.all.iter().zip(&own.slots).rev() {
            let block = candidate.constraint(Family::Box) as u16;
            if std::mem::replace(&mut last_box[candidate.constraint(family)], block) != block {
                flat[slot as usize] = 1.0;
            }
        }
        Self {
            groups: own.groups.clone(),
            weights: own.route_from(before),
            shares: own.route_from(boxes),
            divisors,
            claims: vec![[0.0; LANES]; MAX_SIDE],
        }
    }

    pub fn reset(&mut self) {
        for divisor in self.divisors.as_flattened_mut() {
            *divisor = f32::from(*divisor != 0.0);
        }
    }

    /// With no `weights`, this pass follows the boxes', so the shares are the weights.
    #[inline(always)]
    pub fn pass<S: Simd>(
        &mut self,
        simd: S,
        settings: Settings,
        (weights, shares): (Option<&[f32]>, &[f32]),
        output: &mut [Lanes],
    ) {
        let [zero, one, cap] = [0.0, 1.0, MAX_DIVISOR].map(|value| f32x8::splat(simd, value));
        let tempering = settings.line_tempering;
        for span in spans(&self.groups) {
            let (from_weights, from_shares) =
                (&self.weights[span.clone()], &self.shares[span.clone()]);
            let (divisors, output) = (&mut self.divisors[span.clone()], &mut output[span]);
            let claims = &mut self.claims[..output.len()];

            let mut sum = f32x8::splat(simd, settings.slack);
            let (mut segment_weight, mut segment_share) = (zero, zero);
            for at in 0..output.len() {
                let share = I::gather(simd, shares, &from_shares[at]);
                let weight = match weights {
                    Some(weights) => I::gather(simd, weights, &from_weights[at]),
                    None => share,
                };
                segment_weight += weight;
                segment_share += share;
                let divisor = load(simd, &divisors[at]);
                let claim = segment_weight * divisor / (one - segment_share * tempering);
                sum += claim;
                (output[at], claims[at]) = (weight.into(), claim.into());
                let goes_on = divisor.simd_eq(zero);
                segment_weight = goes_on.select(segment_weight, zero);
                segment_share = goes_on.select(segment_share, zero);
            }

            let mut scale = one;
            for at in (0..output.len()).rev() {
                let old = load(simd, &divisors[at]);
                let new = (sum - load(simd, &claims[at]) * tempering).min(cap);
                let goes_on = old.simd_eq(zero);
                scale = goes_on.select(scale, old / new);
                divisors[at] = goes_on.select(zero, new).into();
                output[at] = (load(simd, &output[at]) * scale).into();
            }
        }
    }
}

/// The cells, which also renew the biases and name their strongest candidates.
pub(super) struct Cells<I> {
    groups: Vec<u8>,
    weights: Route<I>,
    shares: Route<I>,
    divisors: Vec<Lanes>,
    biases: Vec<Lanes>,
    claims: Vec<Lanes>,
    /// For each cell, in the lanes of its group, the vector with its strongest candidate.
    pub strongest: Vec<[i32; LANES]>,
}

impl<I: Slot> Cells<I> {
    pub fn new(layouts: &Layouts) -> Self {
        let own = &layouts.cells;
        Self {
            groups: own.groups.clone(),
            weights: own.route_from(&layouts.columns),
            shares: own.route_from(&layouts.boxes),
            divisors: vec![[1.0; LANES]; own.vectors],
            biases: vec![[1.0; LANES]; own.vectors],
            claims: vec![[0.0; LANES]; MAX_SIDE],
            strongest: vec![[0; LANES]; own.groups.len()],
        }
    }

    /// Draws new biases, which are then the whole of the weights.
    pub fn reset(&mut self, rng: &mut Rng, weights: &mut [Lanes]) {
        self.divisors.fill([1.0; LANES]);
        for (biases, weights) in self.biases.iter_mut().zip(weights).skip(FIRST) {
            let bytes = rng.next_u64().to_le_bytes();
            *biases = bytes.map(|byte| 1.0 + f32::from(byte) / 1024.0);
            *weights = *biases;
        }
    }

    #[inline(always)]
    pub fn pass<S: Simd>(
        &mut self,
        simd: S,
        settings: Settings,
        (weights, shares): (&[f32], &[f32]),
        output: &mut [Lanes],
    ) {
        let [zero, one, cap] = [0.0, 1.0, MAX_DIVISOR].map(|value| f32x8::splat(simd, value));
        let tempering = settings.cell_tempering;
        let gain = settings.reinforcement * (1.0 - settings.inertia);
        for (span, strongest) in spans(&self.groups).zip(&mut self.strongest) {
            let (from_weights, from_shares) =
                (&self.weights[span.clone()], &self.shares[span.clone()]);
            let (divisors, biases) = (
                &mut self.divisors[span.clone()],
                &mut self.biases[span.clone()],
            );
            let (first, output) = (span.start, &mut output[span]);
            let claims = &mut self.claims[..output.len()];

            let mut sum = f32x8::splat(simd, settings.slack);
            for at in 0..output.len() {
                let weight =
                    I::gather(simd, weights, &from_weights[at]) * load(simd, &divisors[at]);
                let claim = weight / (one - I::gather(simd, shares, &from_shares[at]) * tempering);
                sum += claim;
                (output[at], claims[at]) = (weight.into(), claim.into());
            }

            let mut vector = i32x8::splat(simd, first as i32);
            let (mut top_claim, mut top_vector) = (zero, vector);
            for at in 0..output.len() {
                let claim = load(simd, &claims[at]);
                top_vector = claim.simd_gt(top_claim).select(vector, top_vector);
                top_claim = top_claim.max(claim);
                vector += 1;

                let rest = sum - claim * tempering;
                let old_bias = load(simd, &biases[at]);
                let pull = rough_log(simd, claim / rest + settings.floor) * gain;
                let bias = rough_exp(simd, rough_log(simd, old_bias) * settings.inertia + pull);
                let divisor = rest.min(cap);
                let weight = load(simd, &output[at]) * bias / (divisor * old_bias);
                (output[at], divisors[at], biases[at]) =
                    (weight.into(), divisor.into(), bias.into());
            }
            *strongest = top_vector.into();
        }
    }
}
