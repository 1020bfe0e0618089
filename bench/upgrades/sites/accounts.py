"""The users of every site, with near twins among them."""

from django.contrib.auth.models import User

_PEOPLE = {"bo": "Bo Lindqvist", "bob": "Bob Lindquist", "ann": "Ann Okafor", "anna": "Anna Okafor"}


def add_users(admin: str, password: str) -> None:
    User.objects.create_superuser(admin, f"{admin}@example.com", password)
    for login, name in _PEOPLE.items():
        first, last = name.split()
        User.objects.create_user(login, f"{login}@example.com", password, first_name=first, last_name=last)
