"""A bookshop, run on Oscar."""
