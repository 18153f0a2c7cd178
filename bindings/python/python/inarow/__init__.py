"""An engine and exact solver for Connect Four, tic-tac-toe on any board, Gomoku and Renju.

A `Position` is a board of some game. A `Solver` finds exact values, one at a time or for arrays of boards. An
`Engine` searches within a limit, and an `Agent` plays from an environment's observations.

>>> import inarow
>>> inarow.Solver("connect4").solve(inarow.Position("connect4", [3, 3, 4, 4])).mate
2
"""

from importlib import import_module
from types import ModuleType

from ._agent import Agent
from ._engine import Chances, Engine, ForcedWin, Line, Report, Score
from ._games import MoveReview, RecordedGame, read_games, review
from ._labels import UNKNOWN, Labels
from ._native import VERSION, Opening, format_problems
from ._position import Move, Position, Threat
from ._problems import Problem, positions
from ._proofs import Proof, prove
from ._solver import Solution, Solver
from ._trees import GameTree, Node, read_trees

__version__ = VERSION
__all__ = [
    "UNKNOWN",
    "Agent",
    "Chances",
    "Engine",
    "ForcedWin",
    "GameTree",
    "Labels",
    "Line",
    "Move",
    "MoveReview",
    "Node",
    "Opening",
    "Position",
    "Problem",
    "Proof",
    "RecordedGame",
    "Report",
    "Score",
    "Solution",
    "Solver",
    "Threat",
    "format_problems",
    "positions",
    "prove",
    "read_games",
    "read_trees",
    "review",
]


def __getattr__(name: str) -> ModuleType:
    """`inarow.cluster` is imported when it is first used, as it needs NumPy at once."""
    if name == "cluster":
        return import_module(".cluster", __name__)
    raise AttributeError(f"module 'inarow' has no attribute {name!r}")
