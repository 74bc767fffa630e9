"""A Python function as a solver."""

import bdb
import functools
import importlib
import inspect
import random
import reprlib
import sys
import traceback
from collections.abc import Callable
from typing import Any, Concatenate, overload

import numpy as np
from numpy.typing import NDArray

from ._native import Stop, Trial
from ._parameters import parameters_of
from ._reach import Reach, source_hash

Function = Callable[Concatenate[Trial, ...], object]
Setup = Callable[[], object]

# What is stored of an exception's message, and of its traceback.
_MAX_SUMMARY = 300
_MAX_TRACEBACK = 8000


class Solver:
    """A function that experiments can name. `solver` makes one."""

    def __init__(
        self,
        function: Function,
        name: str | None = None,
        revision: int | None = None,
        family: str | None = None,
        setup: Setup | None = None,
        form: str | None = None,
    ) -> None:
        if not callable(function):
            raise TypeError(f"a solver is a function, not {function!r}")
        name = getattr(function, "__name__", "") if name is None else name
        if not (isinstance(name, str) and name.replace("-", "_").isidentifier()):
            advice = (
                "give it a name of letters, digits, _ and -, as in solver(function, name='mine')"
            )
            raise ValueError(f"{name!r} cannot be the name of a solver; {advice}")
        if inspect.isgeneratorfunction(function) or inspect.iscoroutinefunction(function):
            raise TypeError(f"{name} must be a plain function, with no yield or async")
        if revision is not None and not (isinstance(revision, int) and 0 < revision < 2**32):
            raise ValueError(f"revision must be a whole number, 1 or more, not {revision!r}")
        if setup is not None and not callable(setup):
            raise TypeError(f"setup is a function with no arguments, not {setup!r}")
        functools.update_wrapper(self, function, updated=())
        self.function = function
        self.name = name
        self.revision = revision
        self.family = family
        self.setup = setup
        self.form = form
        self.parameters = parameters_of(function, name)

    def __call__(self, trial: Trial, /, *arguments: Any, **keywords: Any) -> object:
        """Calls the function, so that one solver can use another."""
        return self.function(trial, *arguments, **keywords)

    def __repr__(self) -> str:
        return f"<Solver {self.name}>"


@overload
def solver(
    function: Function,
    /,
    *,
    name: str | None = None,
    revision: int | None = None,
    family: str | None = None,
    setup: Setup | None = None,
    form: str | None = None,
) -> Solver: ...
@overload
def solver(
    *,
    name: str | None = None,
    revision: int | None = None,
    family: str | None = None,
    setup: Setup | None = None,
    form: str | None = None,
) -> Callable[[Function], Solver]: ...
def solver(
    function: Function | None = None,
    /,
    *,
    name: str | None = None,
    revision: int | None = None,
    family: str | None = None,
    setup: Setup | None = None,
    form: str | None = None,
) -> Solver | Callable[[Function], Solver]:
    """Makes a solver of a function that takes a `Trial`. Its keywords are its parameters.

    Args:
        function: It searches until its trial raises `Stop`, or until it returns.
        name: What experiments call it, if not the function's name.
        revision: A number that you raise when its behaviour changes. It takes the place of the
            hash of its source. Resuming still runs stored trials again.
        family: Solvers of one family are ranked by evaluations, and others by time. A function
            is in the family of `sa` while the bench does all its counting. Name that family,
            "sampling", to vouch for a count of your own, or another if the function does much
            between evaluations.
        setup: It runs once in each process before any trial, off the clock. Compile kernels there.
        form: The groups within which its states swap: "box", "row" or "column".
    """
    if function is None:
        return lambda function: Solver(function, name, revision, family, setup, form)
    return Solver(function, name, revision, family, setup, form)


# The setups that this process has run.
_SET_UP: list[Setup] = []


class Registered:
    """A solver for the length of one run. The compiled module reads these attributes."""

    def __init__(self, solver: Solver) -> None:
        self.function = solver.function
        self.name = solver.name
        self.about = (inspect.getdoc(solver.function) or "A Python function").partition("\n")[0]
        self.revision = solver.revision or 1
        self.family = solver.family
        self.setup = solver.setup
        self.form = solver.form
        self.parameters = solver.parameters
        self.reach = Reach(solver.function, *filter(None, [solver.setup]))
        self.packages = self.reach.packages
        self.fingerprint = None if solver.revision else source_hash(solver.function)
        self.interruptions: tuple[type[BaseException], ...] = ()
        self.trial: Trial | None = None
        self._uses_numba = False

    def run_here(self) -> None:
        """Lets Ctrl-C, or leaving a debugger, end the run and not just the trial."""
        self.interruptions = KeyboardInterrupt, bdb.BdbQuit
        self.prepare()

    def prepare(self) -> None:
        """Does what no trial should pay for."""
        self._uses_numba = "numba" in self.packages or "numba" in sys.modules
        if self._uses_numba:
            _numba_seeder()
        if self.setup and self.setup not in _SET_UP:
            self.setup()
            _SET_UP.append(self.setup)

    def attempt(self, trial: Trial, keywords: dict[str, Any]) -> tuple[str | None, str | None]:
        """Runs one trial. It gives what went wrong, and the text of an answer yet to be scored."""
        for parameter in self.parameters:
            if parameter.choices:
                keywords[parameter.name] = parameter.choices[keywords[parameter.name]]
        # DEAP and many scripts draw from these two, and numba has copies of its own.
        _seed(trial.seed, trial.seed31)
        if self._uses_numba:
            _numba_seeder()(trial.seed31, trial.seed31)
        try:
            try:
                self.trial = trial
                return None, _hand_in(trial, self.function(trial, **keywords))
            finally:
                self.trial = None
        except Stop:
            return None, None
        except self.interruptions:
            raise
        except BaseException as error:  # noqa: BLE001
            return _describe(error), None


def _seed(seed: int, seed31: int) -> None:
    random.seed(seed)
    np.random.seed(seed31)  # noqa: NPY002


@functools.cache
def _numba_seeder() -> Any:
    return importlib.import_module("numba").njit("void(int64, int64)")(_seed)


def _hand_in(trial: Trial, returned: Any) -> str | None:
    """Scores a returned grid of numbers, and gives the text of any other answer."""
    if returned is None or isinstance(returned, bool):
        return None
    cells = _flat(returned)
    if isinstance(returned, tuple | dict) and cells.size != trial.size:
        # The grid may come with other things, such as the number of steps.
        parts = returned.values() if isinstance(returned, dict) else returned
        texts = [part for part in parts if isinstance(part, str)]
        grids = (part for part in map(_flat, parts) if part.size == trial.size)
        cells = next(grids, _flat(texts))
    if cells.dtype.kind in "US":
        between = " " if cells.size == trial.size else "\n"
        return _printable(between.join(cells.astype(str)))
    # A log of fitnesses may happen to be as long as a grid.
    if (
        cells.size != trial.size
        or cells.dtype.kind not in "iuf"
        or float(cells.max()) ** 2 > trial.size
    ):
        return _printable(reprlib.repr(returned))
    trial.evaluate(cells)
    return None


def _flat(value: Any) -> NDArray[Any]:
    try:
        return np.ravel(value)
    except (TypeError, ValueError):
        return np.array([])


def _printable(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()


def _describe(error: BaseException) -> str:
    """One line that names the exception, and then its traceback without the bench's own frame."""
    frames = error.__traceback__ and error.__traceback__.tb_next
    whole = "".join(traceback.format_exception(type(error), error, frames)).rstrip()
    summary = traceback.format_exception_only(error)[0].strip().partition("\n")[0]
    return _printable(f"it raised {summary[:_MAX_SUMMARY]}\n{whole[:_MAX_TRACEBACK]}")
