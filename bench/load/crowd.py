"""Many sessions in one server, all working at once on one site, each as another user."""

import asyncio
import re

from bench.client import Client, Failure
from bench.load.rig import Finding, Rig, must
from bench.load.site import WAYS, Ledger, Write, sending
from bench.report import progress

_NOTES_EACH = 12
_USER = re.compile(r"user\d+")


async def crowd(rig: Rig, sessions: int) -> list[Finding]:
    users = [f"user{number}" for number in range(1, sessions + 1)]
    async with rig.server("--max-sessions", str(sessions + 1), "--max-tabs", str(sessions + 1)) as client:
        replies = await asyncio.gather(*(_work(client, rig.ledger, user) for user in users))
        rig.family.members()
    crossed = [text for user, own in zip(users, replies, strict=True) for text in own if _names_another(text, user)]
    expected = {Write(note, user, user) for user in users for note in _notes(user)}
    received = rig.ledger.writes
    strays = [write for write in received if write not in expected]
    for fault in (*crossed, *strays):
        progress(f"Crossed over: {fault}")
    arrived = len(expected.intersection(received))
    return [
        Finding("Sessions at once", str(sessions)),
        Finding(
            "Writes received once each", f"{arrived} of {len(expected)}", arrived == len(expected) == len(received)
        ),
        Finding.none_of("Writes with another's cookie, storage or text", strays),
        Finding.none_of("Replies that name another user", crossed),
    ]


async def _work(client: Client, ledger: Ledger, user: str) -> list[str]:
    """All the replies that one user gets."""
    replies = [await must(client, "browser_navigate", url=f"{ledger.url}?user={user}", new="session")]
    heading = re.search(r" \| (t\d+)", replies[0])
    if heading is None:
        raise Failure(f"the view names no tab:\n{replies[0]}")
    tab = heading[1]
    for number, note in enumerate(_notes(user)):
        replies.append(await must(client, "browser_act", tab=tab, **sending(note, WAYS[number % len(WAYS)])))
    replies.append(await must(client, "browser_read", tab=tab))
    return replies + [await must(client, "browser_inspect", tab=tab, what=what) for what in ("console", "network")]


def _notes(user: str) -> list[str]:
    return [f"{user}-note-{number}" for number in range(_NOTES_EACH)]


def _names_another(text: str, user: str) -> bool:
    return any(name != user for name in _USER.findall(text))
