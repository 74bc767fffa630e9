import inspect
import re
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest
from climb import climb
from conftest import EXAMPLES, ROOT, python, timeless
from late_acceptance import late
from tabu import weighted

import sudoku_bench as sb

PORTED = """
trials = 2
generate = [{ givens = [30, 45] }, { size = 6, givens = 12 }, { kind = "killer", size = 6 }]
budget = { evaluations = 12_000 }
log = { traces = true, sample_every = 500 }
"""


@pytest.mark.parametrize(
    ("example", "function", "keys"),
    [("late_acceptance", late, "history = [3, 100]"), ("tabu", weighted, "tenure = [0, 5]")],
)
def test_python_and_rust_give_the_same_rows(example, function, keys) -> None:
    Path("both.toml").write_text(f"{PORTED}solver = {{ name = '{function.name}', {keys} }}")
    cargo = ["cargo", "run", "-q", "--manifest-path", ROOT / "Cargo.toml"]
    arguments = ["run", "both.toml", "--out", "rust", "--no-report"]
    subprocess.run([*cargo, "--example", example, "--", *arguments], check=True)
    rust, port = sb.load("rust"), sb.run("both.toml", [function], report=False)
    assert set(port.trials.stop) == {"solved", "evaluations"}
    for table in "trials", "traces", "samples", "metrics":
        pd.testing.assert_frame_equal(*(timeless(getattr(each, table)) for each in (rust, port)))


def test_the_guide_shows_the_example_of_climbing() -> None:
    assert inspect.getsource(climb.function) in (ROOT / "docs/guide.md").read_text()


def test_the_network_of_optima_is_made_of_unbroken_descents() -> None:
    python(EXAMPLES / "python" / "optima_network.py")
    trace = pd.read_csv("optima.csv")
    assert list(trace) == ["run", "fit1", "node1", "fit2", "node2"]
    assert (trace.fit2 <= trace.fit1).all()
    assert trace[trace.fit2 == 0].node2.nunique() == 1
    for _, run in trace.groupby("run"):
        assert list(run.node2[:-1]) == list(run.node1[1:])


@pytest.mark.parametrize(
    "name",
    [
        "anneal",
        "climb",
        "late_acceptance",
        "tabu",
        "memetic",
        "tempering",
        "deap_ga",
        "dimod_sampler",
    ],
)
def test_a_script_solves_puzzles_and_resumes(name: str) -> None:
    printed = python(EXAMPLES / "python" / f"{name}.py")
    (folder,) = Path("results").iterdir()
    rows = sb.load(folder).trials
    assert rows.error.isna().all()
    assert rows.groupby("solver").solved.any().all()
    assert python(EXAMPLES / "python" / f"{name}.py") == printed
    assert sb.load(folder).trials.equals(rows)


def test_the_program_in_c_solves_puzzles() -> None:
    shutil.copy(EXAMPLES / "c" / "anneal.toml", ".")
    compiler = ["cc", "-O2", "-Wall", "-Werror", "-o", "anneal"]
    subprocess.run([*compiler, EXAMPLES / "c" / "anneal.c", "-lm"], check=True)
    results = sb.run("anneal.toml", report=False)
    assert results.trials.error.isna().all()
    assert results.trials.groupby("solver").solved.any().all()
    assert (results.traces.groupby(["solver", "puzzle", "replicate"]).size() > 2).all()


@pytest.mark.parametrize(
    ("page", "folder"),
    [
        ("docs/writing.md", ""),
        ("docs/python.md", "mine"),
        ("docs/guide.md", "climb"),
        ("README.md", "anneal"),
    ],
)
def test_the_manual_runs(page: str, folder: str) -> None:
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    Path("manual.py").write_text("\n".join(blocks))
    python("manual.py")
    assert not folder or sb.load(Path("results", folder)).trials.solved.any()
