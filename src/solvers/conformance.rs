//! What every registered solver must do.

use std::num::NonZeroU64;

use super::Registry;
use super::golden::{BUDGET, EVALUATIONS, solvers, trajectory};
use crate::budget::Budget;
use crate::harness::Task;
use crate::puzzle::{BoxShape, Puzzle, Sudoku};
use crate::search::testing::{EASY, pattern_puzzle, recount_any, variants};
use crate::search::{Frame, Logging, Parameters, Shape, Solver, Stop, Trial};

fn sudoku(text: &str) -> Sudoku {
    text.parse().unwrap()
}

fn task_of(evaluations: u64) -> Task<'static> {
    Task::new(
        1,
        Budget::UNLIMITED.with_evaluations(evaluations),
        Logging::NONE,
    )
}

#[test]
fn every_solver_is_repeatable_within_budget_and_truthful() {
    let shaped = |shape: &str, percent| pattern_puzzle(shape.parse().unwrap(), percent, 1);
    let puzzles = [
        sudoku(EASY),
        shaped("2x2", 0),
        shaped("2x3", 40),
        shaped("3x2", 40),
        shaped("1x5", 30),
        shaped("3x4", 65),
    ];
    let puzzles: Vec<_> = puzzles
        .map(Puzzle::from)
        .into_iter()
        .chain(variants())
        .collect();
    let sampled = Logging {
        sample_every: NonZeroU64::new(100),
        ..Logging::TRACES
    };
    for solver in solvers() {
        // The exact solvers meet the variants in their own tests.
        let suits = |puzzle: &Puzzle| {
            puzzle.as_sudoku().is_some() || (!solver.is_complete() && solver.check(puzzle).is_ok())
        };
        for (seed, puzzle) in (1..).zip(&puzzles).filter(|(_, puzzle)| suits(puzzle)) {
            let outcome = solver.run(puzzle, seed, BUDGET, Logging::TRACES);
            let context = format!(
                "{} on {}: {:?}",
                solver.method().name(),
                puzzle.givens(),
                outcome.fault
            );
            assert_eq!(
                trajectory(&outcome),
                trajectory(&solver.run(puzzle, seed, BUDGET, sampled)),
                "{context}"
            );
            assert!(
                matches!(
                    outcome.stop,
                    Stop::Solved | Stop::Evaluations | Stop::Finished
                ),
                "{context}"
            );
            assert!(outcome.evaluations <= EVALUATIONS, "{context}");
            assert!(outcome.grid.extends(puzzle.givens()), "{context}");
            assert_eq!(
                outcome.best_fitness,
                recount_any(puzzle, outcome.grid.cells()),
                "{context}"
            );
            assert_eq!(
                outcome.stop == Stop::Solved,
                outcome.best_fitness == 0,
                "{context}"
            );

            let (first, last) = (outcome.trace[0], outcome.trace[outcome.trace.len() - 1]);
            assert_eq!(
                (first.evaluations, last.evaluations, last.best_fitness),
                (1, outcome.evaluations, outcome.best_fitness),
                "{context}"
            );
            assert!(
                outcome.trace.is_sorted_by(
                    |a, b| a.evaluations < b.evaluations && a.best_fitness >= b.best_fitness
                ),
                "{context}"
            );
        }
    }
}

#[test]
fn a_solution_at_the_last_evaluation_counts() {
    let puzzle = Puzzle::from(sudoku("1.../..1./2.../...1"));
    for solver in solvers()
        .iter()
        .filter(|solver| solver.counts_evaluations())
    {
        let run = |evaluations| {
            solver.run(
                &puzzle,
                1,
                Budget::UNLIMITED.with_evaluations(evaluations),
                Logging::NONE,
            )
        };
        let free = run(EVALUATIONS);
        if free.stop == Stop::Solved && free.evaluations > 1 {
            let stops = (run(free.evaluations).stop, run(free.evaluations - 1).stop);
            assert_eq!(
                stops,
                (Stop::Solved, Stop::Evaluations),
                "{}",
                solver.method().name()
            );
        }
    }
}

#[test]
fn every_solver_is_sound_when_there_is_little_or_nothing_to_do() {
    let solvable = [
        "1234/3412/2143/4321",
        ".234/3412/2143/4321",
        ".234/3412/2143/432.",
        "..34/3412/2143/4321",
    ];
    let unsolvable = [
        "11../..../..../....",
        "1234/2341/3412/4123",
        "12../..3./..4./....",
        ".23./4.../..../1...",
    ];
    for solver in solvers() {
        let stop = |text| {
            solver
                .run(&sudoku(text).into(), 1, BUDGET, Logging::TRACES)
                .stop
        };
        for text in solvable {
            assert_eq!(
                stop(text),
                Stop::Solved,
                "{} on {text}",
                solver.method().name()
            );
        }
        for text in unsolvable {
            let stop = stop(text);
            assert!(
                matches!(stop, Stop::Infeasible | Stop::Evaluations | Stop::Finished),
                "{} on {text}: {stop:?}",
                solver.method().name()
            );
        }
    }
}

#[test]
fn no_box_form_solver_breaks_a_box() {
    let box_form = ["cga", "rpso", "qsa", "hgasa", "sa", "sqa"];
    for solver in solvers()
        .iter()
        .filter(|solver| box_form.contains(&solver.method().name()))
        .filter(|solver| {
            solver
                .parameters()
                .iter()
                .all(|set| set.name != "representation" || set.value == "box")
        })
    {
        for (seed, shape) in (0..40).zip(["3x3", "2x3", "4x2", "3x4"].iter().cycle()) {
            let shape: BoxShape = shape.parse().unwrap();
            let sudoku = pattern_puzzle(shape, 2 * seed as usize, seed);
            let budget = Budget::UNLIMITED.with_evaluations(200 + 20 * seed);
            let grid = solver
                .run(&sudoku.clone().into(), seed, budget, Logging::NONE)
                .grid;
            assert!(
                grid.extends(sudoku.givens())
                    && crate::search::testing::boxes_are_whole(shape, grid.cells()),
                "{}",
                solver.method().name()
            );
        }
    }
}

#[test]
fn a_recording_shows_the_same_search_in_a_bounded_number_of_frames() {
    const FRAMES: usize = 40;
    let classic = pattern_puzzle("3x4".parse().unwrap(), 45, 1).into();
    let puzzles = [
        vec![pattern_puzzle(BoxShape::CLASSIC, 30, 1).into(), classic],
        variants(),
    ]
    .concat();
    let registry = Registry::standard().with::<Silent>();
    for method in registry.methods() {
        let solver = registry.configure(method.name(), &[]).unwrap();
        let puzzles = puzzles
            .iter()
            .filter(|puzzle| !solver.is_complete() && solver.check(puzzle).is_ok());
        for puzzle in puzzles {
            let context = format!("{} on {}", method.name(), puzzle.givens());
            let plain = solver.run(puzzle, 1, BUDGET, Logging::TRACES);
            let mut recorded = solver.record(
                puzzle,
                task_of(plain.evaluations),
                plain.evaluations,
                FRAMES,
            );
            // A recording's trace lacks the point that closes a stored one.
            recorded
                .trace
                .pop_if(|last| last.evaluations == plain.evaluations);
            recorded.trace.extend(plain.trace.last());
            if recorded.trace[0].evaluations > 1 {
                recorded.trace.insert(0, plain.trace[0]);
            }
            assert_eq!(trajectory(&plain), trajectory(&recorded), "{context}");
            let frames = recorded.frames;
            let enough = if plain.evaluations == EVALUATIONS {
                8
            } else {
                1
            };
            assert!(
                (enough..=FRAMES).contains(&frames.len()),
                "{context}: {}",
                frames.len()
            );
            assert_eq!(
                frames[frames.len() - 1].grid,
                plain.grid.cells(),
                "{context}"
            );
            assert!(
                frames.is_sorted_by(
                    |a, b| a.evaluations < b.evaluations && a.best_fitness >= b.best_fitness
                ),
                "{context}"
            );
            for frame in frames {
                assert_eq!(frame.fitness, recount_any(puzzle, &frame.grid), "{context}");
                let has_control = frame.observation.is_some_and(|seen| seen.control.is_some());
                assert!(
                    !has_control || method.control().is_some(),
                    "{context}: name the CONTROL"
                );
            }
        }
    }
}

#[test]
fn a_recording_of_annealing_shows_its_temperature_and_reheats() {
    let settings = [
        ("temperature", "2"),
        ("cooling", "0.5"),
        ("chain_length", "10"),
        ("patience", "2"),
    ];
    let solver = Registry::standard().configure("sa", &settings).unwrap();
    let frames = solver
        .record(&sudoku(EASY).into(), task_of(1000), 1000, 5000)
        .frames;
    assert_eq!(frames.len(), 1000);
    let temperature = |frame: &Frame| frame.observation.and_then(|seen| seen.control);
    let reheats = frames
        .windows(2)
        .filter(|pair| temperature(&pair[1]) > temperature(&pair[0]).or(Some(2.0)));
    let counted: Vec<_> = reheats.map(|pair| pair[1].restarts).collect();
    assert!(
        counted.len() > 3 && counted.iter().copied().eq(1..=counted.len() as u64),
        "{counted:?}"
    );
}

#[test]
fn a_takuzu_line_with_too_many_of_one_digit_is_infeasible() {
    let puzzle = Puzzle::Variant("takuzu 4; 11.1/..../..../....".parse().unwrap());
    let solver = Registry::standard().configure("sa", &[]).unwrap();
    assert_eq!(
        solver.run(&puzzle, 1, BUDGET, Logging::NONE).stop,
        Stop::Infeasible
    );
}

/// Written as for the first release: it calls no hook, and does not say what it takes.
struct Silent;

impl Solver for Silent {
    const NAME: &str = "silent";
    const ABOUT: &str = "";

    fn configure(_: &mut Parameters) -> Self {
        Self
    }

    fn search<S: Shape>(&self, trial: &mut Trial<S>) -> Result<(), Stop> {
        assert_eq!(trial.sudoku().shape(), trial.shape().boxes());
        let mut state = trial.random_state()?;
        loop {
            let (swap, _) = trial.propose();
            if trial.evaluate_swap(&state, swap)? <= 0 {
                state.apply(swap);
            }
        }
    }
}

#[test]
fn a_solver_gets_no_variant_unless_it_asks_and_names_those_that_do() {
    let solver = Registry::standard()
        .with::<Silent>()
        .configure("silent", &[])
        .unwrap();
    for puzzle in variants() {
        let refusal = solver.check(&puzzle).unwrap_err().to_string();
        let (start, able) = refusal.split_once("; these can: ").unwrap();
        assert_eq!(
            start,
            format!("silent cannot solve {} puzzles", puzzle.kind())
        );
        let able: Vec<_> = able.split(", ").collect();
        assert!(
            ["sa", "sqa", "qsa", "rpso", "exact"]
                .iter()
                .all(|name| able.contains(name)),
            "{refusal}"
        );
    }
}

/// Misbehaves in the way that its parameter names.
struct Rogue(u8);

impl Solver for Rogue {
    const NAME: &str = "rogue";
    const ABOUT: &str = "";

    fn configure(parameters: &mut Parameters) -> Self {
        Self(parameters.choice(
            "way",
            &[
                ("panics", 0),
                ("claims", 1),
                ("ignores-givens", 2),
                ("fails", 3),
            ],
            "",
        ))
    }

    fn search<S: Shape>(&self, trial: &mut Trial<S>) -> Result<(), Stop> {
        match self.0 {
            0 => panic!("on purpose"),
            1 => Err(Stop::Solved),
            3 => Err(trial.fail(format!(
                "seed {} of a {}",
                trial.seed(),
                trial.puzzle().kind()
            ))),
            _ => trial
                .evaluate(sudoku("1234/3412/2143/4321").givens().cells())
                .map(drop),
        }
    }
}

#[test]
fn a_solver_that_panics_or_cheats_gets_an_error_row() {
    for (way, fault) in [
        ("panics", "on purpose"),
        ("claims", "false solution"),
        ("fails", "seed 1 of a sudoku"),
        ("ignores-givens", "false solution"),
    ] {
        let solver = Registry::standard()
            .with::<Rogue>()
            .configure("rogue", &[("way", way)])
            .unwrap();
        let outcome = solver.run(
            &sudoku("4.../..../..../....").into(),
            1,
            BUDGET,
            Logging::TRACES,
        );
        assert_eq!(
            (outcome.stop, outcome.best_fitness),
            (Stop::Error, 45),
            "{way}"
        );
        assert!(outcome.fault.unwrap().contains(fault), "{way}");
    }
}

#[test]
fn a_population_that_cannot_fit_is_refused() {
    let solver = Registry::standard()
        .configure("cga", &[("population", "1000000")])
        .unwrap();
    assert!(solver.check(&sudoku(EASY).into()).is_ok());
    let huge = Sudoku::empty(BoxShape::new(10, 10).unwrap());
    assert!(
        solver
            .check(&huge.into())
            .unwrap_err()
            .to_string()
            .contains("lower its population")
    );
}
