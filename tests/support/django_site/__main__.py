"""Takes a username and a password. Creates the database, prints the port, and serves until stdin ends."""

import sys
import threading

import django
from django.contrib.auth import get_user_model
from django.contrib.staticfiles.handlers import StaticFilesHandler
from django.core.management import call_command
from django.core.servers.basehttp import ThreadedWSGIServer, WSGIRequestHandler
from django.core.wsgi import get_wsgi_application
from django.db import transaction


class Handler(WSGIRequestHandler):
    # Headers and body are written apart, which would otherwise stall every response for 40 ms.
    disable_nagle_algorithm = True


class Server(ThreadedWSGIServer):
    request_queue_size = 128


def main(username, password):
    django.setup()
    from .library.seed import seed  # Models can be imported only once Django is set up.

    call_command("migrate", run_syncdb=True, verbosity=0)
    with transaction.atomic():
        get_user_model().objects.create_superuser(username, password=password)
        seed()
    server = Server(("127.0.0.1", 0), Handler)
    server.set_app(StaticFilesHandler(get_wsgi_application()))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    print(server.server_port, flush=True)
    sys.stdin.read()  # Ends with the parent, however the parent ends.


main(*sys.argv[1:])
