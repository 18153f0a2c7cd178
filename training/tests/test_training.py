"""The trainer agrees with the engine, and each fit runs from games to a file. Needs `cargo build` first."""

import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

BUILD = Path(__file__).parents[2] / "target/debug"
os.environ.setdefault("INAROW_TRAINING", str(BUILD / "inarow-training"))

from training import forecast, lessons, linear, model, network, teacher, tool

NETWORKS = tool.CORE / "eval/network"


def play(folder, game, games):
    path = folder / f"{game}.jsonl"
    subprocess.run(
        tool.command("games", "--game", game, "--games", games, "--nodes", 100, "--out", path), check=True
    )
    return path


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    return [play(tmp_path_factory.mktemp("games"), "renju 9x10", 8)]


def assert_the_engine_agrees(path, games):
    [(_, samples)] = lessons.read(games)
    cells, mover = samples["cells"][::5], samples["mover"][::5]
    opinion, _ = model.judge(tool.arrays("unpack", path), cells, mover)
    script = f"newgame renju 9x10\nsetoption name EvalFile value {path}\n"
    for board, side in zip(cells, mover):
        ranks = "/".join("".join("_xo__"[cell] for cell in rank) for rank in board[::-1])
        script += f"position fen {re.sub('_+', lambda run: str(len(run[0])), ranks)} {'xo'[side]}\neval\ngo depth 0\n"
    output = subprocess.check_output([BUILD / "inarow"], input=script, text=True)
    values = np.array(re.findall(r"eval score cp (\S+)", output), int)
    moves = [
        (int(rank) - 1) * 9 + ord(file) - ord("a") for file, rank in re.findall(r"bestmove (.)(\d+)", output)
    ]
    assert len(values) == len(moves) == len(cells) > 20
    np.testing.assert_allclose(values, opinion.value * tool.CP_PER_LOGIT, atol=12, rtol=0.02)
    # With no search, the engine plays the move that its policy likes best.
    policy = np.asarray(lessons.log_policy(opinion, {"cells": cells}))
    assert np.mean(policy[np.arange(len(moves)), moves] > policy.max(1) - 0.3) > 0.9


def test_a_file_comes_back_from_the_trainer_with_the_same_bytes(tmp_path):
    tool.write_network(tool.arrays("unpack", NETWORKS / "renju.net"), "renju", tmp_path / "again.net")
    assert (tmp_path / "again.net").read_bytes() == (NETWORKS / "renju.net").read_bytes()


def test_the_trainer_and_the_engine_give_the_same_numbers(games):
    assert_the_engine_agrees(NETWORKS / "renju.net", games)


def test_a_taught_network_learns_and_the_engine_reads_it(games, tmp_path):
    teacher.teacher(games, tmp_path / "teacher", blocks=1, channels=8, epochs=1)
    start, out = NETWORKS / "gomoku.net", tmp_path / "new.net"
    network.network(games, out, start=start, teacher=tmp_path / "teacher", epochs=6)
    assert_the_engine_agrees(out, games)
    [(_, samples)] = lessons.read(games)
    batch = lessons.varied(
        {key: model.jnp.asarray(array) for key, array in samples.items()} | {"luck": 0}, "renju"
    )
    opinions = (
        model.judge(tool.arrays("unpack", path), batch["cells"], batch["mover"])[0] for path in (start, out)
    )
    before, after = (lessons.losses(opinion, batch)[0] for opinion in opinions)
    assert after < before


def declarations(path):
    return re.findall(r"^pub.* =", path.read_text(), re.MULTILINE)


def test_the_linear_fits_write_the_tables_that_the_engine_has(games, tmp_path):
    sizes = ["9x7", "8x8", "9x7 k 5", "9x6 k 5"]
    for fit, files, built_in in [
        (linear.patterns, games, "eval/patterns/weights.rs"),
        (
            linear.gravity,
            [play(tmp_path, f"connect4 {size}", 3) for size in sizes],
            "eval/gravity/weights.rs",
        ),
    ]:
        fit(files, tmp_path / "weights.rs")
        assert declarations(tmp_path / "weights.rs") == declarations(tool.CORE / built_in)


def test_the_ordering_learns_that_a_move_with_fewer_replies_is_cheaper():
    samples = tool.arrays("ordering-samples", "connect4", 5_000_000, 1)
    assert linear.fit_order(samples["lanes"])[0] < 0


def test_the_forecast_has_the_size_that_the_engine_reads(tmp_path):
    forecast.forecast(tmp_path / "forecast.net", games=60, epochs=1)
    built_in = tool.CORE / "solve/connect4/forecast.net"
    assert (tmp_path / "forecast.net").stat().st_size == built_in.stat().st_size
