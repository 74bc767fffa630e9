"""Running and tuning experiments."""

import os
from collections.abc import Iterable, Mapping
from contextlib import closing
from pathlib import Path

from . import _native, _toml
from ._native import Puzzle, Specification
from ._places import Solvers, registering, thread_count
from ._puzzles import PathLike, read, whole
from ._results import Results
from ._watching import Progress, Watcher, warn

Experiment = PathLike | Mapping[str, object]
Puzzles = PathLike | Puzzle | Iterable[PathLike | Puzzle]


def run(
    experiment: Experiment,
    solvers: Solvers = (),
    out: PathLike | None = None,
    *,
    threads: int | None = None,
    shard: str | None = None,
    fresh: bool = False,
    retry_errors: bool = False,
    report: bool = True,
    progress: Progress = None,
) -> Results:
    """Runs or resumes an experiment, and writes its report.

    Each trial is stored as it ends, so after Ctrl-C or a crash the same call goes on from there.

    Args:
        experiment: The path of an experiment file, or a dict with the same keys. In a dict,
            `puzzles` may hold `Puzzle` objects as well as paths.
        solvers: The Python functions that the experiment names.
        out: The results folder. The default is `results/NAME`.
        threads: How many trials run at once. The default is one for each core. With 1, Python
            solvers run in this process, where a debugger can reach them.
        shard: The share of the trials to run, such as "2/8". `merge` joins the shares.
        fresh: Whether to discard the trials that the folder holds.
        retry_errors: Whether to run again the stored trials that ended in an error.
        report: Whether to write the report.
        progress: Whether to show a bar, or a function that takes the trials done and planned.
            The default is a bar in a terminal or a notebook.
    """
    kept = {"fresh": fresh, "retry_errors": retry_errors}
    return _run(_specification(experiment), solvers, out, threads, shard, kept, report, progress)


def reproduce(
    study: str | None = None,
    out: PathLike | None = None,
    *,
    puzzles: Puzzles | None = None,
    trials: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    fresh: bool = False,
    report: bool = True,
    progress: Progress = None,
) -> Results:
    """Repeats one of the published `studies`. The default is Perez and Marwala's.

    `puzzles`, `trials` and `seed` take the place of the study's own. The rest is as in `run`.
    """
    chosen = None
    if puzzles is not None:
        sources, held = _split(puzzles)
        chosen = [*(read(*sources) if sources else ()), *held]
    specification = Specification.of_study(
        study,
        None if seed is None else whole("seed", seed),
        None if trials is None else whole("trials", trials, least=1, most=2**32 - 1),
        chosen,
    )
    kept = {"fresh": fresh, "retry_errors": False}
    return _run(specification, (), out, threads, None, kept, report, progress)


def studies() -> dict[str, str]:
    """The name and title of each study that `reproduce` can run."""
    return dict(_native.studies())


def tune(
    experiment: Experiment,
    solvers: Solvers = (),
    *,
    train: Puzzles,
    out: PathLike,
    trials: int = 2000,
    seed: int = 1,
    threads: int | None = None,
    progress: Progress = None,
) -> list[str]:
    """Tunes each solver on the training puzzles, and writes the experiment with the best settings.

    Each solver gets `trials` trials. A function's keyword is tuned over the range that its table
    gives, as in `"tune": {"temperature": [0.1, 1.0]}`. It returns what was chosen for each solver.
    """
    sources, held = _split(train)
    options = {
        "train": [*sources, *map(str, held)],
        "trials": whole("trials", trials, least=1, most=100_000_000),
        "seed": whole("seed", seed),
        "out": Path(out).absolute(),
        "threads": thread_count(threads),
    }
    specification = _specification(experiment)
    with registering(solvers, threads) as registered, closing(Watcher(progress)) as watcher:
        summary, warnings = _native.tune(specification, registered, options, watcher)
    warn(warnings)
    return summary


def _run(
    specification: Specification,
    solvers: Solvers,
    out: PathLike | None,
    threads: int | None,
    shard: str | None,
    kept: Mapping[str, bool],
    report: bool,
    progress: Progress,
) -> Results:
    options = {"out": out, "threads": thread_count(threads), "shard": shard, **kept}
    with registering(solvers, threads) as registered, closing(Watcher(progress)) as watcher:
        folder, warnings = _native.run(specification, registered, options, watcher)
    if report and shard is None:
        warnings += _native.write_report(folder, None, threads)[2]
    warn(warnings)
    return Results(folder)


def _specification(experiment: Experiment) -> Specification:
    if isinstance(experiment, str | os.PathLike):
        return Specification.read(experiment)
    if not isinstance(experiment, Mapping):
        raise TypeError(f"an experiment is a path or a dict, not {experiment!r}")
    files, held = _split(experiment.get("puzzles"))
    return Specification.from_keys(_toml.document({**experiment, "puzzles": files or None}), held)


def _split(puzzles: object) -> tuple[list[PathLike], list[Puzzle]]:
    """The paths and the puzzles among one or several of either."""
    paths: list[PathLike] = []
    held = []
    if isinstance(puzzles, str) or not isinstance(puzzles, Iterable):
        puzzles = [] if puzzles is None else [puzzles]
    for item in puzzles:
        if isinstance(item, Puzzle):
            held.append(item)
        elif isinstance(item, str | os.PathLike):
            paths.append(item)
        else:
            raise TypeError(f"puzzles are given as paths or as Puzzle objects, not as {item!r}")
    return paths, held
