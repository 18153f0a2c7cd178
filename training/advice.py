"""The teacher: a residual network that sees the whole board, and is far too slow to play.

It starts from what a network of the engine's, its *base*, knows of every cell, and learns what that misses.
"""

import jax
import jax.numpy as jnp
import numpy as np

from .lessons import log_policy
from .model import Opinion, judge
from .tactics import SHAPE_COUNT, shapes_of, table_of, threats
from .tool import CORE, Arrays, arrays

# The rules that it knows, and the built-in network that is each one's base.
BASES = {"renju": "renju", "freestyle": "gomoku", "exact": "exact"}
# A cell shows each side's shapes, its three bits, where each side may not play, and the base's policy and value.
PLANES = 2 * 4 * SHAPE_COUNT + 8
# The arrays that hold a convolution for each block.
KERNELS = "first", "second"


def known(rule: str) -> str:
    if rule not in BASES:
        raise SystemExit(f"a teacher knows {', '.join(BASES)}, and not {rule}")
    return rule


def new_teacher(blocks: int, channels: int) -> Arrays:
    """Each block and each head ends in zeros, so it begins with its bases' opinions."""
    random = np.random.default_rng(1)

    def drawn(inputs: float, *shape: int) -> np.ndarray:
        return random.normal(0, inputs**-0.5, shape).astype(np.float32)

    weights: Arrays = {}
    for rule, name in BASES.items():
        base = arrays("unpack", CORE / f"eval/network/{name}.net")
        base["rows"] = base["rows"].astype(np.float16)
        weights |= {f"{rule}.{name}": array for name, array in base.items()}
    facts, kernel = (
        base["policy"].shape[-1] + 4 * base["line_bias"].shape[-1],
        (blocks, 3, 3, channels, channels),
    )
    weights |= {"planes": drawn(16, PLANES, channels), "known": drawn(facts, len(BASES), 2, facts, channels)}
    weights |= {"side": np.zeros((len(BASES), 2, channels), np.float32)}
    weights |= {"first": drawn(9 * channels / 2, *kernel), "second": np.zeros(kernel, np.float32)}
    weights |= {"spread": drawn(8 * channels, blocks // 2, 2 * channels, channels)}
    weights |= {"hidden": drawn(channels, 2 * channels, channels)}
    return weights | {name: np.zeros(channels, np.float32) for name in ("value", "policy")}


def take_apart(teacher: Arrays) -> tuple[Arrays, dict[str, Arrays]]:
    """The weights that are learnt, and for each rule all that is fixed."""

    def fixed(number: int, rule: str) -> Arrays:
        base = {name.partition(".")[2]: array for name, array in teacher.items() if name.startswith(rule)}
        return {"number": number, "base": base, "shapes": table_of(rule), "has_fouls": rule == "renju"}

    rules = {rule: jax.device_put(fixed(number, rule)) for number, rule in enumerate(BASES)}
    return {name: array for name, array in teacher.items() if "." not in name}, rules


def advise(weights: Arrays, rule: Arrays, cells: jax.Array, mover: jax.Array) -> Opinion:
    half = jnp.bfloat16
    base, knowledge = jax.lax.stop_gradient(judge(rule["base"], cells, mover))
    shapes = shapes_of(rule, cells, mover)
    bits = [
        (cells >> bit & 1).reshape(base.policy.shape)
        for bit in (mover[:, None, None], 1 - mover[:, None, None], 2)
    ]
    bans = [threats(shapes[side], rule["has_fouls"] & (mover == side))[3] for side in (0, 1)]
    hints = jnp.exp(log_policy(base, cells) / 2), jnp.tanh(base.value / 2)[:, None], 1
    others = jnp.stack([each.astype(half) for each in jnp.broadcast_arrays(*bits, *bans, *hints)], -1)
    made = jax.nn.one_hot(jnp.concatenate(shapes, -1), SHAPE_COUNT, dtype=half).reshape(
        *base.policy.shape, -1
    )
    trunk = jnp.concatenate([made, others], -1) @ weights["planes"].astype(half)
    for_x, for_o = (knowledge.astype(half) @ each for each in weights["known"][rule["number"]].astype(half))
    trunk += jnp.where(mover[:, None, None] == 0, for_x, for_o)
    trunk = (trunk + weights["side"][rule["number"], mover, None].astype(half)).reshape(*cells.shape, -1)

    def normalised(planes: jax.Array) -> jax.Array:
        wide = planes.astype(float)
        return jax.nn.relu(wide * jax.lax.rsqrt((wide * wide).mean(-1, keepdims=True) + 1e-3)).astype(half)

    def convolve(planes: jax.Array, kernel: jax.Array) -> jax.Array:
        layout = "NHWC", "HWIO", "NHWC"
        return jax.lax.conv_general_dilated(
            planes, kernel.astype(half), (1, 1), "SAME", dimension_numbers=layout
        )

    def pool(planes: jax.Array) -> jax.Array:
        return jnp.concatenate([planes.mean((1, 2), dtype=float), planes.max((1, 2)).astype(float) / 4], -1)

    for block, (first, second) in enumerate(zip(weights["first"], weights["second"], strict=True)):
        inner = convolve(normalised(trunk), first)
        if block % 2:
            # Global pooling lets every cell know how the whole board stands.
            inner += (pool(inner) @ weights["spread"][block // 2])[:, None, None].astype(half)
        trunk += convolve(jax.nn.relu(inner), second)
    top = normalised(trunk)
    value = jax.nn.relu(pool(top) @ weights["hidden"]) @ weights["value"]
    policy = (top.astype(float) * weights["policy"]).sum(-1).reshape(base.policy.shape)
    return Opinion(base.value + value, base.margins, base.policy + policy)
