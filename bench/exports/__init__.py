"""Recipes of real errands, replayed and then run as exported Playwright tests."""
