"""A dict as the text of an experiment file, so that both are read by the same rules."""

import enum
import json
import numbers
import os
from collections.abc import Iterable, Mapping

import numpy as np

from ._parameters import text_of
from ._solver import Solver


def document(keys: Mapping[str, object]) -> str:
    """The keys in TOML. A key whose value is `None` is left out."""
    return "\n".join(_pairs(keys, ""))


def _pairs(table: Mapping[str, object], place: str) -> list[str]:
    return [
        f"{_quoted(str(key))} = {_value(value, f'{place}{key}')}"
        for key, value in table.items()
        if value is not None
    ]


def _quoted(text: str) -> str:
    # JSON's escapes are TOML's, except that TOML allows no bare DEL.
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def _value(value: object, place: str) -> str:
    match value:
        case np.generic() | np.ndarray():
            return _value(value.tolist(), place)
        case enum.Enum():
            return _quoted(text_of(value))
        case bool():
            return text_of(value)
        case numbers.Integral():
            return str(int(value))
        case numbers.Real():
            return repr(float(value))
        case str() | os.PathLike():
            return _quoted(os.fsdecode(value))
        case Solver():
            return _quoted(value.name)
        case None:
            return _quoted("auto")
        case Mapping():
            return "{" + ", ".join(_pairs(value, f"{place}.")) + "}"
        case Iterable() if not isinstance(value, bytes | set | frozenset):
            items = (_value(item, f"{place}[{index}]") for index, item in enumerate(value))
            return "[" + ", ".join(items) + "]"
    raise TypeError(f"{place} must be a number, a bool, a str, a list or a dict, not {value!r}")
