"""Gradio's data frame, with Previous and Next above it."""

from bench.apps import sqlite
from bench.apps.gradio import APPLICATION
from bench.lists.case import Case, Site

_PARCELS = """
    select 'P-' || id as Parcel, recipient as Recipient, city as City, kilos as Kilos, fee as Fee, status as Status
    from parcels"""

SITE = Site(
    APPLICATION,
    [
        Case(
            name="gradio-parcels",
            steps='click("Parcels"); wait("page 1 of")',
            records=lambda instance: sqlite.rows(instance, _PARCELS),
        )
    ],
)
