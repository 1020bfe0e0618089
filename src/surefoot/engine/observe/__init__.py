"""Looking at a page without touching it: the view, search, fingerprints and reading."""
