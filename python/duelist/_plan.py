"""Plans, which may be far too long for a list."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ._case import Case


@dataclass(frozen=True, repr=False)
class Plan:
    """A way to play. `str` gives the plan notation, and iterating gives the actions one by one, lazily."""

    _text: str
    _case: Case = field(compare=False)

    def __iter__(self) -> Iterator[str]:
        return self._case.rules().actions(self._case.text(), self._text)

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"Plan({self._text[:200] + ' ...' if len(self._text) > 200 else self._text!r})"
