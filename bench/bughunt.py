"""A relay round in which a model looks for the ten bugs of the Vite shop."""

import asyncio
import shlex
from contextlib import suppress

from bench.apps.relay import session
from bench.apps.relay.brief import guide_of
from bench.apps.relay.products import PRODUCTS
from bench.apps.relay.round import Round
from bench.browser import find_browser
from tests.support.shop import BUGS, serve_shop

_BRIEF = """\
A change to a small React shop has brought in ten bugs. Find them through the browser, in as few calls and tokens as you
can. You have no access to the source files. Try its whole flow (the list, signing in and out, the cart, the checkout),
in the development and the production build, at desktop and phone width, and when its API fails. Look for errors, wrong
requests, leftovers in storage, faults of accessibility, layout and loading, and differences from the last good build.
Report each bug in one line, with the file and line, request or element to blame.

  The development build: {development}
  The production build: {production}
  The last good build: {good}

Run no command but these two, and open no file but the pictures that they name.

  {relay} call TOOL 'JSON'
      Calls one of the browser's tools, and prints its reply. The browser stays open between calls. With - in place of
      the JSON, it is read from standard input.
  {relay} read PATH
      Prints a file that a reply points to.

# The browser's guide and tools

{guide}"""


def main(round: str, /, *, product: str = "surefoot") -> None:
    """Serve the shop and print the model's brief, until interrupted. `relay judge` then gives the calls and tokens.

    Parameters
    ----------
    round
        A new name.
    product
        surefoot, playwright, devtools or agent-browser.
    """
    if product not in PRODUCTS:
        raise SystemExit(f"There is no product {product}. Choose from: {', '.join(PRODUCTS)}.")
    opened = Round(round, product, list(PRODUCTS[product].options), str(find_browser(None)), [])
    session.open_round(opened)
    try:
        with suppress(KeyboardInterrupt):
            asyncio.run(_serve(opened))
    finally:
        session.close_round(opened)


async def _serve(round: Round) -> None:
    async with serve_shop(*BUGS) as shop, serve_shop() as clean:
        builds = {"development": shop.url, "production": await shop.preview(), "good": await clean.preview()}
        print(_BRIEF.format(relay=shlex.quote(str(round.launcher)), guide=guide_of(round), **builds), flush=True)
        await asyncio.Event().wait()
