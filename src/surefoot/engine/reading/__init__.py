"""Reading a page: as Markdown, links, tables, HTML or typed fields, or as the passages that answer a query."""
