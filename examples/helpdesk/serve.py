"""A small help desk to try the manual's examples on. Run: python serve.py [PORT]

It listens on this machine only, and forgets every change when it stops.
"""

import json
import re
import sys
from contextlib import suppress
from dataclasses import asdict, dataclass
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

FOLDER = Path(__file__).parent
FILES = {"/board.js": "text/javascript", "/style.css": "text/css"}
PAGE_SIZE = 20
SUBJECTS = ("Printer jam", "Lost badge", "Slow laptop", "No sound", "Full mailbox", "Broken chair", "Locked account")
PEOPLE = ("ada", "bo", "cy", "di", "eli")
PRIORITIES = ("Normal", "Low", "High")


@dataclass
class Ticket:
    number: int
    subject: str
    email: str
    priority: str
    status: str = "Open"


tickets = [
    Ticket(101 + n, SUBJECTS[n % 7], f"{PEOPLE[n % 5]}@example.com", PRIORITIES[n % 3], "Open" if n % 13 else "Stale")
    for n in range(45)
]


def document(title: str, content: str) -> str:
    return f"""<!doctype html><html lang=en><meta charset=utf-8><title>{title}</title>
        <meta name=viewport content="width=device-width">
        <link rel=stylesheet href=/style.css><link rel=icon href=data:,>
        <nav><a href=/>Tickets</a> <a href=/new>New ticket</a> <a href=/board>Board</a></nav>
        <main><h1>{title}</h1>{content}</main>"""


def list_page(page: int) -> str:
    rows = "".join(map(row, tickets[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]))
    onward = f"<a href=/?page={page + 1}>Next</a>" if page * PAGE_SIZE < len(tickets) else ""
    head = "<tr><th>Ticket<th>Subject<th>Email<th>Priority<th>Status<th>Action"
    return document("Tickets", f"<table>{head}{rows}</table>{onward}")


def row(ticket: Ticket) -> str:
    cells = "".join(f"<td>{escape(str(value))}" for value in asdict(ticket).values())
    close = f"<form method=post action=/tickets/{ticket.number}/close><button>Close</button></form>"
    return f"<tr>{cells}<td>{close if ticket.status != 'Closed' else ''}"


def form_page(message: str = "") -> str:
    options = "".join(f"<option>{priority}" for priority in PRIORITIES)
    form = f"""<form method=post action=/tickets>
        <label>Subject <input name=subject required></label> <label>Email <input name=email required></label>
        <label>Priority <select name=priority>{options}</select></label> <button>Create</button></form>"""
    return document("New ticket", message + form)


def ticket_page(ticket: Ticket, message: str) -> str:
    options = "".join(f"<option{' selected' * (each == ticket.priority)}>{each}" for each in PRIORITIES)
    form = f"<form method=post><label>Priority <select name=priority>{options}</select></label> <button>Save</button>"
    return document(f"Ticket {ticket.number}: {escape(ticket.subject)}", f"{message}{form}</form>")


def ticket_at(path: str) -> Ticket | None:
    return next((ticket for ticket in tickets if path == f"/tickets/{ticket.number}"), None)


def board_page() -> str:
    return document("Board", "<div id=board class=board>Loading…</div><script type=module src=/board.js></script>")


class Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        address = urlsplit(self.path)
        query = {name: int(value) for name, value in parse_qsl(address.query) if value.isdecimal()}
        match address.path:
            case "/":
                self.answer(list_page(query.get("page", 1)))
            case "/new":
                created = query.get("created")
                self.answer(form_page(f"<p role=status>Ticket {created} created.</p>" if created else ""))
            case "/board":
                self.answer(board_page())
            case "/api/tickets":
                self.answer(json.dumps([asdict(ticket) for ticket in tickets]), "application/json")
            case path if ticket := ticket_at(path):
                self.answer(ticket_page(ticket, "<p role=status>Saved.</p>" * ("saved" in query)))
            case path if path in FILES:
                self.answer((FOLDER / path[1:]).read_text(encoding="utf-8"), FILES[path])
            case _:
                self.send_error(404)

    def do_POST(self) -> None:
        form = dict(parse_qsl(self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()))
        closable = {f"/tickets/{ticket.number}/close": ticket for ticket in tickets}
        if ticket := closable.get(self.path):
            ticket.status = "Closed"
            self.redirect(f"/?page={tickets.index(ticket) // PAGE_SIZE + 1}")
        elif (ticket := ticket_at(urlsplit(self.path).path)) and form.get("priority") in PRIORITIES:
            ticket.priority = form["priority"]
            self.redirect(f"/tickets/{ticket.number}?saved=1")
        elif self.path != "/tickets":
            self.send_error(404)
        elif not re.fullmatch(r"\S+@\S+\.\w+", form.get("email", "")):
            self.answer(form_page("<p role=alert>That is not an email address.</p>"), status=422)
        else:
            number = tickets[-1].number + 1
            tickets.append(Ticket(number, form.get("subject", ""), form["email"], form.get("priority", "Normal")))
            self.redirect(f"/new?created={number}")

    def answer(self, text: str, kind: str = "text/html", status: int = 200) -> None:
        self.send_response(status)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.end_headers()
        self.wfile.write(text.encode())

    def redirect(self, path: str) -> None:
        self.send_response(303)
        self.send_header("Location", path)
        self.end_headers()

    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        if self.command == "POST":
            print(f"POST {self.path} {code}", flush=True)


if __name__ == "__main__":
    port = int(sys.argv[1]) if sys.argv[1:] else 8765
    with ThreadingHTTPServer(("127.0.0.1", port), Handler) as server, suppress(KeyboardInterrupt):
        print(f"The help desk is at http://127.0.0.1:{server.server_port}", flush=True)
        server.serve_forever()
