"""Sections hold events, and an event has a venue."""

from django.db import models
from wagtail.fields import RichTextField
from wagtail.models import Page
from wagtail.search import index


class Venue(index.Indexed, models.Model):
    name = models.CharField(max_length=80)
    city = models.CharField(max_length=20, choices=[(city, city) for city in ("Bergen", "Berlin", "Bern")])
    seats = models.PositiveIntegerField()
    step_free = models.BooleanField(default=False)

    search_fields = (
        index.SearchField("name"),
        index.AutocompleteField("name"),
        index.FilterField("city"),
        index.FilterField("step_free"),
    )

    class Meta:
        db_table = "venue"
        ordering = ("name",)

    def __str__(self) -> str:
        return self.name


class Section(Page):
    template = "page.html"


class Event(Page):
    starts = models.DateTimeField()
    venue = models.ForeignKey(Venue, on_delete=models.PROTECT)
    price = models.PositiveIntegerField(help_text="In euros.")
    body = RichTextField(blank=True)

    template = "page.html"
    content_panels = (*Page.content_panels, "starts", "venue", "price", "body")
    parent_page_types = (Section,)
    subpage_types = ()

    class Meta:
        db_table = "event"
