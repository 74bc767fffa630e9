"""Resuming notices an edit of a function, and nothing else."""

import pytest
from conftest import experiment

import sudoku_bench as sb

SOURCE = '''
import dataclasses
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

def helper():
    return sum(weight + 30 for weight in WEIGHTS) + Counter().count() + len(NAMES)

def make(extra):
    def mine(trial):
        """It counts."""
        calls.append(trial.seed)
        for _ in range(STEPS + helper() + extra):  # A comment.
            trial.random_state()
    return mine

mine = make(40)
'''


def defined(source: str) -> object:
    scope = {"__name__": "__main__"}
    exec(source, scope)
    return scope["mine"]


def resume(solver: object) -> sb.Results:
    return sb.run(experiment("mine"), [solver], "out", threads=1, report=False)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("+ extra", "- extra"),
        ("STEPS = 3", "STEPS = 4"),
        ("[1, 2]", "[1, 3]"),
        ('"c"', '"d"'),
        ("10", "11"),
        ("20", "21"),
        ("30", "31"),
        ("40", "41"),
    ],
)
def test_an_edit_is_refused(old: str, new: str) -> None:
    resume(defined(SOURCE))
    with pytest.raises(ValueError, match=r"cannot resume .*mine"):
        resume(defined(SOURCE.replace(old, new)))


def test_comments_unused_values_and_its_own_effects_are_no_edit() -> None:
    mine = defined(SOURCE)
    first = resume(mine).trials
    assert resume(mine).trials.equals(first)
    for old, new in ("A comment", "B"), ("It counts", "B"), ("UNUSED = 1", "\n\n"):
        assert resume(defined(SOURCE.replace(old, new))).trials.equals(first)


def test_a_revision_takes_the_place_of_the_hash() -> None:
    resume(sb.solver(defined(SOURCE), revision=2))
    resume(sb.solver(defined(SOURCE.replace("40", "41")), revision=2))
    with pytest.raises(ValueError, match="revision"):
        resume(sb.solver(defined(SOURCE), revision=3))
