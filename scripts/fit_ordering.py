#!/usr/bin/env python3
"""Fit the Connect Four solver's move ordering and print src/solve/connect4/weights.rs.

Reads the output of `inarow training ordering`. Needs NumPy and SciPy; see docs/training.md.
"""

import argparse
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

LANES = 8
CLASSES = 12
TOO_DEAR = 2**31 - 1
WORST_RATIO = 5.0
SCALE = 64

Floats = NDArray[np.float64]


def fit(costs: Floats, features: Floats) -> tuple[Floats, float]:
    """Weights that minimise the expected log of cost over cheapest cost, and that of their first choice."""
    present, proven = costs != 0, (costs > 0) & (costs < TOO_DEAR)
    cheapest = np.where(proven, costs, np.inf).min(axis=1, keepdims=True)
    # A move that fails costs its refutation, and then some other move's proof.
    ratio = np.where(costs < 0, 1.5 - costs / cheapest, costs / cheapest)
    regret = np.log(ratio.clip(1, WORST_RATIO))
    # Regret alone has local minima; a little cross-entropy towards the cheap moves smooths them out.
    wanted = np.where(proven, np.exp(-3 * regret), 0)
    wanted /= wanted.sum(axis=1, keepdims=True)
    importance = cheapest**0.4 / (cheapest**0.4).sum()

    def loss(weights: Floats) -> tuple[float, Floats]:
        logits = np.where(present, features @ weights, -1e9)
        logits -= logits.max(axis=1, keepdims=True)
        logs = logits - np.log(np.exp(logits).sum(axis=1, keepdims=True))
        chances = np.exp(logs)
        expected = (chances * regret).sum(axis=1, keepdims=True)
        value = importance * (expected - 0.2 * (wanted * logs).sum(axis=1, keepdims=True))
        slope = importance * (chances * (regret - expected) + 0.2 * (chances - wanted))
        return value.sum() + 1e-4 * weights @ weights, np.tensordot(slope, features, 2) + 2e-4 * weights

    weights = minimize(loss, np.zeros(features.shape[2]), jac=True, method="L-BFGS-B", tol=1e-6).x
    first = np.where(present, features @ weights, -np.inf).argmax(axis=1, keepdims=True)
    return weights, float((importance * np.take_along_axis(regret, first, axis=1)).sum())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", nargs="+", type=Path)
    parser.add_argument("--features", type=int, default=25, help="FEATURES in ordering.rs")
    args = parser.parse_args()

    numbers = np.concatenate([np.fromfile(path, dtype="<i4") for path in args.samples])
    samples = numbers.reshape(-1, 1 + LANES * (1 + args.features))
    print("//! The move ordering's weights by class and feature. Written by scripts/fit_ordering.py.\n")
    print("#[rustfmt::skip]")
    print(f"pub(super) static WEIGHTS: [[i32; {args.features}]; {CLASSES}] = [")
    for number in range(CLASSES):
        rows = samples[samples[:, 0] == number, 1:].reshape(-1, LANES, 1 + args.features).astype(float)
        weights, regret = fit(rows[:, :, 0], np.ascontiguousarray(rows[:, :, 1:]))
        print(f"class {number}: {len(rows)} samples, regret {regret:.3f}", file=sys.stderr)
        print(f"    {np.round(weights * SCALE).astype(int).tolist()},")
    print("];")


if __name__ == "__main__":
    main()
