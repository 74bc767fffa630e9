//! The cost of a move on 9×9 and on each variant, that of a full scoring, and each solver's evaluations per second.

mod support;

use std::hint::black_box;

use rand::{Rng, RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sudoku_bench::budget::Budget;
use sudoku_bench::exact::generate::{Clues, Request, Series};
use sudoku_bench::formats::{Input, ReadOptions, load};
use sudoku_bench::puzzle::{BoxShape, Kind, Puzzle};
use sudoku_bench::search::{Logging, fitness};
use sudoku_bench::solvers::{Configured, Registry};
use support::{seconds, side_by_side};

const PUZZLES: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/experiments/puzzles/easy-34.txt"
);

fn main() -> anyhow::Result<()> {
    let puzzles = load(&[Input::Path(PUZZLES.into())], &ReadOptions::default())?;
    let puzzles: Vec<_> = puzzles.into_iter().map(|named| named.puzzle).collect();
    let registry = Registry::standard();
    let sa = registry.configure("sa", &[])?;
    let [draw, fast, naive, scoring] = side_by_side(
        31,
        [
            &mut draw_cost,
            &mut || evaluation_cost(&sa, &puzzles, 20),
            &mut || naive_move_cost(&puzzles),
            &mut || scoring_cost(&puzzles),
        ],
    );
    println!("ChaCha8 u64 draw    {:6.2} ns", draw * 1e9);
    println!(
        "sa move             {:6.2} ns  {:.2} draws, 1/{:.1} of a naive move",
        fast * 1e9,
        fast / draw,
        naive / fast
    );
    println!("naive move          {:6.2} ns", naive * 1e9);
    println!("full scoring        {:6.2} ns\n", scoring * 1e9);

    for &kind in Kind::ALL.iter().filter(|&&kind| kind != Kind::Sudoku) {
        let variants = (0..5).map(|index| Series::new(kind).puzzle(1, index));
        let variants = variants.collect::<Result<Vec<_>, _>>()?;
        let [classic, variant] = side_by_side(
            9,
            [&mut || evaluation_cost(&sa, &puzzles, 20), &mut || {
                evaluation_cost(&sa, &variants, 2)
            }],
        );
        println!(
            "sa move, {:10} {:6.2} ns  {:.1} classic moves",
            kind.name(),
            variant * 1e9,
            variant / classic
        );
    }
    println!();

    // Some methods begin with singles, which leave nothing of an easy puzzle to search.
    let request = Request::new(BoxShape::CLASSIC, Clues::Givens(24)).with_unique(true);
    let mut harder = (0..40)
        .map(|index| request.puzzle(1, index))
        .collect::<Result<Vec<_>, _>>()?;
    harder.retain(|sudoku| {
        sudoku
            .with_singles()
            .is_some_and(|left| left.givens().filled() < 81)
    });
    let puzzles: Vec<_> = harder.into_iter().take(10).map(Puzzle::from).collect();
    for method in registry.methods() {
        let solver = registry.configure(method.name(), &[])?;
        if solver.counts_evaluations() {
            let [cost] = side_by_side(3, [&mut || evaluation_cost(&solver, &puzzles, 1)]);
            println!(
                "{:12} {:8.3} million evaluations a second",
                method.name(),
                1e-6 / cost
            );
        }
    }
    Ok(())
}

fn draw_cost() -> f64 {
    const DRAWS: u32 = 2_000_000;
    let mut rng = ChaCha8Rng::seed_from_u64(black_box(1));
    seconds(|| (0..DRAWS).fold(0, |all, _| all ^ rng.next_u64())) / f64::from(DRAWS)
}

/// Whole trials, so that set-up, counting, the trace and the final check are all paid for.
fn evaluation_cost(solver: &Configured, puzzles: &[Puzzle], seeds: u64) -> f64 {
    let (budget, mut evaluations) = (Budget::UNLIMITED.with_evaluations(500_000), 0);
    let spent = seconds(|| {
        for (puzzle, seed) in puzzles
            .iter()
            .flat_map(|puzzle| (0..seeds).map(move |seed| (puzzle, seed)))
        {
            evaluations += solver
                .run(puzzle, seed, budget, Logging::TRACES)
                .evaluations;
        }
    });
    spent / evaluations as f64
}

fn scoring_cost(puzzles: &[Puzzle]) -> f64 {
    const SCORINGS: usize = 500_000;
    let grids = puzzles.iter().cycle().take(SCORINGS);
    seconds(|| {
        grids
            .map(|puzzle| fitness(BoxShape::CLASSIC, black_box(puzzle.givens().cells())))
            .sum::<u32>()
    }) / SCORINGS as f64
}

/// Annealing as it is usually first written: swap, rescore every row and column, perhaps undo.
fn naive_move_cost(puzzles: &[Puzzle]) -> f64 {
    const MOVES: usize = 10_000;
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut anneal = |puzzle: &Puzzle| {
        let mut cells: [u8; 81] = puzzle.givens().cells().try_into().expect("a 9×9");
        let mut boxes: Vec<Vec<usize>> = Vec::new();
        for unit in (18..27).map(|unit| BoxShape::CLASSIC.unit_cells(unit)) {
            let missing: Vec<u8> = (1..=9)
                .filter(|&digit| unit.clone().all(|cell| cells[cell] != digit))
                .collect();
            let free: Vec<_> = unit.filter(|&cell| cells[cell] == 0).collect();
            free.iter()
                .zip(missing)
                .for_each(|(&cell, digit)| cells[cell] = digit);
            boxes.extend((free.len() > 1).then_some(free));
        }
        let mut current = naive_fitness(&cells);
        for _ in 0..MOVES {
            let free = &boxes[rng.random_range(0..boxes.len() as u32) as usize];
            let first = rng.random_range(0..free.len() as u32) as usize;
            let second = rng.random_range(0..free.len() as u32 - 1) as usize;
            let (first, second) = (free[first], free[second + usize::from(second >= first)]);
            cells.swap(first, second);
            let proposed = naive_fitness(&cells);
            if proposed <= current
                || rng.random::<f64>() < (f64::from(current - proposed) / 0.42).exp()
            {
                current = proposed;
            } else {
                cells.swap(first, second);
            }
        }
        current
    };
    seconds(|| puzzles.iter().map(&mut anneal).sum::<i32>()) / (MOVES * puzzles.len()) as f64
}

fn naive_fitness(cells: &[u8; 81]) -> i32 {
    let mut missing = 0;
    for line in 0..9 {
        let (mut in_row, mut in_column) = (0u32, 0u32);
        for place in 0..9 {
            in_row |= 1 << cells[9 * line + place];
            in_column |= 1 << cells[9 * place + line];
        }
        missing += 18 - (in_row.count_ones() + in_column.count_ones()) as i32;
    }
    missing
}
