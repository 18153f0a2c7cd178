"""Solving on a Ray cluster: a batch of positions, or one hard one. It needs `pip install 'inarow[ray]'`.

Without an `address` the work goes to the Ray that this program is connected to, or else to one that is started on
this machine for the call. Every machine of a cluster needs the same version of `inarow`.
"""

from __future__ import annotations

import os
import sys
import time
import warnings
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import fields, replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any
from unittest.mock import patch

import numpy as np

from . import _native
from ._labels import Labels
from ._position import Position, as_position
from ._solver import Solution, Solver

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

__all__ = ["solve", "solve_batch"]

_RETRIES = 10
_SAVE_SECONDS = 10
_MOST_IN_A_TASK = 1000

# Ray reuses its worker processes, so each keeps its table from task to task.
_worker = lru_cache(maxsize=1)(_native.Worker)
_solver = lru_cache(maxsize=1)(Solver)


def _run_job(hash_mb: int | None, position: Position, target: int, nodes: int) -> _native.JobResult:
    return _worker(position.game, hash_mb).run(position, target, nodes)


def _label(game: str, hash_mb: int, positions: list[Position], query: dict[str, Any]) -> Labels:
    return _solver(game, hash_mb).solve_batch(positions, **query)


@contextmanager
def _connected(address: str | None) -> Iterator[Any]:
    """Gives the module `ray`. A connection that is made here is closed again."""
    if address is None and "ray" not in sys.modules:
        # With this a Ray of our own listens on the loopback address alone.
        os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    try:
        import ray
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError("inarow.cluster needs Ray: pip install 'inarow[ray]'") from error
    if address is None and ray.is_initialized():
        yield ray
        return
    if address:
        connection = ray.init(address, logging_level="warning")
    else:
        # Ray's API server asks cloud providers' metadata addresses who we are, whatever the settings. Tasks do not need it.
        with patch("ray._private.node.Node.start_api_server"):
            connection = ray.init("local", include_dashboard=False, logging_level="warning")
    with connection:
        yield ray


def _cores(ray: Any) -> int:
    return max(1, int(ray.cluster_resources().get("CPU", 0)))


def solve(
    position: Position | ArrayLike,
    address: str | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    *,
    weak: bool = False,
    best_move: bool = True,
    all_moves: bool = False,
    hash_mb: int | None = None,
    progress: bool = False,
) -> Solution:
    """Solves one hard position on all cores of the cluster, and returns what `Solver.solve` does.

    The same call goes on from `checkpoint`, which is written every ten seconds. Each core has a table of `hash_mb`
    megabytes, or one that grows with its jobs. `progress` writes how much is settled to standard error.
    """
    query = _native.Query(weak, best_move, all_moves, _native.Limits(None, None, None))
    position = position if isinstance(position, Position) else as_position(position, "connect4")
    with closing(_native.JobTree(position, query, checkpoint)) as tree:
        # This shows a full disk before any work is done.
        tree.save()
        with _connected(address) as ray:
            try:
                _drive(ray, tree, hash_mb, progress)
            finally:
                _try_to_save(tree)
        return tree.solution()


def _drive(ray: Any, tree: _native.JobTree, hash_mb: int | None, progress: bool) -> None:
    run_job, cores, started = ray.remote(max_retries=_RETRIES)(_run_job), _cores(ray), time.monotonic()
    running: dict[int, Any] = {}
    due = 1.0
    try:
        while (orders := tree.orders(cores)) is not None:
            for number in orders[0]:
                ray.cancel(running.pop(number))
            running |= {number: run_job.remote(hash_mb, *job) for number, job in orders[1]}
            tasks = list(running.values())
            ray.wait(tasks, timeout=1)
            done = set(ray.wait(tasks, num_returns=len(tasks), timeout=0)[0])
            for number in [number for number, task in running.items() if task in done]:
                tree.report(number, ray.get(running.pop(number)))
            if (seconds := time.monotonic() - started) >= due:
                _try_to_save(tree)
                # Machines may have come or gone.
                cores, due = _cores(ray), seconds + min(seconds, _SAVE_SECONDS)
                if progress:
                    print(f"progress: {seconds:.0f} s, {tree.progress()}", file=sys.stderr, flush=True)
    finally:
        for task in running.values():
            ray.cancel(task)


def _try_to_save(tree: _native.JobTree) -> None:
    """A failure must not end the work, as a later save may succeed."""
    try:
        tree.save()
    except OSError as error:
        warnings.warn(str(error), stacklevel=2)


def solve_batch(
    positions: ArrayLike | Iterable[Position | ArrayLike],
    address: str | None = None,
    all_moves: bool = False,
    *,
    game: str | None = None,
    weak: bool = False,
    best_move: bool = False,
    hash_mb: int = 64,
) -> Labels:
    """Solves many positions or boards, each on one core, and returns what `Solver.solve_batch` does.

    `game` is that of the first `Position`, or else Connect Four.
    """
    items: list[Any] = list(positions)  # type: ignore[arg-type]
    games = (item.game for item in items if isinstance(item, Position))
    game = Position(game or next(games, "connect4")).game
    query: dict[str, Any] = {"weak": weak, "best_move": best_move, "all_moves": all_moves}
    checked = []
    for index, item in enumerate(items):
        try:
            checked.append(as_position(item, game))
            if checked[-1].game != game:
                raise ValueError(f"the position is of {checked[-1].game}, not {game}")
        except ValueError as error:
            raise ValueError(f"board {index}: {error}") from None
    if not checked:
        return _label(game, hash_mb, [], query)
    with _connected(address) as ray:
        # Costs differ a thousandfold, so each core gets many tasks.
        size = min(_MOST_IN_A_TASK, 1 + len(checked) // (16 * _cores(ray)))
        label, starts = ray.remote(max_retries=_RETRIES)(_label), range(0, len(checked), size)
        parts: list[Labels] = ray.get(
            [label.remote(game, hash_mb, checked[at : at + size], query) for at in starts]
        )
    names = [field.name for field in fields(Labels) if isinstance(getattr(parts[0], field.name), np.ndarray)]
    arrays: dict[str, Any] = {name: np.concatenate([getattr(part, name) for part in parts]) for name in names}
    return replace(parts[0], **arrays)
