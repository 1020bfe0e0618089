"""Many actions in one server, one to a call, while its memory is watched."""

import itertools
from collections.abc import Iterator

import psutil

from bench.load.rig import Finding, Rig, must
from bench.load.site import BLOCKING, FETCH, FORM
from bench.report import progress

MOST_MB = 120
MOST_GROWTH_MB = 5
"""After the first fifth of the run, in which the logs of bounded length fill up."""
_NOTES_TO_A_PAGE = 20


async def endure(rig: Rig, actions: int) -> list[Finding]:
    sizes: list[float] = []
    notes: list[str] = []
    sent: list[str] = []
    async with rig.server() as client:
        server = psutil.Process(client.process.pid)
        await must(client, "browser_navigate", url=rig.ledger.url)
        for number, step in enumerate(itertools.islice(_steps(), actions), 1):
            await must(client, "browser_act", steps=[step])
            sizes.append(server.memory_info().rss / 1e6)
            if step["op"] == "fill":
                notes.append(step["text"])
            elif step["op"] == "click":
                sent.append(notes[-1])
            if number % (actions // 10) == 0:
                progress(f"{number:,} actions: {sizes[-1]:.1f} MB")
        rig.family.members()
    received = [write.note for write in rig.ledger.writes]
    warm, last = sizes[actions // 5], sizes[-1]
    return [
        Finding("Actions", f"{actions:,}"),
        Finding("Writes received, once each and in order", f"{len(received):,} of {len(sent):,}", received == sent),
        Finding(f"Server's peak memory, under {MOST_MB} MB", f"{max(sizes):.1f} MB", max(sizes) < MOST_MB),
        Finding(
            f"Its growth after the first fifth, at most {MOST_GROWTH_MB} MB",
            f"{warm:.1f} to {last:.1f} MB",
            last - warm <= MOST_GROWTH_MB,
        ),
    ]


def _steps() -> Iterator[dict[str, str]]:
    """Four actions to a note. Now and then it goes as a form, which brings a new document."""
    for number in itertools.count(1):
        odd = number % 2
        yield {"op": "fill", "target": "Note", "text": f"note-{number}"}
        yield {"op": "select", "target": "Size", "text": "Large" if odd else "Small"}
        yield {"op": "check" if odd else "uncheck", "target": "Urgent"}
        yield {"op": "click", "target": FORM if number % _NOTES_TO_A_PAGE == 0 else FETCH if odd else BLOCKING}
