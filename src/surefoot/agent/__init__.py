"""The autonomous loop."""
