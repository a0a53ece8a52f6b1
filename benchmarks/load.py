"""A season's photos, the largest ones, and runs that are killed.

python benchmarks/load.py FOLDER
"""

import subprocess
import sys
import time
from contextlib import suppress
from itertools import cycle
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image
from timing import ROOTKNOT, rendered, report, run, timed

SEASON, KILLS, GALLS = 2000, 20, 5000


def _copies(roots: Path, folder: Path, count: int) -> Path:
    """Of five plants per cultivar. A few bytes at the end make each a photo of its own."""
    for number, photo in zip(range(count), cycle(sorted(roots.glob("*.jpg")))):
        (cultivar := folder / f"C{number // 5:03}").mkdir(parents=True, exist_ok=True)
        (cultivar / f"{number}.jpg").write_bytes(photo.read_bytes() + str(number).encode())
    return folder


def season(roots: Path, scratch: Path) -> None:
    photos = _copies(roots, scratch / "season", SEASON)
    arguments = "count", photos, "--model", "galls-fast", "-o", scratch / "season-out"
    process, samples = subprocess.Popen([*ROOTKNOT, *arguments], stdout=subprocess.DEVNULL), []
    started = time.perf_counter()
    while process.poll() is None:
        status = Path(f"/proc/{process.pid}/status").read_text().split()
        done = len(list(arguments[-1].glob("*/detections/*/*.json")))
        if "VmHWM:" in status:
            peak = int(status[status.index("VmHWM:") + 1]) * 1024 / 1e6
            samples.append((done, time.perf_counter() - started, peak))
        time.sleep(1)
    assert process.returncode == 0
    for quarter in range(1, 5):
        done, seconds, peak = next(s for s in samples if s[0] >= SEASON * quarter / 4)
        print(f"{done} photos after {seconds:.0f} s, peak {peak:.0f} MB")
    print(f"with the reports: {samples[-1][1]:.0f} s, peak {samples[-1][2]:.0f} MB")
    report("the same again", *arguments)


def largest(roots: Path, scratch: Path) -> None:
    true = pd.read_csv(roots / "counts.csv").sort_values("galls").iloc[-1]
    with Image.open(roots / true["photo"]) as photo:
        (scans := scratch / "scans").mkdir()
        for number, suffix in enumerate(("jpg", "jpg", "jpg", "tif")):
            photo.resize((12248, 8165 + number)).save(scans / f"{number}.{suffix}")
        side = int(np.ceil(np.sqrt(1.1 * GALLS / true["galls"])))
        Image.fromarray(np.tile(np.asarray(photo), (side, side, 1))).save(
            scratch / "many.jpg", quality=92
        )
    report("a 100 MP JPEG", "count", scans / "0.jpg", "-o", scratch / "scan-out")
    report("three of them and a TIFF", "count", scans, "-o", scratch / "scans-out")
    name = f"{side**2} copies of a root in one photo, with {side**2 * true['galls']} galls"
    report(name, "count", scratch / "many.jpg", "-o", scratch / "many-out")
    print("  counted:", pd.read_csv(scratch / "many-out/photos.csv")["galls"][0])


def kills(roots: Path, scratch: Path) -> None:
    command = *ROOTKNOT, "count", _copies(roots, scratch / "few", 6), "-o"
    seconds = timed(*command, scratch / "unbroken").seconds

    def files(out: Path) -> dict[Path, bytes]:
        """But for the workbook, which holds the time, and rootknot's own records."""
        found = [*out.glob("*.*"), *out.glob("overlays/*/*")]
        return {f.relative_to(out): f.read_bytes() for f in found if f.name != "report.xlsx"}

    rng, killed = np.random.default_rng(0), 0
    while killed < KILLS:
        out = scratch / f"killed-{rng.integers(10**9)}"
        with suppress(subprocess.TimeoutExpired):  # which kills it
            moment = rng.uniform(0.2, 1) * seconds  # before that it only imports
            subprocess.run([*command, out], timeout=moment, capture_output=True)
            continue
        timed(*command, out)
        if files(out) != files(scratch / "unbroken"):
            sys.exit(f"Killed after {moment:.2f} s, the run ended with other files.")
        killed += 1
    print(f"{killed} killed runs resumed to the same tables and overlays.")


def main(folder: Path, scratch: Path) -> None:
    for trial in (largest, kills, season):
        trial(rendered(folder / "roots"), scratch)


if __name__ == "__main__":
    run(main, __doc__)
