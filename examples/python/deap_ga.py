"""A genetic algorithm from DEAP (`pip install deap`), scored a generation at a time."""

import random

import numpy as np
from deap import algorithms, base, creator, tools

import sudoku_bench as sb

# An individual holds a list for each box: the digits of its free cells, in some order.
creator.create("Fitness", base.Fitness, weights=(-1.0,))
creator.create("Individual", list, fitness=creator.Fitness)
Boxes = list[list[int]]


def clone(individual: Boxes) -> Boxes:
    copy: Boxes = creator.Individual(box[:] for box in individual)
    return copy


def swap_in_a_box(individual: Boxes) -> tuple[Boxes]:
    box = random.choice(individual)
    if len(box) > 1:
        first, second = random.sample(range(len(box)), 2)
        box[first], box[second] = box[second], box[first]
    return (individual,)


toolbox = base.Toolbox()
toolbox.register("clone", clone)
toolbox.register("mate", tools.cxUniform, indpb=0.5)
toolbox.register("mutate", swap_in_a_box)
toolbox.register("select", tools.selTournament, tournsize=3)


@sb.solver
def deap_ga(
    trial: sb.Trial, population: int = 100, crossover_rate: float = 0.5, mutation_rate: float = 0.6
) -> None:
    """Tournament selection, uniform crossover of boxes, and a swap within a box."""
    # DEAP draws from the `random` module, which the bench has seeded with `trial.seed`.
    free = [cell for cells, _ in trial.groups for cell in cells]
    grids = np.tile(trial.givens, (population, 1))
    members = [
        creator.Individual(random.sample(digits, len(digits)) for _, digits in trial.groups)
        for _ in range(population)
    ]
    while True:
        grids[:, free] = [[digit for box in member for digit in box] for member in members]
        scores = trial.evaluate(grids)
        for member, score in zip(members, scores, strict=True):
            member.fitness.values = (score,)
        trial.observe(scores.mean())
        parents = toolbox.select(members, population)
        members = algorithms.varAnd(parents, toolbox, crossover_rate, mutation_rate)
        trial.next_iteration()


if __name__ == "__main__":
    experiment = {
        "trials": 3,
        "generate": {"givens": 50, "count": 2},
        "budget": {"evaluations": 10_000},
        "solver": [{"name": "deap_ga"}, {"name": "hgasa"}],
    }
    results = sb.run(experiment, solvers=[deap_ga], out="results/deap")
    print(results.trials.groupby("solver")[["solved", "evaluations"]].mean())
