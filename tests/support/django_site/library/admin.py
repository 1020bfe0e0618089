from django.contrib import admin

from .models import Author, Book, Genre, Publisher

admin.site.register(Author, list_display=["name", "born"], search_fields=["name"])
admin.site.register([Genre, Publisher], search_fields=["name"])
admin.site.register(
    Book,
    list_display=["title", "author", "status", "copies", "published"],
    list_filter=["status", "genres"],
    search_fields=["title", "author__name"],
    autocomplete_fields=["publisher"],
    filter_horizontal=["genres"],
)
