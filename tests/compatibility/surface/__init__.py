"""The public surface as it is now. Each module lists one part of it."""
