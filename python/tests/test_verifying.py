"""Verifying a folder, and functions that an experiment's file names."""

import json
import platform
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from anneal import anneal
from conftest import PUZZLE, experiment, python, timeless

import sudoku_bench as sb

MINE = """
import sudoku_bench as sb
from sizes import SIZE

@sb.solver(form="row")
def draw(trial, times: int = 2):
    for _ in range(times * SIZE):  # A secret.
        trial.random_state()
"""
EXPERIMENT = """trials = 2
puzzles = "p.txt"
budget.evaluations = 100
[[solver]]
name = "mine"
function = "mine.py:draw"
times = [2, 3]
"""


@pytest.fixture
def project():
    Path("lab").mkdir()
    files = {"mine.py": MINE, "sizes.py": "SIZE = 5", "e.toml": EXPERIMENT, "p.txt": PUZZLE}
    for name, text in files.items():
        Path("lab", name).write_text(text)


def command(line):
    words = [sys.executable, "-m", "sudoku_bench", *line.split()]
    return subprocess.run(words, capture_output=True, text=True, check=False)


def test_a_function_is_run_again_if_it_is_given():
    sb.run(experiment("anneal"), anneal, "out", report=False)
    assert (sb.verify("out").rerun, sb.verify("out", anneal).rerun) == (0, 2)
    assert "solvers=" in str(sb.verify("out"))
    colder = sb.solver(lambda trial, temperature=0.4: anneal(trial, 0.01), name="anneal")
    found = sb.verify("out", colder, all=True)
    assert not found
    assert len(found.differences) == 2


def test_a_folder_names_the_packages_of_a_function():
    def mine(trial):
        import cloudpickle  # noqa: F401

    sb.run(experiment("mine"), mine, "out", report=False)
    packages = json.loads(Path("out/manifest.json").read_text())["experiment"]["solvers"][0][
        "packages"
    ]
    assert packages.keys() == {"python", "numpy", "cloudpickle"}
    assert (packages["python"], packages["numpy"]) == (platform.python_version(), np.__version__)


@pytest.mark.usefixtures("project")
def test_every_front_runs_a_function_that_a_file_names():
    assert command("run lab/e.toml --out out --no-report").returncode == 0
    rows = sb.load("out").trials
    assert list(rows.evaluations) == [10, 10, 15, 15]
    assert not any("secret" in file.read_text() for file in Path("out").iterdir())
    python(
        "-c", "import sudoku_bench as sb; sb.run('out/experiment.toml', out='new', report=False)"
    )
    assert timeless(sb.load("new").trials).equals(timeless(rows))

    assert "again: 0" in command("verify out").stdout
    assert "again: 4" in command("verify out --run-code").stdout
    replay = "replay out --solver mine[times=2] --puzzle p.txt:1 --out page.html"
    assert "--run-code" in command(replay).stderr
    assert command(replay + " --run-code").returncode == 0


@pytest.mark.usefixtures("project")
@pytest.mark.parametrize(
    ("reference", "words"),
    [("mine.py:drew", "no function 'drew'"), ("yours.py:draw", "no file"), ("draw", "mine.py:")],
)
def test_a_missing_function_is_named_with_its_line(reference, words):
    Path("lab/e.toml").write_text(EXPERIMENT.replace("mine.py:draw", reference))
    ran = command("run lab/e.toml --out out")
    assert (ran.returncode, Path("out").exists()) == (2, False)
    assert "e.toml, line 6" in ran.stderr
    assert words in ran.stderr


def test_results_keep_the_trials_that_they_were_opened_with():
    old = sb.run(experiment("sa"), out="out", report=False)
    sb.run(experiment([{"name": "qsa"}, {"name": "sa"}], trials=3), out="out", report=False)
    assert list(old.trials.solver) == ["sa", "sa"]
    assert set(old.traces.replicate) == {1, 2}


def test_functions_in_two_folders_each_get_the_modules_beside_them():
    tables = []
    for size in 1, 2:
        Path(f"v{size}").mkdir()
        Path(f"v{size}/mine.py").write_text(MINE)
        Path(f"v{size}/sizes.py").write_text(f"SIZE = {size}")
        tables.append({"name": f"v{size}", "function": f"v{size}/mine.py:draw"})
    assert list(sb.run(experiment(tables), report=False).trials.evaluations) == [2, 2, 4, 4]


def test_work_that_is_charged_before_the_first_score_is_verified():
    def compiled(trial):
        trial.charge(100)
        trial.random_state()

    sb.run(experiment("compiled"), compiled, "out", threads=1, report=False)
    assert sb.verify("out", compiled, threads=1)
