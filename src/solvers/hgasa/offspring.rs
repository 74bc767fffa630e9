//! The children of one generation. A child is only a parent and a swap until it has survived, so
//! most are never copied.

use crate::search::operators::Truncation;
use crate::search::{Shape, State, Stop, Swap, Trial};

struct Child {
    /// The parent's place in the population.
    parent: usize,
    swap: Swap,
    fitness: u32,
    survives: bool,
    parent_survives: bool,
}

pub(super) struct Offspring {
    /// Places in the population, youngest first. In a tie the oldest dies: otherwise it would
    /// anchor the population, which could not drift along a plateau.
    by_age: Vec<usize>,
    children: Vec<Child>,
    truncation: Truncation,
}

impl Offspring {
    pub fn new(population: usize) -> Self {
        Self {
            by_age: (0..population).collect(),
            children: Vec::new(),
            truncation: Truncation::default(),
        }
    }

    /// Scores a child of each individual, youngest parent first.
    #[inline(always)]
    pub fn breed<S: Shape>(
        &mut self,
        population: &[State<S>],
        trial: &mut Trial<S>,
    ) -> Result<(), Stop> {
        self.children.clear();
        for &parent in &self.by_age {
            let (state, (swap, _)) = (&population[parent], trial.propose());
            let change = trial.evaluate_swap(state, swap)?;
            let fitness = state.fitness().wrapping_add_signed(change);
            self.children.push(Child {
                parent,
                swap,
                fitness,
                survives: false,
                parent_survives: false,
            });
        }
        Ok(())
    }

    /// Leaves the better half of the parents and their children in `population`.
    #[inline]
    pub fn keep_better_half<S: Shape>(&mut self, population: &mut [State<S>]) {
        let fitnesses = (self.children.iter().map(|child| child.fitness))
            .chain(population.iter().map(State::fitness));
        self.truncation.rank(fitnesses, population.len());
        for child in &mut self.children {
            child.survives = self.truncation.admits(child.fitness);
        }
        for child in &mut self.children {
            child.parent_survives = self.truncation.admits(population[child.parent].fitness());
        }

        // A child takes its parent's place, or if the parent lives on, that of a family that died out.
        let children = self.children.iter();
        let mut vacancies =
            (children.clone()).filter(|child| !child.survives && !child.parent_survives);
        self.by_age.clear();
        for child in children.clone().filter(|child| child.survives) {
            let mut place = child.parent;
            if child.parent_survives {
                place = vacancies.next().expect("as many die as are born").parent;
                let [parent, copy] = population
                    .get_disjoint_mut([child.parent, place])
                    .expect("a vacancy is another place");
                copy.clone_from(parent);
            }
            population[place].apply(child.swap);
            self.by_age.push(place);
        }
        let parents = children.filter(|child| child.parent_survives);
        self.by_age.extend(parents.map(|child| child.parent));
    }
}
