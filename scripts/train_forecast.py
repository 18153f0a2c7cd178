#!/usr/bin/env python3
"""Train the Connect Four solver's forecast of the score on files from `inarow training scores`.

scripts/train_forecast.py scores-*.bin --out src/solve/connect4/forecast.net
"""

import argparse
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

# These must agree with src/solve/connect4/forecast.rs.
PLANES, COLUMNS, STRIDE, WIDTH, HIDDEN, HIGHEST_SCORE, WEIGHT_UNIT = 9, 7, 7, 128, 32, 21, 64
SCORES = 2 * HIGHEST_SCORE + 1
LARGEST_WEIGHT = 127 / WEIGHT_UNIT

BATCH = 1024
HELD_OUT = 20_000
RATE = 0.006


class Forecast(nn.Module):  # type: ignore[misc, unused-ignore]
    """A shared first layer, and two more for each side to move."""

    def __init__(self) -> None:
        super().__init__()
        self.first = nn.Linear(PLANES * COLUMNS * STRIDE, WIDTH, bias=False)
        self.second = nn.Linear(WIDTH, 2 * HIDDEN, bias=False)
        self.third = nn.Linear(HIDDEN, 2 * SCORES, bias=False)

    def forward(self, bits: Tensor) -> Tensor:
        side = torch.arange(len(bits)), (bits[:, 0] + bits[:, 4]).sum((1, 2)).long() % 2
        hidden = self.second(self.first(bits.flatten(1)).relu()).view(-1, 2, HIDDEN)[side].relu()
        logits: Tensor = self.third(hidden).view(-1, 2, SCORES)[side]
        return logits

    def to_bytes(self) -> bytes:
        layers = self.first.weight.T, self.second.weight, self.third.weight
        return b"".join((layer * WEIGHT_UNIT).round().to(torch.int8).numpy().tobytes() for layer in layers)


def read_samples(paths: list[Path]) -> NDArray[np.int64]:
    """A run that was stopped may end in part of a sample."""
    size = PLANES + 1
    files = (np.fromfile(path, "<i8") for path in paths)
    return np.concatenate([words[: len(words) // size * size].reshape(-1, size) for words in files])


def unpack(samples: NDArray[np.int64]) -> tuple[Tensor, Tensor]:
    """The planes by column and row, of which half are mirrored, and the classes of the scores."""
    words = samples[:, :PLANES].copy().view(np.uint8).reshape(-1, PLANES, 8)
    bits = np.unpackbits(words, axis=2, count=COLUMNS * STRIDE, bitorder="little")
    boards = bits.reshape(-1, PLANES, COLUMNS, STRIDE)
    boards[::2] = boards[::2, :, ::-1]
    return torch.from_numpy(boards).float(), torch.from_numpy(samples[:, PLANES] + HIGHEST_SCORE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("samples", nargs="+", type=Path)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--steps", type=int, default=20_000, help=f"each of {BATCH} samples")
    args = parser.parse_args()

    torch.manual_seed(1)
    torch.set_flush_denormal(True)
    samples, random, network = read_samples(args.samples), np.random.default_rng(1), Forecast()
    held_out, samples = unpack(samples[-HELD_OUT:]), samples[:-HELD_OUT]
    optimiser = torch.optim.AdamW(network.parameters(), RATE, weight_decay=0.1, fused=True)
    for step in range(1, args.steps + 1):
        optimiser.param_groups[0]["lr"] = RATE * min(step / 200, 1 - step / args.steps)
        bits, classes = unpack(samples[random.integers(len(samples), size=BATCH)])
        loss = functional.cross_entropy(network(bits), classes)
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()
        with torch.no_grad():
            for weights in network.parameters():
                weights.clamp_(-LARGEST_WEIGHT, LARGEST_WEIGHT)
            if step % 4000 == 0 or step == args.steps:
                logits, classes = network(held_out[0]), held_out[1]
                right = (logits.argmax(1) == classes).float().mean()
                held_loss = functional.cross_entropy(logits, classes)
                print(
                    f"step {step}: loss {loss:.3f}, held out {held_loss:.3f}, {right:.1%} right", flush=True
                )
                args.out.write_bytes(network.to_bytes())


if __name__ == "__main__":
    main()
