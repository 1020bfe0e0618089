"""Python, the page scripts and exported tests agree on which names are the same."""

import re

import pytest

from surefoot.engine.values import names
from surefoot.recipes.export import carried
from tests.rules.javascript import evaluate, table

CASES = table("names")
PAIRS = [tuple(pair) for group in CASES.values() for pair in group]
FOLDED = ("spelling", "folded")


def same_in(*groups):
    return {tuple(pair): name in groups for name, group in CASES.items() for pair in group}


def judged(verdicts):
    return dict(zip(PAIRS, verdicts, strict=True))


def assert_follows_the_table(folded, plain, keyed):
    assert judged(folded) == same_in(*FOLDED)
    assert judged(plain) == same_in(*FOLDED, "ornaments")
    # A key keeps the words of an aside, so some ornaments count in it and some do not.
    wanted = {pair: same for pair, same in same_in(*FOLDED, "keys").items() if list(pair) not in CASES["ornaments"]}
    assert {pair: judged(keyed)[pair] for pair in wanted} == wanted


def test_python():
    rules = names.fold, names.plain, names.key
    assert_follows_the_table(*([rule(one) == rule(other) for one, other in PAIRS] for rule in rules))


@pytest.mark.parametrize(
    "definitions",
    [
        ['import { fold, labelKey, matching } from "./base/folding.js";'],
        carried.definitions("in_page.js", ["nativeOptions", "keyOf"]),
    ],
    ids=["page scripts", "exported page script"],
)
def test_javascript(definitions):
    verdicts = """[
      given.map(([one, other]) => fold(one) === fold(other)),
      given.map(([one, other]) => matching([other], one, (name) => [name]).length === 1),
      given.map(([one, other]) => labelKey(one) === labelKey(other)),
    ]"""
    assert_follows_the_table(*evaluate(definitions, verdicts, PAIRS))


def test_exported_locators():
    """Playwright runs the patterns of both languages as JavaScript."""
    helpers = {"re": re}
    exec("\n".join(carried.definitions("helpers.py", ["called"])), helpers)
    in_python, in_typescript = evaluate(
        carried.definitions("helpers.ts", ["called"]),
        """[
          given.map(([, shown, pattern]) => new RegExp(pattern).test(shown)),
          given.map(([name, shown]) => called(name).test(shown)),
        ]""",
        [(name, shown, helpers["called"](name).pattern) for name, shown in PAIRS],
    )
    # A locator has no closer match to prefer, so of the ornaments it passes over only a count.
    assert judged(in_python) == judged(in_typescript) == same_in("spelling") | {("Inbox", "Inbox (3)"): True}
