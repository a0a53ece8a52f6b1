"""Count root-knot nematode galls on photos of washed roots, and grade cultivars."""

from importlib import import_module
from typing import TYPE_CHECKING

from rootknot.errors import RootknotError

if TYPE_CHECKING:
    from rootknot.pipeline.counting import count, leaves
    from rootknot.pipeline.tabulating import boxes, load
    from rootknot.reports.report import Report

__all__ = ["Report", "RootknotError", "boxes", "count", "leaves", "load"]
_HOMES = {
    "count": "pipeline.counting",
    "leaves": "pipeline.counting",
    "boxes": "pipeline.tabulating",
    "load": "pipeline.tabulating",
    "Report": "reports.report",
}


def __getattr__(name: str) -> object:
    """Import on first use, so that `rootknot --help` answers at once."""
    if name not in _HOMES:
        raise AttributeError(f"module 'rootknot' has no attribute '{name}'")
    return getattr(import_module(f"rootknot.{_HOMES[name]}"), name)
