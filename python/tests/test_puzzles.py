import pickle
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pytest
from conftest import PUZZLE, SOLUTION, python

import sudoku_bench as sb

KINDS = ["diagonal", "hyper", "jigsaw", "killer", "calcudoku", "takuzu"]


def test_solves_text_puzzles_and_arrays() -> None:
    cells = np.array([*map(int, PUZZLE)])
    for form in PUZZLE, sb.Puzzle(PUZZLE), cells, cells.reshape(9, 9).tolist():
        assert str(sb.solve(form)) == SOLUTION
    grid = sb.solve(PUZZLE)
    assert list(grid) == np.array(grid).tolist() == [*map(int, SOLUTION)]
    assert (grid[-1], grid.rows[1][0], len(grid)) == (2, 9, 81)
    assert sb.Puzzle(PUZZLE).is_solved_by(grid.rows)
    assert not sb.Puzzle(PUZZLE).is_solved_by(grid[::-1])


def test_counts_and_finds_no_solution() -> None:
    assert sb.count("." * 16) == 288
    assert sb.count("." * 81, limit=1000) == 1000
    assert (sb.solve("11" + "." * 79), sb.count("11" + "." * 79)) == (None, 0)
    with pytest.raises(TimeoutError):
        sb.count("." * 256, limit=2**63, seconds=0.05)


def test_reads_names_and_attributes() -> None:
    Path("set.csv").write_text(f"id,puzzle,solution,rating\nfirst,{PUZZLE},{SOLUTION},3.5\n")
    (puzzle,) = sb.read("set.csv")
    assert (puzzle.name, str(puzzle)) == ("first", PUZZLE.replace("0", "."))
    assert pickle.loads(pickle.dumps(puzzle)).attributes == puzzle.attributes


@pytest.mark.parametrize("kind", KINDS)
def test_a_variant_is_made_solved_and_pickled(kind: str) -> None:
    puzzle = sb.generate(kind=kind, size=9 if kind == "hyper" else 6)
    assert puzzle.kind == kind
    assert puzzle.is_solved_by(sb.solve(str(puzzle)))
    assert pickle.loads(pickle.dumps(puzzle)) == puzzle


def test_generates_and_solves_as_the_command_does() -> None:
    printed = python("-m", "sudoku_bench", "generate", "--givens=30", "--count=2", "--seed=7")
    assert [*map(str, sb.generate(givens=30, count=2, seed=7))] == printed.split()
    for puzzle in sb.generate(percent=60, size=16), sb.generate(kind="takuzu", size=6):
        assert str(sb.solve(puzzle)) == python("-m", "sudoku_bench", "solve", str(puzzle)).strip()
    tall = sb.generate(givens=20, box="3x2")
    assert pickle.loads(pickle.dumps(tall)).box == "3x2"


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: sb.read("missing.txt"), FileNotFoundError, "missing.txt"),
        (lambda: sb.read(f"{PUZZLE}\n{PUZZLE[1:]}\n"), ValueError, ":2:"),
        (lambda: sb.solve(PUZZLE[1:]), ValueError, "80"),
        (lambda: sb.solve(""), ValueError, "puzzle"),
        (lambda: sb.solve(f"{PUZZLE}\n{PUZZLE}"), ValueError, "2 puzzles"),
        (lambda: sb.solve(None), TypeError, "None"),
        (lambda: sb.solve([1, 2, 3]), ValueError, "square"),
        (lambda: sb.count(PUZZLE, limit=0), ValueError, "limit"),
        (lambda: sb.generate(), ValueError, "givens"),
        (lambda: sb.generate(givens=-1), ValueError, "givens"),
        (lambda: sb.generate(givens=82), ValueError, "81"),
        (lambda: sb.generate(givens=30.5), TypeError, "givens"),
        (lambda: sb.generate(percent=float("nan")), ValueError, "percent"),
        (lambda: sb.generate(givens=1, size=0), ValueError, "0"),
        (lambda: sb.generate(kind="chess"), ValueError, "chess"),
        (lambda: sb.load("."), FileNotFoundError, "not a results folder"),
    ],
)
def test_bad_arguments_raise(call: Callable[[], object], error: type, words: str) -> None:
    with pytest.raises(error, match=words):
        call()


def test_a_puzzle_is_composed_from_rules_and_predicates():
    def is_odd(a, b):
        return (a + b) % 2 == 1

    rules = ["diagonal", ("thermo", [0, 1, 2]), (7, ["r2c1", "r2c2"]), (is_odd, range(12, 15))]
    puzzle = sb.compose("sudoku 4", *rules, name="mine")
    assert (puzzle.kind, puzzle.name) == ("composed", "mine")
    assert str(sb.solve(puzzle)) == "1234341243212143"
    assert puzzle.rules[:3] == [("diagonal", []), ("7", [4, 5]), ("thermo", [0, 1, 2])]
    assert sb.compose("." * 16, *puzzle.rules) == puzzle == pickle.loads(pickle.dumps(puzzle))
    assert sb.count(sb.compose("1" + "." * 15, (lambda a, b: b > a + 2, [0, 1]))) == 288 // 12
    with pytest.raises(ValueError, match="thermo, white"):
        sb.compose("sudoku 4", ("thermos", [0, 1]))
    with pytest.raises(ValueError, match="no pair"):
        sb.compose("sudoku 4", (lambda a, b: a > 9, [0, 1]))
