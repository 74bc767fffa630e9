"""A sampler from dimod (`pip install dimod`) as a solver, on the puzzle's QUBO."""

import json

import dimod

import sudoku_bench as sb


@sb.solver
def qubo(trial: sb.Trial, sweeps: int = 100) -> None:
    """Anneals the QUBO again and again, and hands in the grid of each sample."""
    model = dimod.BinaryQuadraticModel.from_serializable(json.loads(sb.model(trial.puzzle, "bqm")))
    # This sampler keeps sets of variables, and a set of numbers has the same order in every run.
    model, labels = model.relabel_variables_as_integers()
    # Any dimod sampler fits here. This one draws from `random`, which the bench has seeded.
    sampler = dimod.SimulatedAnnealingSampler()
    width = trial.puzzle.givens.width
    while True:
        trial.charge(sweeps * model.num_variables)  # A sweep tries to flip each variable.
        samples = sampler.sample(model, beta_range=(1, 5), num_reads=1, num_sweeps=sweeps)
        grid = trial.givens
        for variable, is_set in samples.first.sample.items():
            row, column, digit = map(int, labels[variable].split("_")[1:])
            cell = (row - 1) * width + column - 1
            if is_set and not grid[cell]:
                # A grid holds a Takuzu's 0 and 1 as 1 and 2.
                grid[cell] = digit + (trial.puzzle.kind == "takuzu")
        trial.evaluate(grid)
        trial.record(energy=samples.first.energy)
        trial.next_iteration()


if __name__ == "__main__":
    experiment = {
        "trials": 2,
        "generate": {"givens": 45, "count": 2},
        "budget": {"evaluations": 200_000},
        "solver": [{"name": "qubo"}, {"name": "sa"}],
    }
    results = sb.run(experiment, solvers=[qubo], out="results/qubo")
    print(results.trials.groupby("solver")[["solved", "evaluations"]].mean())
