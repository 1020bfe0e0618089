"""A document as a flat list of blocks: what pages, PDFs and plain text have in common."""

import re
from typing import Any, NamedTuple

Raw = dict[str, Any]
"""A block or a run, as page/output/read.js describes them."""

TERM = 7
"""The level of a definition's term. It ranks below every heading, and a nested term ranks lower still."""

_HEADING = re.compile(r"(#{1,6}) +(.+)")
_LINK_TARGET = re.compile(r"\]\([^()\s]*\)")


class Block(NamedTuple):
    """A heading, a paragraph, a list item, a table row or a piece of code."""

    text: str
    """What a person reads. This is what is searched."""
    markdown: str
    level: int = 0
    """1 to 6 for a heading, `TERM` or more for a term, and 0 for all else."""
    depth: int = 0
    """How many definitions hold the block."""
    header: str = ""
    """For a table row, the row that names its columns."""
    tight: bool = False
    """Whether it follows the block before it with no empty line, as rows and list items do."""
    aside: bool = False
    """Whether it serves to get around the site, as menus and tables of contents do."""


def blocks_of(text: str) -> list[Block]:
    """Split Markdown or plain text into blocks, one for each line."""
    blocks = []
    fenced = tight = False
    for line in text.splitlines():
        fenced ^= line.startswith("```")
        plain = _LINK_TARGET.sub("]", line)
        if not fenced and (heading := _HEADING.fullmatch(plain)):
            blocks.append(Block(heading[2], line, level=len(heading[1])))
        elif line.strip():
            blocks.append(Block(plain, line, tight=tight))
        tight = bool(line.strip())
    return blocks


def markdown_of(blocks: list[Block]) -> str:
    return "".join(("\n" if block.tight else "\n\n") + block.markdown for block in blocks).lstrip("\n")
