"""A research bench for stochastic Sudoku solvers.

import sudoku_bench as sb

@sb.solver
def descent(trial: sb.Trial) -> None:
    state = trial.random_state()
    while True:  # Scoring raises when the puzzle is solved or the budget is spent.
        swap = trial.propose()
        if trial.evaluate_swap(state, swap) <= 0:
            state.apply(swap)

results = sb.run("mine.toml", solvers=[descent], out="results/mine")
print(results.summary)
"""

from ._experiments import reproduce, run, studies, tune
from ._native import VERSION as __version__
from ._native import Grid, Puzzle, State, Stop, Swap, Trial
from ._problem import Outcome, Problem, model, trial
from ._puzzles import compose, count, generate, read, solve
from ._results import Results, load, merge
from ._solver import Solver, solver
from ._verifying import Verification, verify
from ._watching import BenchWarning

__all__ = [
    "BenchWarning",
    "Grid",
    "Outcome",
    "Problem",
    "Puzzle",
    "Results",
    "Solver",
    "State",
    "Stop",
    "Swap",
    "Trial",
    "Verification",
    "__version__",
    "compose",
    "count",
    "generate",
    "load",
    "merge",
    "model",
    "read",
    "reproduce",
    "run",
    "solve",
    "solver",
    "studies",
    "trial",
    "tune",
    "verify",
]
