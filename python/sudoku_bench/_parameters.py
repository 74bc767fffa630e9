"""The keywords of a function as the parameters of a solver."""

import enum
import inspect
import sys
import types
import typing
from collections.abc import Callable
from dataclasses import dataclass, field

# A [[solver]] table uses these keys for itself.
_RESERVED = ("name", "label", "command", "input", "propagate", "tune")
# The bench reads a whole number through a float, which is exact up to here.
_LARGEST_WHOLE = 2**53


@dataclass(frozen=True)
class Parameter:
    """A keyword that an experiment can set. The compiled module reads these attributes."""

    name: str
    kind: str
    default: str | None
    choices: dict[str, object] = field(default_factory=dict)

    @property
    def options(self) -> list[str]:
        """The names of the choices, with the default first."""
        return sorted(self.choices, key=lambda option: option != self.default)


def parameters_of(function: Callable[..., object], name: str) -> list[Parameter]:
    """Each keyword that is a number, a switch, a text or a choice. Others keep their defaults."""
    signature = _signature(function)
    try:
        signature.bind(None)
    except TypeError as error:
        advice = "a solver takes the trial, and then keywords with defaults"
        raise TypeError(f"{name}{signature} cannot be a solver ({error}); {advice}") from None
    scope = getattr(inspect.unwrap(getattr(function, "func", function)), "__globals__", {})
    parameters = []
    for keyword in list(signature.parameters.values())[1:]:
        if keyword.kind not in (keyword.POSITIONAL_OR_KEYWORD, keyword.KEYWORD_ONLY):
            continue
        if keyword.name in _RESERVED:
            raise TypeError(f"experiments use the key {keyword.name!r}; rename it in {name}")
        if parameter := _parameter(keyword.name, _hint(keyword, scope), keyword.default):
            parameters.append(parameter)
    return parameters


def _signature(function: Callable[..., object]) -> inspect.Signature:
    if sys.version_info >= (3, 14):
        import annotationlib

        # A lazy annotation may name a type that only a type checker imports.
        return inspect.signature(function, annotation_format=annotationlib.Format.FORWARDREF)
    return inspect.signature(function)


def _hint(keyword: inspect.Parameter, scope: dict[str, object]) -> object:
    """The keyword's annotation without `| None`, or else the type of its default."""
    holder = types.SimpleNamespace(__annotations__={"hint": keyword.annotation})
    try:
        hint = typing.get_type_hints(holder, scope)["hint"]
    except NameError:  # It names a type that only a type checker imports.
        hint = keyword.empty
    if typing.get_origin(hint) in (typing.Union, types.UnionType):
        kinds = set(typing.get_args(hint)) - {types.NoneType}
        hint = float if kinds == {int, float} else kinds.pop() if len(kinds) == 1 else typing.Any
    return type(keyword.default) if hint in (keyword.empty, typing.Any) else hint


def _parameter(name: str, hint: object, default: object) -> Parameter | None:
    if typing.get_origin(hint) is typing.Literal:
        choices = {text_of(choice): choice for choice in (*typing.get_args(hint), default)}
        return Parameter(name, "str", text_of(default), choices)
    if isinstance(hint, enum.EnumMeta):
        choices = {text_of(choice): choice for choice in (*hint.__members__.values(), default)}
        return Parameter(name, "str", text_of(default), choices)
    if hint is bool and default is None:
        return Parameter(name, "str", "auto", {"auto": None, "true": True, "false": False})
    for kind in (bool, int, float, str):
        if isinstance(hint, type) and issubclass(hint, kind):
            return Parameter(name, kind.__name__, _default(name, kind, default))
    return None


def _default(name: str, kind: type, default: object) -> str | None:
    if default is None:
        return None
    try:
        value = kind(default)
    except (TypeError, ValueError, OverflowError):
        value = None
    if value != default or (kind is int and abs(value) > _LARGEST_WHOLE):
        raise TypeError(
            f"{name} has the type {kind.__name__}, so {default!r} cannot be its default"
        )
    return text_of(value)


def text_of(value: object) -> str:
    """A value as an experiment file gives it."""
    if isinstance(value, enum.Enum):
        return value.value if isinstance(value.value, str) else value.name
    if isinstance(value, bool):
        return str(value).lower()
    return "auto" if value is None else str(value)
