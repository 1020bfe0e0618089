"""Steps, results and refusals: data, with no I/O."""
