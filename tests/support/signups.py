"""A sign-up form to run over rows, and `surefoot replay --rows` as a process."""

import asyncio
import csv
from collections import Counter

from aiohttp import web

from surefoot.recipes import Recipe
from tests.support import command

FORM = """<form method=post action=/join><label>Name <input name=name></label> <input type=hidden name=kept>
<button>Join</button></form>
<script>document.forms[0].kept.value = localStorage.kept ?? ''; localStorage.kept = 1</script>"""


class Signups:
    """Counts a write as it arrives. Its answer can be held back, so that a kill finds the row in doubt."""

    def __init__(self, site, folder, names):
        self.site = site
        self.folder = folder
        self.written = Counter()
        self.carried = []
        """The cookie and the stored value that each write came with."""
        self.hold = lambda name: False
        self.held = asyncio.Queue()
        self.let_go = asyncio.Event()
        site.route("/join", self._join)
        steps = [
            {"op": "navigate", "url": site.page(FORM, "/form")},
            {"op": "fill", "target": {"role": "textbox", "name": "Name"}, "text": "{{name}}"},
            {"op": "click", "target": {"role": "button", "name": "Join"}},
            {"op": "expect", "kind": "text", "value": "Welcome", "ms": 0},
            {"op": "read", "output": "greeting", "target": "css=p"},
        ]
        Recipe.parse({"version": 1, "variables": {"name": "Ada"}, "steps": steps}).save(folder / "join.json")
        (folder / "people.csv").write_text("\n".join(["Name", *names]), encoding="utf-8")

    async def _join(self, request):
        form = await request.post()
        name = form["name"]
        if name == "taken":
            return web.Response(text="That name is taken.", status=409)
        self.written[name] += 1
        self.carried.append((request.cookies.get("member", ""), form["kept"]))
        if self.hold(name):
            self.held.put_nowait(name)
            await self.let_go.wait()
        text = "<p>Something broke</p>" if name == "broken" else f"<p>{name}</p> Welcome"
        response = web.Response(text=text, content_type="text/html")
        response.set_cookie("member", "yes")
        return response

    def started(self, *arguments):
        replay = ["replay", "join.json", "--rows", "people.csv", command.OFFLINE_FLAG]
        patience = [f"--{what}-timeout=120" for what in ("settle", "navigation", "launch")] + ["--call-timeout=150"]
        return command.started(*replay, *patience, *arguments, cwd=self.folder, stderr=asyncio.subprocess.STDOUT)

    async def run(self, *arguments):
        async with self.started(*arguments) as process:
            return await ended(process)

    async def held_by(self, process, count):
        """The names of the next `count` writes to be held. Fails if the process ends first."""
        holding = asyncio.gather(*(self.held.get() for _ in range(count)))
        ending = asyncio.ensure_future(process.wait())
        await asyncio.wait([holding, ending], return_when=asyncio.FIRST_COMPLETED)
        ending.cancel()
        assert holding.done(), await ended(process)
        return holding.result()

    @property
    def results(self):
        with (self.folder / "people.join.results.csv").open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def names(self, status):
        return sorted(row["Name"] for row in self.results if row["status"] == status)


async def ended(process):
    printed = (await process.communicate())[0].decode()
    return process.returncode, printed
