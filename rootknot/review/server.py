"""Serve the review page on this computer only."""

import logging
import signal
import socket
from collections.abc import Callable
from pathlib import Path

from werkzeug.serving import make_server

from rootknot.errors import RootknotError
from rootknot.review.app import create_app
from rootknot.review.backend import Review
from rootknot.review.updater import Updater

_HOST = "127.0.0.1"


def serve(out: Path, port: int, ready: Callable[[str], None]) -> list[str]:
    """Until Ctrl-C. Then bring the reports up to date, and return any notes on their files."""
    review = Review(out)
    updater = Updater(review.update_reports)
    try:
        listener = socket.create_server((_HOST, port))
    except OSError as error:
        raise RootknotError(f"Port {port} cannot be used. Leave out --port.") from error
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    with listener:
        app = create_app(review, updater)
        server = make_server(_HOST, port, app, threaded=True, fd=listener.fileno())
        if review.reports_are_behind():  # an earlier review was killed
            updater.request(0)
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        ready(f"http://{_HOST}:{listener.getsockname()[1]}/")
        server.serve_forever()
    updater.finish()
    return updater.notes
