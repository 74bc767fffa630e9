//! The repulsive swarm on the box form, where a velocity is a list of swaps. It is not in the
//! paper: it tests the paper's explanation that the swarm fails because of its moves.

use super::population::{self, Individual};
use crate::puzzle::{BoxShape, Puzzle};
use crate::rng::Rng;
use crate::search::{Group, Parameters, SAMPLING, Shape, Solver, Stop, Trial};

/// How many swaps repulsion looks at to find one that leaves the rival's best.
const REPULSION_TRIES: usize = 4;

pub(super) struct BoxSwarm {
    population: usize,
    inertia: f64,
    attraction: f64,
    repulsion: f64,
    borrowing: f64,
}

/// Pairs of cells to exchange, in order.
type Velocity = Vec<[usize; 2]>;

struct Particle<S: Shape> {
    current: Individual<S>,
    best: Individual<S>,
    velocity: Velocity,
}

impl Solver for BoxSwarm {
    const NAME: &str = "rpso";
    const ABOUT: &str =
        "The repulsive particle swarm on the box form, with lists of swaps as velocities";
    const FAMILY: &str = SAMPLING;

    fn configure(parameters: &mut Parameters) -> Self {
        Self {
            population: population::size(parameters, 20, 2),
            inertia: parameters.real(
                "inertia",
                0.1,
                0.0..=1.0,
                "The chance of replaying each swap of the last velocity",
            ),
            attraction: parameters.real(
                "attraction",
                0.9,
                0.0..=1.0,
                "The chance of restoring each cell that differs from the particle's own best",
            ),
            repulsion: parameters.real(
                "repulsion",
                1.0,
                0.0..=100.0,
                "Mean swaps away from a random other particle's best",
            ),
            borrowing: parameters.real(
                "borrowing",
                0.1,
                0.0..=1.0,
                "The chance of copying each swap of a random particle's velocity",
            ),
        }
    }

    fn takes(&self, _: &Puzzle) -> bool {
        true
    }

    fn search<S: Shape>(&self, trial: &mut Trial<S>) -> Result<(), Stop> {
        let mut swarm = Vec::new();
        for _ in 0..self.population {
            let current = Individual::random(trial)?;
            swarm.push(Particle {
                best: current.clone(),
                current,
                velocity: Velocity::new(),
            });
        }
        let boxes = trial.groups();
        let mut velocity = Velocity::new();
        loop {
            population::observe(trial, swarm.iter().map(|particle| &particle.current), None);
            for index in 0..swarm.len() {
                let rng = trial.rng();
                let (rival, lender) = (rng.other_than(index, swarm.len()), rng.below(swarm.len()));
                velocity.clear();
                velocity.extend(
                    swarm[index]
                        .velocity
                        .iter()
                        .filter(|_| rng.chance(self.inertia)),
                );
                velocity.extend(
                    swarm[lender]
                        .velocity
                        .iter()
                        .filter(|_| rng.chance(self.borrowing)),
                );

                let [particle, rival] = swarm
                    .get_disjoint_mut([index, rival])
                    .expect("a rival is another particle");
                let cells = particle.current.cells.as_mut();
                velocity
                    .iter()
                    .for_each(|&[first, second]| cells.swap(first, second));
                self.attract(
                    cells,
                    particle.best.cells.as_ref(),
                    &boxes,
                    &mut velocity,
                    rng,
                );
                self.repel(cells, rival.best.cells.as_ref(), &mut velocity, trial);
                // The speed limit: without it, replayed and borrowed swaps could multiply.
                velocity.truncate(trial.free_cells());
                std::mem::swap(&mut particle.velocity, &mut velocity);

                particle.current.fitness = trial.evaluate(cells)?;
                if particle.current.fitness <= particle.best.fitness {
                    particle.best.copy_from(&particle.current);
                }
            }
            trial.next_iteration();
        }
    }

    fn memory(&self, shape: BoxShape) -> u64 {
        population::memory(self.population, 34, shape)
    }
}

impl BoxSwarm {
    /// Swaps cells back to the digits that they hold in `best`.
    fn attract(
        &self,
        cells: &mut [u8],
        best: &[u8],
        boxes: &[Group],
        velocity: &mut Velocity,
        rng: &mut Rng,
    ) {
        for Group { cells: free, .. } in boxes {
            for &cell in free {
                if cells[cell] != best[cell]
                    && rng.chance(self.attraction)
                    && let Some(&holder) = free
                        .iter()
                        .find(|&&other| cells[other] == best[cell] && cells[other] != best[other])
                {
                    cells.swap(cell, holder);
                    velocity.push([cell, holder]);
                }
            }
        }
    }

    /// Swaps cells away from where they agree with the rival's best.
    fn repel<S: Shape>(
        &self,
        cells: &mut [u8],
        rival: &[u8],
        velocity: &mut Velocity,
        trial: &mut Trial<S>,
    ) {
        for _ in 0..(self.repulsion + trial.rng().unit()) as usize {
            let mut proposals = (0..REPULSION_TRIES).map(|_| trial.propose().0.cells());
            if let Some([first, second]) =
                proposals.find(|pair| pair.iter().any(|&cell| cells[cell] == rival[cell]))
            {
                cells.swap(first, second);
                velocity.push([first, second]);
            }
        }
    }
}
