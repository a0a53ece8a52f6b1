"""Both networks, and their losses."""

import math

import numpy as np
import pytest
import torch
from torch import nn

from rootknot.networks.blocks import ConvBlock
from rootknot.networks.dm_yolo import BINS, DmYolo
from rootknot.networks.network import Decoded
from rootknot.networks.yolov5 import YoloV5
from rootknot.training.anchors import STOCK_ANCHORS, kmeans_anchors
from rootknot.training.batches import Batch
from rootknot.training.gall_loss import GallLoss
from rootknot.training.leaf_loss import LeafLoss, assign, distribution_focal_loss
from rootknot.training.overlap import ciou_loss, siou_loss


def _size(module):
    return sum(parameter.numel() for parameter in module.parameters())


@pytest.mark.parametrize(
    ("cbam", "coordinate", "fused", "parameters"),
    [
        (False, False, True, 7_012_822),
        (True, False, True, 7_160_376),
        (False, True, True, 7_169_542),
        (True, True, True, 7_186_024),
        (True, True, False, 7_195_528),
    ],
)
def test_parameter_counts_of_the_papers_table_3(cbam, coordinate, fused, parameters):
    network = YoloV5(STOCK_ANCHORS, cbam=cbam, coordinate=coordinate)
    # Fusing turns a batch norm's two parameters per channel into one bias.
    saved = sum(m[1].num_features for m in network.modules() if isinstance(m, ConvBlock))
    assert _size(network) - _size(network.cover) - fused * saved == parameters


@pytest.mark.parametrize(("size", "parameters"), [("n", 3_157_200), ("s", 11_166_560)])
def test_without_its_modules_dm_yolo_has_the_size_of_yolov8(size, parameters):
    # The usual figure counts the bins' fixed numbers as parameters.
    assert _size(DmYolo(80, size, False, False, False)) + BINS == parameters


@pytest.mark.parametrize("module", ["multicat", "c2fe", "ad_c2f"])
def test_each_module_of_dm_yolo_switches_off(module):
    network = DmYolo(4, **{module: False}).eval()
    assert _size(network) != _size(DmYolo(4))
    boxes, scores = Decoded(network)(torch.zeros(1, 64, 96, 3, dtype=torch.uint8))
    assert boxes.shape == scores.shape == (1, 96 + 24 + 6, 4)


def test_siou_follows_the_papers_equations():
    loss, iou = siou_loss(torch.tensor([[13.0, 14, 10, 20]]), torch.tensor([[10.0, 10, 8, 10]]))
    angle = 1 - 2 * math.sin(math.asin(4 / 5) - math.pi / 4) ** 2
    distance = sum(1 - math.exp(-(2 - angle) * r**2) for r in (3 / 12, 4 / 20))
    shape = sum((1 - math.exp(-w)) ** 4 for w in (2 / 10, 10 / 20))
    assert iou.item() == pytest.approx(60 / 220)
    assert loss.item() == pytest.approx(1 - 60 / 220 + (distance + shape) / 2)


@pytest.mark.parametrize("loss", [siou_loss, ciou_loss])
@pytest.mark.parametrize("offset", [(0, 0), (0, 3), (3, 0), (3, 3), (90, 90)])
def test_box_losses_have_finite_gradients(loss, offset):
    predicted = torch.tensor([[*offset, 8.0, 8.0]], requires_grad=True)
    value, _ = loss(predicted, torch.tensor([[0, 0, 8.0, 8.0]]))
    value.sum().backward()
    assert predicted.grad.isfinite().all()
    assert (value.item() < 1e-5) == (offset == (0, 0))


def test_kmeans_finds_the_clusters():
    rng, centres = np.random.default_rng(0), np.array([(10, 10), (20, 40), (90, 60)])
    sizes = np.repeat(centres, 200, 0) * rng.normal(1, 0.03, (600, 2))
    assert np.array(kmeans_anchors(rng, sizes, 3)) == pytest.approx(centres, rel=0.02)


def test_distribution_focal_loss_shares_a_distance_between_two_bins():
    logits = torch.full((1, BINS), 1e-9)
    logits[0, 2:4] = torch.tensor([0.6, 0.4])
    loss = distribution_focal_loss(logits.log(), torch.tensor([2.25]))
    assert loss.item() == pytest.approx(-0.75 * math.log(0.6) - 0.25 * math.log(0.4))


def _batch(boxes):
    rgb = torch.zeros(2, 96, 96, 3, dtype=torch.uint8)
    for channel, (x0, y0, x1, y1) in enumerate(boxes):
        rgb[0, y0:y1, x0:x1, channel] = 255
    boxes, order = torch.tensor(boxes).float().reshape(-1, 4), torch.arange(len(boxes))
    judged, cover = torch.ones(2, 12, 12, dtype=torch.bool), torch.zeros(2, 4, 12, 12)
    return Batch(rgb, boxes, 0 * order, order, judged, cover)


def test_assignment_gives_each_leaf_its_own_cells_inside_it():
    torch.manual_seed(0)
    batch = _batch([(4, 4, 70, 70), (30, 30, 90, 90)])
    logits = DmYolo(2)(batch.rgb)
    box, cell, _ = assign(logits, batch)
    assert set(box.tolist()) == {0, 1}
    assert len(set(cell.tolist())) == len(cell) <= 20
    centres, true = logits.centres_xy[cell], batch.boxes_xyxy[box]
    assert ((centres > true[:, :2]) & (centres < true[:, 2:])).all()


@pytest.mark.parametrize("make", [lambda: YoloV5(STOCK_ANCHORS, 0.25), lambda: DmYolo(2)])
def test_each_network_learns_a_box_and_takes_a_batch_without_any(make):
    torch.manual_seed(0)
    network, batch = make(), _batch([(20, 30, 70, 66)])
    loss_of, optimiser = (
        (GallLoss(network.anchors_wh) if isinstance(network, YoloV5) else LeafLoss()),
        torch.optim.Adam(network.parameters(), 0.004),
    )
    assert loss_of(network(batch.rgb), _batch([])).isfinite()
    for _ in range(70):
        optimiser.zero_grad()
        loss_of(network(batch.rgb), batch).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 10)
        optimiser.step()
    boxes, scores = Decoded(network)(batch.rgb)[:2]
    assert boxes[0, scores[0, :, 0].argmax()].tolist() == pytest.approx([20, 30, 70, 66], abs=7)
    assert scores[0].max() > 2 * scores[1].max()
