"""Moves, operators and inner searches, and that each is paid for."""

import copy
import itertools
import json
import math
import pickle
import signal
import threading

import dimod
import numpy as np
import pytest
from conftest import PUZZLE, SOLUTION, experiment, trials_of
from test_trial import missing_digits

import sudoku_bench as sb

pytestmark = pytest.mark.filterwarnings("error::sudoku_bench.BenchWarning")

EASY = sb.generate(givens=50, seed=3)
KINDS = ["sudoku", "diagonal", "jigsaw", "killer", "calcudoku", "takuzu"]


def scoring_first(trial):
    state = trial.random_state()
    while True:
        swap = trial.propose()
        change = trial.evaluate_swap(state, swap)
        if change <= 0 or trial.random() < math.exp(-change / 0.4):
            state.apply(swap)


def undoing(trial):
    state = trial.random_state()
    while state.fitness > 0:
        before, swap = state.fitness, trial.propose()
        state.apply(swap)
        if state.fitness > before and trial.random() >= math.exp((before - state.fitness) / 0.4):
            state.apply(swap)


def test_applying_looking_and_undoing_costs_what_scoring_first_does():
    keys = {"puzzles": EASY, "trials": 5, "budget": {"evaluations": 50_000}}
    fair, undone = (trials_of(function, **keys) for function in (scoring_first, undoing))
    assert fair.solved.all()
    assert undone.grid.equals(fair.grid)
    # Only a proposal that repeats the last is counted differently.
    assert (undone.evaluations / fair.evaluations).between(0.9, 1.05).all()


def test_a_grid_is_paid_for_once_by_whichever_route():
    problem = sb.Problem(PUZZLE)
    state, swaps = problem.random_state(), [sb.Swap(*pair) for pair in problem.swaps()]

    def cost(*steps):
        before = problem.evaluations
        for act, *arguments in steps:
            act(*arguments)
        return problem.evaluations - before

    assert cost((state.copy().apply, swaps[0]), (copy.deepcopy(state).apply, swaps[1])) == 2
    assert cost((problem.evaluate_swaps, state, swaps[:10])) == 10
    assert cost((state.copy().apply, swaps[3])) == 0
    assert cost(*((state.apply, swaps[index]) for index in (4, 4, 5, 5, 6))) == 0
    # That swap was scored in the state before.
    assert cost((state.apply, swaps[7])) == 1
    for _ in range(20_000):
        problem.evaluate_swap(state, swaps[20])
    assert cost((state.apply, swaps[20])) == 0


def test_a_copied_trial_has_no_budget_of_its_own():
    def copying(trial):
        while True:
            copy.deepcopy({"objective": trial})["objective"].random_state()
            copy.copy(trial).random_state()

    rows = trials_of(copying)
    assert (set(rows.stop), set(rows.evaluations)) == ({"evaluations"}, {200})


@pytest.mark.parametrize("form", ["box", "row", "column"])
@pytest.mark.parametrize("kind", KINDS)
def test_a_batch_of_swaps_is_scored_as_whole_grids_are(kind, form):
    problem = sb.Problem(
        sb.generate(kind=kind, size=6, givens=10 if kind == "sudoku" else None), seed=2, form=form
    )
    state, swaps = problem.random_state(), problem.swaps()
    pairs = [pair for cells, _ in problem.groups for pair in itertools.combinations(cells, 2)]
    assert sorted(map(tuple, swaps)) == sorted(pairs)
    changes = problem.evaluate_swaps(state, swaps)
    assert problem.evaluations == 1 + len(swaps)
    for pair, change in zip(swaps, changes, strict=True):
        grid = state.cells
        grid[pair] = grid[pair[::-1]]
        assert problem.evaluate(grid) - state.fitness == change
        assert problem.evaluate_swap(state, sb.Swap(*pair)) == change
    others = swaps.tolist(), swaps.astype("i2"), swaps[:, ::-1], [sb.Swap(*p) for p in swaps]
    for other in others:
        assert problem.evaluate_swaps(state, other).tolist() == changes.tolist()


def test_conflicts_are_the_cells_that_repeat_a_digit():
    problem = sb.Problem(PUZZLE)
    state = problem.improve(problem.random_state(), "sa", evaluations=300)
    grid, units = state.cells, problem.puzzle.units
    repeats = {a for unit in units for a in unit for b in unit if a != b and grid[a] == grid[b]}
    assert state.conflicts.tolist() == sorted(repeats) != []
    touching = [tuple(pair) for pair in problem.swaps() if repeats & set(pair)]
    for cells in state.conflicts, repeats:
        assert sorted(map(tuple, problem.swaps(cells))) == touching
    assert problem.swaps([]).shape == (0, 2)


def test_faults_are_the_digits_missing_from_each_unit():
    problem = sb.Problem(PUZZLE, form="column")
    state = problem.random_state()
    missing = [9 - len(set(state.cells[unit])) for unit in problem.puzzle.units]
    assert state.faults.tolist() == missing


@pytest.mark.parametrize(
    ("act", "counted"),
    [
        (lambda trial, state: (state.conflicts, state.faults, trial.swaps(), trial.size), "bench"),
        (lambda trial, state: trial.improve(trial.cross(state, trial.mutate(state))), "bench"),
        (lambda trial, state: state.copy().cells, "solver"),
        (lambda trial, state: copy.deepcopy(trial).givens, "solver"),
        (lambda trial, state: trial.puzzle, "solver"),
        (lambda trial, state: trial.groups, "solver"),
        (lambda trial, state: trial.evaluate([*map(int, PUZZLE)]), "solver"),
        (lambda trial, state: trial.state_of([*map(int, SOLUTION)]), "solver"),
        (lambda trial, state: trial.charge(0), "solver"),
    ],
)
def test_the_count_is_the_word_of_a_function_that_could_score_for_itself(act, counted):
    def acting(trial):
        trial.record(first=1, last=1)
        trial.record(last=np.float32(2.5))
        act(trial, trial.random_state())

    outcome = sb.trial(PUZZLE, acting, evaluations=100)
    assert (outcome.counted, outcome.error) == (counted, None)
    assert outcome.metrics == {"first": 1, "last": 2.5}


def test_a_trial_in_memory_gives_the_stored_row_of_its_seed():
    solvers = {"scoring_first": (scoring_first, {}), "sa": ("sa", {"restart_every": 900})}
    tables = [{"name": name, **keys} for name, (_, keys) in solvers.items()]
    keys = experiment(tables, budget={"evaluations": 3000})
    for row in sb.run(keys, [scoring_first], "out", threads=1, report=False).trials.itertuples():
        solver, parameters = solvers[row.solver]
        outcome = sb.trial(PUZZLE, solver, seed=row.seed, evaluations=3000, **parameters)
        for field in set(outcome._fields) - {
            "puzzle",
            "seconds",
            "cpu_seconds",
            "error",
            "metrics",
        }:
            assert getattr(outcome, field) == getattr(row, field)
    for words, keys in [("needs a limit", {}), ("cooling must", {"seconds": 1, "cooling": 2})]:
        with pytest.raises(ValueError, match=words):
            sb.trial(PUZZLE, "sa", **keys)


def test_ctrl_c_ends_a_long_trial_in_memory():
    timer = threading.Timer(0.1, signal.raise_signal, [signal.SIGINT])
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        sb.trial(PUZZLE, "sa", seconds=30, temperature=100, cooling=1)


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a signal from outside Python")
def test_ctrl_c_ends_a_long_improvement_and_the_problem_goes_on():
    problem = sb.Problem(PUZZLE)
    state = problem.random_state()
    former = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.1)
        with pytest.raises(KeyboardInterrupt):
            problem.improve(state, "sa", evaluations=5 * 10**9, temperature=100, cooling=1)
    finally:
        signal.signal(signal.SIGALRM, former)
    assert problem.evaluations < 5 * 10**9
    assert problem.improve(state, "sa", evaluations=1000).fitness < state.fitness


@pytest.mark.parametrize("kind", KINDS)
def test_dimod_gives_a_solution_no_energy(kind):
    puzzle = sb.generate(kind=kind, size=6, givens=10 if kind == "sudoku" else None)
    if kind == "takuzu":
        with pytest.raises(ValueError, match="takuzu puzzle whose lines must differ"):
            sb.model(puzzle, "bqm")
        puzzle = sb.Puzzle(str(puzzle).replace(";", " repeats;", 1))
    model = dimod.BinaryQuadraticModel.from_serializable(json.loads(sb.model(puzzle, "bqm")))
    cells = np.ndenumerate(np.array(sb.solve(puzzle).rows) - (kind == "takuzu"))
    made = {f"x_{row + 1}_{column + 1}_{digit}" for (row, column), digit in cells}
    sample = {label: int(label in made) for label in model.variables}
    assert model.energy(sample) == 0
    assert all(model.energy(sample | {label: 1 - sample[label]}) >= 1 for label in sample)


def test_a_swap_is_a_value():
    swap = sb.Problem(PUZZLE).propose()
    assert {swap} == {sb.Swap(*swap.cells[::-1])} == {pickle.loads(pickle.dumps(swap))}


def test_mistakes_list_what_is_allowed_and_cost_nothing():
    problem = sb.Problem(PUZZLE, form="row")
    state = problem.random_state()
    for words, act, *arguments in [
        ("0 can swap with 1, 3, 5, 7, 8, and cell 10", state.apply, sb.Swap(0, 10)),
        ("cell 2 holds a given", problem.evaluate_swap, state, sb.Swap(0, 2)),
        ("cells are 0 to 80", problem.evaluate_swaps, state, [(0, 1), (0, 81)]),
        ("no cell -1", problem.evaluate_swaps, state, np.array([(0, -1)])),
        ("at most 80", problem.swaps, [81]),
        ("uniform, one-point", problem.cross, state, state, "order"),
        ("box form.* pmx", problem.cross, state, state, "bands-stacks"),
        ("swap, reshuffle", problem.mutate, state, "invert"),
        ("start from a grid.* sa, swap-tabu", problem.improve, state, "exact"),
        ("0 or more", problem.charge, -1),
        ("box, row, column", sb.Problem, PUZZLE, 1, "band"),
        ("givens break", sb.Problem, "11" + "." * 14),
        ("another trial", problem.improve, sb.Problem(PUZZLE).random_state()),
    ]:
        with pytest.raises(ValueError, match=words):
            act(*arguments)
    with pytest.raises(ValueError, match="temperature must be a number"):
        problem.improve(state, "sa", temperature=-1)
    with pytest.raises(ValueError, match="another name"):
        problem.record(puzzle=1)
    assert problem.evaluations == 1


def test_operators_make_new_states_for_one_evaluation_each():
    problem = sb.Problem(PUZZLE)
    mother, father = problem.random_state(), problem.random_state()
    before = mother.cells
    child, mutant = problem.cross(mother, father, "cycle"), problem.mutate(mother, "swap")
    assert ((child.cells == before) | (child.cells == father.cells)).all()
    assert (mutant.cells != before).sum() == 2
    assert (problem.cross(mother, mother, "pmx").cells == before).all()
    assert [state.fitness for state in (child, mutant)] == [
        missing_digits(state.cells) for state in (child, mutant)
    ]
    assert problem.evaluations == 5


def test_improving_a_random_state_is_the_built_in_solver():
    def borrowed(trial):
        trial.improve(trial.random_state(), "sa", trial.remaining + 1, temperature=0.3)

    solvers = [{"name": "borrowed"}, {"name": "sa", "temperature": 0.3}]
    keys = experiment(solvers, trials=4, budget={"evaluations": 5000})
    traces = sb.run(keys, [borrowed], "out", threads=1, report=False).traces.groupby("solver")
    columns = ["replicate", "evaluations", "best_fitness"]
    assert np.array_equal(*(traces.get_group(name)[columns] for name in ("borrowed", "sa")))


def test_a_problem_goes_on_past_its_solution():
    problem = sb.Problem(PUZZLE)
    solved = problem.state_of([*map(int, SOLUTION)])
    assert (solved.fitness, problem.remaining, len(solved.conflicts)) == (0, None, 0)
    for _ in range(3):
        assert problem.improve(problem.mutate(solved), "swap-tabu", 10**6).fitness == 0
    assert problem.evaluations < 1000
    full = sb.Problem(SOLUTION)
    with pytest.raises(ValueError, match="no swap"):
        full.propose()
    assert full.random_state().fitness == 0


def test_each_restart_of_a_function_has_its_share_and_a_new_seed():
    runs = set()

    def sampling(trial):
        runs.add((trial.evaluations, trial.remaining, np.random.random()))  # noqa: NPY002
        while True:
            trial.random_state()

    keys = experiment({"name": "sampling", "restart_every": 80}, trials=1)
    rows = sb.run(keys, [sampling], "out", threads=1, report=False).trials
    assert (rows.stop[0], rows.evaluations[0]) == ("evaluations", 200)
    assert [run[:2] for run in sorted(runs)] == [(0, 80), (80, 80), (160, 40)]
    assert len({run[2] for run in runs}) == 3


def test_a_sweep_skips_and_lists_what_makes_no_sense():
    table = {"name": "ga", "representation": ["box", "vector"], "local_search": ["none", "sa"]}
    with pytest.warns(sb.BenchWarning, match=r"skipped ga\[representation=vector,local_search=sa"):
        rows = sb.run(experiment(table, trials=1), out="out", report=False).trials
    assert len(rows) == 3
