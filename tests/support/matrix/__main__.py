"""Prints the matrix, or serves one library's form. Exits with 1 if any cell is WRONG."""

import argparse
import asyncio
import signal
import sys
import time
from collections import Counter
from textwrap import indent

from tests.support.matrix.cells import CELLS
from tests.support.matrix.forms import LIBRARIES, serve_form
from tests.support.matrix.trial import try_library
from tests.support.waiting import until

NAMES = [cell.name for cell in CELLS]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tests.support.matrix", description=__doc__)
    parser.add_argument("libraries", nargs="*", metavar="LIBRARY", help=f"any of {', '.join(LIBRARIES)}; default: all")
    parser.add_argument("--cell", action="append", choices=NAMES, default=[], help="try only this cell; repeatable")
    parser.add_argument("--seed", type=int, default=0, help="for the values; default: 0, as in the tests")
    parser.add_argument("--blind", action="store_true", help="take the roles, ARIA and tied labels out of the forms")
    parser.add_argument("-v", "--verbose", action="store_true", help="show the reply of each cell that is not right")
    parser.add_argument("--serve", choices=LIBRARIES, help="only serve this form; print its address, and what it saves")
    options = parser.parse_args()
    if unknown := [library for library in options.libraries if library not in LIBRARIES]:
        parser.error(f"no such library: {', '.join(unknown)}. Choose from {', '.join(LIBRARIES)}")
    # Both signals stop the servers, also in a shell's background job, which starts with SIGINT ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    if options.serve:
        return asyncio.run(_serve(options.serve, options.blind))
    return asyncio.run(
        _grid(options.libraries or LIBRARIES, options.cell, options.seed, options.blind, options.verbose)
    )


async def _serve(library: str, blind: bool) -> int:
    async with serve_form(library, blind=blind) as form:
        print(form.url, flush=True)
        while True:
            print((await until(lambda: form.saves, seconds=None)).pop(0), flush=True)


async def _grid(libraries: list[str], only: list[str], seed: int, blind: bool, verbose: bool) -> int:
    columns = [name for name in NAMES if not only or name in only]

    def row(first: str, entries: list[str], last: str) -> None:
        padded = (entry.ljust(max(len(name), len("honest"))) for name, entry in zip(columns, entries, strict=True))
        print(first.ljust(max(map(len, LIBRARIES))), *padded, last, sep="  ", flush=True)

    row("", columns, "seconds")
    tally, accounts = Counter(), []
    for library in libraries:
        start = time.monotonic()
        results = await try_library(library, seed, only, blind=blind)
        grades = {result.cell: result.grade for result in results}
        row(library, [grades.get(name, "-") for name in columns], f"{time.monotonic() - start:.0f}")
        tally.update(grades.values())
        accounts += [f"{library} {r.cell}: {r.grade}\n{indent(r.account, '  ')}" for r in results if r.grade != "right"]
    print(f"Seed {seed}: {tally['right']} of {tally.total()} right, {tally['honest']} honest, {tally['WRONG']} WRONG.")
    if verbose:
        for account in accounts:
            print(f"\n{account}")
    return 1 if tally["WRONG"] else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
