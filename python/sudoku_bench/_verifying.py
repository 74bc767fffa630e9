"""Checking a results folder by running its trials again."""

from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from . import _native
from ._places import Solvers, registering, thread_count
from ._puzzles import PathLike
from ._watching import Progress, Watcher


@dataclass(frozen=True)
class Verification:
    """What `verify` found. It is true if no row differs, and prints as the command's text."""

    checked: int
    rerun: int
    differences: list[str]
    unchecked: list[str]
    text: str = field(repr=False)

    def __bool__(self) -> bool:
        return not self.differences

    def __str__(self) -> str:
        return self.text


def verify(
    folder: PathLike,
    solvers: Solvers = (),
    *,
    all: bool = False,
    run_code: bool = False,
    threads: int | None = None,
    progress: Progress = None,
) -> Verification:
    """Checks a folder's puzzles, settings, grids and traces, and runs trials from their seeds.

    Args:
        folder: The results folder. Nothing in it is changed.
        solvers: The Python functions that its experiment was given.
        all: Whether to run every trial again, and not some of every setting.
        run_code: Whether to start the programs and load the functions that the folder names.
        threads: As in `run`.
        progress: As in `run`.
    """
    depth = {"all": all, "run_code": run_code, "threads": thread_count(threads)}
    with registering(solvers, threads) as registered, closing(Watcher(progress)) as watcher:
        return Verification(*_native.verify(Path(folder).absolute(), registered, depth, watcher))
