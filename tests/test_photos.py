"""Finding and decoding photos."""

import threading
from pathlib import Path

import cv2
import numpy as np
import pytest
from conftest import REPOSITORY
from PIL import Image, ImageOps

from rootknot.photos.decoding import PhotoError, held_photo, read_photo, upright_size
from rootknot.photos.finding import find_photos
from rootknot.pipeline.outputs import is_ours


@pytest.mark.parametrize(
    ("name", "mode", "kind"),
    [
        ("a.jpg", "RGB", None),
        ("a.JPEG", "CMYK", None),
        ("a.png", "P", None),
        ("a.png", "RGBA", None),
        ("a.png", "LA", None),
        ("a.jpg", "L", None),
        ("a.tif", "CMYK", None),
        ("a.bmp", "RGB", None),
        ("a.webp", "RGB", None),
        ("根 é.jpg", "RGB", "PNG"),
    ],
)
def test_formats_give_the_same_pixels(small_root, name, mode, kind):
    small_root.convert(mode, palette=Image.Palette.ADAPTIVE).save(name, kind, quality=95)
    expected = small_root.convert("L").convert("RGB") if mode[0] == "L" else small_root
    assert np.abs(read_photo(Path(name)) - np.asarray(expected, float)).mean() < 3


@pytest.mark.parametrize("name", ["a.png", "a.tif"])
@pytest.mark.parametrize("mode", ["L", "RGB"])
def test_sixteen_bits_do_not_turn_white(small_root, name, mode):
    shallow = small_root.convert(mode)
    deep = np.asarray(shallow, np.uint16) * 257
    cv2.imwrite(name, deep[..., ::-1] if mode == "RGB" else deep)
    assert np.abs(read_photo(Path(name)) - np.asarray(shallow.convert("RGB"), float)).max() <= 1


def test_heic_is_read_upright():
    # Stored 64 wide and 32 high with its left half red, to be turned a quarter clockwise.
    rgb = read_photo(REPOSITORY / "tests/data/turned.heic")
    assert rgb.shape == (64, 32, 3)
    assert rgb[8, 16].tolist() == pytest.approx([255, 0, 0], abs=10)
    assert rgb[56, 16].tolist() == pytest.approx([0, 0, 255], abs=10)


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("name", ["a.jpg", "a.tif", "a.webp"])
def test_exif_rotation(small_root, orientation, name):
    exif = Image.Exif()
    exif[0x0112] = orientation
    small_root.save(name, exif=exif, quality=95)
    expected = small_root.copy()
    expected.getexif()[0x0112] = orientation
    expected = ImageOps.exif_transpose(expected)
    assert np.abs(read_photo(Path(name)) - np.asarray(expected, float)).mean() < 3
    assert upright_size(Path(name))[0] == expected.size


@pytest.mark.parametrize("mode", ["RGB", "L"])
@pytest.mark.parametrize("progressive", [False, True])
@pytest.mark.parametrize(
    "spoil",
    [
        lambda data, third: data[:third] + b"\xff\xd9",
        lambda data, third: data[:third] + data[third + 3000 :],
        lambda data, third: data[:third] + bytes(len(data) - third),
    ],
    ids=["ended early", "a gap", "half copied"],
)
def test_a_jpeg_that_lost_a_part_is_not_filled_with_grey(small_root, spoil, progressive, mode):
    small_root.convert(mode).save("a.jpg", quality=95, progressive=progressive)
    data = Path("a.jpg").read_bytes()
    Path("a.jpg").write_bytes(spoil(data, len(data) // 3))
    with pytest.raises(PhotoError, match="damaged"):
        read_photo(Path("a.jpg"))


def test_the_padding_that_some_cameras_write_is_harmless(small_root):
    small_root.save("a.jpg")
    data, plain = Path("a.jpg").read_bytes(), read_photo(Path("a.jpg"))
    for padded in (
        data[:-2] + bytes(400) + data[-2:],
        data + b"video",
        data[:20] + b"\0" + data[20:],
    ):
        Path("a.jpg").write_bytes(padded)
        assert (read_photo(Path("a.jpg")) == plain).all()


def test_large_photos_are_in_memory_one_at_a_time():
    Image.new("L", (8000, 5000)).save("a.jpg")
    second_is_held = threading.Event()

    def hold():
        with held_photo(Path("a.jpg")):
            second_is_held.set()

    with held_photo(Path("a.jpg")):
        threading.Thread(target=hold).start()
        assert not second_is_held.wait(0.7)
    assert second_is_held.wait(60)


def _touch(*names):
    for name in names:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).touch()


def test_finding_leaves_out_hidden_files_and_our_output():
    _touch("p/A/1.JPG", "p/A/deep/2.HeIc", "p/overlays/mine.jpg", "p/3.nef", "p/notes.txt")
    _touch("p/A/._1.JPG", "p/.trash/4.jpg", "p/out/overlays/1.jpg", "p/out/rootknot-data/x")
    Path("p/A/loop").symlink_to("..")
    Path("p/self").symlink_to("self")
    found = find_photos([Path("p")], is_ours)
    assert [p.name for p in found.photos] == ["A/1.JPG", "A/deep/2.HeIc", "overlays/mine.jpg"]
    assert found.skipped == ["3.nef"]


def test_several_folders_give_their_names():
    _touch("may/A/1.jpg", "june/A/1.jpg")
    found = find_photos([Path("may"), Path("june"), Path("may")])
    assert [p.name for p in found.photos] == ["june/A/1.jpg", "may/A/1.jpg"]
