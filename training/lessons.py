"""Positions as the networks learn them, and the losses of an opinion of them."""

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import jax
import jax.numpy as jnp
import optax

from .descent import split
from .model import CHOICE, O, Opinion, X
from .tool import CP_PER_LOGIT, Arrays, arrays

# The share of searches that should end beyond each margin.
TAIL = 0.1
# A proven result counts as a change of no more logits than this.
WIDEST_MARGIN = 5
# A surprise is measured in margins of at least so many logits, and its weight rises so steeply about one margin.
LEAST_MARGIN, STEEPNESS = 0.2, 4
# Above 2, large errors count for more than they do in a mean.
ERROR_POWER = 2.5


def read(paths: list[Path], size: int) -> dict[str, tuple[Iterator[Arrays], list[Arrays]]]:
    """By game: endless batches of its self-play, and those that are held out."""
    by_game = defaultdict(list)
    found: dict[str, tuple[Iterator[Arrays], list[Arrays]]] = {}
    for path in paths:
        with path.open() as file:
            by_game[json.loads(file.readline())["game"]].append(path)
    for game, files in by_game.items():
        batches, held_out = split(arrays("network-samples", *files), size)
        found[game] = map(as_lesson, batches), list(map(as_lesson, held_out))
    return found


@jax.jit
def as_lesson(samples: Arrays) -> Arrays:
    ones = jnp.ones_like(samples["target"])
    best = jax.nn.one_hot(samples["best"], samples["cells"][0].size, dtype=jnp.float16)
    taught = {"best": best, "weight": ones, "score": samples["score"] / CP_PER_LOGIT, "margin_weight": ones}
    return {key: samples[key] for key in ("cells", "mover", "target")} | taught


def rule_of(game: str) -> str:
    return "renju" if game.startswith("renju") else game.partition(" rule ")[2] or "freestyle"


@jax.jit
def half_swapped(batch: Arrays) -> Arrays:
    """With the colours of every other board swapped, for a rule that treats them alike."""
    cells, mover = batch["cells"], batch["mover"]
    cells = cells.at[::2].set(cells[::2] & CHOICE | (cells[::2] & X) << 1 | (cells[::2] & O) >> 1)
    return batch | {"cells": cells, "mover": mover.at[::2].set(1 - mover[::2])}


def log_policy(opinion: Opinion, cells: jax.Array) -> jax.Array:
    is_choice = (cells == CHOICE).reshape(opinion.policy.shape)
    return jax.nn.log_softmax(jnp.where(is_choice, opinion.policy, -1e4))


def losses(opinion: Opinion, batch: Arrays) -> Arrays:
    """The mean of each loss. A fit chooses how much each counts.

    `value` and `policy` are Kullback-Leibler divergences, `error` is a power of the value's error, `optimism` is the
    policy's loss where the mover did better than expected, and `margins` is a pinball loss.
    """
    target, best, entropy = batch["target"], batch["best"].astype(float), jax.scipy.special.entr
    value = optax.sigmoid_binary_cross_entropy(opinion.value, target) - entropy(target) - entropy(1 - target)
    error = abs(jax.nn.sigmoid(opinion.value) - target) ** ERROR_POWER
    policy = -(best * log_policy(opinion, batch["cells"]) + entropy(best)).sum(1)
    ends = jnp.stack([batch["score"], jax.scipy.special.logit(target)])
    change = jnp.clip(ends - jax.lax.stop_gradient(opinion.value), -WIDEST_MARGIN, WIDEST_MARGIN).mean(0)
    rise = jnp.maximum(jax.lax.stop_gradient(opinion.margins[:, 1]), LEAST_MARGIN)
    optimism = policy * jax.nn.sigmoid(STEEPNESS * (change / rise - 1))
    spare = opinion.margins - jnp.stack([-change, change], 1)
    margins = jnp.maximum(TAIL * spare, (TAIL - 1) * spare).sum(1)
    each = {"value": value, "error": error, "policy": policy, "optimism": optimism, "margins": margins}
    return {name: (each[name] * weight).mean() for name, weight in weights_of(batch).items()}


def weights_of(batch: Arrays) -> Arrays:
    """For each loss, in the order of src/losses.rs: how much each position counts."""
    weights = dict.fromkeys(("value", "error", "policy", "optimism"), batch["weight"])
    return weights | {"margins": batch["margin_weight"]}
