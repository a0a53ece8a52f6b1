"""Build the torch network that a model file describes."""

import onnx
import torch
from onnx import numpy_helper

from rootknot.errors import RootknotError
from rootknot.models.model_file import LeafDesign, Model, ModelInfo
from rootknot.networks.dm_yolo import DmYolo
from rootknot.networks.network import Network
from rootknot.networks.yolov5 import YoloV5


def new_network(info: ModelInfo) -> Network:
    arguments = info.design.model_dump(exclude={"side"})
    if isinstance(info.design, LeafDesign):
        return DmYolo(len(info.classes), **arguments)
    return YoloV5(**arguments)


def load_network(model: Model) -> Network:
    network = new_network(model.info)
    try:
        stored = {t.name: t for t in onnx.load_from_string(model.graph).graph.initializer}
        weights = {
            name: torch.tensor(numpy_helper.to_array(stored[f"network.{name}"]))
            for name, value in network.state_dict().items()
            if value.is_floating_point()
        }
        network.load_state_dict(network.state_dict() | weights)
    except Exception as error:  # protobuf, onnx and torch each raise their own
        raise RootknotError(f"The weights in {model.path} do not fit its network.") from error
    return network.eval()
