"""The array type of annotations. Names and docstrings give each array's layout."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
