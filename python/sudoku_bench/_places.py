"""Where Python solvers run: in worker processes, or in this one."""

import contextlib
import functools
import io
import marshal
import os
import pickle
import random
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from types import CodeType
from typing import Any

import cloudpickle
import numpy as np

from . import _native
from ._fingerprint import is_installed
from ._solver import Function, Registered, Solver

Solvers = Iterable[Solver | Function] | Solver | Function

# A worker takes this process's import path before it imports anything of ours.
_START = "import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer); import sudoku_bench._worker as w; w.main()"  # noqa: E501
# Each core has a worker already, and a set's order should not depend on which one it is.
_WORKER_DEFAULTS = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "PYTHONHASHSEED": "0",
}
_SECONDS_BETWEEN_LOOKS = 0.1


@contextlib.contextmanager
def registering(solvers: Solvers, threads: int | None) -> Iterator[_native.Solvers]:
    """The solvers, ready for a run on this many threads."""
    given = [solvers] if callable(solvers) else list(solvers)
    registered = [Registered(each if isinstance(each, Solver) else Solver(each)) for each in given]
    names = [solver.name for solver in registered]
    if twice := [name for name in names if names.count(name) > 1]:
        raise ValueError(f"two solvers are called {twice[0]}; use solver(function, name=...)")
    if not registered:
        yield _native.Solvers([], None)
    elif threads == 1:
        with _running_here(registered), _stopping_overdue(registered):
            yield _native.Solvers(registered, None)
    else:
        variables = [item for item in _WORKER_DEFAULTS.items() if item[0] not in os.environ]
        greeting = pickle.dumps(sys.path) + _packed(registered)
        launch = sys.executable, ["-P", "-u", "-c", _START], variables, greeting
        yield _native.Solvers(registered, launch)


@contextlib.contextmanager
def _running_here(solvers: list[Registered]) -> Iterator[None]:
    """Each trial seeds the global generators, so the caller's are put back afterwards."""
    generators = random.getstate(), np.random.get_state()  # noqa: NPY002
    for solver in solvers:
        solver.run_here()
    try:
        yield
    finally:
        random.setstate(generators[0])
        np.random.set_state(generators[1])  # noqa: NPY002
        for solver in solvers:
            solver.excuse_changes()


@contextlib.contextmanager
def _stopping_overdue(solvers: list[Registered]) -> Iterator[None]:
    """Raises `Stop` in a function that overruns without scoring. That takes a POSIX signal."""
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        yield
        return

    def is_overdue() -> bool:
        return any((trial := solver.trial) and trial._is_overdue for solver in solvers)

    def stop(*_: object) -> None:
        is_debugged = sys.gettrace() is not None
        if is_overdue() and not is_debugged:
            raise _native.Stop("seconds")

    def watch(caller: int) -> None:
        while not done.wait(_SECONDS_BETWEEN_LOOKS):
            if is_overdue():
                signal.pthread_kill(caller, signal.SIGURG)

    done = threading.Event()
    # Programs ignore this signal by default, so one that arrives late does no harm.
    earlier = signal.signal(signal.SIGURG, stop)
    threading.Thread(target=watch, args=[threading.get_ident()], daemon=True).start()
    try:
        yield
    finally:
        done.set()
        signal.signal(signal.SIGURG, earlier or signal.SIG_DFL)


def _packed(solvers: list[Registered]) -> bytes:
    """The solvers as a worker loads them.

    A solver's own module goes by value, so that workers run the code that was hashed even if its
    file has changed. The classes go along because DEAP makes its own only when they are loaded.
    """
    homes = {getattr(solver.function, "__module__", "") for solver in solvers}
    homes -= cloudpickle.list_registry_pickle_by_value()
    modules = [sys.modules[home] for home in homes & sys.modules.keys() if not is_installed(home)]
    with contextlib.ExitStack() as stack, io.BytesIO() as file:
        for module in modules:
            cloudpickle.register_pickle_by_value(module)
            stack.callback(cloudpickle.unregister_pickle_by_value, module)
        try:
            _Pickler(file).dump(solvers)
        except (pickle.PicklingError, TypeError, AttributeError, RuntimeError) as error:
            advice = "make that value inside the function, or run with threads=1"
            raise TypeError(f"a solver cannot be sent to a worker ({error}); {advice}") from error
        return file.getvalue()


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, thing: Any) -> object:
        # cloudpickle would drop the file's name, which a traceback needs.
        if isinstance(thing, CodeType):
            return marshal.loads, (marshal.dumps(thing),)
        # A user's cached function goes by value too, since a script cannot be imported.
        if isinstance(thing, functools._lru_cache_wrapper) and not is_installed(thing.__module__):
            return _cached, (thing.__wrapped__, thing.cache_parameters())
        return super().reducer_override(thing)


def _cached(function: Callable[..., object], parameters: dict[str, Any]) -> object:
    return functools.lru_cache(**parameters)(function)
