"""Replays the schedule of `inarow.cluster.solve` for more workers than there are, with nodes as the clock.

    python simulate_cluster.py 'connect4 9x4' 1 64 1024

Each job is run as it is handed out, with the table of an idle worker, and its recorded cost says when its result
arrives. The time of the driver and of the network is left out.
"""

from __future__ import annotations

import heapq
import sys

from inarow import Position, _native

LEAST_NODES = 20_000
# The driver plans again once the results of so many nodes of time are in.
PLANNING_NODES = 2_000


def simulate(game: str, workers: int, least_nodes: int) -> tuple[int, int, int]:
    """The time, the total work and the number of jobs. A cancelled job counts up to its cancellation."""
    query = _native.Query(False, False, False, _native.Limits(None, None, None))
    tree = _native.JobTree(Position(game), query, None)
    tree.least_nodes = least_nodes
    now = work = jobs = 0
    idle = [_native.Worker(game, max(1, 64 // workers)) for _ in range(workers)]
    running: dict[int, tuple[int, _native.JobResult, _native.Worker]] = {}
    ends: list[tuple[int, int]] = []
    while (orders := tree.orders(workers)) is not None:
        for started, _, worker in map(running.pop, orders[0]):
            work += now - started
            idle.append(worker)
        for number, job in orders[1]:
            worker = idle.pop()
            running[number], jobs = (now, worker.run(*job), worker), jobs + 1
            heapq.heappush(ends, (now + running[number][1][2], number))
        while ends[0][1] not in running:
            heapq.heappop(ends)
        now = max(ends[0][0], now + PLANNING_NODES)
        while ends and ends[0][0] <= now:
            if (number := heapq.heappop(ends)[1]) in running:
                _, result, worker = running.pop(number)
                idle.append(worker)
                tree.report(number, result)
                work += result[2]
    return now, work + sum(now - started for started, *_ in running.values()), jobs


if __name__ == "__main__":
    # A job that may take a billion nodes is never split, so this is the plain solver.
    alone = simulate(sys.argv[1], 1, 10**9)[0]
    print(f"one solver: {alone:,} nodes")
    for workers in map(int, sys.argv[2:]):
        time, work, jobs = simulate(sys.argv[1], workers, LEAST_NODES)
        print(
            f"{workers} workers: {jobs:,} jobs, {work / alone:.1f} times the work, {alone / time:.1f} times as fast"
        )
