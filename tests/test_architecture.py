"""The shape of the package: imports run one way, and a trait or a flag is one file."""

import ast
import inspect
from dataclasses import replace
from graphlib import TopologicalSorter
from pathlib import Path

import pytest
from conftest import REPOSITORY, by, rows, score, snapshot
from openpyxl import load_workbook

import rootknot
from rootknot.assays import ASSAYS, GALLS
from rootknot.thresholds import PHOTO_QUALITY
from rootknot.traits.flags import Flag, Withholds
from rootknot.traits.trait import LOG, Column, Trait

ORDER = """errors thresholds files stored arrays stored_path options photos parallel tags networks
models detection results labels simulation training traits assay sheets analysis reports evaluation
assays runs commands review cli __init__ __main__""".split()  # noqa: SIM905
SOURCES = {
    ".".join(path.relative_to(REPOSITORY).with_suffix("").parts): ast.parse(path.read_text("utf-8"))
    for path in (REPOSITORY / "rootknot").rglob("*.py")
}


def _imports(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("rootknot."):
            inner = {f"{node.module}.{alias.name}" for alias in node.names} & SOURCES.keys()
            yield from inner or [node.module]


def test_imports_run_one_way():
    graph = {module: set(_imports(tree)) for module, tree in SOURCES.items()}
    for module, imported in graph.items():
        for other in imported:
            assert ORDER.index(other.split(".")[1]) <= ORDER.index(module.split(".")[1]), module
    TopologicalSorter(graph).prepare()  # raises on a circle within a package


def test_only_the_assays_ask_which_assay_it_is():
    for module, tree in SOURCES.items():
        for node in ast.walk(tree) if not module.startswith("rootknot.assays") else ():
            if isinstance(node, ast.Compare):
                compared = {ast.unparse(part) for part in [node.left, *node.comparators]}
                assert not compared & {"'galls'", "'leaves'", "GALLS", "MILDEW"}, module


def test_a_new_trait_and_a_new_flag_reach_every_report(plant, monkeypatch):
    trait = Trait(
        "box_width_px",
        Column("Width of all boxes", "Summed", "pixels", 0),
        lambda photo: 8 * len(photo.boxes),
        transform=LOG,
    )
    flag = Flag("odd", "The count is odd.", Withholds.ANY, lambda photo: len(photo.boxes) % 2 == 1)
    assay = replace(GALLS, traits=[*GALLS.traits, trait], flags=[*GALLS.flags, flag])
    monkeypatch.setitem(ASSAYS, "galls", assay)
    plant.cultivars(A=[4, 6], B=[50, 60], C=[7, 9])
    score()
    assert (
        rows("out/photos.csv")[0]["box_width_px"]
        == rows("out/plants.csv")[0]["box_width_px"]
        == "32"
    )
    assert by("out/cultivars.csv", "cultivar")["A"]["box_width_px"] == "40"
    for table in ("traits", "anova"):
        assert "box_width_px" in {row["trait"] for row in rows(f"out/{table}.csv")}
    odd = by("out/plants.csv", "plant")["C/C1"]
    assert (odd["flags"], odd["resistance"], rows("out/photos.csv")[-1]["flags"]) == (
        "odd",
        "",
        "odd",
    )
    assert by("out/cultivars.csv", "cultivar")["C"]["resistance"] == ""
    book = load_workbook("out/report.xlsx")
    cells = {sheet.title: {value for row in sheet.values for value in row} for sheet in book}
    for title in ("Cultivars", "Plants", "Traits", "Statistics", "Guide"):
        assert "box_width_px" in cells[title]
    assert {"Width of all boxes", flag.meaning} <= cells["Guide"]
    assert flag.meaning in cells["Needs attention"]


def test_a_flag_that_its_assay_does_not_list_is_an_error():
    with pytest.raises(ValueError, match="not in list"):
        GALLS.joined(["blurred", "forgotten"])


def test_a_changed_threshold_needs_no_new_detection(project, monkeypatch):
    before = snapshot("out/rootknot-data/detections")
    assert set(rootknot.load("out").photos["flags"]) == {""}
    monkeypatch.setitem(vars(PHOTO_QUALITY), "min_sharpness", 5)
    report = rootknot.count("photos", "out", replace=True, overlays=False)
    assert set(report.photos["flags"]) == set(rootknot.load("out").photos["flags"]) == {"blurred"}
    assert snapshot("out/rootknot-data/detections") == before


def test_a_stored_prediction_is_small(project):
    sizes = [file.stat().st_size for file in Path("out").glob("*/detections/*/*.json")]
    assert len(sizes) == 13
    assert max(sizes) < 100_000


@pytest.mark.parametrize(
    "name", ["count", "leaves", "load", "boxes", "train", "evaluate", "export"]
)
def test_the_public_functions_have_signatures_and_docstrings(name):
    function = getattr(rootknot, name)
    assert inspect.isfunction(function)
    assert (function.__name__, bool(function.__doc__)) == (name, True)
