"""The linear models: of boards that have no network, and of the Connect Four solver's move ordering."""

from collections.abc import Callable, Sequence
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
import optax
from scipy.optimize import minimize

from .tool import CP_PER_LOGIT, Arrays, arrays, write_tables

POLICY_PER_LOGIT = 32
# The evaluation's weights are kept in sixteenths.
UNITS = 16


def descend(
    loss: Callable[[jax.Array, Arrays], jax.Array], data: Arrays, spread: np.ndarray, unused: Sequence[int]
) -> np.ndarray:
    """Minimises `loss` by L-BFGS. Scaling each weight by its feature's `spread` speeds that up."""
    units = 1 / np.sqrt(spread)
    units[list(unused)] = 0
    step = jax.jit(jax.value_and_grad(lambda point, data: loss(point * units, data)))
    start, options = np.zeros(len(units)), {"maxiter": 150}
    found = minimize(step, start, jax.device_put(data), jac=True, method="L-BFGS-B", options=options)
    print(f"loss {found.fun:.4f}")
    return np.asarray(found.x * units)


def fit_board(
    samples: Arrays, kind: int, penalty: float, unused: Sequence[int] = ()
) -> tuple[np.ndarray, np.ndarray]:
    """The evaluation, by logistic regression, and the policy, by a softmax over each position's moves."""
    is_kind = samples["kind"] == kind
    if not is_kind.any():
        raise SystemExit("the games must cover odd and even heights, each with k = 4 and with a longer k")
    owner = np.repeat(np.arange(len(is_kind)), samples["move_count"])
    data = {name: samples[name][is_kind].astype(np.float32) for name in ("position", "target")}
    data |= {name: samples[name][is_kind[owner]] for name in ("move_features", "move_values", "is_best")}
    positions, data["owner"] = np.unique(owner[is_kind[owner]], return_inverse=True)

    def value_loss(weights: jax.Array, data: Arrays) -> jax.Array:
        losses = optax.sigmoid_binary_cross_entropy(data["position"] @ weights, data["target"])
        return jnp.mean(losses) + penalty * weights @ weights

    def policy_loss(weights: jax.Array, data: Arrays) -> jax.Array:
        logits = (weights[data["move_features"]] * data["move_values"]).sum(1)
        totals = jax.ops.segment_sum(jnp.exp(logits), data["owner"], len(positions))
        return jnp.asarray(
            jnp.log(totals).mean() - logits @ data["is_best"] / len(positions) + 1e-4 * weights @ weights
        )

    best = data["is_best"] == 1
    count = max(int(data["move_features"].max()) + 1, 2 * PATTERN_FEATURES if unused else 0)
    use = np.bincount(data["move_features"][best].ravel(), abs(data["move_values"][best]).ravel(), count)
    evaluation = descend(value_loss, data, (data["position"] ** 2).mean(0) + penalty, unused)
    policy = descend(policy_loss, data, use / len(positions) + 1e-4, unused)
    return CP_PER_LOGIT * evaluation, POLICY_PER_LOGIT * policy


def gravity(games: list[Path], out: Path) -> None:
    """Fit the weights of gravity boards to files of games."""
    samples = arrays("linear-samples", *games)
    evaluations, policies = map(np.array, zip(*(fit_board(samples, kind, 1e-4) for kind in range(8))))
    title = (
        "The gravity board's weights, by kind and then by feature. Written by `python -m training gravity`."
    )
    write_tables(
        out, title, {"static EVAL: i16": UNITS * evaluations, "static POLICY: i16": UNITS * policies}
    )


PATTERN_FEATURES = 113
CLASSES = 8


def patterns(games: list[Path], out: Path) -> None:
    """Fit the weights of free-placement boards without a network to files of games."""
    # These features fill any empty area. With no weight on them, the size of the board does not matter.
    background = (*range(10), PATTERN_FEATURES - CLASSES)
    unused = [side + feature for side in (0, PATTERN_FEATURES) for feature in background]
    evaluation, policy = fit_board(arrays("linear-samples", *games), 0, 1e-3, unused)
    mover, waiter, present = np.split(evaluation, [PATTERN_FEATURES, 2 * PATTERN_FEATURES])
    attack, defence = np.split(policy, 2)
    # The samples have no five points, and no open four for the mover, as those need no search. Caro has.
    present[CLASSES - 2 : CLASSES], attack[-2:], defence[-1] = (600, 2000), (600, 1200), 900
    tables = {"static MOVER: i16": UNITS * mover, "static WAITER: i16": UNITS * waiter}
    tables |= {"static ATTACK: i16": attack, "static DEFENCE: i16": defence, "const PRESENT: i32": present}
    write_tables(out, "The grid's weights by feature. Written by `python -m training patterns`.", tables)


def fit_order(lanes: np.ndarray, prior: np.ndarray | None = None) -> np.ndarray:
    """Weights that minimise the expected logarithm of the first move's cost over the cheapest move's.

    The fewer the samples, the nearer the weights stay to `prior`.
    """
    start = np.zeros(lanes.shape[2] - 1) if prior is None else prior
    penalty = 1e-4 if prior is None else 20 / len(lanes)
    costs, too_dear, worst_ratio = lanes[:, :, 0].astype(float), 2**31 - 1, 5
    proven = (costs > 0) & (costs < too_dear)
    cheapest = np.where(proven, costs, np.inf).min(axis=1, keepdims=True)
    # A move that fails costs its refutation, and then some other move's proof.
    regret = np.log(np.where(costs < 0, 1.5 - costs / cheapest, costs / cheapest).clip(1, worst_ratio))
    # Regret alone has local minima. A little cross-entropy towards the cheap moves smooths them out.
    wanted = np.where(proven, np.exp(-3 * regret), 0)
    data = {"features": lanes[:, :, 1:].astype(np.float32), "present": costs != 0, "regret": regret}
    data |= {"wanted": wanted / wanted.sum(1, keepdims=True), "share": cheapest**0.4 / (cheapest**0.4).sum()}

    def loss(weights: jax.Array, data: Arrays) -> jax.Array:
        logs = jax.nn.log_softmax(jnp.where(data["present"], data["features"] @ (start + weights), -1e4))
        losses = jnp.exp(logs) * data["regret"] - 0.2 * data["wanted"] * logs
        return jnp.sum(data["share"] * losses) + penalty * weights @ weights

    return np.asarray(start + descend(loss, data, np.ones(len(start)), ()))


ORDERING_FEATURES = 25
# By height, from 4 to 7.
DEEP_BOARDS = (("9x4", "10x4"), ("8x5", "9x5"), ("7x6", "8x6"), ("6x7", "7x7"))


def ordering(out: Path, nodes: int = 1_000_000_000, seed: int = 2) -> None:
    """Fit the Connect Four solver's move ordering to the proofs of random positions."""
    samples = arrays("ordering-samples", "connect4", nodes, seed)
    lanes = samples["lanes"][:, :, : 1 + ORDERING_FEATURES]
    weights = np.array([fit_order(lanes[samples["class"] == number]) for number in range(12)])
    title = "The move ordering's weights by class and feature. Written by `python -m training ordering`."
    write_tables(out, title, {"static WEIGHTS: i32": 64 * weights})


def deep_ordering(out: Path, nodes: int = 250_000_000, seed: int = 1) -> None:
    """Fit the ordering near the root, for each height. The samples of each board take so many nodes."""
    games = [f"connect4 {size}" for sizes in DEEP_BOARDS for size in sizes]
    sets = [arrays("ordering-samples", game, nodes, seed, "--deep") for game in games]
    lanes, classes = (np.concatenate([each[name] for each in sets]) for name in ("lanes", "class"))
    priors = [fit_order(lanes[classes % 4 == role]) for role in range(4)]
    weights = np.array([fit_order(lanes[classes == number], priors[number % 4]) for number in range(16)])
    title = "The ordering's weights near the root. Written by `python -m training deep-ordering`."
    write_tables(out, title, {"static DEEP_WEIGHTS: i32": 64 * weights})
