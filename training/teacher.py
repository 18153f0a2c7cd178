"""The teacher: a residual network that sees the whole board, and is far too slow to play.

It starts from what the built-in network of each rule knows of every cell, and learns what that misses.
"""

from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
import safetensors.numpy

from . import lessons
from .descent import descend
from .model import Opinion, judge
from .tool import CORE, Arrays, arrays

BUILT_IN = {"freestyle": "gomoku", "exact": "exact", "renju": "renju", "caro": "caro", "caro-exact": "caro"}
# Beside what the built-in network knows, a cell shows its three bits, the policy, the value and the mover.
PLANES = 6


def under(prefix: str, weights: Arrays) -> Arrays:
    return {name.removeprefix(prefix): array for name, array in weights.items() if name.startswith(prefix)}


def advise(weights: Arrays, rule: str, batch: Arrays) -> Opinion:
    cells, mover = batch["cells"], batch["mover"]
    base, knowledge = jax.lax.stop_gradient(judge(under(f"{rule}.base.", weights), cells, mover))
    bits = [(cells >> bit & 1).reshape(base.policy.shape) for bit in range(3)]
    hints = jnp.exp(lessons.log_policy(base, batch) / 2), jnp.tanh(base.value / 2)[:, None], mover[:, None]
    inputs = jnp.concatenate([knowledge, jnp.stack(jnp.broadcast_arrays(*bits, *hints), -1)], -1)
    stem = jnp.einsum("bci,bio->bco", inputs, weights[f"{rule}.stem"][mover])
    trunk = stem.reshape(*cells.shape, -1).astype(jnp.bfloat16)

    def convolve(planes: jax.Array, kernel: jax.Array) -> jax.Array:
        layout = "NHWC", "HWIO", "NHWC"
        active, kernel = jax.nn.relu(planes), kernel.astype(planes.dtype)
        return jax.lax.conv_general_dilated(active, kernel, (1, 1), "SAME", dimension_numbers=layout)

    def pool(planes: jax.Array) -> jax.Array:
        return jnp.concatenate([planes.mean((1, 2), dtype=float), planes.max((1, 2)).astype(float) / 4], -1)

    for first, second, spread in zip(weights["first"], weights["second"], weights["spread"], strict=True):
        inner = convolve(trunk, first)
        # Global pooling lets every cell know how the whole board stands.
        trunk += convolve(inner + (pool(inner) @ spread)[:, None, None].astype(inner.dtype), second)
    top = jax.nn.relu(trunk)
    value = jax.nn.relu(pool(top) @ weights["hidden"]) @ weights["value"]
    policy = (top.astype(float) @ weights["policy"]).reshape(base.policy.shape)
    return Opinion(base.value + value, base.margins, base.policy + policy)


def teacher(
    games: list[Path], out: Path, blocks: int = 6, channels: int = 96, epochs: int = 4, rate: float = 0.001
) -> None:
    """Train a teacher on files of games, of any rules. It wants a GPU."""
    sets, random = lessons.read(games), np.random.default_rng(1)

    def drawn(inputs: float, *shape: int) -> np.ndarray:
        return random.normal(0, inputs**-0.5, shape).astype(np.float32)

    # Each block and each head ends in zeros, so the teacher begins as the built-in network.
    kernel = blocks, 3, 3, channels, channels
    weights = {"first": drawn(9 * channels / 2, *kernel), "second": np.zeros(kernel, np.float32)}
    weights |= {"spread": drawn(8 * channels, blocks, 2 * channels, channels)}
    weights |= {"hidden": drawn(channels, 2 * channels, channels)}
    weights |= {name: np.zeros(channels, np.float32) for name in ("value", "policy")}
    bases: Arrays = {}
    for rule, _ in sets:
        base = arrays("unpack", CORE / f"eval/network/{BUILT_IN[rule]}.net")
        bases |= {f"{rule}.base.{name}": array for name, array in base.items()}
        inputs = base["policy"].shape[-1] + 4 * base["line_bias"].shape[-1] + PLANES
        weights[f"{rule}.stem"] = drawn(inputs, 2, inputs, channels)

    def loss(weights: Arrays, rule: str, batch: Arrays, _done: float) -> tuple[jax.Array, Arrays]:
        batch = lessons.varied(batch, rule)
        return lessons.losses(advise(weights | bases, rule, batch), batch)

    state = out.with_suffix(".state")
    weights = descend(weights, loss, sets, state, epochs=epochs, rate=rate, batch=512, decay=0.1)
    safetensors.numpy.save_file({name: np.array(array) for name, array in (weights | bases).items()}, out)
    state.unlink()
