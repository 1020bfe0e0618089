"""Lists the venues in the admin."""

from wagtail.snippets.models import register_snippet
from wagtail.snippets.views.snippets import SnippetViewSet

from .models import Venue


@register_snippet
class Venues(SnippetViewSet):
    model = Venue
    add_to_admin_menu = True
    list_display = ("name", "city", "seats", "step_free")
    list_filter = ("city", "step_free")
    panels = ("name", "city", "seats", "step_free")
