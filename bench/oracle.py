"""The view against Chromium's accessibility tree, on pages that nobody here wrote."""

import asyncio
from contextlib import AsyncExitStack
from pathlib import Path

from surefoot import click, fill
from tests.support.caller import own_caller
from tests.support.django_admin import PASSWORD, USERNAME, serve_django_admin
from tests.support.oracle import Agreement, compare
from tests.support.python_docs import serve_python_docs
from tests.support.widgets import serve_widgets

LIBRARIES = "react vue mui antd select2 flatpickr imask quill prosemirror codemirror monaco ag-grid shoelace primereact"
DOCS = ("index.html", "library/functools.html", "tutorial/classes.html", "genindex-Z.html")
ADMIN = ("", "library/book/", "library/book/add/", "auth/user/1/change/")


async def measure(pages: Path | None = None, sample: int | None = None) -> Agreement:
    total = Agreement()
    async with AsyncExitStack() as stack:
        caller = await stack.enter_async_context(own_caller(allow_file=[pages] if pages else [], call_timeout=120))
        widgets = await stack.enter_async_context(serve_widgets())
        docs = await stack.enter_async_context(serve_python_docs())
        admin = stack.enter_context(serve_django_admin())
        tab = await caller.browser.open(admin.url)
        await tab.act(fill("Username", USERNAME), fill("Password", PASSWORD), click("Log in"))
        urls = [await widgets.page(name) for name in LIBRARIES.split()]
        urls += [f"{docs}/{path}" for path in DOCS] + [admin.url + path for path in ADMIN]
        urls += [page.resolve().as_uri() for page in sorted(pages.glob("*.html"))] if pages else []
        for url in urls:
            await tab.navigate(url)
            await compare(tab, total, sample)
    return total


def main(*, pages: Path | None = None, sample: int = 400) -> None:
    """Compare up to about `sample` controls of each page. `pages` adds a folder of saved ones."""
    total = asyncio.run(measure(pages, sample))
    for problem in (*total.missing, *total.misnamed, *total.falsely_covered):
        print(problem)
    print(f"{total.visible} visible controls: {1 - len(total.missing) / total.visible:.2%} listed")
    print(f"{total.named} with a name in Chromium: {1 - len(total.misnamed) / total.named:.2%} named the same")
    print(f"{len(total.falsely_covered)} refused though they can be hit")
