"""Reading a page: as Markdown, links, tables, HTML or typed fields, or as the passages that answer a query."""

from surefoot.engine.observe.reading.reader import full_text, read, read_file, read_pdf
from surefoot.engine.observe.reading.source import Source
from surefoot.engine.values.reading import Citation, Link, Reading, Table

__all__ = ["Citation", "Link", "Reading", "Source", "Table", "full_text", "read", "read_file", "read_pdf"]
