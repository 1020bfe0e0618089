"""Whose certificates we trust."""

import ssl

import truststore


def system_trust() -> ssl.SSLContext:
    """The system's own judgement. Python's lacks a company's certificates on macOS, and often has none there at all."""
    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
