"""Leaves that are scored on several dates."""

import shutil
from datetime import date, timedelta
from pathlib import Path

import pytest
from conftest import by, rows, score
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook, load_workbook

import rootknot
from rootknot.sheets.dates import DateError, day_of, read_dates

DATES = ["2026-06-01", "2026-06-08", "2026-06-13", "2026-06-23"]
DOWNY = {"A1": [0, 2, 5, 9], "A2": [1, 1, 4, 6], "B1": [0, 0, 1, 2], "B2": [0, 1, 1, 3]}  # of 10
AUDPC = {"A1": "945", "A2": "695", "B1": "175", "B2": "285"}  # data/audpc.R, with agricolae 1.3-7
FORMS = ["%Y-%m-%d", "%Y%m%d", "%Y_%m_%d", "%d.%m.%Y", "%d %B %Y", "%b %d, %Y", "%d-%b-%y"]
FORMS += ["%d%b%Y", "%Y年%m月%d日", "%Y-%m-%d 09:30:00", "%a, %d %b %Y", "%Y/%m/%d 9:30 AM"]


def _photos(plant, pattern, names=DATES, without=()):
    for name, counts in DOWNY.items():
        for number, (day, downy) in enumerate(zip(names, counts, strict=True)):
            if (name, number) not in without:
                path = pattern.format(date=day, plant=name, cultivar=name[0], n=number)
                plant.leaves(path, 10 - downy, downy, 0, 0)


def _leaves(*options, **how):
    return score(*options, command="leaves", **how)


def _areas():
    return {row["plant"][-2:]: row["downy_mildew_audpc"] for row in rows("out/plants.csv")}


def _sheet(row, names=DATES, header="plant,cultivar,date"):
    lines = [
        row.format(date=d, plant=p, cultivar=p[0], n=n) for p in DOWNY for n, d in enumerate(names)
    ]
    return "\n".join([header, *lines])


@given(st.dates(date(2000, 1, 1), date(2059, 12, 31)), st.sampled_from(FORMS))
def test_a_date_reads_alike_in_any_spelling(day, form):
    for text in (
        day.strftime(form),
        day.strftime(form).upper(),
        str((day - date(1899, 12, 30)).days),
    ):
        assert read_dates([text]) == {text: day.isoformat()}


@pytest.mark.parametrize(
    "texts",
    [
        ["6/6/2026", "13/6/2026"],
        ["6/6/26", "6/13/26"],
        ["6.6.", "13.6."],
        ["6-Jun", "June 13th"],
        ["6月6日", "6月13日"],
        ["7 dpi", "Day 14"],
        ["week1", "week 2"],
    ],
)
def test_dates_settle_each_other(texts):
    first, second = map(day_of, read_dates(texts).values())
    assert second - first == 7


@pytest.mark.parametrize(
    ("texts", "problem"),
    [
        (["01/06/2026", "08/06/2026"], "'01/06/2026' could have its day or its month first"),
        (["13/06/2026", "06/20/2026"], "day or its month first"),
        (["2026-02-30"], "is not a date"),
        (["June 2026"], "is not a date"),
        (["3"], "is not a date"),
        (["7 dpi", "2026-06-01"], "cannot be compared"),
        (["28 Dec", "4 Jan"], "before or after"),
    ],
)
def test_an_unclear_date_is_named(texts, problem):
    with pytest.raises(DateError, match=problem):
        read_dates(texts)


def test_each_date_has_its_table_and_each_plant_its_area(plant):
    _photos(plant, "{date}/{cultivar}/{plant}.png")
    assert "AUDPC" in _leaves("--check", "A")
    assert _areas() == AUDPC
    first = rows("out/plants.csv")[0]
    assert (first["date"], first["leaves"], first["downy_mildew_pct"]) == (DATES[-1], "10", "90")
    assert [r["downy_mildew_pct"] for r in rows("out/dates.csv")[:4]] == ["0", "20", "50", "90"]
    cultivar = by("out/cultivars.csv", "cultivar")["A"]
    assert [cultivar[c] for c in ("plants", "downy_mildew_pct", "downy_mildew_audpc")] == [
        "2",
        "75",
        "820",
    ]
    means = {
        (r["trait"], r["date"]): r["mean"] for r in rows("out/traits.csv") if r["cultivar"] == "A"
    }
    assert [means["downy_mildew_pct", day] for day in DATES] == ["5", "15", "45", "75"]
    assert means["downy_mildew_audpc", "all"] == "820"
    tested = {r["date"] for r in rows("out/anova.csv") if r["trait"].startswith("downy")}
    assert tested >= {*DATES[2:], "all"}
    assert Path("out/figures/downy_mildew_pct_progress.pdf").exists()
    book = load_workbook("out/report.xlsx")
    assert book["Dates"].max_row == 17
    assert any(
        str(cell).startswith("820.0 ± 125.0") for row in book["Table"].values for cell in row
    )


@pytest.mark.parametrize(
    ("pattern", "sheet"),
    [
        ("{cultivar}/{date}/{plant}.png", None),
        ("{date}/{plant}.png", "plant,cultivar\nA1,A\nA2,A\nB1,B\nB2,B"),
        (
            "{date}/{plant}.png",
            "plant,Date\nA1,2026-05-01\nA2,2026-05-02\nB1,2026-05-01\nB2,2026-05-02",
        ),
        ("{plant}_mildew_{date}_10_22_33.png", "plant,cultivar\nA1,A\nA2,A\nB1,B\nB2,B"),
        ("{cultivar}/{plant}_{date}.png", None),
        ("{date}/{plant}.png", _sheet("{plant},{cultivar},{date}")),
        ("t{n}-{plant}.png", _sheet("t{n}-{plant},{cultivar},{date}")),
        (
            "x{n}{plant}.png",
            _sheet(
                "{plant};{date};x{n}{plant}",
                ["1/6/26", "8/6/26", "13/6/26", "23/6/26"],
                "pot;Scoring date;photo",
            ),
        ),
        (
            "x{n}{plant}.png",
            _sheet("{plant},{date},x{n}{plant}", [7, 14, 19, 29], "plant,DAI,photo"),
        ),
        (
            "x{n}{plant}.png",
            _sheet("x{n}{plant},{cultivar},{date},{plant}", header="id,line,date,block"),
        ),
    ],
    ids=range(10),
)
def test_dates_come_from_folders_names_or_the_sheet(plant, pattern, sheet):
    _photos(plant, pattern)
    _leaves(sheet=sheet)
    assert _areas() == AUDPC


def test_excels_own_dates_and_a_column_of_hers(plant):
    _photos(plant, "{date}/{plant}.png", ["1 June 2026", "8 June 2026", "13.06.2026", "20260623"])
    book = Workbook()
    book.active.append(["Plant", "Date", "Severity %"])
    for name, counts in DOWNY.items():
        for day, count in zip(DATES, counts, strict=True):
            book.active.append([name, date.fromisoformat(day), 10 * count])
    book.save("sheet.xlsx")
    _leaves("--sheet", "sheet.xlsx", "--trait", "Severity %")
    assert _areas() == {r["plant"]: r["Severity %_audpc"] for r in rows("out/plants.csv")} == AUDPC


@pytest.mark.parametrize("missed", [1, 3])
def test_a_missing_date_makes_no_plant_look_resistant(plant, missed):
    _photos(plant, "{date}/{cultivar}/{plant}.png", without=[("A1", missed)])
    assert "lack a date, and so have no AUDPC (1): A/A1" in _leaves()
    assert _areas() == AUDPC | {"A1": ""}
    assert rows("out/plants.csv")[0]["downy_mildew_pct"] == ("" if missed == 3 else "90")
    assert rows("out/dates.csv")[missed]["flags"] == "no_photo"


def test_a_round_of_scoring_may_take_two_days(plant):
    _photos(plant, "{date}/{cultivar}/{plant}.png")
    for day in DATES:
        Path("photos", later := str(date.fromisoformat(day) + timedelta(1))).mkdir()
        shutil.move(f"photos/{day}/B", f"photos/{later}")
    assert "2026-06-02 are scored with the others of 2026-06-01" in _leaves()
    assert _areas() == AUDPC


def test_one_scoring_over_several_days_is_no_series(plant):
    for number, name in enumerate(DOWNY):
        plant.leaves(f"{name}.png", 5, number, 0, 0)
    sheet = "plant,cultivar,block,date\nA1,A,1,1 May\nB1,B,1,1 May\nA2,A,2,9 May\nB2,B,2,9 May"
    _leaves(sheet=sheet)
    report = rootknot.load("out")
    assert (report.cultivars["plants"].tolist(), len(report.dates)) == ([2, 2], 0)


def test_plants_that_cannot_be_followed_still_give_each_dates_means(plant):
    _photos(plant, "{date}/{cultivar}/IMG{n}{plant}.png")
    assert "No plant has the same ID on two dates" in _leaves()
    cultivar = by("out/cultivars.csv", "cultivar")["A"]
    assert (cultivar["plants_planned"], cultivar["downy_mildew_pct"]) == ("2", "75")
    assert "downy_mildew_audpc" not in cultivar


def test_seasons_have_their_own_dates(plant):
    _photos(plant, "2026/{date}/{cultivar}/{plant}.png")
    _photos(plant, "2027/{date}/{cultivar}/{plant}.png", [d.replace("26", "27") for d in DATES])
    _leaves()
    traits = rootknot.load("out").traits.query("cultivar == 'A' and trial == 'all'")
    overall = traits.set_index(["trait", "date"])[["plants", "mean"]]
    assert overall.loc[("downy_mildew_pct", "last")].tolist() == [4, 75]
    assert overall.loc[("downy_mildew_audpc", "all")].tolist() == [4, 820]


@pytest.mark.parametrize(
    ("pattern", "names", "sheet", "problem"),
    [
        (
            "{date}/A/{plant}.png",
            ["01-06-2026", "02-06-2026", "08-06-2026", "12-06-2026"],
            None,
            "folder '01-06-2026' could have",
        ),
        (
            "{date}/A/{plant}.png",
            [*DATES[:3], "last"],
            "plant\nA1\nA2\nB1\nB2",
            "these photos have none",
        ),
        ("x{n}/{plant}.png", DATES, _sheet("{plant},A,{date}"), "folder that is named after it"),
        (
            "{date}/{plant}.png",
            DATES,
            _sheet("{plant},A,{date}", ["1/6/26", "8/6/26"]),
            "cell C2: '1/6/26' could have",
        ),
        ("{date}/{plant}.png", DATES, _sheet("{plant},C{n},{date}"), "'A1' has another cultivar"),
    ],
    ids=range(5),
)
def test_what_is_unclear_is_refused(plant, pattern, names, sheet, problem):
    _photos(plant, pattern, names)
    assert problem in _leaves(sheet=sheet, status=2)


def test_lines_with_names_like_dates_stay_cultivars(plant):
    for name in ("12-03-10", "10-11", "May", "9930"):
        plant.leaves(f"{name}/1.png", 1, 1, 0, 0)
    _leaves()
    assert len(rows("out/cultivars.csv")) == 4
