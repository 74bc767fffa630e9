//! The filters for pairs, products and Takuzu's lines.

use super::domains::{Cell, Conflict, Domains, Filtered};
use super::groups::Peers;
use crate::puzzle::Word;

/// Keeps the digits of two cells that have a partner in the table.
#[inline(always)]
pub(super) fn filter_pair<W: Word>(
    [first, second]: [Cell; 2],
    table: &[W],
    domains: &mut Domains<W>,
) -> Filtered {
    let (partners, mut kept, mut met) = (domains.of(second), W::EMPTY, W::EMPTY);
    for digit in domains.of(first).members() {
        kept |= W::only_if(digit, !(table[digit] & partners).is_empty());
        met |= table[digit];
    }
    domains.keep(first, kept)?;
    domains.keep(second, met)
}

pub(super) struct Product {
    cells: Vec<Cell>,
    /// For each cell, the earlier places that must differ from it.
    rivals: Vec<Vec<usize>>,
    target: u128,
}

impl Product {
    /// With more ways than this to fill its cells, they are not tried.
    const MOST_WAYS: usize = 10_000;

    pub fn new(cells: Vec<Cell>, target: u128, peers: &Peers) -> Self {
        let rivals = |place: usize| {
            let differs = |&other: &usize| peers.must_differ(cells[place], cells[other]);
            (0..place).filter(differs).collect()
        };
        Self {
            rivals: (0..cells.len()).map(rivals).collect(),
            cells,
            target,
        }
    }

    pub fn filter<W: Word>(&self, domains: &mut Domains<W>) -> Filtered {
        let mut rest = self.target;
        for &cell in &self.cells {
            for digit in domains.of(cell).if_single().members() {
                rest = divided(rest, digit).ok_or(Conflict)?;
            }
        }
        let mut ways = 1usize;
        for &cell in &self.cells {
            if !domains.of(cell).is_single() {
                let digits = domains.of(cell).members();
                let factors = digits.filter(|&digit| divided(rest, digit).is_some());
                domains.keep(
                    cell,
                    factors.fold(W::EMPTY, |set, digit| set | W::only(digit)),
                )?;
                ways = ways.saturating_mul(domains.of(cell).len());
            }
        }
        if ways > Self::MOST_WAYS {
            return Ok(());
        }
        let mut allowed = vec![W::EMPTY; self.cells.len()];
        self.try_all(self.target, &mut Vec::new(), &mut allowed, domains);
        let mut cells = self.cells.iter().zip(allowed);
        cells.try_for_each(|(&cell, allowed)| domains.keep(cell, allowed))
    }

    /// Allows the digits of each way to go on from those `chosen`, and says whether there is one.
    fn try_all<W: Word>(
        &self,
        rest: u128,
        chosen: &mut Vec<W>,
        allowed: &mut [W],
        domains: &Domains<W>,
    ) -> bool {
        let place = chosen.len();
        let Some(&cell) = self.cells.get(place) else {
            return rest == 1;
        };
        let rivals = self.rivals[place].iter();
        let free = rivals.fold(domains.of(cell), |free, &rival| free & !chosen[rival]);
        let mut fitting = W::EMPTY;
        for digit in free.members() {
            chosen.push(W::only(digit));
            let rest = divided(rest, digit);
            let fits = rest.is_some_and(|rest| self.try_all(rest, chosen, allowed, domains));
            fitting |= W::only_if(digit, fits);
            chosen.pop();
        }
        allowed[place] |= fitting;
        !fitting.is_empty()
    }
}

/// `number` over the digit that is this member of a set, if that is whole.
fn divided(number: u128, member: usize) -> Option<u128> {
    let digit = member as u128 + 1;
    number.is_multiple_of(digit).then(|| number / digit)
}

/// For each of Takuzu's two digits, the places in a line that hold it.
fn held<W: Word>(cells: &[Cell], domains: &Domains<W>) -> [u64; 2] {
    [0, 1].map(|digit| {
        let holds = |&cell: &Cell| u64::from(domains.of(cell) == W::only(digit));
        cells.iter().rfold(0, |bits, cell| bits << 1 | holds(cell))
    })
}

pub(super) fn filter_balanced<W: Word>(cells: &[Cell], domains: &mut Domains<W>) -> Filtered {
    let line = u64::below(cells.len());
    for (digit, held) in held(cells, domains).into_iter().enumerate() {
        let mut barred = held << 1 & held << 2 | held << 1 & held >> 1 | held >> 1 & held >> 2;
        match (2 * held.len()).cmp(&cells.len()) {
            std::cmp::Ordering::Less => {}
            std::cmp::Ordering::Equal => barred |= !held,
            std::cmp::Ordering::Greater => return Err(Conflict),
        }
        for place in (barred & line).members() {
            domains.keep(cells[place], !W::only(digit))?;
        }
    }
    Ok(())
}

/// Two lines that agree in all places but one must differ there.
pub(super) fn filter_differing<W: Word>(cells: &[Cell], domains: &mut Domains<W>) -> Filtered {
    let (ones, others) = cells.split_at(cells.len() / 2);
    let mut open = None;
    for (&one, &other) in ones.iter().zip(others) {
        let [first, second] = [one, other].map(|cell| domains.of(cell));
        let agree = first == second && first.is_single();
        if !agree && ((first & second).is_empty() || open.replace((one, other)).is_some()) {
            return Ok(());
        }
    }
    let (one, other) = open.ok_or(Conflict)?;
    domains.keep(one, !domains.of(other).if_single())?;
    domains.keep(other, !domains.of(one).if_single())
}
