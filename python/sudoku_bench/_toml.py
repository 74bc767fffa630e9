"""A dict as the text of an experiment file, so that both are read by the same rules."""

import enum
import os
from collections.abc import Iterable, Mapping

import numpy as np
import tomli_w

from ._parameters import text_of
from ._solver import Solver


def document(keys: Mapping[str, object]) -> str:
    """The keys in TOML. A key whose value is `None` is left out."""
    return tomli_w.dumps(_table(keys, ""))


def _table(keys: Mapping[str, object], place: str) -> dict[str, object]:
    given = {str(key): value for key, value in keys.items() if value is not None}
    return {key: _plain(value, place + key) for key, value in given.items()}


def _plain(value: object, place: str) -> object:
    match value:
        case np.generic() | np.ndarray():
            return _plain(value.tolist(), place)
        case enum.Enum() | None:
            return text_of(value)
        case int() | float() | str():
            return value
        case os.PathLike():
            return os.fsdecode(value)
        case Solver():
            return value.name
        case Mapping():
            return _table(value, f"{place}.")
        case Iterable() if not isinstance(value, bytes | set | frozenset):
            return [_plain(item, f"{place}[{index}]") for index, item in enumerate(value)]
    raise TypeError(f"{place} must be a number, a bool, a str, a list or a dict, not {value!r}")
