"""The shipped model on rendered photos of other kinds than the samples, and its doubts."""

import numpy as np
import pandas as pd
import pytest
from conftest import by, score
from PIL import Image, ImageOps

import rootknot
from rootknot.simulation.roots import whole_plant


def _counted(image):
    image.save("root.jpg", quality=93)
    return rootknot.count("root.jpg", "out", overlays=False).plants.iloc[0]


@pytest.mark.parametrize("look", [ImageOps.grayscale, Image.Image.copy])
def test_a_backlit_scan_is_counted_and_measured(look):
    scene = whole_plant(np.random.default_rng(12), 120, background="backlit")
    plant = _counted(look(Image.fromarray(scene.rgb)))
    root, galled, _, length = scene.root_map.sum((0, 1), float)
    assert plant["galls"] == pytest.approx(len(scene.boxes_xyxy), rel=0.2)
    assert plant["galled_area_pct"] == pytest.approx(100 * galled / root, rel=0.3)
    assert plant["root_length_px"] == pytest.approx(length, rel=0.15)


def test_a_scan_of_galls_too_slight_for_the_model_gets_no_better_class():
    scene = whole_plant(np.random.default_rng(11), 120, background="backlit")
    plant = _counted(Image.fromarray(scene.rgb))
    assert plant["galls"] > 100 or pd.isna(plant["resistance"])


def test_many_boxes_near_the_threshold_withhold_the_class_until_they_are_confirmed(plant):
    plant("sure.png", 20, unsure=3)
    plant("unsure.png", 20, unsure=20)
    score()
    sure, unsure = by("out/plants.csv", "plant").values()
    assert (sure["flags"], sure["resistance"]) == ("", "moderately resistant")
    assert (unsure["flags"], unsure["resistance"], unsure["galls"]) == ("unfamiliar", "", "20")
    plant.review("unsure.png", confirmed=True)
    score()
    assert by("out/plants.csv", "plant")["unsure"]["flags"] == ""
