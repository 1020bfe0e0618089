"""The view against Chromium's accessibility tree, on pages that nobody here wrote."""

import asyncio
from pathlib import Path

from tests.support.oracle import measure


def main(*, pages: Path | None = None, sample: int = 400) -> None:
    """Compare up to about `sample` controls of each page. `pages` adds a folder of saved ones."""
    total = asyncio.run(measure(pages, sample))
    for problem in (*total.missing, *total.misnamed, *total.falsely_covered):
        print(problem)
    print(f"{total.visible} visible controls: {1 - len(total.missing) / total.visible:.2%} listed")
    print(f"{total.named} with a name in Chromium: {1 - len(total.misnamed) / total.named:.2%} named the same")
    print(f"{len(total.falsely_covered)} refused though they can be hit")
