"""The date on which each photo was taken, from its folders or else its name."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from rootknot.errors import RootknotError
from rootknot.sheets.dates import DateError, date_in_name, names_a_date, read_dates
from rootknot.sheets.roster import Clues


def with_dates(photos: Sequence[Clues], has_sheet: bool) -> list[Clues]:
    folders = {PurePosixPath(photo.name).parent for photo in photos}
    dated = {
        folder: part
        for folder in folders
        for part in folder.parts
        if names_a_date(part, alone=len(folder.parts) == 1 and not has_sheet)
    }
    try:
        labels = read_dates(sorted(set(dated.values())))
    except DateError as error:
        raise RootknotError(f"The folder {error}") from error

    def of(photo: Clues) -> Clues:
        path = PurePosixPath(photo.name)
        if folder := dated.get(path.parent):
            return replace(photo, date=labels[folder], date_folder=folder)
        return replace(photo, date=None if dated else date_in_name(path.name))

    return list(map(of, photos))
