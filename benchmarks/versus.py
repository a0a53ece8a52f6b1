"""Time rootknot against SAHI with Ultralytics, side by side.

    python benchmarks/versus.py FOLDER

The peer is installed in FOLDER, apart from rootknot, and takes about 6 GB.
"""

import shutil
import sys
from pathlib import Path
from statistics import median

import pandas as pd
from timing import PHOTOS, ROOTKNOT, rendered, run, timed

PEER = ["sahi==0.12.8", "ultralytics==8.4.190", "onnx", "onnxruntime", "onnxslim", "openvino"]
PAIRS = {"galls": "yolov5s", "galls-fast": "yolo26n"}
RUNTIMES, ROUNDS = ("torch", "onnx", "openvino"), 3


class Peer:
    def __init__(self, home: Path) -> None:
        self._home, python = home, home / "bin/python"
        if not (home / "bin/sahi").exists():
            timed(sys.executable, "-m", "venv", home)
            timed(python, "-m", "pip", "install", *PEER)
        self._script = python, Path(__file__).resolve().with_name("sahi_peer.py")

    def export(self, network: str, runtime: str) -> str:
        return timed(*self._script, "export", network, runtime, cwd=self._home).output[-1]

    def count(self, model: str, photos: Path) -> tuple[float, float]:
        """Seconds per photo: of the whole script, and once it is under way."""
        done = timed(*self._script, "count", model, photos, cwd=self._home)
        return done.seconds / PHOTOS, float(done.output[-1])


def _ours(model: str, photos: Path, out: Path, option: str) -> tuple[float, float]:
    """Seconds per photo: of the whole command, and for each one after the first."""
    seconds = []
    for given in (min(photos.glob("*.jpg")), photos):
        shutil.rmtree(out, ignore_errors=True)
        arguments = given, "-o", out, "--model", model, "--device", "cpu", option
        seconds.append(timed(*ROOTKNOT, "count", *arguments).seconds)
    return seconds[1] / PHOTOS, (seconds[1] - seconds[0]) / (PHOTOS - 1)


def main(folder: Path, scratch: Path) -> None:
    photos, peer = rendered(folder / "roots"), Peer(folder / "peer")
    for model, network in PAIRS.items():
        exported = {runtime: peer.export(network, runtime) for runtime in RUNTIMES}
        tried = {runtime: peer.count(file, photos) for runtime, file in exported.items()}
        for runtime, (whole, under_way) in tried.items():
            print(f"{network} on {runtime}: {whole:.3f} s per photo, {under_way:.3f} under way")
        fastest = min(tried, key=tried.__getitem__)
        rounds = [
            (
                *peer.count(exported[fastest], photos),
                *_ours(model, photos, scratch / model, "--no-overlays"),
                _ours(model, photos, scratch / model, "--overlays")[0],
            )
            for _ in range(ROUNDS)
        ]
        whole, under_way, plain, further, drawn = map(median, zip(*rounds, strict=True))
        print(f"{network} on {fastest}, median: {whole:.3f}, {under_way:.3f} under way")
        print(f"{model}, median: {plain:.3f}, {further:.3f} under way, {drawn:.3f} with overlays")
        print(f"  {whole / plain:.2f} times as fast; {under_way / further:.2f} under way")
    full, fast = (pd.read_csv(scratch / model / "photos.csv")["galls"] for model in PAIRS)
    apart = ((fast - full).abs() / full)[full > 10]
    print(f"galls counts {full.sum()} and galls-fast {fast.sum()}.")
    print(f"On {len(apart)} photos over 10: {apart.mean():.1%} apart, at most {apart.max():.1%}.")
    print(f"On the others: at most {(fast - full).abs()[full <= 10].max()} galls apart.")


if __name__ == "__main__":
    run(main, __doc__)
