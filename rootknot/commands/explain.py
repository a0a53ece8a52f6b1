"""`explain`: a photo with a heat map of what the network's detections rest on."""

from pathlib import Path

import cv2
import numpy as np
from PIL import ExifTags, Image

from rootknot.assays import assay_of
from rootknot.errors import RootknotError
from rootknot.files import atomically
from rootknot.models.model_file import load_model
from rootknot.photos.decoding import PhotoError, read_photo
from rootknot.photos.resizing import resized
from rootknot.runs.outputs import RESULTS

_SIGNATURE = b"rootknot heat map"
_SIDE = 1600


def _is_ours(path: Path) -> bool:
    with path.open("rb") as file:
        return _SIGNATURE in file.read(1000)


def explain(photo: Path, out: Path | None = None, model: str = "galls") -> tuple[Path, bool]:
    """Draws the heat map. Returns its file, and whether the model detected anything to explain."""
    out = out or RESULTS / f"{photo.stem}-explained.jpg"
    if out.suffix.lower() not in (".jpg", ".jpeg", ".png"):
        raise RootknotError(f"Give -o a .jpg or .png file, not {out}.")
    if out.exists() and not _is_ours(out):
        raise RootknotError(f"{out} exists already. Choose another name with -o.")
    try:
        rgb = read_photo(photo)
    except PhotoError as error:
        raise RootknotError(f"{photo}: {error}.") from error
    loaded = load_model(model)
    heat, shown = assay_of(loaded).heat_map(loaded, rgb), resized(rgb, _SIDE / max(rgb.shape))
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
