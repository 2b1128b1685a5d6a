"""How much a person moves when active and when not: Gebre et al. (2014), section 3.2."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from visdiar import Floats


@dataclass(frozen=True)
class Gamma:
    """Equation 6, beside a point mass at zero, where the equation is undefined."""

    shape: float
    scale: float
    still: float
    """The probability that nothing moves."""

    @classmethod
    def fit(cls, energy: Floats, weights: Floats) -> Self:
        """The most likely distribution of `energy` (n,), each counted `weights` (n,) times."""
        moving = energy > 0
        z, w = energy[moving], weights[moving]
        # Laplace's rule, so that neither stillness nor motion is ever impossible.
        still = float((weights.sum() - w.sum() + 1) / (weights.sum() + 2))
        if w.sum() < 1:
            # Never seen to move: about a pixel's worth of motion is expected.
            return cls(1.0, 1e-5, still)
        mean = float(np.average(z, weights=w))
        spread = max(math.log(mean) - float(np.average(np.log(z), weights=w)), 1e-3)
        # The root of the likelihood equation, in closed form to within 1.5%.
        shape = (3 - spread + math.sqrt((spread - 3) ** 2 + 24 * spread)) / (12 * spread)
        return cls(shape, mean / shape, still)

    def log_likelihood(self, energy: Floats) -> Floats:
        """Of each energy. NaN, where there is no picture, stays NaN."""
        k, theta, z = self.shape, self.scale, np.where(energy == 0, 1.0, energy)
        density = (k - 1) * np.log(z) - z / theta - k * math.log(theta) - math.lgamma(k)
        return np.where(energy == 0, math.log(self.still), math.log1p(-self.still) + density)


@dataclass(frozen=True)
class GestureModel:
    """One distribution of motion energy for each state, shared by all people."""

    silent: Gamma
    active: Gamma

    @classmethod
    def fit(cls, energy: Floats, active: Floats) -> Self:
        """From energies, and the probability that each is an active person's. NaN is left out."""
        seen = ~np.isnan(energy)
        return cls(Gamma.fit(energy[seen], 1 - active[seen]), Gamma.fit(energy[seen], active[seen]))

    def evidence(self, energy: Floats) -> Floats:
        """The log of p(z | active) / p(z | silent)."""
        return self.active.log_likelihood(energy) - self.silent.log_likelihood(energy)
