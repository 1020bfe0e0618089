"""Holding each write of a job until an overseer has seen it: for dry runs, plans and the log of changes."""
