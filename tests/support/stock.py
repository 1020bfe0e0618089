"""A stock of items that is edited through forms, or in a single page. It is the judge of what was written."""

import html
import json
import secrets
import time

from aiohttp import web

TABLE = "<h1>Stock</h1><table><thead><tr><th>SKU<th>Name<th>Price<th><tbody id=rows>{}</table>"
APP = """<dialog id=box><label>Price <input id=price></label><button onclick=save()>Save</button></dialog><p id=said></p>
<script>load = async () => { items = await (await fetch('/api/items')).json();
  rows.innerHTML = items.map((each, at) => `<tr><td>${each.sku}<td>${each.name}<td>${each.price}` +
    `<td><button onclick=edit(${at})>Edit</button>`).join('') };
edit = (at) => { item = items[at]; price.value = item.price; said.textContent = ''; box.showModal() };
save = async () => { const answer = await fetch('/api/items/' + item.id, {method: 'PATCH',
    headers: {'Content-Type': 'application/json'},
    body: JSON.stringify({price: price.value, sent: Date.now(), requestId: crypto.randomUUID()})});
  const saved = await answer.json();
  if (!saved.id) return;
  box.close(); await load(); said.textContent = 'Saved ' + saved.sku };
load()</script>"""


class Stock:
    def __init__(self, site, count=4):
        self.items = {
            number: {"id": number, "sku": f"K-{number}", "name": f"Mug {chr(64 + number)}", "price": f"{number}0", "note": ""}
            for number in range(1, count + 1)
        }  # fmt: skip
        self.written, self.on_write = [], lambda: None
        self.forms = site.route("/items", self._list)
        self.app = site.page(TABLE.format("") + APP, "/app")
        site.route("/items/*", self._item)
        site.route("/api/items", lambda _: web.json_response(list(self.items.values())))
        site.route("/api/items/*", self._patch)

    @property
    def prices(self):
        return [each["price"] for each in self.items.values()]

    def _list(self, request):
        rows = "".join(
            f"<tr><td>{each['sku']}<td>{each['name']}<td>{html.escape(each['price'])}<td><a href=/items/{each['id']}>Edit</a>"
            for each in self.items.values()
        )
        said = "<p role=status>Saved.</p>" * ("saved" in request.query)
        return web.Response(text=f"<title>Stock</title>{said}{TABLE.format(rows)}", content_type="text/html")

    async def _item(self, request):
        item = self.items[int(request.path.rpartition("/")[2])]
        if request.method == "POST":
            form = await request.post()
            self._write(item, {name: form[name] for name in ("price", "note")})
            return web.Response(status=303, headers={"Location": "/items?saved"})
        form = f"""<title>{item["name"]}</title><form method=post>
<input type=hidden name=csrf_token value={secrets.token_hex(8)}><input type=hidden name=opened value={time.time():.0f}>
<label>Price <input name=price value="{html.escape(item["price"])}"></label>
<label>Note <textarea name=note>{html.escape(item["note"])}</textarea></label><button>Save</button></form>"""
        return web.Response(text=form, content_type="text/html")

    async def _patch(self, request):
        item = self.items[int(request.path.rpartition("/")[2])]
        self._write(item, {"price": json.loads(await request.read())["price"]})
        return web.json_response(item)

    def _write(self, item, fields):
        item.update(fields)
        self.written.append(item["sku"])
        self.on_write()
