"""Rewrite the reports in the background, once the user pauses."""

import threading
from collections.abc import Callable

from rootknot.errors import RootknotError

_PAUSE_S, _RETRY_S = 1.5, 5


class Updater:
    def __init__(self, update: Callable[[], list[str]]) -> None:
        self._update = update
        self._requested = self._served = 0
        self._timer: threading.Timer | None = None
        self._scheduling, self._running = threading.Lock(), threading.Lock()
        self.notes: list[str] = []

    @property
    def current(self) -> bool:
        return self._served == self._requested

    def request(self, delay: float = _PAUSE_S) -> None:
        with self._scheduling:
            self._requested += 1
            if self._timer:
                self._timer.cancel()
            self._timer = threading.Timer(delay, self._attempt)
            self._timer.daemon = True
            self._timer.start()

    def _attempt(self) -> None:
        try:
            self.finish()
        except (RootknotError, OSError) as error:  # such as a `count` that holds the folder
            self.notes = [f"The reports are not up to date: {error}"]
            self.request(_RETRY_S)

    def finish(self) -> None:
        """Update now, if anything is owed."""
        with self._running:
            if (serving := self._requested) != self._served:
                self.notes = self._update()
                self._served = serving
