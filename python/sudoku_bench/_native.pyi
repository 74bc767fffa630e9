from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Self, SupportsIndex, final, overload

import numpy as np
import numpy.typing as npt

from ._solver import Registered
from ._watching import Watcher

_Path = str | PathLike[str]
_Cells = npt.NDArray[np.int64]

VERSION: str

class Stop(BaseException):
    """The trial is over: solved, or out of budget. `except Exception` does not catch it."""

@final
class Grid:
    """The cells of a puzzle or solution in reading order. Its `str` is the one-line form."""

    @property
    def width(self) -> int: ...
    @property
    def height(self) -> int: ...
    @property
    def cells(self) -> list[int]: ...
    @property
    def rows(self) -> list[list[int]]: ...
    def __len__(self) -> int: ...
    @overload
    def __getitem__(self, index: int, /) -> int: ...
    @overload
    def __getitem__(self, index: slice, /) -> list[int]: ...
    def __iter__(self) -> Iterator[int]: ...
    def __array__(self, *_arguments: object, **_keywords: object) -> _Cells: ...

@final
class Puzzle:
    """A puzzle of any kind. Its `str` is the one-line form."""

    def __new__(
        cls,
        text: str,
        name: str | None = None,
        box: str | None = None,
        alphabet: str | None = None,
        kind: str | None = None,
        attributes: dict[str, str] | None = None,
    ) -> Self: ...
    @property
    def name(self) -> str: ...
    @property
    def attributes(self) -> dict[str, str]: ...
    @property
    def kind(self) -> str: ...
    @property
    def box(self) -> str | None: ...
    @property
    def givens(self) -> Grid: ...
    @property
    def digits(self) -> int: ...
    @property
    def units(self) -> list[list[int]]: ...
    @property
    def rules(self) -> list[tuple[str, list[int]]]: ...
    @property
    def cages(self) -> list[tuple[list[int], str]]: ...
    @property
    def candidates(self) -> list[list[int]]: ...
    def is_solved_by(self, cells: npt.ArrayLike) -> bool: ...

@final
class Swap:
    """An exchange of two cells. A state takes it if they are free cells of one group."""

    def __new__(cls, first: SupportsIndex, second: SupportsIndex) -> Self: ...
    @property
    def cells(self) -> tuple[int, int]: ...

@final
class State:
    """A full grid whose groups hold their digits, with the counts that score a swap quickly."""

    @property
    def fitness(self) -> int: ...
    @property
    def cells(self) -> _Cells: ...
    @property
    def conflicts(self) -> _Cells:
        """The cells that repeat a digit in a unit or lie in a broken rule, givens too."""
    @property
    def faults(self) -> _Cells:
        """What each rule adds to the fitness: first the rows, the columns and the boxes."""
    def apply(self, swap: Swap, /) -> None:
        """Makes the swap: one evaluation, unless it has been scored here or undoes the last."""
    def copy(self) -> State: ...

class Trial:
    """The puzzle, the random generator, the budget and the log of one run of a solver."""

    @property
    def puzzle(self) -> Puzzle: ...
    @property
    def givens(self) -> _Cells: ...
    @property
    def groups(self) -> list[tuple[list[int], list[int]]]: ...
    @property
    def size(self) -> int: ...
    @property
    def seed(self) -> int: ...
    @property
    def seed31(self) -> int: ...
    @property
    def evaluations(self) -> int: ...
    @property
    def remaining(self) -> int | None: ...
    @property
    def best_fitness(self) -> int | None: ...
    @property
    def _is_overdue(self) -> bool: ...
    def random(self) -> float:
        """A random number from 0 up to 1, from the trial's generator."""
    def below(self, bound: int) -> int:
        """A random whole number from 0 up to `bound`, from the trial's generator."""
    def random_state(self) -> State:
        """A random grid whose groups hold their digits. One evaluation."""
    def state_of(self, cells: npt.ArrayLike) -> State:
        """The state of a grid of your own, whose groups must hold their digits. One evaluation."""
    def propose(self) -> Swap:
        """A random swap in a random group."""
    def evaluate_swap(self, state: State, swap: Swap, /) -> int:
        """What the swap would add to the state's fitness, without making it. One evaluation."""
    def swaps(self, cells: Iterable[SupportsIndex] | None = None) -> _Cells:
        """A row of two cells for each swap that moves any of `cells`, or for every swap."""
    def evaluate_swaps(
        self, state: State, swaps: _Cells | Iterable[Swap | Sequence[int]]
    ) -> _Cells:
        """What each swap would add to the state's fitness. One evaluation a swap."""
    def cross(self, mother: State, father: State, crossover: str = "uniform") -> State:
        """A child of two states, by one of the crossovers of `ga`. One evaluation."""
    def mutate(self, state: State, mutation: str = "swap", times: int = 1) -> State:
        """A copy in which a move of `ga` has been made `times` times. One evaluation."""
    def improve(
        self, state: State, solver: str = "sa", evaluations: int = 1000, **parameters: object
    ) -> State:
        """The best state that a built-in solver meets in at most `evaluations` from this one."""
    def charge(self, evaluations: int) -> None:
        """Counts evaluations that were made elsewhere. Call it before handing in their result."""
    def record(self, **measures: float) -> None:
        """Stores measures of your own with the trial's row. The last value of each stands."""
    @overload
    def evaluate(self, cells: Grid | Sequence[int]) -> int:
        """The fitness of one grid, or an array with that of each row. One evaluation a grid."""
    @overload
    def evaluate(self, cells: npt.ArrayLike) -> _Cells | Any: ...
    def next_iteration(self) -> None: ...
    def next_restart(self) -> None: ...
    def observe(
        self, fitness: float, *, diversity: float | None = None, control: float | None = None
    ) -> None:
        """Reports the solver's state, which is kept when the experiment's next sample is due."""
    def check_clock(self) -> None:
        """Raises `Stop` if the time is up. Call it in long work that scores nothing."""

class Problem(Trial):
    def __new__(cls, puzzle: Puzzle, seed: int, form: str) -> Self: ...

@final
class Solvers:
    def __new__(
        cls,
        declared: Sequence[Registered],
        launch: tuple[str, list[str], list[tuple[str, str]], bytes] | None,
        is_here: bool,
    ) -> Self: ...

@final
class Specification:
    @staticmethod
    def read(path: _Path) -> Specification: ...
    @staticmethod
    def from_keys(toml: str, puzzles: Sequence[Puzzle]) -> Specification: ...
    @staticmethod
    def of_study(
        name: str | None, seed: int | None, trials: int | None, puzzles: Sequence[Puzzle] | None
    ) -> Specification: ...

@final
class Results:
    def __new__(cls, folder: _Path) -> Self: ...
    @property
    def labels(self) -> list[str]: ...
    @property
    def puzzle_names(self) -> list[str]: ...
    @property
    def stored(self) -> int: ...
    @property
    def planned(self) -> int: ...
    def table(self, name: str) -> bytes: ...

def read(
    sources: Sequence[_Path], notation: tuple[str | None, str | None, str | None]
) -> tuple[list[Puzzle], list[str]]: ...
def solve(puzzle: Puzzle, seconds: float | None) -> Grid | None: ...
def count(puzzle: Puzzle, limit: int, seconds: float | None) -> int: ...
def generate(request: Mapping[str, object], seed: int, count: int) -> list[Puzzle]: ...
def trial(
    puzzle: Puzzle,
    name: str,
    parameters: dict[str, object],
    functions: Solvers | None,
    seed: int,
    limits: tuple[int | None, float | None],
) -> tuple[str, int, int, int, float, float, str, str, str | None, dict[str, float]]: ...
def model(puzzle: Puzzle, format: str) -> str: ...
def studies() -> list[tuple[str, str]]: ...
def run(
    specification: Specification, solvers: Solvers, keywords: Mapping[str, object], watcher: Watcher
) -> tuple[Path, list[str]]: ...
def tune(
    specification: Specification, solvers: Solvers, options: Mapping[str, object], watcher: Watcher
) -> tuple[list[str], list[str]]: ...
def verify(
    folder: _Path, solvers: Solvers, depth: Mapping[str, object], watcher: Watcher
) -> tuple[int, int, list[str], list[str], str]: ...
def merge(shards: Sequence[_Path], out: _Path, fresh: bool) -> None: ...
def write_report(
    folder: _Path, rank_by: str | None, threads: int | None
) -> tuple[Path, str, list[str]]: ...
def summary(folder: _Path) -> bytes: ...
def table(folder: _Path, request: Mapping[str, object], out: _Path) -> list[str]: ...
def plot(folder: _Path, request: Mapping[str, object], out: _Path) -> tuple[str, list[str]]: ...
def replay(results: Results, solvers: Solvers, trial: tuple[str, str, int], out: _Path) -> None: ...
def serve(solvers: Solvers, redirect: Callable[[], None]) -> None: ...
def command_line(arguments: Sequence[str], solvers: Solvers) -> int: ...
