"""The rows that every run starts with: 12 authors, 30 publishers, 8 genres, and 120 books of which 4 are withdrawn."""

from datetime import date
from itertools import product

from .models import Author, Book, Genre, Publisher

AUTHORS = product(["Ada", "Bruno", "Chiara", "Dmitri"], ["Marsh", "Okafor", "Tanaka"])
PUBLISHERS = product(
    ["Anchor", "Beacon", "Cedar", "Delta", "Ember", "Falcon", "Granite", "Harbour", "Ivory", "Juniper"],
    ["Books", "House", "Press"],
)
GENRES = ["Biography", "Crime", "Fantasy", "History", "Poetry", "Romance", "Science", "Travel"]
TITLES = product(
    ["Amber", "Broken", "Crimson", "Distant", "Endless", "Frozen", "Golden", "Hidden", "Last", "Silent"],
    ["Bridge", "City", "Forest", "Garden", "Island", "Letter", "Mirror", "Orchard", "River", "Road", "Tower", "Voyage"],
)


def seed():
    authors = [
        Author.objects.create(name=" ".join(words), born=date(1940 + 3 * n, n + 1, 5))
        for n, words in enumerate(AUTHORS)
    ]
    publishers = [Publisher.objects.create(name=" ".join(words)) for words in PUBLISHERS]
    genres = [Genre.objects.create(name=name) for name in GENRES]
    for n, words in enumerate(TITLES):
        book = Book.objects.create(
            title=f"The {' '.join(words)}",
            author=authors[(n + n // 12) % len(authors)],
            publisher=publishers[n % len(publishers)],
            status="withdrawn" if n % 31 == 7 else "on_loan" if n % 5 == 0 else "available",
            copies=n % 7 + 1,
            published=date(1980 + n % 40, n % 12 + 1, n % 28 + 1),
        )
        book.genres.add(genres[n % len(genres)])
