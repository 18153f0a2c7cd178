"""Reinforcement learning: the teacher looks one move ahead, and so makes lessons for itself and for its students."""

from collections.abc import Callable, Iterator
from functools import partial
from random import getrandbits
from typing import NamedTuple

import jax
import jax.numpy as jnp

from .advice import advise
from .lessons import log_policy
from .model import CHOICE, O, X
from .tactics import Settled, settle
from .tool import Arrays

SIDE = 15
# A round makes so many moves on each board, and tries so many candidates for each.
MOVES, CANDIDATES = 32, 4
# The favourite is always a candidate. The others are drawn from the policy at this temperature.
TEMPERATURE = 1.3
# The candidates' new logits: so much of their old ones, plus so much of their worth. Keeping less than all stops the
# policy from narrowing to one move.
PRIOR_SHARE, GAIN = 0.7, 4
# The move that is played counts the worth by this much, beside its logit.
GREED = 16
# A board plays any candidate instead with a chance of up to this, as a search meets more bad moves than good ones.
WANDERING = 0.2
# The share of a target that comes from the rest of the game, as in TD(λ).
HINDSIGHT = 0.85
# The logit of a proven result.
WON = 9
# A game that is as good as decided, or long, is given up with a chance at each move.
DECIDED, DECIDED_CHANCE, LONG, LONG_CHANCE = 3.5, 0.15, 70, 0.03


class Boards(NamedTuple):
    position: Settled
    value: jax.Array
    log_policy: jax.Array


def appraise(weights: Arrays, rule: Arrays, cells: jax.Array, mover: jax.Array) -> Boards:
    position = settle(rule, cells, mover)
    opinion = advise(weights, rule, position.cells, position.mover)
    value = jnp.where(position.is_over, WON * position.result, jnp.clip(opinion.value, 1 - WON, WON - 1))
    return Boards(position, value, log_policy(opinion, position.cells))


def random_openings(key: jax.Array, count: int) -> tuple[jax.Array, jax.Array]:
    """Stones in a patch: a few at the centre as in Renju's tournaments, a few anywhere, or many as in a problem."""
    keys, kind = jax.random.split(key, 4), jnp.arange(count)[:, None] % 3
    is_central, is_crowded = kind == 0, kind == 1
    patch = jax.random.randint(keys[1], (count, 1), 4 + 4 * is_crowded, jnp.array([8, SIDE + 1, 12])[kind])
    most = jnp.where(is_crowded, patch**2 // 4, jnp.where(is_central, 7, 10))
    stones = jax.random.randint(keys[0], (count, 1), 1, most)
    anywhere = jax.random.randint(keys[2], (count, 2), 0, SIDE - patch + 1)
    corner = jnp.where(is_central, (SIDE - patch) // 2, anywhere)
    row, column = (place - corner[:, [axis]] for axis, place in enumerate(divmod(jnp.arange(SIDE**2), SIDE)))
    is_inside = (jnp.minimum(row, column) >= 0) & (jnp.maximum(row, column) < patch)
    ply = (jax.random.uniform(keys[3], is_inside.shape) - is_inside).argsort().argsort()
    cells = jnp.where(ply < stones, X + ply % 2, 0).astype(jnp.uint8)
    return cells.reshape(count, SIDE, SIDE), stones[:, 0] % 2


def worth(value: jax.Array) -> jax.Array:
    """The expected result. A little of the logit is added, so that a sure winner still makes progress."""
    return jnp.tanh(value / 2) + 0.04 * value


def lesson(boards: Boards, target: jax.Array, best: jax.Array, weight: jax.Array) -> Arrays:
    cells, mover, *_ = boards.position
    unsearched = {"score": boards.value, "margin_weight": jnp.zeros_like(target)}
    taught = {"target": target, "best": best.astype(jnp.float16), "weight": weight.astype(float)}
    return {"cells": cells, "mover": mover} | unsearched | taught


@partial(jax.jit, static_argnums=4)
def play_round(
    weights: Arrays, rule: Arrays, boards: Boards, key: jax.Array, count: int
) -> tuple[Boards, Arrays, Arrays]:
    """Returns the boards, lessons in the positions played, and the teacher's opinions of all that it looked at."""
    opening_key, start_key, key = jax.random.split(key, 3)
    openings = appraise(weights, rule, *random_openings(opening_key, count * CANDIDATES))
    odds = (jnp.exp(-(openings.value**2)) + 0.02) * ~openings.position.is_over
    starts = jax.random.choice(start_key, len(odds), (MOVES, count), p=odds / odds.sum())
    board = jnp.arange(count)

    def restarted(boards: Boards, start: jax.Array) -> Boards:
        def either(old: jax.Array, new: jax.Array) -> jax.Array:
            return jnp.where(boards.position.is_over.reshape(-1, *[1] * (old.ndim - 1)), new[start], old)

        fresh: Boards = jax.tree.map(either, boards, openings)
        return fresh

    def move(
        boards: Boards, draw: tuple[jax.Array, jax.Array]
    ) -> tuple[Boards, tuple[Arrays, Arrays, Arrays]]:
        keys, boards = jax.random.split(draw[0], 4), restarted(boards, draw[1])
        cells, mover, logs = (
            boards.position.cells.reshape(count, -1),
            boards.position.mover,
            boards.log_policy,
        )
        drawn = logs / TEMPERATURE + jax.random.gumbel(keys[0], logs.shape)
        _, moves = jax.lax.top_k(drawn.at[board, logs.argmax(1)].set(1e9), CANDIDATES)
        is_choice, prior = cells[board[:, None], moves] == CHOICE, logs[board[:, None], moves]
        stone = jax.nn.one_hot(moves, SIDE**2, dtype=bool) & is_choice[..., None]
        after = jnp.where(stone, X + mover[:, None, None], cells[:, None]).astype(jnp.uint8)
        children = appraise(weights, rule, after.reshape(-1, SIDE, SIDE), jnp.repeat(1 - mover, CANDIDATES))
        # After a four and its block, the same side moves again.
        signs = jnp.where(children.position.mover.reshape(moves.shape) == mover[:, None], 1, -1)
        values = signs * children.value.reshape(moves.shape)

        # The candidates share out their part of the policy anew, and the other moves keep theirs.
        shares = jax.nn.softmax(PRIOR_SHARE * prior + GAIN * worth(values))
        best = jnp.exp(logs).at[board[:, None], moves].set(shares * jnp.exp(prior).sum(1, keepdims=True))
        greedy = (prior + GREED * worth(values)).argmax(1)
        wanders = jax.random.uniform(keys[1], (count,)) < WANDERING * board / count
        played = jnp.where(wanders, (jax.random.uniform(keys[2], moves.shape) + is_choice).argmax(1), greedy)
        later: Boards = jax.tree.map(lambda each: each[board * CANDIDATES + played], children)
        is_long = (cells & (X | O) > 0).sum(1) > LONG
        hazard = DECIDED_CHANCE * (abs(later.value) > DECIDED) + LONG_CHANCE * is_long
        is_over = later.position.is_over | (jax.random.uniform(keys[3], (count,)) < hazard)

        own = lesson(boards, jax.nn.sigmoid(values[board, greedy]), best, jnp.ones(count))
        link = {"sign": signs[board, greedy], "share": HINDSIGHT * ((played == greedy) & ~is_over)}
        is_open = is_choice.ravel() & ~children.position.is_over
        seen = lesson(children, jax.nn.sigmoid(children.value), jnp.exp(children.log_policy), is_open)
        return later._replace(position=later.position._replace(is_over=is_over)), (own, link, seen)

    def look_back(later: jax.Array, step: tuple[jax.Array, Arrays]) -> tuple[jax.Array, jax.Array]:
        target, link = step
        target += link["share"] * (0.5 + link["sign"] * (later - 0.5) - target)
        return target, target

    boards, history = jax.lax.scan(move, boards, (jax.random.split(key, MOVES), starts))
    own, links, seen = history
    links["share"] = links["share"].at[-1].set(0)
    own["target"] = jax.lax.scan(look_back, jnp.zeros(count), (own["target"], links), reverse=True)[1]
    own, seen = jax.tree.map(lambda each: each.reshape(-1, *each.shape[2:]), (own, seen))
    return boards, own, seen


def rounds(weights: Callable[[], Arrays], rule: Arrays, count: int) -> Iterator[list[Arrays]]:
    """For ever, the two kinds of lessons of a round on `count` boards."""
    cells, zeros = jnp.zeros((count, SIDE, SIDE), jnp.uint8), jnp.zeros(count, int)
    position = Settled(cells, zeros, jnp.ones(count, bool), zeros)
    boards = Boards(position, jnp.zeros(count), jnp.zeros((count, SIDE**2)))
    while True:
        # No fixed seed, or a run that is resumed would meet the same openings again.
        boards, *lessons = play_round(weights(), rule, boards, jax.random.key(getrandbits(31)), count)
        yield lessons
