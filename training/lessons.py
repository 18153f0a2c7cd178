"""Positions of self-play as the networks learn them, and the losses of an opinion of them."""

import json
from collections import defaultdict
from pathlib import Path

import jax
import jax.numpy as jnp
import optax

from .model import CHOICE, O, Opinion, X
from .tool import CP_PER_LOGIT, Arrays, arrays

# How much these losses count beside the value's.
POLICY_WEIGHT, MARGIN_WEIGHT = 0.06, 0.1
# The share of searches that should end beyond each margin.
TAIL = 0.1
# A proven result counts as a change of no more logits than this.
WIDEST_MARGIN = 5


def read(paths: list[Path]) -> list[tuple[str, Arrays]]:
    """A set of samples for each game and size, with the name of its rule."""
    by_game = defaultdict(list)
    for path in paths:
        with path.open() as file:
            by_game[json.loads(file.readline())["game"]].append(path)
    return [(rule_of(game), arrays("network-samples", *files)) for game, files in by_game.items()]


def rule_of(game: str) -> str:
    return "renju" if game.startswith("renju") else game.partition(" rule ")[2] or "freestyle"


def varied(batch: Arrays, rule: str) -> Arrays:
    """The batch under a random symmetry and, where the rule treats the colours alike, with half swapped."""
    cells, mover, luck = batch["cells"], batch["mover"], batch["luck"]
    best = jax.nn.one_hot(batch["best"], cells[0].size).reshape(cells.shape)
    for axis in (1, 2):
        cells, best = (jnp.where(luck >> axis & 1, jnp.flip(each, axis), each) for each in (cells, best))
    if cells.shape[1] == cells.shape[2]:
        cells, best = (jnp.where(luck & 1, each.swapaxes(1, 2), each) for each in (cells, best))
    if rule != "renju":
        cells = cells.at[::2].set(cells[::2] & CHOICE | (cells[::2] & X) << 1 | (cells[::2] & O) >> 1)
        mover = mover.at[::2].set(1 - mover[::2])
    return batch | {"cells": cells, "mover": mover, "best": best.reshape(len(cells), -1)}


def log_policy(opinion: Opinion, batch: Arrays) -> jax.Array:
    is_choice = (batch["cells"] == CHOICE).reshape(opinion.policy.shape)
    return jax.nn.log_softmax(jnp.where(is_choice, opinion.policy, -1e4))


def losses(opinion: Opinion, batch: Arrays) -> tuple[jax.Array, Arrays]:
    """The value's Kullback-Leibler divergence, the policy's cross entropy and the margins' pinball loss."""
    target = batch["target"]
    entropy = jax.scipy.special.entr(target) + jax.scipy.special.entr(1 - target)
    value = (optax.sigmoid_binary_cross_entropy(opinion.value, target) - entropy).mean()
    policy = -(batch["best"] * log_policy(opinion, batch)).sum() / batch["best"].sum()
    change = batch["score"] / CP_PER_LOGIT - jax.lax.stop_gradient(opinion.value)
    spare = opinion.margins - jnp.clip(jnp.stack([-change, change], 1), -WIDEST_MARGIN, WIDEST_MARGIN)
    margins = jnp.maximum(TAIL * spare, (TAIL - 1) * spare).sum(1).mean()
    total = value + POLICY_WEIGHT * policy + MARGIN_WEIGHT * margins
    return total, {"value": value, "policy": policy, "margins": margins}
