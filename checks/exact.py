#!/usr/bin/env python3
"""Checks `solve` and `count` against published answers, and that their memory stays constant.

Usage: checks/exact.py [DATA_FOLDER]    (default: ../shared/data)
"""

import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DATA = Path(sys.argv[1] if len(sys.argv) > 1 else ROOT.parent / "shared/data") / "exact"
BINARY = ROOT / "target/release/sudoku-bench"
failures = []


def answers(arguments, puzzles):
    text = "".join(puzzle + "\n" for puzzle in puzzles)
    ran = subprocess.run([BINARY, *arguments], input=text, capture_output=True, text=True, check=True)
    return ran.stdout.splitlines()


def records(name, separator=":", skip=0):
    lines = (DATA / name).read_text().splitlines()[skip:]
    return [line.split(separator) for line in lines if line and not line.startswith("#")]


def report(name, passed):
    print("ok  " if passed else "FAIL", name)
    if not passed:
        failures.append(name)


def compare(name, arguments, cases):
    puzzles, expected = zip(*cases)
    found = answers(arguments, puzzles)
    report(f"{name}: {' '.join(arguments)}, {len(puzzles)} puzzles", found == list(expected))


def solves(puzzle, grid):
    rows = [grid[start : start + 9] for start in range(0, 81, 9)]
    boxes = ["".join(row[left : left + 3] for row in rows[top : top + 3]) for top in (0, 3, 6) for left in (0, 3, 6)]
    keeps_givens = all(given in ".0" or given == digit for given, digit in zip(puzzle, grid))
    return keeps_givens and all(set(unit) == set("123456789") for unit in [*rows, *zip(*rows), *boxes])


def peak_kilobytes(command, text, copies):
    """Read while the process waits for more input: a child's own count would include Python's."""
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen([BINARY, command], stdin=subprocess.PIPE, stdout=output)
        for _ in range(copies):
            process.stdin.write(text)
        process.stdin.flush()
        status = Path(f"/proc/{process.pid}/status").read_text()
        process.communicate()
    return int(status.split("VmHWM:")[1].split()[0])


subprocess.run(["cargo", "build", "--release", "--target-dir", "target"], cwd=ROOT, check=True)

for name, rows in [
    ("count-and-smallest", records("count-and-smallest.txt")),
    ("awkward", [row[1:] for row in records("awkward.tsv", "\t", skip=1)]),
    ("kaggle-easy", [(puzzle, "1", solution) for puzzle, solution in records("kaggle-easy.csv", ",", skip=1)]),
]:
    compare(name, ["count"], [(row[0], row[1]) for row in rows])
    compare(name, ["solve"], [(row[0], "none" if row[1] == "0" else row[2]) for row in rows])

rows = records("tdoku-tests.txt")
compare("tdoku-tests", ["count"], [(row[0], row[1]) for row in rows])
compare("tdoku-tests", ["solve"], [(row[0], row[2] if row[1] == "1" else "none") for row in rows if row[1] in ("0", "1")])

for name in ["17-clue", "top1465", "hardest-1106"]:
    puzzles = [row[0][:81] for row in records(name + ".txt")]
    compare(name, ["count"], [(puzzle, "1") for puzzle in puzzles])
    grids = answers(["solve"], puzzles)
    report(f"{name}: solve, {len(puzzles)} puzzles", len(grids) == len(puzzles) and all(map(solves, puzzles, grids)))

compare("empty grid of side 4", ["count", "--limit", "100000000"], [("." * 16, "288")])
compare("empty grid of side 6", ["count", "--limit", "100000000"], [("." * 36, "28200960")])

easy = "".join(row[0] + "\n" for row in records("kaggle-easy.csv", ",", skip=1)).encode()
for command in ["solve", "count"]:
    small, large = (peak_kilobytes(command, easy, copies) for copies in (40, 400))
    # How far one thread runs ahead of another varies from run to run, within a fixed bound.
    report(f"{command}: {small} kB for 200,000 puzzles, {large} kB for ten times as many", large < small + 2048)

sys.exit(1 if failures else 0)
