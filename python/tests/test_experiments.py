import html
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from anneal import anneal
from conftest import PUZZLE, experiment, python, timeless

import sudoku_bench as sb

FILE = """
trials = 3
generate = { givens = 45, count = 2 }
budget = { evaluations = 3000 }
solver = [{ name = "sa", temperature = [0.3, 0.4] }, { name = "hgasa" }]
"""


def test_a_file_a_dict_and_the_command_give_the_same_rows() -> None:
    Path("mine.toml").write_text(FILE)
    python("-m", "sudoku_bench", "run", "mine.toml", "--out", "command")
    keys = {
        "trials": np.int64(3),
        "generate": {"givens": 45, "count": 2},
        "budget": {"evaluations": 3e3, "seconds": None},
        "solver": [{"name": "sa", "temperature": np.array([0.3, 0.4])}, {"name": "hgasa"}],
    }
    expected = sb.load("command")
    for given in Path("mine.toml"), keys:
        results = sb.run(given, report=False)
        pd.testing.assert_frame_equal(timeless(results.trials), timeless(expected.trials))
        pd.testing.assert_frame_equal(timeless(results.traces), timeless(expected.traces))
    assert len(expected.trials) == 18
    assert Path("results/mine/trials.csv").exists()
    stored = pd.read_csv("command/report/summary.csv")
    assert list(expected.summary.columns) == list(stored.columns)
    assert list(expected.summary.solved) == list(stored.solved)


def test_names_and_grids_stay_text_and_seeds_whole() -> None:
    puzzles = [sb.Puzzle(PUZZLE, name="007"), sb.Puzzle("." * 16, name="NA")]
    keys = experiment({"name": "sa", "label": "1e3"}, puzzles=puzzles, trials=1)
    rows = sb.run(keys, out="out", report=False).trials
    assert (list(rows.solver), list(rows.puzzle)) == (["1e3"] * 2, ["007", "NA"])
    stored = Path("out/trials.csv").read_text()
    for row in rows.itertuples():
        assert f",{row.seed}," in stored
        assert f",{row.grid}," in stored


def test_a_function_is_ranked_by_evaluations_and_shown_in_a_notebook() -> None:
    seen = []
    keys = experiment([{"name": anneal}, {"name": "sa"}], title="<b>Mine</b>")
    results = sb.run(keys, [anneal], "out", threads=1, progress=lambda *counts: seen.append(counts))
    assert (seen[0], seen[-1]) == ((0, 4), (4, 4))
    assert '"rank_by": "evaluations"' in Path("out/manifest.json").read_text()
    assert html.escape(Path("out/report/index.html").read_text()) in results._repr_html_()


def test_a_figure_is_drawn_and_a_trial_replayed() -> None:
    results = sb.run(experiment("anneal"), anneal, threads=1, report=False)
    assert results.plot("convergence", "figure.svg", rename={"anneal": "Mine"})
    assert "Mine" in Path("figure.svg").read_text()
    results.table("ranking", "table.csv", columns="trials", solvers="anneal")
    assert Path("table.csv").read_text() == f"solver,trials\nanneal,{len(results.trials)}\n"
    with pytest.raises(ValueError, match="group_by"):
        results.plot("ert", "figure.svg", group="easy")
    row = results.trials.iloc[1]
    results.replay(row.solver, row.puzzle, row.replicate, out="replay.html", solvers=anneal)
    assert "anneal" in Path("replay.html").read_text()
    with pytest.raises(ValueError, match="solvers="):
        results.replay(row.solver, row.puzzle, out="replay.html")


def test_shards_merge_into_the_whole() -> None:
    keys = experiment("anneal", trials=4)
    shards = [sb.run(keys, anneal, shard=f"{index}/2", threads=1).folder for index in (1, 2)]
    whole = sb.run(keys, anneal, "whole", threads=1, report=False)
    pd.testing.assert_frame_equal(timeless(sb.merge(shards, "out").trials), timeless(whole.trials))


def test_a_study_is_reproduced() -> None:
    assert "perez-marwala-2008" in sb.studies()
    easy = sb.generate(givens=70)
    results = sb.reproduce(puzzles=easy, trials=1, report=False)
    assert set(results.trials.puzzle) == {easy.name}
    assert "hgasa" in set(results.settings["name"])


@pytest.mark.parametrize(
    ("keys", "options", "error", "words"),
    [
        ({"trails": 3}, {}, ValueError, "^trails: .*trials"),
        ({"trials": -1}, {}, ValueError, "^trials: "),
        ({"trials": 10**40}, {}, ValueError, "trials"),
        ({"budget": {"seconds": float("nan")}}, {}, ValueError, "^budget.seconds: "),
        ({"budget": {"seconds": object()}}, {}, TypeError, "^budget.seconds "),
        ({"solver": {"name": "anneal"}}, {}, ValueError, r"^solver\[0\].*no solver"),
        ({"puzzles": [3]}, {}, TypeError, "paths"),
        ({"puzzles": sb.Puzzle("11" + "." * 14)}, {}, ValueError, "no solution"),
        ({}, {"threads": 0}, ValueError, "threads"),
        ({}, {"shard": "3/2"}, ValueError, "shard"),
        ({}, {"solvers": [anneal, anneal]}, ValueError, "two solvers"),
        ({}, {"solvers": ["sa"]}, TypeError, "function"),
        ({}, {"out": f"{__file__}/out"}, OSError, "cannot"),
    ],
)
def test_mistakes_raise(keys: dict, options: dict, error: type, words: str) -> None:
    with pytest.raises(error, match=words):
        sb.run(experiment("sa") | keys, **options)


def test_a_missing_file_is_not_found() -> None:
    with pytest.raises(FileNotFoundError, match=r"missing\.toml"):
        sb.run("missing.toml")


def test_a_function_is_tuned_over_the_range_of_its_table() -> None:
    table = {"name": "anneal", "temperature": 5.0, "tune": {"temperature": [0.2, 5.0]}}
    keys = {"generate": {"givens": 45}, "budget": {"evaluations": 3000}, "solver": table}
    training = sb.generate(givens=45, count=4, seed=2)
    sb.tune(keys, anneal, train=training, trials=200, out="tuned.toml", threads=1)
    chosen = tomllib.loads(Path("tuned.toml").read_text())["solver"][0]
    assert chosen["temperature"] < 0.7
    assert sb.run("tuned.toml", anneal, threads=1, report=False).trials.solved.any()
    with pytest.raises(ValueError, match="also the experiment's test puzzle"):
        sb.tune(keys, anneal, train=sb.generate(givens=45), out="tuned.toml")
