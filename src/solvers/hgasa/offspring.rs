//! The children of one generation. A child is only a parent and a swap until it has survived, so
//! most are never copied.

use crate::search::operators::Truncation;
use crate::search::{Shape, State, Stop, Swap, Trial};

struct Child {
    /// The parent's place in the population.
    parent: usize,
    swap: Swap,
    fitness: u32,
}

pub(super) struct Offspring {
    /// Places in the population, youngest first. In a tie the oldest dies: otherwise it would
    /// anchor the population, which could not drift along a plateau.
    by_age: Vec<usize>,
    children: Vec<Child>,
    /// For each child, and then for the parent of each.
    survives: Vec<bool>,
    truncation: Truncation,
}

impl Offspring {
    pub fn new(population: usize) -> Self {
        Self {
            by_age: (0..population).collect(),
            children: Vec::new(),
            survives: vec![false; 2 * population],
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
            });
        }
        Ok(())
    }

    /// Leaves the better half of the parents and their children in `population`.
    #[inline]
    pub fn keep_better_half<S: Shape>(&mut self, population: &mut [State<S>]) {
        let (children, size) = (&self.children, population.len());
        let parents = children
            .iter()
            .map(|child| population[child.parent].fitness());
        let fitnesses = children.iter().map(|child| child.fitness).chain(parents);
        let best = self.truncation.best(fitnesses, size);
        self.survives.fill(false);
        best.iter().for_each(|&index| self.survives[index] = true);

        // A child takes its parent's place, or if the parent lives on, that of a family that died out.
        let (lives, parent_lives) = self.survives.split_at(size);
        let mut vacancies = (0..size).filter(|&family| !lives[family] && !parent_lives[family]);
        for (place, &index) in self.by_age.iter_mut().zip(best) {
            let Some(child) = children.get(index) else {
                *place = children[index - size].parent;
                continue;
            };
            *place = child.parent;
            if parent_lives[index] {
                *place = children[vacancies.next().expect("as many die as are born")].parent;
                let [parent, copy] = population
                    .get_disjoint_mut([child.parent, *place])
                    .expect("a vacancy is another place");
                copy.clone_from(parent);
            }
            population[*place].apply(child.swap);
        }
    }
}
