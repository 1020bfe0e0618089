"""HTTP to an application, never through a proxy."""

import socket
from collections.abc import Callable
from typing import Any

import httpx2

from bench.apps.application import HOST, PASSWORD, USER, Instance

_SECONDS = 120


def client(instance: Instance) -> httpx2.Client:
    return httpx2.Client(base_url=instance.url, trust_env=False, timeout=_SECONDS)


def answers(instance: Instance, path: str) -> Callable[[], bool]:
    """A check of readiness. A server that answers with an error will not get better, so that ends the wait."""

    def ready() -> bool:
        with socket.socket() as probe:
            if probe.connect_ex((HOST, instance.port)):
                return False
        with client(instance) as http:
            return bool(checked(http.get(path)))

    return ready


def call(instance: Instance, method: str, path: str, body: object = None, user: str = USER) -> Any:
    """One request to a JSON API that takes basic authentication."""
    with client(instance) as http:
        response = checked(http.request(method, path, json=body, auth=(user, PASSWORD)))
    return response.json() if response.content.strip() else None


def checked(response: httpx2.Response) -> httpx2.Response:
    if response.is_error:
        raise SystemExit(f"{response.request.method} {response.url}: {response.status_code} {response.text[:1000]}")
    return response
