"""Workarounds for Ray."""

import logging
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

import ray

from surefoot.errors import InputError


@contextmanager
def joined(address: str) -> Iterator[None]:
    """Be connected to a cluster that is running. We never start one: Ray's head calls out, whatever it is told."""
    if address != "auto":
        _check_reachable(address)
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    try:
        ray.init(address=address, logging_level=logging.ERROR, log_to_driver=False)
    except (ConnectionError, RuntimeError, ValueError) as error:
        raise InputError("ray_unreachable", f"The Ray cluster at {address} cannot be joined: {error}") from error
    try:
        yield
    finally:
        ray.shutdown()


def _check_reachable(address: str) -> None:
    """Ray itself would go on trying for minutes."""
    try:
        parts = urlsplit(address if "://" in address else f"//{address}")
        if not (parts.hostname and parts.port):
            raise ValueError(address)
        socket.create_connection((parts.hostname, parts.port), timeout=10).close()
    except ValueError:
        raise InputError("bad_argument", f"--ray takes HOST:PORT or auto, and not {address[:80]!r}.") from None
    except OSError as error:
        message = f"No Ray cluster answers at {address}. Start one with: ray start --head"
        raise InputError("ray_unreachable", message) from error
