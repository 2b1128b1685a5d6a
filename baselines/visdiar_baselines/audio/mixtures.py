"""Gaussian mixtures with diagonal covariances, trained a little at a time by scikit-learn."""

import warnings
from dataclasses import dataclass
from typing import Self

import numpy as np

from visdiar import Floats

ITERATIONS = 3
VARIANCE_FLOOR = 0.02
"""Added to every variance. Frames have unit variance."""


@dataclass(frozen=True, eq=False)
class Mixture:
    """`weights` (components,), and `means` and `variances` (components, dimensions)."""

    weights: Floats
    means: Floats
    variances: Floats

    @classmethod
    def started(cls, frames: Floats, components: int) -> Self:
        """Trained from means on evenly spaced frames, so that nothing is random."""
        means = frames[np.linspace(0, len(frames) - 1, 2 * components + 1)[1::2].astype(int)]
        broad = cls(np.full(components, 1 / components), means, np.ones_like(means))
        return broad.trained(frames, 3 * ITERATIONS)

    def joined(self, other: "Mixture", share: float) -> Self:
        """The components of both, with `share` of the weight on this one's."""
        weights = np.concatenate([share * self.weights, (1 - share) * other.weights])
        means = np.concatenate([self.means, other.means])
        return type(self)(weights, means, np.concatenate([self.variances, other.variances]))

    def trained(self, frames: Floats, iterations: int = ITERATIONS) -> Self:
        """After some more steps of EM on `frames` (frames, dimensions)."""
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.mixture import GaussianMixture

        if len(frames) <= len(self.weights):
            return self
        model = GaussianMixture(
            len(self.weights),
            covariance_type="diag",
            reg_covar=VARIANCE_FLOOR,
            max_iter=iterations,
            init_params="random_from_data",
            weights_init=self.weights.astype(float) / self.weights.sum(dtype=float),
            means_init=self.means,
            precisions_init=1 / self.variances,
            random_state=0,
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model.fit(frames.astype(float))
        return type(self)(model.weights_, model.means_, model.covariances_)

    def log_likelihood(self, frames: Floats) -> Floats:
        """Of each frame. Most time goes here, and `score_samples` takes several times as long."""
        precisions = 1 / self.variances
        constants = np.log(self.weights) - 0.5 * (
            np.log(2 * np.pi * self.variances) + self.means**2 * precisions
        ).sum(axis=1)
        logs = (self.means * precisions).astype(np.float32) @ frames.T
        logs -= (precisions / 2).astype(np.float32) @ (frames**2).T
        logs += constants[:, None].astype(np.float32)
        peak = logs.max(axis=0)
        logs -= peak
        # Far below the peak, exp would give subnormal numbers, which are slow.
        return np.asarray(peak + np.log(np.exp(logs.clip(-40, out=logs), out=logs).sum(axis=0)))
