"""Solves a sweep on an executor, a run of rows in each task."""

import json
import time
import uuid
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any, Protocol, runtime_checkable

from ._case import Case

# Tasks start with one row and grow until they take this long, since a fight may take a microsecond or a minute.
TASK_SECONDS = 0.2
LARGEST_TASK = 20_000
# A sweep is cut into at least so many, in case its later fights are far harder.
FEWEST_TASKS = 64
# So many are submitted ahead of the reader: at first, while they are small, and at most.
FIRST_AHEAD, MOST_AHEAD = 32, 256


@runtime_checkable
class Executor(Protocol):
    """A Dask client, or an executor of `concurrent.futures`."""

    def submit(self, task: Callable[..., Any], /, *arguments: Any) -> Any: ...  # noqa: ANN401


class Chunk:
    """The rows from `start` to before `stop`, with only the part of the roster that they need."""

    def __init__(self, case: Case, total: int, start: int, stop: int) -> None:
        # Dask would merge equal tasks of two sweeps, and one sweep may cancel its own.
        self.identity = uuid.uuid4()
        self.first_case = 0
        if cases := case.request.get("cases"):
            each = total // len(cases)
            first, last = start // each, (stop - 1) // each
            # The rules are checked at both ends of a sweep, so those stay the same.
            case = case.asking(cases=[cases[0], *cases[first : last + 1], cases[-1]])
            self.first_case = first - 1
            start, stop = start - self.first_case * each, stop - self.first_case * each
        # The executor already runs a task on each core.
        self.case = case.asking(threads=case.request.get("threads", 1))
        self.start, self.stop = start, stop


def solve(chunk: Chunk) -> tuple[str, float]:
    """A batch of rows, and the seconds that it took."""
    began = time.perf_counter()
    batch = chunk.case.rules().sweep_part(chunk.case.text(), chunk.start, chunk.stop)
    return batch, time.perf_counter() - began


def rows(executor: Executor, case: Case, total: int) -> Iterator[list[Any]]:
    """The rows in order. Tasks that are still waiting are cancelled if the reader leaves or a task fails."""
    pending: deque[tuple[Chunk, Any]] = deque()
    start, size, ahead = 0, 1, FIRST_AHEAD
    try:
        while start < total or pending:
            while start < total and len(pending) < ahead:
                stop = min(start + size, total)
                chunk, start = Chunk(case, total, start, stop), stop
                pending.append((chunk, executor.submit(solve, chunk)))
            chunk, future = pending[0]
            batch, seconds = future.result()
            pending.popleft()
            fitting = int((chunk.stop - chunk.start) * TASK_SECONDS / max(seconds, 1e-6))
            size = max(1, min(fitting, 2 * size, total // FEWEST_TASKS, LARGEST_TASK))
            ahead = min(ahead + 1, MOST_AHEAD)
            for position, *rest in json.loads(batch):
                yield [position + chunk.first_case, *rest]
    finally:
        for _, future in pending:
            future.cancel()
