"""Seeded mutations of each kind of input: a result or a message, never a traceback."""

import io
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from conftest import REPOSITORY, SAMPLES, plants_of
from PIL import Image

import rootknot
from rootknot.errors import RootknotError
from rootknot.labels.annotation import Label
from rootknot.labels.writing import write_labelled
from rootknot.models.cpu_runtime import CpuRuntime
from rootknot.models.model_file import load_model
from rootknot.photos.decoding import read_photo
from rootknot.runs.datasets import Labelled
from rootknot.traits.scale import load_scale

TOKENS = [
    b"",
    b"\0",
    b"\xff",
    b"-",
    b"nan",
    b"1e999",
    b"9" * 30,
    b'"',
    b",",
    b"\n",
    b"[",
    b"<",
    b"/",
]


@pytest.fixture(autouse=True)
def capped():
    """A gigabyte more than the process has now. pytest's settings end a hang."""
    if sys.platform != "linux":
        yield
        return
    import resource

    status, before = (
        Path("/proc/self/status").read_text().split(),
        resource.getrlimit(resource.RLIMIT_DATA),
    )
    used = int(status[status.index("VmData:") + 1]) * 1024
    resource.setrlimit(resource.RLIMIT_DATA, (used + 10**9, before[1]))
    yield
    resource.setrlimit(resource.RLIMIT_DATA, before)


def _mutants(content, count=150):
    rng = np.random.default_rng(0)
    for _ in range(count):
        mutant = bytearray(content)
        for at in rng.integers(len(content), size=rng.integers(1, 4)):
            new = TOKENS[rng.integers(len(TOKENS))] if rng.random() < 0.6 else rng.bytes(1)
            mutant[at : at + rng.integers(0, 4)] = new
        yield bytes(mutant[: rng.integers(len(content))] if rng.random() < 0.1 else mutant)


def _in_zip(members, name):
    for mutant in _mutants(members[name], 80):
        with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
            for member, content in (members | {name: mutant}).items():
                archive.writestr(member, content)
        yield file.getvalue()


def _refusals(path, mutants, read):
    refused = 0
    for mutant in mutants:
        path.write_bytes(mutant)
        try:
            read(path)
        except RootknotError:
            refused += 1
    return refused


def test_sheets():
    text = b"plant,cultivar,root weight,photo\n007,A,1.5,a.jpg\n008,B,2,b.jpg\n"
    assert _refusals(Path("a.csv"), _mutants(text), plants_of)
    with zipfile.ZipFile(SAMPLES / "trial.xlsx") as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    assert _refusals(Path("a.xlsx"), _in_zip(members, "xl/worksheets/sheet1.xml"), plants_of)
    assert _refusals(Path("a.xlsx"), _mutants((SAMPLES / "trial.xlsx").read_bytes(), 40), plants_of)


def test_scales():
    content = (REPOSITORY / "rootknot/assays/gall_index.toml").read_bytes()
    assert _refusals(Path("a.toml"), _mutants(content), load_scale)


def test_models():
    members = {"model.json": load_model("galls").info.dump(), "graph.onnx": b"graph"}
    mutants = list(_in_zip(members, "model.json"))
    assert _refusals(Path("a.model"), [*mutants, *_mutants(mutants[0], 300)], load_model)


def test_networks():
    """Past the zip's checksum, as when a file is packed again."""
    model = load_model(REPOSITORY / "tests/data/version-1/narrow.model")

    def read(path):
        CpuRuntime(replace(model, graph=path.read_bytes()))([np.zeros((640, 640, 3), np.uint8)])

    assert _refusals(Path("graph"), _mutants(model.graph, 30), read)


@pytest.mark.parametrize(
    ("kind", "name"), [("voc", "a.xml"), ("yolo", "a.txt"), ("coco", "annotations.json")]
)
def test_labels(kind, name):
    photo = "a", np.zeros((60, 80, 3), np.uint8), [Label((5, 5, 30, 30), "gall")]
    write_labelled(Path("d"), [photo], ["gall"], kind)

    def read(path):
        for box in Labelled([path.parent]).dataset(["gall"]).photos[0].boxes():
            assert 0 <= box[0] < box[2] <= 80

    assert _refusals(Path("d", name), _mutants(Path("d", name).read_bytes(), 300), read)


@pytest.mark.filterwarnings("ignore::UserWarning")  # Pillow's, on damaged tags
@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.tif", "a.bmp", "a.webp", "a.heic"])
def test_photos(small_root, name):
    if name == "a.heic":
        content = (REPOSITORY / "tests/data/turned.heic").read_bytes()
    else:
        small_root.resize((16, 12), Image.Resampling.BOX).save(name)
        content = Path(name).read_bytes()
    assert _refusals(Path(name), _mutants(content), read_photo)


def test_a_mutated_photo_keeps_its_count_or_has_none(small_root):
    Path("p").mkdir()
    small_root.save("p/whole.jpg", quality=90)
    for number, mutant in enumerate(_mutants(Path("p/whole.jpg").read_bytes(), 40)):
        Path(f"p/{number}.jpg").write_bytes(mutant)
    photos = rootknot.count("p", "out", overlays=False, device="cpu").photos.set_index("photo")
    assert photos["error"].notna().any()
    assert (photos["galls"].isna() == photos["error"].notna()).all()
    # JPEG has no checksum, so a changed byte can shift a part of the picture unnoticed.
    assert photos["galls"].min() > 0.7 * photos.loc["whole.jpg", "galls"] > 10


@pytest.mark.parametrize(
    ("read", "megabytes"), [(plants_of, 10), (load_scale, 1), (load_model, 200)]
)
def test_files_over_their_limit_are_refused_unread(read, megabytes):
    with Path("vast").open("wb") as file:
        file.truncate(megabytes * 10**6 + 1)
    with pytest.raises(RootknotError, match=f"limit of {megabytes} MB"):
        read(Path("vast"))
