"""What a piece of work costs, with the cached steps in it counted at what they first cost."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

from ..workers.usage import Usage, measured


@dataclass
class Costs:
    """The work itself, and each cached step that it used, once."""

    own: Usage = field(default_factory=Usage)
    steps: dict[str, Usage] = field(default_factory=dict)
    nested_seconds: float = 0.0
    """CPU time that went into computing those steps just now."""

    @property
    def total(self) -> Usage:
        return sum(self.steps.values(), self.own)


_open: list[Costs] = []


@contextmanager
def counted() -> Iterator[Costs]:
    """Fills the yielded `Costs`. A block inside another counts for that one only by `charge`."""
    _open.append(costs := Costs())
    try:
        with measured() as usage:
            yield costs
    finally:
        _open.pop()
    costs.own = Usage(max(usage.cpu_seconds - costs.nested_seconds, 0.0), usage.peak_memory_mb)
    if _open:
        _open[-1].nested_seconds += usage.cpu_seconds


def charge(steps: Mapping[str, Usage]) -> None:
    """Count these cached steps for the work in hand."""
    if _open:
        _open[-1].steps.update(steps)
