"""The alternative that versus.py times: SAHI with Ultralytics. It runs in their environment.

    python sahi_peer.py export NETWORK RUNTIME     prints the path of the exported model
    python sahi_peer.py count MODEL PHOTOS         prints the seconds per photo after the first

The weights are untrained, so the peer finds no boxes and spends nothing on merging them.
"""

import os
import sys
import time
from pathlib import Path

os.environ |= {"YOLO_OFFLINE": "1", "YOLO_AUTOINSTALL": "0", "YOLO_VERBOSE": "0"}
os.environ["CI"] = "true"  # turns OpenVINO's usage reports off


def export(network: str, runtime: str) -> str:
    from ultralytics import YOLO
    from ultralytics.nn.tasks import DetectionModel

    model = YOLO(f"{network}.yaml")
    model.model = DetectionModel(f"{network}.yaml", nc=1, verbose=False)
    model.save(weights := f"untrained-{network[4:]}.pt")  # it would download a name that it knows
    return weights if runtime == "torch" else YOLO(weights).export(format=runtime, imgsz=640)


def count(model: str, photos: str) -> float:
    from sahi import AutoDetectionModel
    from sahi.predict import get_sliced_prediction

    detector = AutoDetectionModel.from_pretrained(
        "ultralytics", model_path=model, device="cpu", confidence_threshold=0.45, image_size=640
    )

    def one(photo: Path) -> None:
        get_sliced_prediction(
            str(photo),
            detector,
            slice_height=640,
            slice_width=640,
            overlap_height_ratio=0.1,  # 64 pixels, as ours
            overlap_width_ratio=0.1,
            perform_standard_pred=False,  # a pass over the whole photo, which would slow it
            verbose=0,
        )

    first, *files = sorted(Path(photos).glob("*.jpg"))
    one(first)
    started = time.perf_counter()
    for photo in files:
        one(photo)
    return (time.perf_counter() - started) / len(files)


if __name__ == "__main__":
    print({"export": export, "count": count}[sys.argv[1]](*sys.argv[2:]))
