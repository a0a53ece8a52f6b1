"""Finding and decoding photos."""

import threading
from pathlib import Path

import cv2
import numpy as np
import pytest
import tifffile
from conftest import REPOSITORY
from PIL import Image, ImageOps

from rootknot.detection.quality import measure_quality
from rootknot.parallel import load_of, parallel_map, quietly
from rootknot.photos.decoding import PhotoError, read_photo, upright_size
from rootknot.photos.finding import find_photos
from rootknot.runs.outputs import is_ours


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


def test_a_shift_in_brightness_from_one_block_on_is_damage_and_a_straight_edge_is_not(small_root):
    rgb = np.array(small_root) // 2
    rgb[176:] += 100
    Image.fromarray(rgb).save("edge.jpg", quality=95)
    rgb[160:176, 320:] += 100
    Image.fromarray(rgb).save("seam.jpg", quality=95)
    assert read_photo(Path("edge.jpg")).shape == rgb.shape
    with pytest.raises(PhotoError, match="garbled"):
        read_photo(Path("seam.jpg"))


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


@pytest.mark.parametrize("quirk", ["a spare byte", "a blank scan header", "padded EXIF"])
def test_a_quirk_of_the_header_hides_no_damage(small_root, quirk):
    small_root.save("a.jpg", quality=95)
    data, plain = Path("a.jpg").read_bytes(), read_photo(Path("a.jpg"))
    scan = data.index(b"\xff\xda")
    data = {
        "a spare byte": data[:20] + b"\0" + data[20:],
        "a blank scan header": data[: scan + 12] + b"\0" + data[scan + 13 :],
        "padded EXIF": data[:20] + b"\xff\xe3\xea\x62" + bytes(60_000) + data[20:],
    }[quirk]
    Path("a.jpg").write_bytes(data)
    assert (read_photo(Path("a.jpg")) == plain).all()
    for spoilt in (data[:-30_000] + data[-2:], data[:-30_000] + data[-34_000:]):
        Path("a.jpg").write_bytes(spoilt)
        with pytest.raises(PhotoError, match="damaged"):
            read_photo(Path("a.jpg"))


def test_small_photos_are_worked_on_together_and_a_large_one_alone():
    paths = [Path(f"{name}.png") for name in ("a", "b", "large", "c", "d")]
    for path in paths:
        Image.new("1", (10_000, 8000) if path.stem == "large" else (100, 80)).save(path)
    pair, events = threading.Barrier(2, timeout=30), []

    def work(path):
        events.append(path.stem)
        if path.stem != "large":
            pair.wait()
        events.append(path.stem)
        return path

    assert list(parallel_map(work, paths, "", quietly, load_of)) == paths
    assert events[4:6] == ["large", "large"]


@pytest.mark.parametrize("width", [600, 601, 607])
def test_exposure_is_judged_on_the_root_at_any_width(width):
    rgb, root = np.zeros((1800, width, 3), np.uint8), np.zeros((225, -(-width // 8)))
    rgb[1600:1608], root[200] = 255, 1
    assert measure_quality(rgb, root, 0 * root, 8).burnt == 1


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


@pytest.mark.parametrize(
    ("convert", "options"),
    [
        (lambda rgb: (255 - rgb[..., 1]).astype(np.uint16) * 257, {"photometric": "miniswhite"}),
        (lambda rgb: 255 - rgb[..., 1], {"photometric": "miniswhite", "compression": "lzw"}),
        (lambda rgb: rgb.astype(np.uint16) * 16, {"photometric": "rgb", "tile": (64, 64)}),
        (lambda rgb: rgb.astype(np.float32) / 255, {"photometric": "rgb", "bigtiff": True}),
        (
            lambda rgb: rgb.transpose(2, 0, 1),
            {"imagej": True, "photometric": "minisblack", "metadata": {"axes": "CYX"}},
        ),
        (
            lambda rgb: rgb.transpose(2, 0, 1).astype(np.uint16) * 257,
            {"photometric": "rgb", "planarconfig": "separate", "byteorder": ">"},
        ),
    ],
    ids=["white is zero", "LZW", "12 bits", "floats", "ImageJ composite", "planes"],
)
def test_tiffs_of_scanners_and_imagej(small_root, convert, options):
    rgb = np.asarray(small_root)
    tifffile.imwrite("a.tif", stored := convert(rgb), **options)
    expected = rgb[..., [1] * 3] if stored.ndim == 2 else rgb
    assert np.abs(read_photo(Path("a.tif")) - expected.astype(int)).max() <= 1


def test_twelve_bit_colour_in_a_png_is_not_black(small_root):
    cv2.imwrite("a.png", np.asarray(small_root, np.uint16)[..., ::-1] * 16)
    assert np.abs(read_photo(Path("a.png")) - np.asarray(small_root, int)).max() <= 1


def test_the_pages_of_a_tiff_are_not_dropped(small_root):
    small_root.save("a.tif", save_all=True, append_images=[small_root.rotate(90)])
    with pytest.raises(PhotoError, match="has 2 pages"):
        read_photo(Path("a.tif"))


def test_whatever_looks_like_a_photo_is_counted_or_named(small_root):
    _touch("p/.IMG_7.jpg.icloud", "p/DSC1.HIF", "p/.hidden.jpg", "p/notes")
    small_root.save("p/IMG_8", "JPEG")
    small_root.save("p/IMG_9.jpg.crdownload", "JPEG")
    found = find_photos([Path("p")])
    assert [(photo.name, bool(photo.problem)) for photo in found.photos] == [
        ("DSC1.HIF", False),
        ("IMG_7.jpg", True),
    ]
    assert found.skipped == [".hidden.jpg", "IMG_8", "IMG_9.jpg.crdownload"]
