"""Sending solvers to a worker, so that it sees what this process sees.

A solver's own module goes by value, since importing a script would run it. A worker imports the
user's other modules when it needs them, and then gives each the values that it has here.
"""

import contextlib
import enum
import functools
import importlib
import inspect
import io
import marshal
import pickle
import sys
from collections.abc import Callable, Iterator, Sequence
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

from ._reach import is_installed
from ._solver import Registered

# A module's name, and the attributes that lead from it to a value.
Place = tuple[str, ...]
_IMMUTABLE = (type(None), bool, int, float, complex, str, bytes, tuple, frozenset, ModuleType)


def pack(solvers: list[Registered]) -> bytes:
    """What `unpack` reads."""
    homes = {getattr(solver.function, "__module__", "") for solver in solvers}
    own = {
        name: module
        for name, module in list(sys.modules.items())
        if inspect.getattr_static(module, "__file__", None) and not is_installed(name)
    }
    by_value = (homes - cloudpickle.list_registry_pickle_by_value()) & own.keys()
    with contextlib.ExitStack() as stack:
        for name in by_value:
            cloudpickle.register_pickle_by_value(own[name])
            stack.callback(cloudpickle.unregister_pickle_by_value, own[name])
        # A value that several modules share goes once, and the others refer to its first place.
        places: dict[int, Place] = {}
        values: dict[str, list[tuple[Place, bytes]]] = {}
        for name in (name for name in own if name not in {*homes, "__main__", "__mp_main__"}):
            for place, value in _values_of(own[name], (name,)):
                if pickled := _pickled(value, places):
                    values.setdefault(name, []).append((place, pickled))
                if not isinstance(value, _IMMUTABLE) and not callable(value):
                    places.setdefault(id(value), place)
        # DEAP makes its classes only when they are loaded.
        classes = [kind for solver in solvers for kind in solver.reach.classes]
        classes = [kind for kind in classes if _pickled(kind, places)]
        script = getattr(sys.modules["__main__"], "__file__", None), sys.argv
        try:
            return pickle.dumps((script, values)) + _dumps((classes, solvers), places)
        except Exception as error:
            advice = "make that value inside the function, or run with threads=1"
            raise TypeError(f"a solver cannot be sent to a worker ({error}); {advice}") from error


def unpack(file: Any) -> list[Registered]:
    """Loads the solvers in a worker, and sets up the modules around them."""
    (script, sys.argv), values = pickle.load(file)
    sys.meta_path.insert(0, _Finder(values))
    _, solvers = _Unpickler(file).load()
    # A process pool finds a helper by its module and name, and may run the script again for it.
    for solver in solvers:
        scope = getattr(inspect.unwrap(solver.function), "__globals__", {})
        if (home := scope.get("__name__")) and not is_installed(home):
            names = {name: value for name, value in scope.items() if not name.startswith("__")}
            vars(sys.modules.setdefault(home, _Unimported(home))).update(names)
    if script:
        sys.modules["__main__"].__file__ = script
    return list(solvers)


def _values_of(holder: object, place: Place) -> Iterator[tuple[Place, object]]:
    """The values of a module, and those of the classes and functions that it defines."""
    for name, value in list(vars(holder).items()):
        inner = (*place, name)
        home = [
            getattr(value, key, None) for key in ("__module__", "__qualname__") if callable(value)
        ]
        is_defined = home == [place[0], ".".join(inner[1:])]
        is_descriptor = hasattr(type(value), "__get__") and not isinstance(value, FunctionType)
        if name.startswith("__") or isinstance(value, enum.EnumMeta):
            continue
        if is_defined and isinstance(value, type | FunctionType):
            yield from _values_of(value, inner)
        elif not is_defined and not is_descriptor:
            yield inner, value


def _found(place: Place) -> Any:
    return functools.reduce(getattr, place[1:], importlib.import_module(place[0]))


class _Finder:
    """Finds the user's modules as usual, and gives each its values once it has run."""

    def __init__(self, values: dict[str, list[tuple[Place, bytes]]]) -> None:
        self._values = values

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        values = self._values.get(name, [])

        class Loader(SourceFileLoader):
            def exec_module(self, module: ModuleType) -> None:
                super().exec_module(module)
                for place, pickled in values:
                    holder = functools.reduce(getattr, place[1:-1], module)
                    # An equal value stays, since other objects may know it by its identity.
                    if _pickled(getattr(holder, place[-1], self), {}) != pickled:
                        setattr(holder, place[-1], _Unpickler(io.BytesIO(pickled)).load())

        others = (finder for finder in sys.meta_path if finder is not self and values)
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in others)), None)
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = Loader(name, spec.loader.path)
        return spec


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


def _pickled(value: object, places: dict[int, Place]) -> bytes | None:
    try:
        return _dumps(value, places)
    except Exception:  # noqa: BLE001 - A lock, say: the worker's import makes its own.
        return None


def _dumps(value: object, places: dict[int, Place]) -> bytes:
    with io.BytesIO() as file:
        pickler = _Pickler(file)
        pickler.places = places
        pickler.dump(value)
        return file.getvalue()


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    places: dict[int, Place]

    def persistent_id(self, thing: object) -> str | None:
        place = self.places.get(id(thing))
        return " ".join(place) if place else None

    def reducer_override(self, thing: Any) -> object:
        # cloudpickle would drop the file's name, which a traceback needs.
        if isinstance(thing, CodeType):
            return marshal.loads, (marshal.dumps(thing),)
        # A user's cached function goes by value too, since a script cannot be imported.
        if isinstance(thing, functools._lru_cache_wrapper) and not is_installed(thing.__module__):
            return _cached, (thing.__wrapped__, thing.cache_parameters())
        return super().reducer_override(thing)


class _Unpickler(pickle.Unpickler):
    def persistent_load(self, place: str) -> Any:
        return _found(tuple(place.split()))


def _cached(function: Callable[..., object], parameters: dict[str, Any]) -> object:
    return functools.lru_cache(**parameters)(function)
