//! The repulsive swarm on the box form, where a velocity is a list of swaps. It is not in the
//! paper: it tests the paper's explanation that the swarm fails because of its moves.
//!
//! ```text
//! start each particle at rest, on a random grid
//! repeat, for each particle in turn:
//!     replay some swaps of its last velocity, and some of a random particle's
//!     swap some cells back to the digits that they hold in its own best grid
//!     swap some cells away from a random rival's best grid
//!     the swaps that it made are its new velocity
//!     if the grid is no worse than its best, it becomes the best
//! ```

mod particle;
mod velocity;

use particle::{FreeCells, Particle};
use velocity::{Probability, Velocity};

use crate::puzzle::{BoxShape, Puzzle};
use crate::rng::Rng;
use crate::search::operators::population;
use crate::search::{Parameters, SAMPLING, Shape, Solver, Stop, Trial};

/// How many swaps repulsion looks at to find one that leaves the rival's best.
const REPULSION_TRIES: usize = 4;

pub(super) struct BoxSwarm {
    population: usize,
    inertia: Probability,
    attraction: Probability,
    repulsion: f64,
    borrowing: Probability,
}

impl Solver for BoxSwarm {
    const NAME: &str = "rpso";
    const ABOUT: &str =
        "The repulsive particle swarm on the box form, with lists of swaps as velocities";
    const FAMILY: &str = SAMPLING;

    fn configure(parameters: &mut Parameters) -> Self {
        Self {
            population: population::size(parameters.tuned(2.0..=200.0), 20, 2),
            inertia: Probability::of(parameters.tuned(0.0..=1.0).real(
                "inertia",
                0.1,
                0.0..=1.0,
                "The chance of replaying each swap of the last velocity",
            )),
            attraction: Probability::of(parameters.tuned(0.0..=1.0).real(
                "attraction",
                0.9,
                0.0..=1.0,
                "The chance of restoring each cell that differs from the particle's own best",
            )),
            repulsion: parameters.tuned(0.1..=5.0).real(
                "repulsion",
                1.0,
                0.0..=100.0,
                "Mean swaps away from a random other particle's best",
            ),
            borrowing: Probability::of(parameters.tuned(0.0..=1.0).real(
                "borrowing",
                0.1,
                0.0..=1.0,
                "The chance of copying each swap of a random particle's velocity",
            )),
        }
    }

    fn takes(&self, _: &Puzzle) -> bool {
        true
    }

    fn search<S: Shape>(&self, trial: &mut Trial<S>) -> Result<(), Stop> {
        let free = FreeCells::new(&trial.groups(), trial.shape().cells());
        let mut swarm = (0..self.population)
            .map(|_| Particle::random(&free, trial))
            .collect::<Result<Vec<_>, _>>()?;
        let mut velocities = vec![Velocity::new(); swarm.len()];
        let mut velocity = Velocity::new();
        loop {
            trial.observe_population(swarm.iter().map(Particle::member), None);
            for index in 0..swarm.len() {
                let rng = trial.rng();
                let (rival, lender) = (rng.other_than(index, swarm.len()), rng.below(swarm.len()));
                let [particle, rival] = swarm
                    .get_disjoint_mut([index, rival])
                    .expect("a rival is another particle");

                velocity.clear();
                let mut replay = |swap| particle.swap(swap, &mut velocity);
                self.inertia.for_some(&velocities[index], rng, &mut replay);
                self.borrowing
                    .for_some(&velocities[lender], rng, &mut replay);
                self.attract(particle, &mut velocity, rng);
                self.repel(particle, rival.best(), &mut velocity, trial);
                // The speed limit: without it, replayed and borrowed swaps could multiply.
                velocity.truncate(trial.free_cells());
                std::mem::swap(&mut velocities[index], &mut velocity);

                particle.score(trial)?;
            }
            trial.next_iteration();
        }
    }

    fn memory(&self, shape: BoxShape) -> u64 {
        population::memory(self.population, 34, shape)
    }
}

impl BoxSwarm {
    /// Swaps cells back to the digits that they hold in the particle's own best.
    #[inline(always)]
    fn attract<S: Shape>(
        &self,
        particle: &mut Particle<S>,
        velocity: &mut Velocity,
        rng: &mut Rng,
    ) {
        let mut from = 0;
        while let Some(stray) = particle.next_stray(from) {
            if self.attraction.happens(rng) {
                particle.swap(particle.swap_that_restores(stray), velocity);
            }
            from = stray + 1;
        }
    }

    /// Swaps cells away from where they agree with the rival's best.
    #[inline(always)]
    fn repel<S: Shape>(
        &self,
        particle: &mut Particle<S>,
        rival: &[u8],
        velocity: &mut Velocity,
        trial: &mut Trial<S>,
    ) {
        for _ in 0..(self.repulsion + trial.rng().unit()) as u32 {
            let agrees = |cell: usize| particle.cells()[cell] == rival[cell];
            let mut proposals = (0..REPULSION_TRIES).map(|_| trial.propose().0);
            if let Some(swap) =
                proposals.find(|swap| agrees(swap.cells()[0]) | agrees(swap.cells()[1]))
            {
                particle.swap(swap, velocity);
            }
        }
    }
}
