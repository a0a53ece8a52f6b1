"""Pascal VOC XML, as labelImg writes it."""

from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from rootknot.labels.annotation import Annotation, Label, LabelError, content_of

_EDGES = ("xmin", "ymin", "xmax", "ymax")


def _number(element: Element, path: str) -> float:
    text = element.findtext(path) or ""
    try:
        return float(text.replace(",", "."))
    except ValueError as error:
        raise LabelError(f"<{path}> is '{text.strip()}', not a number") from error


def read_voc(path: Path) -> Annotation:
    try:
        root = ElementTree.fromstring(content_of(path))
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise LabelError(f"not valid XML ({error})") from error
    if root.tag != "annotation":
        raise LabelError(f"not Pascal VOC: it starts with <{root.tag}>")
    labels = []
    for thing in root.iter("object"):
        x0, y0, x1, y1 = (_number(thing, f"bndbox/{edge}") for edge in _EDGES)
        difficult = thing.findtext("difficult", "").strip().lower() in ("1", "true")
        labels.append(Label((x0, y0, x1, y1), thing.findtext("name", "").strip(), difficult))
    width, height = (root.findtext(f"size/{side}", "").strip() for side in ("width", "height"))
    # labelImg writes a size of 0 when it fails to measure the image.
    sized = width.isdecimal() and height.isdecimal() and int(width) and int(height)
    return Annotation(labels, (int(width), int(height)) if sized else None)


def voc_bytes(photo: str, labels: list[Label], size_wh: tuple[int, int]) -> bytes:
    root = Element("annotation")
    SubElement(root, "filename").text = photo
    size = SubElement(root, "size")
    for name, value in zip(("width", "height", "depth"), (*size_wh, 3), strict=True):
        SubElement(size, name).text = str(value)
    for label in labels:
        thing = SubElement(root, "object")
        SubElement(thing, "name").text = label.name
        SubElement(thing, "difficult").text = str(int(label.ignore))
        box = SubElement(thing, "bndbox")
        for edge, position in zip(_EDGES, label.xyxy, strict=True):
            SubElement(box, edge).text = str(round(position))
    ElementTree.indent(root)
    xml: bytes = ElementTree.tostring(root, encoding="utf-8")
    return xml
