"""Training the network that the engine plays with."""

from collections.abc import Hashable
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
import safetensors.numpy

from . import lessons
from .descent import descend
from .model import REACH, STEPS, O, X, judge, row_table
from .teacher import advise
from .tool import Arrays, arrays, write_network

# The rows are rounded, as the engine has them, once this share of the training is done.
ROUNDING_FROM = 0.7
# The gates multiply many large numbers, so at the full rate they would upset the policy.
GATE_PACE = 0.2
# The share of each target that is the teacher's opinion, which is far less noisy than a search's.
TEACHER_SHARE = 0.75


def traits_of(line: tuple[int, ...]) -> list[Hashable]:
    """For each side, how near it is to a five through the middle and its room for one; and both nearnesses."""
    progress, rooms = [], []
    for side in (X, O):
        fives = [range(start, start + 5) for start in range(5) if set(line[start : start + 5]) <= {0, side}]
        stones = [sum(line[place] == side for place in five) for five in fives]
        progress.append((max(stones, default=0), stones.count(max(stones, default=0))))
        room = tuple(
            cell if any(place in five for five in fives) else X | O for place, cell in enumerate(line)
        )
        rooms.append(min(room, room[::-1]))
    return [*progress, *rooms, tuple(progress)]


def trait_numbers() -> np.ndarray:
    """A row is learnt as a sum of vectors, its own and its traits', so rare lines learn from common ones."""
    numbers: dict[Hashable, int] = {}
    by_row = []
    # Of the lines that share a row, the last has walls on all the cells that the row cannot see.
    _, firsts = np.unique(row_table().ravel()[::-1], return_index=True)
    for row, both in enumerate(row_table().size - 1 - firsts):
        before, after = (
            [arm >> far & X | arm >> 3 + far & O for far in range(REACH)] for arm in divmod(both, 256)
        )
        traits = [*traits_of((*before[::-1], 0, *after)), row]
        by_row.append([numbers.setdefault(trait, len(numbers)) for trait in enumerate(traits)])
    return np.array(by_row)


def network(
    games: list[Path],
    out: Path,
    start: Path | None = None,
    teacher: Path | None = None,
    epochs: int = 4,
    rate: float = 0.001,
) -> None:
    """Train a network on files of games, for the rule of the first."""
    sets, traits, random = lessons.read(games), trait_numbers(), np.random.default_rng(1)
    base = arrays("unpack", *([start] if start else []))
    advisor = safetensors.numpy.load_file(teacher) if teacher else None
    rows = base.pop("rows")
    pace = np.ones(rows.shape[1], np.float32)
    pace[-2 * base["line_bias"].size :] = GATE_PACE
    # The weights that are learnt add to the start's, so their decay leads back to it.
    changes = {name: np.zeros_like(array) for name, array in base.items()}
    changes["traits"] = np.zeros((traits.max() + 1, len(pace)), np.float32)
    if not start:
        changes["traits"] += random.normal(0, 0.04, changes["traits"].shape) * (pace == 1)
        for name in ("first", "second", "value", "policy"):
            changes[name] += random.normal(0, base[name].shape[1] ** -0.5, base[name].shape[1:])

    def built(changes: Arrays, is_rounded: bool) -> Arrays:
        exact = rows + changes["traits"][traits].sum(1) * pace
        coarse = jnp.clip(jnp.where(is_rounded, jnp.round(exact * STEPS) / STEPS, exact), -1, 1 - 1 / STEPS)
        # The straight-through estimator: slopes pass the rounding as if it were not there.
        coarse = exact + jax.lax.stop_gradient(coarse - exact)
        return {name: array + changes[name] for name, array in base.items()} | {"rows": coarse}

    def loss(changes: Arrays, rule: str, batch: Arrays, done: float) -> tuple[jax.Array, Arrays]:
        batch = lessons.varied(batch, rule)
        opinion, _ = judge(built(changes, done >= ROUNDING_FROM), batch["cells"], batch["mover"])
        total, figures = lessons.losses(opinion, batch)
        if advisor:
            advice = advise(jax.tree.map(jnp.asarray, advisor), rule, batch)
            taught = {
                "target": jax.nn.sigmoid(advice.value),
                "best": jnp.exp(lessons.log_policy(advice, batch)),
            }
            total += TEACHER_SHARE * (lessons.losses(opinion, batch | taught)[0] - total)
        return total, figures

    state = out.with_suffix(".state")
    changes = descend(changes, loss, sets, state, epochs=epochs, rate=rate, batch=1024, decay=0.1)
    write_network(built(changes, True), sets[0][0], out)
    state.unlink()
