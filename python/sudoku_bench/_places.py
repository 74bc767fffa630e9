"""Where Python solvers run: in worker processes, or in this one."""

import contextlib
import os
import pickle
import random
import signal
import sys
import threading
import traceback
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from . import _native
from ._loading import load
from ._puzzles import whole
from ._shipping import pack
from ._solver import Function, Registered, Solver

Solvers = Iterable[Solver | Function] | Solver | Function

# A worker takes this process's import path before it imports anything of ours. Ctrl-C ends it
# like any other signal, and is not mistaken for an error of its solver.
_START = """
import pickle, signal, sys
signal.signal(signal.SIGINT, signal.SIG_DFL)
sys.path[:] = pickle.load(sys.stdin.buffer)
import sudoku_bench._worker
sudoku_bench._worker.main()
"""
# Each core has a worker already, and a set's order should not depend on which one it is.
_WORKER_DEFAULTS = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "PYTHONHASHSEED": "0",
}
_SECONDS_BETWEEN_LOOKS = 0.1


@contextlib.contextmanager
def registering(
    solvers: Solvers, threads: int | None, *, stores: bool = True
) -> Iterator[_native.Solvers]:
    """The solvers, ready for work on this many threads. Work that `stores` rows needs a worker."""
    given = [solvers] if callable(solvers) else list(solvers)
    registered = [Registered(each if isinstance(each, Solver) else Solver(each)) for each in given]
    names = [solver.name for solver in registered]
    if twice := [name for name in names if names.count(name) > 1]:
        raise ValueError(f"two solvers are called {twice[0]}; use solver(function, name=...)")
    with contextlib.ExitStack() as stack:
        if threads == 1 and registered:
            stack.enter_context(_keeping_generators())
            stack.enter_context(_stopping_overdue(registered))
        launch = None
        if registered and threads != 1:
            launch = _launch(registered)
        elif registered and stores:
            # The worker only checks the rows, and some functions cannot reach one.
            with contextlib.suppress(TypeError):
                launch = _launch(registered)
        for solver in registered if threads == 1 else ():
            solver.run_here()
        yield _native.Solvers(registered, launch, threads == 1)


def loaded(name: str, file: Path, function: str) -> _native.Solvers:
    """The solver that an experiment's `function` names. The compiled module calls this."""
    solvers = [Registered(load(name, file, function))]
    return _native.Solvers(solvers, _launch(solvers), False)


def is_debugged() -> bool:
    """Whether a thread is waiting in a debugger. The compiled module calls this."""
    stacks = (traceback.walk_stack(frame) for frame in sys._current_frames().values())
    modules = {frame.f_globals.get("__name__") for stack in stacks for frame, _ in stack}
    return not modules.isdisjoint({"bdb", "pydevd"})


def thread_count(threads: int | None) -> int | None:
    """The argument `threads`, checked."""
    return None if threads is None else whole("threads", threads, least=1, most=2**31)


def _launch(solvers: list[Registered]) -> tuple[str, list[str], list[tuple[str, str]], bytes]:
    """The command, the variables and the first input of a worker."""
    variables = [item for item in _WORKER_DEFAULTS.items() if item[0] not in os.environ]
    greeting = pickle.dumps(sys.path) + pack(solvers)
    return sys.executable, ["-P", "-u", "-c", _START], variables, greeting


@contextlib.contextmanager
def _keeping_generators() -> Iterator[None]:
    """Each trial seeds the global generators, so the caller's are put back afterwards."""
    generators = random.getstate(), np.random.get_state()  # noqa: NPY002
    try:
        yield
    finally:
        random.setstate(generators[0])
        np.random.set_state(generators[1])  # noqa: NPY002


@contextlib.contextmanager
def _stopping_overdue(solvers: list[Registered]) -> Iterator[None]:
    """Raises `Stop` in a function that overruns without scoring. That takes a POSIX signal."""
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        yield
        return

    def is_overdue() -> bool:
        return any((trial := solver.trial) and trial._is_overdue for solver in solvers)

    def stop(*_: object) -> None:
        if is_overdue():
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
