"""An element's HTML and computed styles."""

from html import escape

from surefoot.engine.observe.reading.source import Source
from surefoot.errors import PolicyError

_VOID = frozenset(
    {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}
)


async def read_markup(source: Source) -> str:
    """Styles come first, so that the first part of a long element still has them."""
    page = await source.region.read_html()
    text = "".join(source.redact(token["text"]) for token in page["tokens"] if "text" in token)
    if source.redact(text) != text:
        raise PolicyError("secret_in_markup", "A secret runs across several elements here. Read this as markdown.")
    parts = []
    if page["styles"]:
        styles = "; ".join(f"{name}: {value}" for name, value in page["styles"])
        parts.append(f"<!-- computed style: {styles} -->\n")
    for token in page["tokens"]:
        if "text" in token:
            parts.append(escape(source.redact(token["text"]), quote=False))
        elif "open" in token:
            attributes = "".join(_attribute(name, source.redact(value)) for name, value in token["attributes"])
            parts.append(f"<{token['open']}{attributes}>")
        elif token["close"] not in _VOID:
            parts.append(f"</{token['close']}>")
    return "".join(parts)


def _attribute(name: str, value: str) -> str:
    quoted = value.replace("&", "&amp;").replace('"', "&quot;")
    return f' {name}="{quoted}"' if value else f" {name}"
