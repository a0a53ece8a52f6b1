"""Progress, messages and tables in the terminal. Users' text is never read as markup or codes."""

import io
import sys
import time
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

import typer
from rich import box
from rich.console import Console
from rich.progress import (
    BarColumn,
    Progress,
    TaskID,
    TaskProgressColumn,
    TextColumn,
    TimeRemainingColumn,
)
from rich.table import Column, Table
from rich.text import Text

from rootknot.errors import RootknotError, is_out_of_memory

_LOG_EVERY_S = 15

for stream in (sys.stdout, sys.stderr):
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(errors="replace")  # a Windows code page lacks most letters
_messages, _results = Console(stderr=True), Console()


def _inert(text: str, style: str = "") -> Text:
    unsafe = ("Cc", "Cf", "Cs")
    return Text("".join("?" if unicodedata.category(c) in unsafe else c for c in text), style)


def say(text: str, style: str = "") -> None:
    _messages.print(_inert(text, style), soft_wrap=True)


def warn(notes: Iterable[str]) -> None:
    for note in notes:
        say(f"! {note}", "yellow")


def show(text: str) -> None:
    _results.print(_inert(text), soft_wrap=True)


def show_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    table = Table(*(Column(_inert(name), overflow="fold") for name in header), box=box.SIMPLE_HEAD)
    for row in rows:
        table.add_row(*map(_inert, row))
    _results.print(table)


@contextmanager
def friendly_errors(if_stopped: str = "") -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        say(f"Stopped. {if_stopped}")
        raise typer.Exit(130) from None
    except Exception as error:
        if is_out_of_memory(error):
            message = f"The computer has run out of memory. Close other programs. {if_stopped}"
        elif isinstance(error, OSError) and error.strerror:
            message = f"{error.strerror}: {error.filename or 'a file'}."
        elif isinstance(error, RootknotError | OSError):
            message = str(error)
        else:
            raise
        say(f"Error: {message}", "bold red")
        raise typer.Exit(2) from None


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float, float], None]]:
    """One bar per stage, with the time left. In a log file it is an occasional line."""
    columns = BarColumn(), TaskProgressColumn(), TimeRemainingColumn(), TextColumn("left")
    live = _messages.is_terminal
    bar = Progress(
        "{task.description}",
        *columns,
        console=_messages,
        transient=True,
        disable=not live,
        speed_estimate_period=120,
    )
    current: tuple[str, TaskID] | None = None
    logged = time.monotonic()

    def update(stage: str, done: float, total: float) -> None:
        nonlocal current, logged
        if current is None or current[0] != stage:
            if current:
                bar.remove_task(current[1])
            current = stage, bar.add_task(stage, total=total)
        text = f"{stage} {done:g}/{total:g}" if total > 1 else stage
        bar.update(current[1], completed=done, description=text)
        if not live and time.monotonic() - logged > _LOG_EVERY_S:
            left, logged = bar.tasks[0].time_remaining, time.monotonic()
            say(f"{text}: {done / total:.0%}" + (f", {left / 60:.1f} min left" if left else ""))

    with bar:
        yield update
