"""Count root-knot nematode galls on photos of washed roots, and grade cultivars."""

from importlib import import_module
from typing import TYPE_CHECKING

from rootknot.errors import RootknotError

if TYPE_CHECKING:
    from rootknot.pipeline.counting import count
    from rootknot.pipeline.reporting import galls, load
    from rootknot.reports.report import Report

__all__ = ["Report", "RootknotError", "count", "galls", "load"]
_HOMES = {
    "count": "pipeline.counting",
    "galls": "pipeline.reporting",
    "load": "pipeline.reporting",
    "Report": "reports.report",
}


def __getattr__(name: str) -> object:
    """Import on first use, so that `rootknot --help` answers at once."""
    if name not in _HOMES:
        raise AttributeError(f"module 'rootknot' has no attribute '{name}'")
    return getattr(import_module(f"rootknot.{_HOMES[name]}"), name)
