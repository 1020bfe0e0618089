"""Takes the browser's end of the pipes as Chrome does on Windows, and passes the messages to the Linux Chromium."""

import json
import msvcrt
import os
import sys
import threading
from pathlib import Path
from urllib.request import urlopen

from websockets.sync.client import connect


def main():
    flags = dict(argument.partition("=")[::2] for argument in sys.argv[1:])
    Path(os.environ["BENCH_FLAGS"]).write_text(json.dumps(flags))
    reads, writes = (msvcrt.open_osfhandle(int(each), 0) for each in flags["--remote-debugging-io-pipes"].split(","))
    with urlopen(f"{os.environ['BENCH_CDP']}/json/version") as version:
        address = json.load(version)["webSocketDebuggerUrl"]
    with connect(address, max_size=None, proxy=None) as browser:

        def answer():
            for message in browser:
                os.write(writes, message.encode() + b"\0")

        threading.Thread(target=answer, daemon=True).start()
        unfinished = b""
        while data := os.read(reads, 2**16):
            *messages, unfinished = (unfinished + data).split(b"\0")
            for message in messages:
                browser.send(message.decode())
