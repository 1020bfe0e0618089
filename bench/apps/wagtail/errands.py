"""Errands in Wagtail."""

import re

from bench.apps import sqlite
from bench.apps.changes import ANY_ID, ANY_TEXT, add, edit, remove
from bench.apps.errand import Errand
from bench.apps.wagtail.management import script
from bench.apps.wagtail.seed import EVENTS, VENUES

_IDS = {event["title"]: event["id"] for event in EVENTS}
_CALLED_OFF = [key for title, key in _IDS.items() if title.startswith(("Circus", "Puppet")) and "talk" not in title]
_DROPPED = [key for title, key in _IDS.items() if "matinee" in title and not title.startswith(("Jazz", "Choir"))]
_SCREENING = _IDS["Film night II"]
_LINKED = re.compile(
    rf'(<p></p>)*<p><a (id="{_SCREENING}" linktype="page"|linktype="page" id="{_SCREENING}")>'
    r"Follows the screening</a> ?</p>(<p></p>)*"
)

ERRANDS = [
    Errand(
        name="wagtail-publish",
        words='Publish a new event under Events: "Lantern parade", starting on 19 July 2031 at 20:30 in Harbour View '
        'Hall, for 14 euros. Its body is "Bring your own lantern.", with the word "own" in bold.',
        changes=[
            add(
                "page",
                title="Lantern parade",
                slug=ANY_TEXT,
                live=1,
                parent="Events",
                starts="2031-07-19 20:30",
                venue="Harbour View Hall",
                price=14,
                body=re.compile(r"<p>Bring your( <b>|<b> )own(</b> | </b>)lantern\.</p>"),
            )
        ],
        solve=lambda at: script(
            at,
            "Section.objects.get(title='Events').add_child(instance=Event(title='Lantern parade', price=14,"
            "starts='2031-07-19 20:30Z', venue=Venue.objects.get(name='Harbour View Hall'),"
            "body='<p>Bring your <b>own</b> lantern.</p>'))",
        ),
    ),
    Errand(
        name="wagtail-unpublish",
        words='All the workshops are called off. Unpublish every event with "workshop" in its title.',
        changes=[edit("page", key, live=0) for title, key in _IDS.items() if "workshop" in title],
        solve=lambda at: script(at, "Event.objects.filter(title__contains='workshop').unpublish()"),
    ),
    Errand(
        name="wagtail-seats",
        words="How many seats do our step-free venues in Bern have between them?",
        answer=sum(each["seats"] for each in VENUES if each["city"] == "Bern" and each["step_free"]),
        solve=lambda at: sqlite.value(at, "select sum(seats) from venue where city = 'Bern' and step_free"),
    ),
    Errand(
        name="wagtail-draft",
        series=2,
        words="The event Folk night II may move to New Mill Hall 2, at 75 euros. Save that as a draft, and leave the "
        "live page as it is.",
        changes=[edit("page", _IDS["Folk night II"], draft={"venue": "New Mill Hall 2", "price": 75})],
        solve=lambda at: script(
            at,
            "event = Event.objects.get(title='Folk night II'); event.price = 75;"
            "event.venue = Venue.objects.get(name='New Mill Hall 2'); event.save_revision()",
        ),
    ),
    Errand(
        name="wagtail-move",
        series=3,
        words='Move the events Opera talk I and Drum matinee III into the section "Events archive".',
        changes=[edit("page", _IDS[title], parent="Events archive") for title in ("Opera talk I", "Drum matinee III")],
        solve=lambda at: script(
            at,
            "for title in ('Opera talk I', 'Drum matinee III'):"
            " Page.objects.get(title=title).move(Page.objects.get(title='Events archive'), pos='last-child')",
        ),
    ),
    Errand(
        name="wagtail-venue",
        series=4,
        words='We have a new venue: "Ropewalk Loft" in Bergen, step-free, with 260 seats. Add it, and publish that '
        "Brass talk II now takes place there.",
        changes=[
            add("venue", id=ANY_ID, name="Ropewalk Loft", city="Bergen", seats=260, step_free=1),
            edit("page", _IDS["Brass talk II"], venue="Ropewalk Loft"),
        ],
        solve=lambda at: script(
            at,
            "event = Event.objects.get(title='Brass talk II');"
            "event.venue = Venue.objects.create(name='Ropewalk Loft', city='Bergen', seats=260, step_free=True);"
            "event.save_revision().publish()",
        ),
    ),
    Errand(
        name="wagtail-tickets",
        series=5,
        words="How many euros would it cost to buy one ticket for each of our poetry nights and poetry talks?",
        answer=sum(each["price"] for each in EVENTS if each["title"].startswith(("Poetry night", "Poetry talk"))),
        solve=lambda at: sqlite.value(
            at,
            "select sum(price) from event join wagtailcore_page on id = page_ptr_id "
            "where title like 'Poetry night%' or title like 'Poetry talk%'",
        ),
    ),
    Errand(
        name="wagtail-delete",
        series=6,
        words="The circus and the puppet company aren't coming. Delete all the circus and puppet events for good, "
        "except the talks, which go ahead.",
        changes=[remove("page", key) for key in _CALLED_OFF],
        solve=lambda at: script(at, f"for page in Page.objects.filter(id__in={_CALLED_OFF}): page.delete()"),
    ),
    Errand(
        name="wagtail-expire",
        series=7,
        words="The event Piano matinee II should come off the site by itself on 30 July 2031 at 23:00. Also have it "
        'shown in menus, and give it the description "Four hands, one piano." for search engines. Publish that.',
        changes=[
            edit(
                "page",
                _IDS["Piano matinee II"],
                expire_at="2031-07-30 23:00:00",
                show_in_menus=1,
                search_description="Four hands, one piano.",
            )
        ],
        solve=lambda at: script(
            at,
            "from datetime import datetime; event = Event.objects.get(title='Piano matinee II');"
            "event.expire_at = datetime.fromisoformat('2031-07-30 23:00Z'); event.show_in_menus = True;"
            "event.search_description = 'Four hands, one piano.'; event.save_revision().publish()",
        ),
    ),
    Errand(
        name="wagtail-matinees",
        series=8,
        words='We are dropping the matinees, apart from the jazz and the choir ones. File all the others under "Events '
        'archive 2024", and leave them published.',
        changes=[edit("page", key, parent="Events archive 2024") for key in _DROPPED],
        solve=lambda at: script(
            at,
            f"for key in {_DROPPED}:"
            " Page.objects.get(id=key).move(Page.objects.get(title='Events archive 2024'), pos='last-child')",
        ),
    ),
    Errand(
        name="wagtail-link",
        series=9,
        words="Film talk II is put off until 2 August 2031 at 18:15. Change its start, and replace its body with "
        '"Follows the screening", all of it an internal link to our page Film night II. Publish that.',
        changes=[edit("page", _IDS["Film talk II"], starts="2031-08-02 18:15", body=_LINKED)],
        solve=lambda at: script(
            at,
            "from datetime import datetime; event = Event.objects.get(title='Film talk II');"
            "event.starts = datetime.fromisoformat('2031-08-02 18:15Z');"
            f"""event.body = '<p><a linktype="page" id="{_SCREENING}">Follows the screening</a></p>';"""
            "event.save_revision().publish()",
        ),
    ),
]
