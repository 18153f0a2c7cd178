"""The network of src/eval/network, in a form that can be trained."""

import struct
import zlib
from typing import Any

import torch
from scipy.sparse import csc_array
from torch import Tensor, nn
from torch.nn import functional

from fitting import CP_PER_LOGIT, POLICY_PER_LOGIT
from network_lines import trait_numbers
from network_samples import CHANGED, FIRST_STATES, Batch

# Half of the channels see a line as X does, and half as O does.
HALF = 32
HIDDEN = 32
# The policy is a blend of so many fixed ones, in shares that depend on the position.
POLICIES = 4
# A row holds multiples of 1 / STEPS, from -1 to just under 1.
STEPS = 32
SUM_SCALE = 1 / 16
# The engine's fixed point: for the hidden numbers, a layer's weights, and the weights that rate a move.
HIDDEN_UNIT = 2**8
LAYER_UNIT = 2**12
RATING_UNIT = 2**4
FILE_VERSION = 1


class SumOfRows(torch.autograd.Function):  # type: ignore[misc, unused-ignore]
    """An embedding bag. On a processor, SciPy's sparse product is the quickest way to its slopes."""

    @staticmethod
    def forward(context: Any, table: Tensor, picks: Tensor, signs: Tensor) -> Tensor:
        weights = signs.expand(picks.shape).contiguous()
        starts = torch.arange(0, picks.numel() + 1, picks.shape[1])
        parts = tuple(part.flatten().numpy() for part in (weights, picks, starts))
        context.spread = csc_array(parts, shape=(len(table), len(picks)))
        return functional.embedding_bag(picks, table.detach(), mode="sum", per_sample_weights=weights)

    @staticmethod
    def backward(context: Any, *slopes: Tensor) -> tuple[Tensor, None, None]:
        return torch.from_numpy(context.spread @ slopes[0].numpy()), None, None


def sum_of_rows(table: Tensor, picks: Tensor, signs: Tensor | None = None) -> Tensor:
    signs = torch.ones(1) if signs is None else signs
    sums: Tensor = SumOfRows.apply(table, picks, signs)  # type: ignore[no-untyped-call, unused-ignore]
    return sums


def swapped(channels: Tensor) -> Tensor:
    return channels.roll(HALF, -1)


class Network(nn.Module):  # type: ignore[misc, unused-ignore]
    """Gomoku and Renju share all weights, so each learns from both. Renju adds corrections for each colour."""

    def __init__(self) -> None:
        super().__init__()
        self.traits = torch.from_numpy(trait_numbers())
        common = int(self.traits[..., -1].min())
        self.common = nn.Parameter(0.06 * torch.randn(common, HALF))
        self.by_colour = nn.Parameter(torch.zeros(2, common, HALF))
        self.by_line = nn.Parameter(torch.zeros(int(self.traits.max()) + 1 - common, HALF))
        self.first = nn.Linear(2 * HALF, HIDDEN)
        self.first_by_colour = nn.Linear(2 * HALF, 2 * HIDDEN)
        self.second = nn.Linear(HIDDEN, HIDDEN)
        self.value = nn.Linear(HIDDEN, 1)
        self.shares = nn.Linear(HIDDEN, POLICIES)
        self.policies = nn.Parameter(0.2 * torch.randn(POLICIES, 2 * HALF))
        nn.init.constant_(self.shares.bias, 1.0)
        for weights in self.first_by_colour.parameters():
            nn.init.zeros_(weights)

    def rows(self, numbers: Tensor, is_renju: bool, rounds: bool) -> Tensor:
        traits, common = self.traits[numbers - 1], len(self.common)
        by_owner = (self.common + is_renju * self.by_colour).flatten(0, 1)
        picks = traits[..., :-1] + torch.tensor([[0], [common]])
        exact = sum_of_rows(by_owner, picks.flatten(0, 1))
        exact = (exact + self.by_line.index_select(0, traits[..., -1].flatten() - common)).view(-1, 2 * HALF)
        exact = exact.clamp(-1, 1 - 1 / STEPS) * (numbers > 0)[:, None]
        return exact + ((exact * STEPS).round() / STEPS - exact).detach() if rounds else exact

    def forward(self, batch: Batch, rounds: bool) -> tuple[Tensor, Tensor]:
        """The logits of each position's value, and of each choice."""
        is_used = torch.zeros(len(self.traits) + 1, dtype=torch.bool).index_fill_(
            0, batch.states.flatten(), True
        )
        rows = self.rows(is_used.nonzero()[:, 0], batch.is_renju, rounds)
        cells = sum_of_rows(rows, (is_used.cumsum(0) - 1)[batch.states]).relu_()

        made = torch.arange(FIRST_STATES, len(cells)).view(-1, CHANGED)
        signs = torch.tensor([1.0, -1.0]).repeat_interleave(CHANGED)
        changes = sum_of_rows(cells, torch.cat([made, batch.replaced], 1), signs)
        asides = changes * batch.is_aside[:, None]
        running = (changes - asides).cumsum(0)
        sums = running - (running - changes)[batch.game_start] + asides
        sums = SUM_SCALE * torch.where(batch.side[:, None] == 0, sums, swapped(sums))
        correction = torch.where(batch.side[:, None] == 0, *self.first_by_colour(sums).chunk(2, 1))
        hidden = (self.first(sums) + batch.is_renju * correction).relu()
        values = self.value(self.second(hidden).relu())[:, 0]

        ratings = (cells @ torch.cat([self.policies, swapped(self.policies)]).T).view(-1, POLICIES)
        ratings = ratings.index_select(0, 2 * batch.choice_state + batch.side[batch.choice_move])
        return values, (ratings * self.shares(hidden).index_select(0, batch.choice_move)) @ torch.ones(
            POLICIES
        )

    def export(self, is_renju: bool) -> bytes:
        """The file for `EvalFile`, and to build in."""
        rows = self.rows(torch.arange(len(self.traits) + 1), is_renju, rounds=True).detach()
        header = struct.pack("<8s4I40x", b"inarownn", FILE_VERSION, len(rows), 2 * HALF, HIDDEN)
        parts = [header, (rows * STEPS).round().to(torch.int8).numpy().tobytes()]
        for side in range(2):
            weights, biases = (is_renju * both.chunk(2)[side] for both in self.first_by_colour.parameters())
            first = (self.first.weight + weights) * SUM_SCALE
            policies = self.policies * POLICY_PER_LOGIT / STEPS
            if side == 1:
                first, policies = swapped(first), swapped(policies)
            parts += [
                layer(first, self.first.bias + biases, STEPS, HIDDEN_UNIT),
                layer(self.second.weight, self.second.bias, HIDDEN_UNIT, HIDDEN_UNIT),
                layer(self.value.weight, self.value.bias, HIDDEN_UNIT, CP_PER_LOGIT),
                layer(policies.T @ self.shares.weight, self.shares.bias @ policies, HIDDEN_UNIT, RATING_UNIT),
            ]
        contents = b"".join(parts)
        return contents + struct.pack("<I", zlib.crc32(contents))


def layer(weights: Tensor, biases: Tensor, input_unit: int, output_unit: int) -> bytes:
    """As 32-bit integers: the weights by pair of inputs and then by output, and the biases."""
    weights = weights.T.reshape(-1, 2, len(biases)).transpose(1, 2) * (LAYER_UNIT * output_unit / input_unit)
    if weights.abs().max() >= 2**15:
        raise OverflowError("a weight is too large for 16 bits")
    # The half makes the engine's shift round to the nearest.
    numbers = torch.cat([weights.flatten(), (biases * output_unit + 0.5) * LAYER_UNIT])
    return bytes(numbers.detach().round().numpy().astype("<i4").tobytes())
