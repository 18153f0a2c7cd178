"""The engine's network in floats. docs/architecture.md describes it, and its file gives every size."""

from collections.abc import Sequence
from functools import cache, reduce
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from .tool import Arrays, arrays

REACH = 4
# Steps of a row and a column.
DIRECTIONS = (0, 1), (1, 0), (1, 1), (-1, 1)
# The bits of a cell. One off the board has both stones.
X, O, CHOICE = 1, 2, 4
# A row holds multiples of one in so many, and a byte at most 127 of them.
STEPS = 32
BYTE_LIMIT = 127 / STEPS


class Opinion(NamedTuple):
    value: jax.Array
    """The logit of the mover's expected result."""
    margins: jax.Array
    """How far a short search may end below that, and how far above."""
    policy: jax.Array
    """By cell, the logit of a move there."""


@cache
def row_table() -> np.ndarray:
    """The row of a line by its two arms. An arm has X's stones in its low four bits, and O's in the high."""
    return np.asarray(arrays("rows")["rows"])


@cache
def lines_of(height: int, width: int) -> np.ndarray:
    """By cell, direction and line: 1 if the cell lies on it. Lines too short for a five are left out."""
    row, column = np.divmod(np.arange(height * width), width)
    names = np.stack([row, column, row - column + width, row + column], 1) * 4 + np.arange(4)
    known, lengths = np.unique(names, return_counts=True)
    return np.asarray(names[:, :, None] == known[lengths > REACH], np.float32)


def stones_along(cells: jax.Array, distances: Sequence[int], o_shift: int) -> jax.Array:
    """By board, cell and direction: a bit for X's stone at each of the distances, and O's `o_shift` higher."""
    (count, height, width), edge = cells.shape, max(map(abs, distances))
    stones = jnp.pad(cells & (X | O), [(0, 0), (edge, edge), (edge, edge)], constant_values=X | O)
    bits = (stones & X).astype(jnp.int32) | (stones >> 1).astype(jnp.int32) << o_shift

    def line(up: int, across: int) -> jax.Array:
        starts = [(edge + far * up, edge + far * across) for far in distances]
        seen = [bits[:, y : y + height, x : x + width] << bit for bit, (y, x) in enumerate(starts)]
        return reduce(jnp.bitwise_or, seen)

    return jnp.stack([line(*step) for step in DIRECTIONS], -1).reshape(count, -1, 4)


def rows_of(cells: jax.Array) -> jax.Array:
    """By board, cell and direction: the row of the line."""
    before, after = (stones_along(cells, range(way, way * (REACH + 1), way), REACH) for way in (-1, 1))
    return jnp.asarray(row_table())[before, after]


def look_up(table: jax.Array, rows: jax.Array) -> jax.Array:
    """`table[rows]`. On a GPU the slopes of a common row would queue, so the boards spread over copies."""
    copies = 1 if jax.default_backend() == "cpu" else 32
    offsets = jnp.arange(len(rows)) % copies * len(table)
    return jnp.tile(table, (copies, 1)).at[rows + offsets[:, None, None]].get(mode="promise_in_bounds")


def judge(network: Arrays, cells: jax.Array, mover: jax.Array) -> tuple[Opinion, jax.Array]:
    """Also returns what each cell knows: its own numbers, and those of its four lines."""
    cell_channels, line_channels = network["policy"].shape[-1], network["line_bias"].shape[-1]
    on_line = lines_of(*cells.shape[1:])
    # The last board is the empty one, whose sums are taken off, so that the size does not matter.
    boards = jnp.concatenate([cells, jnp.zeros_like(cells[:1])])
    is_empty = (boards & (X | O) == 0).reshape(len(boards), -1, 1)
    rows, parts = rows_of(boards), cell_channels + line_channels * np.arange(4)
    *tables, x_gates, o_gates = jnp.split(network["rows"].astype(float), parts, -1)
    own, message, tilt = (look_up(table, rows) for table in tables)
    active = jax.nn.relu(own.sum(2)) * is_empty
    sent = jnp.clip(message.sum(2, keepdims=True) + tilt, 0, BYTE_LIMIT) * is_empty[..., None]
    lines = jax.nn.relu(jnp.einsum("bcdn,cdl->bln", sent, on_line) + network["line_bias"])
    sums = jnp.concatenate([active.sum(1), lines.sum(1)], -1)
    pooled = jnp.concatenate([(sums[:-1] - sums[-1]) / 16, lines[:-1].max(1) / 2], -1)

    def layer(name: str, inputs: jax.Array) -> jax.Array:
        both = jnp.einsum("bi,sio->bso", inputs, network[name]) + network[f"{name}_bias"]
        return jnp.where(mover[:, None] == 0, both[:, 0], both[:, 1])

    first = jax.nn.relu(layer("first", pooled))
    second = jax.nn.relu(layer("second", first))
    move_weights = jnp.clip(layer("policy", first / 8), -8, 127 / 16)
    seen = jnp.einsum("bln,cdl->bcdn", jnp.minimum(lines[:-1], BYTE_LIMIT), on_line)
    gate = look_up(jnp.concatenate([x_gates, o_gates]), rows[:-1] + mover[:, None, None] * len(x_gates))
    policy = (active[:-1] * move_weights[:, None]).sum(2) + 2 * (seen * gate).sum((2, 3))
    margins = jnp.concatenate([layer("fall", second), layer("rise", second)], -1)
    knowledge = jnp.concatenate([active[:-1], seen.reshape(*policy.shape, -1)], -1)
    return Opinion(layer("value", second)[:, 0], margins, policy), knowledge
