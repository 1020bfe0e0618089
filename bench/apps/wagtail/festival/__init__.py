"""A festival's site. It runs in Wagtail's environment, not ours."""
