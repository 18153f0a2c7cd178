#!/usr/bin/env python3
"""Train the networks of Gomoku and Renju on the output of `inarow training network`. Needs PyTorch and SciPy.

The state is saved in the output folder after each epoch, and the same command goes on from there.
See docs/training.md.
"""

import argparse
import math
import random
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from network_model import Network
from network_samples import Batch, Game, Samples

GAMES_IN_A_BATCH = 24
POLICY_WEIGHT = 0.12
# One game in so many is kept out, to judge by.
HELD_OUT = 40
# The rows are rounded, as the engine has them, once this share of the training is done.
ROUNDING_FROM = 0.6
STATE_FILE = "state.pt"


def losses(network: Network, batch: Batch, rounds: bool) -> tuple[Tensor, Tensor]:
    """The cross entropies of the value and of the policy."""
    values, ratings = network(batch, rounds)
    value = functional.binary_cross_entropy_with_logits(
        values[batch.has_target], batch.target[batch.has_target]
    )
    totals = torch.zeros(len(values)).index_add(0, batch.choice_move, ratings.clamp(-60, 60).exp())
    return value, (totals[batch.choice_move[batch.best]].log() - ratings[batch.best].clamp(-60, 60)).mean()


def batches(games: list[Game]) -> list[list[Game]]:
    return [games[start : start + GAMES_IN_A_BATCH] for start in range(0, len(games), GAMES_IN_A_BATCH)]


def lessons(all_samples: list[Samples], dice: random.Random) -> list[tuple[Samples, list[Game]]]:
    """The batches of one epoch. Each has games of one rule."""
    found = []
    for samples in all_samples:
        games = [game for number, game in enumerate(samples.games) if number % HELD_OUT]
        found += [(samples, some) for some in batches(dice.sample(games, len(games)))]
    return dice.sample(found, len(found))


def judge(network: Network, samples: Samples) -> str:
    with torch.no_grad():
        held_out = map(samples.batch, batches(samples.games[::HELD_OUT]))
        measured = [torch.stack(losses(network, batch, rounds=True)) for batch in held_out]
    value, policy = torch.stack(measured).mean(0).tolist()
    return f"value {value:.4f}, policy {policy:.4f}"


def optimiser_for(network: Network) -> torch.optim.AdamW:
    """A group's `pace` scales its learning rate."""
    corrections = [network.by_colour, *network.first_by_colour.parameters()]
    special = set(map(id, [network.by_line, *corrections]))
    groups: list[dict[str, Any]] = [
        {"params": [each for each in network.parameters() if id(each) not in special], "pace": 1.0},
        # A whole line is seldom met, so its own vector must earn its keep.
        {"params": [network.by_line], "pace": 1.0, "weight_decay": 1.0, "eps": 1e-5},
        # Most batches say nothing about these, and at full pace they run away in between.
        {"params": corrections, "pace": 0.1, "weight_decay": 1.0, "eps": 1e-6},
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.99), weight_decay=0.02, fused=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gomoku", type=Path, help="the samples of Gomoku")
    parser.add_argument("renju", type=Path, help="the samples of Renju")
    parser.add_argument("--out", type=Path, required=True, help="the folder for gomoku.net and renju.net")
    parser.add_argument("--start", type=Path, help="the folder of an earlier run, to begin from its weights")
    parser.add_argument("--epochs", type=int, default=6)
    parser.add_argument("--rate", type=float, default=0.006)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--threads", type=int, default=1)
    args = parser.parse_args()

    torch.manual_seed(args.seed)
    torch.set_num_threads(args.threads)
    torch.set_flush_denormal(True)
    by_name = {"gomoku": Samples(args.gomoku, is_renju=False), "renju": Samples(args.renju, is_renju=True)}
    network = Network()
    optimiser = optimiser_for(network)

    args.out.mkdir(parents=True, exist_ok=True)
    state_path, first_epoch = args.out / STATE_FILE, 0
    if state_path.exists():
        state = torch.load(state_path)
        network.load_state_dict(state["network"])
        optimiser.load_state_dict(state["optimiser"])
        first_epoch = state["epochs"]
    elif args.start:
        network.load_state_dict(torch.load(args.start / STATE_FILE)["network"])

    for epoch in range(first_epoch, args.epochs):
        shuffled = lessons(list(by_name.values()), random.Random(f"{args.seed} {epoch}"))
        for step, (samples, some) in enumerate(shuffled):
            done = (epoch + step / len(shuffled)) / args.epochs
            for group in optimiser.param_groups:
                group["lr"] = (
                    args.rate * group["pace"] * min(0.05 + 40 * done, (1 + math.cos(math.pi * done)) / 2)
                )
            value, policy = losses(network, samples.batch(some), rounds=done >= ROUNDING_FROM)
            optimiser.zero_grad()
            torch.autograd.backward(value + POLICY_WEIGHT * policy)
            optimiser.step()
        state = {"network": network.state_dict(), "optimiser": optimiser.state_dict(), "epochs": epoch + 1}
        torch.save(state, state_path.with_suffix(".partial"))
        state_path.with_suffix(".partial").replace(state_path)
        verdicts = "; ".join(f"{name} {judge(network, samples)}" for name, samples in by_name.items())
        print(f"epoch {epoch + 1}, on games held out: {verdicts}", flush=True)
    for name, samples in by_name.items():
        (args.out / f"{name}.net").write_bytes(network.export(samples.is_renju))


if __name__ == "__main__":
    main()
