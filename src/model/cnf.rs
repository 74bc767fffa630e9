//! From linear constraints to clauses.

use std::collections::VecDeque;

use itertools::{Itertools, chain, iproduct};

use super::linear::{Constraint, Literal, Model, Relation, Term};

/// Past this many literals, "at most one" is cheaper with helper variables than pair by pair.
pub(super) const PAIRWISE_LIMIT: usize = 32;

/// Hands each clause of `model` to `emit`, and returns how many variables they use. The model's
/// variables keep their numbers. A contradiction may come as an empty clause.
pub(super) fn encode<E>(
    model: &Model,
    pairwise_limit: usize,
    emit: impl FnMut(&[Literal]) -> Result<(), E>,
) -> Result<usize, E> {
    let mut encoder = Encoder {
        variables: model.variables,
        pairwise_limit,
        emit,
    };
    for constraint in &model.constraints {
        encoder.constraint(constraint)?;
    }
    Ok(encoder.variables)
}

struct Encoder<F> {
    variables: usize,
    pairwise_limit: usize,
    emit: F,
}

impl<E, F: FnMut(&[Literal]) -> Result<(), E>> Encoder<F> {
    fn fresh(&mut self, count: usize) -> Vec<Literal> {
        self.variables += count;
        let variables = self.variables - count..self.variables;
        variables.map(Literal::positive).collect()
    }

    fn constraint(&mut self, constraint: &Constraint) -> Result<(), E> {
        let is_equation = constraint.relation == Relation::Exactly;
        if constraint.terms.iter().any(|&(_, weight)| weight != 1) {
            assert!(is_equation, "only equations have weights");
            return self.weighted_sum(&constraint.terms, constraint.bound);
        }
        let literals: Vec<_> = constraint.terms.iter().map(|term| term.0).collect();
        match constraint.bound as usize {
            bound if bound > literals.len() && is_equation => (self.emit)(&[]),
            0 => literals.iter().try_for_each(|&one| (self.emit)(&[!one])),
            1 => {
                if is_equation {
                    (self.emit)(&literals)?;
                }
                self.at_most_one(&literals)
            }
            bound if bound + 1 == literals.len() && !is_equation => {
                (self.emit)(&literals.iter().map(|&one| !one).collect::<Vec<_>>())
            }
            bound => {
                let at_least = self.tally(&literals, bound + 1)?;
                if is_equation {
                    (self.emit)(&[at_least[bound - 1]])?;
                }
                let excess = at_least.get(bound);
                excess.map_or(Ok(()), |&excess| (self.emit)(&[!excess]))
            }
        }
    }

    fn at_most_one(&mut self, literals: &[Literal]) -> Result<(), E> {
        if literals.len() <= self.pairwise_limit {
            let mut pairs = literals.iter().tuple_combinations();
            return pairs.try_for_each(|(&one, &other)| (self.emit)(&[!one, !other]));
        }
        // Chen's product encoding: set out in a table, the literals may use one row and one column.
        let columns = self.fresh(literals.len().isqrt());
        let rows = self.fresh(literals.len().div_ceil(columns.len()));
        for (index, &literal) in literals.iter().enumerate() {
            (self.emit)(&[!literal, rows[index / columns.len()]])?;
            (self.emit)(&[!literal, columns[index % columns.len()]])?;
        }
        self.at_most_one(&rows)?;
        self.at_most_one(&columns)
    }

    /// A totalizer: literals for "at least 1 is true", "at least 2", and so on up to `most`.
    fn tally(&mut self, literals: &[Literal], most: usize) -> Result<Vec<Literal>, E> {
        if literals.len() == 1 {
            return Ok(literals.to_vec());
        }
        let (left, right) = literals.split_at(literals.len() / 2);
        let (left, right) = (self.tally(left, most)?, self.tally(right, most)?);
        let total = self.fresh(literals.len().min(most));
        let fewer_than = |tally: &[Literal], count: usize| Some(!tally[count.checked_sub(1)?]);
        let more_than = |tally: &[Literal], count: usize| tally.get(count).copied();
        let counts = iproduct!(0..=left.len(), 0..=right.len());
        for (i, j) in counts.filter(|(i, j)| i + j <= total.len()) {
            for says in [fewer_than, more_than] {
                // The total is below, or above, `i + j` only if a half is so with its own count.
                if let Some(whole) = says(&total, i + j) {
                    let clause = chain!(says(&left, i), says(&right, j), [!whole]);
                    (self.emit)(&clause.collect_vec())?;
                }
            }
        }
        Ok(total)
    }

    /// Adds the terms up in binary, a column at a time.
    fn weighted_sum(&mut self, terms: &[Term], target: u32) -> Result<(), E> {
        let mut carries = VecDeque::new();
        for bit in 0..u64::BITS {
            let is_set = |number: u32| (u64::from(number) >> bit) & 1 == 1;
            let mut column = std::mem::take(&mut carries);
            let members = terms.iter().filter(|term| is_set(term.1));
            column.extend(members.map(|term| term.0));
            while column.len() > 1 {
                let inputs: Vec<_> = column.drain(..column.len().min(3)).collect();
                let (sum, carry) = self.adder(&inputs)?;
                column.push_back(sum);
                carries.push_back(carry);
            }
            match (column.pop_front(), is_set(target)) {
                (Some(sum), wanted) => (self.emit)(&[if wanted { sum } else { !sum }])?,
                (None, true) => (self.emit)(&[])?,
                (None, false) => {}
            }
        }
        Ok(())
    }

    /// The low and the high bit of the sum of two or three literals.
    fn adder(&mut self, inputs: &[Literal]) -> Result<(Literal, Literal), E> {
        let (sum, carry) = (self.fresh(1)[0], self.tally(inputs, 2)?[1]);
        let signed = |literal: Literal, is_kept: bool| if is_kept { literal } else { !literal };
        for ones in 0..1u32 << inputs.len() {
            let inputs = inputs.iter().zip(0..);
            let others = inputs.map(|(&input, bit)| signed(input, ones >> bit & 1 == 0));
            let clause = others.chain([signed(sum, ones.count_ones() % 2 == 1)]);
            (self.emit)(&clause.collect_vec())?;
        }
        Ok((sum, carry))
    }
}
