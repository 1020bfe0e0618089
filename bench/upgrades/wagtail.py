"""Work in Wagtail's admin."""

from bench.apps.application import PASSWORD, USER
from bench.apps.changes import ANY_TEXT, add, edit, remove
from bench.upgrades.job import Job
from bench.upgrades.releases import Django, Upgrade
from surefoot import check, click, fill, hover, select, text, uncheck

_PAGES, _VENUES = "/admin/pages/2/", "/admin/snippets/festival/venue/"
_SAVE = click("Save", role="button")
_PUBLISH = click("css=footer .dropdown-toggle"), click("Publish", role="button")

_JOBS = (
    Job(
        "wagtail-sign-in",
        _VENUES,
        [
            fill("Username", USER), fill("Password", PASSWORD), click("Sign in"), click("Add venue"),
            fill("Name", "Tent"), fill("Seats", "40"), _SAVE,
        ],
        text("created"),
        [add("festival_venue", name="Tent", seats=40)],
        recorded={"password": PASSWORD},
        signs_in=True,
    ),
    Job(
        "wagtail-edit-snippet",
        "/admin/",
        [click("Snippets"), click("Venues"), click("Boathouse"), fill("Seats", "250"), _SAVE],
        text("updated"),
        [edit("festival_venue", 2, seats=250)],
        recorded={"venue": "Boathouse"},
        replayed={"venue": "Old Mill"},
    ),
    Job(
        "wagtail-save-draft",
        _PAGES,
        [click("Poetry Slam", role="link"), fill("Title", "Poetry Evening"), click("Save draft")],
        None,
        [edit("page", 5, draft_title="Poetry Evening", has_unpublished_changes=1)],
    ),
    Job(
        "wagtail-publish",
        "/admin/pages/3/edit/",
        [fill("Summary", "Three bands"), *_PUBLISH],
        text("has been published"),
        [edit("page", 3, summary="Three bands")],
    ),
    Job(
        "wagtail-add-page",
        _PAGES,
        [click("Add child page"), fill("Title", "Film Club"), click("Save draft")],
        None,
        [
            add(
                "page", title="Film Club", draft_title="Film Club", url_path="/home/film-club/",
                has_unpublished_changes=1,
            )
        ],
    ),
    Job(
        "wagtail-unpublish",
        "/admin/pages/6/unpublish/",
        [click("Yes, unpublish it")],
        text("unpublished"),
        [edit("page", 6, live=0, has_unpublished_changes=1)],
    ),
    Job(
        "wagtail-delete-from-list",
        _PAGES,
        [
            hover("Street Parade", role="link"), click("More", row="Street Parade"),
            click("css=a[href*='/6/delete/']"), click("Yes, delete it"),
        ],
        text("deleted"),
        [remove("page", 6)],
    ),
    Job(
        "wagtail-add-redirect",
        "/admin/",
        [
            click("Settings"), click("Redirects"), click("Add redirect"), fill("Redirect from", "/map"),
            fill("Redirect to any URL", "https://maps.example/"), _SAVE,
        ],
        text("/map"),
        [add("redirect", old_path="/map", redirect_link="https://maps.example/", is_permanent=1)],
    ),
    Job(
        "wagtail-edit-user",
        "/admin/users/",
        [click("Ann Okafor", role="link"), fill("Email", "ann@festival.example"), _SAVE],
        text("updated"),
        [edit("auth_user", 4, email="ann@festival.example")],
    ),
    Job(
        "wagtail-give-role",
        "/admin/users/",
        [click("Bo Lindqvist", role="link"), click("Roles"), check("Editors"), _SAVE],
        text("updated"),
        [add("membership", user_id=2, name="Editors")],
    ),
    Job(
        "wagtail-add-collection",
        "/admin/collections/",
        [click("Add a collection"), fill("Name", "Maps"), select("Parent", "Root"), click("Create")],
        text("created"),
        [add("collection", name="Maps", depth=2)],
    ),
    Job(
        "wagtail-promote",
        "/admin/pages/5/edit/",
        [click("Promote"), fill("Title tag", "Slam"), check("Show in menus"), *_PUBLISH],
        text("has been published"),
        [edit("page", 5, seo_title="Slam", show_in_menus=1)],
    ),
    Job(
        "wagtail-edit-site",
        "/admin/sites/",
        [click("localhost"), fill("Site name", "Summer Festival"), _SAVE],
        text("updated"),
        [edit("wagtailcore_site", 1, site_name="Summer Festival")],
    ),
    Job(
        "wagtail-add-user",
        "/admin/users/",
        [
            click("Add a user"), fill("Username", "chen"), fill("Email", "chen@example.com"),
            fill("First Name", "Chen"), fill("Last Name", "Wei"), fill("Password", PASSWORD),
            fill("Password confirmation", PASSWORD), click("css=.tab-nav a[href='#roles']"), click("Add user"),
        ],
        text("created"),
        [
            add(
                "auth_user", username="chen", email="chen@example.com", first_name="Chen", last_name="Wei",
                password=ANY_TEXT, is_active=1,
            )
        ],
        recorded={"password": PASSWORD},
        held_back=True,
    ),
    Job(
        "wagtail-edit-redirect",
        "/admin/redirects/",
        [click("/tickets", role="link"), uncheck("Permanent"), _SAVE],
        text("updated"),
        [edit("redirect", 1, is_permanent=0)],
        held_back=True,
    ),
    Job(
        "wagtail-copy-page",
        "/admin/pages/3/copy/",
        [
            fill("New title", "Jazz Brunch"), fill("New slug", "jazz-brunch"), check("Publish copied page"),
            click("Copy this page"),
        ],
        text("copied"),
        [
            add(
                "page", title="Jazz Brunch", draft_title="Jazz Brunch", url_path="/home/jazz-brunch/", live=1,
                summary="To come",
            )
        ],
        held_back=True,
    ),
    Job(
        "wagtail-choose-snippet",
        "/admin/pages/4/edit/",
        [click("Choose venue"), click("Old Mill", role="link"), *_PUBLISH],
        text("has been published"),
        [edit("page", 4, venue_id=2)],
        held_back=True,
    ),
    Job(
        "wagtail-rename-collection",
        "/admin/",
        [click("Settings"), click("Collections"), click("Press"), fill("Name", "Press kit"), _SAVE],
        text("updated"),
        [edit("collection", 3, name="Press kit")],
        held_back=True,
    ),
    Job(
        "wagtail-move-collection",
        "/admin/collections/",
        [click("Posters"), select("Parent", "Press"), _SAVE],
        text("updated"),
        [edit("collection", 2, depth=3)],
        held_back=True,
    ),
)  # fmt: skip

_QUERIES = {
    "page": """
        select id, title, draft_title, url_path, live, has_unpublished_changes, locked, seo_title, search_description,
            show_in_menus, summary, venue_id
        from wagtailcore_page left join festival_event on page_ptr_id = id""",
    "collection": "select id, name, depth from wagtailcore_collection",
    "redirect": "select id, old_path, redirect_link, is_permanent, site_id from wagtailredirects_redirect",
    "membership": "select m.id, user_id, name from auth_user_groups m join auth_group g on g.id = group_id",
}
_SKIPPED = """
    wagtailcore_page festival_event wagtailcore_collection wagtailredirects_redirect auth_user_groups
    *revision *logentry *referenceindex wagtailsearch_* *editingsession *formstate *pagesubscription *userprofile
"""

UPGRADE = Upgrade(
    name="wagtail",
    package="wagtail",
    site=Django("festival"),
    sign_in="/admin/login/",
    queries=_QUERIES,
    skipped=_SKIPPED,
    volatile="id last_login date_joined",
    jobs=_JOBS,
)
