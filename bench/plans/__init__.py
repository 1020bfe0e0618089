"""Dry runs of the errands that write, judged by each application's own data."""
