"""The functions that an experiment file names, as `function = "mine.py:anneal"`."""

import functools
import importlib.util
import sys
from pathlib import Path
from types import ModuleType

from ._solver import Solver


def load(name: str, file: Path, function: str) -> Solver:
    """The function, as a solver called `name`."""
    if not file.is_file():
        raise ValueError(f"there is no file {file}")
    found = getattr(_module(file.resolve(), file.stat().st_mtime_ns), function, None)
    if not callable(found):
        raise ValueError(f"{file} has no function {function!r}")
    if not isinstance(found, Solver):
        return Solver(found, name)
    return Solver(found.function, name, found.revision, found.family, found.setup, found.form)


@functools.cache
def _module(file: Path, _version: int) -> ModuleType:
    """Runs a file as a module that can import those beside it."""
    if str(file.parent) not in sys.path:
        sys.path.insert(0, str(file.parent))
    module = ModuleType(file.stem)
    module.__file__ = str(file)
    holder = sys.modules.get(file.stem)
    if holder is None or getattr(holder, "__file__", None) == str(file):
        sys.modules[file.stem] = module
    # Cached bytecode would hide an edit that is made within a second.
    exec(compile(importlib.util.decode_source(file.read_bytes()), file, "exec"), vars(module))
    return module
