#!/usr/bin/env python3
"""Fit the estimate and the move order of free-placement boards, and print src/board/grid/weights.rs.

Reads the output of `inarow training patterns`. Needs NumPy and SciPy; see docs/training.md.
"""

import argparse
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

FEATURES = 113
RANKS = 8
# Pairs of shapes up to an open one, and the quiet rank, fill any empty area. With no weight on them, the size
# of the board does not matter.
BACKGROUND = [*range(10), FEATURES - RANKS]
CP_PER_LOGIT = 200
CELL_UNITS = 16
PROMISE_PER_LOGIT = 32
WON = 10_000

Floats = NDArray[np.float64]


@dataclass
class Samples:
    """By position: a target, and counts of features. By choice of a move: its features, and if it was best."""

    targets: Floats
    counts: Floats
    choices: NDArray[Any]
    is_best: Floats
    first_choices: NDArray[Any]


def read(paths: list[Path]) -> Samples:
    targets, counts, choices = [], [], []
    for data in (np.fromfile(path, dtype=np.uint8) for path in paths):
        at = 0
        while at < len(data):
            result, score, empty = map(int, data[at : at + 6].view("<i2"))
            rows = data[at + 6 : at + 6 + 16 * (1 + empty)].reshape(-1, 16)
            at += 6 + rows.size
            cells = rows[1:].copy()
            cells[:, 9:] += FEATURES
            targets.append(0.4 * (result + 1) / 2 + 0.6 * expit(score / CP_PER_LOGIT))
            counts.append(
                np.concatenate([np.bincount(cells[:, 2:].ravel(), minlength=2 * FEATURES), rows[0]])
            )
            # Where every move loses, the best teaches nothing.
            if score > -WON and (cells[:, 0] == 2).any():
                choices.append(cells[cells[:, 0] > 0])
    starts, joined = np.cumsum([0, *map(len, choices)])[:-1], np.concatenate(choices)
    return Samples(
        np.array(targets), np.array(counts, float), joined[:, 2:], 1.0 * (joined[:, 0] == 2), starts
    )


def descend(loss: Callable[[Floats], tuple[float, Floats]], spread: Floats, penalty: float) -> Floats:
    """Minimises `loss` plus a penalty on large weights, in units that make the problem well conditioned."""
    units = 1 / np.sqrt(spread + penalty)
    units[BACKGROUND] = units[FEATURES:][BACKGROUND] = 0

    def scaled(point: Floats) -> tuple[float, Floats]:
        weights = point * units
        value, slope = loss(weights)
        return value + penalty * float(weights @ weights), (slope + 2 * penalty * weights) * units

    found = minimize(scaled, np.zeros(len(units)), jac=True, method="L-BFGS-B", options={"maxiter": 150})
    print(f"loss {found.fun:.4f}", file=sys.stderr)
    return np.asarray(found.x * units)


def fit_estimate(samples: Samples) -> Floats:
    """Logistic regression."""

    def loss(weights: Floats) -> tuple[float, Floats]:
        logits = samples.counts @ weights
        value = np.logaddexp(0, logits) - samples.targets * logits
        return value.mean(), (expit(logits) - samples.targets) @ samples.counts / len(logits)

    return descend(loss, samples.counts.var(axis=0), 1e-3)


def fit_order(samples: Samples) -> Floats:
    """A softmax over each position's choices."""
    starts = samples.first_choices
    lengths = np.diff(starts, append=len(samples.choices))
    rows = np.ascontiguousarray(samples.choices).view("V14").ravel()
    kinds, kind_of = np.unique(rows, return_inverse=True)
    features = kinds.view(np.uint8).reshape(-1, 14)

    def by_feature(by_choice: Floats) -> Floats:
        by_kind = np.bincount(kind_of, by_choice, len(features))
        return np.bincount(features.ravel(), by_kind.repeat(14), 2 * FEATURES) / len(starts)

    def loss(weights: Floats) -> tuple[float, Floats]:
        logits = weights[features].sum(axis=1)[kind_of]
        odds = np.exp(logits)
        totals = np.add.reduceat(odds, starts)
        value = (np.log(totals).sum() - logits @ samples.is_best) / len(starts)
        return float(value), by_feature(odds / totals.repeat(lengths) - samples.is_best)

    return descend(loss, by_feature(samples.is_best), 1e-4)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", nargs="+", type=Path)
    samples = read(parser.parse_args().samples)
    print(f"{len(samples.targets)} positions", file=sys.stderr)
    mover, waiter, present = np.split(fit_estimate(samples) * CP_PER_LOGIT, [FEATURES, 2 * FEATURES])
    attack, defence = np.split(fit_order(samples) * PROMISE_PER_LOGIT, 2)
    # The samples have no five points, and no open four for the mover, as those need no search. In caro they do.
    present[RANKS - 2 : RANKS] = 600, 2000
    attack[-2:] = 600, 1200
    defence[-1] = 900

    print("//! The grid's weights by feature. Written by scripts/fit_patterns.py.\n")
    print("use super::crossing::{FEATURES, Rank};\n")
    for declaration, weights in [
        ("static MOVER: [i16; FEATURES]", mover * CELL_UNITS),
        ("static WAITER: [i16; FEATURES]", waiter * CELL_UNITS),
        ("static ATTACK: [i16; FEATURES]", attack),
        ("static DEFENCE: [i16; FEATURES]", defence),
        ("const PRESENT: [i32; 2 * Rank::COUNT]", present),
    ]:
        print(f"pub(super) {declaration} = {np.round(weights).astype(int).tolist()};")


if __name__ == "__main__":
    main()
