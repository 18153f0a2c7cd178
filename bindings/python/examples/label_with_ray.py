"""Labels Connect Four boards from Parquet to Parquet, on a Ray cluster or on this machine.

    pip install "ray[data]"
    python label_with_ray.py boards/ labels/ --workers 8

The column `board` holds 42 numbers a row, from the top left. The other columns pass through.
"""

import argparse
from typing import Any

import numpy as np
import ray

import inarow


class Labeller:
    """Ray keeps one in each worker, so its solver's table serves batch after batch."""

    def __init__(self) -> None:
        self.solver = inarow.Solver("connect4")

    def __call__(self, batch: dict[str, Any]) -> dict[str, Any]:
        labels = self.solver.solve_batch(batch["board"], all_moves=True, errors="mark")
        return batch | {
            "solved": labels.solved,
            "value": labels.value,
            "pons": labels.pons,
            "optimal": labels.optimal,
            "error": np.array([labels.errors.get(row, "") for row in range(len(labels))]),
        }


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("source", help="a Parquet file or folder")
    parser.add_argument("target", help="a folder for the labelled rows")
    parser.add_argument(
        "--workers", type=int, default=1, help="solvers; leave Ray a processor to read and write"
    )
    args = parser.parse_args()

    boards = ray.data.read_parquet(args.source)
    labelled = boards.map_batches(
        Labeller, batch_size=1024, compute=ray.data.ActorPoolStrategy(size=args.workers)
    )
    labelled.write_parquet(args.target)


if __name__ == "__main__":
    main()
