"""Scoring outside an experiment."""

from typing import Self

from . import _native
from ._puzzles import PuzzleLike, as_puzzle, whole


class Problem(_native.Problem):
    """A `Trial` with no budget, which goes on past a solution: for landscapes and debugging.

    `form` is "box", "row" or "column": the groups within which cells are swapped.
    """

    def __new__(cls, puzzle: PuzzleLike, seed: int = 1, form: str = "box") -> Self:
        return super().__new__(cls, as_puzzle(puzzle), whole("seed", seed), form)
