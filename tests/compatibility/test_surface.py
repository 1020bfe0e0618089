"""Whatever a release's user docs showed is still offered, or the changelog says how to do without it."""

import re
import tomllib
from pathlib import Path

import pytest

from tests.compatibility import documented, listing

BREAKS = tomllib.loads(Path(__file__).with_name("breaks.toml").read_text(encoding="utf-8"))
CHANGELOG = (Path(__file__).parents[2] / "CHANGELOG.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("part", listing.PARTS)
async def test_nothing_that_a_release_promised_has_gone(part, tmp_path):
    now, meant = await listing.current(part, tmp_path), BREAKS.get(part, {})
    broken = {
        each: release.name
        for release in listing.releases(listing.SINCE.get(part, "0"))
        for each in listing.broken(listing.promised(release, part), now)
    }
    unmeant = [f"{release}: {each}" for each, release in broken.items() if each not in meant]
    assert not unmeant, "\n".join(unmeant)
    assert not meant.keys() - broken.keys(), "breaks.toml lists what is not broken."


def test_each_deliberate_break_has_an_upgrade_step():
    steps = "".join(re.findall(r"^### Upgrading\n(.*?)(?=^#|\Z)", CHANGELOG, re.MULTILINE | re.DOTALL))
    assert BREAKS.keys() <= listing.PARTS.keys()
    named = [words for part in BREAKS.values() for words in part.values() if words is not False]
    assert [words for words in named if not words or words not in steps] == []


def test_the_first_release_is_pinned():
    assert "0.1.0" in [release.name for release in listing.releases()]


def test_the_changelog_and_the_pins_have_the_same_releases():
    pinned = [release.name for release in reversed(listing.releases())]
    assert re.findall(r"^## (.*)", CHANGELOG, re.MULTILINE) == ["Unreleased", *pinned]


def test_only_a_lost_offer_or_a_new_demand_breaks_a_listing():
    then = {("fill", "takes text"), ("fill", "requires text")}
    freer = {("fill", "takes text"), ("fill", "takes role"), ("paste", "requires text")}
    assert listing.broken(then, freer) == []
    assert listing.broken(then, {("fill", "requires role")}) == ["Gone: fill: takes text", "New: fill: requires role"]


def test_only_the_code_in_user_docs_is_documented(tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "README.md").write_text(
        "Prose, `--max-tabs` and `--no-images`.\n```sh\nSUREFOOT_HOME=x open\n```\nEnd."
    )
    (tmp_path / "docs" / "architecture.md").write_text("`driver`")
    assert documented.words_in(tmp_path) == {"max_tabs", "no_images", "images", "sh", "home", "x", "open"}


@pytest.mark.parametrize(
    ("part", "line", "held"),
    [
        ("codes", "stale_ref: is a code", False),
        ("codes", "covered: is a code", True),
        ("commands", "surefoot click: takes --row VALUE", True),
        ("commands", "surefoot click: takes --double", False),
        ("commands", "surefoot click: requires argument 1", True),
        ("outputs", "click, refused: exits with 1", True),
        ("outputs", "observe: has .value.lines", True),
        ("outputs", "observe: has .value.lines[].aside", False),
        ("routes", "mcp POST /mcp: answers 401 to a wrong token", True),
        ("routes", "watch GET /feed: answers 403 to no token", False),
        ("sdk", "surefoot.CheckResult: is a class", True),
        ("sdk", "surefoot.Browser: has __aenter__()", True),
        ("sdk", "surefoot.View: has lines", True),
        ("sdk", "surefoot.View: has screens", False),
        ("sdk", "surefoot.Receipt.leftovers: has value", False),
        ("sdk", "surefoot.count: takes expected in place 2", True),
        ("sdk", "surefoot.count: takes expected by name", False),
        ("settings", "SUREFOOT_MAX_TABS: is a variable", True),
        ("settings", "dialogs: can be ask", True),
        ("settings", "dialogs: can be ignore", False),
    ],
)
def test_a_line_is_held_when_the_docs_have_all_its_names(part, line, held):
    words = {"surefoot", "covered", "click", "row", "value", "lines", "mcp", "max_tabs", "dialogs", "ask"}
    assert documented.shows(words, part, *line.split(": ")) is held
