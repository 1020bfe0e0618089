from accounts import add_users
from django.contrib.auth.models import Group

from library.models import Author, Book, Chapter, Loan, Publisher, Topic

_TITLES = ("Amber Road", "Amber Road II", "Cold Harbour", "Dry Season", "Far Fields", "Glass Bells", "High Water")
_TITLES += ("Iron Gate", "Night Ferry", "Salt Marsh", "Winter Light")


def fill(admin: str, password: str) -> None:
    add_users(admin, password)
    Group.objects.create(name="Clerks")
    authors = [Author.objects.create(name=name) for name in ("Ines Vidal", "Ines Vidale", "Omar Haddad", "Yuki Mori")]
    for name in ("Heron Press", "Otter Books"):
        Publisher.objects.create(name=name)
    for name in ("History", "Poetry", "Travel"):
        Topic.objects.create(name=name)
    for number, title in enumerate(_TITLES):
        book = Book.objects.create(title=title, author=authors[number % 4], binding=("paper", "hard")[number % 2])
        for heading in ("Arrival", "Departure"):
            Chapter.objects.create(book=book, heading=heading, pages=10)
    for number, reader in enumerate(("Chen Wei", "Dara Novak", "Dara Novakova"), 1):
        Loan.objects.create(reader=reader, book_id=number, due="2030-01-15T12:00Z")
