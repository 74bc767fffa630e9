//! Random cages and jigsaw regions, for the generator.

use itertools::Itertools;

use crate::puzzle::{Grid, Kind, Variant, neighbours};
use crate::rng::Rng;

/// The sizes that new cages aim for, each as often as it is listed.
const SIZES: [usize; 8] = [2, 2, 2, 3, 3, 3, 4, 4];
/// A lone cell joins a cage only up to this size, since larger cages say little.
const LARGEST_DRAWN: usize = 5;

/// `blank` with random cages that `solution` satisfies: everywhere, or in place of those of an
/// earlier drawing that touch one cell. `None` for a kind that has no cages.
pub(super) fn with_cages(
    blank: &Variant,
    solution: &Grid,
    earlier: Option<(&Variant, usize)>,
    rng: &mut Rng,
) -> Option<Variant> {
    let distinct = match blank.kind() {
        Kind::Killer => true,
        Kind::Calcudoku => false,
        _ => return None,
    };
    let (side, digits) = (solution.width(), solution.cells());
    let mut cages = earlier.map_or(Vec::new(), |(earlier, cell)| {
        let near = neighbours(cell, side).chain([cell]).collect_vec();
        let cages = earlier.structure().cages().cloned();
        (cages.filter(|cage| !near.iter().any(|cell| cage.cells().contains(cell)))).collect()
    });
    let mut free = vec![true; side * side];
    for &cell in cages.iter().flat_map(|cage| cage.cells()) {
        free[cell] = false;
    }
    let may_join = |cage: &[usize], cell: usize| {
        !distinct || cage.iter().all(|&other| digits[other] != digits[cell])
    };
    for cells in cut(side, free, rng, may_join) {
        let held: Vec<u128> = cells.iter().map(|&cell| digits[cell].into()).collect();
        let (sign, target) = match distinct {
            true => ("", held.iter().sum()),
            false => random_clue(&held, rng),
        };
        cages.push(
            blank
                .rule(sign, vec![target], cells)
                .expect("the clue is true"),
        );
    }
    let drawn = blank.clone().with_rules(cages);
    Some(drawn.expect("each free cell was put in one cage"))
}

/// A jigsaw after two neighbouring regions have traded a cell each, if a random try leaves both in
/// one piece.
pub(super) fn with_cells_traded(jigsaw: &Variant, rng: &mut Rng) -> Option<Variant> {
    let (side, regions) = (jigsaw.structure().width, &jigsaw.structure().regions);
    let (one, other) = (rng.below(side), rng.below(side));
    let mut pick = |from: usize, to: usize| {
        let touches =
            |&cell: &usize| neighbours(cell, side).any(|next| regions[to].contains(&next));
        let border: Vec<_> = regions[from].iter().positions(touches).collect();
        (from != to && !border.is_empty()).then(|| border[rng.below(border.len())])
    };
    let (given, taken) = (pick(one, other)?, pick(other, one)?);
    let mut traded = regions.clone();
    (traded[one][given], traded[other][taken]) = (regions[other][taken], regions[one][given]);
    if !is_connected(&traded[one], side) || !is_connected(&traded[other], side) {
        return None;
    }
    traded.iter_mut().for_each(|region| region.sort_unstable());
    traded.sort();
    jigsaw.clone().with_regions(traded).ok()
}

fn is_connected(cells: &[usize], side: usize) -> bool {
    let (mut unreached, mut pending) = (cells[1..].to_vec(), vec![cells[0]]);
    while let Some(cell) = pending.pop() {
        pending.extend(unreached.extract_if(.., |other| {
            neighbours(cell, side).any(|next| next == *other)
        }));
    }
    unreached.is_empty()
}

/// A true clue for these digits. Pairs lean to the operations that only they can have.
fn random_clue(digits: &[u128], rng: &mut Rng) -> (&'static str, u128) {
    match *digits {
        [only] => ("+", only),
        [one, other] if one.max(other).is_multiple_of(one.min(other)) && rng.chance(0.6) => {
            ("/", one.max(other) / one.min(other))
        }
        [one, other] if rng.chance(0.4) => ("-", one.abs_diff(other)),
        _ if rng.chance(0.5) => ("x", digits.iter().product()),
        _ => ("+", digits.iter().sum()),
    }
}

/// Cuts the free cells into small connected groups, with as few lone cells as come easily.
fn cut(
    side: usize,
    mut free: Vec<bool>,
    rng: &mut Rng,
    may_join: impl Fn(&[usize], usize) -> bool,
) -> Vec<Vec<usize>> {
    let mut seeds: Vec<usize> = (0..free.len()).collect();
    rng.shuffle(&mut seeds);
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for seed in seeds {
        if !std::mem::take(&mut free[seed]) {
            continue;
        }
        let mut group = vec![seed];
        for _ in 1..SIZES[rng.below(SIZES.len())] {
            let border = group.iter().flat_map(|&cell| neighbours(cell, side));
            let border: Vec<_> = border
                .filter(|&cell| free[cell] && may_join(&group, cell))
                .collect();
            if !border.is_empty() {
                let next = border[rng.below(border.len())];
                free[next] = false;
                group.push(next);
            }
        }
        let hosts = groups.iter_mut().filter(|host| {
            group.len() == 1
                && host.len() < LARGEST_DRAWN
                && neighbours(seed, side).any(|cell| host.contains(&cell))
                && may_join(host, seed)
        });
        match hosts.min_by_key(|host| host.len()) {
            Some(host) => host.push(seed),
            None => groups.push(group),
        }
    }
    groups
}
