//! Replacement: who lives on once children have been bred.
//!
//! A population is kept youngest first and ties go to the young. Otherwise its oldest members
//! would anchor it, and it could not drift along a plateau.

use super::population::{self, Individual, fitnesses};
use super::truncation::Truncation;
use crate::search::Shape;

/// A choice among the functions of this module.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Replacement {
    /// See [`truncate`].
    Truncation,
    /// See [`generational`].
    Generational,
    /// See [`steady_state`].
    SteadyState,
}

/// The best of parents and children survive, in `parents`. There must be as many of each.
pub fn truncate<S: Shape>(
    parents: &mut Vec<Individual<S>>,
    children: &mut Vec<Individual<S>>,
    truncation: &mut Truncation,
) {
    let size = parents.len();
    let best = truncation.best(fitnesses(children).chain(fitnesses(parents)), size);
    let (young, old) = best.split_at(best.partition_point(|&index| index < size));
    for (place, &child) in young.iter().enumerate() {
        children.swap(place, child);
    }
    for (place, &parent) in children[young.len()..].iter_mut().zip(old) {
        place.copy_from(&parents[parent - size]);
    }
    std::mem::swap(parents, children);
}

/// The children replace all but the `elite` best parents, for whom `children` has room at its end.
pub fn generational<S: Shape>(
    parents: &mut Vec<Individual<S>>,
    children: &mut Vec<Individual<S>>,
    elite: usize,
    truncation: &mut Truncation,
) {
    let best = truncation.best(fitnesses(parents), elite);
    for (place, &parent) in children[parents.len() - elite..].iter_mut().zip(best) {
        place.copy_from(&parents[parent]);
    }
    std::mem::swap(parents, children);
}

/// The child replaces the worst individual, unless it is worse still. Gives the place it took.
#[inline]
pub fn steady_state<S: Shape>(
    parents: &mut [Individual<S>],
    child: &Individual<S>,
) -> Option<usize> {
    let worst = population::worst(parents);
    (child.fitness <= parents[worst].fitness).then(|| {
        parents[worst].copy_from(child);
        worst
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Nine;

    /// Individuals that are known by the letter in their cells.
    fn named(names: &str, fitnesses: [u32; 4]) -> Vec<Individual<Nine>> {
        let individual = |(name, fitness)| Individual {
            cells: [name; 81],
            fitness,
        };
        names.bytes().zip(fitnesses).map(individual).collect()
    }

    #[test]
    fn each_replacement_keeps_whom_it_should() {
        let survivors = |replace: fn(&mut Vec<_>, &mut Vec<_>, &mut Truncation)| {
            let (mut parents, mut children) =
                (named("ABCD", [5, 2, 9, 5]), named("abcd", [7, 5, 10, 1]));
            replace(&mut parents, &mut children, &mut Truncation::default());
            String::from_iter(parents.iter().map(|member| char::from(member.cells[0])))
        };
        assert_eq!(survivors(truncate), "bdAB");
        assert_eq!(
            survivors(|old, young, best| generational(old, young, 0, best)),
            "abcd"
        );
        assert_eq!(
            survivors(|old, young, best| generational(old, young, 2, best)),
            "abAB"
        );
        assert_eq!(
            survivors(|old, young, _| _ = steady_state(old, &young[0])),
            "ABaD"
        );
        assert_eq!(
            survivors(|old, young, _| _ = steady_state(old, &young[2])),
            "ABCD"
        );
    }
}
