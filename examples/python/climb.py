"""Hill climbing with restarts: the solver of the guide."""

import sudoku_bench as sb


@sb.solver
def climb(trial: sb.Trial, steps: int = 1000) -> None:
    while True:  # The trial ends this loop when the puzzle is solved or the budget is spent.
        state = trial.random_state()
        for _ in range(steps):
            swap = trial.propose()
            if trial.evaluate_swap(state, swap) <= 0:
                state.apply(swap)


if __name__ == "__main__":
    experiment = {
        "trials": 5,
        "generate": {"givens": 40, "count": 2},
        "budget": {"evaluations": 100_000},
        "solver": [{"name": "climb", "steps": [1000, 3000]}, {"name": "sa"}],
    }
    results = sb.run(experiment, solvers=[climb], out="results/climb")
    print(results.trials.groupby("solver")[["solved", "evaluations"]].mean())
