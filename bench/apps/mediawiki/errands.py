"""Errands in MediaWiki."""

import re
from dataclasses import replace
from itertools import cycle

from bench.apps import sqlite
from bench.apps.application import Instance
from bench.apps.changes import ANY_ID, ANY_TEXT, add, edit, remove
from bench.apps.errand import Errand
from bench.apps.mediawiki.api import call
from bench.apps.mediawiki.seed import LIGHTS, WRECKS
from bench.apps.people import PEOPLE

_BY_TITLE = {light.title: light for light in LIGHTS}
_REMEASURED = replace(_BY_TITLE["Gull Rock Light"], height=52)
_NORTHERN = [light.title for light in LIGHTS if light.coast == "North"]
_UNTIL = re.compile(r"edit=sysop until 20310630\d{6}, move=sysop until 20310630\d{6}")
_BARRED = {"List of wrecks": 92, "Raven Rock Light": 21}
"""With the pages' ids."""
_PROSE = {
    light.title: light.text.partition("\n\n[[Category:")[0]
    for light in LIGHTS
    if light.coast == "North-east" and "Sound" in light.title
}
"""Of the articles that change category."""
_NORTH, _SOUTH = (rf"\s*\[\[[Cc]ategory: ?{coast}[ _]coast[ _]lights\]\]\s*" for coast in ("North", "South"))
"""The space around a category depends on the editor."""
_REPLACED = r"It replaced \[\[(Kelp[ _]Rocks[ _]Light\|)?Kelp Rocks Light\]\] in 1931\."
_PUFFIN = re.compile(f"{_REPLACED}{_SOUTH}|{_SOUTH}{_REPLACED}")
_ABOVE, _BELOW = _BY_TITLE["Storm Rock Light"].text.split("\n\n== Tower ==")
_KEEPERS = re.compile(
    rf"{re.escape(_ABOVE)}\s*\n== *Keepers *==\s*\n\* *Greta Meier *\n\* *Farid Novak\s*\n== *Tower *=="
    + re.escape(_BELOW)
)


def _coal_lost(instance: Instance) -> int:
    table = sqlite.value(instance, "select old_text from text where old_text like '%Cargo !! Tons%'")
    return sum(int(tons.replace(",", "")) for tons in re.findall(r"\|\| 18\d\d \|\| coal \|\| ([\d,]+)", table))


def _southern_towers(instance: Instance) -> int:
    articles = sqlite.rows(instance, "select old_text from text where old_text like '%[[Category:South coast lights]]'")
    tower = re.compile(r"(?:Head|Isle) Light.*The tower is (\d+) metres", re.DOTALL)
    return sum(int(height) for each in articles for height in tower.findall(each["old_text"]))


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
    Errand(
        name="mediawiki-block",
        series=5,
        words="Block the user Bob from editing List of wrecks and Raven Rock Light, with no end date and the reason "
        '"Invented figures". He may still edit everything else and create accounts, and the addresses that he uses '
        "must not get blocked with him.",
        changes=[
            add(
                "ipblocks",
                **dict.fromkeys(("ipb_id", "ipb_user", "ipb_by_actor", "ipb_reason_id"), ANY_ID),
                ipb_address="Bob",
                ipb_timestamp=ANY_TEXT,
                ipb_expiry="infinity",
                ipb_allow_usertalk=1,
            ),
            *(add("ipblocks_restrictions", ir_ipb_id=ANY_ID, ir_type=1, ir_value=page) for page in _BARRED.values()),
            add("log", type="block", reason="Invented figures"),
        ],
        solve=lambda at: call(
            at,
            "block",
            user="Bob",
            expiry="infinite",
            reason="Invented figures",
            partial="1",
            allowusertalk="1",
            pagerestrictions="|".join(_BARRED),
        ),
    ),
    Errand(
        name="mediawiki-recategorise",
        series=6,
        words='The lights with "Sound" in their names that are in the category "North-east coast lights" belong in '
        '"North coast lights" instead. Change their category and leave their prose alone, with the summary "New '
        'districts".',
        changes=[
            *(edit("page", title, text=re.compile(re.escape(prose) + _NORTH)) for title, prose in _PROSE.items()),
            *(add("revision", summary=re.compile(r"(/\* Lamp \*/ ?)?New districts")) for _ in _PROSE),
        ],
        solve=lambda at: [
            call(at, "edit", title=title, text=f"{prose}\n\n[[Category:North coast lights]]", summary="New districts")
            for title, prose in _PROSE.items()
        ],
    ),
    Errand(
        name="mediawiki-article",
        series=7,
        words='Start the article "Puffin Ledge Light" in the category "South coast lights". It says "It replaced Kelp '
        'Rocks Light in 1931.", where the name of that light links to its article. The summary is "First draft".',
        changes=[add("page", "Puffin Ledge Light", text=_PUFFIN), add("revision", summary="First draft")],
        solve=lambda at: call(
            at,
            "edit",
            title="Puffin Ledge Light",
            text="It replaced [[Kelp Rocks Light]] in 1931.\n\n[[Category:South coast lights]]",
            summary="First draft",
        ),
    ),
    Errand(
        name="mediawiki-towers",
        series=8,
        words='Take the lights in the category "South coast lights" that have "Head" or "Isle" in their names. How '
        "many metres do their towers come to, added up?",
        answer=sum(
            light.height for light in LIGHTS if light.coast == "South" and light.title.split()[1] in ("Head", "Isle")
        ),
        solve=_southern_towers,
    ),
    Errand(
        name="mediawiki-keepers",
        series=9,
        words='Give the article Storm Rock Light a section "Keepers", between History and Tower and on their level. '
        'It is just a bulleted list of two names: Greta Meier, then Farid Novak. The summary is "From the logbook".',
        changes=[
            edit("page", "Storm Rock Light", text=_KEEPERS),
            add("revision", summary=re.compile(r"(/\* (History|Keepers|Tower) \*/ ?)?From the logbook")),
        ],
        solve=lambda at: call(
            at,
            "edit",
            title="Storm Rock Light",
            text=f"{_ABOVE}\n\n== Keepers ==\n* Greta Meier\n* Farid Novak\n\n== Tower =={_BELOW}",
            summary="From the logbook",
        ),
    ),
]
