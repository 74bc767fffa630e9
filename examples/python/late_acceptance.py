"""`examples/late_acceptance.rs` in Python. Both give the same rows for every seed."""

import sudoku_bench as sb


@sb.solver
def late(trial: sb.Trial, history: int = 100) -> None:
    """Takes a swap that is no worse than now, or than some steps ago."""
    while True:
        state = trial.random_state()
        past = [state.fitness] * history
        # By then the history has levelled out, so it starts afresh.
        for step in range(500 * history):
            trial.observe(state.fitness)
            swap = trial.propose()
            change = trial.evaluate_swap(state, swap)
            if change <= 0 or state.fitness + change <= past[step % history]:
                state.apply(swap)
            past[step % history] = state.fitness
            trial.next_iteration()
        trial.next_restart()


if __name__ == "__main__":
    experiment = {
        "trials": 5,
        "generate": {"givens": 40, "count": 2},
        "budget": {"evaluations": 200_000},
        "solver": {"name": "late", "history": [30, 100]},
    }
    results = sb.run(experiment, solvers=[late], out="results/late")
    print(results.trials.groupby("solver")[["solved", "evaluations"]].mean())
