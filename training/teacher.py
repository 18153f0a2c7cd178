"""Training the teacher."""

from collections.abc import Callable, Iterator
from itertools import chain, cycle, islice
from pathlib import Path

import jax
import numpy as np
import optax
import safetensors.numpy

from . import lessons
from .advice import KERNELS, advise, known, new_teacher, take_apart
from .descent import by_turns, descend, shuffled
from .practice import rounds
from .tool import Arrays

# The rules take turns, a round each.
TURNS = "renju", "freestyle", "renju", "exact"
# How much the policy's loss counts beside the value's.
POLICY_WEIGHT = 0.3


def loss(weights: Arrays, batch: Arrays) -> tuple[jax.Array, Arrays]:
    figures = lessons.losses(advise(weights, batch["rule"], batch["cells"], batch["mover"]), batch)
    return figures["value"] + POLICY_WEIGHT * figures["policy"], figures


def teacher(
    out: Path,
    games: list[Path] | None = None,
    game_steps: int = 0,
    start: Path | None = None,
    blocks: int = 6,
    channels: int = 128,
    steps: int = 40_000,
    batch: int = 1024,
    rate: float = 0.001,
) -> None:
    """Train a teacher: on files of games for the first --game-steps, and then by its own play. It wants a GPU."""
    if game_steps and not games:
        raise SystemExit("--game-steps needs --games")
    whole = safetensors.numpy.load_file(start) if start else new_teacher(blocks, channels)
    weights, rules = take_apart(whole)
    sets = lessons.read(games or [], batch)
    rule_of = {game: {"rule": rules[known(lessons.rule_of(game))]} for game in sets}

    def of_game(game: str) -> Iterator[Arrays]:
        return (each | rule_of[game] for each in sets[game][0])

    def of_own_play(latest: Callable[[], Arrays]) -> Iterator[Arrays]:
        boards = {name: rounds(latest, rule, 2 * batch) for name, rule in rules.items()}
        for name in cycle(TURNS):
            played, _ = next(boards[name])
            yield from (each | {"rule": rules[name]} for each in shuffled(played, batch, played["weight"]))

    def batches(first: int, latest: Callable[[], Arrays]) -> Iterator[Arrays]:
        return chain(islice(by_turns(map(of_game, sets)), max(0, game_steps - first)), of_own_play(latest))

    held_out = {game: [each | rule_of[game] for each in held] for game, (_, held) in sets.items()}
    # Muon orthogonalises the convolutions' steps, and so learns from fewer positions. The rest get AdamW.
    kernel = optax.contrib.MuonDimensionNumbers(reduction_axis=(1, 2, 3), output_axis=4)
    shapes = {name: kernel if name in KERNELS else None for name in weights}
    muon = optax.contrib.muon(
        1.0, weight_decay=0.1, adam_b2=0.99, muon_weight_dimension_numbers=shapes, consistent_rms=0.2
    )
    optimiser, state = optax.chain(optax.clip_by_global_norm(1.0), muon), out.with_suffix(".state")
    weights = descend(
        weights, loss, batches, held_out, state, optimiser=optimiser, steps=steps, rate=rate, steady=0.5
    )
    safetensors.numpy.save_file({name: np.array(array) for name, array in (whole | weights).items()}, out)
    state.unlink()
