#!/usr/bin/env python3
"""Checks `solve` and `count` on real puzzles with composed rules, f-puzzles links and giants.

Usage: checks/rules.py [DATA_FOLDER [BINARY]]    (default: ../shared/data and the release build)
"""

import csv
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DATA = Path(sys.argv[1] if len(sys.argv) > 1 else ROOT.parent / "shared/data")
BINARY = sys.argv[2] if len(sys.argv) > 2 else str(ROOT / "target/release/sudoku-bench")
UNIQUE = ["count", "--limit", "2"]


def bench(arguments: list[str], text: str = "") -> subprocess.CompletedProcess[str]:
    command = [BINARY, *arguments, "--threads", "1"]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=False)


def rows(name: str) -> list[dict[str, str]]:
    with (DATA / "rules" / name).open(newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def compare(name: str, arguments: list[str], text: str, expected: list[str]) -> bool:
    started = time.perf_counter()
    passed = bench(arguments, text).stdout.split() == expected
    seconds = time.perf_counter() - started
    print("ok  " if passed else "FAIL", f"{name}: {arguments[0]} in {seconds:.3f} s")
    return passed


def link_holds(row: dict[str, str]) -> bool:
    ran = bench(["solve"], row["link"] + "\n")
    is_refused = ran.returncode == 2 and ("cannot honour" in ran.stderr or "takes no" in ran.stderr)
    is_solved = "".join(ran.stdout.split()) == row["solution"]
    passed = is_solved or (is_refused and row["must"] != "solve")
    print("ok  " if passed else "FAIL", row["title"], ran.stderr.partition("\n")[0])
    return passed


def main() -> int:
    passed = [link_holds(row) for row in rows("f-puzzles.tsv")]
    for name, prefix in [("composed", ""), ("tarek", "TAREK")]:
        chosen = [row for row in rows("composed.tsv") if row["name"].startswith(prefix)]
        text = "".join(row["puzzle"] + "\n" for row in chosen)
        passed.append(compare(name, UNIQUE, text, ["1"] * len(chosen)))
        passed.append(compare(name, ["solve"], text, [row["solution"] for row in chosen]))
    for path in sorted((DATA / "giants").iterdir()):
        # Neither the bench nor its peer proves this one in minutes.
        if path.stem != "36x36_X_1":
            kind = ["--kind", "diagonal"] if "_X_" in path.stem else []
            passed.append(compare(path.stem, [*UNIQUE, *kind, str(path)], "", ["1"]))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
