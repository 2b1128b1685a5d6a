"""Figures quoted from a paper. They are shown beside measured ones and never ranked."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class PublishedRow:
    """One row of a paper's table, in percent, under the keys of `--json` (`der`, `mean_f`, ...)."""

    label: str
    figures: Mapping[str, float]
    system: str = ""
    """The registered system that implements the row, if any."""
    parameters: Mapping[str, str] = field(default_factory=dict)
    recordings: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    """Figures per recording, where the paper gives them."""
    note: str = ""


@dataclass(frozen=True)
class Paper:
    """One table of results."""

    citation: str
    table: str
    protocol: str
    """The protocol that comes closest to the paper's."""
    rows: tuple[PublishedRow, ...]
    note: str = ""
    """Why the figures cannot be compared exactly with measured ones."""
