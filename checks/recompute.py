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
        wilson = stats.binomtest(rows.solved.sum(), len(rows)).proportion_ci(method="wilson")
        same(ours[["success_rate", "success_low", "success_high"]], [rows.solved.mean(), *wilson])
        same(ours[["ert_evaluations", "ert_seconds"]], [ert(rows.evaluations, rows.solved), ert(rows.cpu_seconds, rows.solved)])
        same(ours[["median_evaluations", "median_best_fitness"]], [np.median(rows.cost), np.median(rows.best_fitness)])
    return len(summary)


def check_bootstrap():
    """The draws differ, so each end must lie near the right percentile of SciPy's distribution."""
    cases = [(rows.evaluations, rows.solved, summary.loc[key], "") for key, rows in trials.groupby(["solver", "puzzle"])]
    for solver, rows in trials.groupby("solver"):
        sums = rows.groupby("puzzle")[["evaluations", "solved"]].sum()
        cases.append((sums.evaluations, sums.solved, summary.loc[solver, "all"], "_puzzles"))
    for spent, solved, ours, kind in cases:
        samples = (spent.to_numpy(float), solved.to_numpy(float))
        draws = stats.bootstrap(samples, ert, paired=True, method="percentile", n_resamples=20000, rng=1).bootstrap_distribution
        for end, share in [("low", 0.025), ("high", 0.975)]:
            least, most = np.quantile(draws, [share - 0.02, share + 0.02], method="nearest")
            assert least * (1 - 1e-9) <= ours[f"ert_evaluations{kind}_{end}"] <= most * (1 + 1e-9), (ours.name, end)
    return len(cases)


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
    for row in report("leader").itertuples():
        same(row.p_sign, stats.binomtest(row.ahead, row.ahead + row.behind).pvalue)
    return len(report("comparisons"))


def check_friedman():
    ours = report("critical-difference").set_index("solver")
    erts = summary.ert_evaluations.unstack("solver").drop("all")[ours.index]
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


for check in [check_seeds, check_summary, check_bootstrap, check_comparisons, check_friedman, check_curves, check_ioh]:
    print(f"ok {check.__name__.removeprefix('check_')}: {check()} cases")
