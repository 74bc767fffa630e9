"""Reading, composing, solving, counting and generating puzzles."""

import math
import operator
import os
import re
from collections.abc import Callable, Iterable
from typing import overload

import numpy as np
import numpy.typing as npt

from . import _native
from ._native import Grid, Puzzle
from ._watching import warn

PathLike = str | os.PathLike[str]
PuzzleLike = Puzzle | Grid | str | npt.ArrayLike
Rule = str | tuple[str | int | Callable[[int, int], object], Iterable[int | str]]


def read(
    *sources: PathLike, box: str | None = None, alphabet: str | None = None, kind: str | None = None
) -> list[Puzzle]:
    """The puzzles in some files, folders or texts, in any form that the bench reads.

    `box` (such as "3x2"), `alphabet` (such as "0-F") and `kind` say what a file does not.
    A record that cannot be read raises `ValueError` with its file, line and column.
    """
    if not sources:
        raise TypeError("read needs a file, a folder or the text of some puzzles")
    puzzles, notes = _native.read(sources, (box, alphabet, kind))
    warn(notes)
    return puzzles


def compose(base: PuzzleLike, *rules: Rule, name: str | None = None) -> Puzzle:
    """A puzzle with more rules: those of `base`, which may be just `"sudoku 9"`, and these.

    A rule is its text in the plain form, such as `"antiknight"`, or a clue with its cells:
    `("thermo", [0, 1, 2])`, or `(15, ["r1c1", "r1c2"])` for a cage. Cells are numbered from 0 in
    reading order. A function as the clue is asked of the digits in each cell and the next.
    """
    if isinstance(base, str) and re.fullmatch(r"\s*sudoku \w+\s*", base):
        base += ";"
    puzzle = as_puzzle(base)
    text, width = str(puzzle), puzzle.givens.width
    if puzzle.kind == "sudoku":
        rows, columns = str(puzzle.box).split("x")
        text = f"sudoku {width if rows == columns else puzzle.box}; {puzzle.givens}"
    digits = range(2) if text.startswith("takuzu") else range(1, puzzle.digits + 1)
    statements = [_statement(rule, width, digits) for rule in rules]
    return Puzzle("; ".join([text, *statements]), name)


def _statement(rule: Rule, width: int, digits: range) -> str:
    """A rule in the plain form."""
    if isinstance(rule, str):
        return rule
    clue, cells = rule
    if callable(clue):
        pairs = [f"{a}-{b}" for a in digits for b in digits if clue(a, b)]
        if not pairs:
            raise ValueError("this rule's function allows no pair of digits")
        clue = " ".join(["pairs", *pairs])

    def name(cell: int | str) -> str:
        if isinstance(cell, str):
            return cell
        row, column = divmod(whole("a cell", cell), width)
        return f"r{row + 1}c{column + 1}"

    return f"{clue}: {' '.join(map(name, cells))}".removesuffix(": ")


def solve(puzzle: PuzzleLike, *, seconds: float | None = None) -> Grid | None:
    """The solution of a puzzle, its text or its cells, or `None` if it has none.

    Of several solutions it gives the smallest. After `seconds` it raises `TimeoutError`.
    """
    return _native.solve(as_puzzle(puzzle), seconds)


def count(puzzle: PuzzleLike, limit: int = 1_000_000, *, seconds: float | None = None) -> int:
    """The number of solutions, or `limit` if there are that many or more.

    A limit of 2 checks for uniqueness. After `seconds` it raises `TimeoutError`.
    """
    return _native.count(as_puzzle(puzzle), whole("limit", limit, least=1), seconds)


@overload
def generate(
    givens: int | None = None,
    *,
    percent: float | None = None,
    kind: str = "sudoku",
    size: int | None = None,
    box: str | None = None,
    unique: bool = False,
    singles: bool = False,
    seed: int = 1,
    count: None = None,
) -> Puzzle: ...
@overload
def generate(
    givens: int | None = None,
    *,
    percent: float | None = None,
    kind: str = "sudoku",
    size: int | None = None,
    box: str | None = None,
    unique: bool = False,
    singles: bool = False,
    seed: int = 1,
    count: int,
) -> list[Puzzle]: ...
def generate(
    givens: int | None = None,
    *,
    percent: float | None = None,
    kind: str = "sudoku",
    size: int | None = None,
    box: str | None = None,
    unique: bool = False,
    singles: bool = False,
    seed: int = 1,
    count: int | None = None,
) -> Puzzle | list[Puzzle]:
    """A random puzzle, or a list of `count` of them: those that the command `generate` prints.

    The same arguments give the same puzzles, so pass another `seed` for others.
    """
    request = {
        "kind": kind,
        "size": None if size is None else whole("size", size),
        "boxes": box,
        "givens": None if givens is None else whole("givens", givens),
        "percent": percent,
        "unique": unique,
        "singles": singles,
    }
    wanted = 1 if count is None else whole("count", count, most=_MAX_GENERATED)
    puzzles = _native.generate(request, whole("seed", seed), wanted)
    return puzzles[0] if count is None else puzzles


_MAX_GENERATED = 10_000_000


def whole(name: str, value: int, least: int = 0, most: int = 2**64 - 1) -> int:
    """An argument that must be a whole number in a range."""
    if not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    if not least <= value <= most:
        raise ValueError(f"{name} must be from {least} to {most}, not {value}")
    return operator.index(value)


def as_puzzle(puzzle: PuzzleLike) -> Puzzle:
    """A puzzle from its text, or from its cells, flat or in rows, with 0 for a blank."""
    if isinstance(puzzle, Puzzle):
        return puzzle
    if isinstance(puzzle, str | Grid):
        return Puzzle(str(puzzle))
    cells = np.asarray(puzzle)
    if cells.dtype.kind not in "iu" or cells.ndim == 0:
        raise TypeError(f"a puzzle is a Puzzle, its text or its cells as integers, not {puzzle!r}")
    side = math.isqrt(cells.size)
    if cells.shape not in ((side * side,), (side, side)) or ((cells < 0) | (cells > side)).any():
        raise ValueError("a puzzle's cells make a square, and run from 0 (a blank) up to its side")
    return Puzzle(str(cells.reshape(side, side).tolist()))
