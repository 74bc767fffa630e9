"""Telling the user how a run goes."""

import inspect
import sys
import warnings
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NoReturn

if TYPE_CHECKING:
    from tqdm import tqdm

Progress = bool | Callable[[int, int], object] | None


class BenchWarning(UserWarning):
    """What the command line prints as a warning, such as that some trials ended in an error."""


def warn(messages: Iterable[str]) -> None:
    """Issues warnings from the line of the user's code that called the package."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    for message in messages:
        warnings.warn(message, BenchWarning, stacklevel=level)


class Watcher:
    """Shows a run's progress and warnings. The compiled module calls `show` and `warn`."""

    warn = staticmethod(warn)

    def __init__(self, progress: Progress) -> None:
        if progress is None:
            progress = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
        self._progress = progress
        self._bar: tqdm[NoReturn] | None = None

    def show(self, done: int, planned: int) -> None:
        """Takes the number of trials that are done, the resumed ones included."""
        if callable(self._progress):
            self._progress(done, planned)
        elif self._bar is not None:
            self._bar.update(done - self._bar.n)
        elif self._progress:
            from tqdm import tqdm

            self._bar = tqdm(initial=done, total=planned, unit=" trials", leave=False)

    def close(self) -> None:
        """Clears the bar."""
        if self._bar is not None:
            self._bar.close()
