#!/usr/bin/env python3
"""Times `solve --solver sat` beside cadical on our DIMACS export of the same puzzles.

Usage: benches/sat-beside-cadical.py [FOLDER] [REPEATS]    (default: ../shared/data/large/25x25_45, 3)

Each time is the least CPU time of a whole process over the repeats. `sat` pays for reading the
puzzle and building its clauses; cadical pays for reading the CNF, but not for its making.
Needs cadical on the path (Debian's `cadical`).
"""

import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDER = Path(sys.argv[1] if len(sys.argv) > 1 else ROOT.parent / "shared/data/large/25x25_45")
REPEATS = int(sys.argv[2]) if len(sys.argv) > 2 else 3
BINARY = ROOT / "target/release/sudoku-bench"
SATISFIABLE = 10


def children_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def seconds(command, status):
    before = children_seconds()
    ran = subprocess.run(command, capture_output=True, text=True)
    if ran.returncode != status or ran.stdout.strip() == "none":
        sys.exit(f"{command} did not solve its puzzle: {ran.stderr}")
    return children_seconds() - before


def row(name, ours, theirs):
    print(f"{name:<24}{ours:>10.3f}{theirs:>12.3f}")


subprocess.run(["cargo", "build", "--release", "--locked", "--quiet"], cwd=ROOT, check=True)
print(f"{'puzzle':<24}{'sat (s)':>10}{'cadical (s)':>12}")
times = []
for path in sorted(FOLDER.iterdir()):
    with tempfile.NamedTemporaryFile(suffix=".cnf") as cnf:
        subprocess.run([BINARY, "model", path, "--format", "dimacs"], stdout=cnf, check=True)
        rivals = [([BINARY, "solve", path, "--solver", "sat"], 0), (["cadical", "-q", cnf.name], SATISFIABLE)]
        repeats = [[seconds(*rival) for rival in rivals] for _ in range(REPEATS)]
    times.append([min(column) for column in zip(*repeats)])
    row(path.stem, *times[-1])
for name, summary in [("median", statistics.median), ("geometric mean", statistics.geometric_mean), ("total", sum)]:
    row(name, *map(summary, zip(*times)))
