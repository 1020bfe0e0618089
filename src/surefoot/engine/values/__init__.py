"""Steps, results and problems: data with no I/O."""
