"""Solvers that run in other processes, misbehave or are interrupted."""

import bdb
import contextlib
import os
import random
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from anneal import anneal
from conftest import EXAMPLES, SOLUTION, experiment, python, timeless, trials_of

import sudoku_bench as sb

needs_posix = pytest.mark.skipif(os.name != "posix", reason="it sends signals")


def test_workers_give_the_rows_of_this_process() -> None:
    temperature = 0.5

    def noisy(trial: sb.Trial) -> None:
        print('{"cpu": 1}', end="")
        os.write(1, b"\xff\n")
        for _ in range(random.randrange(9) + np.random.randint(9)):  # noqa: NPY002
            trial.random_state()
        trial.observe(np.inf, control=trial.seed % 1000)
        anneal(trial, temperature)

    variants = [sb.generate(kind=kind, size=6) for kind in ("killer", "takuzu", "jigsaw")]
    keys = experiment(
        {"name": "noisy", "propagate": [False, True]},
        puzzles=[sb.generate(givens=30), sb.generate(givens=12, box="3x2"), *variants],
        log={"traces": True, "sample_every": 1},
    )
    before = random.getstate()
    here, there = (sb.run(keys, noisy, f"{n}", threads=n, report=False) for n in (1, 2))
    assert random.getstate() == before
    assert here.trials.error.isna().all()
    for table in "trials", "traces", "samples":
        assert len(getattr(here, table)) > 10
        pd.testing.assert_frame_equal(*(timeless(getattr(each, table)) for each in (here, there)))


@pytest.mark.parametrize("threads", [1, 2])
def test_an_exception_is_an_error_row_with_its_traceback(threads: int) -> None:
    def faulty(trial: sb.Trial) -> None:
        trial.random_state()
        if trial.seed % 2:
            sys.exit(3)
        raise KeyError("no such \udc80 thing")

    with pytest.warns(sb.BenchWarning, match="6 trials of faulty ended in an error") as caught:
        rows = trials_of(faulty, threads, trials=6)
    assert caught[0].filename.endswith("conftest.py")
    assert set(rows.stop) == {"error"}
    assert all("in faulty" in error and "test_workers.py" in error for error in rows.error)
    assert [error.endswith("SystemExit: 3") for error in rows.error] == list(rows.seed % 2 == 1)


def test_a_worker_that_dies_is_replaced() -> None:
    def fatal(trial: sb.Trial) -> None:
        if trial.seed % 2:
            os._exit(7)
        anneal(trial)

    with pytest.warns(sb.BenchWarning, match="exit (status|code): 7"):
        rows = trials_of(fatal, threads=2, trials=6)
    assert set(rows.stop) == {"error", "evaluations"}
    assert list(rows.stop == "error") == list(rows.seed % 2 == 1)


@needs_posix
@pytest.mark.parametrize("threads", [1, 2])
def test_a_function_that_stops_scoring_is_ended_and_keeps_its_counts(threads: int) -> None:
    def stalling(trial: sb.Trial) -> None:
        for _ in range(5):
            trial.random_state()
        time.sleep(600)

    rows = trials_of(stalling, threads, trials=threads, budget={"seconds": 0.5})
    assert set(zip(rows.stop, rows.evaluations, strict=True)) == {("seconds", 5)}
    assert (rows.cpu_seconds < rows.seconds / 2).all()


def test_a_worker_is_ended_even_if_it_swallows_every_exception() -> None:
    def stubborn(trial: sb.Trial) -> None:
        while True:
            with contextlib.suppress(BaseException):
                trial.random_state()

    rows = trials_of(stubborn, threads=2, trials=3)
    assert set(zip(rows.stop, rows.evaluations, strict=True)) == {("evaluations", 200)}


@pytest.mark.parametrize("threads", [1, 2])
def test_a_trial_is_charged_the_time_of_its_function(threads: int) -> None:
    def busy(trial: sb.Trial) -> None:
        until = time.process_time() + 0.05
        while time.process_time() < until:
            pass

    assert trials_of(busy, threads).cpu_seconds.between(0.05, 0.09).all()


def test_a_solver_that_cannot_reach_a_worker_stores_nothing() -> None:
    class Unloadable:
        def __reduce__(self) -> tuple[object, ...]:
            return int, ("not a number",)

    for held, error, words in [
        (threading.Lock(), TypeError, "threads=1"),
        (Unloadable(), RuntimeError, "not a number"),
    ]:
        solver = sb.solver(lambda trial, held=held: held, name="holder")
        with pytest.raises(error, match=words):
            sb.run(experiment("holder"), solver, "out", threads=2)
    assert sb.load("out").trials.empty


# It has no `__main__` guard, and a cached helper, which a worker could not import.
SCRIPT = f"""
import functools, os, pathlib, sys, time
sys.path.append({str(EXAMPLES / "python")!r})
import sudoku_bench as sb
from anneal import anneal

@functools.cache
def temperature(depth):
    return temperature(depth - 1) if depth else 0.4

def mine(trial):
    # The third trial in a process waits to be interrupted.
    with open(f"{{os.getpid()}}.pid", "a") as calls:
        calls.write(".")
    if os.path.exists("stall") and os.path.getsize(f"{{os.getpid()}}.pid") >= 3:
        pathlib.Path("stalled").touch()
        time.sleep(600)
    anneal(trial, temperature(2))

keys = dict(generate=dict(givens=30), budget=dict(evaluations=500), solver=dict(name="mine"))
try:
    sb.run(keys, [mine], sys.argv[1], threads=int(sys.argv[2]), report=False)
except KeyboardInterrupt:
    sys.exit(42)
"""


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_running(pid: str) -> bool:
    listed = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, check=False)
    return listed.stdout.strip()[:1] not in (b"", b"Z")


@needs_posix
@pytest.mark.parametrize(("name", "threads"), [("SIGINT", "1"), ("SIGINT", "2"), ("SIGKILL", "2")])
def test_an_interrupted_run_leaves_no_worker_and_resumes(name: str, threads: str) -> None:
    Path("script.py").write_text(SCRIPT)
    Path("stall").touch()
    with subprocess.Popen(
        [sys.executable, "script.py", "out", threads],
        # A shell starts a background job with Ctrl-C ignored, and children inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        wait_until(lambda: Path("stalled").exists() or process.poll() is not None)
        process.send_signal(signal.Signals[name])
    assert process.returncode == (42 if name == "SIGINT" else -9)
    wait_until(lambda: not any(is_running(file.stem) for file in Path().glob("*.pid")))
    stored = sb.load("out").trials
    assert 2 <= len(stored) <= 4
    assert set(stored.stop) == {"evaluations"}

    Path("stall").unlink()
    for out in "out", "whole":
        subprocess.run([sys.executable, "script.py", out, "1"], check=True)
    pd.testing.assert_frame_equal(*(timeless(sb.load(out).trials) for out in ("out", "whole")))


@needs_posix
@pytest.mark.parametrize(
    "call",
    [
        lambda: sb.count("." * 256, limit=2**63),
        lambda: sb.run(
            experiment({"name": "sa", "temperature": 9}, budget={"seconds": 600}), out="out"
        ),
    ],
)
def test_other_threads_and_signals_get_through(call: Callable[[], object]) -> None:
    earlier = signal.signal(signal.SIGUSR1, signal.default_int_handler)
    threading.Timer(0.2, signal.raise_signal, [signal.SIGUSR1]).start()
    with pytest.raises(KeyboardInterrupt):
        call()
    signal.signal(signal.SIGUSR1, earlier)


@needs_posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_signal_to_a_worker_is_no_error(name):
    def struck(trial):
        if not Path(f"{trial.seed}").exists():
            Path(f"{trial.seed}").touch()
            os.kill(os.getpid(), signal.Signals[name])
            time.sleep(600)
        anneal(trial)

    assert set(trials_of(struck, threads=2).stop) == {"evaluations"}


def test_a_crashed_trial_pays_the_whole_budget_and_can_be_retried():
    def fragile(trial):
        trial.random_state()
        if not Path("mended").exists():
            os._exit(1)

    keys = experiment("fragile")
    with pytest.warns(sb.BenchWarning):
        assert set(sb.run(keys, fragile, "out", report=False).trials.evaluations) == {200}
    Path("mended").touch()
    rows = sb.run(keys, fragile, "out", retry_errors=True, report=False).trials
    assert set(zip(rows.stop, rows.evaluations, strict=True)) == {("finished", 1)}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux shows a running child's time")
@pytest.mark.parametrize("threads", [1, 2])
def test_children_are_charged_and_limited(threads):
    def delegating(trial):
        subprocess.run(["sh", "-c", "while :; do :; done"], check=False)

    rows = trials_of(delegating, threads, trials=1, budget={"seconds": 0.3})
    assert (rows.stop[0], rows.cpu_seconds[0] >= 0.3) == ("seconds", True)


@pytest.mark.parametrize("threads", [1, 2])
def test_setup_runs_once_and_off_the_clock(threads):
    calls = []

    def compile_kernels():
        calls.append(time.process_time())
        while time.process_time() < calls[0] + 0.3:
            pass

    def prepared(trial):
        for _ in calls:
            trial.random_state()

    rows = trials_of(sb.solver(prepared, setup=compile_kernels), threads, trials=4)
    assert set(rows.evaluations) == {1}
    assert rows.cpu_seconds.max() < 0.15


def test_a_function_that_never_scores_is_ended():
    def idle(trial):
        while True:
            trial.propose()

    with pytest.warns(sb.BenchWarning, match="scored nothing for 10s"):
        assert set(trials_of(idle, threads=2, trials=1).stop) == {"error"}


POOL = """
import multiprocessing, sudoku_bench as sb

def double(number):
    return 2 * number

def mine(trial, method="fork"):
    with multiprocessing.get_context(method).Pool(1) as pool:
        for _ in range(sum(pool.map(double, [1, 2]))):
            trial.random_state()

if __name__ == "__main__":
    solver = dict(name="mine", method=["fork", "spawn"])
    keys = dict(trials=1, generate=dict(givens=30), budget=dict(evaluations=9), solver=solver)
    print(*sb.run(keys, mine, threads=2, report=False).trials.evaluations)
"""


@needs_posix
def test_a_solver_may_have_a_pool_of_its_own():
    Path("script.py").write_text(POOL)
    assert python("script.py").split() == ["6", "6"]


@pytest.mark.parametrize(
    ("answer", "stop"),
    [
        (SOLUTION, "solved"),
        ([SOLUTION[row * 9 :][:9] for row in range(9)], "solved"),
        (list(SOLUTION), "solved"),
        (np.array(list(SOLUTION), dtype=int).reshape(9, 9), "solved"),
        (([*map(int, SOLUTION)], 7), "solved"),
        ({"grid": SOLUTION, "steps": 7}, "solved"),
        ("1" * 81, "error"),
        ([1] * 81, "error"),
        (SOLUTION[:80], "error"),
        ({"A1": 4}, "error"),
        (False, "finished"),
    ],
)
@pytest.mark.filterwarnings("ignore::sudoku_bench.BenchWarning")
def test_what_a_function_returns_is_scored_or_explained(answer, stop):
    def oracle(trial):
        return answer

    assert trials_of(oracle, trials=1).stop[0] == stop


def test_metrics_come_back_from_a_worker():
    def measuring(trial):
        trial.record(depth=trial.seed % 100, bound=np.inf)

    results = sb.run(experiment("measuring"), measuring, "out", threads=2, report=False)
    assert list(results.metrics.depth) == list(results.trials.seed % 100)
    assert set(results.metrics.bound) == {np.inf}


def test_waiting_at_a_breakpoint_is_not_sleep():
    class Waiting(bdb.Bdb):
        def user_line(self, frame):
            time.sleep(2)
            self.set_continue()

        user_opcode = user_line

    def paused(trial):
        Waiting().set_trace()
        trial.random_state()
        trial.random_state()

    assert sb.trial(sb.generate(givens=30), paused, seconds=0.5).stop == "finished"


HELPER = """
import threading
from config import OPTIONS
LOCK, SIZE = threading.Lock(), 0

class Outer:
    class Inner:
        size = 0
    def size(self):
        return 0

def total():
    return OPTIONS["size"] + SIZE + Outer.Inner.size + Outer().size() + total.size
total.size = 0
"""
SETTING = """
import helper, sudoku_bench as sb
from config import OPTIONS
from helper import LOCK

helper.SIZE, helper.Outer.Inner.size, helper.total.size = 2, 4, 8
helper.Outer.size = lambda self: 16
MOVES = [helper.total]

def mine(trial):
    with LOCK:
        OPTIONS["size"] = 1
    for _ in range(MOVES[0]()):
        trial.random_state()

keys = dict(trials=1, generate={"givens": 30}, budget={"seconds": 9}, solver={"name": "mine"})
print(*sb.run(keys, mine, threads=2, report=False).trials.evaluations)
"""


def test_a_worker_sees_what_the_script_has_set_and_shares_what_it_shares():
    Path("config.py").write_text("OPTIONS = {'size': 0}")
    Path("helper.py").write_text(HELPER)
    Path("script.py").write_text(SETTING)
    assert python("script.py").strip() == "31"
