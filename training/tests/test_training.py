"""The trainer agrees with the engine, and each fit runs from games to a file. Needs `cargo build` first."""

import os
import re
import subprocess
from pathlib import Path

import jax
import numpy as np
import pytest
import safetensors.numpy

BUILD = Path(__file__).parents[2] / "target/debug"
os.environ.setdefault("INAROW_TRAINING", str(BUILD / "inarow-training"))

from training import advice, forecast, lessons, linear, model, network, quick, tactics, teacher, tool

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
    samples = tool.arrays("network-samples", *games)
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
    policy = np.asarray(lessons.log_policy(opinion, cells))
    assert np.mean(policy[np.arange(len(moves)), moves] > policy.max(1) - 0.3) > 0.9


def test_a_file_comes_back_from_the_trainer_with_the_same_bytes(tmp_path):
    tool.write_network(tool.arrays("unpack", NETWORKS / "renju.net"), "renju", tmp_path / "again.net")
    assert (tmp_path / "again.net").read_bytes() == (NETWORKS / "renju.net").read_bytes()


def test_weights_that_outgrow_the_file_are_held_at_its_limits(tmp_path):
    start, limits = tool.arrays("unpack", NETWORKS / "renju.net"), tool.arrays("limits")
    changes = {name: np.full_like(array, 100) for name, array in start.items()} | {"traits": np.zeros((1, 1))}
    fixed = {"start": start, "traits": np.zeros((1, 1), int), "pace": 1, "limits": limits}
    tool.write_network(network.built(changes, fixed, True), "renju", tmp_path / "large.net")
    np.testing.assert_allclose(tool.arrays("unpack", tmp_path / "large.net")["first"], limits["first"])


def test_the_trainer_and_the_engine_give_the_same_numbers(games):
    assert_the_engine_agrees(NETWORKS / "renju.net", games)


@pytest.mark.parametrize("game", ["renju", "gomoku rule exact"])
def test_the_trainer_offers_the_moves_that_the_engine_does(game, tmp_path):
    samples = tool.arrays("network-samples", play(tmp_path, game, 8))
    rule = {"shapes": tactics.table_of(lessons.rule_of(game)), "has_fouls": game == "renju"}
    settled = jax.jit(tactics.settle)(rule, samples["cells"] & 3, samples["mover"])
    assert not settled.is_over.any()
    ours, engines = (np.asarray(cells == model.CHOICE) for cells in (settled.cells, samples["cells"]))
    # Against a three the engine rules out more, and it allows the rare double threes that are not real.
    is_calm = engines.sum((1, 2)) > 25
    assert (ours == engines).all((1, 2))[is_calm].mean() > 0.95
    assert (ours >= engines).all((1, 2))[~is_calm].mean() > 0.95
    assert ours[~is_calm].sum() < 2 * engines[~is_calm].sum()


def test_fours_are_blocked_and_a_forbidden_block_loses():
    def settle(game, x, o, mover):
        cells = np.zeros((1, 15, 15), np.uint8)
        for stone, names in ((model.X, x), (model.O, o)):
            for name in names.split():
                cells[0, int(name[1:]) - 1, ord(name[0]) - ord("a")] = stone
        rule = {"shapes": tactics.table_of(game), "has_fouls": game == "renju"}
        found = jax.jit(tactics.settle)(rule, cells, np.array([mover]))
        return int(found.result[0]) if found.is_over[0] else (int(found.mover[0]), int(found.cells[0, 7, 7]))

    # O's four ends on h8, where X would make two open threes.
    x, o = "h9 h10 i9 j10 c8", "d8 e8 f8 g8"
    assert settle("renju", x, o, 0) == -1
    assert settle("exact", x, o, 0) == (1, model.X)
    assert settle("exact", x, o, 1) == 1
    assert settle("exact", "h9 h10 h11", "a1 a2", 0) == 1


def test_the_hand_written_slopes_are_those_of_the_definition(games):
    random = np.random.default_rng(1)
    batch = lessons.as_lesson(
        {key: array[::4] for key, array in tool.arrays("network-samples", *games).items()}
    )
    batch |= {
        key: random.uniform(size=len(batch["mover"])).astype(np.float32)
        for key in ("weight", "margin_weight")
    }
    # Noise breaks ties, where a slope is a matter of choice.
    weights = {
        name: array + random.normal(0, 0.01, array.shape).astype(np.float32)
        for name, array in tool.arrays("unpack", NETWORKS / "renju.net").items()
    }
    plain, figures = jax.jit(jax.grad(network.total_loss, has_aux=True))(weights, batch, network.FACTORS)
    slopes, losses = jax.grad(quick.total_loss, has_aux=True)(weights, batch, network.FACTORS)
    for name, loss in losses.items():
        assert float(loss) == pytest.approx(float(figures[name]), rel=1e-3)
    for name, slope in slopes.items():
        assert np.linalg.norm(slope - plain[name]) < 0.01 * np.linalg.norm(plain[name]), name


def test_optimism_counts_a_move_only_if_the_mover_did_better_than_his_margin():
    def share(score, rise):
        cells = np.full((1, 2, 2), model.CHOICE)
        samples = {"cells": cells, "mover": [0], "best": np.array([3]), "score": np.array([score])}
        batch = lessons.as_lesson(samples | {"target": jax.nn.sigmoid(samples["score"] / tool.CP_PER_LOGIT)})
        opinion = model.Opinion(np.zeros(1, np.float32), np.array([[1.0, rise]]), np.zeros((1, 4)))
        figures = lessons.losses(opinion, batch)
        assert figures["policy"] == pytest.approx(np.log(4))
        return figures["optimism"] / figures["policy"]

    assert share(-30_000, 1) < share(0, 1) < 0.02
    assert [share(200, 1), share(400, 2)] == pytest.approx([0.5, 0.5], abs=1e-3)
    assert share(30_000, 1) > 0.99


def test_the_margins_are_measured_midway_between_the_search_and_the_rest_of_the_game():
    samples = {"cells": np.full((1, 2, 2), model.CHOICE), "mover": [0], "best": np.array([3])}
    ends = {"score": np.array([tool.CP_PER_LOGIT]), "target": jax.nn.sigmoid(np.array([3.0]))}
    batch = lessons.as_lesson(samples | ends)

    def loss(rise):
        opinion = model.Opinion(np.zeros(1, np.float32), np.array([[0.0, rise]]), np.zeros((1, 4)))
        return lessons.losses(opinion, batch)["margins"]

    assert min([1, 1.5, 2, 2.5, 3], key=loss) == 2


def value_loss(path, batch):
    opinion, _ = jax.jit(model.judge)(tool.arrays("unpack", path), batch["cells"], batch["mover"])
    return lessons.losses(opinion, batch)["value"]


def test_a_taught_network_learns_and_the_engine_reads_it(games, tmp_path):
    teacher.teacher(tmp_path / "teacher", blocks=2, channels=4, steps=2, batch=4)
    start, out = NETWORKS / "gomoku.net", tmp_path / "new.net"
    network.network(
        games, out, start=start, teacher=tmp_path / "teacher", teacher_rounds=2, steps=200, batch=8
    )
    assert_the_engine_agrees(out, games)
    batch = lessons.as_lesson(tool.arrays("network-samples", *games))
    assert value_loss(out, batch) < value_loss(start, batch)


def test_a_student_gets_whole_batches_of_games_between_those_of_its_teacher():
    opinions = [{"weight": np.full(2, weight)} for weight in (1, 2)]
    batches = network.taught(opinions, ({"weight": np.array([weight])} for weight in range(10, 20)), 1)
    assert [int(next(batches)["weight"][0]) for _ in range(10)] == [1, 10, 2, 11, 1, 12, 2, 13, 1, 14]


def test_a_teacher_learns_from_games_what_its_base_misses(games, tmp_path):
    out = tmp_path / "teacher"
    teacher.teacher(out, games, game_steps=150, blocks=2, channels=8, steps=150, batch=8, rate=0.01)
    weights, rules = advice.take_apart(safetensors.numpy.load_file(out))
    batch = lessons.as_lesson(tool.arrays("network-samples", *games))
    _, figures = jax.jit(teacher.loss)(weights, batch | {"rule": rules["renju"]})
    assert figures["value"] < 0.9 * value_loss(NETWORKS / "renju.net", batch)


def test_a_teacher_refuses_games_that_it_cannot_learn_from(tmp_path):
    with pytest.raises(SystemExit, match="needs --games"):
        teacher.teacher(tmp_path / "teacher", game_steps=1)
    with pytest.raises(SystemExit, match="and not caro"):
        teacher.teacher(tmp_path / "teacher", [play(tmp_path, "gomoku rule caro", 1)], batch=1)


def test_a_guide_learns_from_the_threat_solver_and_is_refused_for_play(games, tmp_path):
    samples, start, out = tmp_path / "samples", NETWORKS / "renju.net", tmp_path / "guide.net"
    command = tool.command("threat-samples", *games, "--attacker", "o", "--problems", 20, "--nodes", 2000)
    samples.write_bytes(subprocess.check_output(command))
    network.guide([samples], out, start, steps=200, batch=8)
    batch = lessons.as_lesson(safetensors.numpy.load_file(samples))
    assert value_loss(out, batch) < value_loss(start, batch) / 2
    script = f"newgame renju\nsetoption name EvalFile value {out}\n"
    assert "threats" in subprocess.check_output([BUILD / "inarow"], input=script, text=True)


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
    forecast.forecast(tmp_path / "forecast.net", games=60, steps=2)
    built_in = tool.CORE / "solve/connect4/forecast.net"
    assert (tmp_path / "forecast.net").stat().st_size == built_in.stat().st_size
