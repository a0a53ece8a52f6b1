"""The outlines of boxed real leaves, as SAM 2.1 draws them. This needs the `recipes` extra."""

from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch

from rootknot.arrays import Array
from rootknot.detection.boxes import areas
from rootknot.simulation.scene import Scene
from rootknot.training.loop import mixed_precision

TEACHER = "facebook/sam2.1-hiera-tiny"
_SIDE = 384  # of its own 1024: a seventh of the time, and a leaf is large
_MEAN, _SPREAD = (124, 116, 104), (58.4, 57.1, 57.4)  # of the photos that it learned from
_SURE, _FILLS = 0.8, 0.4  # its own guess of its overlap; the least share of its box in a leaf


@cache
def _teacher() -> Any:
    from transformers import Sam2Config, Sam2Model

    torch.set_num_threads(1)  # each core has its own process
    config: Any = Sam2Config.from_pretrained(TEACHER)
    config.prompt_encoder_config.image_size = _SIDE
    config.vision_config.backbone_feature_sizes = [[_SIDE // n] * 2 for n in (4, 8, 16)]
    return Sam2Model.from_pretrained(TEACHER, config=config)


def _solid(mask: Array) -> Array:
    """The largest piece, without holes: the teacher leaves some lesions out of their leaf."""
    pieces, _ = cv2.findContours(mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    largest = sorted(pieces, key=cv2.contourArea)[-1:]
    return cv2.drawContours(np.zeros(mask.shape, np.uint8), largest, -1, (1,), cv2.FILLED) > 0


def outlined(photo: Path, boxes_xyxy: Array, class_ids: Array) -> Scene:
    """The photo with those of its leaves whose outline is sure. `boxes_xyxy` run from 0 to 1."""
    rgb = np.asarray(cv2.imread(str(photo), cv2.IMREAD_COLOR_RGB))
    square = cv2.resize(rgb, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA)
    with torch.no_grad(), mixed_precision(torch.device("cpu")):
        found = _teacher()(
            torch.tensor((square - _MEAN) / _SPREAD).float().permute(2, 0, 1)[None],
            input_boxes=torch.tensor(boxes_xyxy * _SIDE).float()[None],
            multimask_output=False,
        )
    leaf_map, kept = np.zeros((*rgb.shape[:2], 2), np.uint8), []
    for number, logits in enumerate(found.pred_masks[0, :, 0].float().numpy()):
        mask = _solid(cv2.resize(logits, rgb.shape[1::-1]) > 0)
        fills = mask.mean() / areas(boxes_xyxy)[number]
        if found.iou_scores[0, number, 0] > _SURE and fills > _FILLS:
            x, y, width, height = cv2.boundingRect(mask.view(np.uint8))
            kept.append((x, y, x + width, y + height, class_ids[number]))
            leaf_map[mask, 0] = len(kept)
    rows = np.array(kept, np.float32).reshape(-1, 5)
    return Scene(
        rgb, rows[:, :4], rows[:0, :4], class_ids=rows[:, 4].astype(int), leaf_map=leaf_map
    )
