"""WebArena-Infinity, run from a checkout: generated applications with almost no roles, and a verifier for each task."""
