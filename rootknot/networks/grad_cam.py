"""Grad-CAM (Selvaraju et al., 2017) on the feature maps that a network's heads read."""

import torch
from torch.nn.functional import interpolate

from rootknot.arrays import Array
from rootknot.networks.network import Network


def grad_cam(network: Network, rgb: Array, threshold: float) -> Array:
    """What raises the scores of the detections above `threshold`, at stride 8."""
    with torch.no_grad():
        pyramid = network.features(torch.tensor(rgb)[None])
    scores = network.decode(network.predict([level.requires_grad_() for level in pyramid]))[1][0]
    detections = scores[scores.sum(1) >= threshold].amax(1)
    heat = torch.zeros(pyramid[0].shape[2:])
    for level, gradient in zip(
        pyramid, torch.autograd.grad(detections.sum(), pyramid), strict=True
    ):
        weighted = (gradient.mean((2, 3), keepdim=True) * level.detach()).sum(1, keepdim=True)
        heat += interpolate(weighted.relu(), heat.shape, mode="bilinear")[0, 0]
    return heat.numpy()
