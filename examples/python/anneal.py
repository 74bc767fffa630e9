"""Simulated annealing at one temperature, ranked beside the built-in `sa`."""

import math

import sudoku_bench as sb


@sb.solver
def anneal(trial: sb.Trial, temperature: float = 0.4) -> None:
    """Takes a worse swap with a chance that falls as it gets worse."""
    state = trial.random_state()
    while True:  # Scoring raises when the puzzle is solved or the budget is spent.
        swap = trial.propose()
        change = trial.evaluate_swap(state, swap)
        if change <= 0 or trial.random() < math.exp(-change / temperature):
            state.apply(swap)
        trial.next_iteration()


if __name__ == "__main__":
    experiment = {
        "trials": 5,
        "generate": {"givens": 40, "count": 2},
        "budget": {"evaluations": 200_000},
        "solver": [{"name": "anneal", "temperature": [0.3, 0.4]}, {"name": "sa"}],
    }
    results = sb.run(experiment, solvers=[anneal], out="results/anneal")
    print(results.trials.groupby("solver")[["solved", "evaluations"]].mean())
