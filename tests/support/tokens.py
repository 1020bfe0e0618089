"""Counts o200k tokens."""

import subprocess
from pathlib import Path

_COUNT = """
const { countTokens } = require("gpt-tokenizer/encoding/o200k_base");
console.log(countTokens(require("node:fs").readFileSync(0, "utf8")));
"""


def tokens_in(text):
    ran = subprocess.run(
        ["node", "-e", _COUNT], input=text.encode(), stdout=subprocess.PIPE, check=True, cwd=Path(__file__).parent
    )
    return int(ran.stdout)
