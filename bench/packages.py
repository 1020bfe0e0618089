"""What the benchmarks take from npm: the peers' programs, and a token counter that works offline."""

import json
from collections.abc import Sequence
from pathlib import Path

from tests.support import npm

FOLDER = Path(__file__).parent


def package(name: str) -> Path:
    """The folder of a package in bench/package.json, installed first if need be."""
    npm.install(FOLDER)
    return FOLDER / "node_modules" / name


def node_command(name: str, program: str) -> list[str]:
    folder = package(name)
    return ["node", str(folder / json.loads((folder / "package.json").read_bytes())["bin"][program])]


def count_tokens(texts: Sequence[str]) -> list[int]:
    npm.install(FOLDER)
    counts: list[int] = json.loads(npm.run("node", "count_tokens.mjs", cwd=FOLDER, stdin=json.dumps(list(texts))))
    return counts
