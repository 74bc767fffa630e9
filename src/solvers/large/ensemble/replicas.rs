//! Sixteen runs of belief propagation, one in each lane of a vector.
//!
//! A candidate's *claim* is its odds within its box, leaving out its cell's message. Its *belief*
//! is its share of the claims on its cell. A cell's *doubt* is the chance that two digits drawn
//! by belief differ.

use fearless_simd::{Level, dispatch, f32x16, i32x16, prelude::*};

use super::layers::{Layer, Layers, Matrix};
use super::lines::Lines;
use super::regime::Regime;
use super::swaps::Swaps;
use crate::rng::Rng;
use crate::solvers::large::candidates::Candidates;

const REPLICAS: usize = 16;

/// It keeps the square of a claim from becoming subnormal, which some CPUs are slow at.
const LEAST_CLAIM: f32 = 1e-15;
/// The reinforcement's level starts low, since replicas that harden at once stay far from any
/// solution. Its limits keep every weight in the range of `f32`.
const FIRST_LEVEL: f32 = 0.06;
const LOWEST_LEVEL: f32 = -0.3;
const HIGHEST_LEVEL: f32 = 1.0;
/// About the mean belief in the hard band.
const FIRST_BELIEF: f32 = 0.2;
/// The weight of a site's swaps, times this, is what raises its bias. It was tuned with the regimes.
const SWAP_GAIN: f32 = 11.0;
/// Weighing the swaps this seldom costs no measurable success; half as often costs up to a fifth.
const SWEEPS_PER_WEIGHING: u64 = 2;
/// A natural logarithm in the units of [`rough_log`].
const NAT: f32 = (1 << 23) as f32 * std::f32::consts::LOG2_E;

/// The replicas, whatever instructions they are compiled for.
pub(super) trait Sweeper {
    /// Forgets everything, and draws random claims for a round of so many sweeps.
    fn reset(&mut self, rng: &mut Rng, sweeps: u64);

    /// Updates every message once, one digit after another.
    fn sweep(&mut self);

    /// Writes the open cells of a replica that has a solution, or else of the one with least doubt.
    fn read(&mut self, cells: &mut [u8]);

    /// The reinforcement's level, as a mean over the replicas.
    fn level(&self) -> f32;

    #[cfg(test)]
    fn claims(&self) -> Vec<f32>;
}

/// Replicas that use the instructions of `level`.
pub(super) fn replicas<'a>(
    level: Level,
    candidates: &'a Candidates,
    regimes: &[Regime<f32>],
) -> Box<dyn Sweeper + 'a> {
    dispatch!(level, simd => Box::new(Replicas::new(simd, candidates, regimes)) as Box<dyn Sweeper>)
}

/// What a sweep keeps for an open cell.
#[derive(Clone, Copy)]
struct CellSums<S: Simd> {
    /// The claims that this sweep has renewed, and the slack.
    renewed: f32x16<S>,
    /// The squares of those claims.
    squares: f32x16<S>,
    /// The claims that this sweep has still to renew.
    pending: f32x16<S>,
    doubt: f32x16<S>,
}

#[derive(Clone, Copy)]
struct SiteState<S: Simd> {
    claim: f32x16<S>,
    log_bias: f32x16<S>,
    recent_belief: f32x16<S>,
}

struct Replicas<'a, S: Simd> {
    simd: S,
    open: &'a [usize],
    layers: Layers,
    regime: Regime<f32x16<S>>,
    sites: Vec<SiteState<S>>,
    cells: Vec<CellSums<S>>,
    /// The messages of the bands and of the stacks, and where each layer's begin.
    messages: [Vec<f32x16<S>>; 2],
    starts: Vec<[usize; 2]>,
    lines: Lines<S>,
    swaps: Swaps,
    /// For each site, its odds in the last sweep, and the weight of its swaps.
    swap_odds: Vec<f32x16<S>>,
    swap_weights: Vec<f32x16<S>>,
    /// The sweeps of this round so far.
    sweeps: u64,
    /// For each site of the layer in hand, its bias times its cell's message.
    priors: Vec<f32x16<S>>,
    level: f32x16<S>,
    /// The most that the level moves in a sweep.
    step: f32x16<S>,
    phase: f32x16<S>,
    doubt: f32x16<S>,
    strongest: Vec<f32x16<S>>,
}

impl<'a, S: Simd> Replicas<'a, S> {
    /// They are ready to sweep once they have been reset. The replicas take `regimes` in turn.
    fn new(simd: S, candidates: &'a Candidates, regimes: &[Regime<f32>]) -> Self {
        let layers = Layers::new(candidates);
        let zero = f32x16::splat(simd, 0.0);
        let regime =
            Regime::gather(|of| f32x16::from_fn(simd, |lane| of(&regimes[lane % regimes.len()])));
        let most = |of: fn(&Layer) -> usize| layers.layers.iter().map(of).max().unwrap_or(0);
        let entries = most(|layer| layer.entries[0].max(layer.entries[1]));
        // A sweep reads old messages of bands only to estimate from them. Layers that have no such
        // need share one place, which then stays in the cache.
        let (mut starts, mut ends) = (Vec::new(), [entries, 0]);
        for Layer {
            matrices, entries, ..
        } in &layers.layers
        {
            let keeps = matrices[0]
                .iter()
                .any(|matrix| matches!(matrix, Matrix::Estimated { .. }));
            starts.push([if keeps { ends[0] } else { 0 }, ends[1]]);
            ends = [
                ends[0] + if keeps { entries[0] } else { 0 },
                ends[1] + entries[1],
            ];
        }
        let sums = CellSums {
            renewed: zero,
            squares: zero,
            pending: zero,
            doubt: zero,
        };
        Self {
            simd,
            open: &candidates.open,
            regime,
            sites: vec![
                SiteState {
                    claim: zero,
                    log_bias: zero,
                    recent_belief: zero,
                };
                layers.sites.len()
            ],
            cells: vec![sums; candidates.open.len()],
            messages: ends.map(|end| vec![zero; end]),
            starts,
            lines: Lines::new(simd, entries, regime.box_slack, regime.tempering),
            swaps: Swaps::new(candidates, &layers.site_of),
            swap_odds: vec![zero; layers.sites.len()],
            swap_weights: vec![zero; layers.sites.len()],
            sweeps: 0,
            priors: vec![zero; most(|layer| layer.sites.len())],
            level: zero,
            step: zero,
            phase: zero,
            doubt: zero,
            strongest: vec![zero; candidates.open.len()],
            layers,
        }
    }

    /// Weighs the swaps, finds each cell's doubt, and steps the thermostat to a new reinforcement.
    #[inline(always)]
    fn begin_sweep(&mut self) -> f32x16<S> {
        let (simd, regime) = (self.simd, &self.regime);
        let (zero, one) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 1.0));
        if self.sweeps.is_multiple_of(SWEEPS_PER_WEIGHING) {
            self.swaps
                .weigh(simd, &self.swap_odds, &mut self.swap_weights);
        }
        self.sweeps += 1;
        let mut doubts = zero;
        for cell in &mut self.cells {
            *cell = CellSums {
                doubt: one - cell.squares / (cell.renewed * cell.renewed),
                pending: cell.renewed - regime.cell_slack,
                renewed: regime.cell_slack,
                squares: zero,
            };
            doubts += cell.doubt;
        }
        self.doubt = doubts / self.cells.len() as f32;
        let error = self.doubt - regime.target;
        self.level += self.step * error / (self.doubt + regime.target);
        self.level = self.level.max(LOWEST_LEVEL).min(HIGHEST_LEVEL);
        self.phase += regime.pace;
        self.phase = self.phase.simd_ge(one).select(self.phase - one, self.phase);
        self.level + regime.response * error + regime.swing * (self.phase - 0.5)
    }

    #[inline(always)]
    fn update_layer(&mut self, index: usize, reinforcement: f32x16<S>) {
        let (simd, regime, layer) = (self.simd, self.regime, &self.layers.layers[index]);
        let sites = &self.layers.sites[layer.sites.clone()];
        let states = &mut self.sites[layer.sites.clone()];
        let (cells, priors) = (&mut self.cells[..], &mut self.priors[..sites.len()]);
        let [bands, stacks] = &mut self.messages;
        let bands = &mut bands[self.starts[index][0]..];
        let stacks = &mut stacks[self.starts[index][1]..];
        let one = f32x16::splat(simd, 1.0);
        let (fatigue, persistence) = (regime.fatigue * NAT, regime.persistence * NAT);

        // Hear the swaps and the cells, and renew the biases.
        let swap_odds = &mut self.swap_odds[layer.sites.clone()];
        let swap_weights = &self.swap_weights[layer.sites.clone()];
        let weights = &mut self.lines.weights[..];
        for (at, (site, state)) in sites.iter().zip(&mut *states).enumerate() {
            let (cell, claim) = (&mut cells[usize::from(site.cell)], state.claim);
            cell.pending = (cell.pending - claim).max(0.0);
            let rivals = cell.renewed + cell.pending;
            let message = one / (rivals + claim * (one - regime.tempering));
            let power = reinforcement - regime.caution * cell.doubt;
            let (odds, belief) = (claim * message, claim / (rivals + claim));
            let rise = belief - state.recent_belief;
            let swaps = swap_weights[at] * SWAP_GAIN + one;
            let aim = (rough_log(simd, odds + regime.floor) * power
                + rough_log(simd, swaps) * regime.swapping)
                + (rise * persistence - belief * fatigue);
            swap_odds[at] = odds.min(regime.swap_odds);
            state.recent_belief += rise * regime.recency;
            state.log_bias = aim + (state.log_bias - aim) * regime.memory;
            let prior = rough_exp(simd, state.log_bias) * message;
            priors[at] = prior;
            let [in_band, in_stack] = site.entries.map(usize::from);
            weights[in_band] += prior * stacks[in_stack];
        }
        self.lines.pass(&layer.matrices[0], bands);

        let weights = &mut self.lines.weights[..];
        for (site, &prior) in sites.iter().zip(&*priors) {
            let [in_band, in_stack] = site.entries.map(usize::from);
            weights[in_stack] += prior * bands[in_band];
        }
        self.lines.pass(&layer.matrices[1], stacks);

        // Renew the claims.
        let totals = &self.lines.totals[..];
        for ((site, state), &prior) in sites.iter().zip(states).zip(&*priors) {
            let [in_band, in_stack] = site.entries.map(usize::from);
            let from_lines = bands[in_band] * stacks[in_stack];
            let rivals = totals[usize::from(site.block)] - from_lines * prior * regime.tempering;
            let claim = from_lines * rough_exp(simd, state.log_bias) / rivals + LEAST_CLAIM;
            let cell = &mut cells[usize::from(site.cell)];
            state.claim = claim;
            cell.renewed += claim;
            cell.squares += claim * claim;
        }
    }

    /// The replicas, as bits, in which the strongest claims on the cells make no clash.
    #[inline(always)]
    fn solved(&mut self) -> u16 {
        self.strongest.fill(f32x16::splat(self.simd, 0.0));
        for (site, state) in self.layers.sites.iter().zip(&self.sites) {
            let strongest = &mut self.strongest[usize::from(site.cell)];
            *strongest = strongest.max(state.claim);
        }
        let mut clean = u16::MAX;
        let mut taken = vec![0; 3 * self.layers.layers.len()];
        for layer in &self.layers.layers {
            taken.fill(0);
            for at in layer.sites.clone() {
                let site = self.layers.sites[at];
                let strongest = self.strongest[usize::from(site.cell)];
                let takers = self.sites[at].claim.simd_eq(strongest).to_bitmask() as u16;
                for unit in site.units.map(usize::from) {
                    clean &= !(taken[unit] & takers);
                    taken[unit] |= takers;
                }
            }
            if clean == 0 {
                break;
            }
        }
        clean
    }
}

impl<S: Simd> Sweeper for Replicas<'_, S> {
    fn reset(&mut self, rng: &mut Rng, sweeps: u64) {
        let simd = self.simd;
        simd.vectorize(
            #[inline(always)]
            || {
                let zero = f32x16::splat(simd, 0.0);
                for cell in &mut self.cells {
                    (cell.renewed, cell.squares) = (self.regime.cell_slack, zero);
                }
                for (site, state) in self.layers.sites.iter().zip(&mut self.sites) {
                    let draws = [rng.next_u64(), rng.next_u64()].map(u64::to_le_bytes);
                    let draws = f32x16::from_fn(simd, |lane| draws.as_flattened()[lane].into());
                    // Claims from 0.3 to 0.5 are about what a sweep gives, and differ enough.
                    let claim = draws * (0.2 / 256.0) + 0.3;
                    *state = SiteState {
                        claim,
                        log_bias: zero,
                        recent_belief: f32x16::splat(simd, FIRST_BELIEF),
                    };
                    let cell = &mut self.cells[usize::from(site.cell)];
                    cell.renewed += claim;
                    cell.squares += claim * claim;
                }
                self.swap_odds.fill(zero);
                self.sweeps = 0;
                for messages in &mut self.messages {
                    messages.fill(f32x16::splat(simd, 0.3));
                }
                self.step = self.regime.gain / sweeps as f32;
                (self.level, self.phase) = (f32x16::splat(simd, FIRST_LEVEL), zero);
            },
        );
    }

    fn sweep(&mut self) {
        self.simd.vectorize(
            #[inline(always)]
            || {
                let reinforcement = self.begin_sweep();
                for layer in 0..self.layers.layers.len() {
                    self.update_layer(layer, reinforcement);
                }
            },
        );
    }

    fn read(&mut self, cells: &mut [u8]) {
        let solved = self.simd.vectorize(
            #[inline(always)]
            || self.solved(),
        );
        let surest = || (0..REPLICAS).min_by(|&a, &b| self.doubt[a].total_cmp(&self.doubt[b]));
        let lane = (0..REPLICAS)
            .find(|lane| solved >> lane & 1 == 1)
            .or_else(surest)
            .unwrap_or(0);
        for layer in &self.layers.layers {
            for at in layer.sites.clone() {
                let cell = usize::from(self.layers.sites[at].cell);
                if self.sites[at].claim[lane] == self.strongest[cell][lane] {
                    cells[self.open[cell]] = layer.digit;
                }
            }
        }
    }

    fn level(&self) -> f32 {
        self.level.iter().sum::<f32>() / REPLICAS as f32
    }

    #[cfg(test)]
    fn claims(&self) -> Vec<f32> {
        self.sites.iter().flat_map(|state| *state.claim).collect()
    }
}

const BITS_OF_ONE: i32 = 1f32.to_bits() as i32;

/// Roughly 2²³ times the binary logarithm, read off the float's bits as in `bp`.
#[inline(always)]
fn rough_log<S: Simd>(simd: S, value: f32x16<S>) -> f32x16<S> {
    simd.cvt_f32_i32x16(value.bitcast::<i32x16<S>>() - BITS_OF_ONE)
}

/// The inverse of [`rough_log`].
#[inline(always)]
fn rough_exp<S: Simd>(simd: S, log: f32x16<S>) -> f32x16<S> {
    (simd.cvt_i32_f32x16(log) + BITS_OF_ONE).bitcast()
}
