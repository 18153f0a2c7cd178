#!/usr/bin/env python3
"""Fit the estimate and the move order of gravity boards, and print src/eval/gravity/weights.rs.

Reads the output of `inarow training gravity`. Needs NumPy and SciPy; see docs/training.md.
"""

import argparse
from pathlib import Path
from typing import Any

import numpy as np

from fitting import TARGET_UNITS, fit_estimate, fit_order, rust_array

KINDS = 8
POSITION_FEATURES = 38
MOVE_FEATURES = 14
WEIGHT_UNITS = 16


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", type=Path)
    data, at = np.fromfile(parser.parse_args().samples, dtype="<i2"), 0
    by_kind: list[list[Any]] = [[] for _ in range(KINDS)]
    while at < len(data):
        target, kind, count = data[at : at + 3].view("<u2").tolist()
        features = data[at + 3 : at + 3 + POSITION_FEATURES]
        at += 3 + POSITION_FEATURES
        choices = data[at : at + count * (1 + MOVE_FEATURES)].reshape(count, -1)
        at += choices.size
        by_kind[kind].append((target / TARGET_UNITS, features, choices))

    if not all(by_kind):
        parser.error(
            "the games must cover boards of odd and even height, each with k = 4 and with a longer k"
        )
    estimates, policies = [], []
    for targets, positions, all_choices in (zip(*samples, strict=True) for samples in by_kind):
        estimates.append(fit_estimate(np.array(positions, float), np.array(targets), 1e-4, []))
        judged = [choices for choices in all_choices if choices[:, 0].any()]
        moves = np.concatenate(judged).astype(float)
        policies.append(fit_order(moves[:, 1:].copy(), moves[:, 0], list(map(len, judged)), []))

    print(
        "//! The gravity board's weights, by kind and then by feature. Written by scripts/fit_gravity.py.\n"
    )
    for name, weights in [("EVAL", estimates), ("POLICY", policies)]:
        declaration = f"{name}: [[i16; {len(weights[0])}]; {len(weights)}]"
        print(f"pub(super) static {declaration} = {rust_array(WEIGHT_UNITS * np.array(weights))};")


if __name__ == "__main__":
    main()
