"""A library, kept in Django's admin."""
