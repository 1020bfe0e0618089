"""Doing steps: targets, input, settling, writes and checks."""
