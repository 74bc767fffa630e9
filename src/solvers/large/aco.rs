//! Ant colony system after Lloyd and Amos (2020): ants fill the grid by pheromone and singles.
//!
//! ```text
//! repeat:
//!     each ant starts at a random cell and visits every cell in turn:
//!         it picks a candidate by pheromone, and fills in the singles that follow
//!         the pick's pheromone moves back towards its starting level
//!     the ant that filled the most cells becomes the best, if it beats the best's reward
//!     the best grid lays pheromone, and its reward evaporates a little
//! ```

use std::ops::Range;

use super::candidates::{Candidates, Members, fill_singles};
use crate::puzzle::BoxShape;
use crate::rng::Rng;
use crate::search::{Parameters, Shape, Solver, Stop, Trial};

/// On a large grid an iteration can outlast the time limit, so the clock is read inside it.
const PICKS_BETWEEN_CLOCKS: usize = 1024;

pub(super) struct Colony {
    population: usize,
    greed: f64,
    local_update: f64,
    global_update: f64,
    evaporation: f64,
}

impl Solver for Colony {
    const NAME: &str = "aco";
    const ABOUT: &str = "Ant colony system that fills in singles after every choice";

    fn configure(parameters: &mut Parameters) -> Self {
        Self {
            population: parameters.tuned(1.0..=50.0).whole(
                "population",
                10,
                1..=100_000,
                "Ants in an iteration",
            ),
            greed: parameters.tuned(0.0..=1.0).real(
                "greed",
                0.1,
                0.0..=1.0,
                "Chance that an ant takes the digit with most pheromone instead of drawing one",
            ),
            local_update: parameters.tuned(0.0..=0.5).real(
                "local_update",
                0.1,
                0.0..=1.0,
                "How far a choice pulls its pheromone back to the starting level",
            ),
            global_update: parameters.tuned(0.1..=1.0).real(
                "global_update",
                0.9,
                0.0..=1.0,
                "How far the best grid's pheromone moves to its reward in an iteration",
            ),
            evaporation: parameters.tuned(0.0..=0.1).real(
                "evaporation",
                0.005,
                0.0..=1.0,
                "Share of the best grid's reward that is lost in an iteration",
            ),
        }
    }

    fn search<S: Shape>(&self, trial: &mut Trial<S>) -> Result<(), Stop> {
        let terrain = Terrain::new(Candidates::new(&fill_singles(trial)?));
        let cells = terrain.candidates.cells.len();
        let initial = 1.0 / cells as f64;
        let mut pheromone = vec![initial; terrain.candidates.all.len()];
        let fresh = Ant::new(&terrain.candidates);
        let mut ants = vec![fresh.clone(); self.population];
        let (mut best, mut best_reward) = (Vec::new(), 0.0);
        loop {
            for ant in &mut ants {
                ant.restart(&fresh, trial.rng().below(cells));
            }
            // The ants move in step, so that each is put off what the others have just chosen.
            for step in 0..cells {
                for ant in &mut ants {
                    let options = ant.options(&terrain.candidates, step);
                    if !options.is_empty() {
                        let choice = self.choose(ant, options, &pheromone, trial.rng());
                        ant.place(&terrain, choice);
                        pheromone[choice] += self.local_update * (initial - pheromone[choice]);
                    }
                }
                if (step + 1) * ants.len() % PICKS_BETWEEN_CLOCKS < ants.len() {
                    trial.check_clock()?;
                }
            }
            for ant in &mut ants {
                ant.fitness = trial.evaluate(&ant.cells)?;
                let unfilled = terrain.candidates.open.len() - ant.placed.len();
                let reward = cells as f64 / unfilled as f64;
                if reward > best_reward {
                    best_reward = reward;
                    best.clone_from(&ant.placed);
                }
            }
            for &choice in &best {
                pheromone[choice] += self.global_update * (best_reward - pheromone[choice]);
            }
            best_reward *= 1.0 - self.evaporation;
            trial.next_iteration();
            let members = ants.iter().map(|ant| (&ant.cells[..], ant.fitness));
            trial.observe_population(members, None);
        }
    }

    fn memory(&self, shape: BoxShape) -> u64 {
        self.population as u64 * (shape.cells() * (shape.side() + 16)) as u64
    }
}

impl Colony {
    fn choose(&self, ant: &Ant, options: Range<usize>, pheromone: &[f64], rng: &mut Rng) -> usize {
        let mut live = options.filter(|&option| ant.alive[option]);
        let chosen = if rng.chance(self.greed) {
            live.max_by(|&a, &b| pheromone[a].total_cmp(&pheromone[b]))
        } else {
            let total: f64 = live.clone().map(|option| pheromone[option]).sum();
            let mut left = rng.unit() * total;
            // If rounding keeps `left` from falling below zero, the last option is taken.
            let last = live.next_back();
            live.find(|&option| {
                left -= pheromone[option];
                left < 0.0
            })
            .or(last)
        };
        chosen.expect("the cell has a live candidate")
    }
}

/// The candidates, and those of each constraint.
struct Terrain {
    candidates: Candidates,
    members: Members,
}

impl Terrain {
    fn new(candidates: Candidates) -> Self {
        Self {
            members: candidates.members(),
            candidates,
        }
    }
}

/// A partial grid with no clash. A cell that runs out of candidates stays empty.
#[derive(Clone)]
struct Ant {
    start: usize,
    cells: Vec<u8>,
    fitness: u32,
    placed: Vec<usize>,
    alive: Vec<bool>,
    /// The live candidates of each constraint.
    sizes: Vec<u8>,
    /// Constraints that have come down to one candidate.
    singles: Vec<u16>,
}

impl Ant {
    fn new(candidates: &Candidates) -> Self {
        Self {
            start: 0,
            cells: candidates.cells.clone(),
            fitness: 0,
            placed: Vec::new(),
            alive: vec![true; candidates.all.len()],
            sizes: candidates.sizes(),
            singles: Vec::new(),
        }
    }

    fn restart(&mut self, fresh: &Self, start: usize) {
        self.start = start;
        self.cells.copy_from_slice(&fresh.cells);
        self.placed.clear();
        self.alive.copy_from_slice(&fresh.alive);
        self.sizes.copy_from_slice(&fresh.sizes);
    }

    /// The candidates of the cell that it visits at this step, unless all of them are dead.
    fn options(&self, candidates: &Candidates, step: usize) -> Range<usize> {
        let (cell, cells) = (self.start + step, self.cells.len());
        let cell = if cell < cells { cell } else { cell - cells };
        match self.sizes[3 * cells + cell] {
            0 => 0..0,
            _ => candidates.of_cell(cell),
        }
    }

    /// Places a live candidate and every single that follows.
    fn place(&mut self, terrain: &Terrain, choice: usize) {
        self.place_alone(terrain, choice);
        while let Some(constraint) = self.singles.pop().map(usize::from) {
            if self.sizes[constraint] == 1 {
                let mut members = terrain.members.of(constraint);
                let single = members.find(|&member| self.alive[member]);
                self.place_alone(terrain, single.expect("one is alive"));
            }
        }
    }

    fn place_alone(&mut self, terrain: &Terrain, choice: usize) {
        let all = &terrain.candidates.all;
        self.cells[usize::from(all[choice].cell)] = all[choice].digit;
        self.placed.push(choice);
        for met in all[choice].constraints.map(usize::from) {
            for member in terrain.members.of(met) {
                if std::mem::take(&mut self.alive[member]) {
                    for constraint in all[member].constraints {
                        let size = &mut self.sizes[usize::from(constraint)];
                        *size -= 1;
                        if *size == 1 {
                            self.singles.push(constraint);
                        }
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::Sudoku;
    use crate::search::testing::pattern_puzzle;

    #[test]
    fn an_ant_places_exactly_the_singles_that_follow_from_its_choice() {
        let mut compared = 0;
        for (seed, shape) in (0..20).zip(["3x3", "2x4", "4x3"].iter().cycle()) {
            let shape = shape.parse().unwrap();
            let sudoku = pattern_puzzle(shape, 40, seed).with_singles().unwrap();
            let terrain = Terrain::new(Candidates::new(&sudoku));
            for (choice, candidate) in terrain.candidates.all.iter().enumerate() {
                let mut ant = Ant::new(&terrain.candidates);
                ant.place(&terrain, choice);
                assert_eq!(Sudoku::new(shape, &ant.cells).unwrap().clash(), None);

                let mut cells = sudoku.givens().cells().to_vec();
                cells[usize::from(candidate.cell)] = candidate.digit;
                if let Some(expected) = sudoku.with_givens(&cells).with_singles() {
                    assert_eq!(ant.cells, expected.givens().cells());
                    compared += usize::from(ant.placed.len() > 1);
                }
            }
        }
        assert!(compared > 500, "{compared}");
    }
}
