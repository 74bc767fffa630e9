"""Sending solvers to a worker, so that it sees what this process sees."""

import contextlib
import enum
import functools
import importlib
import inspect
import io
import marshal
import pickle
import sys
from collections.abc import Callable, Iterator
from types import CodeType, ModuleType
from typing import Any

import cloudpickle

from ._reach import is_installed
from ._solver import Registered


def pack(solvers: list[Registered]) -> bytes:
    """What `unpack` reads.

    A solver's own module goes by value, since importing a script would run it. A worker imports
    the user's other modules, and is sent their values, which the script may have changed.
    """
    homes = {getattr(solver.function, "__module__", "") for solver in solvers}
    homes -= cloudpickle.list_registry_pickle_by_value()
    modules = [sys.modules[home] for home in homes & sys.modules.keys() if not is_installed(home)]
    others = {module for solver in solvers for module in solver.reach.own_modules} - {*modules}
    with contextlib.ExitStack() as stack:
        for module in modules:
            cloudpickle.register_pickle_by_value(module)
            stack.callback(cloudpickle.unregister_pickle_by_value, module)
        values = [value for module in others for value in _values_of(module)]
        # DEAP makes its classes only when they are loaded.
        classes = [kind for solver in solvers for kind in solver.reach.classes]
        classes = [kind for kind in classes if _pickled(kind)]
        script = getattr(sys.modules["__main__"], "__file__", None), sys.argv
        try:
            return _dumps((script, values, classes, solvers))
        except Exception as error:
            advice = "make that value inside the function, or run with threads=1"
            raise TypeError(f"a solver cannot be sent to a worker ({error}); {advice}") from error


def unpack(file: Any) -> list[Registered]:
    """Loads the solvers in a worker, and sets up the modules around them."""
    (script, sys.argv), values, _, solvers = pickle.load(file)
    for module, owner, name, value in values:
        target = importlib.import_module(module)
        target = getattr(target, owner) if owner else target
        # An equal value stays, since other objects may know it by its identity.
        if not hasattr(target, name) or _pickled(getattr(target, name)) != value:
            setattr(target, name, pickle.loads(value))
    # A process pool finds a helper by its module and name, and may run the script again for it.
    for solver in solvers:
        scope = getattr(inspect.unwrap(solver.function), "__globals__", {})
        if (home := scope.get("__name__")) and not is_installed(home):
            names = {name: value for name, value in scope.items() if not name.startswith("__")}
            vars(sys.modules.setdefault(home, _Unimported(home))).update(names)
    if script:
        sys.modules["__main__"].__file__ = script
    return list(solvers)


class _Unimported(ModuleType):
    """A solver's own module. Its file is run only for a name that was not sent."""

    def __getattr__(self, name: str) -> object:
        if name.startswith("__") and name != "__path__":
            raise AttributeError(name)
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]
        module = importlib.import_module(self.__name__)
        vars(module).update(item for item in vars(self).items() if not item[0].startswith("__"))
        return getattr(module, name)


def _values_of(module: ModuleType) -> Iterator[tuple[str, str, str, bytes]]:
    """The values of a module and of its classes that can be sent, without its definitions."""

    def is_defined(name: str, value: object) -> bool:
        place = getattr(value, "__module__", None), getattr(value, "__name__", None)
        return callable(value) and place == (module.__name__, name)

    for name, value in list(vars(module).items()):
        if isinstance(value, type) and is_defined(name, value):
            is_data = not isinstance(value, enum.EnumMeta)
            members = [item for item in vars(value).items() if not hasattr(item[1], "__get__")]
            found = [(name, key, member) for key, member in members if is_data]
        else:
            found = [] if is_defined(name, value) else [("", name, value)]
        for owner, key, held in found:
            if not key.startswith("__") and (pickled := _pickled(held)):
                yield module.__name__, owner, key, pickled


def _pickled(value: object) -> bytes | None:
    try:
        return _dumps(value)
    except Exception:  # noqa: BLE001 - A lock, say: the worker's import makes its own.
        return None


def _dumps(value: object) -> bytes:
    with io.BytesIO() as file:
        _Pickler(file).dump(value)
        return file.getvalue()


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, thing: Any) -> object:
        # cloudpickle would drop the file's name, which a traceback needs.
        if isinstance(thing, CodeType):
            return marshal.loads, (marshal.dumps(thing),)
        # A user's cached function goes by value too, since a script cannot be imported.
        if isinstance(thing, functools._lru_cache_wrapper) and not is_installed(thing.__module__):
            return _cached, (thing.__wrapped__, thing.cache_parameters())
        return super().reducer_override(thing)


def _cached(function: Callable[..., object], parameters: dict[str, Any]) -> object:
    return functools.lru_cache(**parameters)(function)
