"""p(m | S): histograms of a person's motion while silent and while speaking."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from visdiar import Bools, Floats


@dataclass(frozen=True, eq=False)
class Histograms:
    """`logs` (bins, silent or speaking) over the bins that `edges` (bins − 1,) separate."""

    edges: Floats
    logs: Floats

    @classmethod
    def fit(cls, motion: Floats, speaking: Bools, bins: int) -> Self:
        """From two arrays (samples,). The bins hold equal shares of the samples."""
        each = max(1, math.ceil(len(motion) / bins))
        edges = np.unique(np.sort(motion)[each - 1 :: each])
        edges = edges[edges < motion.max(initial=0)]
        counts = np.zeros((len(edges) + 1, 2))
        np.add.at(counts, (edges.searchsorted(motion), speaking.astype(int)), 1)
        # One pseudo-count per bin, split like the data, leaves an empty bin without an opinion.
        counts += (counts.sum(axis=0) + 1) / (counts.sum() + 2)
        return cls(edges, np.log(counts / counts.sum(axis=0)))

    def log_odds(self, motion: Floats) -> Floats:
        """log p(m | speaking) − log p(m | silent) for each value.

        NaN where the value is NaN, and everywhere if there was no motion to learn from.
        """
        if not len(self.edges):
            return np.full(motion.shape, np.nan)
        odds = (self.logs[:, 1] - self.logs[:, 0])[self.edges.searchsorted(motion)]
        return np.where(np.isnan(motion), np.nan, odds)
