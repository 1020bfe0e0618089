"""A release's listing: a file for each part of the surface, with one `subject: fact` on each line."""

from pathlib import Path

from packaging.version import Version

from tests.compatibility import documented
from tests.compatibility.surface import codes, commands, models, outputs, programs, routes, sdk, settings, tools

RELEASES = Path(__file__).parent / "releases"
PARTS = {
    "codes": codes,
    "commands": commands,
    "models": models,
    "outputs": outputs,
    "programs": programs,
    "routes": routes,
    "sdk": sdk,
    "settings": settings,
    "tools": tools,
}
"""Each has `facts(scratch)`, which yields subjects and facts, and may leave files in that folder."""
SINCE = {"programs": "0.2.0"}
"""The first release with each part that the earlier ones lack."""


def releases(since="0"):
    found = {Version(folder.name): folder for folder in RELEASES.iterdir() if folder.is_dir()}
    return [found[version] for version in sorted(found) if version >= Version(since)]


async def current(part, scratch):
    return {(subject, fact) async for subject, fact in PARTS[part].facts(scratch)}


def write(release, part, facts):
    path = _path(release, part)
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(f"{subject}: {fact}\n" for subject, fact in sorted(facts)), encoding="utf-8", newline="\n")


def write_words(release, checkout):
    lines = "".join(f"{word}\n" for word in sorted(documented.words_in(checkout)))
    (release / "documented.txt").write_text(lines, encoding="utf-8", newline="\n")


def pinned(release, part):
    return {tuple(line.split(": ", 1)) for line in _path(release, part).read_text(encoding="utf-8").splitlines()}


def promised(release, part):
    """What the release's user docs showed, of all that it had."""
    words = set((release / "documented.txt").read_text(encoding="utf-8").split())
    return {line for line in pinned(release, part) if documented.shows(words, part, *line)}


def broken(then, now):
    """What a program that was written `then` could trip over `now`.

    Most facts are offers, which may come and must not go. One that starts with "requires" is a demand, which may go,
    and may come only with a new subject.
    """
    subjects = {subject for subject, _ in then}
    gone = [f"Gone: {subject}: {fact}" for subject, fact in then - now if not _is_demand(fact)]
    new = [f"New: {subject}: {fact}" for subject, fact in now - then if _is_demand(fact) and subject in subjects]
    return sorted(gone + new)


def _is_demand(fact):
    return fact.startswith("requires ")


def _path(release, part):
    return release / "surface" / f"{part}.txt"
