"""Proofs that anyone can check."""

from __future__ import annotations

from typing import Literal

from . import _native
from ._position import Position


class Proof:
    """The whole strategy behind a result.

    `Proof(text)` reads the JSON of `inarow prove`, and checks it by the plain rules alone. A proof that does not
    hold raises `ValueError`.
    """

    def __init__(self, json: str) -> None:
        self._core = _native.Proof(json)

    @property
    def position(self) -> Position:
        """What it is about."""
        return Position._of(self._core.position())

    @property
    def result(self) -> Literal["x", "o", "draw"]:
        """The result with best play."""
        return self._core.result()

    def to_json(self) -> str:
        """The form that `Proof` and `inarow verify` read."""
        return self._core.to_json()

    def to_sgf(self) -> str:
        """A tree of variations, for Renju programs."""
        return self._core.to_sgf()

    def __str__(self) -> str:
        return self._core.to_text()

    def __repr__(self) -> str:
        return f"<Proof: {self._core.summary()}>"

    def __reduce__(self) -> tuple[type[Proof], tuple[str]]:
        return Proof, (self.to_json(),)


def prove(
    position: Position,
    *,
    seconds: float | None = None,
    hash_mb: int = 64,
    threads: int = 1,
    positional: Literal["x", "o"] | None = None,
) -> Proof:
    """Finds a proof as `inarow prove` does. Raises `TimeoutError` after `seconds`, and `ValueError` if none can be had.

    On a large board, the side `positional` may also win by moves that threaten nothing.
    """
    proof, limits = object.__new__(Proof), _native.Limits(None, None, seconds)
    proof._core = _native.Proof.find(position._core, hash_mb, threads, limits, positional)
    return proof
