"""A Python function as a solver."""

import bdb
import contextlib
import functools
import inspect
import random
import traceback
from collections.abc import Callable
from typing import Any, Concatenate, overload

import numpy as np

from ._fingerprint import Fingerprint
from ._native import Stop, Trial
from ._parameters import parameters_of

Function = Callable[Concatenate[Trial, ...], object]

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
        functools.update_wrapper(self, function, updated=())
        self.function = function
        self.name = name
        self.revision = revision
        self.family = family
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
) -> Solver: ...
@overload
def solver(
    *, name: str | None = None, revision: int | None = None, family: str | None = None
) -> Callable[[Function], Solver]: ...
def solver(
    function: Function | None = None,
    /,
    *,
    name: str | None = None,
    revision: int | None = None,
    family: str | None = None,
) -> Solver | Callable[[Function], Solver]:
    """Makes a solver of a function that takes a `Trial`. Its keywords are its parameters.

    Args:
        function: It searches until its trial raises `Stop`, or until it returns.
        name: What experiments call it, if not the function's name.
        revision: A number that you raise when its behaviour changes. It takes the place of the
            hash of its code, by which resuming otherwise notices an edit.
        family: Solvers of one family are ranked by evaluations, and others by time. The default
            is the family of `sa`. Name another if the function does much between evaluations.
    """
    if function is None:
        return lambda function: Solver(function, name, revision, family)
    return Solver(function, name, revision, family)


# A run in this process may change a cache or a counter that the function names. That is no edit,
# so the hash after such a run stands for the one before it.
_HASH_BEFORE: dict[str, str] = {}


class Registered:
    """A solver for the length of one run. The compiled module reads these attributes."""

    def __init__(self, solver: Solver) -> None:
        self.function = solver.function
        self.name = solver.name
        self.about = (inspect.getdoc(solver.function) or "A Python function").partition("\n")[0]
        self.revision = solver.revision or 1
        self.family = solver.family
        self.parameters = solver.parameters
        found = Fingerprint(solver.function)
        self.classes = found.classes
        self.fingerprint = None if solver.revision else _HASH_BEFORE.get(found.hash, found.hash)
        self.interruptions: tuple[type[BaseException], ...] = ()
        self.trial: Trial | None = None

    def run_here(self) -> None:
        """Lets Ctrl-C, or leaving a debugger, end the run and not just the trial."""
        self.interruptions = KeyboardInterrupt, bdb.BdbQuit

    def excuse_changes(self) -> None:
        """Accepts what a run in this process has done to the values that the function names."""
        if self.fingerprint:
            _HASH_BEFORE[Fingerprint(self.function).hash] = self.fingerprint

    def attempt(self, trial: Trial, keywords: dict[str, Any]) -> str | None:
        """Runs one trial, and returns what went wrong, if anything."""
        for parameter in self.parameters:
            if parameter.choices:
                keywords[parameter.name] = parameter.choices[keywords[parameter.name]]
        # DEAP and many scripts draw from these two.
        random.seed(trial.seed)
        np.random.seed(trial.seed31)  # noqa: NPY002
        try:
            try:
                self.trial = trial
                _score_if_grid(trial, self.function(trial, **keywords))
            finally:
                self.trial = None
        except Stop:
            pass
        except self.interruptions:
            raise
        except BaseException as error:  # noqa: BLE001
            return _describe(error)
        return None


def _score_if_grid(trial: Trial, returned: Any) -> None:
    """A method that scores grids in its own way can still hand in its answer."""
    with contextlib.suppress(TypeError, ValueError):
        if np.size(returned) == trial.size:
            trial.evaluate(returned)


def _describe(error: BaseException) -> str:
    """One line that names the exception, and then its traceback without the bench's own frame."""
    frames = error.__traceback__ and error.__traceback__.tb_next
    whole = "".join(traceback.format_exception(type(error), error, frames)).rstrip()
    summary = traceback.format_exception_only(error)[0].strip().partition("\n")[0]
    text = f"it raised {summary[:_MAX_SUMMARY]}\n{whole[:_MAX_TRACEBACK]}"
    return text.encode(errors="backslashreplace").decode()
