"""Work in the dashboard and the shop front of Oscar."""

from bench.apps.changes import ANY_TEXT, add, edit, remove
from bench.upgrades.job import Job
from bench.upgrades.releases import Django, Upgrade
from surefoot import check, click, fill, select, text, uncheck

_PRODUCTS = "/dashboard/catalogue/"
_SAVE = click("Save", role="button")

_JOBS = (
    Job(
        "oscar-add-partner",
        "/dashboard/",
        [click("Fulfilment"), click("Partners"), click("Create new partner"), fill("Name", "Wren House"), _SAVE],
        text("created successfully"),
        [add("partner_partner", name="Wren House", code="wren-house")],
    ),
    Job(
        "oscar-delete-partner",
        "/dashboard/partners/",
        [
            click("Actions", row="Otter Books North"), click("Delete partner", row="Otter Books North"),
            click("Delete", role="button"),
        ],
        text("deleted successfully"),
        [remove("partner_partner", 2)],
        recorded={"partner": "Otter Books North"},
        replayed={"partner": "Otter Books"},
    ),
    Job(
        "oscar-rename-product",
        _PRODUCTS,
        [click("Cold Harbour", role="link"), fill("Title", "Warm Harbour"), _SAVE],
        text("Updated product"),
        [edit("catalogue_product", 3, title="Warm Harbour")],
    ),
    Job(
        "oscar-restock",
        f"{_PRODUCTS}products/4/",
        [click("Stock and pricing"), fill("css=#id_stockrecords-0-num_in_stock", "30"), _SAVE],
        text("Updated product"),
        [edit("partner_stockrecord", 4, num_in_stock=30)],
    ),
    Job(
        "oscar-add-range",
        "/dashboard/ranges/",
        [click("Create new range"), fill("Name", "Autumn"), check("Includes all products?"), _SAVE],
        text("Autumn"),
        [add("offer_range", name="Autumn", slug="autumn", includes_all_products=1)],
    ),
    Job(
        "oscar-deactivate-user",
        "/dashboard/users/",
        [check(role="checkbox", row="bob@example.com"), check("Make inactive"), click("Go!")],
        text("successfully changed"),
        [edit("auth_user", 3, is_active=0)],
    ),
    Job(
        "oscar-order-note",
        "/dashboard/orders/",
        [click("100002", role="link"), click("Notes"), fill("Message", "Ring first"), click("Save note")],
        text("Note saved"),
        [add("order_ordernote", message="Ring first", order_id=3, user_id=1)],
        recorded={"order": "100002"},
        replayed={"order": "100003"},
    ),
    Job(
        "oscar-edit-profile",
        "/accounts/profile/",
        [click("Edit profile"), fill("First name", "Ada"), fill("Last name", "Lund"), _SAVE],
        text("Profile updated"),
        [edit("auth_user", 1, first_name="Ada", last_name="Lund")],
    ),
    Job(
        "oscar-add-category",
        "/dashboard/",
        [click("Catalog"), click("Categories"), click("Create new category"), fill("Name", "Poetry"), _SAVE],
        text("created successfully"),
        [add("category", name="Poetry", depth=1)],
    ),
    Job(
        "oscar-approve-review",
        "/dashboard/reviews/",
        [
            check(role="checkbox", row="On Dry Season"), select("css=form[method=post] [name=status]", "Approved"),
            click("Update"),
        ],
        None,
        [edit("reviews_productreview", 4, status=1)],
        held_back=True,
    ),
    Job(
        "oscar-add-address",
        "/accounts/profile/",
        [
            click("Address Book"), click("Add a new address"), fill("First name", "Ada"), fill("Last name", "Lund"),
            fill("First line of address", "Kaigata 1"), fill("City", "Bergen"), fill("Post/Zip-code", "5003"),
            select("Country", "Norway"), _SAVE,
        ],
        text("created"),
        [
            add(
                "address_useraddress", first_name="Ada", last_name="Lund", line1="Kaigata 1", line4="Bergen",
                postcode="5003", search_text=ANY_TEXT, hash=ANY_TEXT, country_id="NO", user_id=1,
            )
        ],
        held_back=True,
    ),
    Job(
        "oscar-add-product-type",
        "/dashboard/",
        [
            click("Catalog"), click("Product Types"), click("Create new product type"), fill("Name", "Gift card"),
            uncheck("Requires shipping?"), _SAVE,
        ],
        text("created successfully"),
        [add("catalogue_productclass", name="Gift card", slug="gift-card", track_stock=1)],
        held_back=True,
    ),
    Job(
        "oscar-delete-page",
        "/dashboard/pages/",
        [click("Actions", row="Returns"), click("Delete", row="Returns"), click("Delete", role="button")],
        text("Deleted page"),
        [remove("django_flatpage", 2), remove("django_flatpage_sites", 2)],
        held_back=True,
    ),
    Job(
        "oscar-search-and-hide",
        _PRODUCTS,
        [fill("UPC", "BK2"), click("Search"), click("Amber Road II", role="link"), uncheck("Is discountable?"), _SAVE],
        text("Updated product"),
        [edit("catalogue_product", 2, is_discountable=0)],
        held_back=True,
    ),
)  # fmt: skip

UPGRADE = Upgrade(
    name="oscar",
    package="django-oscar",
    site=Django("shop"),
    sign_in="/dashboard/login/",
    queries={"category": "select id, name, depth, description from catalogue_category"},
    skipped="catalogue_category analytics_* basket_basket thumbnail_*",
    # Saving turns a null meta_description into "", and the releases give a note different types by themselves.
    volatile="id last_login date_* rating meta_description note_type",
    jobs=_JOBS,
)
