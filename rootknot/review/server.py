"""Serve the review page on this computer only."""

import logging
import signal
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from werkzeug.serving import make_server

from rootknot.errors import RootknotError
from rootknot.review.app import create_app
from rootknot.review.backend import Review
from rootknot.review.settings import Settings
from rootknot.review.updater import Updater

_HOST = "127.0.0.1"
_ENDINGS = ("SIGTERM", "SIGHUP", "SIGBREAK")  # a closed terminal sends one of the last two


def _listener(wanted: int, last: int) -> socket.socket:
    for port in [wanted] if wanted else [last, 0]:
        with suppress(OSError):
            return socket.create_server((_HOST, port))
    raise RootknotError(f"Port {wanted} cannot be used. Leave out --port.")


def serve(out: Path, port: int, blind: bool, ready: Callable[[str], None]) -> list[str]:
    """Serves until Ctrl-C. Then it updates the reports, and returns any notes on their files."""
    review = Review(out)
    updater, last = Updater(review.store), Settings.of(review.store)
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    with _listener(port, last.port) as listener:
        port = listener.getsockname()[1]
        Settings.change(review.store, port=port, blind=blind or last.blind)
        app = create_app(review, updater)
        server = make_server(_HOST, port, app, threaded=True, fd=listener.fileno())
        threading.Thread(target=updater.watch, daemon=True).start()
        for ending in signal.Signals:
            if ending.name in _ENDINGS:
                signal.signal(ending, signal.default_int_handler)
        ready(f"http://{_HOST}:{port}/")
        server.serve_forever()
    updater.finish()
    return updater.notes
