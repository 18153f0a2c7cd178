"""Fitting linear models of a position's value and of its best move."""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

CP_PER_LOGIT = 200
POLICY_PER_LOGIT = 32
# A sample's target is its expected result, in so many parts.
TARGET_UNITS = 65534

Floats = NDArray[np.float64]


def descend(
    loss: Callable[[Floats], tuple[float, Floats]], spread: Floats, penalty: float, unused: list[int]
) -> Floats:
    """Minimises `loss` plus a penalty on large weights, in units that make the problem well conditioned."""
    units = 1 / np.sqrt(spread + penalty)
    units[unused] = 0

    def scaled(point: Floats) -> tuple[float, Floats]:
        weights = point * units
        value, slope = loss(weights)
        return value + penalty * float(weights @ weights), (slope + 2 * penalty * weights) * units

    found = minimize(scaled, np.zeros(len(units)), jac=True, method="L-BFGS-B", options={"maxiter": 150})
    print(f"loss {found.fun:.4f}", file=sys.stderr)
    return np.asarray(found.x * units)


def fit_estimate(counts: Floats, targets: Floats, penalty: float, unused: list[int]) -> Floats:
    """Logistic regression, to weights in `cp`. Those of the `unused` features stay zero."""

    def loss(weights: Floats) -> tuple[float, Floats]:
        logits = counts @ weights
        value = np.logaddexp(0, logits) - targets * logits
        return value.mean(), (expit(logits) - targets) @ counts / len(logits)

    return CP_PER_LOGIT * descend(loss, (counts**2).mean(axis=0), penalty, unused)


def fit_order(features: Any, is_best: Floats, lengths: list[int], unused: list[int]) -> Floats:
    """A softmax over each position's choices, which are runs of `lengths` rows of the matrix `features`."""
    starts = np.cumsum(lengths) - lengths

    def loss(weights: Floats) -> tuple[float, Floats]:
        logits = features @ weights
        odds = np.exp(logits)
        totals = np.add.reduceat(odds, starts)
        value = (np.log(totals).sum() - logits @ is_best) / len(starts)
        return float(value), (odds / totals.repeat(lengths) - is_best) @ features / len(starts)

    return POLICY_PER_LOGIT * descend(loss, is_best @ features / len(starts), 1e-4, unused)


def rust_array(weights: Any) -> str:
    return str(np.round(weights).astype(int).tolist())
