"""A generated table that the server pages, beside one ten times as long."""

from functools import partial
from pathlib import Path

from aiohttp import web

from bench.apps.changes import Record
from bench.lists.session import fresh_session
from bench.lists.verdict import AGREES, show_run, verdict_on
from bench.report import machine, print_table
from tests.support.site import serve_site

_PAGE_SIZE = 100
_SIZES = (3_000, 30_000)
_MOST_RATIO = 12
_TOKEN_LIMIT = 200


async def measure(last_line: str, browser: Path | None, verbose: bool) -> bool:
    """Whether both lists agree, and the targets are met."""
    runs, verdicts = [], []
    async with serve_site() as site:
        for size in _SIZES:
            records = [_order(number) for number in range(1, size + 1)]
            program = f'open("{site.route(f"/orders-{size}", partial(_page, records))}")\n{last_line}'
            async with fresh_session(browser) as session:
                runs.append(await session.run(program))
            verdicts.append(verdict_on(program, runs[-1], records, has_header=True))
            print(f"{size:,} rows: {verdicts[-1]}", flush=True)
            if verbose:
                show_run(runs[-1])
    lines = [
        (f"{size:,}", str(size // _PAGE_SIZE), each.word, f"{run.seconds:.1f}", str(len(run.replies)), str(run.tokens))
        for size, run, each in zip(_SIZES, runs, verdicts, strict=True)
    ]
    print(f"\n{machine()}.\n")
    print_table([("Rows", "Pages", "Verdict", "Seconds", "Replies", "Tokens"), *lines])
    ratio, tokens = runs[1].seconds / runs[0].seconds, max(run.tokens for run in runs)
    print(f"Ratio {ratio:.1f} (target: at most {_MOST_RATIO}). Tokens {tokens} (target: under {_TOKEN_LIMIT}).")
    return all(each.word == AGREES for each in verdicts) and ratio <= _MOST_RATIO and tokens < _TOKEN_LIMIT


def _order(number: int) -> Record:
    return {
        "Order": f"A-{number:05}",
        "Customer": f"Customer {number * 7 % 911}",
        "Status": ("new", "paid", "shipped")[number % 3],
        "Items": number % 17 + 1,
        "Total": f"{number * 37 % 90_000 / 100:.2f}",
    }


def _page(records: list[Record], request: web.Request) -> web.Response:
    page, last = int(request.query.get("page", 1)), len(records) // _PAGE_SIZE
    start = (page - 1) * _PAGE_SIZE
    shown = records[start : start + _PAGE_SIZE]
    head = "".join(f"<th>{name}</th>" for name in records[0])
    body = "".join(f"<tr>{''.join(f'<td>{value}</td>' for value in each.values())}</tr>" for each in shown)
    near = sorted({1, last, *range(max(1, page - 2), min(last, page + 2) + 1)})
    pager = " ".join(
        f'<a href="?page={to}">{label}</a>' if to != page and 1 <= to <= last else f"<span>{label}</span>"
        for label, to in (("Previous", page - 1), *((number, number) for number in near), ("Next", page + 1))
    )
    return web.Response(
        text="<!doctype html><html lang=en><title>Orders</title><h1>Orders</h1>"
        f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
        f"<p>{start + 1:,}–{start + len(shown):,} of {len(records):,}</p><nav>{pager}</nav>",
        content_type="text/html",
    )
