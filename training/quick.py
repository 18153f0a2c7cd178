"""The network's losses by the hand-written slopes of src/slopes.rs, which are far quicker than JAX on a CPU."""

import subprocess
from functools import cache

import jax
import jax.numpy as jnp
import numpy as np
import safetensors.numpy

from .lessons import weights_of
from .tool import Arrays, command


@cache
def helper() -> subprocess.Popen[bytes]:
    return subprocess.Popen(command("slopes"), stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def ask(question: Arrays) -> Arrays:
    sent, to, back = (
        safetensors.numpy.save(jax.tree.map(np.asarray, question)),
        helper().stdin,
        helper().stdout,
    )
    assert to and back
    to.writelines([len(sent).to_bytes(8, "little"), sent])
    to.flush()
    return safetensors.numpy.load(back.read(int.from_bytes(back.read(8), "little")))


def total_loss(network: Arrays, batch: Arrays, factors: dict[str, float]) -> tuple[jax.Array, Arrays]:
    """A number with the slopes of the sum of the losses times their `factors`, and those losses."""
    network = dict(network)
    for kind in ("", "_bias"):
        ends = [network.pop(name + kind) for name in ("value", "fall", "rise")]
        network["ends" + kind] = jnp.concatenate(ends + [jnp.zeros_like(ends[0])] * 13, -1)
    by_loss = weights_of(batch)
    weights = jnp.stack(list(by_loss.values()), 1) / len(batch["weight"])
    question = {key: batch[key].astype(float) for key in ("mover", "target", "best", "score")}
    shares = weights * jnp.array(list((dict.fromkeys(by_loss, 0.0) | factors).values()))
    question |= {"cells": batch["cells"], "shares": shares}
    answer = jax.pure_callback(ask, network | {"losses": weights}, jax.lax.stop_gradient(network | question))
    total = jnp.stack([jnp.vdot(array, answer[name]) for name, array in network.items()]).sum()
    return total, dict(zip(by_loss, (answer["losses"] * weights).sum(0), strict=True))
