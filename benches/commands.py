"""Times every command and its Python twin, on small and large inputs, beside a floor.

Usage: python benches/commands.py PATH/TO/sudoku-bench [SCALE]..., with the package installed.

Scale 1 is 20,000 puzzles and 15,000 trials. The default scales are 0.01, 1 and 10. Times are CPU
seconds on one thread, and a twin's leave out importing the package.
"""

import csv
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

EXPERIMENT = """seed = 41
trials = {trials}
generate = {{ givens = 45, count = {count} }}
budget.evaluations = 600
solver = [{{ name = "sa", temperature = [0.3, 0.5] }}, {{ name = "hgasa" }}]
"""
PLAN = 'puzzles = "p.txt"\ntrials = 1\nbudget.evaluations = 9\nsolver.name = "sa"\n'
TUNING = 'generate.givens = 40\nbudget.evaluations = 5000\nsolver.name = "sa"\n'
REPLAY = "hgasa", "side9-givens45-seed41-1"


@dataclass
class Job:
    """A command, the Python that does the same, and what neither can go below."""

    command: str
    twin: str | None
    floor: str
    needs: str | None = None


def jobs(puzzles: int) -> list[Job]:
    read = "sb.read('p.txt')"
    load = "sb.load('out')"
    run = "sb.run('e.toml', out='out', threads=1, report=False"
    return [
        Job("solvers", "sb.studies()", "starting"),
        Job("completions bash", None, "starting"),
        Job("queens", None, "starting"),
        Job(
            f"generate --givens 33 --unique --seed 43 --count {puzzles} --threads 1 >p.txt",
            f"sb.generate(givens=33, unique=True, seed=43, count={puzzles})",
            "starting",
        ),
        Job("count p.txt --threads 1", f"[sb.count(p) for p in {read}]", "reading the puzzles"),
        Job("solve p.txt --threads 1", f"[sb.solve(p) for p in {read}]", "counting"),
        Job(
            "solve p.txt --threads 1 --solver auto --quiet",
            f"[sb.trial(p, 'auto', seconds=60) for p in {read}]",
            "counting",
        ),
        Job("model one.txt --format dimacs", None, "starting", "generate --givens 30 >one.txt"),
        Job("irace 1 1 1 one.txt --max-evaluations 1000", None, "starting"),
        Job("run plan.toml --dry-run --threads 1", None, "counting"),
        Job(
            "run e.toml --out out --threads 1 --no-report --fresh",
            f"{run}, fresh=True)",
            "the trials",
        ),
        Job("run e.toml --out out --threads 1 --no-report", f"{run})", "reading the folder"),
        Job("verify out --all --threads 1", "sb.verify('out', all=True, threads=1)", "the trials"),
        Job("report out", f"{load}.report()", "reading the folder"),
        Job(
            "plot out convergence --out f.svg",
            f"{load}.plot('convergence', 'f.svg')",
            "reading the folder",
        ),
        Job("plot out ert --out f.svg", f"{load}.plot('ert', 'f.svg')", "reading the folder"),
        Job(
            "table out ranking --out t.tex",
            f"{load}.table('ranking', 't.tex')",
            "reading the folder",
        ),
        Job(
            "replay out --solver {} --puzzle {} --out r.html".format(*REPLAY),
            f"{load}.replay(*{REPLAY}, out='r.html')",
            "reading the folder",
        ),
        Job("compare out out", None, "reading the folder"),
        Job("export out --format ioh --out ioh", None, "reading the folder"),
        Job("merge out --out both --fresh --no-report", None, "reading the folder"),
        Job(
            "tune t.toml --train train.txt --trials 1000 --threads 1 --out tuned.toml",
            "sb.tune('t.toml', train='train.txt', trials=1000, threads=1, out='twin.toml')",
            "starting",
            "generate --givens 40 --count 20 --seed 44 >train.txt",
        ),
        Job(
            "reproduce --trials 1 --threads 1 --fresh --no-report --out paper",
            "sb.reproduce(trials=1, threads=1, fresh=True, report=False, out='paper')",
            "the paper's trials",
        ),
        Job("claims paper", None, "starting"),
    ]


def cost(words: list[str], output: str = os.devnull) -> tuple[float, float]:
    """The CPU seconds and the peak megabytes of a process."""
    # GNU time starts it afresh. A child of this process would begin with all of its memory.
    timed = ["time", "--format", "%M", "--output", "peak", *words]
    with open(output, "w") as printed, open("errors", "w") as errors:
        _, status, used = os.wait4(subprocess.Popen(timed, stdout=printed, stderr=errors).pid, 0)
    assert status == 0, Path("errors").read_text()
    return used.ru_utime + used.ru_stime, int(Path("peak").read_text()) / 1024


def seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def in_trials(folder: str) -> float:
    with open(Path(folder, "trials.csv")) as file:
        return sum(float(row["cpu_seconds"]) for row in csv.DictReader(file))


def measure(bench: str, scale: float) -> None:
    def command(line: str) -> tuple[float, float]:
        line, _, output = line.partition(" >")
        return cost([bench, *line.split()], output or os.devnull)

    def twin(code: str) -> tuple[float, float]:
        timed = f"t = time.process_time(); {code}; print(time.process_time() - t)"
        _, megabytes = cost(
            [sys.executable, "-c", f"import time, sudoku_bench as sb; {timed}"], "took"
        )
        return float(Path("took").read_text()), megabytes

    floors: dict[str, Callable[[], float]] = {
        "starting": lambda: 0.0,
        "reading the puzzles": lambda: seconds(lambda: Path("p.txt").read_text().splitlines()),
        "counting": lambda: command("count p.txt --threads 1")[0],
        "the trials": lambda: in_trials("out"),
        "the paper's trials": lambda: in_trials("paper"),
        "reading the folder": lambda: seconds(
            lambda: [*map(pd.read_csv, Path("out").glob("*.csv"))]
        ),
    }
    puzzles, count = max(int(20_000 * scale), 1), max(int(500 * scale), 1)
    Path("e.toml").write_text(EXPERIMENT.format(trials=10, count=count))
    Path("plan.toml").write_text(PLAN)
    Path("t.toml").write_text(TUNING)
    print(f"\n{puzzles:,} puzzles and {30 * count:,} trials")
    print(f"{'':34}{'seconds':>9}{'MB':>6}{'twin':>9}{'MB':>6}{'floor':>9}")
    for job in jobs(puzzles):
        if job.needs:
            command(job.needs)
        line = "{:9.3f}{:6.0f}".format(*command(job.command))
        line += "{:9.3f}{:6.0f}".format(*twin(job.twin)) if job.twin else " " * 15
        floor = floors[job.floor]() + command("--version")[0]
        name = job.command.replace(" --threads 1", "").replace(" --out out", "")
        print(f"{name:34.33}{line}{floor:9.3f}  {job.floor}", flush=True)


if __name__ == "__main__":
    program = str(Path(sys.argv[1]).resolve())
    os.environ["RAYON_NUM_THREADS"] = "1"
    for size in [*map(float, sys.argv[2:])] or [0.01, 1, 10]:
        with tempfile.TemporaryDirectory() as scratch:
            os.chdir(scratch)
            measure(program, size)
