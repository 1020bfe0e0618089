"""Benchmarks. Run `python -m bench --help` from a checkout."""
