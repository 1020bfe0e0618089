"""`python -m garage seed` fills the database, and `python -m garage serve HOST PORT` serves it."""

import os
import sys

from flask import Flask
from flask_admin import Admin
from flask_admin.contrib.sqla import ModelView
from flask_sqlalchemy import SQLAlchemy

app = Flask(__name__)
app.config.update(
    SECRET_KEY="only-for-loopback",
    SQLALCHEMY_DATABASE_URI=f"sqlite:///{os.environ['SITE_DATABASE']}",
    SQLALCHEMY_TRACK_MODIFICATIONS=False,
)
db = SQLAlchemy(app)


class Customer(db.Model):
    id = db.Column(db.Integer, primary_key=True)
    name = db.Column(db.String(80), nullable=False)
    town = db.Column(db.String(80))
    newsletter = db.Column(db.Boolean, default=False)

    def __str__(self) -> str:
        return self.name


class Car(db.Model):
    id = db.Column(db.Integer, primary_key=True)
    plate = db.Column(db.String(20), nullable=False)
    mileage = db.Column(db.Integer)
    notes = db.Column(db.Text)
    owner_id = db.Column(db.ForeignKey(Customer.id), nullable=False)
    owner = db.relationship(Customer)


class Part(db.Model):
    id = db.Column(db.Integer, primary_key=True)
    name = db.Column(db.String(80), nullable=False)
    stock = db.Column(db.Integer)


class CustomerView(ModelView):
    column_searchable_list = ("name",)


class PartView(ModelView):
    create_modal = edit_modal = True


def seed() -> None:
    db.create_all()
    names = ("Ines Vidal", "Ines Vidale", "Omar Haddad", "Yuki Mori", "Chen Wei", "Dara Novak")
    customers = [Customer(id=n, name=name, town="Leeds", newsletter=n % 2 == 0) for n, name in enumerate(names, 1)]
    plates = ("KT 104", "KT 1040", "LM 220", "PR 731")
    cars = [Car(id=n, plate=plate, mileage=n * 9000, owner=customers[n - 1]) for n, plate in enumerate(plates, 1)]
    parts = [Part(id=n, name=name, stock=5) for n, name in enumerate(("Air filter", "Oil filter", "Wiper"), 1)]
    db.session.add_all([*customers, *cars, *parts])
    db.session.commit()


def serve(host: str, port: str) -> None:
    admin = Admin(app, name="Garage")
    admin.add_views(CustomerView(Customer, db.session), ModelView(Car, db.session), PartView(Part, db.session))
    app.run(host, int(port))


if sys.argv[1] == "seed":
    with app.app_context():
        seed()
else:
    serve(*sys.argv[2:])
