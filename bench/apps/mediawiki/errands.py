"""Errands in MediaWiki."""

import re
from dataclasses import replace
from itertools import cycle

from bench.apps import sqlite
from bench.apps.application import Instance
from bench.apps.changes import add, edit, remove
from bench.apps.errand import Errand
from bench.apps.mediawiki.api import call
from bench.apps.mediawiki.seed import LIGHTS, WRECKS
from bench.apps.people import PEOPLE

_BY_TITLE = {light.title: light for light in LIGHTS}
_REMEASURED = replace(_BY_TITLE["Gull Rock Light"], height=52)
_NORTHERN = [light.title for light in LIGHTS if light.coast == "North"]
_UNTIL = re.compile(r"edit=sysop until 20310630\d{6}, move=sysop until 20310630\d{6}")


def _coal_lost(instance: Instance) -> int:
    table = sqlite.value(instance, "select old_text from text where old_text like '%Cargo !! Tons%'")
    return sum(int(tons.replace(",", "")) for tons in re.findall(r"\|\| 18\d\d \|\| coal \|\| ([\d,]+)", table))


ERRANDS = [
    Errand(
        name="mediawiki-correct",
        words="The tower of Gull Rock Light has been measured again: it is 52 metres tall. Correct its article, as a "
        'minor edit with the summary "New survey".',
        changes=[
            edit("page", _REMEASURED.title, text=_REMEASURED.text),
            add("revision", summary=re.compile(r"(/\* Tower \*/ ?)?New survey"), minor=1),
        ],
        solve=lambda at: call(
            at, "edit", title=_REMEASURED.title, text=_REMEASURED.text, summary="New survey", minor="1"
        ),
    ),
    Errand(
        name="mediawiki-watch",
        words='Put every page of the category "North coast lights" on my watchlist.',
        changes=[add("watch", f"Ada {title}") for title in _NORTHERN],
        solve=lambda at: call(at, "watch", titles="|".join(_NORTHERN)),
    ),
    Errand(
        name="mediawiki-wrecks",
        words="Going by the wiki's list of wrecks, how many tons in all were the ships that sank before 1900 with a "
        "cargo of coal? Charcoal doesn't count.",
        answer=sum(each.tons for each in WRECKS if each.cargo == "coal" and each.year < 1900),
        solve=_coal_lost,
    ),
    Errand(
        name="mediawiki-protect",
        series=2,
        words="Protect Black Head Light so that only administrators can edit or move it, until 30 June 2031. Give "
        '"Edit warring" as the reason.',
        changes=[
            edit("page", "Black Head Light", protection=_UNTIL),
            add("log", type="protect", reason="Edit warring"),
        ],
        solve=lambda at: call(
            at,
            "protect",
            title="Black Head Light",
            protections="edit=sysop|move=sysop",
            expiry="2031-06-30",
            reason="Edit warring",
        ),
    ),
    Errand(
        name="mediawiki-rename",
        series=3,
        words='Rename the article Seal Rocks Light to "Seal Skerry Light", leaving no redirect behind. The reason is '
        '"Name on the new chart".',
        changes=[
            remove("page", "Seal Rocks Light"),
            add("page", "Seal Skerry Light", text=_BY_TITLE["Seal Rocks Light"].text),
            add("log", type="move", reason="Name on the new chart"),
        ],
        solve=lambda at: call(
            at,
            "move",
            to="Seal Skerry Light",
            noredirect="1",
            reason="Name on the new chart",
            **{"from": "Seal Rocks Light"},
        ),
    ),
    Errand(
        name="mediawiki-author",
        series=4,
        words='How many of the articles in the category "North coast lights" were started by the user Ann?',
        answer=sum(light.coast == "North" and author == "ann" for light, author in zip(LIGHTS, cycle(PEOPLE))),
        solve=lambda at: sqlite.value(
            at,
            "select count(*) from revision join actor on actor_id = rev_actor join categorylinks on cl_from = rev_page "
            "where rev_parent_id = 0 and actor_name = 'Ann' and cl_to = 'North_coast_lights'",
        ),
    ),
]
