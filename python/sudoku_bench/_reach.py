"""The modules and packages that a function uses, and a hash of its own source."""

import ast
import dis
import functools
import hashlib
import inspect
import platform
import site
import sys
import sysconfig
import textwrap
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from types import CellType, CodeType, FunctionType, MethodType, ModuleType


def is_installed(module: str | None) -> bool:
    """Whether a module belongs to Python or to an installed package, and not to the user."""
    name = (module or "").partition(".")[0]
    if name in sys.builtin_module_names or name == "sudoku_bench":
        return True
    file = getattr(sys.modules.get(module or ""), "__file__", None)
    return name != "__main__" and file is not None and _is_library_file(file)


@functools.cache
def _is_library_file(file: str) -> bool:
    roots = [sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages()]
    return any(Path(file).resolve().is_relative_to(Path(root).resolve()) for root in roots)


class Reach:
    """The modules that some functions name or import, by way of the user's own code."""

    def __init__(self, *functions: object) -> None:
        self.modules: set[str] = set()
        self._names: set[str] = set()
        self._homes = {getattr(function, "__module__", None) for function in functions}
        # Each object is kept, so that no other can take its id.
        seen: dict[int, object] = {}
        stack = list(functions)
        while stack:
            if id(thing := stack.pop()) not in seen:
                seen[id(thing)] = thing
                stack.extend(self._inside(thing))

    @property
    def classes(self) -> list[type]:
        """The classes that the code names as attributes of a module."""
        scopes = (vars(sys.modules[name]) for name in self.modules & sys.modules.keys())
        named = (scope[name] for scope in scopes for name in self._names & scope.keys())
        return [kind for kind in named if isinstance(kind, type)]

    @property
    def packages(self) -> dict[str, str]:
        """The version of Python, and of each package."""
        names = {name.partition(".")[0] for name in self.modules} - sys.stdlib_module_names
        names = {name for name in names if name not in sys.modules or is_installed(name)}
        versions = {name: version for name in names | {"numpy"} if (version := _version(name))}
        return {"python": platform.python_version(), **versions}

    def _inside(self, thing: object) -> list[object]:
        match thing:
            case ModuleType():
                self.modules.add(thing.__name__)
                return [] if is_installed(thing.__name__) else list(vars(thing).values())
            case functools.partial():
                return [thing.func, *thing.args, *thing.keywords.values()]
            case MethodType():
                return [thing.__func__, thing.__self__]
            case FunctionType() | type():
                module = sys.modules.get(thing.__module__)
                found: list[object] = [] if thing.__module__ in self._homes else [module]
                if is_installed(thing.__module__):
                    return [module]
                if isinstance(thing, type):
                    return [*found, *thing.__bases__, *vars(thing).values()]
                return [*found, *self._named_by(thing)]
            case dict():
                return [item for item in thing.values() if callable(item)]
        return [type(thing), inspect.getattr_static(thing, "__wrapped__", None)]

    def _named_by(self, function: FunctionType) -> Iterator[object]:
        for code in _with_inner(function.__code__):
            self._names.update(code.co_names)
            yield from (function.__globals__.get(name) for name in code.co_names)
            for step in dis.get_instructions(code):
                if step.opname == "IMPORT_NAME":
                    self.modules.add(step.argval)
                    yield sys.modules.get(step.argval)
        yield from (cell.cell_contents for cell in function.__closure__ or () if cell != _EMPTY)


_EMPTY = CellType()


def _with_inner(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_inner(constant)


@functools.cache
def _version(package: str) -> str | None:
    try:
        return metadata.version(package)
    except (metadata.PackageNotFoundError, ValueError):  # Its distribution has another name.
        version = getattr(sys.modules.get(package), "__version__", None)
        return version and str(version)


def source_hash(function: object) -> str | None:
    """A hash of a function's own source without comments and docstrings, if it has a source."""
    function = getattr(function, "func", function)
    try:
        source = inspect.getsource(function if inspect.isroutine(function) else type(function))
        tree = ast.parse(textwrap.dedent(source))
    except (OSError, TypeError, SyntaxError):
        return None
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node):
            del node.body[0]
    return hashlib.sha256(ast.unparse(tree).encode()).hexdigest()[:32]
