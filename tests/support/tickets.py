"""A list of tickets behind any kind of pager. No class name here means anything."""

import json

from aiohttp import web

CHEVRON = "<svg width=9 height=14><path d='{}' fill=none stroke=black /></svg>"
BY_SCRIPT = {
    "arrows": (CHEVRON.format("M8 1L2 7l6 6"), CHEVRON.format("M1 1l6 6-6 6")),
    "unknown words": ("Hapana", "Mbele"),
    "counted": ("‹", "›"),
}
KINDS = ("numbers", "next", "posted", *BY_SCRIPT, "more", "endless")
HEAD = "<h1>Tickets</h1><table><thead><tr><th>#<th>Id<th>Status<th><tbody id=rows>{}</table>"
SCRIPT = """<script>page = START; busy = false;
close_ = (id) => fetch('/close/' + id, {method: 'POST'}).then(() => show(page));
show = async (to) => { const answer = await fetch('/part?page=' + to); if (!answer.ok) return;
  const part = await answer.json(); page = part.page; rows.innerHTML = part.rows; pager.innerHTML = part.pager };
if (ENDLESS) onscroll = async () => { if (busy || scrollY + innerHeight < document.body.scrollHeight - 40) return;
  busy = true; await show(page + 1); busy = false }</script>"""


class Tickets:
    """After a write its row `stays`, `leaves` or `sinks` to the end, or another `arrives` at the top."""

    def __init__(self, site, kind, count, size, after="stays", start=1):
        self.kind, self.size, self.after = kind, size, after
        self.all = [{"Id": f"T{number}", "Status": "Open"} for number in range(1, count + 1)]
        self.closed, self.asked, self.broken = [], [], lambda page: False
        self.page = start
        """The site remembers it."""
        self.url = site.route("/tickets", self._page)
        site.route("/part", self._part)
        site.route("/close/*", self._close)

    @property
    def pages(self):
        return max(1, -(-len(self.all) // self.size))

    def _rows(self):
        start = 0 if self.kind in ("more", "endless") else (self.page - 1) * self.size
        scripted = self.kind not in ("numbers", "next", "posted")
        press = "<button onclick=\"close_('{0}')\">Close</button>" if scripted else (
            "<form method=post action=/close/{0}><button>Close</button></form>"
        )  # fmt: skip
        return "".join(
            f"<tr style=height:{900 // self.size}px><td>{place}<td>{each['Id']}<td>{each['Status']}<td>{press.format(each['Id'])}"
            for place, each in enumerate(self.all[start : self.page * self.size], start + 1)
        )

    def _pager(self):
        page, last = self.page, self.page == self.pages
        window = sorted({1, self.pages, *range(max(1, page - 1), min(self.pages, page + 1) + 1)})
        if self.kind == "numbers":
            return " ".join(f"<b>{n}</b>" if n == page else f"<a href=?page={n}>{n}</a>" for n in window)
        if self.kind == "posted":
            buttons = (f"<button name=to value={n} {'disabled' * (n == page)}>{n}</button>" for n in window)
            return f"<form method=post>{''.join(buttons)}</form>"
        if self.kind == "next":
            return (
                f"<a href=?page={page - 1}>Edellinen</a> " * (page > 1)
                + f"<a href=?page={page + (not last)}>Seuraava</a>"
            )
        if self.kind in BY_SCRIPT:
            back, on = BY_SCRIPT[self.kind]
            places = f"{(page - 1) * self.size + 1}–{min(page * self.size, len(self.all))} of {len(self.all)}"
            return (
                f"<span>{places}</span> " * (self.kind == "counted")
                + f"<button onclick=show(page-1) {'disabled' * (page == 1)}>{back}</button>"
                + f"<button onclick=show(page+1) {'disabled' * last}>{on}</button>"
            )
        return "<button onclick=show(page+1)>Load more</button>" * (self.kind == "more" and not last)

    def _turn_to(self, page):
        self.asked.append(page := min(int(page), self.pages))
        if self.broken(page):
            raise web.HTTPInternalServerError
        self.page = page

    async def _page(self, request):
        self._turn_to((await request.post()).get("to") or request.query.get("page") or self.page)
        script = SCRIPT.replace("START", str(self.page)).replace("ENDLESS", json.dumps(self.kind == "endless"))
        return web.Response(
            text=f"{HEAD.format(self._rows())}<div id=pager>{self._pager()}</div>{script}", content_type="text/html"
        )

    def _part(self, request):
        self._turn_to(request.query["page"])
        return web.json_response({"page": self.page, "rows": self._rows(), "pager": self._pager()})

    def _close(self, request):
        self.closed.append(request.path.rpartition("/")[2])
        (ticket,) = (each for each in self.all if each["Id"] == self.closed[-1])
        ticket["Status"] = "Closed"
        if self.after in ("leaves", "sinks"):
            self.all.remove(ticket)
        if self.after == "sinks":
            self.all.append(ticket)
        if self.after == "arrives":
            self.all.insert(0, {"Id": f"N{len(self.closed)}", "Status": "Open"})
        scripted = self.kind not in ("numbers", "next", "posted")
        return web.Response() if scripted else web.Response(status=303, headers={"Location": "/tickets?page=1"})
