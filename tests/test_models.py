"""Model files and runtimes."""

import json
import threading
import zipfile
from pathlib import Path

import numpy as np
import onnx
import pytest
import torch
from conftest import SAMPLE_LEAVES, SAMPLES, run
from onnx import numpy_helper
from PIL import Image

from rootknot.detection.tiled import search
from rootknot.models.cpu_runtime import CpuGraph, CpuRuntime
from rootknot.models.model_file import load_model, save_model, shipped_models
from rootknot.models.torch_runtime import TorchRuntime
from rootknot.photos.decoding import read_photo

GPUS = ["cuda"] * torch.cuda.is_available() + ["mps"] * torch.backends.mps.is_available()


@pytest.mark.parametrize("device", ["cpu", *GPUS])
@pytest.mark.parametrize("name", shipped_models())
def test_torch_and_openvino_agree(name, device, small_root):
    model = load_model(name)
    photo = Image.open(next(SAMPLE_LEAVES.rglob("*.jpg"))) if name == "leaves" else small_root
    tiles = [np.asarray(photo.resize((model.info.side,) * 2).rotate(a)) for a in (0, 90)]
    in_float32 = CpuRuntime(model, bfloat16=False)(tiles)
    for ours, theirs in zip(in_float32, TorchRuntime(model, device)(tiles), strict=True):
        found = ours.scores.sum(1) > model.info.threshold
        assert found.any()
        np.testing.assert_allclose(ours.scores, theirs.scores, atol=0.01)
        np.testing.assert_allclose(ours.xyxy[found], theirs.xyxy[found], atol=0.3)
        np.testing.assert_allclose(ours.root_map, theirs.root_map, atol=0.03)


def test_a_count_is_the_same_with_and_without_bfloat16():
    model, rgb = load_model("galls"), read_photo(SAMPLES / "Marketmore/011.jpg")
    half, full = (
        len(search(CpuRuntime(model, bfloat16), rgb).candidates.above(model.info.threshold))
        for bfloat16 in (True, False)
    )
    assert half == pytest.approx(full, rel=0.02)


@pytest.mark.parametrize("path", shipped_models().values(), ids=shipped_models())
def test_shipped_files_are_small_and_hold_no_pickle(path):
    assert path.stat().st_size < 30e6
    with zipfile.ZipFile(path) as archive:
        assert archive.namelist() == ["model.json", "graph.onnx"]
        info = json.loads(archive.read("model.json"))
    assert info["format_version"] in (1, 2)
    assert "CC BY 4.0" in " ".join(info["provenance"])


def test_the_first_inference_is_made_before_any_thread_can_race_for_it(monkeypatch):
    threads, infer = [], CpuGraph._run

    def noted(runtime, tile):
        threads.append(threading.current_thread())
        return infer(runtime, tile)

    monkeypatch.setattr(CpuGraph, "_run", noted)
    CpuRuntime(load_model("leaves"))
    assert threads == [threading.current_thread()]


def _flip_a_byte(path):
    content = bytearray(shipped_models()["galls"].read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)


def _from_the_future(path):
    model = load_model("galls")
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("model.json", json.dumps({"format_version": 99}))
        archive.writestr("graph.onnx", model.graph)


def _diverged(path):
    model = load_model("galls")
    graph = onnx.load_from_string(model.graph)
    bias = next(t for t in graph.graph.initializer if t.name == "network.heads.0.bias")
    bias.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(bias) * np.nan, bias.name))
    save_model(path, model.info, graph.SerializeToString())


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (_flip_a_byte, "is damaged"),
        (lambda path: torch.save({"model": 1}, path), "not a rootknot model"),
        (_from_the_future, "Upgrade rootknot"),
        (_diverged, "weights are damaged"),
        (lambda path: save_model(path, load_model("galls").info, b"graph"), "cannot be run"),
        (lambda p: save_model(p, load_model("galls").info, load_model("leaves").graph), "not fit"),
    ],
)
def test_a_wrong_or_damaged_model_never_counts(small_root, spoil, cause):
    small_root.save("a.jpg")
    spoil(Path("bad.model"))
    assert cause in run(
        "count", "a.jpg", "-o", "out", "--model", "bad.model", "--device", "cpu", status=2
    )
    assert not Path("out/plants.csv").exists()


@pytest.mark.skipif("cuda" in GPUS, reason="needs a computer without CUDA")
def test_a_missing_gpu_is_named(small_root):
    small_root.save("a.jpg")
    assert "no cuda GPU" in run("count", "a.jpg", "--device", "cuda", status=2)
