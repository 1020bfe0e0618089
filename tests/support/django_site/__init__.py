"""A small lending library that exists to give Django's admin something to show. See tests/support/django_admin.py."""
