"""Refuse a network that would read other files. ONNX lets any tensor name one for its data."""

from typing import Any

from google.protobuf.message import DecodeError, Message
from onnx import ModelProto, TensorProto


def _names_a_file(message: Any) -> bool:
    if isinstance(message, TensorProto):
        return message.data_location != TensorProto.DEFAULT or bool(message.external_data)
    inner = (value for field, value in message.ListFields() if field.message_type)
    return any(
        _names_a_file(part)
        for own in inner
        for part in ([own] if isinstance(own, Message) else own)
    )


def is_self_contained(graph: bytes) -> bool:
    try:
        return not _names_a_file(ModelProto.FromString(graph))
    except DecodeError:
        return False
