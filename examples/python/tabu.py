"""Tabu search with weights on the rules. `examples/tabu.rs` gives the same rows for every seed."""

from collections import deque

import numpy as np

import sudoku_bench as sb


@sb.solver
def weighted(trial: sb.Trial, tenure: int = 5) -> None:
    """Takes the best swap of a clashing cell, and makes the rules that stay broken count more."""
    state = trial.random_state()
    weights = np.ones_like(state.faults)
    recent: deque[sb.Swap] = deque(maxlen=tenure)

    def cost(swap: sb.Swap) -> float:
        after = state.copy()
        after.apply(swap)  # It has been scored, so this is no further evaluation.
        return int(weights @ after.faults) + trial.random()

    while True:
        swaps = [sb.Swap(*pair) for pair in trial.swaps(state.conflicts)]
        swaps = [swap for swap in swaps if swap not in recent] or [trial.propose()]
        changes = trial.evaluate_swaps(state, swaps)
        # The weights choose among the swaps that are the best or nearly so.
        good = np.flatnonzero(changes <= changes.min() + 1)
        best = min((swaps[index] for index in good), key=cost)
        state.apply(best)
        recent.append(best)
        if changes.min() >= 0:
            weights += state.faults > 0
        trial.record(heaviest=int(weights.max()))
        trial.next_iteration()


if __name__ == "__main__":
    experiment = {
        "trials": 5,
        "generate": {"givens": 36, "count": 2},
        "budget": {"evaluations": 100_000},
        "solver": [{"name": "weighted"}, {"name": "sa"}],
    }
    results = sb.run(experiment, solvers=[weighted], out="results/weighted")
    print(results.trials.groupby("solver")[["solved", "evaluations"]].mean())
