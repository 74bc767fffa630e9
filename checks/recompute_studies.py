"""Recomputes a report's ratios, groups, correlations and published figures. Run by statistics.sh.

Usage: recompute_studies.py RESULTS_FOLDER
"""

import csv
import json
import math
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
from scipy import stats

Row = dict[str, str]
FOLDER = Path(sys.argv[1])


def read(name: str) -> list[Row]:
    with (FOLDER / name).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


DESIGN = json.loads((FOLDER / "manifest.json").read_text())["experiment"]
TRIALS = read("trials.csv")
PUZZLES = {row["puzzle"]: row for row in read("puzzles.csv")}


def same(row: Row, keys: str, expected: Iterable[float]) -> None:
    found = [float(row[key] or "nan") for key in keys.split()]
    np.testing.assert_allclose(found, list(expected), rtol=1e-6, atol=1e-9, err_msg=str(row))


def trials_of(solver: str) -> list[Row]:
    return [trial for trial in TRIALS if trial["solver"] == solver]


def costs_of_successes(trials: list[Row]) -> list[float]:
    return sorted(float(trial["evaluations"]) for trial in trials if trial["solved"] == "true")


def solved(trials: list[Row]) -> int:
    return len(costs_of_successes(trials))


def spent(trials: list[Row]) -> float:
    return sum(float(trial["evaluations"]) for trial in trials)


def ert(trials: list[Row]) -> float:
    return spent(trials) / solved(trials) if solved(trials) else math.inf


def log_erts(trials: list[Row]) -> list[float]:
    cap = 10 * DESIGN["budget"]["evaluations"]
    by_puzzle = ([trial for trial in trials if trial["puzzle"] == name] for name in PUZZLES)
    return [math.log(min(ert(own), cap)) for own in by_puzzle]


def same_contrast(row: Row, own: list[Row], other: list[Row]) -> None:
    logs = np.subtract(log_erts(own), log_erts(other))
    same(row, "ert_ratio", [math.exp(logs.mean())])
    if row["ert_ratio_low"]:
        ends = stats.ttest_1samp(logs, 0).confidence_interval()
        same(row, "ert_ratio_low ert_ratio_high", map(math.exp, ends))
    p, q = (solved(side) / len(side) for side in (own, other))
    a, b = (stats.binomtest(solved(side), len(side)).proportion_ci() for side in (own, other))
    low, high = math.hypot(p - a.low, b.high - q), math.hypot(a.high - p, q - b.low)
    same(row, "success_gain success_gain_low success_gain_high", [p - q, p - q - low, p - q + high])


def check_baseline() -> int:
    rows = read("report/baseline.csv")
    for row in rows:
        same_contrast(row, trials_of(row["solver"]), trials_of(DESIGN["baseline"]))
    return len(rows)


def check_effects() -> int:
    rows, reference = read("report/effects.csv"), []
    for row in rows:
        labels = [
            setting["label"]
            for setting in DESIGN["solvers"]
            if setting["group"] == row["solver"]
            and setting["parameters"][row["parameter"]] == row["value"]
        ]
        own = [trial for trial in TRIALS if trial["solver"] in labels]
        if row["verdict"] == "reference":
            reference = own
        else:
            same_contrast(row, own, reference)
    return len(rows)


def check_groups() -> int:
    rows = read("report/by-group.csv")
    for row in rows:
        own = [
            trial
            for trial in trials_of(row["solver"])
            if PUZZLES[trial["puzzle"]]["givens"] == row["group"]
        ]
        same(row, "trials solved ert", [len(own), solved(own), ert(own)])
        logs = np.array(log_erts(trials_of(row["solver"])))
        members = [puzzle["givens"] == row["group"] for puzzle in PUZZLES.values()]
        same(row, "typical_evaluations", [math.exp(logs[members].mean())])
        if len(costs := costs_of_successes(own)) > 1:
            keys = " ".join(
                f"{name}_evaluations" for name in ["mean", "sd", "median", "least", "most"]
            )
            same(
                row,
                keys,
                map(
                    float,
                    [np.mean(costs), np.std(costs, ddof=1), np.median(costs), costs[0], costs[-1]],
                ),
            )
    return len(rows)


def check_features() -> int:
    features, rows = read("report/puzzle-features.csv"), read("report/features.csv")
    for row in features:
        grid = np.array([list(line) for line in PUZZLES[row["puzzle"]]["grid"].split("/")])
        free = (grid == ".").reshape(3, 3, 3, 3).sum(axis=(1, 3)).flatten()
        same(
            row,
            "givens search_space",
            [81 - free.sum(), math.log10(math.prod(map(math.factorial, free)))],
        )
    for row in rows:
        own = trials_of(row["solver"])
        erts = [
            ert([trial for trial in own if trial["puzzle"] == each["puzzle"]]) for each in features
        ]
        for name in ["givens", "left_by_singles", "search_space", "exact_nodes"]:
            rho = float(stats.spearmanr([float(each[name]) for each in features], erts).statistic)
            same(row, name, [rho])
            if abs(rho) < 0.94:
                error = math.sqrt((1 + rho**2 / 2) / (len(erts) - 3))
                same(
                    row,
                    f"{name}_low {name}_high",
                    map(math.tanh, stats.norm.interval(0.95, math.atanh(rho), error)),
                )
    return len(rows)


def fisher_range(trials: list[Row], runs: int) -> list[float]:
    def is_accepted(count: int) -> bool:
        table = [[count, runs - count], [solved(trials), len(trials) - solved(trials)]]
        less, greater = (
            stats.fisher_exact(table, "less").pvalue,
            stats.fisher_exact(table, "greater").pvalue,
        )
        return bool(min(less, greater) >= 0.025)

    accepted = [count / runs for count in range(runs + 1) if is_accepted(count)]
    return [accepted[0], accepted[-1]]


def mean_range(costs: list[float], runs: int) -> list[float]:
    count, dispersion = len(costs), float(stats.variation(costs, ddof=1)) ** 2
    caution = float(stats.t.ppf(0.975, count - 1) / stats.norm.ppf(0.975)) ** 2
    dispersion = (dispersion + 1 / count) * (1 + 2 * dispersion / math.sqrt(count)) * caution
    return [
        float(np.mean(costs) * end)
        for end in stats.f.interval(0.95, 2 * runs / dispersion, 2 * count / dispersion)
    ]


def ranked_range(costs: list[float], rank: float, runs: int) -> list[float]:
    fewest, most = stats.betabinom.interval(0.95, len(costs), rank, runs + 1 - rank)
    padded = [0, *costs, math.inf]
    return [padded[int(fewest)], padded[int(most) + 1]]


def check_published() -> int:
    rows = read("report/published.csv")
    for row in rows:
        paper = next(
            each for each in DESIGN["study"]["published"] if each["solver"] == row["solver"]
        )
        own, runs, successes = trials_of(row["solver"]), paper["trials"], paper["solved"]
        costs = costs_of_successes(own)
        if row["statistic"] == "success_rate":
            same(row, "ours low high", [solved(own) / len(own), *fisher_range(own, runs)])
        else:
            low, high = {
                "mean_evaluations": mean_range(costs, successes),
                "median_evaluations": ranked_range(costs, (successes + 1) / 2, successes),
                "best_evaluations": ranked_range(
                    costs + [math.inf] * (len(own) - len(costs)), 1, runs
                ),
            }[row["statistic"]]
            same(row, "low high", [max(0, low - 0.5), high + 0.5])
        is_inside = float(row["low"]) <= float(row["published"]) <= float(row["high"])
        assert is_inside == (row["verdict"] != "differs"), row
    return len(rows)


def check_claims() -> int:
    rows = read("report/claims.csv")
    for row, claim in zip(rows, DESIGN["study"]["claims"], strict=True):
        own = trials_of(claim["solver"])
        low, high = stats.binomtest(solved(own), len(own)).proportion_ci()
        verdict = (
            "holds"
            if low >= claim["at_least"]
            else "does not hold"
            if high < claim["at_least"]
            else "undecided"
        )
        assert row["verdict"] == verdict, row
    return len(rows)


CHECKS: list[Callable[[], int]] = [
    check_baseline,
    check_effects,
    check_groups,
    check_features,
    check_published,
    check_claims,
]
for check in CHECKS:
    cases = check()
    assert cases > 0, check.__name__
    print(f"ok {check.__name__.removeprefix('check_')}: {cases} cases")
