"""The workbook, and users' text in it."""

from pathlib import Path
from urllib.parse import unquote

import pytest
from conftest import rows, score
from openpyxl import load_workbook


def _table(sheet, top):
    header = [cell.value for cell in sheet[top]]
    last = int(sheet.auto_filter.ref.split(":")[1].lstrip("ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
    return [dict(zip(header, row, strict=True)) for row in sheet[top + 1 : last]]


def _text(sheet):
    return " ".join(str(value) for row in sheet.values for value in row if value)


def test_the_cultivars_are_ranked_and_charted(project):
    book = load_workbook("out/report.xlsx")
    assert book.sheetnames == [
        "Table",
        "Cultivars",
        "Plants",
        "Needs attention",
        "Traits",
        "Statistics",
        "Guide",
    ]
    sheet = book["Cultivars"]
    table = _table(sheet, 3)
    assert [row["rank"].value for row in table] == [1, 2, 3, 4]
    assert len({row["resistance"].fill.start_color.rgb for row in table}) == 4
    written = [float(row["mean_galls"]) for row in rows("out/cultivars.csv")]
    assert [row["mean_galls"].value for row in table] == pytest.approx(written, abs=0.01)
    (series,) = sheet._charts[0].series
    for source, name in ((series.val, "mean_galls"), (series.errBars.plus, "se")):
        column = table[0][name].column_letter
        assert source.numRef.f == f"'Cultivars'!${column}$4:${column}$7"
    assert sheet.freeze_panes == "A4"
    assert "provisional" in _text(sheet)
    assert "Plants without a photo, left out of the means (1): 014" in _text(sheet)
    assert "Tukey–Kramer test" in book["Guide"]["A2"].value
    assert "Taylor and Sasser" in _text(book["Guide"])


def test_plants_link_to_their_overlays(project):
    first = _table(load_workbook("out/report.xlsx")["Plants"], 1)[0]["plant"]
    assert (first.value, first.number_format) == ("001", "@")
    assert Path("out", unquote(first.hyperlink.target)).samefile("out/overlays/Line-07/001.jpg")


def test_users_text_is_never_a_formula_or_a_terminal_code(plant):
    for name in ("=1+1", "@b", "-c"):
        plant(f"{name}.png", 50, ["tangled"])
    sheet = "plant,cultivar,=note\n=1+1,=SUM(A1),+x\n@b,[red]\x1b[2J,#N/A\n-c,=SUM(A1),=y\n"
    shown = score(sheet=sheet)
    assert "[red]?[2J" in shown
    book = load_workbook("out/report.xlsx")
    assert {cell.data_type for sheet in book for row in sheet.rows for cell in row} == {"s", "n"}
    assert book["Plants"]["A2"].value == "=1+1"
    for table in Path("out").glob("*.csv"):
        for row in rows(table):
            assert not any(text.startswith(tuple("=+-@")) for text in [*row, *row.values()])


def test_a_workbook_open_in_excel_is_left_alone(plant):
    plant("a.png", 5)
    score()
    old = Path("out/report.xlsx").read_bytes()
    Path("out/~$report.xlsx").touch()
    plant("b.png", 7)
    assert "is open in Excel" in score()
    assert Path("out/report.xlsx").read_bytes() == old
    assert load_workbook("out/report-new.xlsx")["Plants"].max_row == 3


def test_a_workbook_that_the_user_edited_is_kept(plant):
    plant("a.png", 5)
    score()
    book = load_workbook("out/report.xlsx")
    book["Plants"]["Z1"] = "my remark"
    book.save("out/report.xlsx")
    assert "kept as report-yours.xlsx" in score()
    assert load_workbook("out/report-yours.xlsx")["Plants"]["Z1"].value == "my remark"
    assert "kept as" not in score()


def test_a_flag_comes_in_plain_words_with_what_to_do(plant):
    plant.cultivars(A=[4, 6], B=[50, 60])
    plant("A/A3.png", 5, ["cut_off"])
    plant("C/C1.png", 70)
    advice = "Take the photo again with the whole root in it."
    assert f"Photos flagged 'cut off' (1): A/A3.png. {advice}" in score()
    book = load_workbook("out/report.xlsx")
    last = {name: [row[-1] or "" for row in book[name].values] for name in book.sheetnames}
    assert last["Plants"][3].startswith(f"Cut off: {advice}")
    assert last["Needs attention"][1] == last["Plants"][3]
    assert "One replicate: Score more plants of it." in last["Cultivars"]
