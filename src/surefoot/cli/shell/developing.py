"""`surefoot develop`."""

from surefoot.cli.shell.calls import HERE, Call, Where
from surefoot.develop.arguments import Action, Develop


def develop(
    action: Action,
    /,
    *words: str,
    value: str | None = None,
    url: str | None = None,
    status: int | None = None,
    body: str | None = None,
    ms: int | None = None,
    times: int | None = None,
    key: str | None = None,
    target: str | None = None,
    path: str | None = None,
    where: Where = HERE,
) -> Call:
    """Check a site that you are building.

    Example: surefoot develop mock "POST /api/orders" --status 500

    Args:
        action: What to do.
        words: What it is about: a mock's URL, what to emulate, a store, the kind of audit, a picture's path or a
            target.
        value: For mock, abort. For compare, update. For locator, python.
        url: A glob, optionally after a method.
        status: The mock's HTTP status.
        body: The mock's body, or the value to store. An empty one removes the key.
        ms: How late the mock answers.
        times: How many requests the mock is for.
        key: A cookie's name, or a key of local or session storage.
        target: The part of the page to audit or compare.
        path: The picture to compare with, or the file for a speed audit's trace, in the output folder.
    """
    named = {"value": value, "url": url, "status": status, "body": body, "ms": ms, "times": times, "key": key}
    given = Develop.of(action, " ".join(words) or None, named | {"target": target, "path": path})
    return Call("browser_develop", given.model_dump(exclude_none=True), where)
