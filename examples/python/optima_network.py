"""A local optima network, sampled by iterated local search, for `lonkit.LON.from_trace_data`."""

from collections.abc import Iterator

import pandas as pd

import sudoku_bench as sb


def descend(problem: sb.Problem, state: sb.State) -> sb.State:
    """Makes the best swap until none lowers the fitness."""
    swaps = problem.swaps()
    while (changes := problem.evaluate_swaps(state, swaps)).min() < 0:
        state.apply(sb.Swap(*swaps[changes.argmin()]))
    return state


def edges(problem: sb.Problem, kicks: int) -> Iterator[tuple[int, str, int, str]]:
    """The moves of one run from an optimum to another that is no worse."""

    def node(state: sb.State) -> tuple[int, str]:
        return state.fitness, "-".join(map(str, state.cells))

    optimum = descend(problem, problem.random_state())
    for _ in range(kicks):
        other = descend(problem, problem.mutate(optimum, "swap", times=3))
        if other.fitness <= optimum.fitness:
            yield *node(optimum), *node(other)
            optimum = other


if __name__ == "__main__":
    puzzle = sb.generate(givens=40, unique=True)
    rows = [(run, *edge) for run in range(20) for edge in edges(sb.Problem(puzzle, run), 200)]
    trace = pd.DataFrame(rows, columns=["run", "fit1", "node1", "fit2", "node2"])
    trace.to_csv("optima.csv", index=False)
    solved = trace[trace.fit2 == 0].run.nunique()
    print(f"optima.csv: {trace.node2.nunique()} optima; {solved} of 20 runs reached the solution")
