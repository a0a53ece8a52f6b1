"""Different things are never pooled, and one thing is never split."""

import shutil
from pathlib import Path

import pytest
from conftest import REPOSITORY, by, plants_of, rows, run, score
from openpyxl import Workbook
from PIL import Image


@pytest.fixture
def four(plant):
    for name, galls in {"a": 60, "b": 70, "c": 0, "d": 1}.items():
        plant(f"{name}.png", galls)


def _sheet(header, first, second):
    return f"plant,{header}\na,{first}\nb,{first}\nc,{second}\nd,{second}\n"


@pytest.mark.parametrize(
    ("header", "inoculated", "control"),
    [
        ("cultivar,Treatment,Inoculation", "X,untreated,Mi", "X,untreated,mock"),
        ("cultivar,Inoculation", "X,yes", "X,no"),
        ("cultivar,Treatment,Infected", "X,T,TRUE", "X,T,FALSE"),
        ("cultivar,Nematodes", "X,+", "X,-"),
        ("cultivar,Inoculated?", "X,1", "X,0"),
        ("cultivar,Dose (eggs/pot)", "X,5000", "X,0"),
        ("cultivar,Treatment,Dose", "X,Mi,5000", "X,Mi,0.0"),
        ("cultivar,Pi", 'X,"5,000"', "X,0"),
        ("cultivar,Inoculum", "X,5000", "X,0"),
        ("cultivar,Inoculum", "X,M. incognita", "X,none"),
        ("cultivar,Treatment", "X,Mi", "X,Non-inoculated control"),
        ("cultivar", "X", "Uninoculated"),
    ],
)
def test_uninoculated_plants_stay_out_however_they_are_marked(four, header, inoculated, control):
    assert "controls (2)" in score(sheet=_sheet(header, inoculated, control))
    assert [(row["cultivar"], row["mean_galls"]) for row in rows("out/cultivars.csv")] == [
        ("X", "65")
    ]
    assert [row["resistance"] for row in rows("out/plants.csv")[2:]] == ["", ""]


def test_a_control_folder_counts_with_a_sheet_too(plant):
    plant("Mi/a.png", 60)
    plant("Control/b.png", 0)
    score(sheet="plant,cultivar\na,X\nb,X\n")
    assert rows("out/cultivars.csv")[0]["mean_galls"] == "60"


def test_a_check_may_be_called_control(plant):
    plant.cultivars(A=[3, 4], Control=[90, 100])
    score("--check", "control")
    assert list(by("out/cultivars.csv", "cultivar")) == ["A", "Control"]


@pytest.mark.parametrize(
    ("header", "first", "second", "treatments"),
    [
        ("Product", "abamectin", "fluopyram", ["abamectin", "fluopyram"]),
        ("Product,Dose", "F,0", "F,1.5", ["F / Dose 0", "F / Dose 1.5"]),
        ("Dose,Product", "0.0,F", '"1,50",F', ["F / Dose 0", "F / Dose 1.5"]),
        ("Treatment,Rate (l/ha)", "water,", "F,2", ["water", "F / 2 l/ha"]),
        ("Treatment,Isolate", "T,Mi", "T,Mj", ["T / Mi", "T / Mj"]),
        ("Pi", "5000", "500", ["Pi 5000", "Pi 500"]),
    ],
)
def test_treatment_columns_combine(four, header, first, second, treatments):
    score(sheet=_sheet(f"cultivar,{header}", f"X,{first}", f"X,{second}"))
    assert [row["treatment"] for row in rows("out/cultivars.csv")] == treatments


@pytest.mark.parametrize(
    ("header", "first", "second"), [("Date", "2026-05-01", "2026-06-01"), ("Soil", "sand", "loam")]
)
def test_a_column_that_splits_a_cultivar_must_be_explained(four, header, first, second):
    sheet = _sheet(f"cultivar,{header}", f"X,{first}", f"X,{second}")
    assert f'"treatment={header}"' in score(sheet=sheet, status=2)
    score("--column", f"treatment={header}", sheet=sheet)
    assert len(rows("out/cultivars.csv")) == 2
    score("--column", f"ignore={header}", sheet=sheet)
    assert (len(rows("out/cultivars.csv")), rows("out/plants.csv")[0][header]) == (1, first)


def test_a_date_for_each_block_is_accounted_for(four):
    score(sheet=_sheet("cultivar,block,Date", "X,1,2026-05-01", "X,2,2026-05-02"))
    assert rows("out/cultivars.csv")[0]["plants"] == "4"


def test_folders_give_blocks_and_seasons(plant):
    for number, name in enumerate(["A/rep1", "A/rep2", "M/rep1", "M/rep2"]):
        for year in (2025, 2026):
            plant(f"{year}/{name}/1.png", 40 + number * 9 + year % 2 * number**2)
    score()
    first = rows("out/plants.csv")[0]
    assert (first["trial"], first["cultivar"], first["block"]) == ("2025", "A", "rep1")
    assert [row["plants"] for row in rows("out/cultivars.csv")] == ["4", "4"]


@pytest.mark.parametrize(
    "names", [("Mi/A", "Mj/A"), ("A/Mi", "B/Mi"), ("2026-05-01/A", "2026-06-01/A")]
)
def test_folder_levels_of_unknown_meaning_are_not_pooled(plant, names):
    for name in names:
        plant(f"{name}/1.png", 50)
    assert "would be pooled" in score(status=2)


@pytest.mark.parametrize(
    ("header", "first", "second"),
    [
        ("cultivar", "Line-07", "Line 07"),
        ("cultivar", "Line-07", "line7"),
        ("cultigen", "Poinsett 76", "Poinsett76"),
        ("treatment", "M. incognita", "M.incognita"),
        ("block", "Rep 1", "Rep1"),
    ],
)
def test_near_spellings_are_queried(four, header, first, second):
    message = score(sheet=_sheet(header, first, second), status=2)
    assert f"'{first}' (cell B2) and '{second}' (cell B4)" in message
    score("--distinct", second, sheet=_sheet(header, first, second))


@pytest.mark.parametrize(
    "names", [("1-12", "11-2"), ("Mi+", "Mi-"), ("1.5", "15"), ("007", "7"), ("L10", "L1")]
)
def test_names_that_differ_are_not_queried(names):
    Path("sheet.csv").write_text(_sheet("cultivar", *names))
    assert {plant.cultivar for plant in plants_of("sheet.csv")} == set(names)


def test_near_spellings_of_folders_are_queried(plant):
    plant("Line-07/a.png", 5)
    plant("Line 07/b.png", 5)
    assert "look like one cultivar" in score(status=2)


def test_a_formula_that_was_never_calculated_is_named(four):
    book = Workbook()
    for row in (["plant", "cultivar", "treatment"], ["a", "X", '="Mi"'], ["b", "X", '="mock"']):
        book.active.append(row)
    book.save("sheet.xlsx")
    assert "cell C2: its formula was never calculated" in score("--sheet", "sheet.xlsx", status=2)


@pytest.mark.parametrize("name", ["sheet.xls", "sheet.ods", "strict.xlsx"])
def test_other_kinds_of_workbook_read_the_same(name):
    Path("sheet.csv").write_text(
        "plant,cultivar,root weight\n007,津春4号,2.5\n8,津春4号,4\nNA,B,dead\n", "utf-8"
    )
    assert plants_of(REPOSITORY / "tests/data/workbooks" / name) == plants_of("sheet.csv")


def test_a_sheet_as_kept_by_hand(plant):
    plant("IMG_4101.JPG", 60)
    plant("IMG_4102.JPG", 2)
    sheet = (
        "Pot,Cultigen,Photo,Root weight,Eggs\na,X,4101,missing,8127\nb,X,4102,dead,-\nc,Y,,dead,-\n"
    )
    message = score(sheet=sheet + "d,Y,,,missing\ne,Y,,,\n")
    assert [row["flags"] for row in rows("out/plants.csv")] == [
        "",
        "dead",
        "dead",
        "missing",
        "no_photo",
    ]
    assert "Dead plants, left out of the means (2)" in message
    assert rows("out/cultivars.csv")[0]["mean_galls"] == "60"


@pytest.mark.parametrize(
    ("name", "listed"),
    [
        ("P1_2026-05-01_10-20-30.jpg", ""),
        ("P1_roots_2026-05-01 10:20:30.123+02:00.jpg", ""),
        ("P1_2nd wash_1_2026-05-01 10_20_30.jpg", ""),
        (
            "x_2026-05-01 10_20.jpg",
            "content://a.b/tree/primary%3AfieldBook%2Fx_2026-05-01%2010%3A20.jpg",
        ),
        ("P1.jpg", "content://media/external/images/media/1234"),
    ],
)
def test_field_book_names_match(plant, name, listed):
    plant(name, 5)
    score(sheet=f"plant,photo\nP1,{listed}\n")
    assert [(row["galls"], row["flags"]) for row in rows("out/plants.csv")] == [("5", "")]


def test_our_own_plant_table_works_as_a_sheet(plant):
    plant.cultivars(A=[4, 6], B=[80, 90], Uninoculated=[0])
    score()
    plant("=odd.png", 7)
    score()
    before = rows("out/cultivars.csv"), rows("out/plants.csv")
    shutil.copy("out/plants.csv", "mine.csv")
    score("--sheet", "mine.csv")
    assert (rows("out/cultivars.csv"), rows("out/plants.csv")) == before


def test_columns_named_like_ours_are_all_carried(four):
    score(sheet="plant,galls,sheet_galls\na,1,2\n")
    assert {"60", "1", "2"} <= {
        v for name, v in rows("out/plants.csv")[0].items() if "galls" in name
    }


def test_one_photo_in_two_formats_is_one_plant(small_root):
    Path("p/X").mkdir(parents=True)
    small_root.save("p/X/IMG_2.JPG")
    Image.open("p/X/IMG_2.JPG").save("p/X/IMG_2.png")
    small_root.save("p/X/IMG_3.png")
    small_root.rotate(180).save("p/X/IMG_3.jpg")
    run("count", "p", "-o", "out", "--no-overlays")
    assert list(by("out/plants.csv", "plant")) == ["X/IMG_2", "X/IMG_3.jpg", "X/IMG_3.png"]


@pytest.mark.parametrize(
    ("header", "inoculated", "control"),
    [
        ("Inoculation status", "yes", "no"),
        ("Inoculated by nematodes", "1", "0"),
        ("Control", "", "x"),
        ("Treatment", "Inoculated", "Control"),
        ("Treatment", "+Mi", "-Mi"),
    ],
)
def test_uninoculated_plants_stay_out_under_unusual_headers(four, header, inoculated, control):
    assert "controls (2)" in score(
        sheet=_sheet(f"cultivar,{header}", f"X,{inoculated}", f"X,{control}")
    )
    assert [row["mean_galls"] for row in rows("out/cultivars.csv")] == ["65"]


@pytest.mark.parametrize(
    ("header", "first", "second"), [("Velum", "", "yes"), ("Temperature", "20", "32")]
)
def test_marks_and_numbers_that_split_a_cultivar_must_be_explained(four, header, first, second):
    sheet = _sheet(f"cultivar,{header}", f"X,{first}", f"X,{second}")
    assert f'"treatment={header}"' in score(sheet=sheet, status=2)
    score("--column", f"treatment={header}", sheet=sheet)
    assert len(rows("out/cultivars.csv")) == 2


@pytest.mark.parametrize("header", ["Season no", "Trial ID"])
def test_a_failed_season_of_one_cultivar_stays_out(four, header):
    assert "2: The inoculation probably failed" in score(
        sheet=_sheet(f"cultivar,{header}", "X,1", "X,2")
    )
    assert rows("out/cultivars.csv")[0]["mean_galls"] == "65"


@pytest.mark.parametrize(
    "folders", [("Inoculated", "Control"), ("spring", "autumn"), ("X", "X_mock")]
)
def test_folders_add_what_the_sheet_leaves_out(plant, folders):
    for name, galls in {"a": 60, "b": 70, "c": 0, "d": 1}.items():
        plant(f"{folders[galls < 9]}/{name}.png", galls)
    score(sheet=_sheet("cultivar,treatment", "X,Mi", "X,Mi"))
    assert [row["mean_galls"] for row in rows("out/cultivars.csv")] == ["65"]


def test_a_galled_control_folder_must_be_explained(plant):
    plant.cultivars(Control=[90, 100], Fluopyram=[4, 6])
    assert '--untreated "Control"' in score(status=2)
    assert not Path("out/plants.csv").exists()
    score("--untreated", "Control")
    treated = by("out/cultivars.csv", "treatment")["Fluopyram"]
    assert (treated["resistance"], treated["percent_control"]) == ("", "94.7")


def test_a_dose_of_no_product_is_untreated(four):
    score(sheet=_sheet("cultivar,Dose (ml/L)", "X,0", "X,2"))
    assert [row["percent_control"] for row in rows("out/cultivars.csv")] == ["", "99.2"]


def test_a_treatment_called_control_must_be_explained(four):
    sheet = "plant,cultivar,treatment\na,X,Control\nb,Y,Control\nc,X,Velum\nd,Y,Velum\n"
    assert '--untreated "Control"' in score(sheet=sheet, status=2)


def test_our_own_plant_table_keeps_a_treatment_trial_one(four):
    score(sheet="plant,cultivar,product\na,X,water\nb,Y,water\nc,X,F\nd,Y,F\n")
    shutil.copy("out/plants.csv", "mine.csv")
    score("--sheet", "mine.csv")
    assert [row["flags"] for row in rows("out/plants.csv")] == ["treated"] * 4
