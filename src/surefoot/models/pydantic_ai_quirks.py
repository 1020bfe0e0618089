"""Workarounds for pydantic-ai and the providers' clients under it. This module loads without them."""

import threading

IMPORT_LOCK = threading.Lock()
"""The clients' modules import one another in circles, which is safe on one thread at a time only."""

NO_KEY = "none"
"""Given no key, a client would look for one by itself, and might send one provider's key to another."""

MALFORMED_REPLY_ERRORS = (TypeError, AttributeError, LookupError, ValueError)
"""The clients do not validate what they receive, so JSON of another shape breaks them in any of these ways."""
