"""Tell the main content from menus and margins. In doubt a block is kept: an application's data can be anywhere."""

from collections import Counter

from surefoot.engine.observe.reading.blocks import Raw

_LINK_SHARE_OF_MENUS = 0.5
_MOST_OF_THE_PAGE = 0.8


def main_content(raws: list[Raw]) -> list[bool]:
    """For each block, whether it belongs to the main content."""
    if not any("zone" in raw or "side" in raw for raw in raws):
        return [True] * len(raws)
    sizes = [sum(len(run["text"]) for run in _runs(raw)) for raw in raws]
    menus = _sides_that_are_menus(raws, sizes)
    kept = [raw.get("zone") != "menu" and raw.get("side") not in menus for raw in raws]
    content = [(raw, size) for raw, size, keep in zip(raws, sizes, kept, strict=True) if keep]
    if all(raw.get("kind") == "heading" for raw, _ in content):
        return [True] * len(raws)
    in_main = sum(size for raw, size in content if raw.get("zone") == "main")
    if in_main <= sum(size for _, size in content) * _MOST_OF_THE_PAGE:
        return kept
    # Outside <main>, only notices, tables, frames and the page's title still count.
    titled = any(raw.get("level") == 1 and raw.get("zone") == "main" for raw in raws)
    return [
        keep and ("zone" in raw or "runs" not in raw or (raw.get("level") == 1 and not titled))
        for raw, keep in zip(raws, kept, strict=True)
    ]


def _sides_that_are_menus(raws: list[Raw], sizes: list[int]) -> set[int]:
    text: Counter[int] = Counter()
    links: Counter[int] = Counter()
    for raw, size in zip(raws, sizes, strict=True):
        if side := raw.get("side"):
            text[side] += size
            links[side] += sum(len(run["text"]) for run in _runs(raw) if "link" in run)
    # A wrapper named "has-sidebar" may hold the whole page, and a page may be all links.
    too_large = sum(sizes) * _MOST_OF_THE_PAGE
    return {side for side, size in text.items() if size * _LINK_SHARE_OF_MENUS < links[side] and size < too_large}


def _runs(raw: Raw) -> list[Raw]:
    return raw.get("runs") or [run for cell in raw.get("cells", ()) for run in cell]
