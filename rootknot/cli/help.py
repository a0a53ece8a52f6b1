"""Plain `--help` with the options in groups. Typer groups them only in its slower, boxed style."""

from typing import Any

from typer.core import TyperCommand


class GroupedHelp(TyperCommand):
    def format_options(self, ctx: Any, formatter: Any) -> None:
        groups: dict[str, list[tuple[str, str]]] = {}
        for parameter in self.get_params(ctx):
            usual = f"{parameter.param_type_name.capitalize()}s"
            if record := parameter.get_help_record(ctx):
                title = getattr(parameter, "rich_help_panel", None) or usual
                groups.setdefault(title, []).append(record)
        for title, records in groups.items():
            with formatter.section(title):
                formatter.write_dl(records)
