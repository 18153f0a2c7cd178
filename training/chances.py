"""The winning chances that go with a score, by multinomial logistic regression on the records of self-play."""

import json
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from .tool import CORE, CP_PER_LOGIT, write_tables

# Each game's table in the engine, and the cells of its board.
GAMES = {
    "connect4": ("GRAVITY", 42),
    "gomoku": ("FREESTYLE", 225),
    "gomoku rule exact": ("EXACT", 225),
    "renju": ("RENJU", 225),
    "gomoku rule caro": ("CARO", 225),
}
# The weights are kept in thousandths.
UNITS = 1000
MOST_LOGITS = 10
# One pair of games in so many is held out.
HOLD_OUT = 4


def features(cp: np.ndarray, stage: np.ndarray) -> np.ndarray:
    """For each position, the features of a win, a draw and a loss. `framework/chances.rs` has the same."""
    lead = np.clip(cp / CP_PER_LOGIT, -MOST_LOGITS, MOST_LOGITS)
    terms = [lead * (1 - stage), lead * stage, np.tanh(lead), np.ones_like(stage), stage, stage**2]
    win = np.stack(terms, axis=-1)
    return np.stack([win, 0 * win, win * [-1, -1, -1, 1, 1, 1]], axis=1)


def read_samples(records: list[Path]) -> dict[str, np.ndarray]:
    """By game, a row for each estimate: cp, stage, result (0 for a win, 1, 2), and the number of its pair."""
    rows: dict[str, list[tuple[float, ...]]] = {game: [] for game in GAMES}
    for record in (json.loads(line) for path in records for line in path.read_text().splitlines()):
        if record["game"] not in GAMES or record["reason"] not in ("line", "no_moves", "only_forbidden"):
            continue
        for stones, score in enumerate(record["scores"], record["opening_plies"]):
            if score and score.startswith("cp") and not score.endswith("exact"):
                result = ["p1win", "draw", "p2win"].index(record["result"])
                stage, pair = stones / GAMES[record["game"]][1], (record["number"] - 1) // 2
                rows[record["game"]].append(
                    (int(score[3:]), stage, 2 - result if stones % 2 else result, pair)
                )
    if missing := [game for game in GAMES if not rows[game]]:
        raise SystemExit(f"the records have no game of {', '.join(missing)}")
    return {game: np.array(rows[game]) for game in GAMES}


def fit(inputs: np.ndarray, results: np.ndarray) -> np.ndarray:
    """The weights of the score may not be negative, so that a higher score never has worse chances."""

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        shares = softmax(inputs @ weights, axis=1)
        gradient = np.einsum("nr,nrw->w", shares - results, inputs) / len(inputs)
        return -np.log((shares * results).sum(axis=1)).mean(), gradient

    bounds = [(0.1, None)] + [(0, None)] * 2 + [(None, None)] * 3
    return np.asarray(minimize(loss, np.zeros(6), jac=True, method="L-BFGS-B", bounds=bounds).x)


def print_calibration(shares: np.ndarray, results: np.ndarray) -> None:
    """The foretold and the real per cents of wins, draws and losses, by fifths of the expected score."""
    bins = np.minimum((shares @ [1, 0.5, 0] * 5).astype(int), 4)
    miss = 0.0
    for index in np.unique(bins):
        foretold, real = (100 * table[bins == index].mean(axis=0) for table in (shares, results))
        count = (bins == index).sum()
        miss += np.abs(foretold - real).mean() * count / len(bins)
        print(
            f"  {20 * index}-{20 * index + 20}%: {count} positions, foretold {foretold.round()}, real {real.round()}"
        )
    print(f"  mean miss {miss:.1f} points")


def chances(records: list[Path], out: Path = CORE / "framework/chance_weights.rs") -> None:
    """Fit the winning chances to records of `inarow match`, and show them on held-out games."""
    tables = {}
    for game, samples in read_samples(records).items():
        cp, stage, result, pair = samples.T
        inputs, results, is_held = features(cp, stage), np.eye(3)[result.astype(int)], pair % HOLD_OUT == 0
        weights = fit(inputs[~is_held], results[~is_held])
        print(f"{game}: {len(set(pair[~is_held]))} pairs of games fitted, {len(set(pair[is_held]))} held out")
        print_calibration(softmax(inputs[is_held] @ weights, axis=1), results[is_held])
        tables[f"const {GAMES[game][0]}: i32"] = weights * UNITS
    write_tables(out, "The weights of the winning chances, from `python -m training chances`.", tables)
