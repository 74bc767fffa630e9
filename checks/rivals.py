"""Ranks four kinds of solver in one experiment, and kills and resumes it. `python.sh` runs this."""

import csv
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
from anneal import anneal
from deap_ga import deap_ga

import sudoku_bench as sb

EXPERIMENT = {
    "trials": 6,
    "generate": {"givens": [40, 48], "count": 3, "unique": True},
    "budget": {"evaluations": 20_000, "seconds": 60},
    "solver": [
        {"name": "hgasa"},
        {"name": "anneal"},
        {"name": "deap_ga"},
        {"name": "qqwing", "command": ["qqwing", "--solve", "--one-line"]},
    ],
}
PLANNED = 4 * 6 * 6


def run(out: str) -> pd.DataFrame:
    trials = sb.run(EXPERIMENT, [anneal, deap_ga], out).trials
    return trials.drop(columns=["seconds", "cpu_seconds"])


def stored(out: str) -> int:
    file = Path(out, "trials.csv")
    return file.read_bytes().count(b"\n") - 1 if file.exists() else 0


def main() -> None:
    for goal in PLANNED // 4, PLANNED // 2:
        with subprocess.Popen([sys.executable, __file__, "killed"]) as process:
            while stored("killed") < goal:
                assert process.poll() is None
                time.sleep(0.01)
            process.kill()
        assert stored("killed") < PLANNED
        print(f"killed with {stored('killed')} of {PLANNED} trials stored")
    resumed = run("killed")
    pd.testing.assert_frame_equal(resumed, run("whole"))
    assert len(resumed) == PLANNED
    assert resumed.error.isna().all()
    assert resumed.groupby("solver").solved.any().all()
    assert resumed[resumed.solver == "qqwing"].solved.all()
    with open("killed/report/ranking.csv") as file:
        assert {row["solver"] for row in csv.DictReader(file)} == set(resumed.solver)
    print(Path("killed/report/ranking.md").read_text())
    print("ok: the resumed rows are those of an unbroken run")


if __name__ == "__main__":
    run(sys.argv[1]) if sys.argv[1:] else main()
