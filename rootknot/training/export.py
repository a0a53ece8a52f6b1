"""Turn a trained network into the graph of a model file."""

import logging
import warnings

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper

from rootknot.networks.network import Decoded, Network


def _halve(graph: onnx.GraphProto, names: set[str]) -> None:
    """Store the named weights as fp16. Runtimes fold the casts away as they load the graph."""
    for node in graph.node:
        node.input[:] = [f"{name}.fp32" if name in names else name for name in node.input]
        del node.metadata_props[:]  # stack traces, with paths of the computer that trained it
    del graph.value_info[:]
    limit = np.finfo(np.float16).max
    for tensor in graph.initializer:
        if (name := tensor.name) in names:
            half = numpy_helper.to_array(tensor).clip(-limit, limit).astype(np.float16)
            tensor.CopyFrom(numpy_helper.from_array(half, name))
            cast = helper.make_node("Cast", [name], [f"{name}.fp32"], to=onnx.TensorProto.FLOAT)
            graph.node.insert(0, cast)


def export_graph(network: Network, side: int) -> bytes:
    return graph_of(Decoded(network), side)


def graph_of(decoded: torch.nn.Module, side: int) -> bytes:
    """Exports any network that takes one square uint8 image."""
    decoded.eval()
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)  # it reports torchvision missing
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            decoded,
            (torch.zeros(1, side, side, 3, dtype=torch.uint8),),
            input_names=["rgb"],
            opset_version=18,
            optimize=False,  # fusing batch norm would end further training
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    _halve(model.graph, {k for k, v in decoded.state_dict().items() if v.is_floating_point()})
    graph: bytes = model.SerializeToString()
    return graph
