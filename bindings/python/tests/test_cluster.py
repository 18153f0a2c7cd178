"""`inarow.cluster` on a real Ray on this machine."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import inarow

os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
ray = pytest.importorskip("ray")

HARD = "connect4 6x7"


@pytest.fixture(scope="module")
def address():
    with inarow.cluster._connected(None):
        yield ray.get_runtime_context().gcs_address


def wait_until(condition):
    while not condition():
        time.sleep(0.02)


def test_one_position_gets_what_a_solver_gives(address):
    for position, query in [
        (inarow.Position("connect4 7x5"), {}),
        (inarow.Position("connect4", [3, 3, 4]), {"all_moves": True}),
        (inarow.Position("tictactoe 4x3"), {"weak": True}),
        (inarow.Position("connect4", [0, 1, 0, 1, 0, 1, 0]), {}),
    ]:
        assert inarow.cluster.solve(position, **query) == inarow.Solver(position.game).solve(
            position, **query
        )


def test_a_batch_gets_what_a_solver_gives(address):
    positions = [inarow.Position("connect4", [one, other]) for one in range(7) for other in range(7)]
    ours = inarow.cluster.solve_batch(np.array([each.to_array() for each in positions]), all_moves=True)
    plain = inarow.Solver().solve_batch(positions, all_moves=True)
    assert (ours.pons == plain.pons).all() and (ours.move_pons == plain.move_pons).all()
    with pytest.raises(ValueError, match="board 1"):
        inarow.cluster.solve_batch([positions[0], inarow.Position("tictactoe")])


@pytest.mark.skipif(sys.platform != "linux", reason="it kills processes")
def test_a_solve_outlives_its_driver_and_a_worker(address, tmp_path):
    file = tmp_path / "saved"
    code = f"import inarow; inarow.cluster.solve(inarow.Position({HARD!r}), {address!r}, {str(file)!r})"
    with subprocess.Popen([sys.executable, "-c", code]) as driver:
        wait_until(lambda: driver.poll() is not None or file.exists() and file.stat().st_size > 150)
        driver.kill()
    with pytest.raises(ValueError, match="another position"):
        inarow.cluster.solve(inarow.Position(HARD, [0]), checkpoint=file)

    workers = set(ray.get([ray.remote(lambda: os.getpid()).remote() for _ in range(8)]))
    before = file.stat().st_size
    with ThreadPoolExecutor() as pool:
        solving = pool.submit(inarow.cluster.solve, inarow.Position(HARD), checkpoint=file, best_move=False)
        wait_until(lambda: solving.done() or file.stat().st_size > before)
        for worker in workers:
            subprocess.run(["kill", f"-{signal.SIGKILL.value}", str(worker)], check=False)
        assert solving.result().mate == 21
