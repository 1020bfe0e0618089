"""A festival's pages, kept in Wagtail."""
