"""The one ledger of writes: what caused each request, what its role is, and what became of it."""
