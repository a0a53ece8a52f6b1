"""The kinds of trial that labs run: repeated, treated, with eggs, and rated by eye."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from conftest import REPOSITORY, by, rows, run, score
from openpyxl import Workbook, load_workbook
from PIL import Image

import rootknot

CHINESE_FONTS = shutil.which("fc-list") and subprocess.check_output(["fc-list", ":lang=zh"])
SEASONS = {"Spring": [4, 6, 150, 170], "Autumn": [1, 0, 8, 11]}


def _seasons(plant, folder=str):
    listed = []
    for season, counts in SEASONS.items():
        for pot, galls in enumerate(counts, 1):
            plant(f"{folder(season)}/{pot}.png", galls)
            listed.append([season, pot, "AACC"[pot - 1], "I" * (pot % 2 + 1)])
    return listed


def _assert_that_autumn_stays_out():
    assert [
        (r["cultivar"], r["mean_galls"], r["resistance"]) for r in rows("out/cultivars.csv")
    ] == [
        ("A", "5", "resistant"),
        ("C", "160", "highly susceptible"),
    ]
    autumn = [row for row in rows("out/plants.csv") if row["trial"] == "Autumn"]
    assert [(row["plant"], row["flags"], row["resistance"]) for row in autumn] == [
        (pot, "weak_check", "") for pot in "1234"
    ]
    means = {
        (r["trial"], r["cultivar"]): r["mean"]
        for r in rows("out/traits.csv")
        if r["trait"] == "galls"
    }
    assert means["Autumn", "C"] == "9.5"
    assert "were not combined: Autumn" in load_workbook("out/report.xlsx")["Guide"]["A2"].value


@pytest.mark.parametrize("folder", [str, str.lower, "photos {} 2026".format])
def test_pot_numbers_repeat_between_seasons_and_a_failed_one_stays_out(plant, folder):
    listed = "".join(",".join(map(str, row)) + "\n" for row in _seasons(plant, folder))
    assert "Autumn: The inoculation probably failed" in score(
        "--check", "C", sheet="Season,Pot,Line,Rep\n" + listed
    )
    _assert_that_autumn_stays_out()


def test_a_worksheet_for_each_season(plant):
    book, listed = Workbook(), _seasons(plant)
    for season in SEASONS:
        sheet = book.create_sheet(season)
        for row in [["Pot", "Line", "Rep"], *(row[1:] for row in listed if row[0] == season)]:
            sheet.append(row)
    book.save("sheet.xlsx")
    score("--sheet", "sheet.xlsx", "--check", "C")
    _assert_that_autumn_stays_out()


def test_a_season_without_controls_needs_no_column_for_them(plant):
    book = Workbook()
    for season, listed in {
        "Spring": [["Pot", "Line", "Inoculated"], ["a", "X", "yes"], ["b", "X", "no"]],
        "Autumn": [["Pot", "Line"], ["c", "X"]],
    }.items():
        sheet = book.create_sheet(season)
        for row in listed:
            sheet.append(row)
    book.save("sheet.xlsx")
    for name, galls in {"a": 60, "b": 0, "c": 70}.items():
        plant(f"{name}.png", galls)
    score("--sheet", "sheet.xlsx")
    assert [row["mean_galls"] for row in rows("out/cultivars.csv")] == ["65"]


def test_a_photo_that_fits_a_pot_of_two_seasons_is_refused(plant):
    plant("1.png", 5)
    assert "folder that is named after it" in score(
        sheet="Season,Pot\nSpring,1\nAutumn,1\n", status=2
    )


def _treated(plant, header="treatment", untreated=(150, 170, 160)):
    sheet = f"plant,cultivar,{header}\n"
    for treatment, counts in {
        "water": untreated,
        "fluopyram": (4, 6, 5),
        "neem": (90, 120, 99),
    }.items():
        for number, galls in enumerate(counts):
            plant(f"{treatment}{number}.png", galls)
            sheet += f"{treatment}{number},M,{treatment}\n"
    return sheet


@pytest.mark.parametrize(
    "options", [(), ("--untreated", "water"), ("--check", "M", "--untreated", "water")]
)
def test_a_treatment_is_compared_and_never_resistant(plant, options):
    message = score(*options, sheet=_treated(plant))
    assert "probably failed" not in message
    table = by("out/cultivars.csv", "treatment")
    assert {name: row["letters"] for name, row in table.items()} == {
        "water": "c",
        "fluopyram": "a",
        "neem": "b",
    }
    assert table["fluopyram"].get("percent_control") == ("96.9" if options else None)
    for row in rows("out/plants.csv") + rows("out/cultivars.csv"):
        assert row["resistance"] == (
            "highly susceptible" if options and row["treatment"] == "water" else ""
        )


def test_without_disease_in_the_untreated_there_is_no_control(plant):
    assert "probably failed" in score(
        "--untreated", "water", sheet=_treated(plant, untreated=(9, 12, 10))
    )
    assert {row["percent_control"] for row in rows("out/traits.csv")} == {""}


def test_cultivars_under_several_isolates_get_their_interaction(plant):
    sheet = "plant,cultivar,isolate\n"
    for isolate, counts in {"Mi": (4, 6, 200, 180), "Mj": (150, 170, 190, 160)}.items():
        for number, galls in enumerate(counts):
            plant(f"{isolate}{number}.png", galls)
            sheet += f"{isolate}{number},{'AABB'[number]},{isolate}\n"
    score(sheet=sheet)
    anova = rootknot.load("out").anova.query(
        "trait == 'galls' and source == 'cultivar × treatment'"
    )
    assert anova["p"].item() < 0.001
    assert [row["resistance"] for row in rows("out/cultivars.csv")][::2] == [
        "resistant",
        "highly susceptible",
    ]


def test_few_galls_with_much_reproduction_is_not_resistance(plant):
    sheet = "plant,cultivar,Root weight,Pi,Eggs,Egg masses,Height (cm),Wilt %\n"
    for name, galls, eggs in [
        ("Hides", 3, 47000),
        ("Leaks", 4, 7000),
        ("Stops", 6, 200),
        ("Check", 150, 60000),
    ]:
        for number in (0, 1):
            plant(f"{name}{number}.png", galls + number)
            sheet += f'{name}{number},{name},10,5000,"{eggs + 20 * number:,}",{galls},'
            sheet += f"{30 + galls + number},{number}%\n"
    score("--check", "Check", "--trait", "height (cm)", "--trait", "Wilt %", sheet=sheet)
    table = by("out/cultivars.csv", "cultivar")
    assert {
        name: (row["rank"], row["resistance"], row["flags"]) for name, row in table.items()
    } == {
        "Leaks": ("1", "resistant", "reproduces"),
        "Stops": ("2", "resistant", ""),
        "Check": ("3", "highly susceptible", ""),
        "Hides": ("", "", "reproduces"),
    }
    first = rows("out/plants.csv")[0]
    assert (first["reproduction_factor"], first["eggs_per_gram"], first["resistance"]) == (
        "9.4",
        "4700",
        "",
    )
    tested = {row["trait"] for row in rows("out/anova.csv")}
    assert tested >= {
        "galls_per_gram",
        "eggs",
        "eggs_per_gram",
        "reproduction_factor",
        "Height (cm)",
        "Wilt %",
    }
    assert "wilt % as the arcsine" in load_workbook("out/report.xlsx")["Guide"]["A2"].value
    assert "has no column 'Girth'" in score("--trait", "Girth", "--replace", sheet=sheet, status=2)


def _rated(plant, rated, noise=0.7):
    rng, sheet, true = np.random.default_rng(1), "plant,Rating\n", []
    for number in range(60):
        galls = int(np.exp(rng.uniform(0, 6)))
        plant(f"{number}.png", galls, galled=galls / 3000)
        true.append(round(10 * (galls / 400) ** 0.5))
        rating = int(np.clip(round(true[-1] + rng.normal(0, noise)), 0, 10))
        sheet += f"{number},{rating if number < rated else ''}\n"
    return sheet, np.array(true)


def test_a_labs_scale_is_learned_from_24_rated_plants(plant):
    sheet, true = _rated(plant, 24)
    plant("blurred.png", 3, ["blurred"])
    plant("fused.png", 3, ["tangled"])
    message = score("--rating", "rating", sheet=sheet + "blurred,\nfused,\n")
    assert "On 24 rated plants" in message
    predicted = rootknot.load("out").plants["predicted_rating"]
    assert np.abs(predicted[24:60] - true[24:]).mean() < 0.7
    assert predicted[60:].isna().all()
    assert "weighted kappa" in run("evaluate", "out", "--counts", "sheet.csv", "--rating", "Rating")


@pytest.mark.parametrize(
    ("rated", "noise", "cause"), [(8, 0.5, "That takes 15"), (40, 20, "agree poorly")]
)
def test_too_few_or_too_poor_ratings_predict_nothing(plant, rated, noise, cause):
    assert cause in score("--rating", "Rating", sheet=_rated(plant, rated, noise)[0])
    assert {row["predicted_rating"] for row in rows("out/plants.csv")} == {""}


def test_the_workbook_opens_on_a_table_for_the_paper(plant):
    plant.cultivars(**{"津春4号": [28, 39, 50], "Check": [150, 170, 190]})
    score("--check", "Check")
    sheet = load_workbook("out/report.xlsx").active
    table = [[value or "" for value in row] for row in sheet.values]
    assert table[0] == ["Cultivar", "Galls per plant", "Galled share of the root (%)", "Class", "n"]
    assert [row[:2] for row in table[1:5]] == [
        ["津春4号", "39.0 ± 6.4 a"],
        ["Check (check)", "170.0 ± 11.5 b"],
        ["P, cultivar", "0.001"],
        ["CV (%)", "4.9"],
    ]
    assert "Tukey–Kramer" in table[5][0]
    assert Image.open("out/figures/galls.png").info["dpi"] == pytest.approx((300, 300), abs=0.1)
    assert Path("out/figures/galls.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.skipif(not CHINESE_FONTS, reason="needs fontconfig and a Chinese font")
def test_figures_show_chinese_names_and_say_when_no_font_has_a_letter(plant):
    plant.cultivars(**{"津春4号": [28, 39], "B": [150, 170]})
    assert "lack some letters" not in score()
    plant.cultivars(**{"\U0002b81d": [5]})
    assert "lack some letters" in score()


def test_figures_follow_the_results(plant):
    plant.cultivars(A=[4, 6], B=[80, 90])
    score()
    figure = Path("out/figures/galls.png")
    drawn = figure.stat().st_mtime_ns
    score()
    assert figure.stat().st_mtime_ns == drawn
    score("--control", "B")
    assert not figure.exists()


@pytest.mark.parametrize(
    ("sheet", "options", "source"),
    [
        ("seasons", ["--check", "Marketmore"], "trial × cultivar"),
        ("nematicides", ["--untreated", "water"], "treatment"),
        ("isolates", ["--check", "Marketmore"], "cultivar × treatment"),
        ("eggs", ["--check", "Marketmore", "--trait", "Shoot length (cm)"], "cultivar"),
    ],
)
def test_the_sample_sheets_are_analysed(project, sheet, options, source):
    arguments = "--sheet", REPOSITORY / f"sample_sheets/{sheet}.csv", "--replace"
    assert "controls (1)" in score(*arguments, *options)
    assert source in {row["source"] for row in rows("out/anova.csv")}
    assert {row["flags"] for row in rows("out/photos.csv")} == {""}


def test_a_season_without_its_check_stays_out(plant):
    for name, galls in {"s1": 100, "s2": 110, "a1": 44, "a2": 46, "a3": 1, "a4": 1}.items():
        plant(f"{name}.png", galls)
    sheet = "plant,cultivar,season\ns1,S,May\ns2,S,May\na1,A,May\na2,A,May\n"
    sheet += "s3,S,July\na3,A,July\na4,A,July\n"
    score("--check", "S", sheet=sheet)
    assert by("out/cultivars.csv", "cultivar")["A"]["mean_galls"] == "45"


def test_cultivars_of_different_seasons_are_ranked_through_the_check(plant):
    sheet = "plant,cultivar,season\n"
    for cultivar, season, galls in [
        ("S", "May", 300),
        ("A", "May", 60),
        ("S", "July", 40),
        ("B", "July", 25),
    ]:
        for number in (0, 2):
            plant(f"{cultivar}{season}{number}.png", galls + number)
            sheet += f"{cultivar}{season}{number},{cultivar},{season}\n"
    score("--check", "S", sheet=sheet)
    assert list(by("out/cultivars.csv", "cultivar")) == ["A", "B", "S"]


def test_a_product_that_stunts_the_root_gets_no_percent_control(plant):
    sheet = _treated(plant)
    for number in range(3):
        plant(f"acid{number}.png", 2, area=3e3)
        sheet += f"acid{number},M,acid\n"
    score("--untreated", "water", sheet=sheet)
    assert by("out/cultivars.csv", "treatment")["acid"]["percent_control"] == ""


def test_the_papers_n_is_that_of_each_mean(plant):
    for name, galls in {"a": 50, "b": 60, "d": 90, "e": 99}.items():
        plant(f"{name}.png", galls)
    plant("c.png", 2, ["blurred"])
    score(sheet="plant,cultivar,Rf\na,A,2\nb,A,3\nc,A,4\nd,B,9\ne,B,8\n")
    first = list(load_workbook("out/report.xlsx").active.values)[1]
    assert (first[-1], first[3]) == ("2", "3.00 ± 0.58 a (n = 3)")
