import re
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest
from conftest import EXAMPLES, ROOT, python, timeless
from late_acceptance import late

import sudoku_bench as sb

LATE = """
trials = 2
generate = [{ givens = [30, 45] }, { size = 6, givens = 12 }, { kind = "killer", size = 6 }]
budget = { evaluations = 12_000 }
log = { traces = true, sample_every = 500 }
solver = { name = "late", history = [3, 100] }
"""


def test_the_port_of_late_acceptance_gives_the_rows_of_the_original() -> None:
    Path("late.toml").write_text(LATE)
    cargo = ["cargo", "run", "-q", "--manifest-path", ROOT / "Cargo.toml"]
    arguments = ["run", "late.toml", "--out", "rust", "--no-report"]
    subprocess.run([*cargo, "--example", "late_acceptance", "--", *arguments], check=True)
    rust, port = sb.load("rust"), sb.run("late.toml", [late], report=False)
    assert set(port.trials.stop) == {"solved", "evaluations"}
    for table in "trials", "traces", "samples":
        pd.testing.assert_frame_equal(*(timeless(getattr(each, table)) for each in (rust, port)))


@pytest.mark.parametrize("name", ["anneal", "late_acceptance", "deap_ga"])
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
    [("docs/python.md", "mine"), ("docs/guide.md", "climb"), ("README.md", "anneal")],
)
def test_the_manual_runs(page: str, folder: str) -> None:
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    Path("manual.py").write_text("\n".join(blocks))
    python("manual.py")
    assert sb.load(Path("results", folder)).trials.solved.any()
