"""What fours and threes decide, on many boards at once, from the engine's own table of shapes.

It serves only to train. Two open threes are always forbidden to Black, though Renju allows a few such moves, and
Caro's defences are left out.
"""

from functools import cache
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from .model import CHOICE, O, X, stones_along
from .tool import Arrays, arrays

# The engine's `Shape`.
FOUL, OPEN_THREE, FREE_THREE, FOUR, OPEN_FOUR, FIVE, SHAPE_COUNT = 1, 9, 10, 11, 12, 13, 14
AROUND = -5, -4, -3, -2, -1, 1, 2, 3, 4, 5


class Settled(NamedTuple):
    cells: jax.Array
    mover: jax.Array
    is_over: jax.Array
    result: jax.Array
    """For the mover, where it is over: 1, 0 or -1."""


def table_of(rule: str) -> np.ndarray:
    return np.asarray(arrays("shapes", "renju" if rule == "renju" else f"gomoku rule {rule}")["shapes"][0])


@cache
def surroundings(height: int, width: int) -> np.ndarray:
    """By cell: 1 for each cell that is worth trying with a stone there. The centre always is."""
    row, column = np.divmod(np.arange(height * width), width)
    up, across = (abs(each[:, None] - each) for each in (row, column))
    is_in_line = (up == across) | (up * across == 0)
    is_central = np.maximum(abs(2 * row - height + 1), abs(2 * column - width + 1)) <= 1
    return np.asarray((np.maximum(up, across) <= 2 + is_in_line) | is_central, np.float32)


def shapes_of(rule: Arrays, cells: jax.Array, mover: jax.Array) -> tuple[jax.Array, jax.Array]:
    """By board, cell and direction: what a stone of the mover's would make, and one of the other side's."""
    is_empty = (cells & (X | O) == 0).reshape(len(cells), -1, 1)
    both = rule["shapes"][stones_along(cells, AROUND, len(AROUND))] * is_empty
    shift = 4 * mover[:, None, None].astype(jnp.uint8)
    return both >> shift & 15, both >> (4 - shift) & 15


def threats(shapes: jax.Array, can_foul: jax.Array) -> tuple[jax.Array, jax.Array, jax.Array, jax.Array]:
    """By cell: whether a stone makes a five, two ways to a five, or a four, and whether it is forbidden."""
    five, fours = (shapes == FIVE).any(2), ((shapes == FOUR) | (shapes == OPEN_FOUR)).sum(2)
    threes = ((shapes == OPEN_THREE) | (shapes == FREE_THREE)).sum(2)
    is_banned = can_foul[:, None] & ~five & ((shapes == FOUL).any(2) | (fours > 1) | (threes > 1))
    return five, ((shapes == OPEN_FOUR).any(2) | (fours > 1)) & ~is_banned, fours > 0, is_banned


def settle(rule: Arrays, cells: jax.Array, mover: jax.Array) -> Settled:
    """Blocks fours for as long as there are any, and then marks the moves worth trying."""

    def look(carried: tuple[Settled, jax.Array]) -> tuple[Settled, jax.Array]:
        (cells, mover, *_), _ = carried
        own, other = shapes_of(rule, cells, mover)
        five, open_four, four, is_banned = threats(own, rule["has_fouls"] & (mover == 0))
        their_five, their_open_four, their_four, _ = threats(other, rule["has_fouls"] & (mover == 1))
        stones = cells.reshape(five.shape) & (X | O)
        is_near = (stones > 0).astype(float) @ surroundings(*cells.shape[1:]) > 0
        faces_four, faces_three = their_five.any(1, keepdims=True), their_open_four.any(1, keepdims=True)
        wanted = jnp.where(faces_four, their_five, jnp.where(faces_three, their_four | four, is_near))
        choices = wanted & (stones == 0) & ~is_banned
        is_won = five.any(1) | open_four.any(1) & ~faces_four[:, 0]
        is_lost = (their_five.sum(1) > 1) | (faces_four | faces_three)[:, 0] & ~choices.any(1)
        is_over = is_won | is_lost | ~choices.any(1)
        blocks = faces_four[:, 0] & ~is_over
        marks = choices * jnp.where(blocks, X + mover, CHOICE)[:, None]
        cells = (stones | marks).astype(jnp.uint8).reshape(cells.shape)
        return Settled(
            cells, mover ^ blocks, is_over, jnp.where(is_won, 1, -is_lost.astype(int))
        ), blocks.any()

    start = Settled(cells, mover, jnp.zeros(len(cells), bool), jnp.zeros(len(cells), int))
    return jax.lax.while_loop(lambda carried: carried[1], look, (start, jnp.array(True)))[0]
