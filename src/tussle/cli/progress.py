"""Shows on standard error that long work is going on."""

import sys
import time
from contextlib import AbstractContextManager

_QUIET_SECONDS = 1
_SECONDS_BETWEEN_LOG_LINES = 5


class Progress(AbstractContextManager["Progress"]):
    """Shows progress on one line of a terminal. A log gets a new line now and then, and only for counted work."""

    def __init__(self, doing: str) -> None:
        self._doing, self._live = doing, sys.stderr.isatty()
        self._started = self._shown_at = time.monotonic()
        self._width = 0

    def __exit__(self, *_: object) -> None:
        if self._width:
            print("\r" + " " * self._width, end="\r", file=sys.stderr, flush=True)

    def _show(self, text: str) -> None:
        now = time.monotonic()
        if self._live and now - self._started > _QUIET_SECONDS:
            self._width = max(self._width, len(text))
            print(f"\r{text:<{self._width}}", end="", file=sys.stderr, flush=True)
        elif not self._live and now - self._shown_at > _SECONDS_BETWEEN_LOG_LINES:
            self._shown_at = now
            print(text, file=sys.stderr, flush=True)

    def beat(self) -> None:
        if self._live:
            self._show(f"{self._doing}: {time.monotonic() - self._started:.0f} s")

    def count(self, done: int, whole: int) -> None:
        self._show(f"{self._doing}: {done:,} of {whole:,} ({done / whole:.0%})")

    def share(self, done: int, whole: int) -> None:
        self._show(f"{self._doing}: {done / whole:.0%}")

    def stage(self, doing: str, done: int, whole: int) -> None:
        """Counts one of several stages. `whole` is 0 if it is not known."""
        self._show(f"{doing}: {done / whole:.0%}" if whole else f"{doing}: {done:,}")
