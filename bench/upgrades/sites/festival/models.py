from django.conf import settings
from django.db import models
from wagtail.snippets.models import register_snippet

if settings.CORE == "wagtail":
    from wagtail.admin.panels import FieldPanel
    from wagtail.admin.panels import FieldPanel as SnippetChooserPanel
    from wagtail.models import Page
else:
    from wagtail.admin.edit_handlers import FieldPanel
    from wagtail.core.models import Page
    from wagtail.snippets.edit_handlers import SnippetChooserPanel


@register_snippet
class Venue(models.Model):
    name = models.CharField(max_length=80)
    seats = models.IntegerField()

    panels = (FieldPanel("name"), FieldPanel("seats"))

    def __str__(self) -> str:
        return self.name


class Event(Page):
    summary = models.CharField(max_length=200, blank=True)
    venue = models.ForeignKey(Venue, models.SET_NULL, null=True, blank=True, related_name="+")

    template = "event.html"
    content_panels = [*Page.content_panels, FieldPanel("summary"), SnippetChooserPanel("venue")]  # noqa: RUF012
