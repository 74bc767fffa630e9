"""A worker process: it loads the solvers from standard input, and then runs their trials."""

import faulthandler
import os
import sys
import traceback

from . import _native
from ._shipping import unpack


def main() -> None:
    """Serves trials until the input ends."""
    faulthandler.enable()
    try:
        solvers = unpack(sys.stdin.buffer)
        for solver in solvers:
            solver.prepare()
    except Exception:  # noqa: BLE001
        # The bench shows what a worker printed before it was ready.
        traceback.print_exc(file=sys.stdout)
        sys.exit(1)
    _native.serve(_native.Solvers(solvers, None, True), _redirect)


def _redirect() -> None:
    """Keeps solvers off the bench's pipes: they read nothing, and print to standard error."""
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
