"""Stochastic gradient descent for the networks, which goes on where it was stopped."""

import time
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, count
from pathlib import Path
from typing import Any

import jax
import numpy as np
import optax
import safetensors.numpy

from .tool import Arrays

# One game in so many is kept out, to judge by, and no more than so many samples of those are used.
HELD_OUT, MOST_HELD_OUT = 20, 32_768
# The weights are saved, and judged, after every so many steps.
SAVE_EVERY = 2048
# The rate rises for so many steps, while the optimiser learns the sizes of the slopes.
WARM_UP = 100

# From the weights and a batch to the loss, and the figures to print. The batch's `done` is the share of steps made.
Loss = Callable[[Arrays, Arrays], tuple[jax.Array, Arrays]]


@jax.jit
def pick(samples: Arrays, rows: jax.Array) -> Arrays:
    return {key: array[rows] for key, array in samples.items()}


def in_batches(samples: Arrays, rows: np.ndarray, size: int) -> Iterator[Arrays]:
    """All have the same size, as each other size would be compiled anew."""
    return (
        pick(samples, each) for each in np.resize(rows.astype(np.int32), (max(1, len(rows) // size), size))
    )


def shuffled(samples: Arrays, size: int, among: np.ndarray) -> Iterator[Arrays]:
    return in_batches(samples, np.random.default_rng().permutation(np.flatnonzero(among)), size)


def by_turns(streams: Iterable[Iterator[Arrays]]) -> Iterator[Arrays]:
    """A batch of each in turn, until one runs out."""
    return chain.from_iterable(zip(*streams, strict=False))


def split(samples: Arrays, size: int) -> tuple[Iterator[Arrays], list[Arrays]]:
    """Endless batches to learn from, and those that are held out."""
    is_held_out, samples = samples["game"] % HELD_OUT == 0, jax.device_put(samples)
    endless = chain.from_iterable(shuffled(samples, size, ~is_held_out) for _ in count())
    return endless, list(in_batches(samples, np.flatnonzero(is_held_out)[:MOST_HELD_OUT], size))


def adamw() -> optax.GradientTransformation:
    return optax.adamw(1.0, b2=0.99, eps=1e-7, weight_decay=0.1)


def descend(
    weights: Arrays,
    loss: Loss,
    lessons: Callable[[int, Callable[[], Arrays]], Iterator[Arrays]],
    held_out: dict[str, list[Arrays]],
    state: Path,
    *,
    optimiser: optax.GradientTransformation,
    steps: int,
    rate: float,
    steady: float = 0,
) -> Arrays:
    """The rate rises quickly, holds for the share `steady` of the steps, and then falls evenly to nothing.

    `lessons` gives the batches that follow so many steps, and may ask for the latest weights to make them.
    """

    @jax.jit
    def learn(weights: Arrays, moments: Any, batch: Arrays, pace: float) -> tuple[Arrays, Any, Arrays]:
        slopes, figures = jax.grad(loss, has_aux=True)(weights, batch)
        changes, moments = optimiser.update(slopes, moments, weights)
        return jax.tree.map(lambda weight, change: weight + pace * change, weights, changes), moments, figures

    def report(step: int, learnt: list[Arrays]) -> None:
        print(f"step {step}, after {time.monotonic() - began:.0f} s")
        for name, batches in held_out.items():
            show(f"held out of {name}", [judge(weights, batch | {"done": 1.0})[1] for batch in batches])
        show("learnt", learnt)

    first, began, judge = 0, time.monotonic(), jax.jit(loss)
    if state.exists():
        weights = safetensors.numpy.load_file(state)
        first = int(weights.pop("steps"))
    weights = jax.device_put(weights)
    moments, learnt = optimiser.init(weights), list[Arrays]()
    report(first, learnt)
    batches = lessons(first, lambda: weights)
    for step, batch in zip(range(first + 1, steps + 1), batches, strict=False):
        done = (step - 1) / steps
        pace = rate * min((step - first) / WARM_UP, 1, (1 - done) / (1 - steady))
        weights, moments, figures = learn(weights, moments, batch | {"done": done}, float(pace))
        learnt.append(figures)
        if step % SAVE_EVERY == 0 or step == steps:
            saved = jax.device_get(weights) | {"steps": np.array(step)}
            safetensors.numpy.save_file(saved, state.with_suffix(".partial"))
            state.with_suffix(".partial").replace(state)
            report(step, learnt[-256:])
            learnt.clear()
    return weights


def show(name: str, figures: list[Arrays]) -> None:
    if figures := jax.device_get(figures):
        means = (f"{key} {np.mean([each[key] for each in figures]):.4f}" for key in figures[0])
        print(f"  {name}:", ", ".join(means), flush=True)
