"""What a function can do with its trial. An assertion that fails in one ends as a warning."""

import contextlib
import copy
import enum
from typing import Literal

import numpy as np
import pytest
from conftest import PUZZLE, SOLUTION, experiment, trials_of

import sudoku_bench as sb

pytestmark = pytest.mark.filterwarnings("error::sudoku_bench.BenchWarning")


def missing_digits(cells: np.ndarray) -> int:
    rows = cells.reshape(9, 9)
    boxes = rows.reshape(3, 3, 3, 3).swapaxes(1, 2).reshape(9, 9)
    return sum(len(set(range(1, 10)) - set(unit)) for unit in [*rows, *rows.T, *boxes])


def test_arrays_of_any_type_and_layout_are_scored_alike() -> None:
    def score(trial: sb.Trial) -> None:
        digits = np.random.default_rng(trial.seed).integers(0, 10, (60, 81))
        grids = np.where(trial.givens > 0, trial.givens, digits)
        expected = [missing_digits(grid) for grid in grids]
        types = ["u1", "i1", "i2", "i4", "u8", ">i8", "f4", "f8", "O"]
        others = [np.asfortranarray(grids), grids.reshape(-1, 9, 9), grids.tolist()]
        for form in [grids, *map(grids.astype, types), *others]:
            assert trial.evaluate(form).tolist() == expected
        assert trial.evaluate(grids[::-2]).tolist() == expected[::-2]
        for one in grids[0], grids[0].tolist(), grids[0].reshape(9, 9):
            assert trial.evaluate(one) == expected[0]
        assert len(trial.evaluate(grids[:0])) == 0

    rows = trials_of(score, trials=1, budget={"evaluations": 10_000})
    assert (rows.stop[0], rows.evaluations[0]) == ("finished", 13 * 60 + 30 + 3)


def test_a_batch_stops_at_the_solution_or_the_budget() -> None:
    def batch(trial: sb.Trial) -> None:
        grids = np.tile(trial.givens, (100, 1))
        grids[70] = [*map(int, SOLUTION)]
        trial.evaluate(grids)
        pytest.fail("it went on")

    for budget, stop, used in (200, "solved", 71), (50, "evaluations", 50):
        rows = trials_of(batch, trials=1, budget={"evaluations": budget})
        assert (rows.stop[0], rows.evaluations[0]) == (stop, used)


def test_a_returned_grid_is_scored_and_anything_else_is_explained() -> None:
    def answering(trial: sb.Trial, kind: str = "") -> object:
        solution = np.array(sb.solve(trial.puzzle))
        return {"grid": solution, "pair": (solution, 0), "log": [50] * 81, "none": None}[kind]

    solver = {"name": "answering", "kind": ["grid", "pair", "log", "none"]}
    with pytest.warns(sb.BenchWarning, match="returned no grid"):
        rows = sb.run(experiment(solver, trials=1), answering, threads=1, report=False).trials
    assert list(rows.stop) == ["solved", "solved", "error", "finished"]


def test_bad_grids_raise_and_cost_nothing() -> None:
    def score(trial: sb.Trial) -> None:
        wholes = 10, -1, 257, 2**16 + 1, 2**32 + 1, 1 - 2**32
        for value in *wholes, 1.5, 1 + 1e-9, -1e300, 1e300, np.nan, np.inf:
            with pytest.raises(ValueError, match="cell 0 of grid 0"):
                trial.evaluate([value, *trial.givens[1:]])
        # Wherever it lies in a vector, and in whichever block.
        blanks = np.flatnonzero(np.tile(trial.givens, 60) == 0)
        for dtype, value in ("u1", 10), ("i4", 257), ("i8", 2**32), ("f8", 256), ("f8", 0.5):
            for place in *blanks[:130], *blanks[-130:]:
                grids = np.tile(trial.givens, (60, 1)).astype(dtype)
                grids.flat[place] = value
                with pytest.raises(ValueError, match=f"cell {place % 81} of grid {place // 81} "):
                    trial.evaluate(grids)
        with pytest.raises(ValueError, match=r"cell 2 of grid 1 holds 4, but .* given 3"):
            trial.evaluate([trial.givens, [0, 0, 4, *trial.givens[3:]]])
        for shape in 80, (2, 80), (81, 1), ():
            with pytest.raises(ValueError, match="81 cells"):
                trial.evaluate(np.zeros(shape))
        for other in PUZZLE, None, {}:
            with pytest.raises(TypeError):
                trial.evaluate(other)
        with pytest.raises(ValueError, match="groups"):
            trial.state_of(trial.givens)
        with pytest.raises(ValueError, match="bound"):
            trial.below(0)
        assert (trial.evaluations, trial.best_fitness) == (0, None)

    assert set(trials_of(score).stop) == {"finished"}


def test_swaps_change_the_fitness_as_they_are_scored() -> None:
    def walk(trial: sb.Trial) -> None:
        swap, state = trial.propose(), trial.state_of(trial.random_state().cells)
        while True:
            before, change = copy.deepcopy(state), trial.evaluate_swap(state, swap)
            state.apply(swap)
            assert state.fitness == before.fitness + change == missing_digits(state.cells)
            assert set(np.flatnonzero(state.cells != before.cells)) == set(swap.cells)
            swap = trial.propose()

    assert list(trials_of(walk).evaluations) == [200, 200]


def test_what_one_trial_made_is_refused_by_another() -> None:
    kept = []

    def keep(trial: sb.Trial) -> None:
        state, swap = trial.random_state(), trial.propose()
        for old_trial, old_state, old_swap in kept:
            with pytest.raises(ValueError, match="another trial"):
                trial.evaluate_swap(old_state, swap)
            with pytest.raises(ValueError, match="another trial"):
                state.apply(old_swap)
            with pytest.raises(RuntimeError, match="has ended"):
                old_trial.propose()
        kept.append((trial, state, swap))

    trials_of(keep)
    assert len(kept) >= 2


def test_except_exception_cannot_swallow_the_stop() -> None:
    def careless(trial: sb.Trial) -> None:
        while True:
            with contextlib.suppress(Exception):
                trial.random_state()

    assert list(trials_of(careless).stop) == ["evaluations"] * 2


class Pace(enum.Enum):
    SLOW = "slow"
    FAST = "fast"


def test_keywords_arrive_with_their_types() -> None:
    seen = set()

    def typed(
        trial: sb.Trial,
        rate: float = 1,
        shift: int = 2,
        greedy: bool = False,
        note: str = "",
        order: Literal[1, 2] = 2,
        *,
        pace: Pace = Pace.FAST,
        size: "int | None" = None,
        weights: tuple[int, int] = (1, 2),
    ) -> None:
        seen.add(repr((rate, shift, greedy, note, order, pace.name, size, weights)))

    keys = {"rate": 2, "shift": -3, "greedy": True, "note": 'a"\n😀', "order": 1, "size": 4}
    tables = [{"name": "typed"}, {"name": "typed", "label": "set", "pace": Pace.SLOW, **keys}]
    sb.run(experiment(tables), typed, threads=1, report=False)
    assert seen == {
        repr((1.0, 2, False, "", 2, "FAST", None, (1, 2))),
        repr((2.0, -3, True, 'a"\n😀', 1, "SLOW", 4, (1, 2))),
    }
    for key, value, words in [
        ("rate", "hot", r"solver\[0\].rate.*: rate must be a number, not"),
        ("shift", 0.5, "shift must be a whole number, not"),
        ("order", 3, "2 or 1"),
        ("rat", 1, "rate"),
    ]:
        with pytest.raises(ValueError, match=words):
            sb.run(experiment({"name": "typed", key: value}), typed, threads=1)


def test_a_function_that_cannot_be_a_solver_is_refused() -> None:
    for function in lambda: 0, lambda trial, rate: 0, lambda trial, label="": 0, 3:
        with pytest.raises(TypeError):
            sb.solver(function, name="bad")
    with pytest.raises(ValueError, match="name"):
        sb.solver(lambda trial: 0)
