"""Parallel tempering: annealers at fixed temperatures that now and then trade their grids."""

import math

import sudoku_bench as sb


@sb.solver
def tempering(
    trial: sb.Trial, replicas: int = 4, coldest: float = 0.25, ratio: float = 1.25, sweep: int = 100
) -> None:
    """Walks each replica for a sweep, and then offers each pair of neighbours an exchange."""
    temperatures = [coldest * ratio**rung for rung in range(replicas)]
    states = [trial.random_state() for _ in temperatures]
    offers = exchanges = 0
    while True:
        for state, temperature in zip(states, temperatures, strict=True):
            for _ in range(sweep):
                swap = trial.propose()
                change = trial.evaluate_swap(state, swap)
                if change <= 0 or trial.random() < math.exp(-change / temperature):
                    state.apply(swap)
        for rung in range(replicas - 1):
            colder, hotter = states[rung : rung + 2]
            gap = 1 / temperatures[rung] - 1 / temperatures[rung + 1]
            if trial.random() < math.exp(min(0, gap * (colder.fitness - hotter.fitness))):
                states[rung : rung + 2] = hotter, colder
                exchanges += 1
            offers += 1
            trial.record(exchange_rate=exchanges / offers)
        trial.observe(states[0].fitness)
        trial.next_iteration()


if __name__ == "__main__":
    experiment = {
        "trials": 5,
        "generate": {"givens": 40, "count": 2},
        "budget": {"evaluations": 200_000},
        "solver": [{"name": "tempering"}, {"name": "sa"}],
    }
    results = sb.run(experiment, solvers=[tempering], out="results/tempering")
    print(results.trials.groupby("solver")[["solved", "evaluations"]].mean())
