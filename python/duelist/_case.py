"""One fight with its parameters and options. It is plain data, so it pickles, and Dask can hash it."""

import json
from dataclasses import dataclass, field, replace
from functools import lru_cache

from ._core import Rules
from ._values import Json


@lru_cache(maxsize=64)
def compiled(name: str, source: str, imports: tuple[tuple[str, str], ...], is_bundled: bool) -> Rules:
    bundled = Rules.open(name) if is_bundled and name in Rules.bundled_names() else None
    # A later release may bundle other rules under the name.
    return bundled if bundled and bundled.source() == source else Rules.parse(name, source, list(imports), None)


@dataclass(frozen=True)
class Case:
    name: str
    source: str
    # Only a bundled contest fight, by its name, may use the classic engine.
    is_bundled: bool
    request: Json = field(hash=False)
    # Each imported file's path and text, so that a copy reads no file.
    imports: tuple[tuple[str, str], ...] = ()

    def rules(self) -> Rules:
        return compiled(self.name, self.source, self.imports, self.is_bundled)

    def asking(self, **fields: object) -> "Case":
        return replace(self, request=self.request | fields)

    def text(self) -> str:
        return json.dumps(self.request)
