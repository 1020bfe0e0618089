"""Drives the browser and returns typed values. Nothing here writes a reply."""
