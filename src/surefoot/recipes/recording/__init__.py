"""From what a session did to a recipe."""
