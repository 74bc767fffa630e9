//! `cga` and `qsa` use only the public library, so each can be copied into another crate as a start.

use sudoku_bench::budget::Budget;
use sudoku_bench::search::Logging;
use sudoku_bench::solvers::Registry;
// The copies reach these as `crate::`.
use sudoku_bench::{puzzle, search};

#[path = "../src/solvers/cga/mod.rs"]
mod cga;
#[path = "../src/solvers/qsa.rs"]
mod qsa;

#[test]
fn a_copy_of_a_built_in_solver_gives_its_rows() {
    let copies = Registry::standard()
        .with::<cga::Cultural>()
        .with::<qsa::QuantumAnnealing>();
    let puzzle = puzzle::Sudoku::empty(puzzle::BoxShape::CLASSIC).into();
    for name in ["cga", "qsa"] {
        let [copy, original] = [&copies, &Registry::standard()].map(|registry| {
            let budget = Budget::UNLIMITED.with_evaluations(7000);
            let outcome =
                registry
                    .configure(name, &[])
                    .unwrap()
                    .run(&puzzle, 1, budget, Logging::NONE);
            (outcome.grid, outcome.iterations, outcome.fault)
        });
        assert_eq!(copy, original);
    }
}
