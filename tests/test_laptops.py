"""What Windows, macOS and GPUs do to a run, with each failure put in by hand."""

import re
import shutil
from pathlib import Path

import onnx
import pytest
from conftest import by, rows, run, score

from rootknot import files
from rootknot.models import cpu_runtime, devices
from rootknot.models.model_file import load_model, save_model
from rootknot.training.examples import load_examples


@pytest.fixture
def hold(monkeypatch):
    """Makes a file refuse to be replaced so many times, as antivirus does on Windows."""
    held, replace = {}, Path.replace

    def refusing(path, target):
        held[target.name] = held.get(target.name, 0) - 1
        if held[target.name] >= 0:
            raise PermissionError(13, "Access is denied")
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", refusing)
    monkeypatch.setattr(files, "_WAITS_S", (0, 0, 0))
    return held


def test_held_files_stop_nothing(plant, hold):
    plant.cultivars(A=[1])
    run("count", "photos", "-o", "out")
    plant.cultivars(B=[40])
    hold.update({"plants.csv": 2, "cultivars.csv": 99, "B1.png.jpg": 99})
    said = run("count", "photos", "-o", "out")
    assert "The new ones are in cultivars-new.csv" in said
    assert "holds the overlays of these photos, so they are out of date: B/B1.png" in said
    assert [len(rows(f"out/{name}.csv")) for name in ("plants", "photos", "cultivars-new")] == [
        2
    ] * 3


def test_a_stale_mark_of_excel_is_named(plant):
    plant("a.png", 1)
    score()
    Path("out/~$report.xlsx").touch()
    assert "If it is not open, delete ~$report.xlsx" in score()


def test_the_companion_files_of_macos_are_passed_over(plant):
    plant("a.png", 1)
    plant.review("a.png", confirmed=True)
    for name in ("out/rootknot-data/corrections/._a.json", "._0.npz", "._0.npy"):
        Path(name).write_bytes(b"\0\5\26\7")
    score()
    assert rows("out/plants.csv")[0]["reviewed"] == "confirmed"
    assert load_examples(Path()) == []


def test_a_model_may_name_no_other_file(small_root):
    model = load_model("galls-fast")
    graph = onnx.load_from_string(model.graph)
    onnx.save(graph, "outer.onnx", save_as_external_data=True, location="secret.bin")
    save_model(Path("bad.model"), model.info, Path("outer.onnx").read_bytes())
    small_root.save("a.jpg")
    assert "names other files" in run("count", "a.jpg", "--model", "bad.model", status=2)


def _count(small_root, *options, status=0):
    small_root.save("a.png")
    shutil.rmtree("out", ignore_errors=True)
    said = run("count", "a.png", "-o", "out", "--no-overlays", *options, status=status)
    return said, status or int(by("out/photos.csv", "photo")["a.png"]["galls"])


def test_a_gpu_that_fails_is_named_and_the_cpu_goes_on(small_root, monkeypatch):
    _, galls = _count(small_root, "--device", "cpu")
    monkeypatch.setattr(devices, "_present", lambda: "cuda")
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    said, again = _count(small_root)
    assert (again, "Using the CPU, and not the NVIDIA GPU: torch finds no" in said) == (galls, True)

    def full(*_):
        raise RuntimeError("CUDA out of memory.\nTried to allocate")

    monkeypatch.setattr(devices, "_obstacle", lambda *_: None)
    monkeypatch.setattr("rootknot.models.torch_runtime.TorchRuntime", full)
    said, again = _count(small_root)
    assert (again, said.count("(CUDA out of memory). Going on with the CPU")) == (galls, 1)
    assert "Use --device cpu" in _count(small_root, "--device", "cuda", status=2)[0]


def test_float32_stands_in_where_bfloat16_does_not_compile(small_root, monkeypatch):
    core, tried = cpu_runtime._core(), []
    compile_model = core.compile_model

    def picky(network, device, settings):
        tried.append(settings["INFERENCE_PRECISION_HINT"])
        if tried[-1] == "bf16":
            raise RuntimeError("no such primitive")
        return compile_model(network, device, settings)

    core.compile_model = picky
    monkeypatch.setattr(cpu_runtime, "_core", lambda: core)
    monkeypatch.setattr(cpu_runtime, "_has_bfloat16", lambda _: True)
    assert _count(small_root, "--device", "cpu")[1] > 5
    assert tried == ["bf16", "f32"]


def test_help_starts_with_the_few_usual_options():
    usual, rest = run("count", "--help").split("Other kinds of trial:")
    assert {"--sheet", "--check", "--out"} < set(re.findall(r"--[a-z-]+", usual))
    assert len(set(re.findall(r"--[a-z-]+", usual))) <= 7
    assert "--working-scale" in rest.split("Seldom needed:")[1]
