"""Keep the reports up with the corrections, in the background."""

import threading
import time

from rootknot.errors import RootknotError
from rootknot.reports.publishing import Published, is_held
from rootknot.results.store import Store
from rootknot.runs.reporting import refresh

_PAUSE_S, _RETRY_S = 1.0, 5


class Updater:
    """Goes by the folder alone, so it also makes up for a review that was killed."""

    def __init__(self, store: Store) -> None:
        self._store, self._running = store, threading.Lock()
        self._written: tuple[str, Published] | None = None  # for which corrections, and how
        self._failure: list[str] = []

    @property
    def current(self) -> bool:
        return self._store.reported() == self._store.corrections_stamp()

    @property
    def notes(self) -> list[str]:
        return self._failure + (self._written[1].notes if self._written else [])

    def _waits_for_excel(self, stamp: str) -> bool:
        if self._written is None or self._written[0] != stamp:
            return False
        return bool(held := self._written[1].held) and all(map(is_held, held))

    def finish(self) -> None:
        """Updates now, if anything is owed."""
        with self._running:
            stamp = self._store.corrections_stamp()
            if stamp != self._store.reported():
                if not self._waits_for_excel(stamp):
                    self._written = stamp, refresh(self._store)
            elif self._written and self._written[1].held:  # a `count` has written them since
                self._written = None
            self._failure = []

    def watch(self) -> None:
        """Updates whenever the user pauses: the longer it takes, the longer a pause."""
        pause = 0.0
        while True:
            try:
                before = self._store.corrections_stamp()
                time.sleep(pause)
                if before == self._store.corrections_stamp():
                    started = time.monotonic()
                    self.finish()
                    pause = max(time.monotonic() - started, _PAUSE_S)
            except (RootknotError, OSError) as error:  # such as a `count` that holds the folder
                self._failure, pause = [f"The reports are not up to date: {error}"], _PAUSE_S
                time.sleep(_RETRY_S)
