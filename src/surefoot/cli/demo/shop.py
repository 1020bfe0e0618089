"""The demo's shop. Its ledger, and not any reply, decides whether the demo went well."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from typing import Any

_FILES = {"/": "shop.html", "/bank": "bank.html", "/style.css": "style.css"}


@dataclass
class Shop:
    url: str = ""
    price: str = "$42.00"
    orders: list[dict[str, Any]] = field(default_factory=list)
    price_changed: threading.Event = field(default_factory=threading.Event)
    price_shown: threading.Event = field(default_factory=threading.Event)

    def change_price(self, price: str) -> None:
        """Change the price, and wait until the open page shows it."""
        self.price = price
        self.price_changed.set()
        self.price_shown.wait(20)

    def receipt(self) -> bytes:
        order = self.orders[-1]
        return f"order,name,total\r\n{1000 + len(self.orders)},{order['name']},{order['price']}\r\n".encode()


@contextmanager
def open_shop() -> Iterator[Shop]:
    shop = Shop()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            path = self.path
            if name := _FILES.get(path):
                page = files(__package__).joinpath(name).read_text(encoding="utf-8").replace("{price}", shop.price)
                self.answer(page.encode(), f"text/{name.partition('.')[2]}")
            elif path == "/prices":
                self.answer(b"", "text/event-stream")
                shop.price_changed.wait()
                with suppress(ConnectionError):  # The page may have gone.
                    self.wfile.write(f"data: {shop.price}\n\n".encode())
            elif path == "/receipt.csv" and shop.orders:
                self.answer(shop.receipt(), "text/csv")
            else:
                if path == "/price-shown":
                    shop.price_shown.set()
                self.answer(b"", "text/plain", 204)

        def do_POST(self) -> None:
            shop.orders.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.answer(str(1000 + len(shop.orders)).encode(), "text/plain", 201)

        def answer(self, body: bytes, kind: str, status: int = 200) -> None:
            self.send_response(status)
            self.send_header("Content-Type", f"{kind}; charset=utf-8")
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *args: Any) -> None:
            """The demo prints what matters."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        shop.url = f"http://127.0.0.1:{server.server_port}/"
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield shop
        finally:
            shop.price_changed.set()
            server.shutdown()
