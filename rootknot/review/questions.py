"""The next page of uncertain galls to judge."""

from dataclasses import replace
from typing import Any

import numpy as np
from pydantic import BaseModel

from rootknot.analysis.settling import most_urgent
from rootknot.analysis.uncertain import Uncertain
from rootknot.results.corrections import Rectangle, boxes_of
from rootknot.review.trial import Standing

PAGE = 12


class Asking(BaseModel):
    skipped: dict[str, list[Rectangle]] = {}  # by photo: those that the user could not tell


def _without(uncertain: Uncertain, skipped: list[Rectangle]) -> Uncertain:
    asked = [tuple(xyxy) not in skipped for xyxy in uncertain.found.xyxy.tolist()]
    return replace(uncertain, wrong=uncertain.wrong * np.array(asked))


def questions(standing: Standing, asking: Asking) -> list[dict[str, Any]]:
    ids = standing.ids_of_plants
    boxes = [
        [
            _without(u, asking.skipped[i]) if i in asking.skipped else u
            for i, u in zip(*own, strict=True)
        ]
        for own in zip(ids, standing.uncertain, strict=True)
    ]
    return [
        {
            "id": ids[plant][photo],
            "key": standing.photos.manifest.key,
            "counted": bool(boxes[plant][photo].counted[box]),
            "box": boxes_of(boxes[plant][photo].found[np.array([box])])[0].model_dump(),
        }
        for plant, photo, box in most_urgent(boxes, standing.settling, PAGE)
    ]
