"""`python -m bench relay`."""

import shlex
import sys
from pathlib import Path
from typing import Annotated

from cyclopts import App, Parameter

from bench.apps import catalogue
from bench.apps.relay import log, report, session
from bench.apps.relay.brief import brief as write_brief
from bench.apps.relay.products import PRODUCTS
from bench.apps.relay.round import Round
from bench.apps.webarena.tasks import numbered_set
from bench.browser import find_browser

app = App(name="relay", help="Drive Surefoot or a peer from a shell, counting the cost.")

Verbatim = Parameter(allow_leading_hyphen=True)


@app.command(name="open")
def open_round(
    round: str,
    /,
    *errands: str,
    product: str = "surefoot",
    series: int | None = None,
    webarena: Path | None = None,
    set_number: Annotated[int | None, Parameter(name="--set")] = None,
    options: Annotated[str | None, Verbatim] = None,
    browser: Path | None = None,
) -> None:
    """Start fresh copies of the applications, and one session of a product.

    Parameters
    ----------
    round
        A new name.
    errands
        Errands, or applications for all of theirs. The default is every errand.
    product
        surefoot, playwright, devtools or agent-browser.
    series
        Of the applications' errands, only those in this series.
    webarena
        A checkout of WebArena-Infinity, whose tasks are then the errands.
    set_number
        Which set of 14 hard tasks of WebArena-Infinity, from 1 to 10.
    options
        For the product's server, in place of the usual ones.
    browser
        The browser to use.
    """
    if product not in PRODUCTS:
        raise SystemExit(f"There is no product {product}. Choose from: {', '.join(PRODUCTS)}.")
    given = list(PRODUCTS[product].options) if options is None else shlex.split(options)
    common = round, product, given, str(find_browser(browser))
    if webarena is None and set_number is None:
        session.open_round(Round(*common, [errand.name for _, errand in catalogue.choose(errands, series)]))
    elif webarena is None or set_number is None or errands or series is not None:
        raise SystemExit("Give --webarena and --set together, and neither errands nor --series with them.")
    else:
        names = [task.name for task in numbered_set(webarena, set_number)]
        session.open_round(Round(*common, names, str(webarena.resolve()), set_number))
    print(f"The round is open. Give a model the output of: python -m bench relay brief {round}")


@app.command
def brief(round: str, /) -> None:
    """Print all that a model needs: how to call the relay, the addresses, the errands and the product's guide."""
    print(write_brief(Round.load(round)))


@app.command
def call(round: str, tool: str, arguments: Annotated[str, Verbatim] = "{}", /) -> None:
    """Call a tool with a JSON object, or with - to take that from standard input."""
    print(report.shown(session.send(Round.load(round), tool, sys.stdin.read() if arguments == "-" else arguments)))


@app.command
def read(round: str, path: str, /) -> None:
    """Print a file that a reply points to. It costs its tokens, but no call."""
    print(report.shown(session.send(Round.load(round), None, path)))


@app.command
def done(round: str, errand: str, /, *, answer: str | None = None) -> None:
    """Hand in an errand. The calls since the last hand-in are counted to it. The verdict is not shown."""
    loaded = Round.load(round)
    session.hand_in(loaded, errand, answer)
    handed_in = log.handed_in(loaded.folder)
    left = [name for name in loaded.errands if name not in handed_in]
    print(f"Handed in. Next: {left[0]}." if left else "Handed in. That was the last errand.")


@app.command
def judge(round: str, /) -> int:
    """Print each errand's verdict, calls, tokens and seconds. Exits with 1 unless all passed."""
    loaded = Round.load(round)
    return 0 if report.print_verdicts(loaded, session.unclaimed_writes(loaded)) else 1


@app.command
def transcript(round: str, /, *errands: str) -> None:
    """Print every call and reply, of the errands that are named or else of all."""
    report.print_transcript(Round.load(round), errands)


@app.command
def close(round: str, /) -> None:
    """Stop the product and the applications. The round can still be judged and read."""
    loaded = Round.load(round)
    session.close_round(loaded)
    print(f"The round is closed. Its record is in {loaded.folder}.")
