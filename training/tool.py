"""The engine's side of training: samples come from its program in Rust, and weights go into its source."""

import os
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

ROOT = Path(__file__).parent.parent
CORE = ROOT / "crates/core/src"
CP_PER_LOGIT = 200

# Named arrays, of NumPy or of JAX.
Arrays = dict[str, Any]


def command(*arguments: object) -> list[str]:
    """INAROW_TRAINING names a build of the program, for a machine without Cargo."""
    cargo = ["cargo", "run", "--quiet", "--release", f"--manifest-path={ROOT / 'training/Cargo.toml'}"]
    # The slopes take the widest vectors that the build allows.
    cargo += [
        "--config=build.rustflags='-Ctarget-cpu=native'",
        f"--target-dir={ROOT / 'target/native'}",
        "--",
    ]
    built = os.environ.get("INAROW_TRAINING")
    return [*([built] if built else cargo), *map(str, arguments)]


def arrays(*arguments: object) -> Arrays:
    return safetensors.numpy.load(subprocess.check_output(command(*arguments)))


def write_network(network: Arrays, rule: str, path: Path) -> None:
    floats = {name: np.ascontiguousarray(array, np.float32) for name, array in network.items()}
    subprocess.run(command("pack", rule, path), input=safetensors.numpy.save(floats), check=True)


def write_tables(path: Path, title: str, tables: Arrays) -> None:
    """Writes a file of Rust. Each table is named by its declaration, such as `static EVAL: i16`."""
    lines = [f"//! {title}", ""]
    for declaration, table in tables.items():
        name, kind = declaration.split(": ")
        for length in reversed(table.shape):
            kind = f"[{kind}; {length}]"
        lines.append(f"pub(super) {name}: {kind} = {np.round(table).astype(int).tolist()};")
    path.write_text("\n".join(lines) + "\n")
    subprocess.run(["rustfmt", f"--config-path={ROOT}", path], check=True)
