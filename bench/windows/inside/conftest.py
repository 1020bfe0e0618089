"""What the checks share. All of this runs on Windows' Python, which has only the wheel and pytest."""

import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingTCPServer
from urllib.parse import parse_qs

import pytest

SUREFOOT = Path(sys.executable).with_name("surefoot.exe")
FORM = "<form method=post><label>Note <input name=note></label><button>Send</button></form>"
_PIPE_SECONDS = 15


@dataclass
class Ran:
    code: int
    out: str
    err: str


class Site(ThreadingTCPServer):
    """One form, and the notes that were sent with it."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Page)
        self.url = f"http://127.0.0.1:{self.server_address[1]}/"
        self.notes = []


class _Page(BaseHTTPRequestHandler):
    def do_GET(self):
        self._send(FORM)

    def do_POST(self):
        self.server.notes += parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())["note"]
        self._send("<p>Thank you, 谢谢")

    def _send(self, body):
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(f"<!doctype html><title>Notes</title>{body}".encode())


@pytest.fixture
def site():
    with Site() as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def cdp():
    return os.environ["BENCH_CDP"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The working folder, which holds the user's own folders too."""
    folder = tmp_path / "Åse's 文件"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("USERPROFILE", str(folder))
    for name, inner in (("APPDATA", "Roaming"), ("LOCALAPPDATA", "Local")):
        monkeypatch.setenv(name, str(folder / inner))
        monkeypatch.setenv(f"WIN_PD_OVERRIDE_{name.replace('LOCAL', 'LOCAL_')}", str(folder / inner))
    return folder


@pytest.fixture
def surefoot(folder):
    """Run a command as an agent's shell does, reading its output to the end. It must exit with `code`."""

    def run(*arguments, code=0, stdin=b"", program=SUREFOOT):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        process = subprocess.Popen([program, *map(str, arguments)], **pipes)
        reading = readers.submit(process.communicate, stdin)
        process.wait()
        try:
            out, err = reading.result(_PIPE_SECONDS)
        except TimeoutError:
            pytest.fail(f"{arguments} has exited, but another process holds its output open.")
        ran = Ran(process.returncode, out.decode(), err.decode())
        assert ran.code == code and "Traceback" not in ran.err, f"{arguments}: {ran.code}\n{ran.out}{ran.err}"
        return ran

    with ThreadPoolExecutor() as readers:
        yield run
        run("close")
