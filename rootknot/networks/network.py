"""What both networks have in common, so that training, export and runtimes serve either."""

from abc import ABC, abstractmethod
from typing import Any

from torch import Tensor, nn

STRIDES = (8, 16, 32)


class Network(nn.Module, ABC):
    @abstractmethod
    def pyramid(self, image: Tensor) -> list[Tensor]:
        """The neck's feature map at each of `STRIDES`."""

    @abstractmethod
    def predict(self, pyramid: list[Tensor]) -> Any:
        """The heads' logits, which the loss reads."""

    @abstractmethod
    def decode(self, logits: Any) -> tuple[Tensor, ...]:
        """Boxes (batch, n, xyxy) in pixels, scores (batch, n, class), and any further maps."""

    def features(self, rgb: Tensor) -> list[Tensor]:
        """`rgb` is uint8: batch, row, column, channel."""
        return self.pyramid(rgb.permute(0, 3, 1, 2).float() / 127.5 - 1)

    def forward(self, rgb: Tensor) -> Any:
        return self.predict(self.features(rgb))


class Decoded(nn.Module):
    """A network with its outputs in pixels and probabilities: what every runtime executes."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, rgb: Tensor) -> tuple[Tensor, ...]:
        return self.network.decode(self.network(rgb))
