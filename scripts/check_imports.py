#!/usr/bin/env python3
"""Check that imports run one way between the core's folders, and that no files import each other in a circle."""

import re
import sys
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

SOURCE = Path(__file__).parent.parent / "crates/core/src"
# A folder imports only from those before it.
LAYERS = [
    "game",
    "notation",
    "diagram",
    "bitboard",
    "platform",
    "eval",
    "board",
    "framework",
    "threats",
    "reasons",
    "search",
    "solve",
    "engine",
    "proof",
    "review",
    "positions",
    "protocol",
]

Module = tuple[str, ...]


def read_modules() -> dict[Module, str]:
    modules = {}
    for path in SOURCE.rglob("*.rs"):
        if path.stem not in ("tests", "testing", "lib", "main") and path.parent.name != "tests":
            name = tuple(part for part in path.relative_to(SOURCE).with_suffix("").parts if part != "mod")
            modules[name] = re.sub(r"//.*", "", path.read_text().split("#[cfg(test)]\nmod tests {")[0])
    return modules


def expand(tree: str) -> list[Module]:
    """The paths of a `use` tree. rustfmt leaves ours with at most one pair of braces."""
    prefix, _, leaves = "".join(tree.split()).rstrip("}").partition("{")
    return [tuple((prefix + leaf).split("::")) for leaf in leaves.rstrip(",").split(",")]


def definer(modules: dict[Module, str], here: Module, path: Module) -> Module | None:
    """The file that defines `path`, through any re-exports. None if it is another crate's."""
    if path[0] not in ("crate", "super", "self") and (*here, path[0]) not in modules:
        return None
    for word in path:
        if word in ("crate", "super"):
            here = here[:-1] if word == "super" else ()
        elif (*here, word) in modules:
            here = (*here, word)
        elif word != "self":
            exports = re.findall(r"^pub\S* use ([^;]+);", modules.get(here, ""), re.MULTILINE)
            sources = [source for tree in exports for source in expand(tree) if source[-1] == word]
            return (definer(modules, here, sources[0]) if sources else None) or here
    return here


def faults(modules: dict[Module, str]) -> list[str]:
    found, graph = [], {}
    for module, code in modules.items():
        trees = re.findall(r"^use ([^;]+);", code, re.MULTILINE)
        trees += re.findall(r"\b(?:crate|super)(?:::\w+)+", re.sub(r"\buse [^;]+;|macro_rules.*", "", code))
        targets = (definer(modules, module, path) for tree in trees for path in expand(tree))
        graph[module] = {target for target in targets if target and target != module}
        for target in graph[module]:
            if LAYERS.index(target[0]) > LAYERS.index(module[0]):
                found.append(f"{'/'.join(module)} imports {'/'.join(target)}, of a later folder")
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        found.append("a circle of imports: " + " <- ".join("/".join(module) for module in error.args[1]))
    return found


if __name__ == "__main__":
    sys.exit("\n".join(faults(read_modules())) or 0)
