"""Fit one factor of many levels, such as cultivar, beside a few others, such as block.

The large factor is absorbed by centring, so the cost does not grow with the square of its levels,
as it does for the design matrix that statistics libraries build.
"""

from collections.abc import Sequence

import numpy as np
from scipy import linalg

from rootknot.arrays import Array


class Fit:
    """y = level of `factor` + levels of the `others`. All are codes from 0, without gaps."""

    def __init__(self, y: Array, factor: Array, others: Sequence[Array] = ()) -> None:
        self._sizes = np.bincount(factor)
        dummies = np.hstack([np.eye(codes.max() + 1)[codes] for codes in others or [0 * factor]])
        self._dummy_means = np.zeros((len(self._sizes), dummies.shape[1]))
        np.add.at(self._dummy_means, factor, dummies / self._sizes[factor, None])
        self._means = np.bincount(factor, y) / self._sizes
        centred, y = dummies - self._dummy_means[factor], y - self._means[factor]
        self._gram = centred.T @ centred
        self._inverse, rank = linalg.pinvh(self._gram, atol=1e-9, return_rank=True)
        self._effects = self._inverse @ (centred.T @ y)
        self.residual_ss = float(np.square(y - centred @ self._effects).sum())
        self.residual_df = len(y) - len(self._sizes) - int(rank)

    def marginal_means(self, levels: Array, others: Array) -> tuple[Array, Array] | None:
        """Least-squares means, and their covariance in units of the error variance.

        Each row of `levels` weighs the factor's levels, and `others` weighs those of the other
        factors. Returns None where the layout cannot tell them apart.
        """
        shift = others - levels @ self._dummy_means
        if not np.allclose(shift @ self._inverse @ self._gram, shift, atol=1e-6):
            return None
        covariance = levels / self._sizes @ levels.T + shift @ self._inverse @ shift.T
        return levels @ self._means + shift @ self._effects, covariance
