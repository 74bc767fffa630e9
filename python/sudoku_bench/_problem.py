"""Searching outside an experiment."""

import math
from typing import Literal, NamedTuple, Self

from . import _native
from ._places import registering
from ._puzzles import PuzzleLike, as_puzzle, whole
from ._solver import Function, Solver


class Problem(_native.Problem):
    """A `Trial` with no budget, which goes on past a solution: for landscapes and debugging.

    `form` is "box", "row" or "column": the groups within which cells are swapped.
    """

    def __new__(cls, puzzle: PuzzleLike, seed: int = 1, form: str = "box") -> Self:
        return super().__new__(cls, as_puzzle(puzzle), whole("seed", seed), form)


class Outcome(NamedTuple):
    """How one trial ended. The fields are those of a row of `Results.trials`, and its measures."""

    solver: str
    puzzle: str
    seed: int
    solved: bool
    stop: str
    best_fitness: int
    evaluations: int
    iterations: int
    seconds: float
    cpu_seconds: float
    grid: str
    counted: str
    error: str | None
    metrics: dict[str, float]


def trial(
    puzzle: PuzzleLike,
    solver: str | Solver | Function,
    /,
    seed: int = 1,
    *,
    evaluations: int | None = None,
    seconds: float | None = None,
    **parameters: object,
) -> Outcome:
    """Runs one trial of a built-in solver or of a function, in this process, and stores nothing.

    It needs a limit on `evaluations`, on CPU `seconds` or on both. The other keywords are the
    solver's parameters. The seed of a stored row gives that row again.
    """
    if evaluations is None and seconds is None:
        raise ValueError("a trial needs a limit; give evaluations, seconds or both")
    if seconds is not None and not 0 < seconds < math.inf:
        raise ValueError(f"seconds must be a number above 0, not {seconds}")
    limits = None if evaluations is None else whole("evaluations", evaluations, least=1), seconds
    puzzle, seed = as_puzzle(puzzle), whole("seed", seed)
    if isinstance(solver, str):
        name = solver
        row = _native.trial(puzzle, name, parameters, None, seed, limits)
    else:
        function = solver if isinstance(solver, Solver) else Solver(solver)
        name = function.name
        with registering(function, threads=1, stores=False) as functions:
            row = _native.trial(puzzle, name, parameters, functions, seed, limits)
    return Outcome(name, puzzle.name, seed, row[0] == "solved", *row)


def model(puzzle: PuzzleLike, format: Literal["bqm", "lp", "mps", "dimacs"] = "bqm") -> str:
    """The puzzle's 0/1 model, as the command `model --format` writes it.

    dimod reads a QUBO by `BinaryQuadraticModel.from_serializable(json.loads(text))`.
    """
    return _native.model(as_puzzle(puzzle), format)
