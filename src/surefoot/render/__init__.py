"""Turns the engine's values into text, within a budget."""
