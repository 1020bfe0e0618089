"""A form's fields hide the form's members of the same name. Our page scripts must not notice."""

import json
import re
import shutil
from pathlib import Path

import pytest

from surefoot import click, fill, text
from tests.support import npm

PAGE = Path(__file__).parents[2] / "src/surefoot/engine/page"
FORM = """<form onsubmit="hit(who.value); document.body.append('Sent'); return false"><h2>Guests</h2>
<p>Total: 42</p><label>Who <input id=who></label><table><tr><th>Room<tr><td>Attic</table><button>Book</button></form>"""
EVERY_MEMBER = """<script>
const names = [];
for (const name in document.body) names.push(name);
document.forms[0].insertAdjacentHTML("beforeend", names.map((name) => `<input type=hidden name=${name}>`).join(""));
</script>"""


@pytest.mark.parametrize(
    "form",
    [FORM, FORM.replace("</form>", "</form><input><select></select>")],
    ids=["alone", "beside unlabelled fields"],
)
async def test_a_form_with_a_field_for_every_member_is_seen_read_and_used_like_any_other(caller, site, form):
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

    assert await replies(form + EVERY_MEMBER) == await replies(form)
    assert site.hits == ["Ada", "Ada"]


async def test_the_scripts_use_no_member_that_a_field_could_hide(caller):
    assert await direct_uses(caller, PAGE) == [], "Go through an accessor of page/base/dom.js."


async def test_every_way_of_using_a_member_directly_is_noticed(caller, tmp_path):
    uses = [
        "(/** @type {Element} */ element) => element.children",
        "(/** @type {Node | null} */ node) => node?.getRootNode()",
        "(/** @type {HTMLInputElement | Document} */ either) => either.querySelector('a')",
        "(/** @type {any} */ unknown) => unknown.title",
        "(/** @type {Element} */ { id }) => id",
        "(/** @type {Node} */ node, /** @type {'nextSibling'} */ side) => node[side]",
    ]
    (tmp_path / "uses.js").write_text("".join(f"{use};\n" for use in uses))
    shutil.copy(PAGE / "tsconfig.json", tmp_path)
    members = [use.split()[-1] for use in await direct_uses(caller, tmp_path)]
    assert members == ["children", "getRootNode", "querySelector", "title", "id", "nextSibling"]


async def direct_uses(caller, folder):
    await caller.open("about:blank")
    uses = json.loads(npm.run("node", "direct_members.mjs", str(folder), cwd=Path(__file__).parent))
    names = json.dumps(sorted({use["member"] for use in uses}))
    hidden = await caller.run(f"{names}.filter((name) => name in HTMLElement.prototype)")
    ours = "HTMLDivElement"  # The labels that screenshot.js draws.
    return [f"{use['place']} {use['member']}" for use in uses if use["member"] in hidden and use["type"] != ours]
