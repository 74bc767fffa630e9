"""A results folder as pandas DataFrames."""

import html
import io
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from . import _native
from ._places import Solvers, registering
from ._puzzles import PathLike, whole
from ._watching import warn

# pandas takes half a second to import, which workers and the command line should not pay.
if TYPE_CHECKING:
    import pandas as pd

Cost = Literal["evaluations", "seconds"]

_KEY = ["solver", "puzzle", "replicate"]
# pandas would read a name such as 007, or a grid, as a number.
_TEXT = ["solver", "puzzle", "stop", "machine", "grid", "message", "name", "parameter", "value"]
_TEXT += ["counted", "metric", "kind", "box", "solutions", "rules", "smallest"]


class Results:
    """The trials that a folder held when it was opened. In Jupyter it shows its report."""

    def __init__(self, folder: PathLike) -> None:
        self.folder = Path(folder).absolute()
        self._stored = _native.Results(self.folder)

    @cached_property
    def trials(self) -> "pd.DataFrame":
        """A row for each trial: the columns of `trials.csv`, and any traceback under `error`."""
        lines = self._log("trial-errors.csv").fillna({"message": ""})
        errors = lines.groupby(_KEY)["message"].agg("\n".join).rename("error").astype("str")
        return self._log("trials.csv").join(errors, on=_KEY)

    @cached_property
    def traces(self) -> "pd.DataFrame":
        """A row for each improvement of each trial's best fitness."""
        return self._log("traces.csv")

    @cached_property
    def samples(self) -> "pd.DataFrame":
        """What the solvers reported of themselves, if the experiment sets `sample_every`."""
        return self._log("samples.csv")

    @cached_property
    def metrics(self) -> "pd.DataFrame":
        """A row for each trial that recorded anything, with a column for each of its measures."""
        rows = self._log("trial-metrics.csv").astype({"value": float})
        order = rows[_KEY].drop_duplicates(ignore_index=True)
        return order.join(rows.pivot(index=_KEY, columns="metric", values="value"), on=_KEY)

    @cached_property
    def summary(self) -> "pd.DataFrame":
        """The report's `summary.csv`: each setting on each puzzle, and on all of them."""
        return _frame(_native.summary(self.folder))

    @cached_property
    def puzzles(self) -> "pd.DataFrame":
        """A row for each puzzle, with its ground truth."""
        return _frame(self._stored.table("puzzles.csv"))

    @cached_property
    def settings(self) -> "pd.DataFrame":
        """A row for each parameter of each setting."""
        return _frame(self._stored.table("solvers.csv"))

    def report(self, *, rank_by: Cost | None = None) -> Path:
        """Writes the folder's report again, and returns the path of its page."""
        page, _, warnings = _native.write_report(self.folder, rank_by, None)
        warn(warnings)
        return page

    def plot(
        self,
        figure: str,
        out: PathLike,
        *,
        solvers: Iterable[str] = (),
        puzzles: Iterable[str] = (),
        group: str | None = None,
        rename: Mapping[str, str] | None = None,
        rank_by: Cost | None = None,
        width: str = "85mm",
        title: bool = True,
    ) -> str:
        """Writes one figure of the report as PDF, SVG or PNG, and returns its caption.

        `solvers`, `puzzles` and `group` choose what it shows, and `rename` gives other names.
        """
        request = {
            "figure": figure,
            "solvers": _names(solvers),
            "puzzles": _names(puzzles),
            "group": group,
            "rename": dict(rename or {}),
            "rank_by": rank_by,
            "width": width,
            "title": title,
        }
        caption, warnings = _native.plot(self.folder, request, out)
        warn(warnings)
        return caption

    def table(
        self,
        name: str,
        out: PathLike,
        *,
        columns: Iterable[str] = (),
        solvers: Iterable[str] = (),
        group: str | None = None,
        rank_by: Cost | None = None,
    ) -> None:
        """Writes one table of the report as LaTeX, Markdown or CSV.

        `columns` are named as in its CSV file, and `solvers` and `group` choose its rows.
        """
        request = {
            "name": name,
            "columns": _names(columns),
            "solvers": _names(solvers),
            "group": group,
            "rank_by": rank_by,
        }
        warn(_native.table(self.folder, request, out))

    def replay(
        self, solver: str, puzzle: str, replicate: int = 1, *, out: PathLike, solvers: Solvers = ()
    ) -> None:
        """Runs a stored trial again, checks it against its row, and writes a page that plays it.

        For a trial of a Python function, pass that function in `solvers`.
        """
        trial = solver, puzzle, whole("replicate", replicate, least=1, most=2**32 - 1)
        with registering(solvers, threads=1, stores=False) as registered:
            _native.replay(_native.Results(self.folder), registered, trial, out)

    def _log(self, name: str) -> "pd.DataFrame":
        """A file with rows for each trial, in the experiment's order and not in that of the run."""
        places = {
            "solver": {label: place for place, label in enumerate(self._stored.labels)},
            "puzzle": {name: place for place, name in enumerate(self._stored.puzzle_names)},
        }
        return _frame(self._stored.table(name)).sort_values(
            _KEY,
            key=lambda column: column.map(places[column.name]) if column.name in places else column,
            kind="stable",
            ignore_index=True,
        )

    def __repr__(self) -> str:
        return f"<Results in {self.folder}: {self._stored.stored} of {self._stored.planned} trials>"

    def _repr_html_(self) -> str:
        """The report, in a frame that keeps its style from the notebook's."""
        page = self.folder / "report" / "index.html"
        if not page.exists() or page.stat().st_mtime < (self.folder / "trials.csv").stat().st_mtime:
            try:
                self.report()
            except (OSError, ValueError) as error:
                return f"<pre>{html.escape(f'{self!r} has no report: {error}')}</pre>"
        source = html.escape(page.read_text(encoding="utf-8"))
        style = "width: 100%; height: 45em; border: 0; background: white"
        return f'<iframe title="Report" style="{style}" srcdoc="{source}"></iframe>'


def _names(names: Iterable[str]) -> list[str]:
    """One name alone is not a list of its letters."""
    return [names] if isinstance(names, str) else list(names)


def _frame(csv: bytes) -> "pd.DataFrame":
    import pandas as pd

    return pd.read_csv(
        io.BytesIO(csv),
        dtype=dict.fromkeys(_TEXT, "str"),
        # Only an empty field is missing: a solver may be called NA.
        keep_default_na=False,
        na_values=[""],
        low_memory=False,
    )


def load(folder: PathLike) -> Results:
    """Opens a results folder, finished or not. This writes nothing and starts no solver."""
    return Results(folder)


def merge(shards: Iterable[PathLike], out: PathLike, *, fresh: bool = False) -> Results:
    """Joins an experiment's shards, or runs of different settings, and writes the report."""
    _native.merge(list(shards), out, fresh)
    results = Results(out)
    results.report()
    return results
