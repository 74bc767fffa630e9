#!/usr/bin/env python3
"""Checks the variants, the LP relaxation and `sat` against published answers, and has glpsol and
cadical solve our exports.

Usage: checks/model.py [DATA_FOLDER]    (default: ../shared/data)
"""

import re
import shutil
import subprocess
import sys
import tempfile
from math import isqrt
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DATA = Path(sys.argv[1] if len(sys.argv) > 1 else ROOT.parent / "shared/data")
BINARY = ROOT / "target/release/sudoku-bench"
PACKAGES = {"glpsol": "glpk-utils", "cadical": "cadical"}
UNSOLVABLE = {
    "clashing givens": "11../..../..../....",
    "a cell with no candidate": "12../..3./..4./....",
    "a digit with no place in its box": "2.../..1./.1../....",
    "a killer with an impossible cage": "killer 4; 2: r1c1 r1c2; 8: r1c3 r1c4; 10: r2c1 r2c2 r2c3 r2c4; "
    "10: r3c1 r3c2 r3c3 r3c4; 10: r4c1 r4c2 r4c3 r4c4",
    "a Takuzu with two equal rows": "takuzu 4; 01.1/..../01.1/....",
}
failures = []


def bench(*arguments):
    return subprocess.run([BINARY, *arguments], capture_output=True, text=True, check=True).stdout


def report(name, passed):
    print("ok  " if passed else "FAIL", name)
    if not passed:
        failures.append(name)


def table(name):
    return [line.split("\t") for line in (DATA / "variants" / name).read_text().splitlines()]


def grid_of(names):
    """The digits of the placements that are true, in reading order."""
    placements = sorted(tuple(map(int, name.split("_")[1:])) for name in names if name.startswith("x_"))
    return "".join(str(digit) for _, _, digit in placements)


def by_glpsol(puzzle, form, folder):
    model, solution = folder / "model", folder / "solution"
    model.write_text(bench("model", puzzle, "--format", form))
    flag = {"lp": "--lp", "mps": "--freemps"}[form]
    subprocess.run(["glpsol", flag, model, "-o", solution], capture_output=True, check=True)
    text = solution.read_text()
    status = re.search(r"Status: +(.*)", text)[1]
    if status == "INTEGER EMPTY":
        return None
    assert status == "INTEGER OPTIMAL", status
    return grid_of(re.findall(r"(x_\w+) +\* +1 ", text))


def by_cadical(puzzle, form, _folder):
    model = bench("model", puzzle, "--format", form)
    ran = subprocess.run(["cadical", "-q", "--strict"], input=model, capture_output=True, text=True)
    if ran.returncode == 20:
        return None
    assert ran.returncode == 10, ran.stderr
    true = set(" ".join(re.findall(r"^v (.*)", ran.stdout, re.M)).split())
    return grid_of(name for name, number in re.findall(r"^c (x_\w+) (\d+)$", model, re.M) if number in true)


def is_completion(givens, cells):
    side, order = isqrt(len(cells)), isqrt(isqrt(len(cells)))
    units = [[] for _ in range(3 * side)]
    for cell, digit in enumerate(cells):
        row, column = divmod(cell, side)
        for unit in (row, side + column, 2 * side + row // order * order + column // order):
            units[unit].append(digit)
    keeps_givens = len(givens) == len(cells) and all(given in (-1, digit) for given, digit in zip(givens, cells))
    return keeps_givens and all(sorted(unit) == list(range(1, side + 1)) for unit in units)


def check_variants():
    for name in ["killer.tsv", "killer-long.tsv", "calcudoku.tsv", "takuzu.tsv"]:
        path, solutions = DATA / "variants" / name, [solution for _, solution in table(name)]
        for solver in ["exact", "sat", "ilp"]:
            found = bench("solve", path, "--solver", solver, "--max-seconds", "600").split()
            report(f"{name}: {solver} gives the {len(solutions)} solutions", found == solutions)
        report(f"{name}: each has one", bench("count", path).split() == ["1"] * len(solutions))


def check_relaxation():
    cases = table("lp-relaxation.tsv")[1:]
    verdicts = bench("model", "--relax", *(puzzle for puzzle, _ in cases)).splitlines()[::2]
    found = ["true" if verdict.startswith("pinned") else "false" for verdict in verdicts]
    report(f"lp-relaxation.tsv: {len(cases)} verdicts", found == [pinned for _, pinned in cases])


def check_exports():
    rows = (DATA / "exact/kaggle-easy.csv").read_text().splitlines()[1:4]
    cases = [row.split(",") for row in rows] + table("killer.tsv")[:4]
    cases += table("calcudoku.tsv") + table("takuzu.tsv")[:5] + table("takuzu.tsv")[-2:]
    with tempfile.TemporaryDirectory() as folder:
        for solve, form in [(by_glpsol, "lp"), (by_glpsol, "mps"), (by_cadical, "dimacs")]:
            found = [solve(puzzle, form, Path(folder)) for puzzle, _ in cases]
            report(f"{form}: {len(cases)} answers decode to the solutions", found == [case[1] for case in cases])
            for name, puzzle in UNSOLVABLE.items():
                report(f"{form}: {name} is infeasible", solve(puzzle, form, Path(folder)) is None)


def check_large():
    paths = sorted((DATA / "large/25x25_45").iterdir())
    answers = bench("solve", "--solver", "sat", *paths).splitlines()
    solved = [
        is_completion([int(cell) for cell in path.read_text().split()[2:]], [int(cell) for cell in answer.split()])
        for path, answer in zip(paths, answers, strict=True)
    ]
    report(f"sat solves {sum(solved)} of {len(paths)} in 25x25_45", bool(solved) and all(solved))


missing = [package for tool, package in PACKAGES.items() if not shutil.which(tool)]
if missing:
    subprocess.run(["apt-get", "update", "-qq"], check=True)
    subprocess.run(["apt-get", "install", "-qqy", *missing], check=True)
subprocess.run(["cargo", "build", "--release", "--locked", "--quiet"], cwd=ROOT, check=True)
check_variants()
check_relaxation()
check_exports()
check_large()
sys.exit(1 if failures else 0)
