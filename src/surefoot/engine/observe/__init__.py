"""Seeing a page: the view, search, fingerprints and reading."""
