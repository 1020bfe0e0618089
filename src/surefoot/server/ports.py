"""Opening a port."""

import os
import socket

from surefoot.errors import InputError


def listen(host: str, port: int) -> socket.socket:
    """A listening socket. With port 0, the system picks one that is free."""
    if not 0 <= port <= 65535:
        raise InputError("bad_argument", "--port takes a number from 0 to 65535.")
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "the address is not known"
        message = f"Cannot listen on {host}, port {port}: {cause}. Choose another, or leave out --port."
        raise InputError("port_unavailable", message) from error
    # Connections inherit this. Without it, a reply that is written in two parts waits 40 ms for the second.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
