"""Stochastic gradient descent for the networks, which goes on where it was stopped."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import jax
import numpy as np
import optax
import safetensors.numpy

from .tool import Arrays

# One game in so many is kept out, to judge by.
HELD_OUT = 40

# From the weights, the name of a set, a batch of it and the share of training that is done, to the loss
# and the figures to print.
Loss = Callable[[Arrays, str, Arrays, Any], tuple[jax.Array, Arrays]]


def descend(
    weights: Arrays,
    loss: Loss,
    sets: Sequence[tuple[str, Arrays]],
    state: Path,
    *,
    epochs: int,
    rate: float,
    batch: int,
    decay: float,
) -> Arrays:
    """AdamW. The rate rises quickly and then falls evenly to nothing. `state` keeps each whole epoch."""
    random = np.random.default_rng(1)

    def batches(is_held_out: bool) -> list[tuple[str, Arrays, np.ndarray]]:
        found = []
        for name, samples in sets:
            rows = random.permutation(np.flatnonzero((samples["game"] % HELD_OUT == 0) == is_held_out))
            size = max(1, min(batch, len(rows)))
            found += [(name, samples, rows[end - size : end]) for end in range(size, len(rows) + 1, size)]
        return [found[index] for index in random.permutation(len(found))]

    def step(weights: Arrays, moments: Any, name: str, chosen: Arrays, done: float) -> tuple[Arrays, Any]:
        slopes, _ = jax.grad(loss, has_aux=True)(weights, name, chosen, done)
        changes, moments = optimiser.update(slopes, moments, weights)
        pace = rate * jax.numpy.minimum(0.02 + 40 * done, 1 - done)
        return jax.tree.map(lambda weight, change: weight + pace * change, weights, changes), moments

    def pick(samples: Arrays, rows: np.ndarray) -> Arrays:
        return {key: array[rows] for key, array in samples.items()} | {"luck": random.integers(2**31)}

    def report(epoch: int) -> None:
        figures = [judge(weights, name, pick(samples, rows), 1.0)[1] for name, samples, rows in held_out]
        means = (f"{key} {np.mean([each[key] for each in figures]):.4f}" for key in figures[0])
        print(f"epoch {epoch}, held out:", ", ".join(means), flush=True)

    first = 0
    if state.exists():
        weights = safetensors.numpy.load_file(state)
        first = int(weights.pop("epochs"))
    optimiser = optax.adamw(1.0, b2=0.99, eps=1e-7, weight_decay=decay)
    moments, held_out = optimiser.init(weights), batches(True)
    learn, judge = jax.jit(step, static_argnums=2), jax.jit(loss, static_argnums=1)
    report(first)
    for epoch in range(first, epochs):
        lessons = batches(False)
        for number, (name, samples, rows) in enumerate(lessons):
            done = (epoch + number / len(lessons)) / epochs
            weights, moments = learn(weights, moments, name, pick(samples, rows), done)
        saved = {key: np.array(array) for key, array in weights.items()} | {"epochs": np.array(epoch + 1)}
        safetensors.numpy.save_file(saved, state.with_suffix(".partial"))
        state.with_suffix(".partial").replace(state)
        report(epoch + 1)
    return weights
