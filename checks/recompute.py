"""Recomputes a report from its stored trials. Run by statistics.sh.

Usage: recompute.py RESULTS_FOLDER IOH_EXPORT
"""

import hashlib
import json
import sys
import warnings
from pathlib import Path

import iohinspector
import numpy as np
import pandas as pd
from scipy import stats

warnings.simplefilter("ignore")
folder, export = Path(sys.argv[1]), sys.argv[2]
design = json.loads((folder / "manifest.json").read_text())["experiment"]
trials = pd.read_csv(folder / "trials.csv")
trials["cost"] = trials.evaluations.where(trials.solved, np.inf)
summary = pd.read_csv(folder / "report/summary.csv").set_index(["solver", "puzzle"])


def report(name):
    return pd.read_csv(folder / f"report/{name}.csv")


def same(ours, theirs, rtol=1e-9):
    np.testing.assert_allclose(np.asarray(ours, float), np.asarray(theirs, float), rtol=rtol, atol=1e-12)


def ert(spent, solved, axis=None):
    return np.sum(spent, axis=axis) / np.sum(solved, axis=axis)


def check_seeds():
    puzzles = pd.read_csv(folder / "puzzles.csv", keep_default_na=False).set_index("puzzle")
    for trial in trials.itertuples():
        puzzle = puzzles.loc[trial.puzzle]
        lines = ["sudoku-bench", design["seed"], puzzle.kind, puzzle.box, puzzle.grid, puzzle.rules, trial.replicate]
        digest = hashlib.sha256("".join(f"{line}\n" for line in lines).encode()).digest()
        assert trial.seed == int.from_bytes(digest[:8], "big") % 10**15
    return len(trials)


def check_summary():
    for key, rows in pd.concat([trials, trials.assign(puzzle="all")]).groupby(["solver", "puzzle"]):
        ours = summary.loc[key]
        ends = stats.binomtest(rows.solved.sum(), len(rows)).proportion_ci()
        same(ours[["success_rate", "success_low", "success_high"]], [rows.solved.mean(), *ends])
        same(ours[["ert_evaluations", "ert_seconds"]], [ert(rows.evaluations, rows.solved), ert(rows.cpu_seconds, rows.solved)])
        same(ours[["median_evaluations", "median_best_fitness"]], [np.median(rows.cost), np.median(rows.best_fitness)])
    return len(summary)


def check_typical():
    cap = 10 * design["budget"]["evaluations"]
    erts = summary.ert_evaluations.unstack("solver").drop("all").clip(upper=cap)
    for solver, own in erts.items():
        ours, capped = summary.loc[solver, "all"], (own == cap).sum()
        ends = np.exp(stats.ttest_1samp(np.log(own), 0).confidence_interval()) if 2 * capped <= len(own) else [np.nan] * 2
        same(ours[[f"typical_evaluations{end}" for end in ["", "_low", "_high", "_capped"]]], [stats.gmean(own), *ends, capped], rtol=1e-7)
    assert report("ranking").solver[0] == erts.apply(stats.gmean).idxmin()
    return erts.shape[1]


def check_time_to_solution():
    for key, rows in trials.groupby(["solver", "puzzle"]):
        runs = max(1, np.log(0.01) / np.log1p(-rows.solved.mean())) if rows.solved.any() else np.inf
        same(summary.loc[key].tts99_evaluations, runs * rows.evaluations.max())
    return len(summary)


def check_comparisons():
    costs = {key: rows.cost for key, rows in trials.groupby(["solver", "puzzle"])}
    for puzzle, rows in report("comparisons").groupby("puzzle"):
        tests = [stats.mannwhitneyu(costs[row.solver_a, puzzle], costs[row.solver_b, puzzle]) for row in rows.itertuples()]
        p = np.nan_to_num([test.pvalue for test in tests], nan=1.0)
        same(rows.u, [test.statistic for test in tests])
        same(rows.a12, [test.statistic / design["trials"] ** 2 for test in tests])
        same(rows.p, p, rtol=1e-7)
        order = np.argsort(p)
        same(rows.p_holm.to_numpy()[order], np.minimum(1, np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))), rtol=1e-7)
    return len(report("comparisons"))


def check_friedman():
    ours = report("critical-difference").set_index("solver")
    erts = summary.ert_evaluations.unstack("solver").drop("all")[ours.index].clip(upper=10 * design["budget"]["evaluations"])
    n, k = erts.shape
    same(ours.mean_rank, stats.rankdata(erts, axis=1).mean(axis=0))
    same(ours.iloc[0][["chi_squared", "p"]], stats.friedmanchisquare(*erts.T.to_numpy()), rtol=1e-7)
    same(ours.critical_difference, stats.studentized_range.ppf(0.95, k, np.inf) * np.sqrt(k * (k + 1) / (12 * n)), rtol=1e-6)
    return k


def check_curves():
    traces = dict(list(pd.read_csv(folder / "traces.csv").groupby("solver")))
    for row in report("convergence").itertuples():
        trace = traces[row.solver]
        best = trace[trace.evaluations <= row.evaluations].groupby(["puzzle", "replicate"]).best_fitness.min()
        same([row.lower_quartile, row.median, row.upper_quartile], np.percentile(best, [25, 50, 75]))
    steps = report("ecdf-evaluations").groupby(["solver", "evaluations"]).share_solved.max()
    for (solver, evaluations), share in steps.items():
        same(share, (trials.cost[trials.solver == solver] <= evaluations).mean())
    return len(report("convergence")) + len(steps)


def check_ioh():
    manager = iohinspector.DataManager()
    manager.add_folder(export)
    budget = design["budget"]["evaluations"]
    data = manager.load(monotonic=True, include_meta_data=True)
    found = iohinspector.metrics.aggregate_running_time(
        data, free_vars=["algorithm_name", "function_name"], f_min=0, f_max=50, scale_f_log=False, eval_max=budget, return_as_pandas=True
    )
    found = found[found.raw_y == 0].set_index(["algorithm_name", "function_name"]).ERT
    assert len(found) == trials.groupby(["solver", "puzzle"]).ngroups
    for key, rows in trials.groupby(["solver", "puzzle"]):
        # iohinspector charges every failure the whole budget, even if its schedule ended sooner.
        unspent = (budget - rows.evaluations)[~rows.solved].sum()
        same(found[key], summary.loc[key].ert_evaluations + unspent / max(1, rows.solved.sum()))
    return len(found)


for check in [check_seeds, check_summary, check_typical, check_time_to_solution, check_comparisons, check_friedman, check_curves, check_ioh]:
    print(f"ok {check.__name__.removeprefix('check_')}: {check()} cases")
