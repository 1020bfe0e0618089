"""Workarounds for httpx2."""

from functools import cache

import httpx2

shared_ssl_context = cache(httpx2.create_ssl_context)
"""Loading the certificates holds up the event loop, and a client would do it again for each of its proxies."""
