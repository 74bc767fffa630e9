//! Sorting, grouping and mapping lists, for code that is not in a solver's inner loop.
//!
//! A sort, a B-tree or a parallel loop is compiled afresh for each type and closure, and each copy
//! is as large as a small module. These work on indices, so all their callers share one copy.

use std::cmp::Ordering;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Stable sorts.
pub(crate) trait Order<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.order_by(|one, other| key(one).cmp(&key(other)));
    }
}

impl<T> Order<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let swaps = swaps_that_sort(self.len(), &|one, other| compare(&self[one], &self[other]));
        for (place, other) in swaps.into_iter().enumerate() {
            self.swap(place, other);
        }
    }
}

/// For each place in turn, the place to swap it with.
fn swaps_that_sort(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut swaps: Vec<_> = (0..length).collect();
    swaps.sort_by(|&one, &other| compare(one, other));
    for place in 0..length {
        // An item that lay before this place has been swapped away, perhaps more than once.
        while swaps[place] < place {
            swaps[place] = swaps[swaps[place]];
        }
    }
    swaps
}

/// The items in order, each once.
pub(crate) fn distinct<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.order_by(T::cmp);
    items.dedup();
    items
}

/// The keys in order, each with its values as they came.
pub(crate) fn grouped<K: Ord, V>(pairs: impl IntoIterator<Item = (K, V)>) -> Vec<(K, Vec<V>)> {
    let (mut pairs, mut groups) = (Vec::from_iter(pairs), Vec::<(K, Vec<V>)>::new());
    pairs.order_by(|one, other| one.0.cmp(&other.0));
    for (key, value) in pairs {
        match groups.last_mut() {
            Some((last, values)) if *last == key => values.push(value),
            _ => groups.push((key, vec![value])),
        }
    }
    groups
}

/// What `make` gives for each index below `count`, made on the threads of the current pool.
pub(crate) fn in_parallel<T: Send>(count: usize, make: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let slots: Vec<_> = (0..count).map(|_| Mutex::new(None)).collect();
    for_each_in_parallel(count, &|index| {
        let made = make(index);
        *slots[index].lock().expect("it is locked only here") = Some(made);
    });
    let made = |slot: Mutex<_>| slot.into_inner().ok()?;
    slots.into_iter().filter_map(made).collect()
}

/// The same for work that can fail. It gives the first error in order, and starts nothing after one.
pub(crate) fn try_in_parallel<T: Send, E: Send>(
    count: usize,
    make: impl Fn(usize) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    let failed = AtomicUsize::new(count);
    let made = in_parallel(count, |index| {
        let made = (index < failed.load(Relaxed)).then(|| make(index))?;
        Some(made.inspect_err(|_| _ = failed.fetch_min(index, Relaxed)))
    });
    made.into_iter().flatten().collect()
}

fn for_each_in_parallel(count: usize, work: &(dyn Fn(usize) + Sync)) {
    // One item may take far longer than its neighbours, so threads take them one at a time.
    let next = AtomicUsize::new(0);
    let take = || Some(next.fetch_add(1, Relaxed)).filter(|&index| index < count);
    let work_through = || std::iter::from_fn(take).for_each(work);
    if count <= 1 {
        return work_through();
    }
    rayon_core::scope(|scope| {
        for _ in 0..count.min(rayon_core::current_num_threads()) {
            scope.spawn(|_| work_through());
        }
    });
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};

    use super::*;
    use crate::rng::Rng;

    #[test]
    fn each_gives_what_the_standard_library_does() {
        let mut rng = Rng::new(1);
        for length in 0..200 {
            let pairs: Vec<_> = (0..length).map(|index| (rng.below(20), index)).collect();
            let (mut ours, mut theirs) = (pairs.clone(), pairs.clone());
            ours.order_by_key(|pair| pair.0);
            theirs.sort_by_key(|pair| pair.0);
            assert_eq!(ours, theirs);

            let keys = || pairs.iter().map(|pair| pair.0);
            assert_eq!(
                distinct(keys()),
                Vec::from_iter(BTreeSet::from_iter(keys()))
            );
            let mut groups = BTreeMap::<_, Vec<_>>::new();
            for &(key, value) in &pairs {
                groups.entry(key).or_default().push(value);
            }
            assert_eq!(grouped(pairs.clone()), Vec::from_iter(groups));
            assert_eq!(in_parallel(length, |index| pairs[index]), pairs);
            let checked = |index: usize| (pairs[index].0 > 0).then_some(index).ok_or(index);
            assert_eq!(
                try_in_parallel(length, checked),
                (0..length).map(checked).collect()
            );
        }
    }
}
