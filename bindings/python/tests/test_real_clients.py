"""Whole games and jobs with the packages of tests/requirements.txt, and with Ray."""

import os
import random
import subprocess
import sys
import sysconfig
from pathlib import Path

import numpy as np
import pytest

from inarow import Agent, Position, Solver


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize(("name", "game"), [("connect_four_v3", "connect4"), ("tictactoe_v3", "tictactoe")])
def test_an_agent_never_loses_to_chance_in_pettingzoo(name, game, seat):
    env = pytest.importorskip(f"pettingzoo.classic.{name}").env()
    agent, rng, rewards = Agent(game, seed=1, depth=9), random.Random(seat), []
    for _ in range(5):
        env.reset()
        for player in env.agent_iter():
            observation, reward, ended, _, _ = env.last()
            is_ours = player == env.possible_agents[seat]
            if ended:
                rewards += [reward] * is_ours
                env.step(None)
            else:
                env.step(
                    agent(observation) if is_ours else rng.choice(np.flatnonzero(observation["action_mask"]))
                )
    assert min(rewards) >= 0 and sum(rewards) >= 3


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize(
    ("name", "game", "depth"),
    [("connect_four", "connect4", 9), ("tic_tac_toe", "tictactoe", 9), ("gomoku", "gomoku", 2)],
)
def test_an_agent_never_loses_to_chance_in_openspiel(name, game, depth, seat):
    rules = pytest.importorskip("pyspiel").load_game(name)
    agent, rng, rewards = Agent(game, seed=1, depth=depth), random.Random(seat), []
    for _ in range(5):
        state = rules.new_initial_state()
        while not state.is_terminal():
            state.apply_action(
                agent(state) if state.current_player() == seat else rng.choice(state.legal_actions())
            )
        rewards.append(state.returns()[seat])
    assert min(rewards) >= 0 and sum(rewards) >= 3


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize(("columns", "rows", "k"), [(7, 6, 4), (8, 7, 5)])
def test_an_agent_wins_in_kaggle(columns, rows, k, seat):
    sizes = {"columns": columns, "rows": rows, "inarow": k, "actTimeout": 600}
    env = pytest.importorskip("kaggle_environments").make("connectx", sizes, debug=True)
    players = [lambda observation: observation.board.index(0)] * 2
    players[seat] = Agent(f"connect4 {columns}x{rows} k {k}", level=6, seed=1)
    end = env.run(players)[-1]
    assert ([player.status for player in end], end[seat].reward) == (["DONE", "DONE"], 1)


def test_python_chess_drives_the_engine():
    uci = pytest.importorskip("chess.engine")
    with uci.SimpleEngine.popen_uci(
        str(Path(sysconfig.get_path("scripts")) / "inarow"), timeout=60
    ) as engine:
        engine.configure({"Hash": 16, "Threads": 2})
        engine.ping()
        assert engine.id["name"].startswith("inarow") and engine.options["MultiPV"].is_managed()

        class Search(uci.BaseCommand):
            def start(self):
                self.lines = []
                for line in ["position startpos moves 3 3 4 4", "go solve"]:
                    engine.protocol.send_line(line)

            def line_received(self, line):
                self.lines.append(line)
                if line.startswith("bestmove"):
                    self.result.set_result(self.lines)
                    self.set_finished()

        *_, info, best = engine.communicate(Search)
        assert "score mate 2" in info and best.split()[1] == "2"


def test_the_ray_example_labels_parquet(tmp_path):
    pytest.importorskip("ray.data")
    arrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    boards = [Position("connect4", [3, 3, column]).to_array().ravel().tolist() for column in range(7)] + [
        [1] * 42
    ]
    parquet.write_table(arrow.table({"id": range(8), "board": boards}), tmp_path / "in.parquet")
    example = Path(__file__).parents[1] / "examples/label_with_ray.py"
    # Ray is kept to this machine. Without a cluster's file it would ask each cloud's metadata service where it is.
    (tmp_path / "ray_bootstrap_config.yaml").write_text("provider: {type: local}")
    local = {
        "HOME": str(tmp_path),
        "RAY_ADDRESS": "local",
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        "RAY_USAGE_STATS_ENABLED": "0",
    }
    # Two processors leave one for reading and writing, whatever the machine has.
    start = "import ray, runpy, sys; ray.init(num_cpus=2, include_dashboard=False); del sys.argv[0]"
    code = f"{start}; runpy.run_path(sys.argv[0], run_name='__main__')"
    command = [sys.executable, "-c", code, example, tmp_path / "in.parquet", tmp_path / "out"]
    subprocess.run(command, check=True, env=os.environ | local, timeout=600)
    rows = parquet.read_table(tmp_path / "out").sort_by("id").to_pydict()
    assert rows["pons"][:7] == list(Solver().solve_batch(boards[:7]).pons)
    assert rows["solved"] == [True] * 7 + [False] and rows["error"][7]
