//! A puzzle's constraints as filters, which run until none can remove a digit.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use itertools::chain;
use smallvec::SmallVec;

use super::domains::{Cell, Conflict, Domains, Filtered};
use super::filters::{Product, filter_balanced, filter_differing, filter_pair};
use super::groups::{Group, Peers};
use super::implied;
use super::sets::{Fitting, filter_run};
use super::sums::Sum;
use super::units::{Matching, place_hidden_singles};
use crate::puzzle::{Condition, Constraint, Lines, Puzzle, Word};

enum Filter<W> {
    /// The digits that a unit's open cells must hold.
    Singles(W),
    Pair(Arc<[W]>),
    Balanced,
    Run(Group),
    Sum(Sum),
    Product(Product),
    Differ,
    Matching(Matching),
}

pub(super) struct Network<W> {
    pub domains: Domains<W>,
    /// For each cell, the open cells that must differ from it.
    peers: Peers,
    /// Each with its cells: the units' singles, then the other rules, and then the units' matchings.
    filters: Vec<(Filter<W>, Vec<Cell>)>,
    /// Where the other rules lie among them.
    rules: Range<usize>,
    /// A bit for each filter that has yet to see a change.
    due: Vec<u64>,
    /// For each cell, the bits of its filters in each word of `due` that has any.
    watchers: Vec<SmallVec<[(u32, u64); 4]>>,
    /// The filter that found the last conflict, unless a placed digit did.
    culprit: Option<usize>,
    last_settled: [Cell; 1],
    fitting: Box<Fitting<W>>,
}

impl<W: Word> Network<W> {
    /// The filters have yet to run. It fails if the givens clash or leave a cell without a digit.
    pub fn new(puzzle: &Puzzle) -> Filtered<Self> {
        let (structure, givens) = (puzzle.structure(), puzzle.givens().cells());
        if structure.impossibility().is_some() {
            return Err(Conflict);
        }
        let (mut constraints, digits) = (structure.needed_constraints(), structure.digits);
        let mut sums = Default::default();
        if structure.lines == Lines::EachOnce {
            sums = implied::sums(&structure, &constraints);
            let units = implied::units(&structure);
            constraints.extend(units.into_iter().map(|cells| Condition::Distinct.on(cells)));
        }
        let mut domains = Domains::<W>::new(start(givens, digits, &constraints)?);
        let open = |cells: &[usize]| -> Vec<Cell> {
            let open = cells.iter().filter(|&&cell| givens[cell] == 0);
            open.map(|&cell| cell as Cell).collect()
        };
        let distinct = constraints.iter().filter(|group| group.is_distinct());
        let groups: Vec<_> = distinct.map(|group| open(&group.cells)).collect();
        let mut peers = Peers::new(givens.len(), &groups);

        let sum = |(terms, total): implied::Equation, peers: &mut Peers| {
            let given = terms
                .iter()
                .map(|&(cell, weight)| weight * i64::from(givens[cell]));
            let total = total - given.sum::<i64>();
            let terms = terms.iter().filter(|&&(cell, _)| givens[cell] == 0);
            let terms: Vec<_> = terms
                .map(|&(cell, weight)| (cell as Cell, weight))
                .collect();
            let cells = terms.iter().map(|&(cell, _)| cell).collect();
            (Filter::Sum(Sum::new(terms, total, peers)), cells)
        };
        let [mut singles, mut rules, mut matchings] = [(); 3].map(|()| Vec::new());
        let mut tables = HashMap::new();
        for constraint in &constraints {
            let all = || Vec::from_iter(constraint.cells.iter().map(|&cell| cell as Cell));
            rules.push(match &constraint.condition {
                Condition::Distinct if constraint.is_unit(digits) => {
                    let cells = open(&constraint.cells);
                    let matching = Matching::new(peers.group(cells.clone()), digits);
                    matchings.push((Filter::Matching(matching), cells.clone()));
                    let lacking = W::below(digits.into()) & !given(givens, &constraint.cells)?;
                    singles.push((Filter::Singles(lacking), cells));
                    continue;
                }
                Condition::Allowed(_) | Condition::Distinct => continue,
                Condition::Run => (Filter::Run(peers.group(all())), all()),
                Condition::Sum { .. } => sum(
                    implied::equation(constraint).expect("it is a sum"),
                    &mut peers,
                ),
                Condition::Product(target) => {
                    (Filter::Product(Product::new(all(), *target, &peers)), all())
                }
                Condition::Pair(table) => {
                    let cells = all();
                    let differ = peers.must_differ(cells[0], cells[1]);
                    let row = |(digit, &row)| W::narrow(row) & !W::only_if(digit, differ);
                    let table: &mut Arc<[W]> = (tables.entry((Arc::as_ptr(table), differ)))
                        .or_insert_with(|| table.iter().enumerate().map(row).collect());
                    (Filter::Pair(table.clone()), cells)
                }
                Condition::Balanced => (Filter::Balanced, all()),
                Condition::Differ => (Filter::Differ, all()),
            });
        }
        rules.extend(sums.into_iter().map(|implied| sum(implied, &mut peers)));
        let between = singles.len()..singles.len() + rules.len();
        let filters: Vec<_> = chain!(singles, rules, matchings).collect();

        let mut watchers = vec![SmallVec::<[(u32, u64); 4]>::new(); givens.len()];
        let mut due = vec![0; filters.len().div_ceil(64)];
        for (index, (_, cells)) in filters.iter().enumerate() {
            let (word, bit) = (index / 64, 1 << (index % 64));
            due[word] |= bit;
            for &cell in cells {
                let watchers = &mut watchers[usize::from(cell)];
                match watchers.last_mut() {
                    Some((last, bits)) if *last as usize == word => *bits |= bit,
                    _ => watchers.push((word as u32, bit)),
                }
            }
        }
        let blanks = (0..givens.len() as Cell).filter(|&cell| givens[usize::from(cell)] == 0);
        domains.settled = blanks
            .filter(|&cell| domains.of(cell).is_single())
            .collect();
        Ok(Self {
            domains,
            peers,
            filters,
            due,
            watchers,
            rules: between,
            culprit: None,
            last_settled: [0],
            fitting: Box::new(Fitting::new()),
        })
    }

    /// Keeps only some digits in a cell, and filters until nothing changes.
    pub fn keep(&mut self, cell: Cell, kept: W, thoroughly: bool) -> Filtered {
        let mark = self.domains.mark();
        (self.culprit, self.last_settled) = (None, [cell]);
        self.domains.keep(cell, kept)?;
        self.propagate(mark, thoroughly)
    }

    /// Runs the filters that are due, and those that the changes since `mark` concern. The units' run
    /// when no other is due: their matchings if it works `thoroughly`, and otherwise their singles.
    pub fn propagate(&mut self, mut mark: usize, thoroughly: bool) -> Filtered {
        let units = match thoroughly {
            true => self.rules.end..self.filters.len(),
            false => 0..self.rules.start,
        };
        // The filters of each class take turns, which lets changes pile up for each.
        let (rules, mut rule_turn, mut unit_turn) = (self.rules.clone(), 0, 0);
        let mut round = || -> Filtered<bool> {
            self.tell_peers()?;
            self.wake(&mut mark);
            Ok(self.find_change(&rules, &mut rule_turn, &mut mark)?
                || self.find_change(&units, &mut unit_turn, &mut mark)?)
        };
        let mut outcome = round();
        while let Ok(true) = outcome {
            outcome = round();
        }
        self.due.fill(0);
        outcome.map(drop)
    }

    /// Runs the due filters of a class, from `turn` onwards and going round, until one removes a digit.
    #[inline(always)]
    fn find_change(
        &mut self,
        class: &Range<usize>,
        turn: &mut usize,
        mark: &mut usize,
    ) -> Filtered<bool> {
        let start = class.start.max(*turn);
        for Range { start, end } in [start..class.end, class.start..start] {
            for word in start / 64..end.div_ceil(64) {
                let within =
                    u64::below(end - 64 * word) & !u64::below(start.saturating_sub(64 * word));
                for bit in (self.due[word] & within).members() {
                    let index = 64 * word + bit;
                    self.culprit = Some(index);
                    let may_find_more = self.run(index)?;
                    self.due[word] &= !(1 << bit);
                    if self.domains.mark() > *mark {
                        self.wake(mark);
                        self.due[word] &= !(u64::from(!may_find_more) << bit);
                        *turn = index + 1;
                        return Ok(true);
                    }
                }
            }
        }
        Ok(false)
    }

    /// The cells to blame for the last conflict.
    pub fn culprits(&self) -> &[Cell] {
        (self.culprit).map_or(&self.last_settled, |index| &self.filters[index].1)
    }

    /// The open cells of each unit.
    pub fn units(&self) -> impl Iterator<Item = &[Cell]> {
        self.filters[self.rules.end..]
            .iter()
            .map(|(_, cells)| &cells[..])
    }

    /// The cells of each of the other rules.
    pub fn rules(&self) -> impl Iterator<Item = &[Cell]> {
        self.filters[self.rules.clone()]
            .iter()
            .map(|(_, cells)| &cells[..])
    }

    pub fn peers(&self, cell: Cell) -> &[Cell] {
        self.peers.of(cell)
    }

    #[inline(always)]
    fn tell_peers(&mut self) -> Filtered {
        while let Some(cell) = self.domains.settled.pop() {
            (self.culprit, self.last_settled) = (None, [cell]);
            (self.domains).remove(self.peers.of(cell), self.domains.of(cell))?;
        }
        Ok(())
    }

    #[inline(always)]
    fn wake(&mut self, mark: &mut usize) {
        for cell in self.domains.changed_since(*mark) {
            for &(word, bits) in &self.watchers[usize::from(cell)] {
                self.due[word as usize] |= bits;
            }
        }
        *mark = self.domains.mark();
    }

    /// Says whether the filter should see its own changes.
    #[inline(always)]
    fn run(&mut self, index: usize) -> Filtered<bool> {
        let ((filter, cells), domains) = (&mut self.filters[index], &mut self.domains);
        match filter {
            Filter::Singles(digits) => place_hidden_singles(cells, *digits, domains).map(|()| true),
            Filter::Pair(table) => {
                filter_pair([cells[0], cells[1]], table, domains).map(|()| false)
            }
            Filter::Balanced => filter_balanced(cells, domains).map(|()| true),
            Filter::Run(group) => filter_run(group, &mut self.fitting, domains).map(|()| true),
            Filter::Sum(sum) => sum.filter(&mut self.fitting, domains),
            Filter::Product(product) => product.filter(domains).map(|()| true),
            Filter::Differ => filter_differing(cells, domains).map(|()| false),
            Filter::Matching(matching) => matching.filter(domains).map(|()| false),
        }
    }
}

/// Each cell's given, or the digits that it is allowed and that no given excludes.
fn start<W: Word>(givens: &[u8], digits: u8, constraints: &[Constraint]) -> Filtered<Vec<W>> {
    let set = |&given: &u8| match given {
        0 => W::below(digits.into()),
        digit => W::only(usize::from(digit) - 1),
    };
    let mut sets: Vec<W> = givens.iter().map(set).collect();
    for constraint in constraints {
        let cells = &constraint.cells;
        if let Condition::Allowed(allowed) = constraint.condition {
            sets[cells[0]] &= W::narrow(allowed);
        } else if constraint.is_distinct() {
            let taken: W = given(givens, cells)?;
            if cells.len() > digits.into() {
                return Err(Conflict);
            }
            for &cell in cells.iter().filter(|&&cell| givens[cell] == 0) {
                sets[cell] &= !taken;
            }
        }
    }
    match sets.contains(&W::EMPTY) {
        true => Err(Conflict),
        false => Ok(sets),
    }
}

/// The digits given in these cells, unless one comes twice.
fn given<W: Word>(givens: &[u8], cells: &[usize]) -> Filtered<W> {
    let digits = cells.iter().filter_map(|&cell| givens[cell].checked_sub(1));
    digits
        .map(usize::from)
        .try_fold(W::EMPTY, |set, digit| match set.has(digit) {
            true => Err(Conflict),
            false => Ok(set | W::only(digit)),
        })
}
