//! Starting any stochastic search afresh, on a schedule.

use itertools::Either;

use super::outcome::Stop;
use super::parameters::Parameters;
use super::shape::Shape;
use super::trial::Trial;

/// The value of `restart_every`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Restarts {
    Never,
    /// After this many evaluations.
    Every(u64),
    /// After 1, 1, 2, 1, 1, 2, 4 and so on units, each the square of the empty cells.
    Luby,
}

impl Restarts {
    /// Declares `restart_every`, unless the solver has its own parameter of that name.
    pub fn configure(parameters: &mut Parameters) -> Self {
        const NAME: &str = "restart_every";
        if parameters.declared().iter().any(|own| own.name == NAME) {
            return Self::Never;
        }
        let help = "Evaluations after which the whole search starts afresh";
        match parameters.whole_or_word(NAME, &["never", "luby"], 1..=1 << 31, help) {
            Either::Left("luby") => Self::Luby,
            Either::Left(_) => Self::Never,
            Either::Right(evaluations) => Self::Every(evaluations as u64),
        }
    }

    /// Runs `search` again whenever its share of the evaluations is used, or its own schedule ends.
    #[inline]
    pub fn run<S: Shape>(
        self,
        trial: &mut Trial<S>,
        mut search: impl FnMut(&mut Trial<S>) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        for run in 1.. {
            let share = match self {
                Self::Never => return search(trial),
                Self::Every(evaluations) => evaluations,
                Self::Luby => luby(run).saturating_mul((trial.free_cells() as u64).pow(2)),
            };
            let before = trial.evaluations();
            trial.within(share, &mut search)?;
            // A search that scores nothing would be restarted for ever.
            if trial.evaluations() == before || trial.best_fitness() == 0 {
                break;
            }
            if trial.remaining() == Some(0) {
                return Err(Stop::Evaluations);
            }
            trial.next_restart();
            trial.reseed();
        }
        Ok(())
    }
}

/// Term number `run`, from 1, of the sequence of Luby, Sinclair and Zuckerman.
fn luby(run: u64) -> u64 {
    let power = 1 << run.ilog2();
    if run == 2 * power - 1 {
        power
    } else {
        luby(run - power + 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Nine;
    use crate::search::testing::{pattern_puzzle, unlimited_trial};

    /// The seed of each run and the evaluations before it, for a search that would make `length`.
    fn starts(restarts: Restarts, length: u64, budget: u64) -> (Vec<u64>, Vec<u64>) {
        let puzzle = pattern_puzzle(Nine.boxes(), 0, 1).into();
        let (mut trial, mut starts) = (unlimited_trial(Nine, &puzzle, 1), Vec::new());
        let search = |trial: &mut Trial<Nine>| {
            starts.push((trial.evaluations(), trial.seed()));
            trial.charge(length)
        };
        trial
            .within(budget, |trial| restarts.run(trial, search))
            .unwrap();
        starts.into_iter().unzip()
    }

    #[test]
    fn runs_start_on_schedule_or_when_the_last_has_ended() {
        assert_eq!(starts(Restarts::Never, 30, 100).0, [0]);
        assert_eq!(starts(Restarts::Every(40), 1000, 120).0, [0, 40, 80]);
        assert_eq!(starts(Restarts::Every(40), 30, 100).0, [0, 30, 60, 90]);
        assert_eq!(starts(Restarts::Every(40), 0, 100).0, [0]);
        let (starts, mut seeds) = starts(Restarts::Luby, 1 << 40, 25 * 81 * 81);
        let lengths: Vec<_> = starts
            .windows(2)
            .map(|pair| (pair[1] - pair[0]) / (81 * 81))
            .collect();
        assert_eq!(lengths, [1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4]);
        seeds.dedup();
        assert_eq!((seeds[0], seeds.len()), (1, 15));
    }
}
