"""One fight with its parameters and options, in a form that pickles."""

import json
from dataclasses import dataclass, field, replace

from ._core import Rules
from ._values import Json


@dataclass(frozen=True)
class Case:
    name: str
    source: str
    # Only a bundled contest fight, by its name, may use the classic engine.
    is_bundled: bool
    request: Json = field(hash=False)
    compiled: Rules | None = field(default=None, compare=False, repr=False)

    def rules(self) -> Rules:
        if self.compiled is not None:
            return self.compiled
        bundled = Rules.open(self.name) if self.is_bundled and self.name in Rules.bundled_names() else None
        # A later release may bundle other rules under the name.
        rules = bundled if bundled and bundled.source() == self.source else Rules.parse(self.name, self.source)
        object.__setattr__(self, "compiled", rules)
        return rules

    def asking(self, **fields: object) -> "Case":
        return replace(self, request=self.request | fields, compiled=self.rules())

    def text(self) -> str:
        return json.dumps(self.request)

    def __reduce__(self) -> tuple[type["Case"], tuple[str, str, bool, Json]]:
        return Case, (self.name, self.source, self.is_bundled, self.request)
