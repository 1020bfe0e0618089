"""The text of a PDF."""

import threading
from collections.abc import Callable
from contextlib import closing

from surefoot.engine.observe.reading.blocks import Block
from surefoot.errors import InputError
from surefoot.extras import missing_extra

_PDFIUM = threading.Lock()
"""PDFium must not be called from two threads at once, even for different documents."""


def pdf_blocks(data: bytes, redact: Callable[[str], str]) -> list[Block]:
    """A heading and a block for each page that has text."""
    try:
        import pypdfium2
    except ImportError as error:
        raise missing_extra("Reading a PDF", "pdf") from error
    blocks = []
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(data)) as document:
            for number, page in enumerate(document, 1):
                with closing(page), closing(page.get_textpage()) as content:
                    # PDFium marks a word that was hyphenated at the end of a line.
                    text = content.get_text_range().replace("\r\n", "\n").replace("\ufffe", "").replace("\x02", "")
                if text := redact(text).strip():
                    blocks += [Block(f"Page {number}", f"## Page {number}", level=2), Block(text, text)]
    except pypdfium2.PdfiumError as error:
        message = f"The PDF cannot be read: it is damaged, locked with a password, or no PDF. {error}"
        raise InputError("bad_pdf", message) from error
    return blocks
