from accounts import add_users
from django.apps import apps
from wagtail.contrib.redirects.models import Redirect

from festival.models import Event, Page, Venue


def fill(admin: str, password: str) -> None:
    add_users(admin, password)
    for name in ("Boathouse", "Old Mill", "Old Mill Annex"):
        Venue.objects.create(name=name, seats=100)
    home = Page.objects.get(depth=2)
    for title in ("Jazz Night", "Jazz Night Extra", "Poetry Slam", "Street Parade"):
        home.add_child(instance=Event(title=title, summary="To come")).save_revision().publish()
    for path in ("/tickets", "/tickets-old"):
        Redirect.objects.create(old_path=path, redirect_link="https://tickets.example/")
    root = apps.get_model("wagtailcore", "Collection").get_first_root_node()
    for name in ("Posters", "Press"):
        root.add_child(name=name)
