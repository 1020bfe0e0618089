"""The fenced blocks of a page of the manual."""

import re
from typing import NamedTuple


class Block(NamedTuple):
    language: str
    text: str
    lead: str
    """The prose between the previous block and this one."""


def blocks(page):
    fenced = re.findall(r"(.*?)^```(\w*)\n(.*?)\n```$", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)
    return [Block(language, text, lead.strip()) for lead, language, text in fenced]
