"""Resuming notices an edit that changes a function's rows, and nothing else."""

import argparse
import importlib
import sys
from pathlib import Path

import numpy as np
import pytest
from conftest import experiment, python

import sudoku_bench as sb

SOURCE = '''
import dataclasses
import pathlib
import numpy as np

STEPS = 3
WEIGHTS = np.array([1, 2])
NAMES = {"a", "b", "c"}
UNUSED = 1
calls = []

@dataclasses.dataclass
class Counter:
    start: int = 10

    def count(self):
        return self.start + 20

def span(low=0, high=50):
    return range(low, high)

def helper():
    total = sum(weight + 30 for weight in WEIGHTS) + Counter().count() + len(NAMES)
    return total + len(span(high=5)[1:])

def make(extra):
    def mine(trial):
        """It counts."""
        calls.append(trial.seed)
        for step in range(STEPS + helper() + extra):  # A comment.
            trial.random_state()
    return mine

mine = make(40)
'''


def defined(source):
    Path("script.py").write_text(source)
    scope = {"__name__": "__main__"}
    exec(compile(source, "script.py", "exec"), scope)
    return scope["mine"]


def resume(solver, threads=1, **keys):
    return sb.run(experiment("mine", **keys), [solver], "out", threads=threads, report=False)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("+ extra", "- extra"),
        ("STEPS = 3", "STEPS = 4"),
        ("[1, 2]", "[1, 3]"),
        ('"c"', '"c", "d"'),
        ("10", "11"),
        ("20", "21"),
        ("30", "31"),
        ("40", "41"),
        ("(high=5)", "(low=5)"),
        ("[1:]", "[2:]"),
    ],
)
def test_an_edit_is_refused(old, new):
    resume(defined(SOURCE))
    with pytest.raises(ValueError, match=r"cannot resume .*mine"):
        resume(defined(SOURCE.replace(old, new)), trials=3)


def test_harmless_edits_and_its_own_effects_resume():
    first = resume(defined(SOURCE)).trials
    for old, new in ("A comment", "B"), ("It counts", "B"), ("UNUSED = 1", "\n"), ("step", "_"):
        assert resume(defined(SOURCE.replace(old, new))).trials.equals(first)


@pytest.mark.parametrize("threads", [1, 2])
def test_options_data_and_other_modules_are_noticed_wherever_it_runs(threads, monkeypatch):
    Path("kit").mkdir()
    Path("kit/__init__.py").touch()
    Path("kit/moves.py").write_text("class Knobs:\n    size = 1\ndef draws(): return 1\nMORE = 1")
    Path("data").write_text("1")
    monkeypatch.syspath_prepend(".")
    moves, options = importlib.import_module("kit.moves"), argparse.Namespace(draws=1)

    def mine(trial):
        from kit.moves import MORE, Knobs, draws

        for _ in range(options.draws + draws() + MORE + Knobs.size + int(Path("data").read_text())):
            trial.random_state()

    try:
        assert set(resume(mine, threads).trials.evaluations) == {5}
        for owner, name, value in [
            (options, "draws", 2),
            (moves, "draws", lambda: 2),
            (moves, "MORE", 2),
            (moves.Knobs, "size", 2),
        ]:
            with monkeypatch.context() as edited:
                edited.setattr(owner, name, value)
                with pytest.raises(ValueError, match="evaluations is 5, but 6"):
                    resume(mine, threads)
        Path("data").write_text("2")
        with pytest.raises(ValueError, match="evaluations is 5, but 6"):
            resume(mine, threads)
    finally:
        del sys.modules["kit"], sys.modules["kit.moves"]


def test_only_a_few_trials_are_run_again():
    mine = defined(SOURCE)
    resume(mine, trials=100)
    mine.__globals__["calls"].clear()
    resume(mine, trials=100)
    assert len(mine.__globals__["calls"]) == 3


def test_a_revision_is_compared():
    resume(sb.solver(defined(SOURCE), revision=2))
    with pytest.raises(ValueError, match="revision"):
        resume(sb.solver(defined(SOURCE), revision=3))


@pytest.mark.parametrize("threads", [1, 2])
def test_a_generator_of_its_own_is_found_out(threads):
    generator = np.random.default_rng(0)

    def mine(trial):
        trial.charge(int(generator.integers(1, 10**9)))

    for _ in range(2):
        with pytest.warns(sb.BenchWarning, match="mine does not repeat"):
            resume(mine, threads, budget={"evaluations": 10**9})


def test_rows_that_depend_on_the_order_of_a_set_are_found_out(monkeypatch):
    monkeypatch.delenv("PYTHONHASHSEED", raising=False)
    script = """
import warnings, sudoku_bench as sb
def mine(trial):
    trial.charge(int("".join({str(digit) for digit in range(10)})))
keys = dict(generate=dict(givens=30), budget=dict(evaluations=10**11), solver=dict(name="mine"))
with warnings.catch_warnings(record=True) as caught:
    sb.run(keys, mine, threads=1, report=False)
print(caught[0].message)
"""
    assert "does not repeat" in python("-c", script)
