"""What every benchmark's command line shares: `--only`, progress on stderr, and tables on stdout."""

import os
import platform
import sys
from collections.abc import Collection, Sequence


def choose(only: Sequence[str] | None, *groups: Collection[str]) -> list[list[str]]:
    """Narrow each group (products, rows) to the names in `only`. A group that `only` does not mention stays whole."""
    wanted = {name for item in only or () for name in item.split(",")}
    known = [name for group in groups for name in group]
    if unknown := wanted.difference(known):
        raise SystemExit(f"--only does not know {', '.join(sorted(unknown))}. Choose from: {', '.join(known)}.")
    return [[name for name in group if name in wanted] or list(group) for group in groups]


def progress(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def print_table(rows: Sequence[Sequence[str]]) -> None:
    """Print Markdown that also lines up in a terminal. The first row is the heading, and figures are set right."""
    widths = [max(3, *map(len, column)) for column in zip(*rows, strict=True)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    for first, *rest in (rows[0], rule, *rows[1:]):
        print("|", " | ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]), "|")
    print()


def machine() -> str:
    return f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}"
