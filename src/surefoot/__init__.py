"""A browser for AI agents."""
