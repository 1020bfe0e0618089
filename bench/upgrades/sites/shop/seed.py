import oscar
from accounts import add_users
from django.apps import apps
from django.db.models import Model
from django.utils import timezone


def _add(model: str, **fields: object) -> Model:
    return apps.get_model(model).objects.create(**fields)


def fill(admin: str, password: str) -> None:
    add_users(admin, password)
    _add("address.Country", iso_3166_1_a2="NO", printable_name="Norway", name="Norway", is_shipping_country=True)
    price = "price" if oscar.VERSION >= (3,) else "price_excl_tax"
    books = _add("catalogue.ProductClass", name="Book")
    partners = [_add("partner.Partner", name=name) for name in ("Heron Press", "Otter Books", "Otter Books North")]
    shelves = [apps.get_model("catalogue.Category").add_root(name=name) for name in ("Fiction", "Travel")]
    for number, title in enumerate(("Amber Road", "Amber Road II", "Cold Harbour", "Dry Season"), 1):
        product = _add("catalogue.Product", title=title, upc=f"BK{number}", product_class=books)
        _add("catalogue.ProductCategory", product=product, category=shelves[0])
        stock = {"partner": partners[0], "partner_sku": f"H{number}", "num_in_stock": 5}
        _add("partner.StockRecord", product=product, **stock, **{price: 12})
        _add("reviews.ProductReview", product=product, title=f"On {title}", body="Fine.", score=4, user_id=2, status=0)
    for number in (100001, 100002, 100003):
        totals = {"total_incl_tax": 10, "total_excl_tax": 10}
        _add("order.Order", number=number, user_id=2, status="Pending", date_placed=timezone.now(), **totals)
    for name in ("Summer", "Winter"):
        _add("offer.Range", name=name)
    for title in ("About", "Returns"):
        _add("flatpages.FlatPage", title=title, url=f"/{title.lower()}/", content="<p>To come</p>").sites.add(1)
