"""Checks of arguments. NumPy is imported only where it is needed, so that the command starts without it."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from numpy.typing import NDArray

MOST_HASH_MB = 1 << 20
MOST_THREADS = 256
LARGEST = 2**64 - 1


def within(name: str, number: int, least: int, most: int) -> int:
    """Returns `number` as an `int`, or raises if it is out of its range."""
    if not least <= operator.index(number) <= most:
        raise ValueError(f"{name} is {number}; expected {least} to {most}")
    return operator.index(number)


def limits(
    depth: int | None, nodes: int | None, seconds: float | None
) -> tuple[int | None, int | None, float | None]:
    """The limits of a search, as the native part takes them."""
    return (
        None if depth is None else within("depth", depth, 1, 1000),
        None if nodes is None else within("nodes", nodes, 1, LARGEST),
        seconds,
    )


def cell_bytes(boards: NDArray[Any], board_shape: tuple[int, ...], shape: tuple[int, int]) -> bytes:
    """The cells of `boards` as floats, which hold any wrong number well enough to name it."""
    height, width = shape
    if boards.dtype.kind not in "biufO":
        raise ValueError(f"a board is of type {boards.dtype}; expected numbers (Position.parse reads text)")
    if board_shape not in (shape, (height * width,)):
        raise ValueError(
            f"the shape of a board is {board_shape}; expected {shape} with the top row first, or ({height * width},)"
        )
    try:
        return boards.astype("float64").tobytes()
    except (TypeError, OverflowError) as error:
        raise ValueError(f"a cell is not 0, 1, 2 or -1: {error}") from None


def is_x(name: str, side: str | None) -> bool | None:
    if side not in (None, "x", "o"):
        raise ValueError(f"{name} is {side!r}; expected 'x' or 'o'")
    return None if side is None else side == "x"
