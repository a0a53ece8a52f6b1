"""Sheets as people save them, and who is on each photo."""

import datetime
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import zxingcpp
from conftest import by, plants_of, rows, run, score
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook
from PIL import Image

from rootknot.options import TrialOptions
from rootknot.sheets.matching import match_to_sheet
from rootknot.sheets.roster import Clues, Plant
from rootknot.sheets.sheet import Sheet, Wanted, read_sheet

CLEAN = """\
plant,cultivar,block,root weight,height
007,津春4号,1,2.5,31.5
7,津春4号,2,4,28
NA,Marketmore,1,10.25,40
1.10,Marketmore,2,8,36
"""
VARIANTS = {
    "BOM and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ",").replace("1,10;", "1.10;"),
    "three decimals": CLEAN.replace("2.5,", '"2,500",').replace("10.25", "１０．２５０"),
    "blocks as decimals": CLEAN.replace("号,1,", "号,1.0,"),
    "title": "Trial 12, plant list\nSown in May\n\n" + CLEAN,
    "blank rows": CLEAN.replace("\n", "\n\n,,,,\n"),
    "spaces": CLEAN.replace(",", " , "),
    "Excel's separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "usual headers": CLEAN.replace(
        "plant,cultivar,block,root weight", " Plot_ID,VARIETY,Rep,Root weight (g)"
    ),
    "empty first column": "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "repeated header": CLEAN.replace("NA,", CLEAN.splitlines()[0] + "\nNA,"),
    "a cultivar in another case": CLEAN.replace("1.10,Marketmore", "1.10,marketmore"),
}


@pytest.fixture
def four(plant):
    for name, galls in {"007": 5, "7": 8, "NA": 205, "1.10": 120}.items():
        plant(f"{name}.png", galls)


def _workbook(*table):
    book = Workbook()
    for row in table:
        book.active.append(row)
    return book


def test_ids_stay_text_and_other_columns_carry_through(four):
    score(sheet=CLEAN)
    columns = "plant", "cultivar", "galls", "galls_per_gram", "height"
    assert [[row[name] for name in columns] for row in rows("out/plants.csv")] == [
        ["007", "津春4号", "5", "2", "31.5"],
        ["7", "津春4号", "8", "2", "28"],
        ["NA", "Marketmore", "205", "20", "40"],
        ["1.10", "Marketmore", "120", "15", "36"],
    ]


@pytest.mark.parametrize("variant", VARIANTS)
def test_variants_read_the_same(variant):
    Path("clean.csv").write_bytes(CLEAN.encode())
    Path("variant.csv").write_bytes(VARIANTS[variant].encode())
    assert plants_of("variant.csv") == plants_of("clean.csv")


def test_a_workbook_reads_as_excel_shows_it():
    header = CLEAN.splitlines()[0].split(",")
    book = _workbook(
        ["Trial 12"],
        header,
        [7, "津春4号", 1, 2.5, 31.5],
        [7, None, 2, 4.0, 28],
        [],
        ["NA", "Marketmore", 1, 10.25, 40],
        [1.1, "Marketmore", 2, "8 g", 36],
    )
    book.active["A3"].number_format, book.active["A7"].number_format = "000", "0.00"
    book.active.merge_cells("B3:B4")
    book.create_sheet("Read me", 0).append(["Some notes"])
    book.save("sheet.xlsx")
    Path("clean.csv").write_bytes(CLEAN.encode())
    assert plants_of("sheet.xlsx") == plants_of("clean.csv")


@given(
    st.lists(st.from_regex(r"[0-9A-Z][0-9A-Z.+E-]{0,5}", fullmatch=True), min_size=1, unique=True)
)
def test_any_id_survives(ids):
    Path("sheet.csv").write_text("plant;cultivar\n" + "".join(f"{id};A\n" for id in ids))
    assert [plant.id for plant in plants_of("sheet.csv")] == ids


def test_another_encoding_is_named_and_can_be_given(four):
    Path("gbk.csv").write_text(CLEAN, encoding="gbk")
    assert "--encoding gbk" in score("--sheet", "gbk.csv", status=2)
    score("--sheet", "gbk.csv", "--encoding", "gbk")
    assert rows("out/cultivars.csv")[0]["cultivar"] == "津春4号"


def test_unusual_headers_can_be_named(four):
    sheet = CLEAN.replace("plant,cultivar", "Pflanze,Sorte")
    assert "--column plant=HEADER" in score(sheet=sheet, status=2)
    score("--column", "plant=Pflanze", "--column", "cultivar=sorte", sheet=sheet)
    assert len(rows("out/cultivars.csv")) == 2


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        (CLEAN + "7,Marketmore,3,1,1\n", "'7' is a duplicate, in rows 3 and 6"),
        (CLEAN.replace("10.25", "heavy"), "cell D4: 'heavy' is not a number"),
        (CLEAN.replace("10.25", "10,25"), "cell F4: this value has no header"),
        (CLEAN.replace("7,津春4号,2", "7,,2"), "cell B3: the cultivar is empty"),
        (CLEAN.replace("height", "Cultivar"), "two columns called"),
        (CLEAN.replace("NA,Marketmore", "NA,#N/A"), "cell B4: the cultivar is Excel's error"),
        ("plant,Gruppe\n007,Mi\n7,Mock\n", '--column "treatment=Gruppe"'),
        ("plant,cultivar\n", "lists no plants"),
        ("plant\nA\nB\n", "No photo matches a plant"),
    ],
)
def test_sheet_errors_are_named_before_any_counting(four, sheet, cause):
    assert cause in score(sheet=sheet, status=2)
    assert not Path("out/rootknot-data/trial.json").exists()


def test_an_id_that_excel_made_a_date_is_named(four):
    _workbook(["plant"], ["007"], [datetime.date(2026, 1, 2)]).save("sheet.xlsx")
    assert "cell A3: Excel has turned" in score("--sheet", "sheet.xlsx", status=2)


def _field_book(plant):
    exif = Image.Exif()
    record = {"observation_unit": {"observation_unit_db_id": plant}}
    exif.get_ifd(0x8769)[0x9286] = b"ASCII\0\0\0" + json.dumps(record).encode()
    return exif


def test_photos_match_by_column_exif_or_name(plant):
    plant("DSC_1.JPG", 1)
    plant("DSC_2.jpg", 2, exif=_field_book("B"))
    plant("1_2_roots_2026-05-01 10_20_30.123.jpg", 3)
    plant("1-3.jpg", 4)
    plant("1.jpg", 5, exif=_field_book("B"))
    message = score(sheet="plant,photo\nA,C:\\trial\\dsc_1.jpg\nB,\n1,\n1_2,\n")
    plants = {
        name: (row["galls"], row["flags"]) for name, row in by("out/plants.csv", "plant").items()
    }
    assert plants == {"A": ("1", ""), "B": ("2", ""), "1_2": ("3", ""), "1": ("", "no_photo")}
    photos = by("out/photos.csv", "photo")
    assert (photos["1-3.jpg"]["flags"], photos["1.jpg"]["flags"]) == ("unmatched", "conflicting_id")
    assert "Unmatched photos" in message
    assert "conflicting IDs" in message


def test_several_photos_are_pieces_or_views_as_the_user_says(plant):
    plant("A_a.png", 10)
    plant("A_b.png", 31)
    assert "--several pieces" in score(sheet="plant\nA\n", status=2)
    for several, galls in {"pieces": "41", "views": "20.5"}.items():
        score("--several", several, sheet="plant\nA\n")
        assert rows("out/plants.csv")[0]["galls"] == galls
    Path("photos/A_c.png").write_text("damaged")
    for several, galls in {"pieces": "", "views": "20.5"}.items():
        score("--several", several, sheet="plant\nA\n", status=1)
        assert rows("out/plants.csv")[0]["galls"] == galls


def test_one_photo_for_two_plants_withholds_both_classes(plant):
    plant("A.png", 5)
    shutil.copy("photos/A.png", "photos/B.png")
    assert "Identical photos" in score()
    assert [(p["galls"], p["resistance"]) for p in rows("out/plants.csv")] == [("5", "")] * 2


def test_barcodes_name_the_plants(small_root):
    Path("p").mkdir()
    for number, (text, kind, angle) in enumerate([("007", "QRCode", 0), ("B-2", "Code128", 25)]):
        code = zxingcpp.create_barcode(text, getattr(zxingcpp.BarcodeFormat, kind)).to_image(
            scale=3
        )
        tag = Image.fromarray(np.asarray(code)).rotate(
            angle, Image.Resampling.BICUBIC, True, fillcolor=255
        )
        photo = small_root.copy()
        photo.paste(tag, (10, 10))
        photo.save(f"p/IMG_{number}.jpg", quality=92)
    small_root.save("p/IMG_2.jpg")
    Path("sheet.csv").write_text("plant\n007\nB-2\n")
    run("count", "p", "-o", "out", "--sheet", "sheet.csv", "--id-from", "barcode")
    found = [(photo["plant"], photo["flags"]) for photo in rows("out/photos.csv")]
    assert [plant for plant, _ in found] == ["007", "B-2", ""]
    assert "no_barcode" in found[2][1]


def test_letter_case_tells_genotypes_apart():
    Path("sheet.csv").write_text(
        "plant,genotype\n1,RR\n2,Rr\n3,rr\n4,Mi/Mi\n5,mi/mi\n6,CV 9\n7,cv 9"
    )
    cultivars = [plant.cultivar for plant in plants_of("sheet.csv")]
    assert cultivars == ["RR", "Rr", "rr", "Mi/Mi", "mi/mi", "CV 9", "CV 9"]


def test_the_worksheet_that_shows_is_read_and_named():
    book = _workbook(["plant", "cultivar", "block"], ["1", "Old", 1])
    for row in (["plant", "cultivar"], ["1", "New"]):
        (book["2026"] if "2026" in book else book.create_sheet("2026")).append(row)
    book.active = 1
    book.save("sheet.xlsx")
    sheet = read_sheet(Path("sheet.xlsx"), TrialOptions(), Wanted())
    assert sheet.plants[0].cultivar == "New"
    assert "worksheet '2026'" in sheet.notes[0]


def test_an_unmatched_piece_withholds_a_resistant_class(plant):
    plant("b.png", 8)
    plant("b_2.png", 90)
    score("--several", "pieces", sheet="plant\nb\n")
    (row,) = rows("out/plants.csv")
    assert (row["galls"], row["flags"], row["resistance"]) == ("8", "piece_missing", "")


def test_a_barcode_of_no_listed_plant_conflicts_with_the_name():
    roster = match_to_sheet(
        Sheet([Plant(id="1")]), [Clues("1.jpg", barcodes=["B99"])], TrialOptions()
    )
    assert roster.matches["1.jpg"].flags == ("conflicting_id",)


def test_matching_is_reported_before_counting(four):
    message = score(sheet="plant,variety\n007,A\nlost,A\n")
    assert (
        message.index("cultivar from 'variety'")
        < message.index("(1): lost")
        < message.index("Mean galls")
    )
