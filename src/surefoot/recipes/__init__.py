"""Record once, replay with no model, heal when the site changes."""
