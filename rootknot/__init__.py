"""Count root-knot nematode galls on photos of washed roots, and grade cultivars."""

from importlib import import_module
from typing import TYPE_CHECKING

from rootknot.errors import RootknotError

if TYPE_CHECKING:
    from rootknot.commands.count import count, leaves
    from rootknot.commands.evaluate import evaluate
    from rootknot.commands.export import export
    from rootknot.commands.load import boxes, load
    from rootknot.commands.train import train
    from rootknot.reports.report import Report

__all__ = [
    "Report",
    "RootknotError",
    "boxes",
    "count",
    "evaluate",
    "export",
    "leaves",
    "load",
    "train",
]
_HOMES = {
    "count": "commands.count",
    "leaves": "commands.count",
    "evaluate": "commands.evaluate",
    "export": "commands.export",
    "train": "commands.train",
    "boxes": "commands.load",
    "load": "commands.load",
    "Report": "reports.report",
}


def __getattr__(name: str) -> object:
    """Imports on first use, so that `rootknot --help` answers at once."""
    if name not in _HOMES:
        raise AttributeError(f"module 'rootknot' has no attribute '{name}'")
    return getattr(import_module(f"rootknot.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
