"""A form's fields hide the form's members of the same name. Our page scripts must not notice."""

import json
import re

from surefoot import click, fill, text
from surefoot.engine.driver import injected

FORM = """<form onsubmit="hit(who.value); document.body.append('Sent'); return false"><h2>Guests</h2>
<p>Total: 42</p><label>Who <input id=who></label><table><tr><th>Room<tr><td>Attic</table><button>Book</button></form>"""
EVERY_MEMBER = """<script>
const names = [];
for (const name in document.body) names.push(name);
document.forms[0].insertAdjacentHTML("beforeend", names.map((name) => `<input type=hidden name=${name}>`).join(""));
</script>"""


async def test_a_form_with_a_field_for_every_member_is_seen_read_and_used_like_any_other(caller, site):
    async def replies(html):
        said = [
            await caller.open(site.page(html)),
            await caller.call("observe", find="Attic"),
            await caller.call("observe", within="css=form"),
            await caller.call("read"),
            await caller.call("read", format="html", target="css=form"),
            await caller.call("read", fields={"total": "number", "room": "string"}),
            await caller.do(fill("Who", "Ada"), click("Book"), expect=[text("Sent")]),
        ]
        assert not any(each.is_error for each in said)
        return [re.sub(r"\b(e|page)\d+", "", each) for each in said]

    assert await replies(FORM + EVERY_MEMBER) == await replies(FORM)
    assert site.hits == ["Ada", "Ada"]


async def test_the_scripts_use_no_member_that_a_field_could_hide(caller):
    await caller.open("about:blank")
    used = set(re.findall(r"(?<!\.\.)\.([a-z]\w*)\b(?!\$)", injected.isolated("channel")))
    of_other_objects = {"constructor", "normalize", "toString"}
    names = json.dumps(sorted(used - of_other_objects))
    missing = await caller.run(f"{names}.filter((name) => name in HTMLElement.prototype)")
    assert missing == [], "Add these to page/members.js."
