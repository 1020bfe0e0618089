"""What a caller that is building a site needs: mocks, emulation, storage, audits and comparisons."""
