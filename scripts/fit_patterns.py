#!/usr/bin/env python3
"""Fit the estimate and the move order of free-placement boards, and print src/eval/patterns/weights.rs.

Reads the output of `inarow training patterns`. Needs NumPy and SciPy; see docs/training.md.
"""

import argparse
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from fitting import TARGET_UNITS, fit_estimate, fit_order, rust_array

FEATURES = 113
CLASSES = 8
# Pairs of shapes up to an open one, and the quiet rank, fill any empty area. With no weight on them, the size
# of the board does not matter.
BACKGROUND = [side + feature for side in (0, FEATURES) for feature in (*range(10), FEATURES - CLASSES)]
CELL_UNITS = 16


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", type=Path)
    data, at = np.fromfile(parser.parse_args().samples, dtype=np.uint8), 0
    targets, counts, choices = [], [], []
    while at < len(data):
        target, empty = map(int, data[at : at + 4].view("<u2"))
        rows = data[at + 4 : at + 4 + 16 * (1 + empty)].reshape(-1, 16)
        at += 4 + rows.size
        cells = rows[1:].copy()
        cells[:, 9:] += FEATURES
        targets.append(target / TARGET_UNITS)
        counts.append(np.concatenate([np.bincount(cells[:, 2:].ravel(), minlength=2 * FEATURES), rows[0]]))
        if (cells[:, 0] == 2).any():
            choices.append(cells[cells[:, 0] > 0])

    estimate = fit_estimate(np.array(counts, float), np.array(targets), 1e-3, BACKGROUND)
    mover, waiter, present = np.split(estimate, [FEATURES, 2 * FEATURES])
    moves = np.concatenate(choices)
    picks = moves[:, 2:].ravel()
    parts = np.ones(len(picks)), picks, np.arange(0, len(picks) + 1, 14)
    features = csr_array(parts, shape=(len(moves), 2 * FEATURES))
    features.sum_duplicates()
    order = fit_order(features, 1.0 * (moves[:, 0] == 2), list(map(len, choices)), BACKGROUND)
    attack, defence = np.split(order, 2)
    # The samples have no five points, and no open four for the mover, as those need no search. In caro they do.
    present[CLASSES - 2 : CLASSES] = 600, 2000
    attack[-2:] = 600, 1200
    defence[-1] = 900

    print("//! The grid's weights by feature. Written by scripts/fit_patterns.py.\n")
    for declaration, weights in [
        ("static MOVER: [i16; {}]", mover * CELL_UNITS),
        ("static WAITER: [i16; {}]", waiter * CELL_UNITS),
        ("static ATTACK: [i16; {}]", attack),
        ("static DEFENCE: [i16; {}]", defence),
        ("const PRESENT: [i32; {}]", present),
    ]:
        print(f"pub(super) {declaration.format(len(weights))} = {rust_array(weights)};")


if __name__ == "__main__":
    main()
