"""Recipes recorded on an old release of a real application, and replayed on the newest."""
