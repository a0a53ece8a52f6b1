"""`explain`: a photo with a heat map of what the network's detections rest on."""

from pathlib import Path

import cv2
import numpy as np
from PIL import ExifTags, Image

from rootknot.arrays import Array
from rootknot.detection.detector import detect
from rootknot.detection.model_file import Model, load_model
from rootknot.detection.resizing import resized
from rootknot.detection.runtimes import open_runtime
from rootknot.detection.tiling import cells_of, tiles_of
from rootknot.detection.torch_network import load_network
from rootknot.detection.whole import squared
from rootknot.errors import RootknotError
from rootknot.files import atomically
from rootknot.networks.grad_cam import grad_cam
from rootknot.photos.decoding import PhotoError, read_photo
from rootknot.pipeline.outputs import RESULTS

_SIGNATURE = b"rootknot heat map"
_SIDE = 1600


def _heat(model: Model, rgb: Array) -> Array:
    """Spans the photo, at any resolution."""
    network, threshold = load_network(model), model.info.threshold
    if model.info.subject == "leaves":
        return grad_cam(network, squared(rgb, model.info.side)[0], threshold)
    working = detect(open_runtime(model, "cpu"), rgb).working_rgb
    heat = np.zeros(cells_of(working), np.float32)
    for tile in tiles_of(*working.shape[1::-1]):
        cells = grad_cam(network, tile.cut_from(working), threshold)
        heat[tile.core_cells()] = cells[tile.core_cells(tile.window[:2])]
    return heat


def _is_ours(path: Path) -> bool:
    with path.open("rb") as file:
        return _SIGNATURE in file.read(1000)


def explain(photo: Path, out: Path | None = None, model: str = "galls") -> tuple[Path, bool]:
    """Returns the file, and whether the model detected anything to explain."""
    out = out or RESULTS / f"{photo.stem}-explained.jpg"
    if out.suffix.lower() not in (".jpg", ".jpeg", ".png"):
        raise RootknotError(f"Give -o a .jpg or .png file, not {out}.")
    if out.exists() and not _is_ours(out):
        raise RootknotError(f"{out} exists already. Choose another name with -o.")
    try:
        rgb = read_photo(photo)
    except PhotoError as error:
        raise RootknotError(f"{photo}: {error}.") from error
    heat, shown = _heat(load_model(model), rgb), resized(rgb, _SIDE / max(rgb.shape))
    if found := bool(heat.any()):
        heat = cv2.resize(heat / np.quantile(heat[heat > 0], 0.995), shown.shape[1::-1]).clip(0, 1)
        colours = cv2.applyColorMap((heat * 255).astype(np.uint8), cv2.COLORMAP_TURBO)
        shown = cv2.addWeighted(shown, 0.55, colours[..., ::-1], 0.45, 0)
    with atomically(out) as file:
        exif = Image.Exif()
        exif[ExifTags.Base.Software] = _SIGNATURE.decode()
        Image.fromarray(shown).save(
            file, "PNG" if out.suffix.lower() == ".png" else "JPEG", exif=exif
        )
    return out, found
