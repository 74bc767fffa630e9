use std::collections::BTreeSet;

use crate::budget::Budget;
use crate::puzzle::Puzzle;
use crate::rng::Rng;
use crate::search::operators::tests::PUZZLES;
use crate::search::testing::{EASY, pattern_puzzle};
use crate::search::{Logging, Stop};
use crate::solvers::Registry;

fn configure(settings: &str) -> Result<crate::solvers::Configured, String> {
    let pairs: Vec<_> = settings
        .split_whitespace()
        .filter_map(|pair| pair.split_once('='))
        .collect();
    (Registry::standard().configure("ga", &pairs)).map_err(|error| error.to_string())
}

#[test]
fn any_mix_of_parts_is_refused_or_runs_truthfully() {
    let (mut rng, mut ran) = (Rng::new(1), 0);
    let parameters = Registry::standard().find("ga").unwrap().parameters();
    for seed in 0..600 {
        let mut settings = format!(
            "population={} elite={} mutants={} restart=3 crossover_rate=0.8 mutation_rate=0.6",
            1 + rng.below(7),
            rng.below(3),
            1 + rng.below(2)
        );
        for parameter in parameters
            .iter()
            .filter(|parameter| !["propagate", "local_search"].contains(&parameter.name))
        {
            if let crate::search::Domain::Options(options) = &parameter.domain {
                settings += &format!(" {}={}", parameter.name, options[rng.below(options.len())]);
            }
        }
        if rng.chance(0.3) {
            settings += " local_search=sa local_evaluations=10";
        }
        let puzzle = &PUZZLES[rng.below(PUZZLES.len())];
        let Some(solver) = configure(&settings)
            .ok()
            .filter(|solver| solver.check(puzzle).is_ok())
        else {
            continue;
        };
        let outcome = solver.run(
            puzzle,
            seed,
            Budget::UNLIMITED.with_evaluations(150),
            Logging::NONE,
        );
        assert_eq!(outcome.fault, None, "{settings}");
        assert!(outcome.grid.extends(puzzle.givens()), "{settings}");
        assert_eq!(
            outcome.best_fitness == 0,
            puzzle.is_solved_by(&outcome.grid),
            "{settings}"
        );
        ran += 1;
    }
    assert!(ran > 200, "{ran}");
}

#[test]
fn a_combination_that_makes_no_sense_is_refused_by_name() {
    for settings in [
        "representation=vector crossover=pmx",
        "representation=vector crossover=cycle",
        "representation=vector crossover=one-cycle",
        "representation=vector crossover=sorting",
        "representation=vector mutation=swap",
        "representation=row crossover=bands-stacks",
        "replacement=generational elite=20 population=20",
        "selection=elite",
    ] {
        let more = if settings == "selection=elite" {
            "elite=0"
        } else {
            ""
        };
        let message = configure(&format!("{settings} {more}"))
            .err()
            .expect(settings);
        let mut named = settings.split(' ').map(|pair| pair.replace('=', " = "));
        assert!(named.all(|pair| message.contains(&pair)), "{message}");
    }
    let refused = |settings: &str| {
        let solver = configure(settings).unwrap();
        let refused = PUZZLES
            .iter()
            .filter(|puzzle| solver.check(puzzle).is_err());
        let reason = solver
            .check(refused.clone().next()?)
            .unwrap_err()
            .to_string();
        assert!(reason.contains(&settings.replace('=', " = ")), "{reason}");
        Some(refused.map(Puzzle::kind).collect::<BTreeSet<_>>())
    };
    assert_eq!(refused("representation=row"), None);
    assert_eq!(
        refused("crossover=bands-stacks"),
        Some(["calcudoku", "jigsaw", "takuzu"].into())
    );
    assert_eq!(refused("fitness=sum"), Some(["takuzu"].into()));
}

#[test]
fn a_generation_costs_what_its_parameters_say() {
    let puzzle = Puzzle::Sudoku(EASY.parse().unwrap());
    for (settings, children) in [
        ("replacement=truncation", 71),
        ("replacement=steady-state crossover=bands-stacks", 71),
        ("replacement=generational elite=4", 67),
        ("replacement=generational elite=0 mutants=3", 213),
    ] {
        let solver = configure(&format!("population=71 max_iterations=2 {settings}")).unwrap();
        let outcome = solver.run(&puzzle, 1, Budget::UNLIMITED, Logging::NONE);
        assert_eq!(
            (outcome.stop, outcome.iterations, outcome.evaluations),
            (Stop::Finished, 2, 71 + 2 * children),
            "{settings}"
        );
    }
}

#[test]
fn a_local_search_is_paid_for_and_refused_where_it_cannot_work() {
    let puzzle = pattern_puzzle("4x4".parse().unwrap(), 40, 1).into();
    for name in ["sa", "swap-tabu", "qsa", "sqa", "hgasa", "cga", "rpso"] {
        let settings =
            format!("population=3 max_iterations=2 local_search={name} local_evaluations=40");
        let outcome =
            configure(&settings)
                .unwrap()
                .run(&puzzle, 1, Budget::UNLIMITED, Logging::TRACES);
        assert_eq!(
            (outcome.stop, outcome.iterations, outcome.evaluations),
            (Stop::Finished, 2, 9 * 41),
            "{name}"
        );
        assert!(outcome.trace.iter().all(|point| point.iterations <= 2));
    }
    for other in ["representation=vector", "candidates=true", "fitness=sum"] {
        let message = configure(&format!("local_search=sa {other}"))
            .err()
            .unwrap();
        assert!(message.starts_with("local_search"), "{message}");
    }
}

#[test]
fn the_sums_lead_to_a_wrong_grid_which_is_not_recorded_as_solved() {
    let puzzle = pattern_puzzle("2x3".parse().unwrap(), 0, 1).into();
    let solver = configure("fitness=sum restart=0").unwrap();
    let outcome = solver.run(
        &puzzle,
        1,
        Budget::UNLIMITED.with_evaluations(100_000),
        Logging::NONE,
    );
    assert_eq!(outcome.stop, Stop::Finished);
    assert!(outcome.best_fitness > 0);
}
