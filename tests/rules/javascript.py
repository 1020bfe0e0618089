"""Runs the rules that need no page in Node.js, a whole table at a time."""

import json
import subprocess
import tomllib
from pathlib import Path

import surefoot
from tests.support import npm
from tests.support.exported import MODULES

PAGE = Path(surefoot.__file__).parent / "engine" / "page"


def table(name):
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


def evaluate(definitions, expression, given):
    """The value of `expression`, which sees `given`. The definitions may be TypeScript, and import page scripts."""
    source = "\n".join(
        [*definitions, f"const given = {json.dumps(given)};", f"console.log(JSON.stringify({expression}));"]
    )
    command = [MODULES / ".bin" / "esbuild", "--bundle", "--loader=ts"]
    script = subprocess.run(command, cwd=PAGE, input=source, stdout=subprocess.PIPE, encoding="utf-8", check=True)
    return json.loads(npm.run("node", cwd=PAGE, stdin=script.stdout))
