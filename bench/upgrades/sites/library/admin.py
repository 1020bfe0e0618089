from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from library.models import Author, Book, Chapter, Loan, Publisher, Topic


class Chapters(admin.TabularInline):
    model = Chapter
    extra = 0


@admin.register(Book)
class Books(admin.ModelAdmin):
    list_display = ("title", "author", "binding", "copies", "in_print")
    list_filter = ("binding", "author")
    list_per_page = 8
    ordering = ("title",)
    search_fields = ("title",)
    autocomplete_fields = ("publisher",)
    filter_horizontal = ("topics",)
    inlines = (Chapters,)
    actions = ("withdraw",)
    fieldsets = (
        (None, {"fields": ("title", "author", "publisher", "binding", "copies", "in_print", "topics")}),
        ("Internal", {"fields": ("notes",), "classes": ("collapse",)}),
    )

    def withdraw(self, request: HttpRequest, books: QuerySet) -> None:
        self.message_user(request, f"{books.update(in_print=False)} withdrawn.")


@admin.register(Loan)
class Loans(admin.ModelAdmin):
    list_display = ("reader", "book", "renewals", "returned")
    list_editable = ("renewals", "returned")
    raw_id_fields = ("book",)
    save_as = True


admin.site.register(Author, list_display=("name", "email"), search_fields=("name",))
admin.site.register([Publisher, Topic], search_fields=("name",))
