"""The functions that an experiment file names, as `function = "mine.py:anneal"`."""

import importlib.util
import sys
from pathlib import Path
from types import ModuleType

from ._reach import is_installed
from ._solver import Solver

# The folder of the file that was loaded last, and the modules that it brought in.
_folders: list[str] = []
_modules: set[str] = set()


def load(name: str, file: Path, function: str) -> Solver:
    """The function, as a solver called `name`."""
    if not file.is_file():
        raise ValueError(f"there is no file {file}")
    found = getattr(_module(file.resolve()), function, None)
    if not callable(found):
        raise ValueError(f"{file} has no function {function!r}")
    if not isinstance(found, Solver):
        return Solver(found, name)
    return Solver(found.function, name, found.revision, found.family, found.setup, found.form)


def _module(file: Path) -> ModuleType:
    """Runs a file as a module that imports those beside it, and not another file's namesakes."""
    while _modules:
        sys.modules.pop(_modules.pop(), None)
    sys.path[:] = [str(file.parent), *(entry for entry in sys.path if entry not in _folders)]
    _folders[:] = [] if sys.path.count(str(file.parent)) > 1 else [str(file.parent)]
    importlib.invalidate_caches()
    module, before = ModuleType(file.stem), set(sys.modules)
    module.__file__ = str(file)
    sys.modules.setdefault(file.stem, module)
    try:
        # Cached bytecode would hide an edit that is made within a second.
        exec(compile(importlib.util.decode_source(file.read_bytes()), file, "exec"), vars(module))
    finally:
        added = [name for name in sys.modules.keys() - before if not is_installed(name)]
        _modules.update(name for name in added if hasattr(sys.modules[name], "__file__"))
    return module
