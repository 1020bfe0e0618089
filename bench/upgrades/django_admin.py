"""Work in Django's admin."""

import re

from bench.apps.application import PASSWORD, USER
from bench.apps.changes import ANY_TEXT, add, edit, remove
from bench.upgrades.job import Job
from bench.upgrades.releases import Django, Upgrade
from surefoot import check, click, fill, press, select, text, type_text, uncheck

_BOOKS, _LOANS = "/admin/library/book/", "/admin/library/loan/"
_ADDED, _CHANGED = text("was added successfully"), text("changed successfully")
_DELETED = text("was deleted successfully")
_SAVE = click("Save", role="button")

_JOBS = (
    Job(
        "django-sign-in",
        "/admin/",
        [
            fill("Username", USER), fill("Password", PASSWORD), click("Log in"), click("Topics"), click("Add topic"),
            fill("Name", "Cookery"), _SAVE,
        ],
        _ADDED,
        [add("library_topic", name="Cookery")],
        recorded={"password": PASSWORD},
        signs_in=True,
    ),
    Job(
        "django-add-author",
        "/admin/",
        [
            click("Add", row="Authors"), fill("Name", "Lena Berg"), fill("Email", "lena@example.com"),
            fill("Born", "1970-03-02"), _SAVE,
        ],
        _ADDED,
        [add("library_author", name="Tom Falk", email="lena@example.com", born="1970-03-02")],
        recorded={"name": "Lena Berg"},
        replayed={"name": "Tom Falk"},
    ),
    Job(
        "django-add-book",
        _BOOKS,
        [
            click("Add book"), fill("Title", "Low Tide"), select("Author", "Omar Haddad"),
            select("Binding", "Hardback"), fill("Copies", "4"), uncheck("In print"), _SAVE,
        ],
        _ADDED,
        [add("library_book", title="Low Tide", author_id=3, binding="hard", copies=4)],
    ),
    Job(
        "django-search-and-edit",
        _BOOKS,
        [
            fill("Search", "Salt Marsh", role="textbox"), click("Search", role="button"),
            click("Salt Marsh", role="link"), fill("Copies", "7"), _SAVE,
        ],
        _CHANGED,
        [edit("library_book", 1, copies=7)],
        recorded={"title": "Salt Marsh"},
        replayed={"title": "Amber Road"},
    ),
    Job(
        "django-bulk-action",
        _BOOKS,
        [
            check(role="checkbox", row="Cold Harbour"), check(role="checkbox", row="Far Fields"),
            select("Action", "Withdraw"), click("Go"),
        ],
        text("2 withdrawn"),
        [edit("library_book", 3, in_print=0), edit("library_book", 5, in_print=0)],
    ),
    Job(
        "django-delete",
        _LOANS,
        [click("Dara Novak", role="link"), click("Delete"), click("Yes, I'm sure")],
        _DELETED,
        [remove("library_loan", 2)],
    ),
    Job(
        "django-edit-in-list",
        _LOANS,
        [fill(text="2", role="spinbutton", row="Chen Wei"), _SAVE],
        _CHANGED,
        [edit("library_loan", 3, renewals=2)],
        recorded={"reader": "Chen Wei"},
        replayed={"reader": "Dara Novakova"},
    ),
    Job(
        "django-add-inline",
        f"{_BOOKS}3/change/",
        [
            click("Add another Chapter"), fill("css=#id_chapter_set-2-heading", "Return"),
            fill("css=#id_chapter_set-2-pages", "12"), click("Save and continue editing"),
        ],
        _CHANGED,
        [add("library_chapter", heading="Return", pages=12, book_id=3)],
    ),
    Job(
        "django-two-lists",
        f"{_BOOKS}4/change/",
        [select("css=#id_topics_from", "Poetry"), click("Choose", role="link"), _SAVE],
        _CHANGED,
        [add("library_book_topics", book_id=4, topic_id=2)],
    ),
    Job(
        "django-filter-and-page",
        _BOOKS,
        [click("2", role="link"), click("Winter Light", role="link"), select("Binding", "Hardback"), _SAVE],
        _CHANGED,
        [edit("library_book", 11, binding="hard")],
    ),
    Job(
        "django-add-user",
        "/admin/auth/user/",
        [
            click("Add user"), fill("Username", "chen"), fill("Password", PASSWORD),
            fill("Password confirmation", PASSWORD), _SAVE,
        ],
        _ADDED,
        [add("auth_user", username="chen", password=ANY_TEXT, is_active=1)],
        recorded={"password": PASSWORD},
    ),
    Job(
        "django-collapsed-fields",
        f"{_BOOKS}5/change/",
        [click("Show"), fill("Notes", "Water damage"), _SAVE],
        _CHANGED,
        [edit("library_book", 5, notes="Water damage")],
        gone='The "Show" link of a collapsed group was removed. Its heading opens it now.',
    ),
    Job(
        "django-autocomplete",
        f"{_BOOKS}6/change/",
        [click("css=.field-publisher .select2-selection"), type_text("Otter"), click("Otter Books"), _SAVE],
        _CHANGED,
        [edit("library_book", 6, publisher_id=2)],
    ),
    Job(
        "django-make-staff",
        "/admin/",
        [click("Users"), click("ann", role="link"), check("Staff status"), fill("Last name", "Okoro"), _SAVE],
        _CHANGED,
        [edit("auth_user", 4, is_staff=1, last_name="Okoro")],
        held_back=True,
    ),
    Job(
        "django-bulk-delete",
        _LOANS,
        [
            click("css=#action-toggle"), select("Action", "Delete selected loans"), click("Go"), click("Yes, I'm sure"),
        ],
        text("Successfully deleted 3"),
        [remove("library_loan", number) for number in (1, 2, 3)],
        held_back=True,
    ),
    Job(
        "django-add-loan",
        _LOANS,
        [
            click("Add loan"), fill("Reader", "Eli Stone"), fill("Book", "7"), fill("css=#id_due_0", "2030-02-01"),
            fill("css=#id_due_1", "09:30"), click("Save and add another"),
        ],
        _ADDED,
        [add("library_loan", reader="Eli Stone", book_id=7, due=re.compile("2030-02-01 09:30.*"))],
        held_back=True,
    ),
    Job(
        "django-filter-and-delete-inline",
        _BOOKS,
        [
            click("Yuki Mori", role="link"), click("Iron Gate", role="link"), check(role="checkbox", row="Departure"),
            _SAVE,
        ],
        _CHANGED,
        [remove("library_chapter", 16)],
        held_back=True,
    ),
    Job(
        "django-save-as-new",
        _LOANS,
        [click("Chen Wei", role="link"), fill("Reader", "Chen Li"), click("Save as new")],
        _ADDED,
        [add("library_loan", reader="Chen Li", book_id=1, due=ANY_TEXT)],
        held_back=True,
    ),
    Job(
        "django-rename-group",
        "/admin/",
        [click("Change", row="Groups"), click("Clerks", role="link"), fill("Name", "Desk staff"), press("Enter")],
        _CHANGED,
        [edit("auth_group", 1, name="Desk staff")],
        held_back=True,
    ),
)  # fmt: skip

UPGRADE = Upgrade(
    name="django",
    package="django",
    site=Django("library"),
    sign_in="/admin/login/",
    queries={},
    skipped="django_admin_log",
    volatile="id last_login date_joined",
    jobs=_JOBS,
)
