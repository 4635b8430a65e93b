"""Checking the values of arguments."""

import numbers
import operator
from collections.abc import Callable, Collection
from typing import Any, TypeVar

from ._native import Error

_T = TypeVar("_T")


class _Default:
    def __repr__(self) -> str:
        return "default"


# For an option whose default depends on others.
DEFAULT: Any = _Default()


def integer(value: Any) -> int:
    number = operator.index(value)
    if not -(2**63) <= number < 2**63:
        raise OverflowError
    return number


def real(value: Any) -> float:
    if not isinstance(value, numbers.Real):
        raise TypeError
    return float(value)


def flag(value: Any) -> bool:
    return bool((False, True).index(value))


def switch(name: str, value: Any) -> bool | None:
    return None if value is DEFAULT else one(name, value, flag)


_KINDS: dict[Callable[[Any], Any], str] = {
    integer: "an integer of 64 bits",
    real: "a number",
    flag: "True or False",
}


def one(name: str, value: Any, convert: Callable[[Any], _T]) -> _T:
    try:
        return convert(value)
    except (TypeError, ValueError, OverflowError):
        raise Error(f"{name} is {value!r}; it must be {_KINDS[convert]}") from None


def several(name: str, values: Any, convert: Callable[[Any], _T]) -> tuple[_T, ...]:
    try:
        return () if values is None else tuple(map(convert, values))
    except (TypeError, ValueError, OverflowError):
        raise Error(
            f"{name} is {values!r}; it must be a list, each entry {_KINDS[convert]}"
        ) from None


def choice(name: str, value: Any, valid: Collection[str]) -> str:
    if not (isinstance(value, str) and value in valid):
        listing = ", ".join(map(repr, valid))
        raise Error(f"{name} is {value!r}; it must be one of {listing}")
    return str(value)
