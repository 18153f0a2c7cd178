"""Games with their variations, as SGF and RenLib's .lib hold them."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from . import _native
from ._games import read_each
from ._native import Opening
from ._position import Position


@dataclass(eq=False, slots=True)
class Node:
    """A move of a tree, or its root. The first child goes on with the main line."""

    move: str | None = None
    """The cell, also in a game with gravity, or `"pass"`. The root has `None`."""
    parent: Node | None = field(default=None, repr=False)
    comment: str = ""
    marked: bool = False
    labels: dict[str, str] = field(default_factory=dict)
    """Texts to show on the board after the move, by cell."""
    properties: list[tuple[str, str]] = field(default_factory=list)
    """Any other SGF properties."""
    children: list[Node] = field(default_factory=list, repr=False)

    @property
    def moves(self) -> list[str]:
        """The moves from the root to here."""
        moves, node = [], self
        while node.parent and node.move:
            moves.append(node.move)
            node = node.parent
        return moves[::-1]

    def add(self, move: str, comment: str = "") -> Node:
        """A new last child. Its move is checked when the tree is saved."""
        self.children.append(Node(move, self, comment))
        return self.children[-1]

    def walk(self) -> Iterator[Node]:
        """This node and all below it, depth first."""
        pending = [self]
        while pending:
            yield (node := pending.pop())
            pending.extend(reversed(node.children))


class GameTree:
    """A game with its variations and comments. A new one is empty."""

    def __init__(self, game: str = "renju") -> None:
        self.root = Node()
        self._fields: dict[str, Any] = {"game": Position(game).game}

    @property
    def opening(self) -> Opening | None:
        """The rule and the steps by which the main line began, if the file tells them."""
        steps = self._fields.get("openingSteps")
        return Opening(steps, self._fields["game"]) if steps else None

    @property
    def offers(self) -> list[str]:
        """The fifth moves that Black offered."""
        return list(self._fields.get("offers", []))

    def position(self, node: Node) -> Position:
        """The position after the move of `node`."""
        game, fen = self._fields["game"], self._fields.get("start")
        return (Position.parse(fen, game, "fen") if fen else Position(game)).play(*node.moves)

    def annotated(
        self, *, depth: int | None = None, nodes: int | None = None, seconds: float | None = None
    ) -> GameTree:
        """A copy with the review of the main line, as `inarow review --annotate` writes it."""
        return _from_json(_native.annotate(self._to_json(), _native.Limits(depth, nodes, seconds)))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes `.sgf` or `.lib`, as `path` ends. It replaces no file of another kind."""
        _native.save_game(self._to_json(), path)

    def __reduce__(self) -> tuple[Any, ...]:
        # Node by node, a long game would pass the limit of recursion.
        return _from_json, (self._to_json(),)

    def _to_json(self) -> str:
        indices: dict[Node, int | None] = {self.root: None}
        moves: list[dict[str, Any]] = []
        for node in self.root.walk():
            if node is not self.root:
                moves.append({"cell": node.move, "parent": indices.pop(node), **_notes(node)})
            indices.update(dict.fromkeys(node.children, len(moves) - 1 if moves else None))
        return json.dumps({**self._fields, **_notes(self.root), "moves": moves})


def _notes(node: Node) -> dict[str, Any]:
    notes = {
        "comment": node.comment,
        "marked": node.marked,
        "labels": list(node.labels.items()),
        "properties": node.properties,
    }
    return {name: value for name, value in notes.items() if value}


def _node(fields: dict[str, Any], parent: Node | None) -> Node:
    """Takes a node's own entries out of `fields`."""
    labels, properties = dict(fields.pop("labels", ())), [*map(tuple, fields.pop("properties", ()))]
    return Node(
        fields.get("cell"), parent, fields.pop("comment", ""), fields.pop("marked", False), labels, properties
    )


def _from_json(text: str) -> GameTree:
    tree, fields = GameTree(), json.loads(text)
    tree.root, tree._fields = _node(fields, None), fields
    nodes: list[Node] = []
    for each in fields.pop("moves"):
        parent = tree.root if each["parent"] is None else nodes[each["parent"]]
        nodes.append(_node(each, parent))
        parent.children.append(nodes[-1])
    return tree


def read_trees(
    path: str | os.PathLike[str], game: str | None = None, errors: Literal["raise", "warn"] = "raise"
) -> Iterator[GameTree]:
    """As `read_games`, with each game's variations, comments, marks and labels. A `.lib` has one tree."""
    return map(_from_json, read_each(_native.GameReader.read_json, path, game, None, errors))
