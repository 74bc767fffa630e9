"""A memetic algorithm from the operators of `ga` and the built-in annealer."""

import sudoku_bench as sb


@sb.solver
def memetic(
    trial: sb.Trial, population: int = 5, crossover: str = "pmx", steps: int = 2000
) -> None:
    """Anneals each child briefly, and lets it replace the worst member if it is no worse."""
    members = [trial.improve(trial.random_state(), "sa", steps) for _ in range(population)]
    while True:
        mother, father = (members[trial.below(population)] for _ in range(2))
        child = trial.mutate(trial.cross(mother, father, crossover), "swap", times=3)
        child = trial.improve(child, "sa", evaluations=steps, temperature=0.4)
        # The sort is stable, so the younger wins a tie.
        members = sorted([child, *members], key=lambda member: member.fitness)[:population]
        trial.observe(sum(member.fitness for member in members) / population)
        trial.next_iteration()


if __name__ == "__main__":
    experiment = {
        "trials": 5,
        "generate": {"givens": 36, "count": 2},
        "budget": {"evaluations": 200_000},
        "solver": [{"name": "memetic", "crossover": ["uniform", "pmx"]}, {"name": "hgasa"}],
    }
    results = sb.run(experiment, solvers=[memetic], out="results/memetic")
    print(results.trials.groupby("solver")[["solved", "evaluations"]].mean())
