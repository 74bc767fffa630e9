import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import sudoku_bench as sb

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples"
# Project Euler's first puzzle, and its published solution.
PUZZLE = "003020600900305001001806400008102900700000008006708200002609500800203009005010300"
SOLUTION = "483921657967345821251876493548132976729564138136798245372689514814253769695417382"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


def experiment(solver: object, **keys: object) -> dict[str, object]:
    """A small experiment on `PUZZLE`."""
    small = {"puzzles": sb.Puzzle(PUZZLE), "trials": 2, "budget": {"evaluations": 200}}
    return small | {"solver": {"name": solver} if isinstance(solver, str) else solver} | keys


def trials_of(function: object, threads: int = 1, **keys: object) -> pd.DataFrame:
    """The rows of a small experiment with one function."""
    keys = experiment(function.__name__, **keys)
    return sb.run(keys, [function], "out", threads=threads, fresh=True, report=False).trials


def timeless(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.drop(columns=["seconds", "cpu_seconds", "machine"], errors="ignore")


def python(*arguments: str | os.PathLike[str], **options: object) -> str:
    """What another Python process prints. It must succeed."""
    command = [sys.executable, *arguments]
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE, **options).stdout
