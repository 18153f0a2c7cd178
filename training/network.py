"""Training the networks that the engine plays with, and those that guide its threat solver."""

from collections.abc import Hashable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
import safetensors.numpy

from . import lessons, quick
from .advice import known, take_apart
from .descent import adamw, by_turns, descend, shuffled, split
from .model import REACH, STEPS, O, X, judge, row_table
from .practice import rounds
from .tool import Arrays, arrays, write_network

# The rows are rounded, as the engine has them, once this share of the training is done.
ROUNDING_FROM = 0.7
# The gates multiply many large numbers, so at the full rate they would upset the policy.
GATE_PACE = 0.2
# How much each loss counts. A search loses more by pruning a rare winning move than by trying a usual one late, so a
# network for play learns its policy mostly where the mover did better than expected.
FACTORS = {"value": 0.05, "error": 4, "policy": 0.003, "optimism": 0.6, "margins": 0.1}
GUIDE_FACTORS = {"value": 1, "policy": 0.25}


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


def built(changes: Arrays, fixed: Arrays, is_rounded: bool) -> Arrays:
    """The weights that are learnt add to the start's, so their decay leads back to it."""
    start: Arrays = fixed["start"]
    exact = start["rows"] + changes["traits"][fixed["traits"]].sum(1) * fixed["pace"]
    coarse = jnp.clip(jnp.where(is_rounded, jnp.round(exact * STEPS) / STEPS, exact), -1, 1 - 1 / STEPS)
    # The straight-through estimator: slopes pass the rounding as if it were not there.
    network = {"rows": exact + jax.lax.stop_gradient(coarse - exact)}
    for name, limit in fixed["limits"].items():
        network[name] = jnp.clip(start[name] + changes[name], -limit, limit)
    return network


def total_loss(network: Arrays, batch: Arrays, factors: dict[str, float]) -> tuple[jax.Array, Arrays]:
    figures = lessons.losses(judge(network, batch["cells"], batch["mover"])[0], batch)
    return jnp.stack([factor * figures[name] for name, factor in factors.items()]).sum(), figures


def loss(factors: dict[str, float], changes: Arrays, batch: Arrays) -> tuple[jax.Array, Arrays]:
    weights = built(changes, batch["fixed"], batch["done"] >= ROUNDING_FROM)
    if jax.default_backend() == "cpu":
        return quick.total_loss(weights, batch, factors)
    return total_loss(weights, batch, factors)


def opinions(teacher: Path, rule: str, boards: int, count: int) -> list[Arrays]:
    """What the teacher thinks of the positions that it looks at in `count` rounds of its own play."""
    weights, rules = take_apart(safetensors.numpy.load_file(teacher))
    weights = jax.device_put(weights)
    return [seen for _, seen in islice(rounds(lambda: weights, rules[rule], boards), count)]


def taught(labelled: list[Arrays], games: Iterator[Arrays], size: int) -> Iterator[Arrays]:
    """A teacher's opinions and `games` by turns. Only searches have surprises, which teach optimism and margins."""
    while True:
        for batch in by_turns(shuffled(each, size, each["weight"]) for each in labelled):
            yield batch
            yield next(games)


def network(
    games: list[Path],
    out: Path,
    start: Path | None = None,
    teacher: Path | None = None,
    teacher_rounds: int = 64,
    steps: int = 20_000,
    batch: int = 2048,
    rate: float = 0.001,
) -> None:
    """Train a network for the rule of the first file of games: on the games, and from a teacher if given."""
    sets = lessons.read(games, batch)
    rule = lessons.rule_of(next(iter(sets)))
    batches = by_turns(endless for endless, _ in sets.values())
    if teacher:
        batches = taught(opinions(teacher, known(rule), batch, teacher_rounds), batches, batch)
    if rule != "renju":
        batches = map(lessons.half_swapped, batches)
    held_out = {game: held for game, (_, held) in sets.items()}
    fit(batches, held_out, start, out, rule=rule, factors=FACTORS, steps=steps, rate=rate)


def guide(
    samples: list[Path], out: Path, start: Path, steps: int = 4000, batch: int = 1024, rate: float = 0.002
) -> None:
    """Train a network that guides the threat solver, on the files that threat-samples prints."""
    parts = list(map(safetensors.numpy.load_file, samples))
    batches, held_out = split({key: np.concatenate([part[key] for part in parts]) for key in parts[0]}, batch)
    taught, held = map(lessons.as_lesson, batches), {"threats": list(map(lessons.as_lesson, held_out))}
    # No rule has this name, so the engine refuses to play with it.
    fit(taught, held, start, out, rule="threats", factors=GUIDE_FACTORS, steps=steps, rate=rate)


def fit(
    batches: Iterator[Arrays],
    held_out: dict[str, list[Arrays]],
    start: Path | None,
    out: Path,
    *,
    rule: str,
    factors: dict[str, float],
    steps: int,
    rate: float,
) -> None:
    base, traits = arrays("unpack", *([start] if start else [])), trait_numbers()
    random = np.random.default_rng(1)
    pace = np.ones(base["rows"].shape[1], np.float32)
    pace[-2 * base["line_bias"].size :] = GATE_PACE
    fixed = jax.device_put({"start": base, "traits": traits, "pace": pace, "limits": arrays("limits")})
    changes = {name: np.zeros_like(array) for name, array in base.items() if name != "rows"}
    changes["traits"] = np.zeros((traits.max() + 1, len(pace)), np.float32)
    if not start:
        changes["traits"] += random.normal(0, 0.04, changes["traits"].shape) * (pace == 1)
        for name in ("first", "second", "value", "policy"):
            changes[name] += random.normal(0, base[name].shape[1] ** -0.5, base[name].shape[1:])

    batches = (each | {"fixed": fixed} for each in batches)
    held_out = {game: [each | {"fixed": fixed} for each in held] for game, held in held_out.items()}
    state, losses = out.with_suffix(".state"), partial(loss, factors)
    changes = descend(
        changes, losses, lambda *_: batches, held_out, state, optimiser=adamw(), steps=steps, rate=rate
    )
    write_network(built(changes, fixed, True), rule, out)
    state.unlink()
