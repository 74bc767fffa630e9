"""Sends seeded signals to a run and its workers, and checks that it resumes to a clean run's rows.

Usage: python checks/accidents.py [SIGNALS], on Linux, with the package installed.
"""

import csv
import math
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import sudoku_bench as sb

SIGNALS = signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL
TARGETS = "the parent", "a worker", "every worker", "all"
EXPERIMENT = {
    "trials": 30,
    "generate": {"givens": 34, "count": 2},
    "budget": {"evaluations": 3000},
    "solver": {"name": "anneal"},
}


def anneal(trial: sb.Trial) -> None:
    state = trial.random_state()
    while True:
        swap = trial.propose()
        change = trial.evaluate_swap(state, swap)
        if change <= 0 or trial.random() < math.exp(-change / 0.4):
            state.apply(swap)


def start(folder: Path) -> subprocess.Popen[bytes]:
    return subprocess.Popen([sys.executable, __file__, "--run", folder], stderr=subprocess.DEVNULL)


def workers_of(parent: int) -> list[int]:
    try:
        lists = [file.read_text() for file in Path(f"/proc/{parent}/task").glob("*/children")]
        children = [int(child) for children in lists for child in children.split()]
        return [one for one in children if b"_worker" in Path(f"/proc/{one}/cmdline").read_bytes()]
    except OSError:  # One has just ended.
        return []


def strike(run: subprocess.Popen[bytes], target: str, number: int) -> bool:
    """Signals the run or its workers, and says whether any was still there."""
    workers = workers_of(run.pid)
    victims = dict(
        zip(TARGETS, ([run.pid], workers[:1], workers, [run.pid, *workers]), strict=True)
    )
    if run.poll() is not None or not victims[target]:
        return False
    for victim in victims[target]:
        try:
            os.kill(victim, number)
        except ProcessLookupError:
            continue
    return True


def timeless(folder: Path) -> list[dict[str, str]]:
    texts = [(folder / name).read_text() for name in ("trials.csv", "traces.csv")]
    rows = [row for text in texts for row in csv.DictReader(text.splitlines())]
    return [{key: row[key] for key in row if not key.endswith("seconds")} for row in rows]


def main(wanted: int, scratch: Path) -> None:
    assert start(scratch / "clean").wait() == 0
    rng, sent, folders = random.Random(1), Counter[str](), 0
    while sent.total() < wanted:
        folders += 1
        folder, is_done = scratch / str(folders), False
        while not is_done:
            run, target = start(folder), rng.choice(TARGETS)
            while run.poll() is None and not workers_of(run.pid):
                time.sleep(0.005)
            time.sleep(rng.uniform(0, 0.4))
            sent[target] += sent.total() < wanted and strike(run, target, rng.choice(SIGNALS))
            is_done = run.wait() == 0
            assert run.returncode <= 0, f"{folder} does not resume"
        assert timeless(folder) == timeless(scratch / "clean"), folder
    print(f"ok: {folders} runs gave the clean rows after signals to {dict(sent)}")


if __name__ == "__main__" and sys.argv[1:2] == ["--run"]:
    # A shell starts a background job with Ctrl-C ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    sb.run(EXPERIMENT, anneal, sys.argv[2], threads=2, report=False)
elif __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(int(sys.argv[1]) if sys.argv[1:] else 200, Path(temporary))
