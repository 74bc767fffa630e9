//! The paper's cultural genetic algorithm, on the box form.

mod belief;

use belief::BeliefSpace;

use super::MAX_COUNT;
use super::population::{self, Individual, Tournament, Truncation};
use crate::puzzle::BoxShape;
use crate::search::{Parameters, SAMPLING, Shape, Solver, Stop, Trial};

pub(super) struct Cultural {
    population: usize,
    tournament: Tournament,
    swap_rate: f64,
    restart: usize,
    replacement: Replacement,
    learns: bool,
}

#[derive(Clone, Copy)]
enum Replacement {
    /// The best of parents and children survive, children winning ties.
    Truncation,
    /// The children replace their parents.
    Generational,
}

impl Solver for Cultural {
    const NAME: &str = "cga";
    const ABOUT: &str = "The paper's cultural genetic algorithm on the box form";
    const FAMILY: &str = SAMPLING;
    const CONTROL: Option<&str> = Some("swaps");

    fn configure(parameters: &mut Parameters) -> Self {
        let replacements = [
            ("truncation", Replacement::Truncation),
            ("generational", Replacement::Generational),
        ];
        let cga = Self {
            population: population::size(parameters, 100, 1),
            tournament: Tournament::configure(parameters),
            swap_rate: parameters.real(
                "swap_rate",
                0.5,
                0.0..=10.0,
                "Swaps in a mutation for each point of the best fitness, rounded up",
            ),
            restart: parameters.whole(
                "restart",
                500,
                1..=MAX_COUNT,
                "Generations without improvement before it starts afresh",
            ),
            replacement: parameters.choice(
                "replacement",
                &replacements,
                "Whether the best of parents and children survive, or just the children",
            ),
            learns: parameters.choice(
                "belief",
                &[("basic", false), ("learned", true)],
                "Whether swaps also lean towards the digits that the elite hold",
            ),
        };
        parameters.tune("population", 2.0..=500.0);
        parameters.tune("swap_rate", 0.01..=1.0);
        parameters.tune("restart", 5.0..=1000.0);
        parameters.tune_options("replacement");
        parameters.tune_options("belief");
        cga
    }

    fn search<S: Shape>(&self, trial: &mut Trial<S>) -> Result<(), Stop> {
        let mut truncation = Truncation::default();
        loop {
            let mut parents = (0..self.population)
                .map(|_| Individual::random(trial))
                .collect::<Result<Vec<_>, _>>()?;
            let mut children = parents.clone();
            let mut beliefs = BeliefSpace::new(trial.shape(), self.swap_rate, self.learns);
            beliefs.accept(&parents);
            while beliefs.stale_generations() < self.restart {
                population::observe(trial, &parents, Some(beliefs.swaps() as f64));
                for child in &mut children {
                    let mother = self.tournament.pick(&parents, trial.rng());
                    let father = self.tournament.pick(&parents, trial.rng());
                    beliefs.cross(&mother.cells, &father.cells, &mut child.cells, trial.rng());
                    beliefs.influence(&mut child.cells, trial);
                    child.fitness = trial.evaluate(child.cells.as_ref())?;
                }
                if let Replacement::Truncation = self.replacement {
                    keep_fit_parents(&mut children, &parents, &mut truncation);
                }
                std::mem::swap(&mut parents, &mut children);
                beliefs.accept(&parents);
                trial.next_iteration();
            }
        }
    }

    fn memory(&self, shape: BoxShape) -> u64 {
        population::memory(self.population, 2, shape)
    }
}

/// Leaves the best of both generations in `children`, youngest first, so that in the next
/// tie between parents it is the oldest that dies.
fn keep_fit_parents<S: Shape>(
    children: &mut [Individual<S>],
    parents: &[Individual<S>],
    truncation: &mut Truncation,
) {
    truncation.rank(
        children.iter().chain(parents).map(|member| member.fitness),
        parents.len(),
    );
    let mut kept = 0;
    for index in 0..children.len() {
        if truncation.admits(children[index].fitness) {
            children.swap(kept, index);
            kept += 1;
        }
    }
    let survivors = parents
        .iter()
        .filter(|parent| truncation.admits(parent.fitness));
    for (place, parent) in children[kept..].iter_mut().zip(survivors) {
        place.copy_from(parent);
    }
}
