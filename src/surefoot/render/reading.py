"""A reading as a reply."""

from surefoot.engine.observe.reading import Reading
from surefoot.engine.observe.reading.paging import quoted


def render_reading(reading: Reading) -> str:
    """The page's words stand between <page> and </page>, and ours outside. The engine has left room for them."""
    lines = [quoted(" | ".join(filter(None, (reading.title, reading.url))))]
    if reading.text:
        lines += ["<page>", quoted(reading.text), "</page>"]
    elif not reading.notes:
        lines.append("There is nothing of that kind here.")
    lines += [f"Left out: {note}" for note in reading.notes]
    if reading.cursor:
        lines.append(f'More: {reading.remaining:,} {reading.unit}. Repeat with cursor "{reading.cursor}".')
    return "\n".join(lines)
