"""A plan as one HTML file. It holds no script and loads nothing, so it is safe to open and to send on."""

from collections.abc import Iterator
from html import escape

from surefoot.engine.values.quoting import counted
from surefoot.plans.format import Plan, PlannedRecord

TITLE_ENDING = " Surefoot plan</title>"

_STYLE = """
:root { color-scheme: light dark; --line: #8885; --soft: light-dark(#555, #bbb) }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 70rem; margin: 2rem auto; padding: 0 1rem }
h1 { font-size: 1.4rem; margin-bottom: 0 } h2 { font-size: 1.05rem; margin-bottom: 0 }
table { border-collapse: collapse; width: 100%; margin-top: 1.5rem }
th, td { text-align: left; vertical-align: top; padding: .4rem .6rem; white-space: pre-wrap; overflow-wrap: anywhere }
thead th { position: sticky; top: 0; background: Canvas; white-space: nowrap }
tbody { border-top: 1px solid var(--line) } tbody th { font-weight: 600; width: 32% }
small, .soft { display: block; color: var(--soft); font-weight: 400 }
del, ins { text-decoration: none; padding: 0 .2em; border-radius: 3px }
del { background: light-dark(#fde3e1, #5a2320) } ins { background: light-dark(#d9f4de, #1c4a28) }
@media (max-width: 40rem) { th, td { padding: .35rem .25rem; font-size: .85rem } .sent { display: none } }
"""


def plan_page(plan: Plan) -> str:
    notes = "".join(f"<li>{escape(each)}</li>" for each in plan.unforeseen)
    columns = "".join(f"<th scope=col>{name}</th>" for name in ("Record", "Field", "Old value", "New value"))
    rows = "\n".join(f"<tbody>{''.join(_rows(each))}</tbody>" for each in plan.records)
    return f"""<!doctype html>
<html lang=en><meta charset=utf-8><title>{escape(plan.job[:100])} ·{TITLE_ENDING}
<meta http-equiv=Content-Security-Policy content="default-src 'none'; style-src 'unsafe-inline'">
<meta name=viewport content="width=device-width"><style>{_STYLE}</style>
<main><h1>{counted(plan.count, "record")} would change</h1>
<p class=soft>A dry run of {escape(plan.job)}, at {escape(plan.made.replace("T", " "))}.</p>
{f"<h2>Not foreseen</h2><ul>{notes}</ul>" if notes else ""}
{f"<table><thead><tr>{columns}</tr></thead>{rows}</table>" if rows else ""}</main></html>
"""


def _rows(record: PlannedRecord) -> Iterator[str]:
    changes, sent = record.changes, dict.fromkeys(f"{each.step}: {each.request.brief}" for each in record.writes)
    about = "".join(f"<small class=sent>{escape(each)}</small>" for each in sent)
    about += f"<small>{escape(record.unforeseen)}</small>" * bool(record.unforeseen)
    head = f"<th scope=rowgroup rowspan={len(changes) or 1}>{escape(record.record)}{about}</th>"
    if not changes:
        steps = ", ".join(dict.fromkeys(each.step for each in record.writes))
        names = "".join(f"<small>{escape(each)}</small>" for each in record.names)
        yield f"<tr>{head}<td colspan=3>{escape(steps)}{names}</td></tr>"
    for index, change in enumerate(changes):
        whose = f"<small>{escape(change.record)}</small>" * (change.record != record.record)
        old = "<span class=soft>not shown</span>" if change.old is None else _value("del", change.old)
        cells = f"<td>{escape(change.field)}{whose}</td><td>{old}</td><td>{_value('ins', change.new)}</td>"
        yield f"<tr>{head * (index == 0)}{cells}</tr>"


def _value(tag: str, text: str) -> str:
    return f"<{tag}>{escape(text)}</{tag}>" if text else "<span class=soft>empty</span>"
