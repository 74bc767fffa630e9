"""Races the command against a peer's own program, as whole processes on one thread.

Usage: python benches/races.py PATH/TO/sudoku-bench RACE PATH/TO/PEER INPUT...

An input is a file, or a folder whose files are raced one by one. The programs take turns. A file's
time is the least CPU time of its turns, and a folder's is the median over its files.
"""

import argparse
import csv
import os
import re
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

SOLVE = ["solve", "--solver", "auto"]
PROVE = ["count", "--limit", "2"]
SECONDS = "60"


@dataclass
class Entry:
    """What each side is asked about one input."""

    ours: list[str | Path]
    theirs: list[str | Path]
    # How the peer says that it has done the job.
    says: str = ""
    status: int = 0


def tdoku(_: Path, peer: Path, file: Path) -> Entry:
    """tdoku's `example/solve.c`, on a file with a 9x9 on each line and dots for blanks."""
    return Entry([*SOLVE, file], [peer, "1"], r":1:\d{81}")


def tdoku_count(_: Path, peer: Path, file: Path) -> Entry:
    """The same program, counting up to a million solutions."""
    return Entry(["count", "--limit", "1000000", file], [peer, "1000000"], r":\d+:")


def schoku(_: Path, peer: Path, file: Path) -> Entry:
    """Schoku, on a file like tdoku's whose puzzles are unique."""
    # It exits with 0 even when it refuses a file, so its own timing is the sign of success.
    return Entry([*SOLVE, file], [peer, "-t1", "-y", file, "solutions.txt"], "solving time")


def alldiff_ls(_: Path, peer: Path, file: Path) -> Entry:
    """AllDiff-LS's `Sudoku-LS`, on grids in the order format."""
    return Entry([*SOLVE, file], [peer, file, "1", SECONDS, "0"], "find answer")


def cadical(bench: Path, peer: Path, file: Path) -> Entry:
    """CaDiCaL, which reads clauses that were written beforehand."""
    with open("clauses.cnf", "w") as clauses:
        subprocess.run([bench, "model", file, "--format", "dimacs"], stdout=clauses, check=True)
    return Entry([*SOLVE, file], [peer, "-q", "-n", "clauses.cnf"], "s SATISFIABLE", status=10)


def large_sudoku_solver(_: Path, peer: Path, file: Path) -> Entry:
    """Large-Sudoku-Solver, proving one of its puzzles unique."""
    kind = ["--kind", "diagonal"] if "_X_" in file.stem else []
    return Entry([*PROVE, *kind, file], [peer, "solve", file])


def iss(_: Path, peer: Path, file: Path) -> Entry:
    """ISS's `benchmark_puzzles.js` under Node, proving tarek's killers of `composed.tsv` unique."""
    with file.open(newline="") as table:
        rows = csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE)
        killers = [row["puzzle"] for row in rows if row["name"].startswith("TAREK")]
    Path("killers.txt").write_text("\n".join(killers))
    options = ["--max-backtracks", "none", "--puzzles", "TAREK_ALL"]
    return Entry([*PROVE, "killers.txt"], ["node", "--single-threaded", peer, *options], "unique")


RACES: dict[str, Callable[[Path, Path, Path], Entry]] = {
    race.__name__.replace("_", "-"): race
    for race in [tdoku, tdoku_count, schoku, alldiff_ls, cadical, large_sudoku_solver, iss]
}


def seconds(command: list[str | Path], file: Path, says: str = "", status: int = 0) -> float:
    """The CPU time of a process that has `file` as its standard input."""
    with file.open() as stdin, open("printed", "w") as stdout:
        process = subprocess.Popen(command, stdin=stdin, stdout=stdout, stderr=stdout)
        _, ended, used = os.wait4(process.pid, 0)
    printed = Path("printed").read_text()
    if os.waitstatus_to_exitcode(ended) != status or not re.search(says, printed):
        raise SystemExit(f"{command[0]} failed on {file}: {printed[-500:]}")
    return used.ru_utime + used.ru_stime


def race(bench: Path, entry: Entry, file: Path, turns: int) -> tuple[float, float]:
    ours, theirs = [], []
    for _ in range(turns):
        ours.append(seconds([bench, *entry.ours, "--threads", "1"], file))
        theirs.append(seconds(entry.theirs, file, entry.says, entry.status))
    return min(ours), min(theirs)


def main() -> None:
    def absolute(path: str) -> Path:
        return Path(path).absolute()

    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="\n".join(f"{name}: {enter.__doc__}" for name, enter in RACES.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("bench", type=absolute)
    parser.add_argument("race", choices=RACES, metavar="race")
    parser.add_argument("peer", type=absolute)
    parser.add_argument("inputs", type=absolute, nargs="+")
    parser.add_argument("--turns", type=int, default=3)
    args = parser.parse_args()
    print(f"{'':40}{'files':>6}{'ours, ms':>11}{'peer, ms':>11}{'ratio':>7}")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for path in args.inputs:
            times = [
                race(args.bench, RACES[args.race](args.bench, args.peer, file), file, args.turns)
                for file in (sorted(path.iterdir()) if path.is_dir() else [path])
            ]
            ours, theirs = (1e3 * statistics.median(side) for side in zip(*times, strict=True))
            name = f"{path.parent.name}/{path.name}"
            print(f"{name:40}{len(times):6}{ours:11.1f}{theirs:11.1f}{theirs / ours:7.1f}")


if __name__ == "__main__":
    main()
