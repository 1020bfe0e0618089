"""A shop on the loopback site, which knows how many orders it took."""

import asyncio
from urllib.parse import parse_qs

from aiohttp import web

FORM = """<h1>Tea shop</h1><p>Sencha costs $12.50.</p>
<form method=post action=/order><label>Email <input name=email></label>
<label>Size <select name=size><option>Small<option>Large</select></label>
<label><input type=checkbox name=gift> Gift wrap</label><button>Place order</button></form>
<a href=/orders>Your orders</a>"""


class Shop:
    """`/shop` has the form and sets a cookie. `/orders` lists what that cookie ordered."""

    def __init__(self, site):
        self.site = site
        self.orders = []
        self.ordering = asyncio.Event()
        """Set when an order has been taken, and before it is answered."""
        self.hangs = False
        self.status = 200
        self._visitors = 0
        self.url = site.route("/shop", self._form)
        site.route("/order", self._order)
        site.route("/orders", self._list)

    def _form(self, request):
        response = _page(FORM)
        if "visitor" not in request.cookies:
            self._visitors += 1
            response.set_cookie("visitor", str(self._visitors))
        return response

    async def _order(self, request):
        if request.method == "GET":  # As many sites do, it shows the empty form again.
            return self._form(request)
        fields = {name: value for name, [value] in parse_qs(await request.text()).items()}
        self.orders.append(fields | {"visitor": request.cookies.get("visitor")})
        self.ordering.set()
        if self.hangs:
            await self.site.closing.wait()
        return _page(f"<h1>Thank you</h1><p>Order 1{len(self.orders)} is placed.</p>", self.status)

    def _list(self, request):
        mine = [n for n, order in enumerate(self.orders, 1) if order["visitor"] == request.cookies.get("visitor")]
        return _page("<h1>History</h1>" + "".join(f"<p>Order 1{number} is placed.</p>" for number in mine))


def _page(html, status=200):
    return web.Response(text=f"<!doctype html><title>Shop</title>{html}", content_type="text/html", status=status)
