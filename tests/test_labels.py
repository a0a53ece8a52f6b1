"""Pascal VOC, YOLO and COCO labels, and the split by plant."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps

from rootknot.errors import RootknotError
from rootknot.labels.annotation import Annotation, Label
from rootknot.labels.coco import coco_bytes
from rootknot.labels.dataset import LabelledPhoto
from rootknot.labels.splitting import split_by_plant
from rootknot.labels.voc import voc_bytes
from rootknot.labels.writing import write_labelled
from rootknot.runs.datasets import Labelled

BOX = (10, 20, 40, 50)


def _read(*wanted, classes=("gall",)):
    return Labelled([Path("d")], wanted).dataset(list(classes))


def _photo(name, size=(200, 100), **options):
    Path("d", name).parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGB", size).save(Path("d", name), **options)


def _voc(name, *labels, size=(200, 100)):
    Path("d", name).parent.mkdir(parents=True, exist_ok=True)
    Path("d", name).write_bytes(voc_bytes("x.jpg", [Label(*label) for label in labels], size))


@pytest.mark.parametrize("label_format", ["voc", "yolo", "coco"])
def test_what_is_written_reads_back(label_format):
    labels = [Label(BOX, "b"), Label((0, 0, 200, 100), "a")]
    rgb = np.zeros((100, 200, 3), np.uint8)
    photos = [("x/1.5", rgb, labels), ("y/1.5", rgb, [])]
    write_labelled(Path("d"), photos, ["a", "b"], label_format)
    full, clean = _read(classes="ab").photos
    assert full.boxes() == pytest.approx(np.array([label.xyxy for label in labels]), abs=0.01)
    assert [label.name for label in full.labels] == ["b", "a"]
    assert clean.labels == []


def test_labelimgs_quirks_and_separate_folders():
    _photo("JPEGImages/A.JPG")
    _voc("Annotations/a.xml", (BOX, "Root Knot"), ((1, 1, 9, 9), "root knot", True), size=(0, 0))
    file = Path("d/Annotations/a.xml")
    file.write_text(file.read_text().replace(">10<", ">10.5<"))
    (photo,) = _read().photos
    assert photo.boxes().tolist() == [[10.5, 20, 40, 50]]
    assert len(photo.boxes(ignore=True)) == 1


@pytest.mark.parametrize("orientation", [5, 6, 7, 8])
def test_boxes_drawn_without_the_exif_rotation_are_turned(orientation):
    image = Image.new("L", (200, 100))
    image.paste(255, BOX)
    image.getexif()[0x0112] = orientation
    _photo("a.jpg", exif=image.getexif())
    _voc("a.xml", (BOX, "gall"))
    assert _read().photos[0].boxes().tolist() == [list(ImageOps.exif_transpose(image).getbbox())]


def test_bad_labels_are_named_and_a_photo_without_any_is_not_clean():
    for name in ("good", "unlabelled", "outside", "broken", "resized", "pixels"):
        _photo(f"{name}.jpg")
    _voc("good.xml", (BOX, "gall"))
    _voc("outside.xml", ((150, 20, 300, 50), "gall"))
    _voc("resized.xml", (BOX, "gall"), size=(400, 200))
    Path("d/broken.xml").write_text("<annotation>")
    Path("d/pixels.txt").write_text("0 25 35 30 30")
    dataset = _read()
    assert [photo.name for photo in dataset.photos] == ["good.jpg"]
    named = [problem.split(".")[0] for problem in dataset.problems]
    assert named == ["broken", "outside", "pixels", "resized"]
    assert "unlabelled.jpg" in dataset.notes[0]


def test_classes_are_never_guessed():
    _photo("train/images/a.jpg")
    Path("d/train/labels").mkdir()
    Path("d/train/labels/a.txt").write_text("0 .5 .5 .2 .2\n1 .2 .2 .1 .1\n")
    Path("d/data.yaml").write_text("names: [Downy Mildew, tag]")
    with pytest.raises(RootknotError, match="downy_mildew, tag"):
        _read()
    assert len(_read("TAG").photos[0].labels) == 1
    classes = ["downy_mildew", "healthy"]
    with pytest.raises(RootknotError, match="lacks: tag"):
        _read(classes=classes)
    assert [
        label.name for label in _read("t*=healthy", classes=classes).photos[0].labels
    ] == classes


@given(
    st.integers(2, 30),
    st.sampled_from(
        ["IMG_{:04}_{}", "p{}_crop{}", "{} ({})", "x{}-tile_{}", "p{}_heic.rf.a{}", "plant{}/{}"]
    ),
)
def test_crops_of_a_plant_stay_on_one_side(plants, pattern):
    photos = [
        LabelledPhoto(pattern.format(plant, crop) + ".jpg", Path(), f"{plant} {crop}", [])
        for plant in range(plants)
        for crop in range(3)
    ]
    trained, held = ({p.digest.split()[0] for p in side} for side in split_by_plant(photos))
    assert trained.isdisjoint(held)
    assert len(held) == max(round(plants / 5), 1)


@pytest.mark.parametrize("pattern", ["IMG_20260502_1000{:02}.jpg", "roots ({}).jpg", "{}.jpg"])
def test_whole_photos_are_each_a_plant(pattern):
    photos = [LabelledPhoto(pattern.format(n), Path(), str(n), []) for n in range(20)]
    photos.append(LabelledPhoto(pattern.format(99).replace("0502", "0503"), Path(), "99", []))
    assert [len(side) for side in split_by_plant(photos)] == [17, 4]


def test_a_deleted_photos_labels_do_not_go_to_its_namesake():
    for name in ("A/2.jpg", "B/1.jpg"):
        _photo(name)
    for name in ("A/1.xml", "A/2.xml"):
        _voc(name, (BOX, "gall"))
    assert [photo.name for photo in _read().photos] == ["A/2.jpg"]


def test_a_named_coco_file_is_read_alone():
    for split in ("train", "test"):
        _photo(f"{split}.jpg")
        labels = {f"{split}.jpg": Annotation([Label(BOX, "gall")], None)}
        Path(f"d/{split}.json").write_bytes(coco_bytes(labels, ["gall"]))
    Path("d/stray.json").write_text('[{"annotations": []}]')
    assert [p.name for p in Labelled([Path("d/train.json")]).dataset(["gall"]).photos] == [
        "train.jpg"
    ]
    assert (len(_read().photos), len(_read().problems)) == (2, 1)
