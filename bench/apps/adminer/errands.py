"""Errands in Adminer."""

from datetime import date

from bench.apps.adminer.mariadb import execute, value
from bench.apps.adminer.seed import CUSTOMERS, ORDERS, PRODUCTS
from bench.apps.changes import add, edit, remove
from bench.apps.errand import Errand

_CUSTOMER = {"name": "Ines Duarte", "city": "Porto", "tier": "plus", "topics": "offers,events"}
_CUSTOMER |= {"joined": "2025-06-02", "notes": "Prefers calls after 14:00."}
_ROPE = next(each for each in PRODUCTS if each.name == "Anchor line 16 mm")
_BOLT = next(each for each in PRODUCTS if each.name == "Bolt 8 mm, black")
_BERN = {each.id for each in CUSTOMERS if each.city == "Bern"}

ERRANDS = [
    Errand(
        name="adminer-customer",
        words="Add a customer to the database shop: Ines Duarte of Porto, who joined on 2 June 2025 in the plus tier. "
        'Her topics are offers and events, and the notes should say "Prefers calls after 14:00."',
        changes=[add("shop.customers", **_CUSTOMER)],
        solve=lambda at: execute(
            at, f"insert into shop.customers ({', '.join(_CUSTOMER)}) values {(*_CUSTOMER.values(),)}"
        ),
    ),
    Errand(
        name="adminer-ship",
        words="Nordpost has collected its parcels. In shop, set all paid orders with that carrier to shipped. Nordpost "
        "Express hasn't come yet, and orders that are only part paid stay here.",
        changes=[
            edit("shop.orders", each.id, status="shipped")
            for each in ORDERS
            if (each.status, each.carrier) == ("paid", "Nordpost")
        ],
        solve=lambda at: execute(
            at, "update shop.orders set status = 'shipped' where status = 'paid' and carrier = 'Nordpost'"
        ),
    ),
    Errand(
        name="adminer-revenue",
        words="In shop, what is the total of the shipped orders that customers from Bern placed in the first quarter "
        "of 2025?",
        answer=sum(
            each.total
            for each in ORDERS
            if each.status == "shipped" and each.customer_id in _BERN and each.placed.month < 4
        ),
        solve=lambda at: value(
            at,
            "select sum(total) from shop.orders join shop.customers on customers.id = customer_id "
            "where city = 'Bern' and status = 'shipped' and placed < '2025-04-01'",
        ),
    ),
    Errand(
        name="adminer-products",
        series=2,
        words='In shop, the product "Anchor line 16 mm" now costs 41.90, and we have 120 of it. Delete "Bolt 8 mm, '
        'black", which we no longer sell.',
        changes=[edit("shop.products", _ROPE.id, price="41.90", stock="120"), remove("shop.products", _BOLT.id)],
        solve=lambda at: execute(
            at,
            f"update shop.products set price = 41.9, stock = 120 where id = {_ROPE.id};"
            f"delete from shop.products where id = {_BOLT.id}",
        ),
    ),
    Errand(
        name="adminer-column",
        series=3,
        words="Give shop's products table a new column, origin: a varchar of length 30 that cannot be null and "
        "defaults to NO.",
        changes=[
            add("column", "shop.products.origin", type="varchar(30)", nullable="NO", default="'NO'"),
            *(edit("shop.products", each.id, origin="NO") for each in PRODUCTS),
        ],
        solve=lambda at: execute(at, "alter table shop.products add origin varchar(30) not null default 'NO'"),
    ),
    Errand(
        name="adminer-purge",
        series=4,
        words="In shop, delete the cancelled orders that were placed before May 2025.",
        changes=[
            remove("shop.orders", each.id) for each in ORDERS if each.status == "cancelled" and each.placed.month < 5
        ],
        solve=lambda at: execute(at, "delete from shop.orders where status = 'cancelled' and placed < '2025-05-01'"),
    ),
    Errand(
        name="adminer-indexes",
        series=5,
        words="In shop, give the orders table an index called by_status, on status and then placed. Also add a unique "
        "index called one_name on the products' name.",
        changes=[
            add("index", "shop.orders.by_status", type="index", columns="status,placed"),
            add("index", "shop.products.one_name", type="unique", columns="name"),
        ],
        solve=lambda at: execute(
            at,
            "create index by_status on shop.orders (status, placed);"
            "create unique index one_name on shop.products (name)",
        ),
    ),
    Errand(
        name="adminer-stock",
        series=6,
        words="In shop, how many items do we have in stock, all told, of the black products that cost more than 30?",
        answer=sum(each.stock for each in PRODUCTS if each.name.endswith("black") and each.price > 30),
        solve=lambda at: value(at, "select sum(stock) from shop.products where name like '%black' and price > 30"),
    ),
    Errand(
        name="adminer-trial",
        series=7,
        words="In shop, put every customer from Bergen or Porto who joined before 10 March 2024 in the tier plus "
        "trial, with the topics news and partner offers.",
        changes=[
            edit("shop.customers", each.id, tier="plus trial", topics="news,partner offers")
            for each in CUSTOMERS
            if each.city in ("Bergen", "Porto") and each.joined < date(2024, 3, 10)
        ],
        solve=lambda at: execute(
            at,
            "update shop.customers set tier = 'plus trial', topics = 'news,partner offers' "
            "where city in ('Bergen', 'Porto') and joined < '2024-03-10'",
        ),
    ),
    Errand(
        name="adminer-delivery",
        series=8,
        words="The delivery is in: 24 more of every product of which we had fewer than 65. Add them to the stock in "
        "shop.",
        changes=[edit("shop.products", each.id, stock=str(each.stock + 24)) for each in PRODUCTS if each.stock < 65],
        solve=lambda at: execute(at, "update shop.products set stock = stock + 24 where stock < 65"),
    ),
    Errand(
        name="adminer-buyers",
        series=9,
        words="In shop, how many different customers have had an order of more than 300 with the carrier Swift? "
        "Cancelled orders don't count.",
        answer=len(
            {
                each.customer_id
                for each in ORDERS
                if each.carrier == "Swift" and each.total > 300 and each.status != "cancelled"
            }
        ),
        solve=lambda at: value(
            at,
            "select count(distinct customer_id) from shop.orders "
            "where carrier = 'Swift' and total > 300 and status != 'cancelled'",
        ),
    ),
]
