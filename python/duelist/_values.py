"""Python's values as the fight language writes them, and back."""

import math
import numbers
from collections.abc import Iterable, Mapping, Sized
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias

from ._core import Error

Number: TypeAlias = int | Fraction | float
Value: TypeAlias = "bool | int | Fraction | str | list[Value] | dict[str, Value]"
Json: TypeAlias = dict[str, Any]


def is_collection(value: object) -> bool:
    """Whether it holds several values: a list, a range, a numpy array, a generator."""
    is_single = isinstance(value, str | bytes | Mapping) or getattr(value, "ndim", None) == 0
    return isinstance(value, Iterable) and not is_single


def written(name: str, value: object) -> str:
    """A parameter's value as text. A float is the decimal that it prints as."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, numbers.Integral):
        # `str` refuses very long numbers, and those deserve the solver's own message.
        return str(Decimal(int(value)))
    if isinstance(value, Fraction):
        return f"{written(name, value.numerator)}/{written(name, value.denominator)}"
    if isinstance(value, numbers.Real | Decimal):
        if not math.isfinite(value):
            raise Error(f"`{name}` must be a finite number, not {value}")
        # Not through `float`, which would give a numpy float32 more digits than it prints.
        return str(Decimal(str(value))).replace("E+", "e")
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{field}: {written(name, part)}" for field, part in value.items()) + "}"
    if isinstance(value, range) and len(value[:100_001]) > 100_000:
        raise Error(f"`{name}` takes one value here, and a list has at most 100,000 entries")
    if isinstance(value, Iterable) and is_collection(value):
        return f"[{', '.join(written(name, entry) for entry in value)}]"
    if getattr(value, "ndim", None) == 0 and callable(item := getattr(value, "item", None)):
        return written(name, item())
    raise TypeError(f"`{name}` must be a number, a bool, a list, a dict or a text, not {type(value).__name__}")


def exact(text: str) -> int | Fraction:
    """Reads a whole number, a fraction or a decimal, past the length at which `int` gives up."""
    above, _, below = text.partition("/")
    number = Fraction(Decimal(above)) / Fraction(Decimal(below or "1"))
    return number.numerator if number.denominator == 1 else number


def read(value: object) -> Any:  # noqa: ANN401
    """A parameter or variable from JSON. What is no number, such as `at least 4e37`, stays as it is."""
    if isinstance(value, list):
        return [read(entry) for entry in value]
    if isinstance(value, dict):
        return {field: read(part) for field, part in value.items()}
    is_number = isinstance(value, str) and value.lstrip("-")[:1].isdigit()
    return exact(str(value)) if is_number else value


def with_parts(values: Mapping[str, object]) -> dict[str, object]:
    """These values, and each of their parts by a name such as `party[2].hp`."""
    found = dict(values)
    for name, value in values.items():
        if isinstance(value, list):
            found |= with_parts({f"{name}[{index}]": entry for index, entry in enumerate(value, 1)})
        elif isinstance(value, dict):
            found |= with_parts({f"{name}.{field}": part for field, part in value.items()})
    return found


def depth(value: object) -> int:
    """How deep its lists are nested."""
    if not (isinstance(value, Iterable) and is_collection(value)):
        return 0
    return 1 + (max(map(depth, value), default=0) if isinstance(value, Sized) and not isinstance(value, range) else 0)


def figure(report: Json, field: str) -> Number | None:
    """One of an answer's numbers: a float if they are rounded. A bound rounds outward, so it stays true."""
    text = report.get(field)
    if text is None:
        return None
    texts = (report.get(name) or "" for name in ("value", "lower", "upper", field))
    if not any("." in other or "e" in other for other in texts):
        return exact(text)
    precise = exact(text)
    rounded = float(precise)
    if field == "lower" and rounded > precise:
        return math.nextafter(rounded, -math.inf)
    return math.nextafter(rounded, math.inf) if field == "upper" and rounded < precise else rounded
