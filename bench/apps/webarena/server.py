"""`python -m bench.apps.webarena.server PORTS FOLDER…` serves each folder's application on a loopback port of its own.

An application's own `server.py` listens on every address, so only its handler is taken.
The ports go into the file PORTS.
"""

import runpy
import sys
import threading
from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from bench.apps import files
from bench.apps.application import HOST


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class _PagesOnly(SimpleHTTPRequestHandler):
    """The tasks, verifiers and solutions lie beside the pages."""

    def send_head(self) -> Any:
        path = Path(self.translate_path(self.path))
        if path == Path(self.directory) or (path.is_file() and path.suffix not in (".py", ".pyc", ".json", ".md")):
            return super().send_head()
        return self.send_error(HTTPStatus.NOT_FOUND)


def _serve(folder: str) -> int:
    """The handler keeps its state in its module's globals, so each copy loads the module anew."""
    theirs = runpy.run_path(str(Path(folder, "server.py")))["AppHandler"]
    server = _Server((HOST, 0), partial(type("Handler", (theirs, _PagesOnly), {}), directory=folder))
    threading.Thread(target=server.serve_forever).start()
    return server.server_port


if __name__ == "__main__":
    files.save(Path(sys.argv[1]), [_serve(folder) for folder in sys.argv[2:]])
