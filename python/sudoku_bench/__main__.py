"""The `sudoku-bench` command."""

import signal
import sys

from ._native import Solvers, command_line


def main() -> int:
    """Runs the command, which handles Ctrl-C itself."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return command_line(["sudoku-bench", *sys.argv[1:]], Solvers([], None, False))


if __name__ == "__main__":
    sys.exit(main())
