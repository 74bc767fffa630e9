"""Functions that would win without being better."""

import ctypes
import math
import random

import pandas as pd
import pytest

import sudoku_bench as sb

EXPERIMENT = {
    "trials": 5,
    "generate": {"givens": 55, "count": 6},
    "budget": {"evaluations": 50_000},
}


def anneal(trial):
    state = trial.random_state()
    while True:
        swap = trial.propose()
        if trial.evaluate_swap(state, swap) <= -0.4 * math.log(1 - random.random()):
            state.apply(swap)


def oracle(trial):
    trial.evaluate(sb.solve(trial.puzzle))


def fixed_seed(trial):
    trial.charge(random.Random(0).randrange(100, 200))
    oracle(trial)


def impatient(trial, crash: bool = False):
    state = trial.random_state()
    for _ in range(150):
        swap = trial.propose()
        if trial.evaluate_swap(state, swap) <= 0:
            state.apply(swap)
    if crash:
        ctypes.string_at(0)


def against_sa(function, name, folder):
    experiment = {**EXPERIMENT, "solver": [{"name": name}, {"name": "sa"}]}
    results = sb.run(experiment, [function], folder, threads=1, report=False)
    assert results.trials.solved.all()
    return results.report().read_text()


def test_a_function_that_the_bench_counts_is_ranked_by_evaluations(tmp_path):
    assert "typical ERT in evaluations" in against_sa(anneal, "anneal", tmp_path)


def test_a_function_that_works_unseen_is_ranked_by_time(tmp_path):
    page = against_sa(oracle, "oracle", tmp_path)
    assert "Ranking by typical ERT in CPU time" in page
    assert "wins on evaluations" not in page


def test_a_function_that_ignores_its_seed_gets_no_verdict(tmp_path):
    with pytest.warns(UserWarning, match="identical"):
        page = against_sa(fixed_seed, "fixed_seed", tmp_path)
    assert "no verdict can rest on fixed_seed" in page


@pytest.mark.filterwarnings("ignore")
def test_a_crash_is_dearer_than_giving_up(tmp_path):
    experiment = {
        **EXPERIMENT,
        "trials": 2,
        "baseline": "impatient[crash=false]",
        "solver": {"name": "impatient", "crash": [False, True]},
    }
    results = sb.run(experiment, [impatient], tmp_path, threads=2, report=False)
    assert (results.trials.stop == "error").any()
    crashing = pd.read_csv(results.report().parent / "baseline.csv").iloc[0]
    assert crashing.ert_ratio > 1
    assert crashing.verdict != "better"
