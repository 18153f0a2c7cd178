"""The Connect Four solver's forecast of the score. Its sizes are those of solve/connect4/forecast.rs."""

from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
import optax

from .descent import adamw, descend, split
from .tool import Arrays, arrays

PLANES, COLUMNS, STRIDE, WIDTH, HIDDEN, HIGHEST_SCORE, WEIGHT_UNIT = 9, 7, 7, 128, 32, 21, 64
SCORES = 2 * HIGHEST_SCORE + 1
# The first layer is shared, and each side to move has its own two more.
SHAPES = {
    "first": (PLANES * COLUMNS * STRIDE, WIDTH),
    "second": (2, HIDDEN, WIDTH),
    "third": (2, SCORES, HIDDEN),
}


def as_bytes(weights: jax.typing.ArrayLike) -> jax.Array:
    return jnp.clip(weights, -127 / WEIGHT_UNIT, 127 / WEIGHT_UNIT)


def loss(weights: Arrays, batch: Arrays) -> tuple[jax.Array, Arrays]:
    first, second, third = (as_bytes(weights[name]) for name in SHAPES)
    bits = jnp.unpackbits(batch["planes"], axis=2, count=COLUMNS * STRIDE, bitorder="little")
    boards = bits.reshape(-1, PLANES, COLUMNS, STRIDE).astype(float)
    boards = boards.at[::2].set(boards[::2, :, ::-1])
    side = (boards[:, 0] + boards[:, 4]).sum((1, 2)).astype(int) % 2
    hidden = jnp.einsum("bi,soi->bso", jax.nn.relu(boards.reshape(len(side), -1) @ first), second)
    logits = jnp.einsum("bsi,soi->bso", jax.nn.relu(hidden), third)[jnp.arange(len(side)), side]
    classes = batch["score"] + HIGHEST_SCORE
    mean = optax.softmax_cross_entropy_with_integer_labels(logits, classes).mean()
    return mean, {"loss": mean, "right": (logits.argmax(1) == classes).mean()}


def forecast(out: Path, games: int = 170_000, steps: int = 12_000, seed: int = 1) -> None:
    """Train the Connect Four solver's forecast on solved positions of random games."""
    samples, random = arrays("score-samples", games, seed), np.random.default_rng(seed)
    # Neighbours come from one game, so they are held out together.
    samples["game"] = np.arange(len(samples["score"])) // 100
    weights = {name: random.uniform(-0.1, 0.1, shape).astype(np.float32) for name, shape in SHAPES.items()}
    state = out.with_suffix(".state")
    batches, held_out = split(samples, 1024)
    weights = descend(
        weights,
        loss,
        lambda *_: batches,
        {"7x6": held_out},
        state,
        optimiser=adamw(),
        steps=steps,
        rate=0.006,
    )
    layers = (np.round(as_bytes(weights[name]) * WEIGHT_UNIT).astype(np.int8) for name in SHAPES)
    out.write_bytes(b"".join(layer.tobytes() for layer in layers))
    state.unlink()
