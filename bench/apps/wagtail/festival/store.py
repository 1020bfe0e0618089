"""Stores the records of seed.py, which arrive as JSON on standard input."""

import json
import sys

from django.contrib.auth.models import User
from django.db import transaction
from wagtail.models import Page

from .models import Event, Section, Venue


@transaction.atomic
def main() -> None:
    records = json.load(sys.stdin)
    User.objects.create_superuser(records["user"], password=records["password"])
    for venue in records["venues"]:
        Venue.objects.create(**venue)
    Page.objects.filter(depth=2).update(title="Festival", draft_title="Festival")
    home = Page.objects.get(depth=2)
    sections = {title: home.add_child(instance=Section(title=title)) for title in records["sections"]}
    for fields in records["events"]:
        section, expected = sections[fields.pop("section")], fields.pop("id")
        event = section.add_child(instance=Event(**fields))
        if event.id != expected:  # Wagtail chooses a page's id, and the errands rely on it.
            raise SystemExit(f"{event.title} has the id {event.id}, and seed.py expects {expected}.")
        event.refresh_from_db()
        event.save_revision().publish()
