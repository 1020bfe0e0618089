"""Writing through MediaWiki's API."""

from typing import Any

from bench.apps import web
from bench.apps.application import PASSWORD, USER, Instance


def call(instance: Instance, action: str, **parameters: str) -> None:
    """Log in, and do one action."""
    with web.client(instance) as http:

        def post(**data: str) -> Any:
            reply = web.checked(http.post("/api.php", data=data | {"format": "json"})).json()
            if "error" in reply:
                raise SystemExit(f"MediaWiki refused {data['action']}: {reply['error']['info']}")
            return reply

        def token(kind: str) -> str:
            return str(post(action="query", meta="tokens", type=kind)["query"]["tokens"][f"{kind}token"])

        post(action="login", lgname=USER, lgpassword=PASSWORD, lgtoken=token("login"))
        post(action=action, token=token("watch" if action == "watch" else "csrf"), **parameters)
