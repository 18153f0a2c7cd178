"""Reading the output of `inarow training network`. src/app/training/samples.rs gives its layout."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from fitting import TARGET_UNITS

FIRST_STATES = 15 * 15 + 1
CHANGED = 33
RECORD = 5 * CHANGED + 5

Words = NDArray[np.uint16]


@dataclass
class Game:
    moves: Words
    choices: Words


@dataclass
class Batch:
    """Some games end to end, with their states numbered afresh."""

    is_renju: bool
    states: Tensor
    # By move.
    replaced: Tensor
    game_start: Tensor
    is_aside: Tensor
    side: Tensor
    target: Tensor
    has_target: Tensor
    # By choice.
    choice_state: Tensor
    choice_move: Tensor
    # The choices that were best.
    best: Tensor


class Samples:
    def __init__(self, path: Path, is_renju: bool) -> None:
        self.is_renju = is_renju
        words = np.fromfile(path, dtype="<u2")
        at = 4 * FIRST_STATES
        self.first_states = words[:at].reshape(-1, 4)
        self.games: list[Game] = []
        while at < len(words):
            choices_at = at + 2 + RECORD * int(words[at])
            end = choices_at + int(words[at + 1])
            self.games.append(Game(words[at + 2 : choices_at].reshape(-1, RECORD), words[choices_at:end]))
            at = end

    def batch(self, games: list[Game]) -> Batch:
        moves = np.concatenate([game.moves for game in games]).astype(np.int64)
        lengths = np.array([len(game.moves) for game in games])
        game_start = (lengths.cumsum() - lengths).repeat(lengths)
        is_aside, side, target, choice_count, best = moves[:, 5 * CHANGED :].T
        choice_move = np.arange(len(moves)).repeat(choice_count)

        def renumbered(states: NDArray[np.int64], starts: NDArray[np.int64]) -> NDArray[np.int64]:
            return states + (states >= FIRST_STATES) * (CHANGED * starts)

        choices = np.concatenate([game.choices for game in games]).astype(np.int64)
        fields = [
            np.concatenate([self.first_states, moves[:, : 4 * CHANGED].reshape(-1, 4)]),
            renumbered(moves[:, 4 * CHANGED : 5 * CHANGED], game_start[:, None]),
            game_start,
            is_aside.astype(np.float32),
            side.copy(),
            (target / TARGET_UNITS).astype(np.float32),
            target <= TARGET_UNITS,
            renumbered(choices, game_start[choice_move]),
            choice_move,
            (choice_count.cumsum() - choice_count + best)[choice_count > 0],
        ]
        return Batch(self.is_renju, *map(torch.from_numpy, fields))
