"""A shop's database with 400 orders, and an old copy of it."""

import itertools
import random
from collections.abc import Sequence
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

from bench.apps.application import PASSWORD, USER

_TABLES = """
create table customers (
    id int primary key auto_increment, name varchar(80) not null, city varchar(40) not null,
    tier enum('basic', 'plus', 'plus trial') not null default 'basic',
    topics set('news', 'offers', 'partner offers', 'events') not null default '', joined date not null, notes text
);
create table products (
    id int primary key auto_increment, name varchar(80) not null, price decimal(8, 2) not null, stock int not null
);
create table orders (
    id int primary key auto_increment, customer_id int not null, placed date not null,
    status enum('new', 'paid', 'part paid', 'shipped', 'cancelled') not null,
    carrier varchar(20) not null, total decimal(8, 2) not null, foreign key (customer_id) references customers (id)
);
"""


class Customer(NamedTuple):
    id: int
    name: str
    city: str
    joined: date


class Product(NamedTuple):
    id: int
    name: str
    price: Decimal
    stock: int


class Order(NamedTuple):
    id: int
    customer_id: int
    placed: date
    status: str
    carrier: str
    total: Decimal


_dice = random.Random(4)
_FIRST = ("Bo", "Bob", "Ann", "Anna", "Chen", "Dara", "Emil", "Emily", "Farid", "Greta")
_LAST = ("Lindqvist", "Lindquist", "Okafor", "Novak", "Novack", "Wei", "Meyer", "Meier")
_GOODS = ("Rope", "Chain", "Shackle", "Anchor line", "Fender hook", "Cleat", "Bolt")

CUSTOMERS = [
    Customer(
        number,
        " ".join(name),
        _dice.choice(("Bergen", "Berlin", "Bern", "Porto")),
        date(2024, 1, 1) + timedelta(number),
    )
    for number, name in enumerate(itertools.product(_FIRST, _LAST), 1)
]
PRODUCTS = [
    Product(number, f"{good} {size} mm{kind}", Decimal(_dice.randint(150, 9000)) / 100, _dice.randint(1, 90))
    for number, (good, size, kind) in enumerate(itertools.product(_GOODS, (6, 8, 10, 12, 16, 18), ("", ", black")), 1)
]
ORDERS = [
    Order(
        number,
        _dice.choice(CUSTOMERS).id,
        date(2025, 1, 1) + timedelta(number // 3),
        _dice.choice(("new", "paid", "paid", "part paid", "shipped", "cancelled")),
        _dice.choice(("Nordpost", "Nordpost", "Nordpost Express", "Swift")),
        Decimal(_dice.randint(500, 60000)) / 100,
    )
    for number in range(1, 401)
]


def script() -> str:
    """SQL that makes both databases anew."""
    contents = _insert("customers", CUSTOMERS) + _insert("products", PRODUCTS) + _insert("orders", ORDERS)
    account = f"create user if not exists {USER}@localhost identified by '{PASSWORD}';"
    return f"set foreign_key_checks = 0; {account}" + "".join(
        f"create or replace database {name} character set utf8mb4; grant all on `{name}`.* to {USER}@localhost;"
        f"use {name};\n{_TABLES}{contents}"
        for name in ("shop", "shop_old")
    )


def _insert(table: str, records: Sequence[Customer | Product | Order]) -> str:
    values = ", ".join(str(tuple(map(str, record))) for record in records)
    return f"insert into {table} ({', '.join(records[0]._fields)}) values {values};\n"
