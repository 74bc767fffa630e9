"""A hash of what a function does, so that resuming notices an edit.

It covers the function's instructions, and the values and helpers that they name, as far as those
are the user's own. Comments, docstrings and line numbers do not count, nor do installed packages.
"""

import dis
import functools
import hashlib
import inspect
import site
import sys
import sysconfig
import types
from collections import deque
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePath

import numpy as np

_PLAIN = (types.NoneType, bool, int, float, complex, str, bytes, range, PurePath, np.generic)
# What Python keeps in a class for its own use.
_BOOKKEEPING = {"__doc__", "__module__", "__firstlineno__", "__slotnames__", "_abc_impl"}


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


class Fingerprint:
    """The hash of a function, and the classes that it reaches through modules."""

    def __init__(self, function: object) -> None:
        self.classes: list[type] = []
        self._home = getattr(function, "__module__", None)
        # Each object is kept, so that no other can take its id.
        self._seen: dict[int, tuple[int, object]] = {}
        digest = hashlib.sha256()
        # A stack in place of recursion: a solver may name a long chain of objects.
        stack = [function]
        while stack:
            label, parts = self._open(stack.pop())
            digest.update(f"{label!a} {len(parts)}\n".encode())
            stack.extend(reversed(parts))
        self.hash = digest.hexdigest()[:32]

    def _is_own(self, thing: object) -> bool:
        module = getattr(thing, "__module__", None)
        return module == self._home or not is_installed(module)

    def _open(self, thing: object) -> tuple[str, list[object]]:
        """What a thing is, and the things inside it."""
        if isinstance(thing, _PLAIN):
            return repr(thing), []
        if isinstance(thing, tuple):
            return "tuple", list(thing)
        if isinstance(thing, set | frozenset):
            # Their order differs from one process to the next.
            plain = (item for item in thing if isinstance(item, (*_PLAIN, tuple, frozenset)))
            return f"set {len(thing)}", [*sorted(Fingerprint(item).hash for item in plain)]
        if id(thing) in self._seen:
            return f"again {self._seen[id(thing)][0]}", []
        self._seen[id(thing)] = len(self._seen), thing
        match thing:
            case list() | deque():
                return "list", list(thing)
            case dict() | types.MappingProxyType():
                return "dict", list(thing.items())
            case np.ndarray() if not thing.dtype.hasobject:
                return (
                    f"{thing.dtype} {thing.shape} {hashlib.sha256(thing.tobytes()).digest()!r}",
                    [],
                )
            case types.CodeType():
                steps = [(step.opname, step.argval) for step in dis.get_instructions(thing)]
                return "code", [*steps, thing.co_exceptiontable]
            case types.FunctionType() if self._is_own(thing):
                defaults = thing.__defaults__, thing.__kwdefaults__
                return "function", [thing.__code__, defaults, *self._named_by(thing)]
            case types.MethodType():
                return "method", [thing.__func__, thing.__self__]
            case functools.partial():
                return "partial", [thing.func, thing.args, thing.keywords]
            case staticmethod() | classmethod():
                return "method", [thing.__func__]
            case property():
                return "property", [thing.fget, thing.fset]
            case functools.cached_property():
                return "property", [thing.func]
            case type() if self._is_own(thing):
                members = [item for item in vars(thing).items() if item[0] not in _BOOKKEEPING]
                return "class", [thing.__bases__, *members]
            case type() | types.FunctionType() | types.BuiltinFunctionType() | np.ufunc():
                return thing.__name__, [getattr(thing, "__wrapped__", None)]
            case types.ModuleType():
                return thing.__name__, []
        return "object", self._inside(thing)

    def _inside(self, thing: object) -> list[object]:
        """All of a user's object. Of another's, only the functions, as in a DEAP toolbox."""
        kind = type(thing)
        held = getattr(thing, "__dict__", {})
        if self._is_own(kind) or isinstance(thing, types.SimpleNamespace):
            slots = [name for name, slot in vars(kind).items() if inspect.ismemberdescriptor(slot)]
            return [kind, held, *(getattr(thing, name, None) for name in slots)]
        functions = types.FunctionType, functools.partial
        return [kind, *(item for item in held.items() if isinstance(item[1], functions))]

    def _named_by(self, function: types.FunctionType) -> Iterator[object]:
        """The values of the globals and closure cells that a function uses."""
        steps = list(_steps(function.__code__))
        names = {step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")}
        attributes = sorted({s.argval for s in steps if s.opname in ("LOAD_ATTR", "LOAD_METHOD")})
        scope: Mapping[str, object] = function.__globals__
        values = [scope[name] for name in sorted(names & scope.keys())]
        values += [cell.cell_contents for cell in function.__closure__ or () if cell != _EMPTY]
        yield from values
        for module in values:
            if isinstance(module, types.ModuleType):
                reached = [vars(module)[name] for name in attributes if name in vars(module)]
                self.classes += [kind for kind in reached if isinstance(kind, type)]
                if not is_installed(module.__name__):
                    yield from reached


_EMPTY = types.CellType()


def _steps(code: types.CodeType) -> Iterator[dis.Instruction]:
    """The instructions of some code and of the functions defined in it."""
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _steps(constant)
