"""COCO JSON: one file for many photos."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from pydantic import BaseModel, ValidationError

from rootknot.errors import RootknotError
from rootknot.files import refuse_over
from rootknot.labels.annotation import Annotation, Label
from rootknot.stored import first_problem

LIMIT_MB = 200


class _Image(BaseModel):
    id: int | str
    file_name: str
    width: int = 0
    height: int = 0
    labelled: bool = False  # ours, to tell a clean root from a photo that nobody looked at


class _Object(BaseModel):
    image_id: int | str
    category_id: int
    bbox: tuple[float, float, float, float]
    iscrowd: bool = False


class _Category(BaseModel):
    id: int
    name: str


class _Dataset(BaseModel):
    images: list[_Image]
    annotations: list[_Object]
    categories: list[_Category] = []


def read_coco(path: Path) -> dict[str, Annotation]:
    """Reads each photo's labels, by its file name. There are none in JSON of another kind."""
    refuse_over(path, LIMIT_MB)
    content = path.read_bytes().removeprefix("\ufeff".encode())
    if b'"images"' not in content and b'"annotations"' not in content:
        return {}
    try:
        dataset = _Dataset.model_validate_json(content)
    except ValidationError as error:
        raise RootknotError(f"{path} is not valid COCO: {first_problem(error)}.") from error
    names = {category.id: category.name for category in dataset.categories}
    labels: dict[int | str, list[Label]] = {image.id: [] for image in dataset.images}
    if len(labels) < len(dataset.images):
        raise RootknotError(f"{path} gives two images the same id.")
    for thing in dataset.annotations:
        if thing.image_id not in labels:
            raise RootknotError(f"{path} has a box on the image {thing.image_id}, which it lacks.")
        x, y, width, height = thing.bbox
        name = names.get(thing.category_id, str(thing.category_id))
        labels[thing.image_id].append(Label((x, y, x + width, y + height), name, thing.iscrowd))
    return {
        image.file_name.replace("\\", "/"): Annotation(
            labels[image.id],
            (image.width, image.height) if image.width and image.height else None,
            maybe_unlabelled=not (labels[image.id] or image.labelled),
        )
        for image in dataset.images
    }


def coco_bytes(photos: Mapping[str, Annotation], classes: Sequence[str]) -> bytes:
    images, objects = [], list[dict[str, object]]()
    for number, (name, annotation) in enumerate(photos.items(), 1):
        width, height = annotation.size_wh or (0, 0)
        images.append(
            {"id": number, "file_name": name, "width": width, "height": height, "labelled": True}
        )
        for (x0, y0, x1, y1), label, ignore in annotation.labels:
            objects.append(
                {
                    "id": len(objects) + 1,
                    "image_id": number,
                    "category_id": classes.index(label) + 1,
                    "bbox": [round(value, 1) for value in (x0, y0, x1 - x0, y1 - y0)],
                    "area": round((x1 - x0) * (y1 - y0), 1),
                    "iscrowd": int(ignore),
                }
            )
    categories = [{"id": number, "name": name} for number, name in enumerate(classes, 1)]
    dataset = {"info": {}, "images": images, "annotations": objects, "categories": categories}
    return json.dumps(dataset).encode()
