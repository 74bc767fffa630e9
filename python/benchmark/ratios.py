"""What Python costs, as ratios measured side by side. It takes about a minute on two idle cores.

    pip install ./python
    python python/benchmark/ratios.py [parts] [calls] [arrays] [cores] [built-in]

Each figure is the best of several rounds, and the rounds of its two sides take turns.
"""

import math
import os
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

import sudoku_bench as sb

MANIFEST = str(Path(__file__).resolve().parents[1] / "Cargo.toml")


def best_of(rounds: int, *measures: Callable[[], float]) -> list[float]:
    results = [[measure() for measure in measures] for _ in range(rounds)]
    return [min(column) for column in zip(*results, strict=True)]


def experiment(solver: str, evaluations: int, trials: int = 1) -> Path:
    """A file whose trials all use their whole budget."""
    file = Path("experiment.toml")
    lines = f"trials = {trials}", "generate.givens = 28", f"budget.evaluations = {evaluations}"
    file.write_text("\n".join([*lines, f"solver = {{ {solver} }}"]))
    return file


def from_python(file: Path, *solvers: sb.Solver, threads: int = 1) -> sb.Results:
    return sb.run(file, solvers, "out", threads=threads, fresh=True, report=False, progress=False)


def from_rust(file: Path) -> sb.Results:
    cargo = ["cargo", "run", "-q", "--release", "--manifest-path", MANIFEST, "--example=reference"]
    options = ["--out=out", "--threads=1", "--fresh", "--no-report"]
    subprocess.run([*cargo, "run", file, *options], check=True, capture_output=True)
    return sb.load("out")


def nanoseconds_each(results: sb.Results) -> float:
    return 1e9 * float(results.trials.cpu_seconds.sum() / results.trials.evaluations.sum())


def calls() -> None:
    statements = [
        "empty()",
        "trial.propose()",
        "trial.evaluate_swap(state, swap)",
        "state.apply(swap)",
        "trial.random()",
    ]
    number, times = 200_000, list[float]()

    @sb.solver
    def timing(trial: sb.Trial) -> None:
        # The setup makes the names local, as they are in a solver.
        names = {"held": (trial, trial.random_state(), trial.propose(), lambda: None)}
        setup = "trial, state, swap, empty = held"
        timers = [timeit.Timer(code, setup, time.thread_time, names) for code in statements]
        times[:] = best_of(25, *(partial(timer.timeit, number) for timer in timers))

    from_python(experiment("name = 'timing'", 10**12), timing)
    for code, seconds in zip(statements, times, strict=True):
        print(f"{code:34}{1e9 * seconds / number:6.1f} ns {seconds / times[0]:5.2f} empty calls")


@sb.solver
def scoring(trial: sb.Trial, grids: int = 1000, dtype: str = "int64") -> None:
    array = np.array([trial.random_state().cells for _ in range(grids)], dtype)
    while True:
        trial.evaluate(array)


def arrays() -> None:
    def cost(grids: int, dtype: str | None) -> float:
        keys = f"name = 'scoring', grids = {grids}" + (f", dtype = '{dtype}'" if dtype else "")
        file = experiment(keys, 5_000_000)
        return nanoseconds_each(from_python(file, scoring) if dtype else from_rust(file))

    dtypes = "uint8", "int32", "int64", "float64"
    for grids in 100, 1000:
        rust, *costs = best_of(5, *(partial(cost, grids, dtype) for dtype in (None, *dtypes)))
        for dtype, each in zip(dtypes, costs, strict=True):
            name = f"{grids} grids of {dtype}"
            print(f"{name:34}{each:6.1f} ns {each / rust:5.2f} times Rust's {rust:.1f} ns a grid")


@sb.solver
def anneal(trial: sb.Trial, temperature: float = 2.0) -> None:
    state = trial.random_state()
    while True:
        swap = trial.propose()
        change = trial.evaluate_swap(state, swap)
        if change <= 0 or trial.random() < math.exp(-change / temperature):
            state.apply(swap)


def cores() -> None:
    file = experiment("name = 'anneal'", 500_000, trials=40)
    runs = [partial(from_python, file, anneal, threads=threads) for threads in (1, 2)]
    one, two = best_of(3, *(partial(timeit.timeit, run, number=1) for run in runs))
    print(f"two cores: {two:.2f} s, and one {one:.2f} s, so {one / two:.2f} times as fast")


def built_in() -> None:
    def cost(run: Callable[[Path], sb.Results], file: Path) -> float:
        return nanoseconds_each(run(file))

    for name in "sa", "hgasa", "cga":
        file = experiment(f"name = '{name}'", 300_000, trials=20)
        python, rust = best_of(5, partial(cost, from_python, file), partial(cost, from_rust, file))
        print(f"{name:34}{python:6.1f} ns {python / rust:5.2f} times the command's {rust:.1f} ns")


def parts() -> None:
    # No search solves this one in a thousand evaluations.
    puzzle = sb.generate(givens=28)
    problem = sb.Problem(puzzle)
    names = {"sb": sb, "puzzle": puzzle, "problem": problem, "state": problem.random_state()}
    names |= {"swap": problem.propose(), "swaps": problem.swaps()[:100]}

    def timer(code: str) -> Callable[[], float]:
        return lambda: (
            timeit.timeit(code, timer=time.thread_time, number=2000, globals=names) / 2000
        )

    def native() -> float:
        runs = [sb.trial(puzzle, "sa", seed, evaluations=10_000) for seed in range(100)]
        return 1000 * sum(run.cpu_seconds for run in runs) / sum(run.evaluations for run in runs)

    single, batch, improve, whole, sa = best_of(
        15,
        timer("problem.evaluate_swap(state, swap)"),
        timer("problem.evaluate_swaps(state, swaps)"),
        timer("problem.improve(state, 'sa', evaluations=1000, temperature=0.42)"),
        timer("sb.trial(puzzle, 'sa', seed=1, evaluations=1, temperature=0.42)"),
        native,
    )
    print(f"a swap in a batch of 100: {1e7 * batch:.1f} ns, and alone {1e9 * single:.1f} ns")
    print(f"improve for 1,000 evaluations: {1e6 * improve:.1f} µs, {improve / sa:.2f} times sa's")
    print(f"a trial of one evaluation: {1e6 * whole:.1f} µs")


if __name__ == "__main__":
    benchmarks = {
        "parts": parts,
        "calls": calls,
        "arrays": arrays,
        "cores": cores,
        "built-in": built_in,
    }
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for part in sys.argv[1:] or benchmarks:
            benchmarks[part]()
